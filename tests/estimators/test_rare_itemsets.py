"""The miners, against published examples and plain enumeration."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from rarity_core.estimators.variations.rare_itemsets import (
    apriori_infrequent,
    apriori_inverse,
    apriori_rare,
    ms_apriori,
)


def sets(text):
    return [frozenset(word) for word in text.split()]


def subsets(items, longest):
    return [frozenset(some) for length in range(1, longest + 1) for some in combinations(items, length)]


def baskets(seed):
    """100 of them, which is more than one machine word."""
    rng = np.random.default_rng(seed)
    return [set(np.flatnonzero(row).tolist()) for row in rng.random((100, 8)) < rng.uniform(0.03, 0.8, 8)]


def enumerated(transactions):
    counts = {itemset: sum(itemset <= row for row in transactions) for itemset in subsets(range(8), 4)}
    return {itemset: count for itemset, count in counts.items() if count}


@pytest.mark.parametrize("seed", range(8))
def test_each_miner_finds_what_enumeration_finds(seed):
    data = baskets(seed)
    counts = enumerated(data)

    def agrees(found, wanted):
        return found.supports == {items: count / 100 for items, count in counts.items() if wanted(items, count)}

    def singles(items):
        return [counts[frozenset([item])] for item in items]

    def is_minimal(items):
        return all(counts[part] >= 14 for part in subsets(items, len(items) - 1))

    assert agrees(ms_apriori(data, beta=0, min_support=0.07), lambda _, n: n >= 7)
    assert agrees(ms_apriori(data, beta=0.3, min_support=0.04), lambda s, n: n >= 4 and 10 * n >= 3 * min(singles(s)))
    assert agrees(apriori_inverse(data, max_support=0.55), lambda s, n: n >= 2 and max(singles(s)) < 55)
    assert agrees(apriori_rare(data, max_support=0.14), lambda s, n: n < 14 and is_minimal(s))
    assert agrees(apriori_infrequent(iter(data), max_support=0.14), lambda _, n: n < 14)


def test_rules_use_the_support_of_subsets_that_were_not_kept():
    data = baskets(1)
    counts, found = enumerated(data), apriori_infrequent(data)
    wanted = {
        (side, items - side): (counts[items] / 100, counts[items] / counts[side])
        for items in found.supports
        for side in subsets(items, len(items) - 1)
        if Fraction(counts[items], counts[side]) >= Fraction(2, 5)
    }
    rules = found.rules(0.4)
    assert {(rule.antecedent, rule.consequent): (rule.support, rule.confidence) for rule in rules} == wanted
    assert any(rule.antecedent not in found.supports for rule in rules)
    assert (np.diff([rule.confidence for rule in rules]) <= 0).all()


def test_ms_apriori_keeps_a_triple_without_its_pair():
    data = sets("abc " * 8 + "bc " * 2 + "d " * 90)
    found = ms_apriori(data, item_supports={"a": 0.05, "b": 0.2, "c": 0.2})
    assert set(found.supports) == set(sets("a d ab ac abc"))


def test_the_worked_examples():
    sporadic = apriori_inverse(sets("1245 13 1235 23 1245"), max_support=0.61, min_count=1)
    assert set(sporadic.supports) == set(sets("3 4 5 35 45"))
    data = sets("1245 13 1235 235 1235")
    assert set(apriori_rare(data, max_support=0.6).supports) == set(sets("4 123 135"))
    assert len(apriori_infrequent(data, max_support=0.6).supports) == 11


def test_a_search_cut_short_says_so_and_keeps_true_supports():
    whole = apriori_infrequent(baskets(0))
    with pytest.warns(UserWarning, match="budget of 10 "):
        part = apriori_infrequent(baskets(0), evaluations=10)
    assert [note.code for note in part.notes] == ["budget_reached"] and not whole.notes
    assert part.supports.items() < whole.supports.items()


@pytest.mark.parametrize(
    ("data", "settings", "reason"),
    [
        ([], {}, "no transactions"),
        (["milk"], {}, "not a string"),
        ([{1}], {"max_support": 10}, "from 0 to 1"),
        ([{1}], {"max_length": 0}, "at least 1"),
    ],
)
def test_bad_input_is_refused_with_a_reason(data, settings, reason):
    with pytest.raises((TypeError, ValueError), match=reason):
        apriori_rare(data, **settings)
