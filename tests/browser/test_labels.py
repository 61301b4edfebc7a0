"""Many labels, from an upload to a drag that moves the totals."""

import pytest
from playwright.sync_api import expect
from sklearn.metrics import f1_score

from scripts.browser import settle
from tests.browser.actions import go_to, reload, upload
from tests.labels.studies import NAMES, PAIRS, news

pytestmark = pytest.mark.thorough


def test_a_labels_threshold_moves_the_totals(open_page, address):
    table = news()
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "news.csv", table.to_csv(index=False))
    page.get_by_role("button", name="Explore thresholds").click()
    for name in NAMES:
        page.locator(f"[data-label={name}]").click()
        settle(page)
        page.get_by_label("Cut-off value").fill("1")
        page.get_by_label("Cut-off value").press("Enter")
        settle(page)
    wanted = f1_score(table[list(NAMES)], table[list(PAIRS.values())] >= 1, average="macro")
    total = page.locator("[data-metric=macro_f1]")
    reload(page)
    expect(total).to_have_text(f"{wanted:.3f}")
    page.get_by_role("button", name="Positives", exact=True).click()
    expect(page.locator("[data-label]")).to_contain_text(["art", "law", "sport"])

    box = page.get_by_role("slider", name="Threshold").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    page.mouse.down()
    during = total.text_content()
    assert during != f"{wanted:.3f}"
    page.mouse.up()
    settle(page)
    expect(total).to_have_text(during)
    page.get_by_role("button", name="Let the rule pick them all").click()
    expect(page.locator(".label-list")).not_to_contain_text("(set)")
