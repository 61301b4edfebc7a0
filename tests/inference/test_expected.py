"""The figures that are expected in new cases, corrected for optimism."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_curve

import rarity_core as rl
from benchmarks.coverage.expected import by_hand, by_rule
from benchmarks.coverage.grid import rows_of
from benchmarks.coverage.studies import Marker, Setting
from rarity_core.data.scores import Scores
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion, NoThresholdError, chosen_rows, counts_of_curves, optima
from rarity_core.evaluation.sweep import sweep_of

KEYS = ("sensitivity", "specificity", "ppv", "npv", "youden")


def study(positives=25, negatives=100, shift=1.0, seed=0):
    rng = np.random.default_rng(seed)
    y = np.arange(positives + negatives) < positives
    noise = {f"x{place}": rng.normal(size=len(y)) for place in range(6)}
    amount = rng.lognormal(3, 0.5, len(y))
    return pd.DataFrame({"y": y.astype(int), "s": rng.normal(size=len(y)) + shift * y, "amount_due": amount, **noise})


def evaluated(frame, scores="s", **options):
    return rl.evaluate(frame, label="y", scores=scores, **options)


def optimism(score, key):
    return score.metrics[key].value - score.expected[key].value


@pytest.mark.parametrize(
    "rule",
    [
        Criterion(),
        Criterion("ppv"),
        Criterion("cost"),
        Criterion("lr_positive"),
        Criterion("break_even"),
        Criterion("specificity", (Constraint("sensitivity", True, 0.7),)),
        Criterion("sensitivity", (Constraint("ppv", True, 0.8),)),
    ],
)
def test_many_curves_at_once_get_the_choice_that_each_gets_alone(rule):
    rng = np.random.default_rng(0)
    labels = np.arange(30) < 10
    for _ in range(40):
        sweep = sweep_of(Scores("", (2 * rng.normal(size=30) + labels).round(), labels))
        try:
            alone = optima(sweep, rule, Assumptions())[0]
        except NoThresholdError:
            alone = -1
        assert chosen_rows(counts_of_curves(sweep.tp[None], sweep.fp[None]), rule, Assumptions()) == [alone]


def test_the_optimism_is_that_of_a_plain_bootstrap():
    frame = study()
    y, s = frame.y.to_numpy() == 1, frame.s.to_numpy()
    rng = np.random.default_rng(1)
    gaps = []
    for _ in range(600):
        rows = np.append(rng.choice(np.flatnonzero(y), 25), rng.choice(np.flatnonzero(~y), 100))
        fpr, tpr, thresholds = roc_curve(y[rows], s[rows])
        best = np.argmax((tpr - fpr).round(12))
        flagged = s >= thresholds[best]
        gaps.append(tpr[best] - fpr[best] - (flagged[y].mean() - flagged[~y].mean()))
    assert np.mean(gaps) > 0.03
    assert optimism(evaluated(frame).scores[0], "youden") == pytest.approx(np.mean(gaps), abs=0.012)


def test_a_rule_that_can_only_pick_one_threshold_has_no_optimism():
    frame = study(60, 200, shift=3).assign(s=lambda rows: (rows.s > 1.5).astype(int))
    score = evaluated(frame).scores[0]
    for key in KEYS:
        assert score.expected[key].to_dict() == pytest.approx(score.metrics[key].to_dict())


@pytest.mark.parametrize("options", [{}, {"amount": "amount_due", "optimize": "cost"}, {"weight": "amount_due"}])
def test_the_order_of_the_rows_changes_nothing(options):
    frame = study()
    one, other = (evaluated(rows, **options).scores[0] for rows in (frame, frame.sample(frac=1, random_state=0)))
    for key in (*KEYS, "net_saving"):
        assert one.to_dict()["expected"][key] == pytest.approx(other.to_dict()["expected"][key])


def test_a_given_threshold_is_corrected_only_if_it_was_chosen_here():
    frame = study()
    picked = evaluated(frame).scores[0]
    given = evaluated(frame, threshold=picked.threshold)
    assert given.scores[0].expected is None
    assert "expected" not in given.to_dict()["scores"][0]
    by_eye = evaluated(frame, threshold=picked.threshold, chosen_here=True)
    assert optimism(by_eye.scores[0], "youden") == pytest.approx(optimism(picked, "youden"), abs=0.025)
    assert "chosen_here=True" in rl.html_report(by_eye)
    assert "Corrected for optimism" not in rl.html_report(by_eye, prespecified=True)


def test_a_threshold_far_below_the_hull_has_had_no_luck():
    y = [1] * 20 + [0] * 40 + [1] * 20 + [0] * 40
    frame = pd.DataFrame({"y": y, "s": -np.arange(120.0)})
    assert optimism(evaluated(frame, threshold=-59, chosen_here=True).scores[0], "youden") == 0


def test_the_test_rows_need_no_correction():
    result = evaluated(study(60, 200).assign(part=np.arange(260) % 2), test_where="part=1")
    assert result.scores[0].expected
    assert result.test.scores[0].expected is None


@pytest.mark.parametrize("options", [{}, {"threshold": 0.2}])
def test_a_model_of_noise_leads_with_figures_that_hold_chance(options):
    result = evaluated(study(seed=3), "m", combine="m = x0 + x1 + x2 + x3 + x4 + x5", **options)
    score = result.scores[0]
    assert score.auc.low > 0.5
    assert score.expected["auc"].low < 0.5 < score.expected["auc"].high
    assert score.expected["youden"].low < 0 < score.expected["youden"].value < score.metrics["youden"].value - 0.08
    assert f"AUC {score.expected['auc'].text()}" in repr(score)


def test_a_models_risk_times_the_amount_is_refitted_too():
    options = {"combine": "m = x0 + x1 + x2 + x3 + x4 + x5", "amount": "amount_due", "times_amount": "m"}
    score = evaluated(study(seed=3), "m × amount", threshold=4, **options).scores["m × amount"]
    assert score.auc.value - score.expected["auc"].value > 0.03
    assert optimism(score, "net_saving") > 0


def test_the_report_opens_with_the_expected_figures_and_names_the_method():
    result = evaluated(study())
    page = rl.html_report(result)
    assert result.scores[0].expected["sensitivity"].text() in page.partition('<p class="lead">')[2].partition("</p>")[0]
    assert "Harrell FE" in page


@pytest.mark.thorough
@pytest.mark.parametrize("trial", [partial(by_rule, "Youden's J"), by_hand])
def test_the_intervals_hold_the_thresholds_own_figures(trial):
    *_, youden = rows = list(rows_of(trial, [Setting(10, 200, Marker(0.7), "rows")], runs=200, seed=0))
    assert all(row.mean >= 0.92 for row in rows)
    assert max(youden.usual.values()) < youden.mean - 0.03


@pytest.mark.parametrize(
    ("labels", "design"),
    [
        ([0, 0, 0, 0, 1, 0], {}),
        ([0, 0, 0, 0, 1, 0], {"weight": [3.5, 2, 2, 2, 5, 2]}),
        ([0, 0, 0, 1, 1, 0], {"group": [1, 2, 3, 4, 4, 5]}),
    ],
)
def test_one_positive_unit_is_not_said_to_be_corrected(labels, design):
    result = rl.evaluate(labels, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6], stability=True, as_is="all", **design)
    assert result.scores[0].expected is None and result.scores[0].stability is None
    assert "expected" not in result.to_dict()["scores"][0]
