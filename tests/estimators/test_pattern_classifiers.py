"""Emerging patterns and rare association rules as classifiers."""

from itertools import combinations, product

import numpy as np
import pytest

from rarity_core.estimators.rules.emerging_patterns import DEPClassifier, EPDTClassifier, EPRCClassifier
from rarity_core.estimators.shared.conditions import Condition, Rule
from rarity_core.estimators.variations.association_rules import RareRuleClassifier

_RNG = np.random.default_rng(0)
X = _RNG.choice(3, (300, 3), p=(0.55, 0.3, 0.15)).astype(float)
Y = _RNG.random(300) < 0.03 + 0.05 * X.sum(axis=1) ** 2 / 1.5
# Each itemset, as (column, value) pairs, with the rows that contain it.
COVER = {
    tuple(zip(columns, values, strict=True)): (X[:, columns] == values).all(axis=1)
    for length in (1, 2, 3)
    for columns in combinations(range(3), length)
    for values in product(range(3), repeat=length)
}
PLAIN = {"rare_weight": 1, "create": False, "prune": False}


def emerging(own):
    found = {}
    for items, rows in COVER.items():
        support, rival = rows[own].mean(), rows[~own].mean()
        if support >= 0.05 and support >= 2 * rival:
            found[items] = support * (support / rival) / (support / rival + 1) if rival else support
    return found


def share(rare, common):
    ours, theirs = (sum(strength * COVER[items] for items, strength in side.items()) for side in (rare, common))
    return [a / (a + b) if a + b else Y.mean() for a, b in zip(ours, theirs, strict=True)]


def risks(model):
    return model.fit(X, Y).predict_proba(X)[:, 1]


@pytest.mark.parametrize("model", [EPRCClassifier(**PLAIN), DEPClassifier(parts=1)], ids=["eprc", "dep"])
def test_without_their_stages_they_are_plain_voting(model):
    assert risks(model) == pytest.approx(share(emerging(Y), emerging(~Y)))


def test_eprc_creates_patterns_from_each_column_s_best_value():
    best = [max(range(3), key=lambda value: Y[X[:, column] == value].mean()) for column in range(3)]
    mined, created = emerging(Y), {}
    for items in sorted(mined, key=mined.get):
        for swapped, _ in items:
            created[tuple((column, best[column] if column == swapped else old) for column, old in items)] = mined[items]
    assert created.keys() - mined.keys()
    assert risks(EPRCClassifier(**PLAIN | {"create": True})) == pytest.approx(share(created | mined, emerging(~Y)))


def test_eprc_prunes_patterns_of_low_support():
    def pruned(own):
        middle = np.median([COVER[items][own].sum() for items in emerging(own)])
        return {items: strength for items, strength in emerging(own).items() if COVER[items][own].sum() >= middle}

    assert risks(EPRCClassifier(**PLAIN | {"prune": True})) == pytest.approx(share(pruned(Y), pruned(~Y)))


def test_eprc_s_weight_never_lowers_a_score():
    gain = risks(EPRCClassifier(rare_weight=5, prune=False)) - risks(EPRCClassifier(rare_weight=1, prune=False))
    assert gain.min() > -1e-12 and gain.max() > 0.1


def test_dep_finds_at_reduced_weight_a_pattern_that_emerges_against_one_part():
    # Value 1 has support 1/2 against 1/3, but against one of two parts 0, and against the other 2/3.
    x, y = np.array([[1.0], [0], [1], [1], [0], [0], [0], [0]]), [1, 1, 0, 0, 0, 0, 0, 0]
    assert not DEPClassifier(parts=1).fit(x, y).rules_
    models = [DEPClassifier(parts=2, random_state=seed).fit(x, y) for seed in range(8)]
    lucky = next(model for model in models if model.rules_)
    assert lucky.rules_ == [Rule((Condition(0, low=0.5),))] and lucky._rare.strengths == pytest.approx([0.25])


def test_epdt_builds_new_rows_from_patterns_and_repeats_only_the_most_typical():
    x = X + np.random.default_rng(1).random(X.shape) / 10
    model = EPDTClassifier(random_state=0).fit(x, Y)
    patterns = EPRCClassifier(**PLAIN).fit(x, Y).rules_
    new = model.generated_
    assert 0 < len(new) <= Y.sum() and not (new[:, None] == x).all(axis=2).any()
    assert np.any([rule.covers(new) for rule in patterns if rule.for_rare], axis=0).all()
    assert model.decision_tree_.tree_.n_node_samples[0] == len(x) + len(new) + 2 * -(-Y.sum() // 2)

    model.fit(X, Y)
    totals = sum(strength * COVER[items] for items, strength in emerging(Y).items())
    others = np.setdiff1d(np.flatnonzero(Y), model.duplicated_)
    assert Y[model.duplicated_].all() and totals[model.duplicated_].min() >= totals[others].max() - 1e-9
    assert not (model.generated_[:, None] == X).all(axis=2).any()


def _is_rare(items):
    return COVER[items].mean() < 0.25


KEPT = {
    "ms_apriori": lambda s: Y[COVER[s]].sum() >= 0.1 * min(Y.sum(), *(COVER[item,].sum() for item in s)),
    "apriori_inverse": lambda s: all(_is_rare((item,)) for item in s),
    "apriori_rare": lambda s: _is_rare(s) and not any(_is_rare(part) for part in combinations(s, len(s) - 1) if part),
    "apriori_infrequent": _is_rare,
}


@pytest.mark.parametrize("miner", KEPT)
def test_a_row_scores_the_mean_confidence_of_its_best_rules_from_that_miner(miner):
    prior, wanted = Y.mean(), np.zeros(len(X))
    for items, rows in COVER.items():  # no row matches more than seven
        if Y[rows].sum() >= 3 and Y[rows].mean() > prior and KEPT[miner](items):
            wanted += rows * ((Y[rows].sum() + 10 * prior) / (rows.sum() + 10) - prior) / 10
    model = RareRuleClassifier(miner).fit(X, Y)
    assert wanted.any() and model.decision_function(X) + model.threshold_ == pytest.approx(prior + wanted)


def test_only_the_ten_best_rules_count():
    x = np.random.default_rng(2).random((200, 14))
    y = x[:, 0] > 0.7
    model = RareRuleClassifier(max_length=1, bins=2).fit(x, y)
    covered = np.array([rule.covers(x) for rule in model.rules_])
    confidence = ((covered & y).sum(axis=1) + 10 * y.mean()) / (covered.sum(axis=1) + 10)
    best = np.sort(np.where(covered.T, confidence, y.mean()), axis=1)[:, -10:]
    assert covered.sum(axis=0).max() > 10
    assert model.decision_function(x) + model.threshold_ == pytest.approx(best.mean(axis=1))


@pytest.mark.parametrize("kind", [RareRuleClassifier, EPRCClassifier, EPDTClassifier, DEPClassifier])
def test_a_spent_budget_and_an_empty_result_are_noted(kind):
    def codes(x, **settings):
        return [note.code for note in kind(**settings).fit(x, Y).notes_]

    assert (codes(X), codes(X, evaluations=5), codes(0 * X)) == ([], ["budget_reached"], ["no_patterns"])
