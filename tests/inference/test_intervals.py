import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import rarity_core as rl
from rarity_core.evaluation import areas
from rarity_core.inference.intervals import curve as bootstrap
from rarity_core.inference.intervals.areas import curve_estimates
from rarity_core.inference.intervals.settings import Intervals
from tests.helpers import random_scores, rare_scores, sweep


def bounds(estimate):
    return estimate.low, estimate.high


@pytest.mark.thorough
def test_the_multinomial_bootstrap_is_the_bootstrap_of_rows():
    labels, scores = random_scores(3, 120)
    rng, sides = np.random.default_rng(0), (np.flatnonzero(labels), np.flatnonzero(~labels))
    resamples = (np.concatenate([rng.choice(side, len(side)) for side in sides]) for _ in range(1000))
    plain = np.quantile([average_precision_score(labels[rows], scores[rows]) for rows in resamples], [0.025, 0.975])
    curve = sweep(labels, scores)
    drawn = [areas.average_precision(*batch) for batch in bootstrap.resampled_curves(curve, curve.corners, seed=0)]
    assert np.quantile(drawn, [0.025, 0.975]) == pytest.approx(plain, abs=0.1 * (plain[1] - plain[0]))


def test_pooling_a_long_curve_leaves_its_intervals_as_they_are(monkeypatch):
    long = sweep(*rare_scores(20_000, 0.05))
    whole = curve_estimates(long, None, 0.1, Intervals())
    monkeypatch.setattr(bootstrap, "MOST_BENDS", 400)
    for key, found in curve_estimates(long, None, 0.1, Intervals()).items():
        assert found.value == whole[key].value
        assert bounds(found) == pytest.approx(bounds(whole[key]), abs=0.01 * (found.high - found.low))


def test_counts_and_row_order_change_no_interval():
    rng = np.random.default_rng(1)
    short = pd.DataFrame({"y": rng.integers(0, 2, 40), "a": rng.integers(0, 6, 40), "b": rng.random(40)})
    short["n"] = rng.integers(1, 5, 40)
    long = short.loc[short.index.repeat(short.n)].sample(frac=1, random_state=0)
    options = {"label": "y", "scores": ["a", "b"], "max_fpr": 0.3, "stability": True}
    counted, repeated = rl.evaluate(short, count="n", **options), rl.evaluate(long, **options)
    assert counted.to_dict()["scores"] == repeated.to_dict()["scores"]
    assert counted.comparisons[0].z == pytest.approx(repeated.comparisons[0].z)


def test_one_positive_gives_no_interval_and_says_so():
    result = rl.evaluate(pd.DataFrame({"y": [0, 1, 0, 0], "s": [1, 2, 3, 4]}), label="y", scores="s")
    assert not result.scores[0].auc.has_interval and not result.scores[0].average_precision.has_interval
    assert any(note.code == "degenerate_interval" and "AUC" in note.text for note in result.notes)
