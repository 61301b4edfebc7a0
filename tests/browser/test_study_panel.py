"""The live panel with ratings, weights, groups, amounts and dates."""

import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import rarity_core as rl
from scripts.browser import server, settle
from tests.browser.actions import cells, slider, threshold, type_in, wait_for_panel
from tests.browser.test_operating_point import drag
from tests.browser.test_threshold import assert_rounds_to, shown_metrics

RATINGS = ["2", "3", "4a", "4b", "5"]
CELLS = ("tp", "fp", "fn", "tn")


@pytest.fixture
def study(tmp_path):
    """The file and the flags of a study that has every optional role."""
    rng = np.random.default_rng(3)
    patients = rng.integers(0, 90, 300)
    is_ill = (rng.random(90) < 0.35)[patients]
    columns = {
        "ill": is_ill.astype(int),
        "patient": patients,
        "grade": np.array(RATINGS)[(rng.normal(1.4, 1, 300) + 1.3 * is_ill).round().clip(0, 4).astype(int)],
        "level": rng.lognormal(3 + 0.6 * is_ill, 1).round(1),
        "noise": rng.normal(size=300),
        "w": rng.uniform(1, 6, 300).round(2),
        "bill": rng.lognormal(5, 1, 300).round(2),
    }
    pd.DataFrame(columns).to_csv(tmp_path / "study.csv", index=False)
    return [
        str(tmp_path / "study.csv"),
        *("--label", "ill", "--score", "grade", "--score", "level", "--score", "both"),
        *("--order", f"grade={','.join(RATINGS)}", "--name", "grade=BI-RADS", "--unit", "level=U/mL"),
        *("--combine", "both = log(level) + noise", "--group", "patient", "--weight", "w", "--amount", "bill"),
        *("--cost-fp", "20"),
    ]


def assert_shows(page, score):
    """Every figure of the panel is that of a score in the output of `rarity evaluate --json`."""
    for cell in CELLS:
        assert_rounds_to(page.locator(f"[data-cell={cell}]").inner_text(), score["counts"][cell])
        assert_rounds_to(page.locator(f"[data-amount={cell}]").inner_text(), score["amounts"][cell])
    shown = shown_metrics(page)
    assert set(shown) > set(score["metrics"])
    for key, (value, text, interval) in shown.items():
        estimate = score["metrics"].get(key) or score[key]
        assert float(value) == pytest.approx(estimate["value"], rel=1e-12), key
        assert_rounds_to(text, estimate["value"])
        low, high = interval.removeprefix("95% interval ").split(" to ")
        assert_rounds_to(low, estimate["low"])
        assert_rounds_to(high, estimate["high"])


@pytest.mark.thorough
def test_a_study_s_figures_are_those_of_the_command_line(open_page, rarity, study):
    def evaluated(*flags):
        return json.loads(rarity("evaluate", *study, "--json", *flags)[1])["scores"]

    with server(*study) as own:
        page = open_page(own)
        type_in(page, "Cut-off value", "4c")
        expect(page.get_by_role("alert")).to_contain_text("From low to high they are 2, 3, 4a, 4b, 5")
        type_in(page, "Cut-off value", "4B")
        assert slider(page).get_attribute("aria-valuetext").startswith("BI-RADS ≥ 4b: ")
        expect(page.locator("[data-interval=mcc]")).to_contain_text(" to ")
        assert "." in page.locator("[data-cell=tp]").inner_text()
        assert_shows(page, evaluated("--threshold", "4b", "--threshold", "30", "--threshold", "0.5")[0])

        page.get_by_label("Active score").select_option("level")
        type_in(page, "Cut-off value", "30 U/mL")
        page.get_by_role("button", name="Limits, or another prevalence?").click()
        type_in(page, "Prevalence", "5")
        page.get_by_role("button", name="Pin point").click()
        expect(page.get_by_role("table", name="Pinned points")).to_contain_text("level ≥ 30 U/mL")
        settle(page)
        drag(page, 0.6)
        expect(page.locator("[data-interval=sensitivity]")).to_have_text("95% interval …")
        page.mouse.up()
        expect(page.locator("[data-interval=sensitivity]")).to_contain_text(" to ")
        flags = ("--threshold", "4b", "--threshold", threshold(page), "--threshold", "0.5", "--prevalence", "0.05")
        _, level, both = evaluated(*flags)
        assert_shows(page, level)

        page.get_by_label("Active score").select_option("both")
        assert both["auc"]["value"] - both["auc_corrected"] > 0.002
        assert_rounds_to(page.locator("[data-corrected=auc]").inner_text(), both["auc_corrected"])
        slider(page).press("ArrowLeft")
        short = page.get_by_label("Cut-off value").input_value()
        assert len(short) < 10
        expect(page.locator("[data-interval=sensitivity]")).to_contain_text(" to ")
        assert_shows(page, evaluated(*flags[:4], "--threshold", short, *flags[6:])[2])


