"""From the Report page to the files of a manuscript."""

import io

import docx
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from scripts.browser import server, settle
from tests.browser.actions import choose, download, go_to, reload, type_in_form
from tests.helpers import rare_scores


def click(page, words):
    page.get_by_text(words, exact=True).click()
    settle(page)


def test_a_figure_and_a_word_file_follow_the_choices_through_a_reload(open_page, address):
    page = open_page(f"{address}/?sample=heart_scored")
    go_to(page, "Report")
    click(page, "Size, curves and panels")
    type_in_form(page, "Width, mm", "127")
    click(page, "Greyscale")
    choose(page, "Format", "TIFF")
    click(page, "Percentages")
    click(page, "Add more to the report")
    click(page, "The size of the next study")
    reload(page)

    expect(page.get_by_text("mm, 600 dpi")).to_contain_text("127 × ")
    image = Image.open(io.BytesIO(download(page, "Save figure")))
    assert (image.format, image.mode) == ("TIFF", "L") and image.width == pytest.approx(3000, abs=1)
    document = docx.Document(io.BytesIO(download(page, "Word file")))
    assert "The size of a further study" in [paragraph.text for paragraph in document.paragraphs]
    assert any(table.cell(1, 0).text == "Sensitivity" and "%" in table.cell(1, 1).text for table in document.tables)


@pytest.mark.thorough
def test_a_download_states_its_size_and_a_large_one_is_refused_with_a_command(open_page, tmp_path):
    labels, scores = rare_scores(6_000, 0.05)
    pd.DataFrame({"y": labels, "risk": scores}).to_csv(tmp_path / "long.csv", index=False)
    with server(str(tmp_path / "long.csv"), "--label", "y", "--score", "risk", "--max-download", "1") as own:
        page = open_page(f"{own}/report")
        click(page, "Rows and thresholds as CSV")
        expect(page.get_by_role("button", name="Every threshold")).to_be_disabled()
        expect(page.get_by_text("the limit for a download is 1 MB")).to_be_visible()
        expect(page.get_by_text("--csv thresholds=")).to_be_visible()
        stated = page.get_by_role("button", name="Rows and decisions").inner_text()
        kilobytes = int(stated.split(", ")[1].removesuffix(" kB)"))
        assert len(download(page, "Rows and decisions")) == pytest.approx(1000 * kilobytes, rel=0.1)
