"""The gaps between subgroups, their intervals, and what a limit on one costs."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from benchmarks.coverage.gaps import coverage
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.thresholds.gap_limits import best_within, gaps_along
from rarity_core.messages import InputError
from rarity_core.report.sections.gaps import gap_section
from tests.study.studies import evaluated, patients

KEYS = ("share_flagged", "sensitivity", "fpr", "ppv")


def study():
    """The score finds fewer of the men."""
    frame = patients(900)
    return frame.assign(a=frame.a - 0.7 * frame.y * (frame.sex == "male"), w=1 + frame.index % 3)


def gaps(frame, **options):
    return evaluated(frame, **{"threshold": 0.5, "subgroup": "sex", "as_is": "all", **options}).scores[0].subgroups.gaps


def figures(estimate):
    return [estimate.value, estimate.low, estimate.high]


@pytest.mark.parametrize(
    ("options", "differences", "ratios"),
    [
        ({}, [0.0315273, 0.2556379, 0.0063601, 0.0693069], [0.9247714, 0.6562111, 0.9802131, 0.8613861]),
        (
            {"crossed_with": "centre"},
            [0.0850150, 0.3184910, 0.1671212, 0.2379695],
            [0.8058824, 0.5957614, 0.6025225, 0.6061195],
        ),
        (
            {"subgroup": "centre", "weight": "w"},
            [0.0498046, 0.0471554, 0.0514728, 0.0238028],
            [0.8875624, 0.9251061, 0.8558032, 0.9513942],
        ),
    ],
)
def test_gaps_and_ratios_are_those_of_fairlearns_metric_frame(options, differences, ratios):
    found = gaps(study(), **options)
    assert [found[key].difference.value for key in KEYS] == pytest.approx(differences, abs=1e-7)
    assert [found[key].ratio.value for key in KEYS] == pytest.approx(ratios, abs=1e-7)


def test_two_subgroups_get_the_interval_that_their_exact_limits_give():
    frame = study()
    sides = (frame.a[(frame.y == 1) & (frame.sex == sex)] >= 0.5 for sex in ("female", "male"))
    high, low = (binomtest(int(side.sum()), len(side)) for side in sides)
    down = high.statistic - high.proportion_ci().low
    up = low.proportion_ci().high - low.statistic
    gap = gaps(frame)["sensitivity"]
    assert gap.difference.low == pytest.approx(high.statistic - low.statistic - np.hypot(down, up))
    ratio = 1 / gap.ratio.high
    assert high.statistic - ratio * low.statistic == pytest.approx(np.hypot(down, ratio * up))
    assert (gap.lowest, gap.highest, gap.is_clear) == ("male", "female", True)


def test_a_count_is_repeated_rows_and_repeats_within_a_patient_narrow_nothing():
    frame = study().assign(patient=range(900))
    repeated = frame.loc[frame.index.repeat(frame.w)].reset_index(drop=True)
    counted, listed = gaps(frame, count="w"), gaps(repeated)
    once, thrice = gaps(frame), gaps(pd.concat([frame] * 3, ignore_index=True), group="patient")
    for key in KEYS:
        assert figures(counted[key].difference) == pytest.approx(figures(listed[key].difference))
        assert figures(thrice[key].difference) == pytest.approx(figures(once[key].difference), abs=0.003)


def test_tiny_subgroups_and_undefined_rates_have_a_reason_and_are_in_no_gap():
    extra = pd.DataFrame({"y": [1, 1, 0, 0, 0], "a": -5.0, "sex": ["other"] * 4 + [None]})
    result = evaluated(pd.concat([study(), extra], ignore_index=True), threshold=0.5, subgroup="sex", as_is="all")
    gap = result.scores[0].subgroups.gaps["sensitivity"]
    assert (gap.difference, gap.left_out) == (gaps(study())["sensitivity"].difference, ("other",))
    row = gap_section(result).tables[0].set_index("By sex").loc["other"]
    assert (row["Sensitivity"], row["PPV"]) == ("– (only 2 positives)", "– (no flagged cases)")

    none = evaluated(study(), threshold=99, subgroup="sex")
    found = json.loads(json.dumps(none.scores[0].subgroups.to_dict(), allow_nan=False))["gaps"]
    assert found["ppv"]["difference"]["value"] is None and found["fpr"]["ratio"]["value"] is None
    assert "no clear gap" in gap_section(none).answer.headline


def test_the_gaps_follow_the_segments_thresholds_and_their_bands():
    frame = study().assign(age=np.arange(900) % 70 + 20)
    for column, options in (("sex", {}), ("age", {"bands": [40, 65]})):
        result = evaluated(frame, segment=column, subgroup=column, parity={"sensitivity": 0.03}, **options)
        own = [each.metrics["sensitivity"].value for each in result.scores[0].segments]
        assert result.scores[0].subgroups.gaps["sensitivity"].difference.value == pytest.approx(np.ptp(own))
        assert np.ptp(own) <= 0.03 and "usually wider in new cases" in gap_section(result).caption


def test_a_crossing_keeps_each_column_alone_and_has_its_refusals():
    frame = study().assign(ward=np.arange(900) % 25)
    found = evaluated(frame, threshold=0.5, subgroup="sex", crossed_with="centre").scores[0].subgroups
    shares = (frame.a >= 0.5).groupby(frame.sex + " × " + frame.centre).mean()
    assert found.table().share_flagged.to_dict() == pytest.approx(shares.to_dict())
    assert found.alone[0].gaps == gaps(frame)
    result = evaluated(frame, threshold=0.5, subgroup="sex", crossed_with="centre")
    assert gap_section(result).answer.detail.endswith("By sex alone, the subgroups differ in sensitivity.")
    for first, second, words in (("sex", "SEX", "itself"), ("ward", "centre", "75 pairs"), (None, "sex", "first")):
        with pytest.raises(InputError, match=words):
            evaluated(frame, subgroup=first, crossed_with=second)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_best_shared_threshold_under_a_limit_is_that_of_brute_force(sign):
    frame = study()
    result = evaluated(frame.assign(a=sign * frame.a), subgroup="sex", **({"lower": "a"} if sign < 0 else {}))
    ranking, score = result.ranked[0]
    flagged = frame.a.to_numpy()[:, None] >= np.unique(frame.a)
    men, women = (flagged[(frame.y == 1) & (frame.sex == sex)].mean(axis=0) for sex in ("male", "female"))
    youden = flagged[frame.y == 1].mean(axis=0) - flagged[frame.y == 0].mean(axis=0)
    sweep = ranking.sweep
    free, *limited = best_within(sweep, gaps_along(sweep, score.subgroups, "sensitivity"), Criterion(), Assumptions())
    assert sweep.threshold(free.row) == score.threshold and len(limited) == 5
    for limit, row, _ in limited:
        reached = sweep.tp[row] / sweep.positives - sweep.fp[row] / sweep.negatives
        assert reached == pytest.approx(youden[abs(men - women) <= limit].max())


@pytest.mark.thorough
def test_the_interval_holds_a_true_gap_of_0_where_that_of_the_farthest_pair_does_not():
    found = coverage("rows", 12, (0.7, 0.7), 150)
    assert min(found["gap"], found["ratio"]) >= 0.95 and found["plain"] < 0.75
