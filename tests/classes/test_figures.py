"""The figures of a decision among several classes, against scikit-learn, brute force and the laws of units."""

from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import rarity_core as rl
from rarity_core.inference.classes.areas import volume_and_slopes
from tests.classes.studies import ANIMALS, COLUMNS, STAGES, animals, staged


def classes(frame, **keywords):
    return rl.evaluate(frame, label="kind", all_classes=True, **keywords).classes


def numbers(found):
    return found.table()[["value", "low", "high"]].to_numpy()


@pytest.mark.parametrize("is_weighted", [False, True])
def test_every_figure_agrees_with_scikit_learn(is_weighted):
    frame = animals(decimals=2).assign(w=np.resize([1, 2.5, 4], 200) if is_weighted else 1.0)
    found = classes(frame, class_weights={"fox": 3}, abstain_below=0.5, weight="w")
    decided = frame.assign(given=np.array(ANIMALS)[(frame[COLUMNS] * [1, 1, 1, 3]).to_numpy().argmax(axis=1)])
    decided = decided[frame[COLUMNS].max(axis=1) >= 0.5]
    pair, weights = (decided.kind, decided.given), {"sample_weight": decided.w}
    assert found.counts[:, :-1] == pytest.approx(metrics.confusion_matrix(*pair, **weights))
    expected = {
        "accuracy": metrics.accuracy_score(*pair, **weights),
        "balanced_accuracy": metrics.balanced_accuracy_score(*pair, **weights),
        "macro_precision": metrics.precision_score(*pair, average="macro", **weights),
        "macro_f1": metrics.f1_score(*pair, average="macro", **weights),
        "micro_f1": metrics.f1_score(*pair, average="micro", **weights),
        "coverage": decided.w.sum() / frame.w.sum(),
    }
    aucs = [metrics.roc_auc_score(frame.kind == name, frame[f"p_{name}"], sample_weight=frame.w) for name in ANIMALS]
    parts = ((name, frame[frame.kind.isin((name, other))]) for name, other in permutations(ANIMALS, 2))
    in_pairs = [
        metrics.roc_auc_score(part.kind == name, part[f"p_{name}"], sample_weight=part.w) for name, part in parts
    ]
    expected |= {"macro_auc": np.mean(aucs), "auc": np.mean(in_pairs)}
    assert {key: each.value for key, each in found.totals.items()} == pytest.approx(expected)
    assert all(each.low < each.value < each.high for each in found.totals.values())
    of_classes = (*metrics.precision_recall_fscore_support(*pair, **weights)[:3], aucs)
    for key, values in zip(("precision", "recall", "f1", "auc"), of_classes, strict=True):
        assert [each[key].value for each in found.of_classes] == pytest.approx(list(values))


@pytest.mark.thorough
def test_intervals_are_as_wide_as_a_bootstrap_says():
    frame = animals(1500)
    found = classes(frame)
    truth, risks = frame.kind.map(ANIMALS.index).to_numpy(), frame[COLUMNS].to_numpy()
    draws = np.random.default_rng(0).integers(1500, size=(60, 1500))
    peers = {
        "macro_f1": lambda rows: metrics.f1_score(truth[rows], risks[rows].argmax(axis=1), average="macro"),
        "auc": lambda rows: metrics.roc_auc_score(truth[rows], risks[rows], multi_class="ovo"),
    }
    for key, peer in peers.items():
        estimate = found.totals[key]
        assert estimate.value == pytest.approx(peer(slice(None)))
        assert (estimate.high - estimate.low) / 3.92 == pytest.approx(np.std(list(map(peer, draws))), rel=0.2)


def test_counts_are_repeated_rows_and_their_order_does_not_matter():
    frame = animals(300, decimals=2).assign(n=np.resize([1, 3, 2], 300))
    repeated = frame.loc[frame.index.repeat(frame.n), [*COLUMNS, "kind"]].sample(frac=1, random_state=0)
    counted, plain = (
        classes(each, optimize="macro_f1", as_is="all", **more)
        for each, more in ((frame, {"count": "n"}), (repeated, {}))
    )
    assert counted.decider == plain.decider
    assert numbers(counted) == pytest.approx(numbers(plain))
    assert counted.expected["macro_f1"].value == pytest.approx(plain.expected["macro_f1"].value)


def test_repeating_rows_inside_their_groups_narrows_no_interval():
    frame = animals().assign(id=np.arange(200))
    once, thrice = (classes(each, group="id", as_is="all") for each in (frame, pd.concat([frame] * 3)))
    assert numbers(thrice) == pytest.approx(numbers(once))


def test_a_tie_goes_to_the_class_that_is_listed_first():
    frame = pd.DataFrame({"kind": ["a", "b", "c"], "x": [0.4, 0.4, 0.2], "y": [0.4, 0.4, 0.2], "z": [0.2, 0.2, 0.6]})
    for order, winner in (({"a": "x", "b": "y", "c": "z"}, "a"), ({"c": "z", "b": "y", "a": "x"}, "b")):
        assert list(rl.evaluate(frame, label="kind", class_scores=order).decisions().decided) == [winner, winner, "c"]


def test_a_perfect_table_has_intervals_and_an_empty_one_has_no_figures():
    frame = animals(60)
    frame[COLUMNS] = 0.1 + 0.6 * (frame.kind.to_numpy()[:, None] == np.array(ANIMALS))
    assert all(0.5 < each.low < each.value == pytest.approx(1) for each in classes(frame).totals.values())
    nothing = classes(frame, abstain_below=2, class_costs={"cat>dog": 2}).to_dict()
    assert (nothing["abstained"], nothing["macro_f1"]["value"], nothing["cost"]["value"]) == (60, None, None)


def in_order(values):
    """The share of the ways to break ties that leave these values rising."""
    ways = list(permutations(range(len(values))))
    return np.mean([sorted(keys := list(zip(values, way, strict=True))) == keys for way in ways])


@pytest.mark.parametrize("stages", [STAGES, list("abcd")])
def test_the_volume_is_that_of_brute_force(stages):
    frame = staged(16, 1, stages, decimals=0)
    groups = [frame.x[frame.stage == name].tolist() for name in stages]
    volume = np.mean([in_order(each) for each in product(*groups)])
    for sign in (1, -1):
        result = rl.evaluate(frame.stage, sign * frame.x, stages=stages, lower=sign < 0)
        assert result.classes.totals["vus"].value == pytest.approx(volume)
    values = np.unique(frame.x)
    _, slopes = volume_and_slopes(np.array([(np.array(group)[:, None] == values).mean(axis=0) for group in groups]))
    for stage, group in enumerate(groups):
        for value in set(group):
            placed = np.mean([in_order(each) for each in product(*groups[:stage], [value], *groups[stage + 1 :])])
            assert slopes[stage, np.searchsorted(values, value)] == pytest.approx(placed)
