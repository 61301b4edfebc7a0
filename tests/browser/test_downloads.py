"""A download holds what is on the screen, however soon it is clicked."""

import io

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from rarity_core.project.storage.file import read_project
from tests.browser.actions import choose, download, explore, go_to, slider, threshold
from tests.helpers import blobs

STUDY = blobs(40, 260).rename(columns={"x0": "score", "y": "label"})


def saved_threshold(page):
    return read_project(io.BytesIO(download(page, "Save project"))).open().point().threshold


@pytest.mark.thorough
def test_what_is_typed_without_enter_is_in_the_file(open_page, address):
    page = open_page(address)
    explore(page, "study.csv", STUDY.to_csv(index=False))
    for cutoff in (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        page.get_by_label("Cut-off value").fill(str(cutoff))
        assert saved_threshold(page) == cutoff
    slider(page).press("ArrowRight")
    assert saved_threshold(page) == threshold(page) == STUDY.score[STUDY.score > 0.8].min()

    page.locator("[data-cell=tp]").click()
    rows = pd.read_csv(io.BytesIO(download(page, "These rows")))
    assert len(rows) == STUDY.label[STUDY.score > 0.8].sum()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")

    go_to(page, "Report")
    choose(page, "Format", "PNG")
    page.get_by_text("Size, curves and panels").click()
    for inches in (3, 5):
        page.get_by_label("Width, mm").fill(f"{25.4 * inches:g}")
        assert abs(Image.open(io.BytesIO(download(page, "Save figure"))).width - 600 * inches) <= 1

    page.get_by_text("Percentages", exact=True).click()  # the page is now being drawn again
    assert b"--percent" in download(page, "Download the report")
