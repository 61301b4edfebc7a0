"""PNrule, RIPPER, and the routine that grows their rules."""

import itertools
import math

import numpy as np
import pytest
from sklearn.metrics import precision_score, recall_score
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.one_class.ripper import Ripper, error_bits, rule_bits
from rarity_core.estimators.rules.pnrule import PNrule
from rarity_core.estimators.shared.conditions import Condition, coverage, leaf_rules, rule_of
from rarity_core.estimators.shared.rule_growing import Grower, foil_gain, z_gain


def two_pairs():
    x = np.tile(list(itertools.product((0.0, 1.0), repeat=6)), (6, 1))
    return x, (x[:, 0] * x[:, 1] + x[:, 2] * x[:, 3] > 0).astype(int)


def holed_box():
    x = np.array(list(itertools.product(range(30), repeat=2)), dtype=float)
    box, hole = (x >= 20).all(axis=1), ((x >= 23) & (x <= 26)).all(axis=1)
    return x, (box & ~hole).astype(int), box


@pytest.mark.parametrize(
    ("gain", "merit"),
    [
        (foil_gain, lambda y: y.sum() * math.log2(y.mean() / 0.25)),
        (z_gain(0.25, 1), lambda y: len(y) ** 0.5 * (y.mean() - 0.25)),
    ],
)
def test_the_condition_added_is_the_best_of_all(gain, merit):
    x, y = np.random.default_rng(0).normal(size=(80, 4)), np.arange(80) < 20
    (found,) = Grower(x).grow(np.ones(80, dtype=bool), y, gain, longest=1)
    sides = [side for column in x.T for cut in column for side in (column <= cut, column > cut) if y[side].any()]
    assert merit(y[found.holds(x)]) == pytest.approx(max(merit(y[side]) for side in sides))


def test_n_rules_take_the_hole_out_of_the_box():
    x, y, box = holed_box()
    model = PNrule(max_conditions=2).fit(x, y)
    assert model.rules_ == [
        rule_of([Condition(0, 19.5), Condition(1, 19.5)]),
        rule_of([Condition(0, 22.5, 26.5), Condition(1, 22.5, 26.5)], for_rare=False),
    ]
    assert precision_score(y, model.predict(x)) == 1 > precision_score(y, box)
    assert model.predict_proba([[21, 21], [24, 24], [0, 0]])[:, 1] == pytest.approx([85 / 86, 1 / 18, 0])


def test_n_rules_stop_at_the_recall_floor():
    x = np.random.default_rng(0).normal(size=(1000, 3))
    y = np.arange(1000) < 100
    x[y] += 1
    recalls = []
    for floor in (0.9, 0):
        rules = PNrule(min_recall=floor).fit(x, y).rules_
        hits, is_p = coverage(rules, x), np.array([rule.for_rare for rule in rules])
        recalls.append(recall_score(y, hits[is_p].any(axis=0) & ~hits[~is_p].any(axis=0)))
    assert recalls[0] >= 0.9 > recalls[1]


@pytest.mark.parametrize("flipped", [0, 8])
def test_ripper_finds_two_rules_where_a_tree_needs_three_leaves(flipped):
    x, y = two_pairs()
    y[np.random.default_rng(0).permutation(len(y))[:flipped]] ^= 1
    model = Ripper(random_state=0).fit(x, y)
    assert set(model.rules_) == {rule_of([Condition(a, 0.5), Condition(a + 1, 0.5)]) for a in (0, 2)}
    assert sum(rule.for_rare for rule in leaf_rules(DecisionTreeClassifier().fit(x, y)).values()) >= 3
    assert not model.notes_


def test_description_lengths():
    assert rule_bits(2, 8) == pytest.approx((1 + 2 * 2 + 6 * math.log2(8 / 6)) / 2)
    rows = np.arange(10)
    assert error_bits(rows < 4, np.isin(rows, (0, 1, 2, 8, 9))) == pytest.approx(math.log2(4 * 15))


@pytest.mark.parametrize("kind", [PNrule, Ripper])
def test_a_spent_budget_and_an_empty_list_are_noted(kind):
    x, y = two_pairs()
    model = kind(max_rules=1).fit(x, y)
    assert sum(rule.for_rare for rule in model.rules_) == 1
    assert [note.code for note in model.notes_] == ["budget_reached"]
    assert [note.code for note in kind().fit(x[:, 4:], y).notes_] == ["no_rules"]
