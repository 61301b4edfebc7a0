import pytest
from playwright.sync_api import expect

from scripts.browser import settle
from tests.browser.actions import go_to, slider
from tests.study.test_runs import predictions


@pytest.mark.thorough
def test_parts_uploaded_together_show_the_spread_across_their_runs(open_page, address):
    parts = [
        {"name": f"part-{seed}.csv", "mimeType": "text/csv", "buffer": rows.to_csv(index=False).encode()}
        for seed, rows in predictions().groupby("seed")
    ]
    page = open_page(address)
    go_to(page, "Data")
    page.locator("input[type=file]").first.set_input_files(parts)
    expect(page.get_by_text("360 rows").first).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Explore thresholds").click()
    slider(page).wait_for()
    go_to(page, "Validate")
    expect(page.get_by_text("Across the 12 runs, the AUC of score ranges from")).to_be_visible()
