import itertools
import math

import numpy as np
import pytest
from sklearn import metrics as sk

from rarity_core.evaluation.formula import parse
from rarity_core.evaluation.metric import Assumptions, number_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Counts

CONDITIONS = Assumptions(f_lambda=0.8, cost_fp=2, cost_fn=7)
TABLES = Counts(*np.array([t for t in itertools.product(range(5), repeat=4) if t[0] + t[2] and t[1] + t[3]], float).T)


def expected(truth, flags):
    recall, specificity = sk.recall_score(truth, flags), sk.recall_score(~truth, ~flags)
    ppv, npv = sk.precision_score(truth, flags), sk.precision_score(~truth, ~flags)
    plus, minus = sk.class_likelihood_ratios(truth, flags)
    prior = np.where(truth, truth.mean(), 1 - truth.mean())
    return {
        "sensitivity": recall,
        "specificity": specificity,
        "ppv": ppv,
        "npv": npv,
        "fpr": 1 - specificity,
        "fnr": 1 - recall,
        "accuracy": sk.accuracy_score(truth, flags),
        "flagged": flags.sum(),
        "cost": np.where(truth, 7, 2)[truth != flags].sum(),
        "net_saving": 7 * truth.sum() - np.where(truth, 7, 2)[truth != flags].sum(),
        "youden": sk.balanced_accuracy_score(truth, flags, adjusted=True),
        "balanced_accuracy": sk.balanced_accuracy_score(truth, flags),
        "sor": recall + specificity,
        "gmor": math.sqrt(recall * specificity),
        "corner_distance": math.dist((1 - specificity, recall), (0, 1)),
        "mcc": sk.matthews_corrcoef(truth, flags),
        "kappa": sk.cohen_kappa_score(truth, flags),
        "f1": sk.f1_score(truth, flags),
        "f_measure": sk.fbeta_score(truth, flags, beta=2),
        "f_measure_negative": sk.fbeta_score(~truth, ~flags, beta=2),
        "gmrp": math.sqrt(recall * ppv),
        "gmrp_negative": math.sqrt(specificity * npv),
        "lr_positive": plus,
        "lr_negative": minus,
        "dor": plus / minus,
        "information_score": np.where(truth == flags, -np.log2(prior), np.log2(1 - prior)).mean(),
    }


@pytest.mark.parametrize("seed", range(8))
def test_every_metric_agrees_with_an_independent_computation(seed):
    cells = np.random.default_rng(seed).integers(1, 60, 4)
    truth, flags = np.repeat([True, False, True, False], cells), np.repeat([True, True, False, False], cells)
    ours = {key: metric(Counts(*cells.astype(float)), CONDITIONS) for key, metric in METRICS.items()}
    assert ours == pytest.approx(expected(truth, flags))


@pytest.mark.parametrize("metric", METRICS.values(), ids=list(METRICS))
def test_a_metric_is_what_its_entry_says(metric):
    values = metric(TABLES, CONDITIONS)
    assert metric.undefined or not np.isnan(values).any()
    assert metric.range[0] - 1e-12 <= np.nanmin(values) and np.nanmax(values) <= metric.range[1] + 1e-12

    more_negatives = metric(TABLES._replace(fp=TABLES.fp * 3, tn=TABLES.tn * 3), CONDITIONS)
    assert np.allclose(values, more_negatives, equal_nan=True) != metric.uses_prevalence

    # The rules rely on this: one more false alarm never helps.
    some = Counts(*(cell[TABLES.tn > 0] for cell in TABLES))
    before, after = metric(some, CONDITIONS), metric(some._replace(fp=some.fp + 1, tn=some.tn - 1), CONDITIONS)
    assert not ((after > before + 1e-12) if metric.better == "higher" else (after < before - 1e-12)).any()


def test_millions_of_rows_do_not_overflow():
    assert METRICS["mcc"](Counts(*np.array([3e7, 1e7, 1e7, 3e7])), CONDITIONS) == pytest.approx(0.5)


def test_ppv_at_another_prevalence_follows_bayes():
    ppv = METRICS["ppv"](Counts(*np.array([90.0, 20, 10, 80])), Assumptions(prevalence=0.01))
    assert ppv == pytest.approx(0.9 * 0.01 / (0.9 * 0.01 + 0.2 * 0.99))


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.8625, "0.863"), (0.99962, "0.99962"), (0.00041, "0.00041"), (1, "1.000"), (np.nan, "–"), (1234.5, "1,235")],
)
def test_rare_events_are_not_rounded_away(value, text):
    assert number_text(value) == text


@pytest.mark.parametrize("text", ["open('x')", "TP.real", "[TP]", "sqrt(TP, FP)"])
def test_a_formula_holds_arithmetic_only(text):
    with pytest.raises(ValueError, match="Not arithmetic"):
        parse(text)
