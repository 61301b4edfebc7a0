import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import rarity_core as rl
from scripts.browser import server, settle
from tests.browser.actions import cells, download, go_to, slider, threshold, type_in
from tests.helpers import rare_scores

HEART = rl.load_sample("heart_scored")


def counted(labels, scores, cut):
    labels, flagged = np.asarray(labels), np.asarray(scores) >= cut
    parts = {"tp": labels & flagged, "fp": ~labels & flagged, "fn": labels & ~flagged, "tn": ~labels & ~flagged}
    return {cell: part.sum() for cell, part in parts.items()}


def heart_counts(cut, score="logistic_model"):
    return counted(HEART.disease == "present", HEART[score], cut)


def test_everything_follows_a_held_pointer_without_the_server(open_page, address):
    page, sent = open_page(address), []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.reload()
    slider(page).wait_for()
    assert page.locator(".sentence").bounding_box()["y"] < 740
    views = "['.handle', '.grip', '.bars.tp', '.thumb', '.sentence', '.margin', '[data-metric=mcc]']"
    for surface in (".slider", ".curve .surface", ".distribution .surface"):
        settle(page)
        box, seen, before = page.locator(surface).bounding_box(), [], len(sent)
        page.mouse.move(box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 0.3)
        page.mouse.down()
        for share in (0.3, 0.55, 0.8):
            page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] * 0.1, steps=3)
            assert cells(page) == heart_counts(threshold(page))
            seen.append(page.evaluate(f"{views}.map(view => document.querySelector(view).outerHTML)"))
        assert all(len(set(states)) == 3 for states in zip(*seen, strict=True))
        assert len(sent) == before
        page.mouse.up()
        settle(page)
        expect(page).to_have_url(re.compile(re.escape(f"threshold={threshold(page)}")))
        assert len(sent) > before


def assert_rounds_to(text, value):
    """The figure on the screen is this value, to the decimals that it has."""
    if value is None or not np.isfinite(float(value)):
        assert text == {"inf": "∞", "-inf": "-∞"}.get(str(value), "–")
    else:
        decimals = len(text.partition(".")[2])
        assert float(text.replace(",", "")) == pytest.approx(value, abs=0.5001 * 10**-decimals)


def shown_metrics(page):
    """Each metric's exact value, its text and its interval's text."""
    return page.evaluate("""Object.fromEntries([...document.querySelectorAll('[data-metric]')].map((node) => [
        node.dataset.metric,
        [node.dataset.value, node.textContent, node.parentNode.querySelector('[data-interval]').textContent],
    ]))""")


def test_the_browser_s_metrics_are_python_s(open_page, address):
    page = open_page(f"{address}/?sample=heart_scored&f_lambda=0.8&cost_fn=9.5")
    for cut in (0.5, 0.0, 2.0, 0.98, 0.07):
        type_in(page, "Cut-off value", str(cut))
        options = {"threshold": cut, "f_lambda": 0.8, "cost_fn": 9.5, "positive": "present"}
        python = rl.evaluate(HEART, label="disease", scores="logistic_model", **options).scores[0].estimates()
        browser = shown_metrics(page)
        assert set(browser) == set(python)
        for key, (value, text, _) in browser.items():
            assert float(value) == pytest.approx(python[key].value, nan_ok=True, abs=1e-14), key
            assert_rounds_to(text, python[key].value)
        assert len({len(browser[key][1].partition(".")[2]) for key in ("fpr", "fnr", "accuracy")}) == 1


def test_a_key_press_is_one_observed_score_and_keeps_the_focus(open_page, address):
    page, observed = open_page(address), np.unique(HEART.logistic_model)
    start = np.searchsorted(observed, threshold(page))
    expect(page.locator("[data-metric]:visible")).to_have_count(8)
    expect(page.locator("[data-metric=cost], [data-metric=net_saving]")).to_have_count(0)
    slider(page).focus()
    for key, step in (("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("PageDown", -9)):
        page.keyboard.press(key)
        settle(page)
        assert threshold(page) == observed[start + step]
    page.keyboard.press("End")
    expect(page.locator("[data-metric=ppv]")).to_have_text("–")
    expect(page.get_by_text("undefined: nothing is flagged").first).to_be_visible()


@pytest.mark.thorough
def test_a_finger_drags(open_page, address):
    page = open_page(address, touch=True)
    box, touch = slider(page).bounding_box(), page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0.5), ("touchMove", 0.7), ("touchMove", 0.9)):
        point = {"x": box["x"] + box["width"] * share, "y": box["y"] + 10}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    page.wait_for_function("document.querySelector('.value').value > 0.85")
    assert cells(page) == heart_counts(threshold(page))


