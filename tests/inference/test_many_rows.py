"""The shortcuts for long tables give what the plain way gives."""

import json

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.data.scores import Scores
from rarity_core.data.sorting import order_by, stable_order
from rarity_core.evaluation import analysis
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.tests import delong
from rarity_core.interruption import watcher
from tests.helpers import project_on, rare_scores, sweep


def four_scores(rows, seed=0):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=rows)
    shared = rng.normal(size=rows)
    scores = {f"s{k}": (shared + rng.normal(size=rows) + 0.4 * k * labels).round(k + 1) for k in range(1, 5)}
    return pd.DataFrame({"y": labels, **scores})


@pytest.mark.parametrize("lower", [False, True])
def test_each_value_finds_its_row_in_a_long_sweep(lower, monkeypatch):
    monkeypatch.setattr("rarity_core.evaluation.sweep._PIECE", 25_000)
    labels, scores = rare_scores(60_000, 0.5)
    scores = np.append(scores.round(7), [np.inf, -np.inf, 0.0, -0.0, -1e-300, 1 + 1e-15, 1])
    long = sweep(np.append(labels, [1] * 7), scores, lower=lower)
    assert len(long) > 40_000
    assert (long.thresholds[long.rows_of(scores)] == scores).all()


def awkward_values(seed, size=6_000):
    """Ties, both zeros, both infinities, and values that differ only in their last bits."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=size).round(1 + seed) * (1 + rng.integers(3, size=size) * 2.0**-52)
    values[: size // 10] = rng.choice([np.inf, -np.inf, 0.0, -0.0, 5e-324, -5e-324], size // 10)
    return rng.permutation(values)


@pytest.mark.parametrize("seed", range(4))
def test_the_fast_orders_are_those_of_numpy(seed):
    values = awkward_values(seed)
    assert (stable_order(values) == values.argsort(kind="stable")).all()
    keys = (values, awkward_values(0).round(), values > 0)
    assert (order_by(keys) == np.lexsort(keys)).all()


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_counting_finds_the_rows_that_searching_does(seed, lower):
    values = awkward_values(seed)
    scores = Scores("s", values, np.random.default_rng(seed).random(len(values)) < 0.3, lower)
    curve = sweep_of(scores)
    sign = 1 if lower else -1
    searched = np.searchsorted(sign * curve.thresholds[curve.corners[1:]], sign * values) + 1
    assert len(curve.corners) > 500
    assert (curve.rows_of_own(scores, curve.corners) == searched).all()


def test_the_command_line_frees_its_sweeps_and_prints_the_same(rarity, tmp_path, monkeypatch):
    sorted_names = []
    monkeypatch.setattr(analysis, "sweep_of", lambda scores: sorted_names.append(scores.name) or sweep_of(scores))
    freed = []
    free = analysis.Ranking.free_sweep
    monkeypatch.setattr(analysis.Ranking, "free_sweep", lambda self: freed.append(self.name) or free(self))
    frame = four_scores(3_000)
    frame.to_csv(tmp_path / "four.csv", index=False)
    names = list(frame.columns[1:])
    flags = [word for name in names for word in ("--score", name)]
    printed = json.loads(rarity("evaluate", tmp_path / "four.csv", "--label", "y", *flags, "--json")[1])
    assert freed == sorted_names == names
    kept = json.loads(json.dumps(rl.evaluate(frame, label="y", scores=names).to_dict()))
    assert "dominated" in [note["code"] for note in printed["notes"]]
    for part in ("scores", "comparisons", "notes"):
        assert printed[part] == kept[part]


def test_placements_in_single_precision_give_the_same_test(monkeypatch):
    def z_values():
        result = rl.evaluate(four_scores(5_000), label="y", scores=["s1", "s2", "s3"])
        return [pair.z for pair in result.comparisons]

    exact = z_values()
    monkeypatch.setattr(delong, "_MOST_IN_DOUBLE", 0)
    assert z_values() != exact
    assert z_values() == pytest.approx(exact, rel=1e-7)


def test_a_calculation_that_was_stopped_leaves_nothing_behind():
    opened = project_on(four_scores(400), scores=("s1", "s2"))

    def stop_when_comparing(words):
        if words == "Comparing the scores":
            raise KeyboardInterrupt

    token = watcher.set(stop_when_comparing)
    with pytest.raises(KeyboardInterrupt):
        opened.evaluation()
    watcher.reset(token)
    assert opened.evaluation().to_dict() == project_on(four_scores(400), scores=("s1", "s2")).evaluation().to_dict()
