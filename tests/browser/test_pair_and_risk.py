"""A drag in head to head or in the decision curve moves the project's threshold."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from rarity_core.paths import APP_ROOT
from scripts.browser import settle
from tests.browser.actions import go_to, open_tab, threshold


def hold_at(page, share):
    box = page.locator(".plot .surface").bounding_box()
    page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    return float(page.get_by_label("Cut-off value").input_value())


def release(page):
    """Python's words are gone while the pointer is down, and come back after it."""
    expect(page.locator(".live-answer .detail")).to_be_hidden()
    page.mouse.up()
    expect(page.locator(".live-answer .detail")).to_be_visible()
    settle(page)


@pytest.mark.thorough
def test_the_figures_follow_the_pointer_and_the_tests_its_release(open_page, address):
    rows = pd.read_csv(APP_ROOT / "sample_data" / "heart_scored.csv")
    is_ill = rows.disease == "present"
    page = open_page(f"{address}/?sample=heart_scored")
    go_to(page, "Curves")
    open_tab(page, "Head to head")
    flagged = rows.logistic_model >= hold_at(page, 0.7)
    by_rival = rows.random_forest.rank(method="max", ascending=False) <= flagged.sum()
    only = flagged & ~by_rival
    expect(page.locator("[data-row=onlyA] td")).to_have_text([str((only & side).sum()) for side in (is_ill, ~is_ill)])
    release(page)

    open_tab(page, "Calibration and net benefit")
    page.get_by_text("Check calibration").click()
    page.get_by_role("button", name="Validate it as a risk").click()
    page.get_by_role("radio", name="Net benefit").click()
    expect(page.get_by_role("img", name="The decision curve")).to_be_visible()
    settle(page)
    page.locator(".plot").scroll_into_view_if_needed()
    risk = hold_at(page, 0.4)
    assert risk == round(risk, 2)
    flagged = rows.logistic_model >= risk
    benefit = 100 * ((flagged & is_ill).mean() - (flagged & ~is_ill).mean() * risk / (1 - risk))
    expect(page.locator(".live-answer")).to_contain_text(f"The net benefit is {benefit:.1f} in 100 cases")
    release(page)
    go_to(page, "Threshold")
    assert threshold(page) == risk