@pytest.mark.thorough
def test_the_report_has_a_study_s_intervals_only_at_its_threshold(browser, rarity, study, tmp_path):
    study = (*study, "--view", "diagnostic")
    assert rarity("report", *study, "--out", tmp_path / "report.html")[0] == 0
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.get_by_role("button", name="Diagnostic test")).to_have_attribute("aria-pressed", "true")
        expect(page.locator(".legend")).to_contain_text("corrected, ")
        assert_shows(page, json.loads(rarity("evaluate", *study, "--json")[1])["scores"][0])
        slider(page).press("ArrowLeft")
        intervals = [page.locator(f"[data-interval={key}]").text_content() for key in ("ppv", "dor", "cost")]
        assert not any(" to " in each for each in intervals)
        page.get_by_role("button", name="Alert queue").click()
        expect(page.locator(".best")).to_be_visible()
        assert not page.page_errors()


def test_a_queue_s_money_follows_the_drag_and_its_capacity_is_marked(open_page, address):
    frame = rl.load_sample("payments")
    is_fraud = frame.is_fraud == 1
    page = open_page(f"{address}/?sample=payments")
    expect(page.locator(".headline .label")).to_have_text(["Alerts", "Precision", "Recall", "F1"])
    expect(page.get_by_label("Cost of a false alarm")).to_have_value("")
    type_in(page, "Cost of a false alarm", "15")
    expect(page.locator(".headline .label")).to_have_text(["Alerts", "Precision", "Recall", "Net saving"])
    type_in(page, "Capacity", "60")
    expect(page.locator(".capacity")).to_have_text("capacity: 60 every week")

    drag(page, 0.7)
    flagged = frame.champion_score >= threshold(page)
    for cell, rows in zip(
        CELLS, [side & kind for side in (flagged, ~flagged) for kind in (is_fraud, ~is_fraud)], strict=True
    ):
        assert cells(page)[cell] == rows.sum()
        assert_rounds_to(page.locator(f"[data-amount={cell}]").inner_text(), frame.amount[rows].sum())
    page.mouse.up()
    settle(page)

    gains = frame.amount.where(is_fraud, -15).groupby(frame.champion_score).sum()[::-1].cumsum()
    star = page.locator(".best path").bounding_box()
    page.mouse.click(star["x"] + star["width"] / 2 + 2, star["y"] + 60)
    assert threshold(page) == gains.idxmax()
    assert_rounds_to(page.locator("[data-metric=net_saving]").inner_text(), gains.max())
    weeks = pd.to_datetime(frame.date[frame.champion_score >= gains.idxmax()]).dt.to_period("W").value_counts()
    expect(page.locator(".headline")).to_contain_text(f"over capacity in {(weeks > 60).sum()} of 13 weeks")

    before = {key: value for key, (value, *_) in shown_metrics(page).items()}
    page.get_by_role("button", name="Diagnostic test").click()
    settle(page)
    wait_for_panel(page)
    page = open_page(page.url)
    expect(page.locator(".headline .label")).to_have_text(["Sensitivity", "Specificity", "PPV", "NPV"])
    expect(page.get_by_role("button", name="ROC", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Capacity", exact=True)).to_have_value("60")
    assert {key: value for key, (value, *_) in shown_metrics(page).items()} == before


@pytest.mark.thorough
def test_alerts_beyond_the_capacity_come_within_it_on_one_click(open_page, address):
    page = open_page(f"{address}/?sample=payments")
    page.get_by_label("Pick for me").select_option("net_saving")
    type_in(page, "Capacity", "20")
    page.get_by_role("button", name="Keep within the capacity").click()
    expect(page.locator(".headline")).to_contain_text("over capacity in 0 of 13 weeks")
    expect(page.get_by_text("capacity binds")).to_be_visible()
    expect(page.get_by_role("button", name="Keep within the capacity")).to_have_count(0)
    always = cells(page)["tp"] + cells(page)["fp"]
    page.get_by_label("Keep within the capacity").select_option("average")
    expect(page.locator(".headline")).not_to_contain_text("over capacity in 0 of 13 weeks")
    assert always < cells(page)["tp"] + cells(page)["fp"] <= 260
    type_in(page, "Capacity", "30")
    expect(page.get_by_text("8 more reviews a week")).to_be_visible()
    assert 260 < cells(page)["tp"] + cells(page)["fp"] <= 390
