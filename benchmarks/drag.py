"""Script time for one pointer move and the wait after release, beside recounting with scikit-learn.

The last table is for ROC space, whose moves never reach the server.
"""

import json
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page
from scipy.special import softmax
from sklearn.datasets import make_classification
from sklearn.metrics import confusion_matrix

from benchmarks.common import MEDICARE, PUBCHEM, SKULLS, TEN_MILLION, simulated, timed, with_payments
from rarity_core import evaluate
from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.run import Run
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import analyse
from rarity_core.live import bundle
from rarity_core.live.payload import payload
from rarity_core.live.segments.view import SEGMENTS
from rarity_core.live.space_payload import space_payload
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.pool import InProcess
from rarity_core.project.decision import Decision
from scripts.browser import chromium, server, settle, visit

# The first listener runs before the panel's own and the second after it. Reading a size adds the layout's time.
_MOVE_TIMER = """() => {
  let start; window.moves = [];
  addEventListener("pointermove", () => (start = performance.now()), true);
  addEventListener("pointermove", (event) => {
    const script = performance.now() - start;
    if (event.buttons && document.body.offsetHeight >= 0) moves.push([script, performance.now() - start]);
  });
}"""
# The page has settled when a figure that only the server can give is back. Until then it has no digit.
_WAIT_TIMER = """(figure) => {
  window.waits = [];
  addEventListener("pointerup", () => {
    const released = performance.now();
    const check = () => /[0-9]/.test(document.querySelector(figure).textContent)
      ? waits.push(performance.now() - released) : setTimeout(check, 2);
    check();
  }, true);
}"""
_NINETEEN_METHODS = (
    *("threshold_moving", "class_weight", "random_over", "random_under", "smote", "adasyn", "borderline1"),
    *("borderline2", "svm_smote", "smote_enn", "smote_tomek", "tomek", "one_sided", "quinlan_tree", "shrink"),
    *("one_class_svm", "select_correlation", "select_chi2", "select_fast"),
)


def _drag(page: Page, surface: str, share: float) -> None:
    box = page.locator(surface).bounding_box()
    assert box
    page.mouse.move(box["x"] + 5, box["y"] + box["height"] - 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * share, box["y"] + 5, steps=50)
    page.mouse.up()


def _quantiles(moves: list[list[float]]) -> str:
    """Two cells of a table: the script alone, and with the layout."""
    return " | ".join(f"{mid:.1f}, {high:.1f} ms" for mid, high in np.quantile(moves, [0.5, 0.95], axis=0).T)


def _measure(frame: pd.DataFrame) -> str:
    """One line of the table. With amounts and dates the panel opens as a queue, on the curve of net saving."""
    is_queue = "amount" in frame
    roles = Roles("label", ("score",))
    flags = ["--label", "label", "--score", "score"]
    if is_queue:
        roles = replace(roles, amount="amount", date="date")
        flags += ["--amount", "amount", "--date", "date", "--capacity", "500", "--cost-fp", "5"]
    size = len(json.dumps(payload(analyse(from_frame(frame), roles), Decision())))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "scores.parquet"
        frame.to_parquet(path)
        with server(str(path), *flags) as address:
            page = visit(browser, address)
            page.evaluate(_MOVE_TIMER)
            page.evaluate(_WAIT_TIMER, "[data-expected]")
            for share in (0.45, 0.6, 0.75):
                for place, surface in enumerate((".slider", ".curve .surface", ".distribution .surface")):
                    _drag(page, surface, share + place / 25)
                    settle(page)
            moves, waits = page.evaluate("[moves, waits]")
            assert len(waits) == 9, "The figures for new cases did not come back after every drag."
            flagged = frame.score >= float(page.get_by_label("Cut-off value").input_value())
            shown = page.locator("[data-cell=fp]").inner_text()
            if is_queue:
                money = float(page.locator("[data-amount=fp]").inner_text().replace(",", ""))
                assert abs(money - frame.amount[flagged & (frame.label == 0)].sum()) < 0.51
    peer_time, peer = timed(partial(confusion_matrix, frame.label, flagged))
    assert shown == f"{peer[0, 1]:,}"
    return (
        f"| {len(frame):,}{', with amounts and dates' if is_queue else ''} | {size / 1000:.0f} KB "
        f"| {_quantiles(moves)} | {np.median(waits):.0f} ms | {1000 * peer_time:.0f} ms |"
    )


def _threshold_panel() -> None:
    print("| Rows | Panel data | Script: median, p95 | With layout: median, p95 | Settles | confusion_matrix |")
    for shape in (SKULLS, PUBCHEM, MEDICARE, TEN_MILLION):
        print(_measure(simulated(*shape)), flush=True)
    print(_measure(with_payments(simulated(*TEN_MILLION))))


