import itertools
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.metrics import balanced_accuracy_score, recall_score, roc_auc_score

from rarity_core.estimators.rules.fuzzy_rules import FuzzyRules, log_dubois
from rarity_core.estimators.sampling.egis_chc import EgisCHC
from rarity_core.estimators.search.brute import Brute
from rarity_core.estimators.search.evolved_rules import GeneticRules, TreeGenetic
from rarity_core.estimators.shared import exemplars
from rarity_core.estimators.shared.base import FitError
from rarity_core.estimators.shared.conditions import Condition, Rule, coverage, leaf_rules


def uniform(rows, columns, seed=0):
    return np.random.default_rng(seed).random((rows, columns))


def overlapping(rows=300, columns=4):
    y = np.arange(rows) < rows // 5
    return np.random.default_rng(0).normal(size=(rows, columns)) + y[:, None], y


def columns_of(rule):
    return {condition.column for condition in rule.conditions}


def codes(model):
    return [note.code for note in model.notes_]


def test_genetic_rules_cover_two_separate_boxes():
    x = uniform(1000, 4)
    boxes = (x[:, :2] < 0.3).all(axis=1), (x[:, :2] > 0.8).all(axis=1)
    model = GeneticRules(random_state=0).fit(x, boxes[0] | boxes[1])
    flagged = model.predict(x)
    assert all(flagged[box].mean() > 0.85 for box in boxes) and flagged[~(boxes[0] | boxes[1])].mean() < 0.02
    assert (flagged == coverage(model.rules_, x).any(axis=0)).all() and not model.notes_


def test_genetic_rules_refine_only_the_small_leaves():
    x, y = overlapping(500, 6)
    model = TreeGenetic(random_state=0).fit(x, y)
    tree, fresh = model.decision_tree_, x + uniform(500, 6)
    large = tree.tree_.n_node_samples[tree.apply(fresh)] > 10
    assert (model.predict(fresh) == tree.predict(fresh))[large].all()
    assert model.score(x, y) > tree.score(x, y) + 0.02
    for leaf, found in model.leaf_rules_.items():
        rows = tree.apply(x) == leaf
        for item in found:
            recalls = recall_score(y[rows] == item.rule.for_rare, item.rule.covers(x[rows]), average=None)
            assert item.fitness == pytest.approx(recalls.prod())
            assert not columns_of(item.rule) & columns_of(leaf_rules(tree)[leaf])
    assert codes(TreeGenetic(small=0).fit(x, y)) == ["plain_tree"]


def test_brute_keeps_the_rules_that_naive_enumeration_does():
    x = np.floor(uniform(120, 4) * 3)
    y = x.sum(axis=1) + 4 * uniform(120, 1, seed=1)[:, 0] > 7.5
    tests = [side for column in x.T for cut in (0.5, 1.5) for side in (column < cut, column > cut)]
    covers = {at: np.all([tests[i] for i in at], axis=0) for n in (1, 2, 3) for at in combinations(range(16), n)}
    value = {at: (y[rows].sum() + 1) / (rows.sum() + 2) for at, rows in covers.items()}
    kept = {
        rows.tobytes(): value[at]
        for at, rows in covers.items()
        if y[rows].sum() >= 0.05 * y.sum()
        and y[rows].mean() > y.mean()
        and all(value[at] > value[part] for n in range(1, len(at)) for part in combinations(at, n))
        and chi2_contingency([np.bincount(y[side], minlength=2) for side in (rows, ~rows)], False).pvalue < 0.05
    }
    expected = sorted(kept.values(), reverse=True)
    for most in (10, 1000):
        assert Brute(max_rules=most).fit(x, y).precisions_ == pytest.approx(expected[:most])


def test_brute_finds_a_pair_that_is_useless_singly():
    x = (np.arange(256)[:, None] >> np.arange(8)) % 2
    y = x[:, 2] != x[:, 5]
    model = Brute(depth=2).fit(x, y)
    assert [columns_of(rule) for rule in model.rules_] == [{2, 5}] * 2 and model.score(x, y) == 1
    assert codes(Brute(depth=1).fit(x, y)) == ["no_rules"]


