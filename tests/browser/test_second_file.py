"""The questions about a second file, about next month's file, and about how dates are written."""

import pytest
from playwright.sync_api import expect

from scripts.browser import settle
from tests.browser.actions import explore, go_to, open_tab, reload, upload


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def upload_second_file(page, name, content):
    go_to(page, "Validate")
    open_tab(page, "Test on other data")
    upload(page, name, content)


def markers(rows):
    return "disease,marker\n" + "".join(f"{row % 2},{row % 2 * 20 + row * 0.71:.2f}\n" for row in range(rows))


@pytest.mark.thorough
def test_a_second_file_that_repeats_the_first_is_tested_on_its_new_rows(open_page, address):
    page = open_page(address)
    explore(page, "january.csv", markers(60))
    upload_second_file(page, "all.csv", markers(90))
    expect(page.get_by_text('60 of the 90 rows of "all.csv" are also in the first file')).to_be_visible()
    go_to(page, "Report")
    press(page, "Test on the 30 new rows alone")
    expect(page.get_by_text("In the 30 cases of all.csv,")).to_be_visible()
    go_to(page, "Validate")
    reload(page)
    press(page, "Ask again which cases to test on")
    press(page, "Test on all its rows")
    expect(page.get_by_text("In the 90 cases of all.csv,")).to_be_visible()