def _thirty_classes(rows: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    truth = rng.integers(0, 30, rows)
    logits = 1.5 * rng.normal(size=(rows, 30))
    logits[np.arange(rows), truth] += 4
    columns = [f"p_{code}" for code in range(30)]
    return pd.DataFrame(softmax(logits, axis=1), columns=columns).assign(label=truth)


def _many_classes(rows: int = 1_000_000) -> None:
    """Both sliders, and the curve of each."""
    print("| Rows | Classes | Script: median, p95 | With layout: median, p95 | Settles | confusion_matrix |")
    frame = _thirty_classes(rows)
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "classes.parquet"
        frame.to_parquet(path)
        with server(str(path), "--label", "label", "--all-classes") as address:
            page = visit(browser, address)
            page.set_default_timeout(300_000)
            page.wait_for_selector(".matrix")
            page.evaluate(_MOVE_TIMER)
            page.evaluate(_WAIT_TIMER, "[data-interval=macro_f1]")
            for slider, share in (("[aria-label^=Threshold]", 0.5), (".slider[aria-label^=Weight]", 0.7)):
                for surface in (".classes-curve .surface", slider):
                    _drag(page, surface, share)
                    settle(page)
            moves, waits = page.evaluate("[moves, waits]")
            weights = np.ones(30)
            in_view = page.get_by_label("Class", exact=True).evaluate("select => select.selectedIndex")
            weights[in_view] = float(page.get_by_label("Weight", exact=True).input_value())
            level = float(page.get_by_label("Abstain below").input_value())
            shown = [int(text.replace(",", "")) for text in page.locator("[data-cell]").all_text_contents()]
    scores = frame.drop(columns="label").to_numpy()

    def recount() -> np.ndarray:
        decided = np.where(scores.max(axis=1) < level, 30, (scores * weights).argmax(axis=1))
        return confusion_matrix(frame.label, decided, labels=range(31))[:30]

    peer_time, peer = timed(recount)
    assert shown == peer.ravel().tolist()
    print(f"| {rows:,} | 30 | {_quantiles(moves)} | {np.median(waits):.0f} ms | {1000 * peer_time:.0f} ms |")


def _segments(rows: int = 1_000_000, count: int = 30) -> None:
    """The peer counts one table at given thresholds. The view also finds the best thresholds for the budget."""
    print("| Rows | Segments | Data | Script: median, p95 | With layout: median, p95 | confusion_matrix |")
    rng = np.random.default_rng(0)
    places = rng.integers(count, size=rows)
    label = rng.random(rows) < np.linspace(0.002, 0.008, count)[places] * max(1, 200_000 / rows)
    score = rng.normal(size=rows) + 2 * label + rng.normal(0, 0.5, count)[places]
    frame = pd.DataFrame({"label": label.astype(int), "score": score, "segment": [f"s{place}" for place in places]})
    size = len(json.dumps(SEGMENTS.payload(evaluate(frame, label="label", scores="score", segment="segment"), False)))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        path = Path(folder) / "scores.parquet"
        frame.to_parquet(path)
        with server(str(path), "--label", "label", "--score", "score", "--segment", "segment") as address:
            page = visit(browser, address)
            page.evaluate(_MOVE_TIMER)
            for surface, share in (("[aria-label=Budget]", 0.6), (".trade-off .surface:visible", 0.45)):
                page.locator(surface).scroll_into_view_if_needed()
                _drag(page, surface, share)
                settle(page)
            moves = page.evaluate("moves")
            typed = {name: page.get_by_label(f"Cut-off for {name}", exact=True) for name in set(frame.segment)}
            thresholds = {name: float(box.input_value() or "inf") for name, box in typed.items()}
            shown = page.locator("[data-cell=fp]").inner_text()
    peer_time, peer = timed(partial(confusion_matrix, frame.label, frame.score >= frame.segment.map(thresholds)))
    assert shown == f"{peer[0, 1]:,}"
    print(f"| {rows:,} | {count} | {size / 1000:.0f} KB | {_quantiles(moves)} | {1000 * peer_time:.0f} ms |")


def _twenty_methods() -> FittedMethods:
    x, y = make_classification(1_500, n_features=8, weights=[0.96], random_state=0)
    dataset = dataset_of(from_frame(pd.DataFrame(x).add_prefix("x").assign(y=y)), FeatureRoles("y"))
    return Run(protocol_of(dataset, Plan(repeats=5)), choices_of(_NINETEEN_METHODS), InProcess()).comparison()


def _roc_space() -> None:
    print("| Methods | Folds | Data | Made in | Script: median, p95 | With layout: median, p95 |")
    comparison = _twenty_methods()
    seconds, data = timed(partial(space_payload, comparison), repeats=1)
    text = json.dumps(data)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_content(f"<!doctype html><style>body {{ font: 15px sans-serif }} {bundle.styles()}</style>")
        start = f"mountSpace(document.body, {text}, null);"
        page.add_script_tag(content=bundle.script("space/space.js") + start, type="module")
        page.wait_for_selector("[data-method]")
        page.evaluate(_MOVE_TIMER)
        for share in (0.45, 0.6, 0.75):
            for surface in (".slider", ".surface"):
                _drag(page, surface, share)
        moves = page.evaluate("moves")
    print(
        f"| {len(comparison.fitted)} | {len(comparison.protocol.tests)} | {len(text) / 1000:.0f} KB "
        f"| {seconds:.1f} s | {_quantiles(moves)} |"
    )


def main() -> None:
    _threshold_panel()
    print()
    _many_classes()
    print()
    _segments()
    print()
    _roc_space()
