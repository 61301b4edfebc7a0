"""A cut-off keeps its word through a new order, and a test says whether its rows had been seen."""

import pytest
from playwright.sync_api import expect

from scripts.browser import settle
from tests.browser.actions import cells, choose, explore, go_to, open_tab, reload, slider, type_in, type_in_form, upload

pytestmark = pytest.mark.thorough


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def declare_missing(page, words):
    go_to(page, "Data")
    page.get_by_text("Missing values and file format").click()
    type_in_form(page, "Treat as missing", words)
    press(page, "Explore thresholds")
    slider(page).wait_for()


def test_a_cutoff_keeps_its_word_until_that_word_is_gone(open_page, address):
    rows = ["no,neg", "no,trace", "yes,trace", "no,1+", "no,2+", "yes,2+", "yes,3+", "yes,999"] * 3
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "dipstick.csv", "\n".join(["disease,protein", *rows]))
    expect(page.get_by_text('Not in the order: "999".')).to_be_visible()
    press(page, "Use the order, and treat the rest as missing")
    press(page, "Explore thresholds")
    type_in(page, "Cut-off value", "2+")
    declare_missing(page, "trace")
    expect(page.get_by_label("Cut-off value")).to_have_value("2+")
    assert cells(page) == {"tp": 6, "fp": 3, "fn": 0, "tn": 6}
    declare_missing(page, "2+")
    expect(page.locator(".remark")).to_contain_text('was at "2+", which is no longer one of its values')


def test_rows_held_out_after_a_cutoff_was_typed_were_seen(open_page, address):
    rows = [
        f"{'yes' if row % 5 > 2 else 'no'},{row % 5 * 10 + row % 17},{('Leeds', 'York')[row % 2]}" for row in range(80)
    ]
    page = open_page(address)
    explore(page, "study.csv", "\n".join(["sepsis,score,centre", *rows]))
    type_in(page, "Cut-off value", "30")
    go_to(page, "Validate")
    open_tab(page, "Test on other data")
    page.get_by_role("radio", name="Rows of this file").click()
    settle(page)
    choose(page, "The rows where", "centre")
    choose(page, "Value", "York")
    press(page, "Hold out")
    expect(page.get_by_text("chosen after the test rows had been seen")).to_be_visible()
    press(page, "Choose again on the other rows")
    expect(page.get_by_text("took no part in choosing a threshold")).to_be_visible()

    def click_on_chart():
        page.locator(".rl .surface").click(position={"x": 400, "y": 12})
        settle(page)

    answer = page.locator(".say-answer").first
    frozen = answer.text_content()
    click_on_chart()
    assert answer.text_content() == frozen
    page.get_by_role("button", name="Unfreeze the threshold").click()
    slider(page).wait_for()
    settle(page)
    click_on_chart()
    reload(page)
    expect(answer).to_contain_text("not an independent test")
    cut = float(page.get_by_label("Cut-off value").input_value())
    york = [row.split(",") for row in rows if row.endswith("York")]
    cleared = [float(score) < cut for label, score, _ in york if label == "no"]
    shown = page.locator("[data-part='Test rows'] [data-metric=specificity]")
    expect(shown).to_have_text(f"{sum(cleared) / len(cleared):.3f}")
    page.get_by_role("button", name="Back to the frozen threshold").click()
    expect(answer).to_have_text(frozen)
