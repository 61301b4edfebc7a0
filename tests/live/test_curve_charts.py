"""What Python sends for the Curves page's charts."""

import json

import pandas as pd
import pytest

from rarity_core.figures.curves import cost
from rarity_core.live.charts.curves import auc_over_time_chart, cost_chart, hull_chart
from rarity_core.project.open_project import OpenProject
from tests.helpers import project_on

# From the top, a ranks the cases + + − − + −, and b ranks them − + + + − −.
FRAME = pd.DataFrame({"y": [1, 1, 0, 0, 1, 0], "a": [6, 5, 4, 3, 2, 1], "b": [5, 4, 6, 2, 3, 1]})


def test_the_hull_and_the_costs_are_of_all_scores_in_their_own_order():
    opened = project_on(FRAME, scores=["a", "b"])
    opened.set("decision.active", "b")
    (hull,) = hull_chart(opened.evaluation())["lines"]
    assert hull["points"] == [pytest.approx(axis, abs=1e-6) for axis in ([0, 0, 1 / 3, 1], [0, 2 / 3, 1, 1])]
    assert hull["note"] == "(area 0.944)"
    chart = cost_chart(opened.analysis())
    at = chart["shares"].index(0.25)
    assert [costs[at] for costs in chart["least_costs"]] == pytest.approx([0.25 / 3, 0.25], abs=1e-6)


def test_scores_with_different_rows_are_not_joined_in_a_hull():
    opened = project_on(FRAME.assign(b=[5, 4, 6, 2, 3, None]), scores=["a", "b"])
    chart = hull_chart(opened.evaluation())
    assert chart["only_active"] and cost_chart(opened.analysis())["only_active"]
    assert chart["lines"][0]["points"][0] == pytest.approx([0, 0, 2 / 3, 1], abs=1e-6)


@pytest.mark.thorough
def test_the_auc_over_time_has_each_score_and_the_band_of_the_active_one():
    result = OpenProject.of_sample("cohort").evaluation()
    lines = json.loads(json.dumps(auc_over_time_chart(result), allow_nan=False))["lines"]
    drawn = {line["name"]: line["points"][1] for line in lines if "name" in line}
    for score in result.scores:
        assert drawn[score.name] == pytest.approx([at.auc.value for at in score.follow_up.over_time], abs=1e-6)
    (band,) = (line for line in lines if line.get("kind") == "band")
    assert band["colour"] == lines[0]["colour"]


def test_the_line_of_your_costs_allows_for_what_a_miss_costs():
    opened = project_on(FRAME.assign(amount=[10, 20, 999, 999, 60, 999]), scores=["a"])
    opened.set("columns.amount", "amount")
    opened.set("decision.assumptions.cost_fp", 10)
    (line,) = (each for each in cost(opened.evaluation()).data if each.name.startswith("Your costs"))
    assert line.x[0] == pytest.approx(90 / (90 + 30))  # all misses, against all false alarms
