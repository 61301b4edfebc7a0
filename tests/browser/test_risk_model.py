"""From a spreadsheet to the Word file of a risk model's validation."""

import io

import docx
import pytest

from scripts.browser import settle
from tests.browser.actions import download, go_to, slider, upload
from tests.study.test_risk_models import EQUATION, cohort


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


@pytest.mark.thorough
def test_a_clinician_validates_an_equation_on_a_file_without_a_score(open_page, address):
    book = io.BytesIO()
    cohort().drop(columns="p").rename(columns={"y": "died"}).to_excel(book, index=False)
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "cohort.xlsx", book.getvalue())
    page.get_by_text("More options").click()
    page.get_by_text("Risk equation", exact=True).click()
    settle(page)
    page.get_by_role("textbox", name="published equation").fill(EQUATION)
    press(page, "Add the equation")
    press(page, "Explore thresholds")
    slider(page).wait_for()
    go_to(page, "Report")
    text = " ".join(each.text for each in docx.Document(io.BytesIO(download(page, "Word file"))).paragraphs)
    assert "The risks of m are too high on average, and too extreme." in text and "Model updating" in text
