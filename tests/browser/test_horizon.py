"""The horizon drags, and Python agrees with what the browser showed meanwhile."""

import pytest
from playwright.sync_api import expect

from scripts.browser import settle
from tests.browser.actions import reload, type_in

pytestmark = pytest.mark.thorough


def figures(page):
    return page.locator("[data-cell], [data-reached], [data-metric=auc], [data-follow-up]").all_text_contents()


def test_the_figures_follow_the_horizon_before_it_is_released(open_page, address):
    page = open_page(f"{address}/?sample=cohort&threshold=10")
    horizon = page.get_by_role("slider", name="Horizon")
    interval = page.locator(".headline [data-interval=sensitivity]")
    box = horizon.bounding_box()
    at_first = figures(page)
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 5, box["y"] + 10, steps=3)
    dragged = figures(page)
    assert all(before != after for before, after in zip(at_first, dragged, strict=True))
    expect(interval).to_have_text("95% interval …")
    page.mouse.up()
    expect(interval).to_contain_text(" to ")
    settle(page)
    assert figures(page) == dragged
    assert page.locator(".sentence").bounding_box()["y"] < 720
    type_in(page, "Time of the horizon", "30")
    expect(page.locator(".remark")).to_contain_text("Too few are still at risk at 30 years")
    reload(page)
    horizon.wait_for()
    assert figures(page) == dragged
