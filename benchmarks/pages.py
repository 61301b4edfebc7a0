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


def _bare_upload(browser: Browser, address: str, path: Path) -> float:
    page = browser.new_page()
    page.goto(address)
    page.get_by_text("File", exact=True).wait_for()
    start = time.perf_counter()
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_text("1,000,000 rows").wait_for()
    seconds = time.perf_counter() - start
    page.close()
    return seconds


def upload_and_explore(page: Page, path: Path) -> float:
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_text(f"{path.name}: ").wait_for()
    page.get_by_role("button", name="Explore thresholds").click()
    page.get_by_role("slider", name="Threshold").wait_for()
    return time.perf_counter() - start


def _each_tab(page: Page, sort_seconds: float) -> None:
    def measure(title: str, act: Callable[[], object]) -> None:
        page.evaluate("window.busy = 0")
        act()
        settle(page)
        seconds = page.evaluate("busy") / 1000
        assert not page.locator(".say-error").count(), title
        print(f"| {title} | {seconds:.1f} s | {seconds / sort_seconds:.0f} |", flush=True)

    page.evaluate(_BUSY_TIMER)
    for name in ("Curves", "Validate", "Report", "Data", "Threshold"):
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
            for _ in range(3):
                page = visit(browser, f"{address}/data")
                times.append(upload_and_explore(page, path))
                settle(page)
            assert "10,000 of 1,000,000" in page.get_by_role("heading", level=1).inner_text()
            print(f"Upload to the panel {np.median(times):.1f} s; the bare page {peer:.1f} s")
            print(f"One stable argsort of a score, as in scikit-learn, takes {sort_seconds:.2f} s")
            _each_tab(page, sort_seconds)
