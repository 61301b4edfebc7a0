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
    assert flow.start[1] == len(frame) and flow.analysed[1] == len(left)
    assert [rows for _, rows in flow.exclusions] == expected
    assert [reason for reason, _ in flow.exclusions[-2:]] == ["with no y", "with no a"]
    counts = cells(left, left.a >= 0.4)
    positives, negatives = flow_boxes(result).classes
    assert positives == ("y = 1", f"n = {int(left.y.sum())}", f"{counts['tp']} flagged, {counts['fn']} not flagged")
    assert negatives[2] == f"{counts['fp']} flagged, {counts['tn']} not flagged"


def test_merged_rows_leave_one_for_each_patient():
    frame = lesions(40)
    flow = flow_of(evaluated(frame, group="patient", per_group="highest"))
    assert (flow.start[1], flow.analysed[1]) == (len(frame), 40)
    assert [rows for _, rows in flow.exclusions] == [len(frame) - 40]
    assert flow.classes[0][1] == frame.groupby("patient").y.max().sum()


def test_counts_are_called_cases_and_not_rows():
    frame = pd.DataFrame({"y": [1, 1, 0, 0, 0], "a": [2, 1, 2, 1, None], "n": [30, 10, 5, 55, 7]})
    text = flow_section(evaluated(frame, count="n")).answer.text
    assert text.startswith("The analysis has 100 cases: 40 with y = 1, and 60 with y = 0.")
    assert "Of the 5 rows at the start, these are not in it: 1 row with no a" in text


def test_a_score_with_other_gaps_has_its_own_numbers():
    frame = patients(100).assign(y=[1, 0] * 50)
    frame.loc[:5, "b"] = None
    text = flow_section(rl.evaluate(frame, label="y", scores=["a", "b"])).answer.text
    assert "The analysis of a has 100 rows" in text
    assert "For b there were 47 positive and 47 negative cases, and 6 rows were excluded" in text
