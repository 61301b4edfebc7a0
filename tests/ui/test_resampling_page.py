"""What the Resampling page draws of a finished comparison, and how its scores open."""

import json

import pytest
from sklearn.metrics import precision_recall_curve, roc_curve

from rarity_core.project.description import ComparisonSettings
from rarity_core.ui.resampling import opening
from rarity_core.ui.session.workspace import Workspace
from tests.helpers import blobs, project_on
from tests.project.test_comparisons import run, shown

SAMPLERS = (
    "smote",
    "random_over",
    "random_under",
    "adasyn",
    "borderline1",
    "borderline2",
    "tomek",
    "enn",
    "smote_enn",
    "one_sided",
)


def compared(frame, methods, label="y"):
    opened = project_on(frame, label=label)
    opened.set("comparison", ComparisonSettings(methods=methods, folds=2, repeats=1))
    run(opened)
    return opened


@pytest.mark.parametrize("label", ["is_fraud", "y"])
def test_held_out_scores_open_at_the_rule_of_their_job(label, monkeypatch):
    monkeypatch.setattr(opening.shell, "go_to", lambda page: None)
    frame = blobs(gap=1.2)
    opened = compared(frame.rename(columns={"y": label}), ("class_weight",), label)
    scores = shown(opened).fitted_by_key["class_weight"].held_out()
    opening.open_in_threshold(Workspace(), opened, opened.comparisons.shown(opened.project), "class_weight")

    precision, recall, thresholds = precision_recall_curve(frame.y, scores)
    highest_f1 = thresholds[(2 * precision * recall / (precision + recall + 1e-300))[:-1].argmax()]
    fpr, tpr, thresholds = roc_curve(frame.y, scores)
    highest_j = thresholds[(tpr - fpr).argmax()]
    assert highest_f1 != highest_j
    assert opened.point().threshold == pytest.approx(highest_f1 if label == "is_fraud" else highest_j)


@pytest.mark.thorough
def test_the_risks_tab_draws_every_recalibrated_method(dashboard):
    cured = tuple(f"{key}+recalibrate" for key in SAMPLERS)
    opened = compared(blobs(), (*SAMPLERS, *cured))
    visit = dashboard(opened)
    visit.go_to("resampling", **{"resampling": "Risks"})
    (chart,) = visit.app.get("plotly_chart")
    drawn = {line["name"] for line in json.loads(chart.proto.spec)["data"]}
    results = shown(opened).fitted_by_key
    assert {results[key].name for key in ("none", *cured)} <= drawn
