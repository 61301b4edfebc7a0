"""The Data page without a browser: what is proposed, and that no edit loses a choice that it does not touch."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rarity_core import startup
from rarity_core.data.conditions import Condition
from rarity_core.data.hints import likely_class_columns
from rarity_core.data.limits import NoMemoryError
from rarity_core.data.reshaping import ClassColumns
from rarity_core.data.table import NotNumbersError, ReadOptions
from rarity_core.data.terms import Combination, Term
from rarity_core.evaluation.rules import Criterion
from rarity_core.messages import InputError
from rarity_core.parallel.pool import InProcess
from rarity_core.project.data_file import DataFile
from rarity_core.project.edits import with_column_name, with_combination, with_times_amount
from rarity_core.project.open_project import OpenProject
from rarity_core.project.storage.file import project_bytes
from rarity_core.ui.data import uploads
from rarity_core.ui.data.answers import open_questions
from rarity_core.ui.data.confirming import confirm_features, confirm_scores, unconfirmed
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.joined_file import join_file, remove_join
from rarity_core.ui.data.ratings import set_order
from rarity_core.ui.session.workspace import Workspace
from tests.data.doubts.files import scored
from tests.helpers import csv_file

ADULTS = (Condition("age", ">=", "30"),)
MODEL = Combination("both", (Term("risk"), Term("age")))


def payments():
    rng = np.random.default_rng(0)
    fraud = np.arange(120) % 6 == 0
    return pd.DataFrame(
        {
            "id": np.arange(120),
            "customer": np.arange(120) // 2,
            "age": rng.integers(18, 80, 120),
            "amount": rng.lognormal(3, 1, 120).round(2),
            "date": pd.date_range("2025-01-01", periods=120).strftime("%Y-%m-%d"),
            "risk": (0.6 * rng.random(120) + 0.3 * fraud).round(3),
            "kind": np.where(fraud, np.where(np.arange(120) % 12, "card", "phone"), "none"),
            "fraud": fraud.astype(int),
        }
    )


def csv(frame):
    return frame.to_csv(index=False).encode()


SCORED = csv(payments().drop(columns=["kind", "fraud"]))
LABELS = csv(payments()[["id", "kind", "fraud"]][::-1])


def receive(name, content):
    space = Workspace()
    uploads.receive(space, name, content)
    return space, space.draft()


@pytest.fixture
def space():
    """With every kind of choice made."""
    space, draft = receive("scored.csv", SCORED)
    join_file(draft, "labels.csv", DataFile(LABELS))
    draft.set_role("group", "customer")
    draft.set_filters(ADULTS)
    draft.opened.project = with_times_amount(with_column_name(draft.opened.project, "risk", name="Risk"), ["risk"])
    confirm_scores(space)
    space.scored().project = with_combination(space.scored().project, MODEL)
    return space


def page_choices(project):
    columns = replace(project.columns, label="", positive=None)
    return project.source, columns, project.rows, project.names, project.combined, project.times_amount


def test_joined_labels_an_amount_and_a_date_are_proposed():
    _, draft = receive("scored.csv", SCORED)
    assert draft.columns.label == ""
    join_file(draft, "labels.csv", DataFile(LABELS))
    columns = draft.columns
    assert (draft.source.join.on, columns.label, columns.scores) == ("id", "fraud", ("risk",))
    assert (columns.amount, columns.date) == ("amount", "date")


def test_a_visit_to_the_data_page_changes_nothing(space):
    before = space.scored().project
    assert before.columns.scores == ("risk", "risk × amount", "both")
    assert not space.draft().is_waiting
    confirm_scores(space)
    assert space.scored().project == before


def test_another_label_with_several_positive_classes_keeps_every_other_choice(space):
    before = space.scored().project
    space.draft().set_label("kind")
    space.draft().set_positive(("card", "phone"))
    confirm_scores(space)
    after = space.scored()
    assert after.project.columns.positive == ("card", "phone")
    assert page_choices(after.project) == page_choices(before)
    assert after.ranking().sweep.positives == len(payments().query("age >= 30 and fraud == 1"))


def test_a_wrong_label_or_separator_is_undone_by_going_back(space):
    before = space.scored().project
    draft = space.draft()
    draft.set_label("customer")
    assert draft.columns.group is None
    draft.set_label("fraud")
    assert draft.opened.project == before

    space, draft = receive("all.csv", csv(payments()))
    draft.set_role("group", "customer")
    draft.set_scores(["age"])
    chosen = draft.columns
    draft.set_reading(ReadOptions(separator=";"))
    draft.set_reading(ReadOptions())
    assert draft.columns == chosen


def test_a_waiting_draft_takes_in_what_other_pages_choose(space):
    space.draft().set_scores([*space.draft().columns.scores, "age"])
    space.draft().set_filters(())
    opened = space.scored()
    opened.project = with_combination(opened.project, Combination("other", (Term("age"),)))
    opened.set("rows.test_where", (Condition("date", ">=", "2025-04-01"),))
    confirm_scores(space)
    assert opened.project.columns.scores == ("risk", "risk × amount", "both", "age", "other")
    assert (opened.project.rows.where, len(opened.project.rows.test_where)) == ((), 1)


def test_a_lack_of_memory_stops_confirming_and_does_not_change_the_rule(space, monkeypatch):
    def refuse():
        raise NoMemoryError("The server is full.")

    earlier = space.scored()
    before = earlier.project
    space.draft().has_rule = False
    monkeypatch.setattr(earlier, "analysis", refuse)
    with pytest.raises(NoMemoryError):
        confirm_scores(space)
    assert earlier.project == before and space.scored() is earlier


def test_comparing_features_keeps_the_scores_and_uses_the_filter(space, monkeypatch):
    monkeypatch.setattr(startup, "workers", InProcess())
    monkeypatch.setattr("rarity_core.ui.data.confirming.start_unless_slow", lambda opened: None)
    scores = space.scored().project.columns.scores
    space.draft().set_filters((Condition("age", ">=", "40"),))
    confirm_features(space)
    assert space.compared().project.columns.scores == scores
    assert len(space.compared().dataset().y) == (payments().age >= 40).sum()


def test_a_saved_project_comes_back_whole_with_or_without_its_two_files(space):
    saved = space.scored()
    with_data, _ = receive("p.rarity", project_bytes(saved))
    assert with_data.scored().project == saved.project

    fresh, _ = receive("p.rarity", project_bytes(saved, with_data=False))
    uploads.receive(fresh, "scored.csv", SCORED)
    assert 'Upload "labels.csv"' in unconfirmed(fresh, fresh.scored())[0].text
    with pytest.raises(InputError, match="cannot be joined"):
        uploads.receive(fresh, "wrong.csv", b"a,b\n1,2\n0,3\n")
    uploads.receive(fresh, "labels.csv", LABELS)
    assert fresh.scored().project == saved.project and not fresh.scored().notices


def test_without_its_amount_or_its_group_nothing_is_left_that_needs_them(space):
    draft = space.draft()
    draft.opened.set("per_group", "mean")
    draft.set_role("amount", None)
    draft.set_role("group", None)
    confirm_scores(space)
    assert (space.scored().project.columns.scores, space.scored().project.per_group) == (("risk", "both"), None)


def test_a_filter_that_leaves_no_row_and_a_file_with_no_shared_heading_change_nothing(space):
    draft = space.draft()
    with pytest.raises(InputError, match="No row has"):
        draft.set_filters((*ADULTS, Condition("age", "<", "20")))
    with pytest.raises(InputError, match="share no heading"):
        join_file(draft, "other.csv", DataFile(b"key,truth\n1,0\n2,1\n"))
    assert not draft.is_waiting


def test_removing_the_joined_file_takes_its_missing_values_along(space):
    draft = space.draft()
    draft.set_reading(ReadOptions(missing_in=(("kind", "phone"), ("age", "99"))))
    remove_join(draft)
    assert (draft.source.reading.missing_in, len(draft.opened.files)) == ((("age", "99"),), 1)
    join_file(draft, "labels.csv", DataFile(LABELS))
    assert draft.columns == space.scored().project.columns


def test_a_queue_opens_on_f1_once(space):
    assert space.scored().project.decision.rule == Criterion("f1")
    space.scored().set("decision.rule", Criterion())
    confirm_scores(space)
    assert space.scored().project.decision.rule == Criterion()

    space.follow_link({"sample": ["payments"]}, is_asked_for=True)
    assert space.scored().project.decision.rule == Criterion("f1")
    space.follow_link({"sample": ["payments"], "rule": ["youden"]}, is_asked_for=True)
    assert space.scored().project.decision.rule == Criterion()
    assert OpenProject.of_sample("payments").project.decision.rule == Criterion()

    uploads.receive(space, "study.csv", b"outcome,marker,x\n1,3,5\n0,1,6\n0,2,7\n1,4,8\n")
    confirm_scores(space)
    assert space.scored().project.decision.rule == Criterion()
    space.draft().opened.set("columns.amount", "x")
    confirm_scores(space)
    assert space.scored().project.decision.rule == Criterion("f1")


@pytest.mark.parametrize(
    ("content", "classes", "auc"),
    [
        (b"Patients,Controls\n3.5,1.5\n2.5,3.0\n4.5,\n", ClassColumns("Patients", "Controls"), 5 / 6),
        (b"rating,normal,abnormal\n1,6,1\n2,3,2\n3,1,7\n", ClassColumns("abnormal", "normal", True), 84.5 / 100),
        (b"test,Diseased,Healthy\npositive,8,3\nnegative,2,7\n", ClassColumns("Diseased", "Healthy", True), 0.75),
    ],
)
def test_a_column_for_each_class_is_recognised_and_can_be_undone(content, classes, auc):
    space, draft = receive("wide.csv", content)
    assert (draft.columns.label, likely_class_columns(draft.table())) == ("", classes)
    draft.set_class_columns(classes)
    confirm_scores(space)
    assert space.scored().ranking().sweep.auc == pytest.approx(auc)
    space.draft().set_class_columns(None)
    assert space.draft().columns.label == ""


def test_the_ratings_of_cases_and_controls_need_one_order():
    _, draft = receive("wide.csv", b"Cases,Controls\nhigh,low\nmedium,medium\nhigh,low\n")
    draft.set_class_columns(ClassColumns("Cases", "Controls"))
    set_order(draft, ["Cases"], ["medium", "high"])
    set_order(draft, ["Controls"], ["low", "medium"])
    with pytest.raises(NotNumbersError, match="same order"):
        draft.opened.analysis()
    set_order(draft, ["Cases", "Controls"], ["low", "medium", "high"])
    assert draft.opened.ranking().sweep.auc == pytest.approx(8.5 / 9)


def test_a_clear_answer_that_is_taken_back_becomes_a_question():
    draft = Draft.of_file("visits.csv", csv_file(scored().assign(patient_id=[*range(60)] * 2)))
    for for_training in (False, True):
        assert not open_questions(draft, for_training)
    assert draft.columns.group == draft.features.group == "patient_id"
    draft.take_back(draft.taken[0].answers[0])
    (doubt,) = open_questions(draft, for_training=False)
    draft.give_answer(doubt.answers[-1])
    assert (open_questions(draft, for_training=False), draft.columns.group) == ([], None)


def test_features_that_were_only_looked_at_ask_for_no_comparison():
    space, draft = receive("all.csv", csv(payments()))
    draft.set_features(replace(draft.features, drop=("kind",)))
    confirm_scores(space)
    assert space.scored().project.comparison is None


def test_each_label_keeps_its_own_positive_class():
    _, draft = receive("all.csv", csv(payments()))
    draft.set_label("kind")
    draft.set_positive(("card", "phone"))
    draft.set_label("fraud")
    assert draft.columns.positive == "1"
    draft.set_label("kind")
    assert draft.columns.positive == ("card", "phone")
