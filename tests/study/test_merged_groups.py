"""A merged group must not take from its positive row a value that a threshold, a subgroup or a model then uses."""

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl

MERGED = {"label": "y", "scores": "a", "group": "patient", "per_group": "highest", "as_is": "all"}
USES = {
    "the segment column": {"segment": "side"},
    "a column of subgroups": {"subgroup": "side"},
    "a term of a model": {"combine": "model = a + side", "scores": "model"},
}


def two_sides():
    """Only right sides are ever positive, so "right" would mark exactly the positive patients."""
    rows = np.arange(400)
    y = (rows % 6 == 1).astype(int)
    a = np.random.default_rng(0).normal(y).round(3)
    return pd.DataFrame({"patient": rows // 2, "side": np.resize(["left", "right"], 400), "y": y, "a": a})


@pytest.mark.parametrize("use", USES)
def test_a_column_that_differs_within_a_group_is_refused(use):
    with pytest.raises(rl.InputError, match=f'one "patient" differ in "side".* cannot be {use}'):
        rl.evaluate(two_sides(), **MERGED | USES[use])


@pytest.mark.parametrize("use", USES)
def test_a_column_with_one_value_in_each_group_gives_what_merging_by_hand_does(use):
    frame = two_sides().assign(side=np.resize(["left", "left", "right", "right"], 400))
    by_hand = frame.groupby("patient").agg({"side": "first", "y": "max", "a": "max"})
    found = rl.evaluate(frame, **MERGED | USES[use])
    expected = rl.evaluate(by_hand, label="y", as_is="all", **{"scores": "a"} | USES[use])
    assert [score.counts for score in found.scores] == [score.counts for score in expected.scores]


def test_rows_that_a_filter_leaves_out_do_not_count():
    frame = two_sides().assign(visit=np.resize([1, 2], 400), side=np.resize(["left", "right", "right", "left"], 400))
    assert rl.evaluate(frame, **MERGED, subgroup="side", where="visit=2").scores[0].subgroups
