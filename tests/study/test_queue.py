"""Money, periods, capacity and head to head, against plain pandas and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import mcnemar

import rarity_core as rl
from tests.study.studies import cells, codes, evaluated, payments


def saving(frame, flagged, cost_fp):
    return (frame.amount * (flagged & (frame.y == 1))).sum() - cost_fp * (flagged & (frame.y == 0)).sum()


@pytest.mark.parametrize("seed", range(3))
def test_the_cheapest_threshold_counts_each_miss_at_its_own_amount(seed):
    frame = payments(seed=seed)
    score = evaluated(frame, amount="amount", cost_fp=12, optimize="cost").scores[0]
    best = max(saving(frame, frame.a >= threshold, 12) for threshold in frame.a.unique())
    assert score.metrics["net_saving"].value == pytest.approx(best)
    assert score.amounts == pytest.approx(cells(frame, frame.a >= score.threshold, frame.amount))


def test_one_large_amount_widens_the_interval_of_the_saving():
    frame = payments()
    caught = frame.index[(frame.y == 1) & (frame.a >= 0.2)][0]
    frame.loc[caught, "amount"] = 1_000_000
    estimate = evaluated(frame, amount="amount", threshold=0.2).scores[0].metrics["net_saving"]
    assert estimate.low < 100_000
    assert estimate.high > 2_000_000


def test_missing_amounts_get_a_note_and_negative_ones_on_positive_rows_an_error():
    frame = payments()
    frame.loc[:4, "amount"] = np.nan
    notes = evaluated(frame, amount="amount", empty_amount=0).notes
    assert any("amount" in note.text and "5 rows" in note.text for note in notes)
    frame["amount"] = -20
    with pytest.raises(rl.InputError, match="amount"):
        evaluated(frame, amount="amount")


def test_a_probability_times_the_amount_is_another_score():
    frame = payments()
    derived = evaluated(frame, amount="amount", times_amount="a").scores[1]
    typed = evaluated(frame.assign(product=frame.a * frame.amount), "product", amount="amount").scores[0]
    assert derived.auc.value == pytest.approx(typed.auc.value)


@pytest.mark.parametrize(("period", "of_pandas"), [("day", "D"), ("week", "W-SUN"), ("month", "M")])
def test_periods_and_their_capacity(period, of_pandas):
    frame = payments()
    frame["a"] += np.random.default_rng(0).random(len(frame)) * 1e-4
    starts = pd.to_datetime(frame.day).dt.to_period(of_pandas).dt.start_time.dt.strftime("%Y-%m-%d")
    flagged = frame.a >= 0.2
    capacity = int(flagged.groupby(starts).sum().median())
    found = evaluated(frame, date="day", period=period, capacity=capacity, threshold=0.2).to_dict()["scores"][0]
    expected = {start: cells(part, part.a >= 0.2) for start, part in frame.groupby(starts)}
    assert {row["start"]: row["counts"] for row in found["periods"]} == expected
    assert found["capacity"]["periods_over"] == (flagged.groupby(starts).sum() > capacity).sum()
    top = frame.a.groupby(starts).rank(ascending=False) <= capacity
    assert found["capacity"]["top_each_period"]["counts"] == cells(frame, top)
    safe = found["capacity"]["safe_threshold"]
    assert (frame.a >= safe).groupby(starts).sum().max() == capacity
    assert (frame.a >= frame.a[frame.a < safe].max()).groupby(starts).sum().max() > capacity


def test_a_falling_recall_is_found_and_a_steady_one_is_not():
    frame = payments(6000)
    frame.loc[(frame.y == 1) & (frame.day > "2025-02-25"), "a"] /= 3
    trend = evaluated(frame, date="day", threshold=0.2).scores[0].periods.trends[0]
    assert trend.key == "sensitivity"
    assert trend.late < trend.early
    assert trend.holm_p < 0.001
    assert evaluated(payments(6000), date="day", threshold=0.2).scores[0].periods.trends[0].holm_p > 0.05


def test_rows_without_a_date_count_in_the_totals_alone():
    frame = payments()
    frame.loc[:9, "day"] = None
    result = evaluated(frame, date="day", threshold=0.2)
    assert "undated_rows" in codes(result)
    assert (sum(result.scores[0].counts.values()), result.scores[0].periods.cells.sum()) == (1500, 1490)


def test_a_day_and_a_month_that_could_be_swapped_are_asked_about():
    frame = payments(200).assign(day=np.resize(["03/04/2025", "05/04/2025"], 200))
    with pytest.raises(rl.InputError, match="month"):
        evaluated(frame, date="day")
    result = evaluated(frame, date="day", period="month", reading=rl.ReadOptions(date_order="dmy"))
    assert [row["start"] for row in result.to_dict()["scores"][0]["periods"]] == ["2025-04-01"]


@pytest.mark.parametrize("match", ["own", "alerts", "sensitivity"])
def test_head_to_head_on_the_rows_that_both_scores_have(match):
    frame = payments()
    frame.loc[::9, "b"] = np.nan
    options = {"threshold": [0.2, 0.15], "amount": "amount", "cost_fp": 5, "match": match}
    duel = evaluated(frame, ["a", "b"], **options).head_to_head
    shared = frame.dropna()
    by_a = shared.a >= 0.2
    if match == "alerts":
        threshold = min(value for value in shared.b.unique() if (shared.b >= value).sum() <= by_a.sum())
    elif match == "sensitivity":
        threshold = shared.b[shared.y == 1].nlargest((by_a & (shared.y == 1)).sum()).min()
    else:
        threshold = 0.15
    by_b = shared.b >= threshold
    assert (duel.rows, duel.thresholds) == (len(shared), (0.2, threshold))
    for found, side in ((duel.positives, shared.y == 1), (duel.negatives, shared.y == 0)):
        table = pd.crosstab(by_a[side], by_b[side]).to_numpy()
        assert (found.only_a, found.only_b) == (table[1, 0], table[0, 1])
        assert found.p == pytest.approx(mcnemar(table, exact=True).pvalue)
    assert duel.saving.value == pytest.approx(saving(shared, by_a, 5) - saving(shared, by_b, 5))
    assert duel.differing_rows()[0].tolist() == shared.index[by_a != by_b].tolist()


def test_the_view_changes_no_number_of_a_chosen_rule():
    views = ("diagnostic", "queue")
    one, other = (evaluated(payments(), amount="amount", optimize="f1", view=view) for view in views)
    assert one.to_dict() == other.to_dict()


def test_labels_join_by_an_id_in_any_order():
    frame = payments(300).assign(id=[f"p{row}" for row in range(300)])
    labels = frame[["id", "y"]].iloc[20:].sample(frac=1, random_state=0)
    joined = evaluated(frame.drop(columns="y"), join=labels, on="id")
    assert joined.scores[0].auc == evaluated(frame.iloc[20:]).scores[0].auc
    assert any("20 rows" in note.text for note in joined.notes)
    contradicting = pd.concat([labels, labels.head(1).assign(y=lambda rows: 1 - rows.y)])
    with pytest.raises(rl.InputError, match=labels.id.iloc[0]):
        evaluated(frame.drop(columns="y"), join=contradicting, on="id")


def test_a_score_that_finds_more_cases_but_less_money_is_not_called_better():
    frame = pd.DataFrame(
        {"y": [1, 1, 1, 0, 0], "a": [5, 1, 1, 2, 2], "b": [1, 5, 5, 2, 2], "amount": [900, 10, 10, 50, 50]}
    )

    def advice(**options):
        result = evaluated(pd.concat([frame] * 30), ["a", "b"], threshold=[5, 5], **options)
        return [note.text for note in result.notes if note.code == "dominated"]

    assert advice()[0].startswith('"b" does better than "a"')
    assert advice(amount="amount") == []
