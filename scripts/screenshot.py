"""Take the pictures in the README and in the guides for clinicians and analysts: python -m scripts.screenshot

Each guide's pictures come from doing its steps, so this fails if a step is no longer possible.
"""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, Page

from scripts.browser import chromium, server, settle, visit
from tests.browser.actions import choose, go_to, set_role, slider, type_in

DOCS = Path(__file__).parents[1] / "docs"
MARGIN = 8  # pixels


def save(page: Page, name: str, first: Locator | None = None, last: Locator | None = None) -> None:
    """The whole window, or its strip from the top of `first` to the foot of `last`."""
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    settle(page)
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    if first and last:
        top = first.bounding_box()
        foot = last.bounding_box()
        assert top and foot
        picture = picture.crop((0, top["y"] - MARGIN, picture.width, foot["y"] + foot["height"] + MARGIN))
    picture.save(DOCS / f"{name}.png", optimize=True)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).click()
    settle(page)


def pick_rule(page: Page, rule: str) -> None:
    page.get_by_label("Pick for me").select_option(rule)
    settle(page)


def save_panel(page: Page, name: str) -> None:
    save(page, name, page.locator(".rl"), page.locator(".rl .headline"))


def readme(page: Page) -> None:
    slider(page).wait_for()
    save(page, "threshold")
    go_to(page, "Resampling")
    page.get_by_role("button", name="Open in Threshold").wait_for()
    save(page, "roc-space")


def clinicians(page: Page) -> None:
    go_to(page, "Data")
    choose(page, "Or try a sample", "Hypothyroidism")
    press(page, "Explore thresholds")
    pick_rule(page, "limit:sensitivity")
    type_in(page, "Sensitivity ≥", "95")
    save_panel(page, "clinicians-threshold")
    go_to(page, "Validate")
    page.get_by_text("Rule out and rule in").click()
    settle(page)
    page.locator(".js-plotly-plot .barlayer .point").first.wait_for(state="attached")
    zones = page.get_by_test_id("stPlotlyChart")
    zones.evaluate("(chart) => chart.scrollIntoView({ block: 'center' })")
    save(page, "clinicians-zones", page.locator(".say-answer").last, zones)


def analysts(page: Page) -> None:
    go_to(page, "Data")
    choose(page, "Or try a sample", "Payments")
    set_role(page, "challenger_score", "Add score × amount")
    press(page, "Explore thresholds")
    type_in(page, "Cost of a false alarm", "15")
    pick_rule(page, "net_saving")
    type_in(page, "Capacity", "20")
    press(page, "Keep within the capacity")
    page.get_by_label("Keep within the capacity").select_option("average")
    settle(page)
    save_panel(page, "analysts-threshold")
    go_to(page, "Validate")
    page.locator(".period-reading").wait_for()
    save(page, "analysts-weeks", page.locator(".say-answer").first, page.locator(".rl .plot"))


if __name__ == "__main__":
    with server() as address, chromium() as browser:
        for take in (readme, clinicians, analysts):
            page = visit(browser, address)
            take(page)
            page.context.close()
