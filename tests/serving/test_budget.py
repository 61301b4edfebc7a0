"""What visitors hold, and what happens when several start large work at the same instant."""

import gc
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from rarity_core import container
from rarity_core.data import limits
from rarity_core.live.payload import payload
from rarity_core.parallel.pool import InProcess, PoolJob
from rarity_core.project.description import ComparisonSettings
from rarity_core.project.frozen_rules import frozen_rules
from rarity_core.project.storage.file import project_bytes
from rarity_core.serving.budget import Budget
from rarity_core.serving.sizes import sizes_in
from rarity_core.ui.session.keeper import Keeper
from rarity_core.ui.session.workspace import Workspace
from tests.helpers import blobs, project_on

MB = 10**6
NOBODY = SimpleNamespace(bytes_in_use=lambda: 0, bytes_for_fits=lambda: 0)


def size_of(thing):
    return sum(sizes_in(thing).values())


def in_another_thread(work):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(work).result()


@pytest.mark.parametrize(("most", "left"), [(100 * MB, np.inf), (10_000 * MB, 100 * MB)])
def test_of_those_who_start_together_as_many_go_on_as_fit(monkeypatch, most, left):
    monkeypatch.setattr(container, "memory_left", lambda: left)
    budget, together = Budget(lambda: most, NOBODY), threading.Barrier(10)

    def start(_):
        together.wait()
        fits = budget.claim(30 * MB)
        together.wait()
        return fits

    with ThreadPoolExecutor(10) as threads:
        assert sum(threads.map(start, range(10))) == 3
    assert budget.free() == 100 * MB  # their threads have ended


def test_a_claim_counts_against_others_until_it_is_released():
    budget = Budget(lambda: 100 * MB, NOBODY)
    assert budget.claim(80 * MB) and budget.claim(60 * MB)
    assert in_another_thread(budget.free) == 20 * MB
    budget.release()
    assert in_another_thread(budget.free) == 100 * MB


def test_what_is_shared_counts_once():
    frame = pd.DataFrame({"x": np.zeros(10_000), "text": ["abcdefgh"] * 10_000})
    assert size_of(frame) == pytest.approx(10_000 * (8 + 8 + 8), rel=0.01)  # a number, a text and its offset
    assert size_of([frame, frame[["text", "x"]], frame["x"].to_numpy()[:5]]) == size_of(frame)


@pytest.mark.thorough
def test_cached_results_count_as_much_as_python_says_that_they_take():
    def work(opened):
        opened.evaluation()
        payload(opened.analysis(), opened.project.decision, expected=opened.expected())

    work(project_on(blobs(), scores=["x0", "x1"]))  # it loads the libraries
    opened = project_on(blobs(10_000, 30_000), scores=["x0", "x1"])
    opened.file_table()
    before = size_of(opened)
    tracemalloc.start()
    try:
        work(opened)
        gc.collect()
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert size_of(opened) - before == pytest.approx(kept, rel=0.2)


class NeverEnding(InProcess):
    def submit(self, calls, forecast=None):
        return PoolJob(self, calls)


def test_fits_count_while_they_run_and_their_results_afterwards():
    opened = project_on(blobs(100, 900))
    opened.set("comparison", ComparisonSettings(methods=("class_weight",), repeats=1))
    keeper, space = Keeper(30, 1_000), Workspace()
    space.add(opened)
    keeper.visit(keeper.add("tab", space), SimpleNamespace(is_open=lambda: True))
    job = opened.comparisons.start(opened.project, NeverEnding(2))
    assert keeper.bytes_for_fits() >= 2 * 3_000 * limits.MEMORY_FOR_FITTING
    job.cancel()
    before = keeper.bytes_in_use()
    opened.comparisons.compare(opened.project, InProcess(2))
    assert keeper.bytes_for_fits() == 0
    assert keeper.bytes_in_use() - before >= 2 * 1_000 * 8  # two methods' held-out scores


@pytest.mark.parametrize("work", [frozen_rules, lambda opened: project_bytes(opened, True, False)])
def test_a_full_server_saves_nothing_that_lacks_its_rule(monkeypatch, work):
    opened = project_on(blobs(), scores=["x0"])
    opened.file_table()
    monkeypatch.setattr(limits, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(limits, "free_memory", lambda: 0)
    with pytest.raises(limits.NoMemoryError):
        work(opened)


def test_an_evaluation_is_refused_although_its_scores_are_sorted(monkeypatch):
    opened = project_on(blobs(1_000, 29_000), scores=["x0"])
    auc = opened.ranking().sweep.auc
    monkeypatch.setattr(limits, "free_memory", lambda: MB)
    with pytest.raises(limits.NoMemoryError, match="Evaluating the scores needs about 3 MB"):
        opened.evaluation()
    monkeypatch.setattr(limits, "free_memory", lambda: 4 * MB)
    assert opened.evaluation().scores[0].auc.value == pytest.approx(auc)
