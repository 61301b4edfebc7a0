"""The intervals of the metrics at a threshold, and of money."""

import json
import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.stats import binom, norm
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import rarity_core as rl
from benchmarks.coverage.grid import rows_of
from benchmarks.coverage.studies import Marker, Setting
from benchmarks.coverage.table import metric_trial, money_trial
from rarity_core.data.scores import Scores
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Counts, sweep_of
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at, table_estimates
from rarity_core.report.numbers import column_of

OWN = Assumptions()
Z = norm.isf(0.025)


def bounds(estimate):
    return estimate.low, estimate.high


def of_table(cells, assumptions=OWN, keys=None, **settings):
    return table_estimates(Counts(*np.array(cells, dtype=float)), assumptions, Intervals(**settings), keys)


def of_rows(cells, assumptions=OWN, method="wilson", **columns):
    """Rows in the order TP, FP, FN, TN."""
    values, labels = np.repeat([1.0, 1, 0, 0], cells), np.repeat([True, False, True, False], cells)
    sweep = sweep_of(Scores("s", values, labels, **columns))
    return estimates_at(sweep, sweep.row_at(1), assumptions, Intervals(method))


@pytest.mark.parametrize(("method", "theirs"), [("wilson", "wilson"), ("exact", "beta")])
@pytest.mark.parametrize("cells", [(0, 5, 9, 40), (26, 14, 15, 58), (7, 0, 0, 30)])
def test_proportions_agree_with_statsmodels(cells, method, theirs):
    tp, _, fn, tn = cells
    found = of_table(cells, method=method, level=0.9)
    for key, hits, size in (("sensitivity", tp, tp + fn), ("npv", tn, tn + fn), ("accuracy", tp + tn, sum(cells))):
        assert bounds(found[key]) == pytest.approx(proportion_confint(hits, size, 0.1, theirs), abs=1e-12)


def test_large_tables_get_the_textbook_intervals():
    tp, fp, fn, tn = cells = (2600, 1400, 1500, 5800)
    found = of_table(cells)
    table = Table2x2([[tp, fn], [fp, tn]])
    assert bounds(found["lr_positive"]) == pytest.approx(table.riskratio_confint(), rel=1e-3)
    assert bounds(found["dor"]) == pytest.approx(table.oddsratio_confint(), rel=1e-3)
    assert bounds(found["youden"]) == pytest.approx(confint_proportions_2indep(tp, tp + fn, fp, fp + tn), abs=2e-4)


def test_a_limit_is_the_extreme_over_the_ways_to_share_the_quantile():
    def limit(hits, size, step):
        """The proportion that the score test just fails to reject."""
        moved = hits + step / 4
        return brentq(lambda p: moved - size * p + step * Z * math.sqrt(size * p * (1 - p)), 1e-9, 1 - 1e-9)

    angles = np.linspace(0, np.pi / 2, 200)
    lowest = min(limit(7, 10, -np.cos(angle)) / limit(3, 90, np.sin(angle)) for angle in angles)
    assert of_table((7, 3, 3, 87))["lr_positive"].low == pytest.approx(lowest, rel=0.003)


def test_a_predictive_value_at_an_assumed_prevalence_follows_its_likelihood_ratio():
    found = of_table((7, 3, 3, 87), Assumptions(prevalence=0.2))
    assert bounds(found["ppv"]) == pytest.approx([ratio / (ratio + 4) for ratio in bounds(found["lr_positive"])])


@pytest.mark.parametrize("design", ["plain", "groups", "one group", "weights", "amounts", "no money"])
@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_whatever_is_defined_has_an_interval(design, prevalence):
    for cells in product((0, 1, 6), (0, 9), (0, 2), (0, 20)):
        rows = np.arange(sum(cells))
        if not (cells[0] + cells[2] and cells[1] + cells[3]):
            continue
        columns = {
            "groups": {"groups": rows % 5, "amounts": 1.0 + rows},
            "one group": {"groups": 0 * rows},
            "weights": {"weights": 0.3 + rows % 4},
            "amounts": {"amounts": 1.0 * rows**2 + 1},
            "no money": {"amounts": 0.0 * rows},
        }
        for key, found in of_rows(cells, Assumptions(prevalence=prevalence), **columns.get(design, {})).items():
            if found.is_defined:
                assert found.low <= found.value <= found.high, (cells, key)
                assert found.low < found.high, (cells, key)


