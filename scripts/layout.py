"""What is wrong with a page's layout, and how much its first screen holds. layout.js does the measuring."""

from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Locator, Page

MEASURES = Path(__file__).with_name("layout.js").read_text(encoding="utf-8").rstrip().removesuffix(";")
TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class FirstScreen(NamedTuple):
    controls: int
    words: int


def layout_faults(where: Page | Locator) -> list[str]:
    """Text that overlaps other text, is clipped or leaves its box, and a page that scrolls sideways.

    A name may end in an ellipsis if its `title` gives it in full, and a table may scroll in its own box.
    """
    root = where.locator("body") if isinstance(where, Page) else where
    faults: list[str] = root.evaluate(f"(root) => ({MEASURES}).faults(root)")
    return faults


def first_screen(page: Page) -> FirstScreen:
    """The controls and words in the window. Numbers are not words, and what a canvas draws is not seen."""
    return FirstScreen(**page.evaluate(f"() => ({MEASURES}).firstScreen(document.body)"))


def resize(page: Page, width: int, height: int = 768) -> None:
    """Live views have drawn themselves again when this returns. In the dashboard, `settle` after it for Plotly."""
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate(TWO_FRAMES)
