"""Photograph every page and tab of the dashboard at three widths, in light and dark: python -m scripts.tour FOLDER

It prints the controls and words on each first screen, and any text that overlaps or is clipped. It exits with 1 if
there is such text.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from scripts.browser import chromium, server, settle, visit
from scripts.layout import first_screen, layout_faults, resize
from tests.browser.actions import choose, go_to

LAPTOP = (1366, 768)
WINDOWS = (LAPTOP, (1024, 768), (390, 844))
PAGES = ("Threshold", "Curves", "Validate", "Resampling", "Report", "Learn", "Reference", "Data")
# Streamlit scrolls a box inside the window, and a picture of the whole page needs that box unrolled.
UNROLLED = """.stApp, [data-testid=stAppViewContainer], [data-testid=stAppViewContainer] > div, [data-testid=stMain] {
    position: static !important; height: auto !important; overflow: visible !important }"""


def screens(page: Page, names: list[str]) -> Iterator[str]:
    """Opens each page and each of its tabs in turn, and gives its name."""
    for name in names:
        go_to(page, name)
        tabs = page.get_by_test_id("stTabs").first.get_by_role("tablist").first.get_by_role("tab")
        titles = tabs.all_inner_texts()
        if not titles:
            yield name
        for place, title in enumerate(titles):
            tabs.nth(place).click()
            settle(page)
            yield f"{name}: {title.strip()}"


def show_at(page: Page, window: tuple[int, int]) -> None:
    resize(page, *window)
    page.mouse.move(0, 0)
    page.get_by_test_id("stMain").evaluate("(main) => main.scrollTo(0, 0)")
    settle(page)


def whole_page(page: Page) -> Image.Image:
    """Chromium resizes the window to take it, and Streamlit then hides its links. So the top is taken beforehand."""
    top = Image.open(BytesIO(page.get_by_test_id("stHeader").screenshot(animations="disabled")))
    unrolling = page.add_style_tag(content=UNROLLED)
    settle(page)
    picture = Image.open(BytesIO(page.screenshot(full_page=True, animations="disabled")))
    unrolling.evaluate("(style) => style.remove()")
    picture.paste(top)
    return picture


def photograph(page: Page, screen: str, theme: str, folder: Path) -> list[str]:
    """Saves the screen at each width, and gives its faults."""
    faults = []
    for width, height in WINDOWS:
        show_at(page, (width, height))
        faults += [f"at {width} px, {fault}" for fault in layout_faults(page)]
        name = re.sub(r"\W+", "-", f"{screen} {width} {theme}".lower())
        whole_page(page).save(folder / f"{name}.png")
    show_at(page, LAPTOP)
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--page", action="append", choices=PAGES, help="only this page; may be repeated")
    parser.add_argument("--theme", choices=("light", "dark"), help="only this theme")
    parser.add_argument("--sample", help="the start of a sample's title, to open in place of the first one")
    parser.add_argument("--counts-only", action="store_true", help="take no pictures")
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    is_faulty = False
    with server() as address, chromium() as browser:
        for theme in [asked.theme] if asked.theme else ["light", "dark"]:
            page = visit(browser, address, dark=theme == "dark")
            if asked.sample:
                go_to(page, "Data")
                choose(page, "Or try a sample", asked.sample)
                page.get_by_role("button", name="Explore thresholds").click()
                settle(page)
            for screen in screens(page, asked.page or list(PAGES)):
                show_at(page, LAPTOP)
                controls, words = first_screen(page)
                print(f"{screen:<45} {theme:<5} {controls:>3} controls {words:>4} words", flush=True)
                for fault in [] if asked.counts_only else photograph(page, screen, theme, asked.folder):
                    is_faulty = True
                    print(f"    {fault}", flush=True)
            page.context.close()
    sys.exit(int(is_faulty))


if __name__ == "__main__":
    main()