def test_an_unbounded_side_is_infinite_wherever_it_is_shown():
    frame = pd.DataFrame({"y": [1] * 10 + [0] * 40, "s": [2] * 8 + [1] * 42})
    result = rl.evaluate(frame, label="y", scores="s", threshold=2)
    ratio = result.scores[0].metrics["lr_positive"]
    assert 5 < ratio.low < 12
    written = json.loads(json.dumps(result.to_dict(), allow_nan=False))["scores"][0]["metrics"]["lr_positive"]
    assert written == {"value": "inf", "low": ratio.low, "high": "inf"}
    assert ratio.text() == column_of([ratio])[0] == f"∞ ({ratio.low:.3f} to ∞)"


def test_weighted_predictive_values_are_those_of_r_s_survey_package():
    """From svyciprop(method = "beta"), which is Korn and Graubard's interval."""
    cells = (70, 90, 30, 180)
    found = of_rows(cells, method="exact", weights=np.repeat([1.0, 10, 1, 50], cells))
    assert bounds(found["ppv"]) == pytest.approx((0.0525716, 0.0961923), rel=0.005)
    assert bounds(found["npv"]) == pytest.approx((0.9951263, 0.997834), abs=2e-5)


def test_repeating_the_rows_inside_their_groups_changes_no_interval():
    cells = np.array([12, 9, 4, 50])
    groups = np.random.default_rng(0).integers(20, size=cells.sum())
    once, thrice = of_rows(cells, groups=groups), of_rows(3 * cells, groups=groups.repeat(3))
    for key, metric in METRICS.items():
        assert bounds(thrice[key]) == pytest.approx(np.array(bounds(once[key])) * (3 if metric.is_total else 1)), key


def test_money_with_many_positives_has_about_the_normal_interval():
    cells = (60_000, 30_000, 40_000, 70_000)
    amounts = np.random.default_rng(0).gamma(2, 50, sum(cells))
    caught = np.append(amounts[: cells[0]], np.zeros(cells[2]))
    half = Z * math.sqrt(len(caught) * caught.var() + 40**2 * 100_000 * 0.3 * 0.7)
    found = of_rows(cells, Assumptions(cost_fp=40), amounts=amounts)["net_saving"]
    assert (found.value - found.low, found.high - found.value) == pytest.approx((half, half), rel=0.02)


def test_exact_coverage_with_ten_positives():
    keys = ("youden", "f1", "mcc", "lr_positive", "lr_negative", "dor", "cost")
    tables = {(tp, fp): of_table((tp, fp, 10 - tp, 30 - fp), keys=keys) for tp, fp in product(range(11), range(31))}
    for tpr, fpr in ((0.06, 0.01), (0.5, 0.05), (0.7, 0.3), (0.9, 0.1), (0.98, 0.5)):
        truth = Counts(10 * tpr, 30 * fpr, 10 * (1 - tpr), 30 * (1 - fpr))
        chances = np.outer(binom.pmf(range(11), 10, tpr), binom.pmf(range(31), 30, fpr))
        for key in keys:
            value = METRICS[key](truth, OWN)
            defined = {cell: found[key] for cell, found in tables.items() if found[key].is_defined}
            missed = sum(chances[cell] for cell, found in defined.items() if not found.low <= value <= found.high)
            assert missed < 0.08, (tpr, fpr, key)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("trial", "setting"),
    [
        (metric_trial, Setting(28, 52, Marker(0.85), "patients")),
        (metric_trial, Setting(20, 200, Marker(0.85), "weights")),
        (money_trial, Setting(30, 150, Marker(0.85), "rows", sigma=1.5)),
    ],
)
def test_a_slice_of_the_grid(trial, setting):
    # 200 studies give a standard error of 1.5 points.
    shares = {row.figure.name: row.mean for row in rows_of(trial, [setting], runs=200, seed=0)}
    assert min(shares.values()) >= 0.9, shares
    assert np.mean(list(shares.values())) < 0.99
