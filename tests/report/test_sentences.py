"""A sentence claims no difference whose interval holds 0, and only a risk is calibrated."""

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.report.contents import report_of
from rarity_core.report.sections.markers import head_to_head_section
from rarity_core.results.leader import auc_answer
from tests.helpers import project_on
from tests.study.studies import codes, evaluated, patients, payments


def test_neither_of_two_scores_with_one_ranking_is_better_at_any_threshold():
    frame = pd.DataFrame({"y": [0] * 50 + [1] * 50, "a": np.arange(100.0)}).assign(b=lambda frame: 2 * frame.a)
    assert "dominated" not in codes(evaluated(frame, ["a", "b"], threshold=[20, 160]))


def test_a_lead_of_one_row_is_no_lead():
    frame = pd.DataFrame({"y": [0] * 50 + [1] * 50, "b": np.arange(100.0)})
    frame["a"] = frame.b.replace(50, -1)
    assert "dominated" not in codes(evaluated(frame, ["a", "b"], threshold=[51, 50]))


def test_the_runner_up_is_named_although_another_score_has_the_larger_p():
    rng = np.random.default_rng(0)
    y = np.arange(600) % 2
    best = rng.normal(size=600) + 2 * y
    frame = pd.DataFrame({"y": y, "best": best, "next": best - 0.5 * y, "worst": rng.normal(size=600) + 1.2 * y})
    result = evaluated(frame, ["worst", "best", "next"])
    p = {(pair.a, pair.b): pair.p for pair in result.comparisons}
    assert p["best", "next"] < p["worst", "best"] < 0.01
    assert "The runner-up is next" in auc_answer(result).detail


def test_a_saving_differs_only_if_its_interval_leaves_out_zero():
    found = set()
    for seed, scores in enumerate([["a", "b"], ["b", "a"]] * 3):
        frame = payments(500 if seed < 2 else 3000, seed)
        result = evaluated(frame, scores, amount="amount", match="alerts", cost_fp=2, optimize="f1")
        gap = result.head_to_head.saving
        expected = "saves more" if gap.low > 0 else "saves less" if gap.high < 0 else "no clear difference in net"
        assert expected in head_to_head_section(result).answer.detail
        found.add(expected)
    assert len(found) == 3
    without_costs = head_to_head_section(evaluated(frame, scores, amount="amount", match="alerts"))
    assert "sav" not in without_costs.answer.detail + without_costs.tables[0].to_csv()


def test_one_group_is_named_as_the_reason_for_having_no_interval():
    result = evaluated(patients().assign(ward="A"), ["a", "b"], group="ward", match="own")
    reasons = [note.text for note in result.notes if note.code == "degenerate_interval"]
    assert reasons and all("one group" in reason for reason in reasons)
    assert "positives cannot be tested" in head_to_head_section(result).answer.detail


def calibrated(opened):
    report = report_of(opened)
    names = [name for each in report.sections if each.key == "calibration" for name in each.tables[0].columns[1:]]
    assert ("Brier" in " ".join(report.methods)) == bool(names)
    return names


@pytest.mark.parametrize("heading", ["risk", "pred_prob", "predictedRisk", "p_fraud", "y_proba", "Probability"])
def test_only_a_risk_is_calibrated_unless_the_user_asks(heading):
    frame = payments(300).rename(columns={"a": heading, "b": "mean_smoothness"})
    opened = project_on(frame, scores=["mean_smoothness", heading])
    assert calibrated(opened) == [heading]
    opened.set("columns.scores", ("mean_smoothness",))
    assert calibrated(opened) == []
    opened.set("report.figure", "calibration")
    assert calibrated(opened) == ["mean_smoothness"]


def test_a_fitted_model_is_calibrated_in_its_test_too():
    frame = payments(600).assign(part=np.arange(600) % 2)
    page = rl.html_report(evaluated(frame, ["m", "a"], combine="m = a + b", test_where="part=1"))
    assert page.count("Slope (ideal 1)") == 2