@pytest.mark.thorough
def test_choices_survive_a_page_switch_and_a_link(open_page, address):
    page = open_page(address)
    page.get_by_label("Pick for me").select_option("More rules…")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Pick for me")).not_to_contain_text("rows flagged")
    page.get_by_label("Pick for me").select_option("break_even")
    expect(page.get_by_label("Rows to flag")).to_have_value("137")
    page.get_by_role("button", name="Pin point").click()
    page.get_by_label("Active score").select_option("random_forest")
    page.get_by_role("button", name="PPV", exact=True).click()
    type_in(page, "Cut-off value", "60%")
    assert threshold(page) == 0.6
    type_in(page, "Cut-off value", "0,25")
    type_in(page, "Cut-off value", "high")
    expect(page.get_by_role("alert")).to_contain_text("not a clear number")
    link = page.url
    go_to(page, "Data")
    go_to(page, "Threshold")
    for shown in (page, open_page(link)):
        assert (threshold(shown), cells(shown)) == (0.25, heart_counts(0.25, "random_forest"))
        expect(shown.get_by_role("button", name="PPV", exact=True)).to_have_attribute("aria-pressed", "true")
        expect(shown.get_by_role("table", name="Pinned points")).to_contain_text("logistic_model ≥")


def test_the_aucs_interval_can_be_delongs(open_page, address):
    page = open_page(f"{address}/?sample=heart_scored")
    shown = page.locator("[data-interval=auc]")

    def bounds(method):
        result = rl.evaluate(HEART, label="disease", positive="present", scores="logistic_model", auc_interval=method)
        auc = result.scores[0].auc
        return f"{auc.low:.3f} to {auc.high:.3f}"

    assert bounds("newcombe") != bounds("delong")
    expect(shown).to_have_text(bounds("newcombe"))
    shown.click()
    page.get_by_label("Interval for the AUC").select_option("delong")
    expect(shown).to_have_text(bounds("delong"))
    page.get_by_text("Every other metric").click()
    page.get_by_label("Interval for proportions").select_option("exact")
    settle(page)
    page.reload()
    expect(shown).to_have_text(bounds("delong"))


def test_a_metric_explains_itself_and_a_cell_lists_its_rows(open_page, address):
    page, counts = open_page(f"{address}/?sample=heart_scored&threshold=0.5"), heart_counts(0.5)
    page.locator("[data-metric=sensitivity]").click()
    about = page.locator("details[open]")
    expect(about).to_contain_text("true-positive rate")
    expect(about).to_contain_text(f"{counts['tp']}{counts['tp']}+{counts['fn']}")
    page.locator("[data-cell=fn]").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{counts['fn']} cases: disease = present, and not flagged")
    expect(page.get_by_role("dialog").locator("canvas").first).to_contain_text("max_heart_rate")
    assert len(download(page, "These rows").splitlines()) == 1 + counts["fn"]
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.thorough
def test_typed_values_and_key_steps_are_exact_on_a_long_file(open_page, tmp_path):
    labels, scores = rare_scores(200_000, 0.002)
    pd.DataFrame({"y": labels, "risk": scores}).to_csv(tmp_path / "long.csv", index=False)
    with server(str(tmp_path / "long.csv"), "--label", "y", "--score", "risk") as own:
        page, ordered = open_page(own), np.sort(scores)[::-1]
        type_in(page, "Cut-off value", "0.00123")
        assert cells(page) == counted(labels, scores, 0.00123)
        type_in(page, "Rows to flag", "54,321")
        assert threshold(page) == ordered[54_320]
        slider(page).press("ArrowLeft")
        assert threshold(page) == ordered[54_321]
