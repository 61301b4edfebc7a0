"""From a wide spreadsheet to a marker, a panel and a Word file."""

import io

import docx
import pytest
from playwright.sync_api import expect

import rarity_core as rl
from scripts.browser import settle
from tests.browser.actions import download, go_to, slider, upload
from tests.markers.test_screen import study


@pytest.mark.thorough
def test_a_clicked_marker_opens_and_a_panel_reaches_the_manuscript(open_page, address):
    frame = study(shift=1.5)
    expected = rl.screen_markers(frame, label="ill", pick=5)
    book = io.BytesIO()
    frame.to_excel(book, index=False)
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "markers.xlsx", book.getvalue())
    page.get_by_role("button", name="Screen every marker").click()
    expect(page.get_by_text("of 60 markers differ")).to_be_visible(timeout=60_000)
    settle(page)
    page.locator(".dvn-scroller").click(position={"x": 140, "y": 88})  # the table is a canvas; this is its second row
    slider(page).wait_for()
    expect(page.get_by_text(f"{expected.markers[1].name} is number 2 of 60 screened markers")).to_be_visible()
    go_to(page, "Curves")
    page.get_by_role("button", name="Combine the best").click()
    settle(page)
    go_to(page, "Report")
    text = " ".join(each.text for each in docx.Document(io.BytesIO(download(page, "Word file"))).paragraphs)
    assert f"cross-validated AUC is {expected.panel.auc.value:.3f}" in text
