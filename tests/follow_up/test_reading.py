"""Times and labels as users have them, the question about an unused time, and the frozen rule."""

import pandas as pd
import pytest

import rarity_core as rl
from tests.follow_up.cohorts import cohort_table, evaluated


def doubts_of(frame, **keywords):
    try:
        rl.evaluate(frame, scores="a", threshold=0, **keywords)
    except rl.InputError as error:
        assert error.doubts, error
        return [doubt.code for doubt in error.doubts]
    return []


def dated(frame):
    start = pd.Timestamp("2012-01-01") + pd.to_timedelta(frame.index * 3, "D")
    return frame.assign(enrolled=start, last_seen=start + pd.to_timedelta(frame.months.to_numpy() * 7, "D")).drop(
        columns="months"
    )


def test_two_dates_give_the_time_between_them():
    frame = cohort_table()
    result = evaluated(dated(frame), time="last_seen", time_start="enrolled", time_unit="weeks")
    assert result.scores[0].auc == evaluated(frame).scores[0].auc
    assert result.by == " by 24 weeks"


@pytest.mark.parametrize(
    ("change", "keywords", "words"),
    [
        (None, {"horizon": None}, "needs a horizon"),
        (None, {"horizon": -1}, "above 0"),
        (None, {"horizon": 0.5}, "later horizon"),
        (None, {"horizon": 85}, "still at risk"),
        (None, {"censored": None}, "competing event"),
        (None, {"censored": "wel"}, "No row has the label"),
        (None, {"censored": "relapse"}, "both the event and censoring"),
        (lambda frame: frame.assign(months=frame.months - 2), {}, "negative"),
        (dated, {"time": "last_seen"}, "holds dates"),
        (dated, {"time": "enrolled", "time_start": "last_seen"}, "is before"),
    ],
)
def test_refusals(change, keywords, words):
    with pytest.raises(rl.InputError, match=words):
        evaluated(change(cohort_table()) if change else cohort_table(), **keywords)


def test_the_horizon_that_a_refusal_offers_works():
    with pytest.raises(rl.InputError) as refusal:
        evaluated(cohort_table(), horizon=500)
    latest = float(str(refusal.value).partition("at most ")[2].partition(",")[0])
    assert evaluated(cohort_table(), horizon=latest).scores[0].auc.has_interval


@pytest.mark.parametrize(
    ("label", "time", "is_asked"),
    [
        ("status", "time", True),
        ("y", "OS_months", True),
        ("died", "Follow-up (days)", True),
        ("fraud", "duration", False),
        ("Class", "Time", False),
        ("status", "duration", False),
        ("died", "age_years", False),
        ("died", "follow_up_visits", False),
    ],
)
def test_only_a_time_beside_an_event_is_asked_about(label, time, is_asked):
    frame = cohort_table()
    frame = pd.DataFrame({label: (frame.status == "relapse").astype(int), time: frame.months, "a": frame.a})
    assert doubts_of(frame, label=label) == ["follow_up_time"] * is_asked


def test_two_dates_are_asked_about():
    assert doubts_of(dated(cohort_table()).drop(columns="w"), label="status", positive="relapse") == ["follow_up_time"]


def test_a_competing_event_is_no_unsure_label_but_a_lost_patient_is():
    frame = cohort_table().replace({"relapse": "yes", "well": "no"})
    timed = {"label": "status", "positive": "yes", "time": "months", "horizon": 24}
    assert doubts_of(frame, censored="no", **timed) == []
    frame = frame.replace({"died": "lost"})
    assert doubts_of(frame, censored="no", **timed) == ["unsure_label"]
    assert doubts_of(frame, censored=["no", "lost"], **timed) == []


def test_a_row_that_was_censored_early_has_a_decision_and_no_outcome():
    frame = cohort_table()
    decisions = evaluated(frame, threshold=0).decisions()
    assert decisions.flagged.tolist() == (frame.a >= 0).tolist()
    assert decisions.outcome.isna().tolist() == ((frame.status == "well") & (frame.months < 24)).tolist()


def test_a_frozen_rule_is_checked_at_its_horizon_and_applied_without_time(tmp_path):
    rule = tmp_path / "rule.json"
    evaluated(cohort_table(), threshold=0, export=rule)
    later = cohort_table(seed=1)
    checked = rl.check_rule(rule, later, at_least={"auc": 0.5})
    assert checked.passed
    assert checked.evaluation.scores[0].auc == evaluated(later).scores[0].auc
    assert rl.apply_rule(rule, later[["a"]]).flagged == (later.a >= 0).sum()
    with pytest.raises(rl.InputError, match="months"):
        rl.check_rule(rule, later.drop(columns="months"), at_least={"auc": 0.5})
