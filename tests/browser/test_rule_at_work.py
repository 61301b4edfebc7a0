"""An analyst turns March's scores into SQL, which passes on April's file and fails on a broken one."""

import io
import sqlite3
from contextlib import closing

import pandas as pd
from playwright.sync_api import expect

from scripts.browser import settle
from tests.browser.actions import download, explore, go_to, open_tab, reload, threshold, type_in_form, upload
from tests.ui.test_other_data import csv, month


def test_march_becomes_sql_that_passes_on_april_and_fails_on_a_broken_file(open_page, address):
    april = month(2)
    page = open_page(address)
    explore(page, "march.csv", csv(month(1)))
    expected = (april.marker >= threshold(page)).astype(int).tolist()
    page.get_by_role("button", name="Export the rule").click()
    sql = download(page, "Download rule.sql").decode()
    with closing(sqlite3.connect(":memory:")) as database:
        april.to_sql("april", database)
        assert [flag for (flag,) in database.execute(f"SELECT {sql} FROM april")] == expected
    page.keyboard.press("Escape")

    go_to(page, "Validate")
    open_tab(page, "Test on other data")
    upload(page, "april.csv", csv(april))
    assert pd.read_csv(io.BytesIO(download(page, "Rows with decisions"))).equals(april.assign(flagged=expected))
    page.get_by_text("Pass or fail").click()
    settle(page)
    type_in_form(page, "Sensitivity, at least", "0.6")
    expect(page.get_by_text("Passed: marker ≥")).to_be_visible()
    expect(page.get_by_text("rarity check rule.json april.csv --at-least sensitivity=0.6")).to_be_visible()

    reload(page)
    page.get_by_role("button", name="Remove this file").click()
    settle(page)
    upload(page, "broken.csv", csv(april.assign(marker=april.marker / 10)))
    expect(page.get_by_text("Failed: marker ≥")).to_be_visible()
    expect(page.get_by_text("The scores have drifted")).to_be_visible()
