"""The segment column on the Data page."""

import pytest

from rarity_core.evaluation.parity import Parity
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.data.confirming import confirm_scores
from rarity_core.ui.data.segments import edges_in
from rarity_core.ui.session.workspace import Workspace


@pytest.mark.parametrize(
    ("typed", "edges"),
    [("40, 65", (40, 65)), ("65,40", (40, 65)), ("40 65", (40, 65)), ("1,5; 2,5", (1.5, 2.5)), ("", ())],
)
def test_the_edges_of_bands_are_read_as_people_type_them(typed, edges):
    assert edges_in(typed) == edges


def test_what_belongs_to_segments_goes_with_their_column():
    opened = OpenProject.of_sample("countries")
    opened.set("decision.rule.parity", (Parity("sensitivity", 0.1),))
    opened.set("columns.min_segment", 50)
    space = Workspace()
    space.add(opened)
    space.edit_columns_of(opened)
    space.draft().set_role("segment", None)
    confirm_scores(space)
    assert space.scored().project.columns.min_segment == 10
    assert space.scored().point().origin == "rule"
    assert not space.scored().point().is_by_segment
