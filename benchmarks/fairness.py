"""How long one visitor waits while another does something heavy, beside the same wait on an idle server."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from playwright.sync_api import Browser, Locator, Page

from benchmarks.common import MEDICARE
from benchmarks.scale import eight_scores
from scripts.browser import chromium, server, settle, visit

# Asks the Threshold page for another rule's threshold, and gives the seconds until the server's answer is there.
_ASK_FOR_A_RULE = """(list) => new Promise((done) => {
  const start = performance.now();
  list.value = list.value === "youden" ? "limit:sensitivity" : "youden";
  list.dispatchEvent(new Event("change", { bubbles: true }));
  const check = () => document.querySelector(".rl").ariaBusy === "false"
    ? done((performance.now() - start) / 1000) : setTimeout(check, 5);
  check();
})"""


def _wait_of(light: Page) -> float:
    before = light.locator("[data-cell=tp]").inner_text()
    seconds = light.get_by_label("Pick for me").evaluate(_ASK_FOR_A_RULE)
    assert light.locator("[data-cell=tp]").inner_text() != before
    light.wait_for_timeout(500)
    return float(seconds)


def _features(positives: int, negatives: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([1, 0], [positives, negatives]))
    x = rng.normal(size=(len(y), 10)) + 0.3 * y[:, None]
    return pd.DataFrame(x.round(4)).add_prefix("x").assign(label=y)


def _upload(browser: Browser, address: str, frame: pd.DataFrame, path: Path) -> Page:
    pyarrow.csv.write_csv(pa.table(frame), path)
    page = visit(browser, f"{address}/data")
    page.set_default_timeout(240_000)
    page.locator("input[type=file]").first.set_input_files(path)
    return page


def _compare_button(page: Page) -> Locator:
    """It comes when the Data page has checked the features."""
    return page.get_by_role("button", name="Compare resampling")


def _show(title: str, waits: list[float]) -> None:
    print(f"| {title} | {len(waits)} | {np.median(waits):.2f} s | {max(waits):.2f} s |", flush=True)


def _waits_until(light: Page, ready: Locator) -> list[float]:
    waits: list[float] = []
    while not ready.count():
        assert len(waits) < 400, "The heavy page never became ready."
        waits.append(_wait_of(light))
    return waits


def _small_comparison(browser: Browser, address: str, path: Path) -> float:
    """The seconds to its first results."""
    page = _upload(browser, address, _features(50, 950), path)
    _compare_button(page).wait_for()
    start = time.perf_counter()
    _compare_button(page).click()
    page.locator("[data-method]").first.wait_for(state="attached")
    seconds = time.perf_counter() - start
    page.get_by_role("button", name="Cancel").wait_for(state="detached")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser, server() as address:
        folder = Path(name)
        light = visit(browser, address)
        _small_comparison(browser, address, folder / "first.csv")  # it loads every library
        _show("Nothing", [_wait_of(light) for _ in range(12)][2:])
        alone = _small_comparison(browser, address, folder / "alone.csv")

        heavy = _upload(browser, address, eight_scores(10_000_000).round(6), folder / "scores.csv")
        explore = heavy.get_by_role("button", name="Explore thresholds")
        waits = _waits_until(light, heavy.get_by_text("scores.csv: "))
        explore.click()
        waits += _waits_until(light, heavy.get_by_role("slider", name="Threshold"))
        settle(heavy)
        heavy.get_by_test_id("stTopNavLink").filter(has_text="Curves").click()
        waits += _waits_until(light, heavy.locator(".plot .surface"))
        _show("Uploads and compares eight scores of 10,000,000 rows", waits)
        heavy.context.close()

        heavy = _upload(browser, address, _features(*MEDICARE), folder / "features.csv")
        _show("Uploads 3,692,555 rows of ten features", _waits_until(light, _compare_button(heavy)))
        heavy.context.close()

        heavy = _upload(browser, address, _features(20_000, 80_000), folder / "slow.csv")
        _compare_button(heavy).click()
        heavy.get_by_role("combobox", name="Learner").fill("Support")
        heavy.get_by_role("option", name="Support vector machine").click()
        settle(heavy)
        heavy.get_by_role("button", name="Run", exact=True).click()
        heavy.wait_for_timeout(8_000)
        _show("Fits support vector machines to 100,000 rows", [_wait_of(light) for _ in range(12)][2:])
        behind = _small_comparison(browser, address, folder / "behind.csv")
        assert heavy.get_by_role("button", name="Cancel").count()
        print(f"A small comparison's first results: {alone:.1f} s alone, and {behind:.1f} s behind those fits")
