"""The Data page's table, without a page: what the headings offer, what they draw, and how answers are taken back."""

import json

import numpy as np
import pandas as pd
import pytest

from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.messages import InputError
from rarity_core.project.data_file import DataFile
from rarity_core.ui.data.answers import held_answers, open_questions
from rarity_core.ui.data.checking import Checked, headings_of
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.of_scores import HIGH, LOW, RISK
from rarity_core.ui.data.headings.payload import COLUMNS_SHOWN, matching, ordered, table_payload
from rarity_core.ui.data.headings.pictures import drawn_rows, picture_of
from tests.data.doubts.files import OF_FEATURES, OF_SCORES

STUDY = pd.DataFrame(
    {
        "ward": ["a", "b", "c"] * 4,
        "age": [30, 41, 52, 63] * 3,
        "score": np.arange(12) / 12,
        "n_seen": [1, 2, 3] * 4,
        "label": [0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1],
    }
)


def draft_of(frame):
    return Draft.of_file("study.csv", DataFile(frame.to_csv(index=False).encode()))


def shown(draft, for_training=False, search=""):
    headings = headings_of(draft, Checked(), for_training)
    names = matching(ordered(draft.kept_rows(), headings), search)[:COLUMNS_SHOWN]
    return {each["name"]: each for each in table_payload(draft, draft.kept_rows(), names, headings)["columns"]}


def choose(draft, column, choice, for_training=False):
    shown(draft, for_training, column)
    draft.offered[column, choice]()


def test_the_columns_in_use_come_first_and_say_their_roles():
    roles = {name: each["role"] for name, each in shown(draft_of(STUDY)).items()}
    assert list(roles.items())[:3] == [("label", "Label: 1 is positive"), ("score", HIGH), ("ward", "Not used")]


@pytest.mark.thorough
def test_a_column_has_the_role_that_was_chosen_last():
    draft = draft_of(STUDY)
    texts = [each["text"] for each in shown(draft)["age"]["choices"] if each["text"] != "True class (label)"]
    assert {HIGH, LOW, RISK, "Patient or group", "Amount", "Date", "Segment", "Count of cases"} < set(texts)
    for first in texts:
        for last in texts[:: 1 if first == RISK else 3]:
            choose(draft, "age", "Not used")
            choose(draft, "age", first)
            choose(draft, "age", last)
            is_both = first == "Amount" and last in (HIGH, LOW, RISK)  # an amount is also a rule to beat
            assert shown(draft)["age"]["role"] == (f"{last} + Amount" if is_both else last)
    choose(draft, "age", "Not used")
    assert draft.opened.roles() == Roles("label", ("score",), "1")


def test_a_role_that_was_typed_in_another_case_is_shown_on_its_column():
    opened = draft_of(STUDY).opened
    opened.set("columns", Roles("label", ("AGE",), "1", lower=("Age",), group="Ward"))
    columns = shown(Draft(opened))
    assert (columns["age"]["role"], columns["ward"]["role"]) == (LOW, "Patient or group")


def test_a_role_that_clashes_says_with_what_and_cannot_be_chosen():
    draft = draft_of(STUDY)
    choose(draft, "n_seen", "Count of cases")
    (amount,) = (each for each in shown(draft)["age"]["choices"] if each["text"] == "Amount")
    assert amount["isBarred"] and "Count of cases" in amount["hint"] and ("age", "Amount") not in draft.offered
    assert [line["size"] for line in shown(draft)["label"]["picture"]["classes"]] == ["16 cases", "8 cases"]


def test_the_headings_of_features_say_what_is_trained_on():
    draft = draft_of(STUDY.assign(patient_id=range(12)))
    assert shown(draft, True)["patient_id"]["role"] == "Not used"
    for column, choice in (("age", "Feature: category"), ("score", "Not used"), ("ward", "Patient or group")):
        choose(draft, column, choice, for_training=True)
        assert shown(draft, True)[column]["role"] == choice
    features = draft.features
    assert (features.categorical, features.drop, features.group) == (("age",), ("score",), "ward")
    choose(draft, "ward", "Feature: category", for_training=True)
    choose(draft, "age", "Feature: number", for_training=True)
    assert (draft.features.categorical, draft.features.numeric, draft.features.group) == ((), (), None)


