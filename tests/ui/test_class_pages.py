"""Many classes and ordered stages on the dashboard's pages."""

import pandas as pd
import pytest

from rarity_core.data.samples import FOLDER
from rarity_core.project.open_project import OpenProject

GLASS = pd.read_csv(FOLDER / "glass_scored.csv")
FIBROSIS = pd.read_csv(FOLDER / "fibrosis.csv")
KIND = "What to decide"


def uploaded(dashboard, frame):
    visitor = dashboard()
    visitor.go_to("data")
    visitor.upload("study.csv", frame.to_csv(index=False))
    return visitor


def test_columns_that_name_the_classes_are_offered_and_matched_by_name(dashboard):
    visitor = uploaded(dashboard, GLASS[GLASS.columns[::-1]])
    visitor.press("Use all 6 classes")
    draft = visitor.workspace.draft()
    assert dict(draft.columns.class_scores)["building non-float"] == "p_building_non_float"
    visitor.choose("p_container", "Score of headlamp")
    assert (visitor.roles["p_container"], visitor.roles["p_headlamp"]) == ("Score of headlamp", "Not used")
    assert 'scores for "container"' in visitor.errors[0] and "Explore thresholds" not in visitor.labels
    visitor.enter(KIND, "One class against the rest")
    assert not draft.columns.decides_classes and "Explore thresholds" in visitor.labels


def test_two_classes_are_offered_nothing_new(dashboard):
    assert KIND not in uploaded(dashboard, FIBROSIS[FIBROSIS.fibrosis != "mild"]).labels


@pytest.mark.thorough
def test_stages_are_ordered_by_their_words_and_can_be_swapped(dashboard):
    visitor = uploaded(dashboard, FIBROSIS)
    visitor.enter(KIND, "Ordered stages")
    draft = visitor.workspace.draft()
    assert (draft.columns.stages, draft.columns.scores) == (("none", "mild", "severe"), ("stiffness",))
    visitor.enter("First stage", "severe")
    assert draft.columns.stages == ("severe", "mild", "none")
    assert "Flip the score" in visitor.text
    visitor.choose("sex", "True class (label)")
    assert not draft.columns.stages and not visitor.errors


@pytest.mark.thorough
@pytest.mark.parametrize(("key", "area"), [("glass_scored", "Hand and Till"), ("fibrosis", "olume under the surface")])
def test_the_pages_speak_of_the_whole_study(dashboard, key, area):
    visitor = dashboard(OpenProject.of_sample(key))
    visitor.go_to("curves")
    assert area in visitor.text and "positive:" not in visitor.text
    visitor.go_to("validate")
    assert "accuracy 0.7" in visitor.answers[0] and "ensitivity" not in visitor.text and not visitor.errors
