"""What a visitor does on the Data page, and with links, without a browser."""

from urllib.parse import parse_qs

import pytest

from rarity_core import startup
from rarity_core.data.labels import classes_of
from rarity_core.data.table import ReadOptions
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live.address import to_query
from rarity_core.messages import InputError
from rarity_core.parallel.pool import InProcess
from rarity_core.project.decision import Decision
from rarity_core.project.edits import flipped
from rarity_core.project.storage.file import project_bytes
from rarity_core.ui.data import uploads
from rarity_core.ui.data.confirming import confirm_features, confirm_scores, unconfirmed
from rarity_core.ui.data.label import class_sizes
from rarity_core.ui.session.workspace import MOST_OPEN, Workspace
from tests.helpers import blobs


@pytest.fixture(autouse=True)
def quick_workers(monkeypatch):
    monkeypatch.setattr(startup, "workers", InProcess())


def content(seed=0):
    return blobs(seed=seed).rename(columns={"y": "label", "x0": "score"}).to_csv(index=False).encode()


def explore(space, name="study.csv", seed=0):
    uploads.receive(space, name, content(seed))
    confirm_scores(space)
    return space.scored()


@pytest.fixture
def space():
    space = Workspace()
    opened = explore(space)
    opened.set_cutoff(Cutoff(0.25))
    opened.set("decision.assumptions.prevalence", 0.02)
    return space


def test_another_table_with_the_same_name_and_headings_starts_afresh(space):
    first = space.scored()
    assert explore(space, seed=1).project.decision == Decision()
    space.switch_to(first)
    assert space.scored().point().threshold == 0.25


def test_the_earlier_choices_apply_to_a_new_table_only_when_asked_for(space):
    uploads.receive(space, "june.csv", content(1))
    uploads.apply_choices_of(space, uploads.project_that_fits(space))
    confirm_scores(space)
    point = space.scored().point()
    assert (point.threshold, point.frozen_on) == (0.25, "study.csv")
    assert space.scored().project.decision.assumptions.prevalence == 0.02
    assert space.scored().project.source.name == "june.csv"
    assert space.scored().evaluation().notes[0].code == "data_differ"


def test_a_new_score_or_reading_keeps_the_work(space):
    before = space.scored().project.decision
    space.draft().opened.set("columns.scores", ("x1", "score"))
    space.draft().set_reading(ReadOptions(missing=("999",)))
    assert space.scored().project.source.reading == ReadOptions()
    confirm_scores(space)
    assert len(space.projects) == 1
    assert (space.scored().project.decision, space.scored().project.source.reading.missing) == (before, ("999",))


def test_confirming_does_not_undo_a_flip_made_meanwhile(space):
    opened = space.scored()
    space.draft().opened.set("columns.scores", ("score", "x1"))
    opened.project = flipped(opened.project, "score")
    confirm_scores(space)
    assert (opened.project.columns.scores, opened.project.columns.lower) == (("score", "x1"), ("score",))


def test_another_positive_class_is_another_project_and_the_first_comes_back(space):
    space.draft().set_positive("0")
    confirm_scores(space)
    assert space.scored().project.decision == Decision()
    space.draft().set_positive("1")
    confirm_scores(space)
    assert space.scored().point().threshold == 0.25


def test_a_wrong_file_is_discarded_and_the_good_one_s_columns_are_back():
    space = Workspace()
    uploads.receive(space, "good.csv", content())
    space.draft().opened.set("columns.scores", ("x2",))
    uploads.receive(space, "empty.csv", b"")
    uploads.receive(space, "wrong.csv", b"a,b\n1,2\n0,3\n")
    space.discard_draft()
    assert (space.draft().source.name, space.draft().columns.scores) == ("good.csv", ("x2",))


def test_scores_and_a_comparison_of_one_file_are_one_project(space):
    confirm_features(space)
    assert space.compared() is space.scored()
    assert space.scored().point().threshold == 0.25
    assert space.compared().comparisons.answer(space.compared().project)


def test_a_bad_project_changes_nothing(space):
    before = space.scored().project
    saved = project_bytes(space.scored())
    with pytest.raises(InputError, match="damaged"):
        uploads.receive(space, "study.rarity", saved[:-30])
    assert [opened.project for opened in space.projects] == [before]


def test_a_project_without_data_waits_for_a_file_that_fits(space):
    saved = project_bytes(space.scored(), with_data=False)
    fresh = Workspace()
    uploads.receive(fresh, "study.rarity", saved)
    uploads.receive(fresh, "wrong.csv", b"a,b\n1,2\n0,3\n")
    assert fresh.views[uploads.TO_MATCH] == fresh.draft().source.digest
    assert 'Upload "study.csv"' in unconfirmed(fresh, fresh.scored())[0].text
    uploads.receive(fresh, "renamed.csv", content())
    assert not unconfirmed(fresh, fresh.scored())
    assert fresh.scored().project == space.scored().project and not fresh.scored().notices


def test_past_the_limit_samples_close_first_and_own_work_with_a_notice(space):
    space.choose_sample("wdbc")
    confirm_scores(space)
    for seed in range(1, MOST_OPEN):
        explore(space, f"{seed}.csv", seed)
    assert not space.notice and all(opened.has_own_data for opened in space.projects)
    explore(space, "last.csv", 99)
    assert "study.csv" in space.notice


def test_back_to_an_address_of_this_tab_loses_nothing():
    space = Workspace()
    opened = space.scored()
    first = parse_qs(to_query(opened))
    space.remember_link(first, opened)
    opened.set_cutoff(Cutoff(0.9))
    space.follow_link(first, is_asked_for=False)
    assert space.scored().point().threshold == 0.9

    own = explore(space)
    space.follow_link(first, is_asked_for=False)
    assert space.scored() is own
    space.follow_link(first, is_asked_for=True)
    assert space.scored().point().origin == "rule" and own in space.projects and opened in space.projects


def test_classes_are_counted_in_cases_once_a_count_column_is_chosen():
    space = Workspace()
    uploads.receive(space, "counts.csv", b"status,rating,count\nill,1,3\nill,2,48\nwell,1,50\nwell,2,8\n")
    draft = space.draft()
    classes = classes_of(draft.table(), "status")
    assert class_sizes(draft, classes) == {"ill": "51 cases", "well": "58 cases"}
    draft.opened.set("columns.count", None)
    assert class_sizes(draft, classes) == {"ill": "2 rows", "well": "2 rows"}


def test_earlier_choices_are_not_offered_for_a_table_without_their_count_column():
    space = Workspace()
    uploads.receive(space, "counts.csv", b"status,rating,count\nill,1,3\nill,2,48\nwell,1,50\nwell,2,8\n")
    confirm_scores(space)
    uploads.receive(space, "rows.csv", b"status,rating\nill,1\nill,2\nwell,1\nwell,2\n")
    assert uploads.project_that_fits(space) is None