@pytest.mark.thorough
def test_a_wide_table_sends_one_page_and_any_column_can_be_found():
    frame = pd.DataFrame(np.random.default_rng(0).random((8, 1200))).add_prefix("gene_").assign(label=[0, 1] * 4)
    draft = draft_of(frame)
    assert len(shown(draft)) == COLUMNS_SHOWN and len(json.dumps(shown(draft))) < 200_000
    assert list(shown(draft, search="GENE_119"))[:2] == ["gene_119", "gene_1190"]
    for place in range(1190, 1197):
        choose(draft, f"gene_{place}", LOW)
    assert list(shown(draft))[:3] == ["label", "gene_0", "gene_1190"]
    with pytest.raises(InputError, match="At most 8"):
        choose(draft, "gene_5", HIGH)


def test_a_picture_counts_each_class_on_its_own_scale():
    rng = np.random.default_rng(0)
    ill = np.arange(400) < 40
    values = rng.normal(2 * ill)
    table = from_frame(pd.DataFrame({"ill": ill.astype(int), "x": values}))
    picture = picture_of(table, "x", drawn_rows(table, Roles("ill", (), "1")))
    for bars, rows in zip(picture["bars"], (ill, ~ill), strict=True):
        counts = np.histogram(values[rows], 16, (values.min(), values.max()))[0]
        assert bars == pytest.approx(counts / counts.max(), abs=0.011)


def test_a_long_table_s_picture_keeps_the_rare_class_and_the_true_ends():
    values = np.linspace(-5, 7, 200_000)
    table = from_frame(pd.DataFrame({"y": (np.arange(200_000) == 199_998).astype(int), "x": values}))
    drawn = drawn_rows(table, Roles("y", (), "1"))
    picture = picture_of(table, "x", drawn)
    assert len(drawn.places) == 5_001 and picture["bars"][0] == [0] * 15 + [1] and picture["ends"] == ["-5", "7"]


@pytest.mark.parametrize(
    "values",
    [[7.5] * 4, [None] * 4, [np.inf, -np.inf, None, 1], [-1e308, 1e308, 0.5, 1], [0, 0, 0, 1e-300], [*"ab", None, "1"]],
)
def test_any_column_can_be_drawn(values):
    sent = shown(draft_of(pd.DataFrame({"label": [0, 1, 0, 1], "score": [1, 2, 3, 4], "odd": values})))
    assert json.dumps(sent["odd"]["picture"], allow_nan=False) and len(sent["odd"]["cells"]) == 4


def _draft_with_a_doubt(name):
    _, make, keywords = (OF_SCORES | OF_FEATURES)[name]
    draft = draft_of(make())
    draft.set_label("y")
    if name in OF_SCORES:
        draft.opened.set("columns", Roles("y", ("s",), draft.columns.positive, amount=keywords.get("amount")))
        draft.set_run([keywords["run"]] if "run" in keywords else [])
        if "risk" in keywords:
            choose(draft, keywords["risk"], RISK)
    else:
        draft.set_features(draft.features)
    return draft


_QUICK = ("pending", "training rows", "readers", "the outcome in words")
_NOT_ASKED = ("no positive class",)  # the label's heading proposes one


@pytest.mark.parametrize(
    "name",
    [
        name if name in _QUICK else pytest.param(name, marks=pytest.mark.thorough)
        for name in OF_SCORES | OF_FEATURES
        if name not in _NOT_ASKED
    ],
)
def test_every_answer_can_be_taken_back(name):
    draft = _draft_with_a_doubt(name)
    for_training = name in OF_FEATURES
    if not open_questions(draft, for_training):  # its clearly right answer was taken
        held_answers(draft, [])[draft.taken[0].taken]()
    doubt = open_questions(draft, for_training)[0]
    before = draft.opened.project
    for answer in doubt.answers:
        draft.answer(doubt, answer)
        assert draft.opened.project != before
        (undo,) = held_answers(draft, []).values()
        undo()
        assert draft.opened.project == before and open_questions(draft, for_training)[0] == doubt


def test_taking_an_answer_back_keeps_what_was_chosen_since():
    draft = _draft_with_a_doubt("pending")
    (doubt,) = open_questions(draft, for_training=False)
    draft.answer(doubt, next(answer for answer in doubt.answers if answer.text == "They are positive"))
    choose(draft, "s", LOW)
    (undo,) = held_answers(draft, []).values()
    undo()
    assert (draft.columns.positive, draft.columns.lower) == ("yes", ("s",))
