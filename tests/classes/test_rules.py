"""The searches, against brute force."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

import rarity_core as rl
from rarity_core.evaluation.classes import cases
from rarity_core.evaluation.classes.choice import OBJECTIVES, ClassChoice
from rarity_core.evaluation.classes.stage_search import best_cutoffs, mass_by_value
from rarity_core.evaluation.classes.weight_search import best_level, best_weights
from tests.classes.studies import ANIMALS, COLUMNS, STAGES, animals, staged

COSTS = np.array([[0, 1, 2, 1], [3, 0, 1, 1], [5, 2, 0.5, 1], [9, 4, 2, 0]])


def merit(objective, truth, decided, mass):
    right, true, given = (
        np.bincount(codes, each, 4)
        for codes, each in ((truth, mass * (truth == decided)), (truth, mass), (decided, mass))
    )
    return {
        "accuracy": right.sum() / mass.sum(),
        "balanced_accuracy": (right[true > 0] / true[true > 0]).mean(),
        "macro_f1": (2 * right[true > 0] / (true + given)[true > 0]).mean(),
        "cost": -mass @ COSTS[truth, decided] / mass.sum(),
    }[objective]


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_no_cut_offs_beat_those_of_the_rule(objective):
    for seed in range(8):
        rng = np.random.default_rng(seed)
        size = 3 + seed % 2
        truth = np.append(np.arange(size), rng.choice(size, 25))
        score, mass = (
            (truth * (seed % 3) + rng.integers(5, size=len(truth))).astype(float),
            rng.uniform(1, 3, len(truth)),
        )
        found = best_cutoffs(*mass_by_value(score, truth, mass, size), objective, COSTS[:size, :size], lower=False)
        tried = combinations_with_replacement([*np.unique(score), np.inf], size - 1)
        best = max(merit(objective, truth, np.searchsorted(each, score, "right"), mass) for each in tried)
        assert merit(objective, truth, found.decide(score[:, None]), mass) == pytest.approx(best)


@pytest.mark.parametrize("objective", OBJECTIVES)
def test_no_single_weight_can_be_bettered(objective):
    frame = animals(80, 2, decimals=2)
    truth, values, mass = frame.kind.map(ANIMALS.index).to_numpy(), frame[COLUMNS].to_numpy(), np.resize([1.0, 2], 80)
    weights = np.array(best_weights(truth, values, mass, ClassChoice(objective), COSTS))
    reached = merit(objective, truth, (values * weights).argmax(axis=1), mass)
    assert reached > merit(objective, truth, values.argmax(axis=1), mass)
    for code in range(4):
        for weight in np.geomspace(0.01, 1000, 150):
            moved = np.where(np.arange(4) == code, weight, weights)
            assert merit(objective, truth, (values * moved).argmax(axis=1), mass) <= reached + 1e-9


def test_no_level_of_abstention_beats_that_of_the_rule():
    frame = animals(decimals=2)
    truth, values, ones = frame.kind.map(ANIMALS.index).to_numpy(), frame[COLUMNS].to_numpy(), np.ones(200)
    decided, highest = values.argmax(axis=1), values.max(axis=1)
    costs = {level: np.where(highest < level, 0.6, COSTS[truth, decided]).mean() for level in np.unique(highest)}
    level = best_level(truth, values, ones, ClassChoice("cost", abstain_cost=0.6), COSTS, (1,) * 4)
    assert costs[level] == pytest.approx(min(costs.values()))
    for objective in OBJECTIVES:
        kept = {level: highest >= level for level in costs if (highest >= level).mean() >= 0.7}
        merits = {level: merit(objective, truth[rows], decided[rows], ones[rows]) for level, rows in kept.items()}
        level = best_level(truth, values, ones, ClassChoice(objective, min_coverage=0.7), COSTS, (1,) * 4)
        assert merits[level] == pytest.approx(max(merits.values()))


def test_noise_is_expected_to_be_no_better_than_chance():
    frame = staged(90, decimals=6).assign(x=np.random.default_rng(5).normal(size=90))
    found = rl.evaluate(frame, label="stage", scores="x", stages=STAGES).classes
    assert found.totals["balanced_accuracy"].value > 0.4
    assert found.expected["balanced_accuracy"].low < 1 / 3 < found.expected["balanced_accuracy"].high
    typed = {"label": "stage", "scores": "x", "stages": STAGES, "threshold": list(found.decider.cutoffs)}
    assert rl.evaluate(frame, **typed).classes.expected is None
    by_eye = rl.evaluate(frame, **typed, chosen_here=True).classes.expected
    assert by_eye["balanced_accuracy"].value == pytest.approx(found.expected["balanced_accuracy"].value)


def test_a_rule_that_gives_every_case_one_stage_is_no_surer_for_that():
    frame = staged()
    expected = rl.evaluate(frame.stage, -frame.x, stages=STAGES).classes.expected["balanced_accuracy"]
    assert expected.high - expected.low > 0.2


def test_a_sample_for_the_search_keeps_small_classes_and_every_weight(monkeypatch):
    rows = rl.evaluate(animals(1000), label="kind", all_classes=True).classes.rows_used
    monkeypatch.setattr(cases, "MOST_SCORES", 2400)
    sample, _ = cases.cases_of(rows).thinned()
    assert len(sample.truth) <= 600 and (sample.truth == 3).sum() == rows.sizes[3]
    assert np.bincount(sample.truth, sample.mass) == pytest.approx(rows.sizes)