def test_brute_narrows_its_search_or_refuses():
    x = uniform(200, 12)
    y = x[:, 7] > 0.75
    model = Brute(max_candidates=400).fit(x, y)
    assert codes(model) == ["budget_reached"] and columns_of(model.rules_[0]) == {7}
    assert len(set().union(*map(columns_of, model.rules_))) <= 2
    with pytest.raises(FitError, match="budget"):
        Brute(max_candidates=5).fit(x, y)


def test_a_handful_of_boxes_classify_separated_blobs():
    x, y = overlapping(200, 2)
    x[y] += 5
    model = EgisCHC(random_state=0).fit(x, y)
    assert 2 <= len(model.rules_) <= 4 and model.score(x, y) == 1
    assert all(set(y[rule.covers(x)]) == {rule.for_rare} for rule in model.rules_)


@pytest.mark.parametrize("inner_is_rare", [True, False])
def test_inside_two_boxes_the_smaller_wins(inner_is_rare):
    model = EgisCHC(evaluations=100).fit([[0, 0], [1, 1]], [False, True])
    model._boxes = np.array([[[0, 0], [1, 1]], [[0.4, 0.4], [0.6, 0.6]]])
    model._for_rare = np.array([not inner_is_rare, inner_is_rare])
    assert model.predict([[0.5, 0.5], [0.1, 0.5]]).tolist() == [inner_is_rare, not inner_is_rare]


def test_too_many_rows_are_sampled_with_a_note(monkeypatch):
    monkeypatch.setattr(exemplars, "MOST_ROWS", 80)
    x, y = overlapping()
    model = EgisCHC(evaluations=100, random_state=0).fit(x, y)
    assert "sample of 80 rows" in model.notes_[0].text and len(model.predict(x)) == 300


@pytest.mark.parametrize(
    ("grades", "expected"), [((0.4, 0.5), [0.4, 0.25, 0.2]), ((0.9, 0.85), [0.85, 0.85, 0.765]), ((0, 1), [0, 0, 0])]
)
def test_the_conjunction_runs_from_minimum_to_product(grades, expected):
    logs = log_dubois(np.reshape(grades, (2, 1, 1)).astype(float), np.zeros((1, 2), dtype=int), [0, 0.8, 1])
    assert np.exp(list(logs)).ravel() == pytest.approx(expected)


def test_tuning_beats_plain_chi_rules():
    x, y = overlapping()
    plain, tuned = (FuzzyRules(random_state=0).fit(x, y) for _ in range(2))
    plain.conjunctions_[:] = 1
    assert tuned.fitness_ == pytest.approx(balanced_accuracy_score(y, tuned.predict(x)))
    assert tuned.fitness_ > balanced_accuracy_score(y, plain.predict(x))


def test_fuzzy_weights_and_cores_by_hand():
    """The middle label fits the common row at 4 fully, and the rare row at 7 by a quarter."""
    model = FuzzyRules(random_state=0).fit([[0], [4], [7], [8]], [0, 0, 1, 1])
    assert dict(zip(model.rules_, model.weights_, strict=True)) == {
        Rule((Condition(0, low=6),)): 1,
        Rule((Condition(0, high=2),), False): 1,
        Rule((Condition(0, 2, 6),), False): pytest.approx((1 - 0.25) / (1 + 0.25)),
    }


def test_fuzzy_rules_rank_mixes_of_categories_that_no_rule_has_seen():
    every = np.array(list(itertools.product((0.0, 1.0), repeat=8)))
    x, is_rare = every[np.random.default_rng(0).permutation(256)], lambda rows: rows[:, :5].sum(axis=1) >= 4
    model = FuzzyRules(evaluations=150, random_state=0).fit(x[:180], is_rare(x[:180]))
    assert roc_auc_score(is_rare(x[180:]), model.decision_function(x[180:])) > 0.8
