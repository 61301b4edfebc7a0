"""Tables that read well but mean something else get a note, and clean ones get none."""

import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from rarity_core.data.columns import repeated_id
from rarity_core.data.dataset import FeatureRoles, dataset_of
from rarity_core.data.reading import from_frame, read_table
from rarity_core.data.samples import samples
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import analyse
from rarity_core.evaluation.proposal import propose_roles
from tests.helpers import blobs

RATINGS = pd.DataFrame({"y": [0] * 5 + [1] * 5, "s": [1, 2, 3, 4, 5] * 2})
COUNTS = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33]


def notes_of(frame, scores=("s",), label="y", **roles):
    return {note.code: note.text for note in analyse(from_frame(frame), Roles(label, scores, **roles)).notes}


@pytest.mark.parametrize("key", samples())
def test_the_samples_raise_no_doubt(key):
    sample = samples()[key]
    table = sample.table()
    notes = []
    if sample.roles.scores:
        notes += analyse(table, sample.roles).notes
    if sample.has_features:
        notes += dataset_of(table, FeatureRoles(sample.roles.label, sample.roles.positive)).notes
    assert {note.code for note in notes} <= {"rows_dropped", "one_against_rest"}


@pytest.mark.parametrize("name", ["patients", "Freq", "n", "wt", "Hastalar"])
def test_undeclared_counts_are_named_and_proposed(name):
    frame = RATINGS.assign(**{name: COUNTS})
    assert f'"{name}"' in notes_of(frame)["undeclared_counts"]
    assert not notes_of(frame, count=name)
    assert propose_roles(from_frame(frame), "y") == Roles("y", ("s",), "1", count=name)


def test_an_age_beside_a_score_is_no_count():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"y": [0, 1] * 10, "s": rng.random(20), "weight": rng.integers(50, 99, 20)})
    assert "undeclared_counts" not in notes_of(frame)


def test_a_pasted_contingency_table_is_named():
    table = read_table(b"\tDisease\tNo disease\nTest +\t40\t10\nTest -\t5\t45\n", "pasted")
    assert "undeclared_counts" in [note.code for note in analyse(table, propose_roles(table)).notes]


def test_the_weight_of_an_spss_file_is_named(tmp_path):
    frame = blobs().assign(town="a name of twenty bytes", w=1.5)
    pyreadstat.write_sav(frame[["town", "y", "w", "x0"]], tmp_path / "file")
    content = bytearray((tmp_path / "file").read_bytes())
    assert read_table(bytes(content), "data").stated.weight is None
    content[76:80] = struct.pack("<i", 5)  # the town takes three places of 8 bytes, and the label one
    (note,) = analyse(read_table(bytes(content), "data"), Roles("y", ("x0",))).notes
    assert 'weights its cases by "w"' in note.text


def predictions():
    rng = np.random.default_rng(0)
    truth = rng.random(200) < 0.2
    risk = 1 / (1 + np.exp(2.5 - 3 * truth - rng.normal(size=200)))
    return truth, risk


@pytest.mark.parametrize(
    ("names", "classes", "scale"),
    [
        (("prediction_label", "prediction_score"), (0, 1), 1),
        (("predicted", "prediction"), ("1:no", "2:yes"), 1),
        (("answer", "confidence"), ("well", "ill"), 100),
    ],
)
def test_confidence_in_the_predicted_class_is_named_and_never_to_be_flipped(names, classes, scale):
    truth, risk = predictions()
    predicted, score = names
    frame = pd.DataFrame({"y": np.take(classes, truth), predicted: np.take(classes, risk > 0.5)})
    notes = notes_of(frame.assign(**{score: scale * np.maximum(risk, 1 - risk)}), (score,), positive=str(classes[1]))
    assert list(notes) == ["confidence_score"] and f'"{predicted}"' in notes["confidence_score"]
    assert not notes_of(frame.assign(**{score: scale * risk}), (score,), positive=str(classes[1]))


def test_a_high_probability_is_no_confidence():
    truth, risk = predictions()
    frame = pd.DataFrame({"y": truth, "pred": risk > 0.4, "smoker": [True, False] * 100, "score": 0.5 + risk / 2})
    assert not notes_of(frame, ("score",))


@pytest.mark.parametrize(("code", "is_noted"), [(999, True), (9999, True), (-1, True), (-99, True), (99, False)])
def test_a_code_far_from_the_other_values_is_named(code, is_noted):
    frame = pd.DataFrame({"y": [0] * 40 + [1] * 40, "s": [*np.linspace(20, 94, 76), *[code] * 4]})
    features = dataset_of(from_frame(frame), FeatureRoles("y"))
    for notes in (notes_of(frame), {note.code: note.text for note in features.notes}):
        assert (f"{code} in 4 rows" in notes.get("suspected_missing_code", "")) == is_noted


@pytest.mark.parametrize(
    ("name", "values", "repeats"),
    [
        ("patient_id", np.arange(200) // 2, True),
        ("Patient", np.arange(200) // 4, True),
        ("subjectID", np.arange(200) // 50, True),
        ("customer_id", np.arange(200) // 3, True),
        ("customer_id", [*range(199), 0], False),
        ("branch_id", np.arange(200) % 4, False),
        ("fold_id", np.arange(200) % 20, False),
    ],
)
def test_only_an_id_with_many_repeats_is_named(name, values, repeats):
    frame = blobs().assign(**{name: values})
    assert repeated_id(from_frame(frame)) == (name if repeats else None)
    assert ("too narrow" in notes_of(frame, ("x0",)).get("repeated_ids", "")) == repeats


@pytest.mark.parametrize("heading", ["", "Unnamed: 0", "Unnamed: 0.1", "index", "level_0", "X", "...1", "rownames"])
def test_a_saved_index_that_repeats_is_no_feature(heading):
    rng = np.random.default_rng(0)
    frame = blobs().set_axis(rng.permutation([*range(30), *range(170)])).rename_axis(heading)
    for content in (frame.to_csv().encode(), frame.rename_axis(heading or None).to_parquet()):
        assert dataset_of(read_table(content, "data"), FeatureRoles("y")).features == ("x0", "x1", "x2")


def test_numbers_that_the_source_calls_categories_are_categories():
    frame = pd.DataFrame({"y": [0, 1] * 3, "ward": pd.Categorical([3, 1, 2] * 2)})
    arff = (
        b"@relation r\n@attribute y {0,1}\n@attribute ward {1,2,3}\n@data\n"
        + frame.to_csv(header=False, index=False).encode()
    )
    for table in (from_frame(frame), read_table(frame.to_parquet(), "data"), read_table(arff, "data")):
        assert dataset_of(table, FeatureRoles("y")).categories == {"ward": ("3", "1", "2")}
        assert dataset_of(table, FeatureRoles("y", numeric=("ward",))).x[:3, 0].tolist() == [3, 1, 2]


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y %H:%M", "%d.%m.%y", "%Y-%m", "%b %Y", "%d%b%Y", "%B %d, %Y"])
def test_dates_are_left_out_unless_declared_categorical(form):
    table = from_frame(blobs().assign(seen=pd.date_range("2024-01-20", periods=20).repeat(10).strftime(form)))
    dataset = dataset_of(table, FeatureRoles("y"))
    assert "seen" not in dataset.features and [note.code for note in dataset.notes] == ["date_columns"]
    assert "seen" in dataset_of(table, FeatureRoles("y", categorical=("seen",))).categories
