import numpy as np
import pytest

from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion, optima, threshold_text
from rarity_core.messages import InputError
from tests.helpers import random_scores, sweep


def brute_force(ours, rule, assumptions, allowed=True):
    values = np.where(allowed, rule.metric(ours.counts(), assumptions), np.nan)
    best = np.nanmax(values) if rule.metric.better == "higher" else np.nanmin(values)
    tied = np.flatnonzero(np.isclose(values, best, rtol=1e-12, atol=1e-12))
    return [a for a in tied if not any(b != a and ours.tp[b] >= ours.tp[a] and ours.fp[b] <= ours.fp[a] for b in tied)]


@pytest.mark.parametrize("objective", [*METRICS, "break_even"])
def test_optima_are_those_of_a_full_search(objective):
    for seed in range(25):
        ours = sweep(*random_scores(seed, rows=30))
        assumptions = Assumptions(0.7, 1, 3, None if seed % 2 else 0.1)
        assert optima(ours, Criterion(objective), assumptions).tolist() == brute_force(
            ours, Criterion(objective), assumptions
        )


def test_tied_optima_start_with_the_one_that_flags_fewest():
    ours = sweep([1, 1, 1, 1, 0, 0, 0, 0], [3, 4, 7, 8, 1, 2, 5, 6])
    assert ours.thresholds[optima(ours, Criterion(), Assumptions())].tolist() == [7, 3]


def test_a_metric_that_is_never_defined_says_why():
    with pytest.raises(InputError, match="nothing or everything"):
        optima(sweep([1, 0], [5, 5]), Criterion("mcc"), Assumptions())


def test_a_synonym_leads_to_its_metric():
    with pytest.raises(InputError, match='Did you mean "sensitivity"'):
        Criterion("recall")


def test_a_printed_threshold_reads_back_exactly():
    rng = np.random.default_rng(0)
    for value in rng.normal(size=200) * 10.0 ** rng.integers(-30, 30, 200):
        assert float(threshold_text(value)) == value
