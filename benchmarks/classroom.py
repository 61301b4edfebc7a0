"""Thirty visitors with their own files, who all act at the same instant. It fails on any mix-up."""

import os
import time

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Page, expect

from scripts.browser import chromium, server, visit

VISITORS = 30
COMPARING = 3
ROWS = 20_000
# Each page waits for the same moment by the clock, acts, and times the answer.
_COMPARE = """(moment) => { setTimeout(() => {
  [...document.querySelectorAll("button")].find((each) => each.textContent === "Compare resampling").click();
}, moment - Date.now()); }"""
_ASK_FOR_A_RULE = """(list, moment) => { setTimeout(() => {
  list.value = [...list.options].find((each) => each.textContent.startsWith("Sensitivity at least")).value;
  list.dispatchEvent(new Event("change", { bubbles: true }));
  const check = () => document.querySelector("[data-metric=sensitivity]").textContent.includes("0.90")
    ? (window.waited = (Date.now() - moment) / 1000) : setTimeout(check, 50);
  check();
}, moment - Date.now()); }"""


def _file(visitor: int) -> bytes:
    rng = np.random.default_rng(visitor)
    y = np.arange(ROWS) < 500 + visitor
    columns = {name: (rng.normal(size=ROWS) + y).round(4) for name in ("score", "a", "b")}
    return pd.DataFrame({"label": y.astype(int), **columns}).to_csv(index=False).encode()


def _arrive(page: Page, visitor: int) -> None:
    name = f"visitor{visitor}.csv"
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": _file(visitor)})
    page.get_by_text(f"{name}: ").wait_for()
    if visitor < COMPARING:
        page.get_by_role("radio", name="Features").click()
        page.locator(".facts").wait_for()
    else:
        page.get_by_role("button", name="Explore thresholds").click()


def main() -> None:
    os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "20"
    expect.set_options(timeout=180_000)
    with server("--keep", "0.1") as address, chromium() as browser:
        process = next(child for child in psutil.Process().children() if "serve" in child.cmdline())

        def megabytes() -> float:
            return process.memory_info().rss / 1e6

        first = visit(browser, f"{address}/resampling")  # it loads every library
        first.locator(".say-answer").wait_for()
        first.context.close()
        before = megabytes()
        pages = []
        for visitor in range(VISITORS):
            pages.append(visit(browser, f"{address}/data"))
            _arrive(pages[-1], visitor)
        for page in pages[COMPARING:]:
            page.get_by_label("Pick for me").wait_for()
        moment = 1000 * (time.time() + 15)
        for page in pages[:COMPARING]:
            page.evaluate(_COMPARE, moment)
        for page in pages[COMPARING:]:
            page.get_by_label("Pick for me").evaluate(_ASK_FOR_A_RULE, moment)
        assert time.time() < moment / 1000, "The pages were not all ready in time."
        waits = [page.wait_for_function("window.waited", polling=500).json_value() for page in pages[COMPARING:]]
        for visitor, page in enumerate(pages):
            expect(page.get_by_role("heading", level=1)).to_contain_text(f"visitor{visitor}.csv")
            positives = 500 + visitor
            if visitor < COMPARING:
                expect(page.get_by_role("heading", level=1)).to_contain_text(f"{positives} of {ROWS:,}")
                expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
                expect(page.locator("[data-method]").first).to_be_attached()
            else:
                found, missed = (int(page.locator(f"[data-cell={cell}]").inner_text()) for cell in ("tp", "fn"))
                assert found + missed == positives and found >= 0.9 * positives
            assert not page.locator(".say-error").count() and not page.page_errors()
        peak = megabytes()
        workers = process.children()
        for page in pages:
            page.context.close()
        time.sleep(22)
        after = megabytes()
    _, still_running = psutil.wait_procs(workers, timeout=10)
    assert workers and not still_running
    print(f"A rule's answer: median {np.median(waits):.1f} s, slowest {max(waits):.1f} s")
    print(f"Server memory: {before:.0f} MB before, {peak:.0f} MB with all there, {after:.0f} MB after they left")
