"""Script time for one pointer move and the wait after release, beside recounting with scikit-learn."""

import json
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Page
from sklearn.metrics import confusion_matrix

from benchmarks.common import MEDICARE, PUBCHEM, SKULLS, TEN_MILLION, simulated, timed
from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import analyse
from rarity_core.live.payload import payload
from rarity_core.project.decision import Decision
from scripts.browser import chromium, server, settle, visit

# The first listener runs before the panel's own and the second after it. Reading a size adds the layout's time.
# The page has settled when the intervals that only the server can give are back.
_TIMER = """() => {
  let start; window.moves = []; window.waits = [];
  addEventListener("pointermove", () => (start = performance.now()), true);
  addEventListener("pointermove", (event) => {
    const script = performance.now() - start;
    if (event.buttons && document.body.offsetHeight >= 0) moves.push([script, performance.now() - start]);
  });
  addEventListener("pointerup", () => {
    const released = performance.now();
    const check = () => document.querySelector("[data-interval=youden]").textContent === "…"
      ? setTimeout(check, 2) : waits.push(performance.now() - released);
    check();
  }, true);
}"""


def _drag(page: Page, surface: str, share: float) -> None:
    box = page.locator(surface).bounding_box()
    assert box
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] - 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * share, box["y"] + 5, steps=50)
    page.mouse.up()
    settle(page)


def main() -> None:
    print("| Rows | Panel data | Script: median, p95 | With layout: median, p95 | Settles | confusion_matrix |")
    for shape in (SKULLS, PUBCHEM, MEDICARE, TEN_MILLION):
        frame = simulated(*shape)
        analysis = analyse(from_frame(frame), Roles("label", ("score",)))
        size = len(json.dumps(payload(analysis, Decision())))
        with tempfile.TemporaryDirectory() as folder, chromium() as browser:
            path = Path(folder) / "scores.parquet"
            frame.to_parquet(path)
            with server(str(path), "--label", "label", "--score", "score") as address:
                page = visit(browser, address)
                page.evaluate(_TIMER)
                for share in (0.45, 0.6, 0.75):
                    for place, surface in enumerate((".slider", ".curve .surface", ".distribution .surface")):
                        _drag(page, surface, share + place / 25)
                moves, waits = page.evaluate("[moves, waits]")
                threshold = float(page.get_by_label("Cut-off value").input_value())
                shown = page.locator("[data-cell=fp]").inner_text()
        peer_time, peer = timed(partial(confusion_matrix, frame.label, frame.score >= threshold))
        assert shown == f"{peer[0, 1]:,}"
        script, laid_out = (f"{mid:.1f}, {high:.1f} ms" for mid, high in np.quantile(moves, [0.5, 0.95], axis=0).T)
        print(
            f"| {len(frame):,} | {size / 1000:.0f} KB | {script} | {laid_out} "
            f"| {np.median(waits):.0f} ms | {1000 * peer_time:.0f} ms |"
        )
