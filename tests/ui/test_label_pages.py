"""Many labels on the pages."""

import pytest

from tests.labels.studies import PAIRS, news

pytestmark = pytest.mark.thorough
MANY = "A threshold for each of 3 labels"


def uploaded(dashboard, table):
    visitor = dashboard()
    visitor.go_to("data")
    visitor.upload("news.csv", table.to_csv(index=False).encode())
    return visitor


def test_pairs_are_proposed_and_can_be_changed_or_declined(dashboard):
    visitor = uploaded(dashboard, news())
    draft = visitor.workspace.draft()
    assert dict(draft.columns.label_scores) == PAIRS
    visitor.enter(MANY, False)
    assert (draft.columns.label_scores, draft.columns.scores) == ((), ("p_sport",))
    assert "Explore thresholds" in visitor.labels
    visitor.enter(MANY, True)
    visitor.choose("sport", "Not used")
    assert draft.columns.scores == ("p_law", "p_art") and not visitor.errors
    visitor.choose("p_sport", "Score of sport")
    assert dict(draft.columns.label_scores) == PAIRS


def test_curves_and_validate_name_the_chosen_label(dashboard):
    visitor = uploaded(dashboard, news())
    visitor.press("Explore thresholds")
    visitor.go_to("curves")
    visitor.enter("Label", "p_law")
    assert "p_law has an AUC" in visitor.answers[0]
    for tab in ("Will it hold?", "Test on other data", "Subgroups", "Sample size"):
        visitor.go_to("validate", validate=tab)
        assert 'law alone, except under "Test on other data"' in visitor.text and not visitor.errors
    visitor.go_to("report")
    assert visitor.answers[0].startswith("Over 3 labels, macro F1")
