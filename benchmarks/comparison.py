"""The default comparison in a running server, from the click to the verdict, beside scikit-learn's cross_validate."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Browser
from sklearn.model_selection import cross_validate

from benchmarks.common import timed
from benchmarks.pages import appears
from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.protocol import Plan, Protocol, default_repeats
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame
from rarity_core.data.samples import sample
from rarity_core.methods.catalogue import default_keys
from rarity_core.methods.choice import MethodChoice, choices_of
from scripts.browser import chromium, server, settle, visit

_JOBS = 2


def _in_dashboard(browser: Browser, address: str, path: Path) -> tuple[float, pd.DataFrame]:
    """The seconds to the verdict, and the page's file of results."""
    page = visit(browser, f"{address}/data")
    page.locator("input[type=file]").first.set_input_files(path)
    appears(page, ".say-answer", "You will compare")
    settle(page)
    start = time.perf_counter()
    page.get_by_role("button", name="Compare resampling").click()
    appears(page, "body:has([data-method]) .say-answer")
    seconds = time.perf_counter() - start
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Results (CSV").click()
    results = pd.read_csv(download.value.path())
    page.context.close()
    return seconds, results


def _mean_aucs(protocol: Protocol, choices: tuple[MethodChoice, ...], jobs: int) -> list[float]:
    data = protocol.dataset
    folds = [(np.setdiff1d(np.arange(len(data.y)), test), test) for test in protocol.tests]
    validate = partial(cross_validate, X=data.x, y=data.y, cv=folds, scoring="roc_auc", n_jobs=jobs)
    return [validate(choice.pipeline(protocol.context()))["test_score"].mean() for choice in choices]


def main() -> None:
    frame = sample("yeast_me2").table().frame
    frame = frame.select_dtypes("number").assign(label=(frame.site == "ME2").astype(int))
    data = dataset_of(from_frame(frame), FeatureRoles("label", "1"))
    protocol = protocol_of(data, Plan(repeats=default_repeats(data)))
    choices = choices_of(default_keys(data))
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, server("--jobs", str(_JOBS)) as address:
        path = Path(folder) / "yeast.csv"
        frame.to_csv(path, index=False)
        first, _ = _in_dashboard(browser, address, path)
        own, results = _in_dashboard(browser, address, path)  # another visitor, who shares no fit with the first
    print(f"{len(choices)} methods on {len(protocol.tests)} folds: {own:.1f} s, and {first:.1f} s on a new server")

    _mean_aucs(protocol, choices[:1], _JOBS)  # the peer's workers are warm too
    for jobs in (1, _JOBS):
        peer, aucs = timed(partial(_mean_aucs, protocol, choices, jobs), repeats=1)
        assert np.allclose(aucs, results.query("metric == 'auc'")["value"])
        print(f"cross_validate with n_jobs={jobs}: {peer:.1f} s, so ours takes {own / peer:.2f} times as long")
