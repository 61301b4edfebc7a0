"""A server that is full."""

import gzip

from playwright.sync_api import expect

from scripts.browser import server
from tests.browser.actions import cells, explore, go_to, upload


def scores_file(rows):
    return "y,score\n" + "".join(f"{row % 2},0.{row:08}\n" for row in range(rows))


def test_a_file_past_the_memory_budget_is_refused_and_the_work_stays(open_page):
    with server("--memory", "12") as address:
        page = open_page(address)
        explore(page, "fits.csv", scores_file(50_000))
        before = cells(page)
        go_to(page, "Data")
        upload(page, "large.csv", scores_file(220_000))
        expect(page.get_by_text("was not opened")).to_contain_text("It needs about 11 MB of memory")
        upload(page, "large.csv.gz", gzip.compress(scores_file(400_000).encode()))
        expect(page.locator(".say-error")).to_contain_text("MB of memory")
        go_to(page, "Threshold")
        expect(page.get_by_role("heading", level=1)).to_contain_text("fits.csv")
        assert cells(page) == before
