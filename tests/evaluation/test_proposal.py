import numpy as np
import pandas as pd
import pytest

from rarity_core.data.reading import from_frame
from rarity_core.data.samples import samples
from rarity_core.data.scores import Roles
from rarity_core.evaluation.proposal import propose_roles


@pytest.mark.parametrize("key", samples())
def test_a_sample_s_label_and_count_are_proposed(key):
    proposed, known = propose_roles(samples()[key].table()), samples()[key].roles
    assert (proposed.label, proposed.count) == (known.label, known.count)


def test_predictions_beat_ids_and_predicted_classes():
    rng = np.random.default_rng(0)
    truth = rng.random(50) < 0.3
    columns = {"id": range(50), "y_true": truth, "y_prob": rng.random(50), "age": rng.integers(20, 80, 50)}
    frame = pd.DataFrame({**columns, "y_pred": rng.integers(0, 2, 50)})
    assert propose_roles(from_frame(frame)) == Roles("y_true", ("y_prob", "y_pred"), "True")


def test_the_rarer_class_is_proposed_and_a_copy_of_the_outcome_is_not():
    rng = np.random.default_rng(0)
    poor = rng.random(80) < 0.3
    frame = pd.DataFrame(
        {
            "grade": np.where(poor, 1, 4) + rng.integers(0, 2, 80),
            "outcome": np.where(poor, "Poor", "Good"),
            "sex": rng.choice(["F", "M"], 80),
            "marker": rng.normal(-1.0 * poor),
        }
    )
    assert propose_roles(from_frame(frame)) == Roles("outcome", ("marker",), "Poor")


def test_a_stage_called_n_is_no_count_and_unknown_is_no_positive_class():
    frame = pd.DataFrame({"outcome": ["yes", "no", "no", "yes", "no", "unknown"] * 2, "N": [0, 1, 2] * 4, "score": 1.5})
    roles = propose_roles(from_frame(frame))
    assert (roles.count, roles.positive) == (None, "yes")


def test_a_row_of_totals_and_an_even_split_do_not_mislead_the_proposal():
    died = [1, 0, 0, 0] * 5
    assert propose_roles(from_frame(pd.DataFrame({"died": [*died, 5], "crp": np.arange(21) * 1.5}))).positive == "1"
    assert propose_roles(from_frame(pd.DataFrame({"y": ["Benign", "Malignant"] * 3, "s": 1.5}))).positive == "Malignant"


@pytest.mark.parametrize(
    ("classes", "headings"),
    [
        (["benign", "borderline", "malignant"], ["p_benign", "p_borderline", "p_malignant"]),
        (["no MI", "MI"], ["prob no MI", "prob MI"]),
        ([0, 1], ["p0", "p1"]),
    ],
)
def test_only_the_positive_class_s_probability_is_proposed(classes, headings):
    risks = np.random.default_rng(0).dirichlet(np.ones(len(classes)), 41)
    frame = pd.DataFrame(risks, columns=headings).assign(diagnosis=np.resize(classes, 41))
    assert propose_roles(from_frame(frame)).scores == (headings[-1],)


def test_numbered_models_are_not_taken_for_classes():
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 2))).add_prefix("model_").assign(y=[0, 1] * 20)
    assert propose_roles(from_frame(frame)).scores == ("model_0", "model_1")


def test_an_outcome_with_one_class_is_still_the_label():
    frame = pd.DataFrame({"sex": ["F", "M"] * 5, "smoker": [0, 1] * 5, "disease": 1, "score": np.arange(10) / 10})
    assert propose_roles(from_frame(frame)).label == "disease"
    assert propose_roles(from_frame(frame.rename(columns={"disease": "status"}))).label == "smoker"


def test_a_result_in_words_is_the_score_of_a_table_of_counts():
    frame = pd.DataFrame({"disease": [1, 1, 0, 0], "test": ["positive", "negative"] * 2, "total": [40, 5, 10, 45]})
    assert propose_roles(from_frame(frame)) == Roles("disease", ("test",), "1", count="total")
