"""A drag on the Curves page moves the project's one threshold, and each kind of curve follows."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_curve

from rarity_core.paths import APP_ROOT
from scripts.browser import settle
from scripts.layout import layout_faults
from tests.browser.actions import cells, choose, go_to, open_tab, reload, threshold

HEART = pd.read_csv(APP_ROOT / "sample_data" / "heart_scored.csv")
IS_ILL = HEART.disease == "present"


def counts_at(score, cutoff):
    flagged = HEART[score] >= cutoff
    masks = {"tp": flagged & IS_ILL, "fp": flagged & ~IS_ILL, "fn": ~flagged & IS_ILL, "tn": ~flagged & ~IS_ILL}
    return {cell: mask.sum() for cell, mask in masks.items()}


def press_at(page, share):
    """On the chart, at this share of its horizontal axis. The button stays down."""
    axis = page.locator(".plot .grid").last.bounding_box()
    page.mouse.move(axis["x"] + share * axis["width"], axis["y"] + 5)
    page.mouse.down()


@pytest.mark.thorough
def test_the_curves_and_the_table_of_cutoffs_move_the_one_threshold(open_page, address):
    page = open_page(f"{address}/?sample=heart_scored")
    go_to(page, "Curves")
    page.locator('[data-name="random_forest"] text').click()
    expect(page.locator(".score-table [aria-current]")).to_contain_text("random_forest")
    before = threshold(page)
    press_at(page, 0.6)
    assert threshold(page) < before and cells(page) == counts_at("random_forest", threshold(page))
    page.mouse.up()
    settle(page)
    assert not layout_faults(page)

    choose(page, "Kind of curve", "Cost")
    press_at(page, 0.8)
    page.mouse.up()
    fpr, tpr, cutoffs = roc_curve(IS_ILL, HEART.random_forest)
    assert threshold(page) == cutoffs[np.argmin(0.8 * (1 - tpr) + 0.2 * fpr)]
    settle(page)

    open_tab(page, "Every cut-off")
    answer = page.locator(".st-key-at-threshold-answer")
    press_at(page, 0.7)
    expect(answer).to_have_css("opacity", "0.3")
    page.mouse.up()
    expect(answer).to_have_css("opacity", "1")
    row = page.locator(".cutoff-table tbody tr").nth(2)
    chosen, sensitivity = (float(text.lstrip("≥ ")) for text in row.locator("th, td").all_inner_texts()[:2])
    expected = counts_at("random_forest", chosen)
    assert sensitivity == pytest.approx(expected["tp"] / IS_ILL.sum(), abs=5e-4)
    row.click()
    expect(answer).to_contain_text(f"random_forest ≥ {chosen:g} has sensitivity {sensitivity:.3f}")
    reload(page)
    go_to(page, "Threshold")
    assert threshold(page) == chosen and cells(page) == expected
