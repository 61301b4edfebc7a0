"""Many classes and ordered stages, from an upload to the report."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from rarity_core.data.samples import FOLDER
from scripts.browser import settle
from tests.browser.actions import go_to, reload, type_in, upload

pytestmark = pytest.mark.thorough


def counts(page):
    return page.locator("[data-cell]").all_text_contents()


def test_the_table_follows_a_drag_and_python_agrees(open_page, address):
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "glass.csv", (FOLDER / "glass_scored.csv").read_text())
    page.get_by_role("button", name="Use all 6 classes").click()
    settle(page)
    page.get_by_role("button", name="Explore thresholds").click()
    interval = page.locator("[data-interval=macro_f1]")
    expect(interval).to_contain_text(" to ")
    page.get_by_role("combobox", name="Class", exact=True).select_option("vehicle float")
    settle(page)
    at_first = counts(page)
    box = page.get_by_role("slider", name="Weight").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.62, box["y"] + 10, steps=3)
    dragged = counts(page)
    assert dragged != at_first
    expect(interval).to_have_text("…")
    expect(page.locator(".story")).to_contain_text("vehicle float gains")
    page.mouse.up()
    expect(interval).to_contain_text(" to ")
    reload(page)
    expect(interval).to_contain_text(" to ")
    assert counts(page) == dragged

    type_in(page, "Abstain below", "0.6")
    frame = pd.read_csv(FOLDER / "glass_scored.csv")
    unsure = frame.filter(like="p_").max(axis=1) < 0.6
    page.locator("[data-cell='0-6']").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{(unsure & (frame.type == 'building float')).sum()} rows")
