"""Whatever combines two scores uses the rows that both have."""

import re
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

import rarity_core as rl
from rarity_core.evaluation.classifiers import Point, RocPoints
from rarity_core.report.tables import pair_table
from rarity_core.results.cautions import not_probability_notes
from rarity_core.results.leader import auc_answer, lead_of
from tests.helpers import sweep


def with_gaps(seed):
    """Gaps that fall on easy or hard cases, so that a score's own rows often give another order than shared ones."""
    rng = np.random.default_rng(seed)
    y = rng.random(120) < 0.4
    frame = pd.DataFrame({"y": y})
    for name in "abc"[: rng.integers(2, 4)]:
        values = (rng.normal(size=len(y)) + y * rng.uniform(0.3, 2)).round(1)
        is_hard = (values > np.median(values)) != y
        frame[name] = np.where(rng.random(len(y)) < np.where(is_hard, *rng.uniform(0, 0.7, 2)), np.nan, values)
    return frame


def shared_aucs(frame, one, other):
    rows = frame.dropna(subset=[one, other])
    return len(rows), roc_auc_score(rows.y, rows[one]), roc_auc_score(rows.y, rows[other])


@pytest.mark.thorough
def test_over_random_gaps_no_headline_contradicts_its_table():
    misled_by_own_rows = 0
    for seed in range(60):
        frame = with_gaps(seed)
        names = list(frame.columns[1:])
        result = rl.evaluate(frame, label="y", scores=names)
        answer = auc_answer(result)
        ahead = {
            (one, other)
            for one, other in permutations(names, 2)
            if np.subtract(*shared_aucs(frame, one, other)[1:]) > 1e-9
        }
        leaders = [name for name in names if all((name, other) in ahead for other in names if other != name)]
        if not leaders:
            assert "ahead of all" in answer.headline or "same AUC" in answer.headline
            continue

        assert answer.headline.startswith(f"{leaders[0]} has the higher AUC")
        rival = lead_of(result).closest.b
        rows, ours, theirs = shared_aucs(frame, leaders[0], rival)
        assert f"{rows} " in answer.text
        printed = re.search(rf"([\d.]+) against ([\d.]+) for {rival}", answer.text)
        assert [float(printed[1]), float(printed[2])] == pytest.approx([ours, theirs], abs=5.1e-4)

        table = pair_table(result)
        its_tests = table[table.Scores.str.contains(leaders[0])]["p (Holm)" if len(table) > 1 else "p"]
        is_clear = all(float(text.removeprefix("< ")) <= 0.05 for text in its_tests)
        assert ("It is clearly ahead" in answer.detail) == is_clear
        misled_by_own_rows += max(result.scores, key=lambda score: score.auc.value).name != leaders[0]
    assert misled_by_own_rows >= 3


def best_within(score, y, alarms):
    choices = [score >= cut for cut in (np.inf, *score) if (score[~y] >= cut).sum() <= alarms]
    return max(choices, key=lambda flagged: (flagged[y].sum(), -flagged.sum()))


def clearly_more(one, other, side):
    only, differing = (one & ~other & side).sum(), ((one != other) & side).sum()
    return 2 * only > differing and binomtest(only, differing).pvalue < 0.05


def test_a_better_threshold_of_another_score_is_judged_on_shared_rows():
    checked = 0
    for seed in range(25):
        frame = with_gaps(seed)[["y", "a", "b"]]
        rows = frame.dropna()
        result = rl.evaluate(frame, label="y", scores=["a", "b"], threshold=0.5)
        alarms = (rows.a[~rows.y] >= 0.5).sum()
        by_a, by_b = (best_within(rows[name], rows.y, alarms) for name in "ab")
        finds_as_many = by_b[rows.y].sum() >= by_a[rows.y].sum()
        is_beaten = finds_as_many and (clearly_more(by_b, by_a, rows.y) or clearly_more(by_a, by_b, ~rows.y))
        notes = [note.text for note in result.notes if note.code == "dominated" and note.text.startswith('"b"')]
        assert bool(notes) == is_beaten
        checked += is_beaten
        assert all(f"On the {len(rows)} rows" in text for text in notes)
    assert 0 < checked < 22


def test_guide_lines_come_from_the_rows_of_the_curves_beside_them():
    rng = np.random.default_rng(0)
    y = np.arange(200) < 40
    marker = np.where(~y & (np.arange(200) % 2 == 0), np.nan, 10 + rng.normal(size=200) + y)
    frame = pd.DataFrame({"y": y, "marker": marker, "risk": rng.uniform(0.01, 0.5, 200) + 0.3 * y})
    result = rl.evaluate(frame, label="y", scores=["marker", "risk"])

    def guides(kind, start):
        return {trace.name: trace for trace in rl.plot(result, kind).data if trace.name.startswith(start)}

    assert guides("decision", "Treat all")["Treat all"].y[0] == pytest.approx(40 / 200)
    heights = {name.split(" for ")[1]: trace.y[0] for name, trace in guides("precision_recall", "Chance").items()}
    assert heights == pytest.approx({"marker, on 120 rows": 40 / 120, "risk, on 200 rows": 40 / 200})
    assert sorted(trace.x[1] for trace in guides("gain", "Perfect").values()) == pytest.approx([40 / 200, 40 / 120])
    for kind in ("hull", "cost"):
        assert "120 rows" in rl.plot(result, kind).layout.legend.title.text


def test_scores_with_no_rows_in_common_are_not_compared():
    frame = pd.DataFrame({"y": [1, 0, 1, 0], "a": [2, 1, None, None], "b": [None, None, 2, 1]})
    result = rl.evaluate(frame, label="y", scores=["a", "b"])
    assert auc_answer(result).headline == "a and b cannot be compared."
    assert "first score only" in rl.plot(result, "hull").layout.legend.title.text


def test_a_typed_classifier_under_the_score_s_curve_is_not_called_best():
    curves = {"risk": sweep([1, 1, 1, 0, 1, 0, 0, 0], [8, 7, 6, 5, 4, 3, 2, 1])}  # through (0, 0.75) and (0.25, 1)
    points = (Point("under", 0.2, 0.7), Point("above", 0.05, 0.95))
    assert RocPoints(points[:1]).standing(points[0], curves) == "Under the curve of risk"
    assert RocPoints(points[1:]).standing(points[1], curves).startswith("On the hull")
    between = Point("between", 0.2, 0.8)
    assert RocPoints((between,)).standing(between, curves).startswith("Under the hull")


def test_costs_that_the_rule_ignores_are_named():
    heart = {"data": rl.load_sample("heart_scored"), "label": "disease", "positive": "present", "cost_fn": 9}
    for objective, is_named in (("sensitivity", True), ("cost", False)):
        result = rl.evaluate(**heart, scores="logistic_model", optimize=objective, at_most={"flagged": 50})
        assert ("costs_unused" in [note.code for note in result.notes]) == is_named


def test_a_chart_of_risks_names_the_scores_that_it_leaves_out_and_counts_its_own_rows():
    frame = pd.DataFrame({"y": [0, 0, 1, 1, 0], "risk": [0.1, 0.4, 0.3, 0.8, 0.2], "marker": [3, 5, 9, 7, None]})
    marker, risk = rl.evaluate(frame, label="y", scores=["marker", "risk"]).analysis.rankings
    [note] = not_probability_notes([marker, risk])
    assert note.text.endswith('leaves out "marker". "risk" has 5 rows.')
    assert not not_probability_notes([risk])
