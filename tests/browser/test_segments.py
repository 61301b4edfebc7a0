"""The budget drags, and what the browser shows meanwhile is Python's optimum."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import rarity_core as rl
from rarity_core.data.samples import FOLDER
from scripts.browser import settle
from tests.browser.actions import cells, reload, type_in

pytestmark = pytest.mark.thorough


def hold_budget_at(page, share):
    slider = page.get_by_role("slider", name="Budget")
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] * share, box["y"] + 10)
    page.mouse.down()
    return int(page.get_by_label("Budget of alerts").input_value().replace(",", ""))


def test_the_segments_follow_the_budget_in_the_dashboard_and_in_a_report(open_page, address, tmp_path):
    frame = pd.read_csv(FOLDER / "countries.csv")
    page = open_page(f"{address}/?sample=countries")
    expect(page.locator(".verdict")).to_contain_text("beats one threshold in new cases")
    budget = hold_budget_at(page, 0.4)
    rule = {"optimize": "sensitivity", "at_most": {"flagged": budget}}
    result = rl.evaluate(frame, label="is_fraud", scores="score", segment="country", **rule)
    best = result.scores[0].counts
    assert cells(page) == best
    alerts = frame.score.rank(method="max", ascending=False) <= best["tp"] + best["fp"]
    expect(page.locator("[data-caught=single]")).to_have_text(str(frame.is_fraud[alerts].sum()))
    page.mouse.up()
    settle(page)
    assert cells(page) == best

    type_in(page, "Cut-off for Northland", "")
    northland = next(segment for segment in result.scores[0].segments if segment.name == "Northland")
    reload(page)
    expect(page.locator("[data-cell=tp]")).to_have_text(str(best["tp"] - northland.counts["tp"]))
    page.get_by_role("button", name="Let the rule pick").click()
    expect(page.locator("[data-cell=tp]")).to_have_text(str(best["tp"]))
    page.locator("[data-cell=fn]").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{best['fn']} cases")

    rl.save_report(result, tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("slider", name="Budget").press("End")
    assert cells(page)["fn"] == 0
    page.get_by_role("button", name="Back to the reported thresholds").click()
    assert cells(page) == best
