"""A user's knowledge, and combinations of methods."""

import io
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.feature_selection import SelectKBest, r_regression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.preprocessing import StandardScaler

from rarity_core.comparison.inspection.selected_features import feature_choice
from rarity_core.comparison.run import Run
from rarity_core.estimators.domain_knowledge.derived_features import DerivedFeatures
from rarity_core.messages import InputError
from rarity_core.methods.choice import choices_of
from rarity_core.methods.knowledge import knowledge_of
from rarity_core.parallel.pool import InProcess
from rarity_core.report.script import script_archive
from tests.helpers import blobs, compared, mixed, protocol_for

NAMES = ["weight (kg)", "weight", "log", "c0", "2", "boy-ölçüsü"]
BODY = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (60, 6)), columns=NAMES).assign(y=np.arange(60) % 3 == 0)
BODY["ward"] = np.where(np.arange(60) % 2, "east", "west")


def with_knowledge(frame, derive=(), rises=(), falls=(), **plan):
    protocol = protocol_for(frame, **plan)
    choices = choices_of([], None, knowledge_of(protocol.dataset, derive, rises, falls))
    return Run(protocol, choices, InProcess()).comparison().method_results


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("bmi = weight (kg) / boy-ölçüsü²", BODY["weight (kg)"] / BODY["boy-ölçüsü"] ** 2),
        ("-weight^2 × 1e2 − c0", -(BODY.weight**2) * 100 - BODY.c0),
        ("log(log) + 2 * `2`", np.log(BODY["log"]) + 2 * BODY["2"]),
    ],
)
def test_formulas_as_people_write_them(formula, expected):
    dataset = protocol_for(BODY).dataset
    derived = DerivedFeatures(knowledge_of(dataset, [formula], (), ()).formulas).transform(dataset.x)
    assert derived[:, 0] == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("wieght * 2", 'Did you mean "weight"'),
        ("c1 + 1", "no numeric feature"),
        ("ward + 1", "categorical"),
        ("y * weight", "no numeric feature"),
        ("weight * 0,5", "decimal point"),
        ("open(weight)", "not arithmetic"),
        ("weight / 0", "no finite value"),
        ("weight + " * 99, "at most"),
    ],
)
def test_what_is_not_arithmetic_on_features_is_refused(formula, words):
    with pytest.raises(InputError, match=words):
        knowledge_of(protocol_for(BODY).dataset, [formula], (), ())


def test_any_text_gives_a_feature_or_a_message():
    dataset, rng, taken = protocol_for(BODY).dataset, np.random.default_rng(0), 0
    pieces = [*NAMES, *"+-*/^()`=.,[]' 0_\\\0", "9e999", "sqrt(", "__import__", "lambda:", "weight.real", "9" * 200]
    for _ in range(2000):
        try:
            taken += knowledge_of(dataset, ["".join(rng.choice(pieces, rng.integers(1, 6)))], (), ()) is not None
        except InputError as error:
            assert str(error)
    assert 50 < taken < 1000


def test_a_derived_feature_lets_a_line_learn_a_product_and_the_script_reproduces_it(tmp_path, capsys):
    frame = blobs(gap=0).assign(y=lambda rows: rows.x0 * rows.x1 > 0.6)
    without, known = with_knowledge(frame, ["both = x0 * x1"])
    assert without.estimate("auc").value < 0.7 and known.estimate("auc").value > 0.98
    zipfile.ZipFile(io.BytesIO(script_archive(known))).extractall(tmp_path)
    runpy.run_path(str(tmp_path / "pipeline.py"))
    assert f"AUC {known.estimate('auc').value:.6f}" in capsys.readouterr().out


@pytest.mark.parametrize("learner", ["tree", "boosted_trees"])
def test_a_stated_direction_is_honoured(learner):
    protocol = protocol_for(mixed(positives=80, gap=0.5), learner=learner)
    data, line = protocol.dataset, np.linspace(-3, 3, 50)
    free, held = choices_of([], None, knowledge_of(data, ["x0 + x1"], (), ["x2"]))
    rows = np.repeat(data.x[:30], 50, axis=0)
    rows[:, 2] = np.tile(line, 30)
    rises = [
        np.diff(choice.pipeline(protocol.context()).fit(data.x, data.y).predict_proba(rows)[:, 1].reshape(30, 50)).max()
        for choice in (free, held)
    ]
    assert rises[0] > 0 >= rises[1]


def test_a_learner_that_cannot_honour_a_direction_says_so():
    assert with_knowledge(blobs(), rises=["x0"])[1].status == "skipped"
    assert [note.code for note in with_knowledge(blobs(), ["x0 * x1"], ["x0"])[1].notes] == ["directions_ignored"]


def test_a_combination_is_the_plain_pipeline_of_its_parts():
    frame = blobs(features=2, gap=2.5).assign(noise=np.random.default_rng(1).normal(size=200))
    settings = {"select_correlation.features": 2, "smote.ratio": 0.5}
    result = compared(frame, ["class_weight+smote+select_correlation"], settings).method_results[1]
    plain = make_pipeline(
        StandardScaler(),
        SelectKBest(lambda x, y: np.abs(r_regression(x, y)), k=2),
        SMOTE(sampling_strategy=0.5, random_state=0),
        LogisticRegression(class_weight="balanced"),
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    expected = cross_val_score(plain, frame.drop(columns="y"), frame.y, cv=folds, scoring="neg_brier_score")
    assert result.key == "select_correlation+smote+class_weight" and result.per_fold("brier") == pytest.approx(
        -expected
    )
    choice = feature_choice(result)
    assert choice.agreement == 1 and choice.table.set_index("feature").kept.to_dict() == {"x0": 5, "x1": 5, "noise": 0}
    with pytest.raises(InputError, match="cannot be combined"):
        choices_of(["smote+tomek"])


def test_a_formula_can_use_an_earlier_one_and_says_where_it_has_no_value():
    dataset = protocol_for(BODY).dataset
    known = knowledge_of(dataset, ["excess = weight - 1.5", "root = sqrt(excess * 2)"], (), ())
    derived = DerivedFeatures(known.formulas).transform(dataset.x)
    assert derived[:, 1] == pytest.approx(((2 * BODY.weight - 3) ** 0.5).to_numpy(), nan_ok=True)
    assert [f"in {(BODY.weight < 1.5).mean():.0%} of the rows" in note.text for note in known.notes] == [True]
    with pytest.raises(InputError, match="too long"):
        knowledge_of(dataset, ["a0 = weight", *(f"a{n + 1} = a{n} * a{n}" for n in range(40))], (), ())


def test_nothing_is_tuned_on_rows_that_a_sampler_made():
    keys = ["random_over+adac2_genetic", "select_wrapper+smotenc", "select_signed+smote", "tomek+threshold_moving"]
    assert [item.status for item in compared(mixed(), keys, folds=2).method_results[1:]] == [
        "skipped",
        "skipped",
        "ok",
        "ok",
    ]
