"""The flow of included and excluded rows, against counts by plain pandas."""

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.report.sections.flow import flow_boxes, flow_of, flow_section
from tests.study.studies import cells, evaluated, lesions, patients


@pytest.mark.parametrize("seed", range(4))
def test_each_row_is_counted_once_under_the_first_reason_that_excludes_it(seed):
    rng = np.random.default_rng(seed)
    frame = patients(300, seed)
    for column in ("y", "a", "centre"):
        frame[column] = frame[column].mask(rng.random(len(frame)) < 0.1)
    result = evaluated(frame, where="b>=0.5", test_where="centre=west", threshold=0.4)

    left = frame
    expected = []
    for is_kept in (frame.b >= 0.5, frame.centre.notna(), frame.centre != "west", frame.y.notna(), frame.a.notna()):
        expected.append(int((~is_kept[left.index]).sum()))
        left = left[is_kept[left.index]]
    flow = flow_of(result)
    assert flow.start == len(frame) and flow.analysed == len(left)
    assert [rows for _, rows in flow.exclusions] == expected
    assert [reason for reason, _ in flow.exclusions[-2:]] == ["with the outcome (y) unknown", "with no value for a"]
    counts = cells(left, left.a >= 0.4)
    boxes = flow_boxes(result)
    assert boxes.results[0] == ("Positive result", "a ≥ 0.4", f"n = {counts['tp'] + counts['fp']}")
    assert boxes.outcomes == tuple(
        (f"y = 1: {counts[ill]}", f"y = 0: {counts[well]}") for ill, well in (("tp", "fp"), ("fn", "tn"))
    )


def test_merged_rows_leave_one_for_each_patient():
    frame = lesions(40)
    flow = flow_of(evaluated(frame, group="patient", per_group="highest"))
    assert (flow.start, flow.analysed) == (len(frame), 40)
    assert [rows for _, rows in flow.exclusions] == [len(frame) - 40]
    assert flow.classes[0][1] == frame.groupby("patient").y.max().sum()


def test_counts_are_called_cases_and_not_rows():
    frame = pd.DataFrame({"y": [1, 1, 0, 0, 0], "a": [2, 1, 2, 1, None], "n": [30, 10, 5, 55, 7]})
    text = flow_section(evaluated(frame, count="n")).answer.text
    assert text.startswith("The analysis had 100 cases: 40 with y = 1 and 60 with y = 0.")
    assert "Of the 107 cases at the start, it left out 7 with no value for a" in text


def test_a_score_with_other_gaps_has_its_own_numbers():
    frame = patients(100).assign(y=[1, 0] * 50)
    frame.loc[:5, "b"] = None
    text = flow_section(rl.evaluate(frame, label="y", scores=["a", "b"])).answer.text
    assert "The analysis of a had 100 cases" in text
    assert "That of b had 94 cases, 47 of them with y = 1" in text


def test_a_model_lacks_a_predictor_and_groups_are_counted_as_patients():
    frame = lesions(40)
    frame.loc[frame.patient < 3, "b"] = None
    boxes = flow_boxes(evaluated(frame, "m", combine="m = a + b", group="patient"))
    assert boxes.exclusions == (("With no value for a or b", f"n = {frame.b.isna().sum()}"),)
    assert boxes.analysed[1] == f"n = {frame.b.count()} from 37 patients"


def test_patients_who_were_censored_are_analysed_and_not_excluded():
    frame = patients(120).assign(years=np.random.default_rng(0).uniform(0, 10, 120).round(2))
    boxes = flow_boxes(evaluated(frame, time="years", horizon=4, threshold=0.5))
    assert boxes.exclusions == () and boxes.analysed[1] == "n = 120"
    censored = ((frame.years < 4) & (frame.y == 0) & (frame.a >= 0.5)).sum()
    assert boxes.outcomes[0][-1] == f"censoring before 4 years: {censored}"
