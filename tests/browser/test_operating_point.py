"""The clinician's and the analyst's jobs."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from statsmodels.stats.proportion import proportion_confint

import rarity_core as rl
from scripts.browser import server, settle
from tests.browser.actions import cells, go_to, open_tab, slider, threshold, type_in, upload
from tests.browser.test_threshold import HEART, assert_rounds_to, heart_counts, shown_metrics
from tests.helpers import rare_scores


def drag(page, share):
    slider(page).scroll_into_view_if_needed()
    box = slider(page).bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * share, box["y"] + 10, steps=3)


def test_the_intervals_follow_the_drag(open_page, address):
    page = open_page(f"{address}/?sample=heart_scored&prevalence=0.1&cost_fn=5")
    line = page.locator(".iso-cost").get_attribute("d")
    drag(page, 0.3)
    low, high = proportion_confint(cells(page)["tp"], 137, method="wilson")
    expect(page.locator("[data-interval=sensitivity]")).to_have_text(f"95% interval {low:.3f} to {high:.3f}")
    shown = shown_metrics(page)
    assert page.locator(".iso-cost").get_attribute("d") != line
    page.mouse.up()
    options = {"threshold": threshold(page), "prevalence": 0.1, "cost_fn": 5, "positive": "present"}
    for key, found in rl.evaluate(HEART, label="disease", scores="logistic_model", **options).scores[0].metrics.items():
        low, high = shown[key][2].removeprefix("95% interval ").split(" to ")
        assert_rounds_to(low, found.low)
        assert_rounds_to(high, found.high)


def test_a_cut_off_is_chosen_tested_and_taken_away(open_page, address, tmp_path):
    page = open_page(address)
    page.get_by_label("Pick for me").select_option("Sensitivity at least…")
    expected = np.sort(HEART.logistic_model[HEART.disease == "present"])[::-1][123]  # 124 of 137 reach 0.9
    expect(page.get_by_label("Cut-off value")).to_have_value(str(expected))
    type_in(page, "Specificity ≥", "99")
    expect(page.get_by_role("alert")).to_contain_text("No threshold has sensitivity ≥ 0.9 and specificity ≥ 0.99")
    type_in(page, "Specificity ≥", "")
    expect(page.locator("[data-expected=sensitivity]")).to_contain_text("In new cases 0.")
    page.get_by_role("button", name="Validate it").click()
    expect(page.get_by_text("resamples the rule chose")).to_be_visible()
    page.get_by_text("Rule out and rule in").click()
    expect(page.locator(".say-answer").last).to_contain_text("left between them")
    open_tab(page, "Test on other data")
    upload(page, "new.csv", "disease,logistic_model\npresent,0.9\npresent,0.01\nabsent,0.02\nabsent,0.03\n")
    expect(page.locator("[data-part='Second file'] td").first).to_have_text("0.5000.095 to 0.905")

    go_to(page, "Curves")
    for tab in page.get_by_role("tab").all():
        tab.click()
        settle(page)
        expect(page.get_by_role("tabpanel").locator(".js-plotly-plot, table, input").first).to_be_attached()
        expect(page.locator(".say-error")).to_have_count(0)
    go_to(page, "Report")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    assert cells(page) == heart_counts(expected)
    drag(page, 0.8)
    assert threshold(page) > 0.7 and cells(page) == heart_counts(threshold(page))


def test_a_review_budget(open_page, tmp_path):
    labels, scores = rare_scores(100_000, 0.01)
    pd.DataFrame({"y": labels, "risk": scores}).to_csv(tmp_path / "long.csv", index=False)
    found = labels[np.argsort(-scores)].cumsum()
    costs = np.arange(1, len(found) + 1) - found + 50 * (labels.sum() - found)
    with server(str(tmp_path / "long.csv"), "--label", "y", "--score", "risk") as own:
        page = open_page(own)
        page.get_by_label("Pick for me").select_option("net_saving")
        type_in(page, "Cost of a miss", "50")
        type_in(page, "Alerts ≤", "500")
        assert cells(page)["tp"] == found[costs[:500].argmin()]
        expect(page.get_by_text("capacity binds")).to_contain_text(f"save {costs[:500].min() - costs[:600].min():,} of")
        slider(page).press("ArrowRight")
        page.get_by_role("button", name="Apply limits").click()
        expect(page.get_by_text("capacity binds")).to_be_visible()
        go_to(page, "Validate")
        expect(page.get_by_text("In new cases, expect")).not_to_contain_text("resamples")
        page.get_by_text("Guarantee a sensitivity").click()
        page.get_by_role("button", name="Use this threshold").click()
        expect(page.get_by_text("This threshold is now in use")).to_be_visible()
        go_to(page, "Threshold")
        page.wait_for_function("document.querySelector('[data-metric=sensitivity]')?.dataset.value > 0.9")
        go_to(page, "Report")
        expect(page.locator(".say-answer")).to_contain_text("by order statistics")
