"""A visitor of a server that asks for a token, and that answers under a path, as behind a proxy."""

import pytest
from playwright.sync_api import expect

from rarity_core.paths import APP_ROOT
from scripts.browser import arrive, new_visitor, server
from tests.browser.actions import go_to


@pytest.mark.thorough
def test_the_token_is_asked_once_and_stays_out_of_the_address(browser):
    with server("--token", "s3cret", "--public-url", "https://lab.test/rarity") as root, new_visitor(browser) as tabs:
        page = tabs.new_page()
        page.goto(f"{root}/rarity/?sample=heart_scored&threshold=0.5")
        page.get_by_label("Link or token").fill("s3cret")
        page.get_by_role("button", name="Open").click()
        arrive(page)
        assert "sample=heart_scored" in page.url and "s3cret" not in page.url

        go_to(page, "Report")
        page.reload()
        arrive(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Tables (XLSX)").click()
        assert download.value.path().read_bytes().startswith(b"PK")
        with browser.new_context() as stranger:
            assert stranger.request.get(download.value.url).status == 403

        go_to(page, "Data")
        page.locator("input[type=file]").first.set_input_files(APP_ROOT / "sample_data" / "glass.csv")
        expect(page.get_by_text("214 rows").first).to_be_visible()
        assert page.url == f"{root}/rarity/data"
