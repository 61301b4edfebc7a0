"""A million rows with three scores: the upload beside a bare Streamlit page, and every tab beside one sort."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser, Page

from benchmarks.commands import bare_streamlit
from benchmarks.common import simulated, timed
from scripts.browser import chromium, server, settle, visit

_PEER = """import pandas as pd, streamlit as st
if file := st.file_uploader("File"):
    st.write(f"{len(pd.read_csv(file)):,} rows")"""
# Adds up the time for which the server is running the page.
_BUSY_TIMER = """() => {
  const app = document.querySelector("[data-test-script-state]");
  let start = null; window.busy = 0;
  new MutationObserver(() => {
    if (app.dataset.testScriptState !== "notRunning") start ??= performance.now();
    else if (start !== null) { window.busy += performance.now() - start; start = null; }
  }).observe(app, { attributes: true });
}"""


def three_scores() -> pd.DataFrame:
    frame = simulated(10_000, 990_000).rename(columns={"score": "score_1"})
    rng = np.random.default_rng(2)
    for number in (2, 3):
        frame[f"score_{number}"] = (frame.score_1 * rng.lognormal(0, 0.3 * number, len(frame))).clip(0, 1)
    return frame.round(9)


def appears(page: Page, selector: str, words: str = "") -> None:
    """Playwright's own waits look only twice a second, which would add to the times."""
    check = "([selector, words]) => document.querySelector(selector)?.textContent.includes(words)"
    page.wait_for_function(check, arg=[selector, words], polling=10)


def _bare_upload(browser: Browser, address: str, path: Path) -> float:
    page = browser.new_page()
    page.goto(address)
    page.get_by_text("File", exact=True).wait_for()
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(path)
    appears(page, "[data-testid=stMarkdown]", "1,000,000 rows")
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def upload_and_explore(page: Page, path: Path) -> tuple[float, float]:
    """The seconds until the Data page can be confirmed, and until the panel is there."""
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(path)
    appears(page, ".say-answer", "score_1")
    to_data = time.perf_counter() - start
    page.get_by_role("button", name="Explore thresholds").click()
    appears(page, ".rl .handle")
    return to_data, time.perf_counter() - start


def _each_tab(page: Page, sort_seconds: float) -> None:
    def measure(title: str, act: Callable[[], object]) -> None:
        page.evaluate("window.busy = 0")
        act()
        settle(page)
        seconds = page.evaluate("busy") / 1000
        assert not page.locator(".say-error").count(), title
        print(f"| {title} | {seconds:.2f} s | {seconds / sort_seconds:.1f} |", flush=True)

    page.evaluate(_BUSY_TIMER)
    print("| First visit | Time | In sorts |")
    for name in ("Curves", "Validate", "Report", "Data", "Threshold", "Learn", "Reference", "Resampling"):
        measure(name, page.get_by_test_id("stTopNavLink").filter(has_text=name).click)
        if name in ("Curves", "Validate"):
            for tab in page.get_by_role("tab").all()[1:]:
                measure(f"{name}, {tab.inner_text()}", tab.click)


def main() -> None:
    frame = three_scores()
    sort_seconds, _ = timed(partial(np.argsort, frame.score_1.to_numpy(), kind="stable"))
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        path = folder / "million.csv"
        frame.to_csv(path, index=False)
        (folder / "bare.py").write_text(_PEER)
        with server(command=bare_streamlit("bare.py"), folder=folder) as address:
            peer = np.median([_bare_upload(browser, address, path) for _ in range(3)])
        with server() as address:
            times = []
            for number in range(3):
                page = visit(browser, f"{address}/data")
                times.append(upload_and_explore(page, path))
                settle(page)
                assert "10,000 of 1,000,000" in page.get_by_role("heading", level=1).inner_text()
                if number == 0:
                    print("On a new server, where a page may first have to load a library:")
                    _each_tab(page, sort_seconds)
                if number == 2:
                    print("For a later visitor, who shares no result with the first:")
                    _each_tab(page, sort_seconds)
                page.context.close()
    to_data, to_panel = np.median(times, axis=0)
    print(f"One stable argsort of a score, as in scikit-learn, takes {sort_seconds:.2f} s")
    print(f"Upload to the Data page {to_data:.2f} s, and on to the panel {to_panel:.2f} s in all")
    print(f"The bare page takes {peer:.2f} s, so ours takes {to_panel / peer:.1f} times as long")
