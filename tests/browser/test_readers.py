"""A radiologist goes from a spreadsheet with a column for each reader to a Word file."""

import io

import pytest
from docx import Document
from playwright.sync_api import expect

from scripts.browser import settle
from tests.browser.actions import download, go_to, slider, type_in_form, upload
from tests.readers.test_reader_study import as_wide, study


@pytest.mark.thorough
def test_a_wide_file_becomes_a_manuscript(open_page, address):
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "readers.csv", as_wide(study()).drop(columns="model").to_csv(index=False))
    page.get_by_role("button", name="Analyse as a reader study").click()
    settle(page)
    page.get_by_role("button", name="Explore thresholds").click()
    slider(page).wait_for()
    expect(page.locator(".trace.reader")).to_have_count(4)
    go_to(page, "Curves")
    expect(page.get_by_text("Over 4 readers and 30 cases")).to_be_visible()
    expect(page.locator(".line.reader")).to_have_count(4)
    page.get_by_text("Tests and partial AUC").click()
    type_in_form(page, "Non-inferiority margin, in AUC", "0.6")
    expect(page.get_by_text("a is non-inferior to b in AUC")).to_be_visible()
    go_to(page, "Report")
    text = " ".join(each.text for each in Document(io.BytesIO(download(page, "Word file"))).paragraphs)
    assert "Obuchowski–Rockette test" in text
    assert "non-inferior" in text
