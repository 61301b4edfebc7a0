"""A server that is full, and a page that is slow."""

import gzip

import pytest
from playwright.sync_api import expect

from scripts.browser import SERVE, server
from tests.browser.actions import cells, explore, go_to, upload

# So that the page is slow on any machine.
SLOW_BOOTSTRAP = """
import time
from rarity_core.inference.thresholds import stability
from rarity_core.interruption import report_step

def slow_choices(*arguments):
    for done in range(1000):
        report_step(f"Bootstrap: {done:,} of 1,000 resamples")
        time.sleep(0.1)
    return []

stability._plain_choices = slow_choices
"""


def scores_file(rows):
    return "y,score\n" + "".join(f"{row % 2},0.{row:08}\n" for row in range(rows))


@pytest.mark.thorough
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


@pytest.mark.thorough
def test_a_slow_page_says_what_it_does_and_can_be_stopped(open_page):
    with server(command=(SERVE[0], "-c", SLOW_BOOTSTRAP + SERVE[2], *SERVE[3:])) as address:
        page = open_page(address)
        page.get_by_test_id("stTopNavLink").filter(has_text="Validate").click()  # it bootstraps the rule
        expect(page.locator(".running")).to_contain_text("of 1,000 resamples")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Stopped.")).to_be_visible()
        expect(page.get_by_text("resamples the rule chose")).to_have_count(0)
        go_to(page, "Threshold")
        expect(page.get_by_text("Stopped.")).to_have_count(0)
        assert sum(cells(page).values()) == 297
