"""The exercise sheets as they come out of the printer."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from rarity_core.lessons.course import offline_page

pytestmark = pytest.mark.thorough


@pytest.fixture(autouse=True)
def needs_poppler():
    if not shutil.which("pdftoppm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs pdftoppm, from poppler-utils.")


def texts_of(file):
    return subprocess.check_output(["pdftotext", file, "-"], text=True).split("\f")[:-1]


@pytest.fixture
def printed(tmp_path):
    """Each page's first line, and its grey pixels."""

    def pages_of(page):
        page.locator(".printed").first.wait_for()
        file = tmp_path / "sheets.pdf"
        page.pdf(path=file, format="A4", print_background=True)
        subprocess.run(["pdftoppm", "-gray", "-r", "30", file, tmp_path / "page"], check=True)
        pixels = [np.asarray(Image.open(path)) for path in sorted(tmp_path.glob("page-*.pgm"))]
        return [text.splitlines()[0] for text in texts_of(file)], pixels

    return pages_of


def check_paper(pages):
    for pixels in pages:
        is_dark = pixels < 128
        assert 0.002 < 1 - pixels.mean() / 255 < 0.05  # some words, on white
        assert (is_dark.mean(axis=1) > 0.7).sum() <= 2  # no band across the page but the heading's rule


def headings(sheets):
    return [f"Sheet {each}" for each in sheets] + [f"Answer key for sheet {each}" for each in sheets]


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_the_dashboard_prints_on_white_paper(open_page, address, printed, dark):
    page = open_page(f"{address}/learn?page=sheets&of=table&sheet=17&count=2&print=both", dark=dark)
    lines, pages = printed(page)
    assert lines == headings([17, 18])
    check_paper(pages)


@pytest.mark.parametrize(("scheme", "count"), [("light", 1), ("dark", 41)])
def test_the_file_prints_a_whole_class_with_the_keys_apart(browser, tmp_path, printed, scheme, count):
    file = tmp_path / "course.html"
    file.write_text(offline_page(), "utf-8")
    with browser.new_page(color_scheme=scheme) as page:
        page.goto(f"{file.as_uri()}#page=sheets&of=likelihood&sheet=980&count={count}&print=both")
        lines, pages = printed(page)
    assert lines == headings(range(980, 980 + count))
    check_paper(pages)


def test_each_page_of_a_long_sheet_names_the_sheet(browser, tmp_path):
    file = tmp_path / "course.html"
    file.write_text(offline_page(), "utf-8")
    with browser.new_page() as page:
        page.goto(f"{file.as_uri()}#page=sheets&of=class&sheet=17&print=both")
        page.locator(".printed").first.wait_for()
        page.pdf(path=tmp_path / "long.pdf", format="A4")
    texts = texts_of(tmp_path / "long.pdf")
    assert len(texts) > 2
    assert all("Sheet 17" in text or "Key 17" in text for text in texts)
