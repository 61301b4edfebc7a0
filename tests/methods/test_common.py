"""What every method in the catalogue must pass."""

import warnings
from itertools import groupby

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

from rarity_core import estimators
from rarity_core.comparison.fitting import fit_fold, guarded
from rarity_core.estimators.sampling import cleaning
from rarity_core.methods.catalogue import METHODS, basic_samplers
from rarity_core.methods.choice import choices_of
from rarity_core.methods.families import FAMILIES
from rarity_core.methods.method import InapplicableError
from rarity_core.parallel.pool import Failure
from tests.helpers import blobs, mixed, protocol_for

# Small budgets, by the parameter's key, keep this suite quick.
QUICK = {"rounds": 4, "members": 3, "generations": 2, "population": 6, "steps": 60, "evaluations": 150, "epochs": 15}
each_method = pytest.mark.parametrize("key", METHODS)


def pipeline_of(key, protocol):
    own = {f"{key}.{item.key}": QUICK[item.key] for item in METHODS[key].parameters if item.key in QUICK}
    return choices_of([key], own)[-1].pipeline(protocol.context())


def first_fold(key, protocol):
    data = protocol.dataset
    return guarded(fit_fold, pipeline_of(key, protocol), data.x, data.y, protocol.tests[0])


def categories_for(key, frame):
    numbers = {name: np.where(frame[name] > 0.5, "high", "low") for name in ("x0", "x1", "x2")}
    return frame.assign(**numbers) if key == "smoten" else frame


def written_here(key):
    parts = pipeline_of(key, protocol_for(categories_for(key, mixed())))
    if METHODS[key].wrapper:  # around a plain learner, since the pipeline in it is made for these columns
        return [parts[-1].set_params(estimator=LogisticRegression())]
    own = (step for _, step in parts.steps if type(step).__module__.startswith("rarity_core"))
    return [step for step in own if type(step).__module__ != cleaning.__name__]  # those only speed the library up


@each_method
def test_no_held_out_row_reaches_a_fit_and_the_seed_fixes_the_result(key):
    """Had any step learned from the held-out rows, spoiling all but two of them would change those two's scores."""
    protocol = protocol_for(categories_for(key, mixed(positives=24, negatives=76)))
    data, test, pipeline = protocol.dataset, protocol.tests[0], pipeline_of(key, protocol)
    x, y = data.x.copy(), data.y.copy()
    x[test[2:]], y[test] = 77, 1 - y[test]
    with warnings.catch_warnings(action="ignore"):
        clean, spoiled = fit_fold(pipeline, data.x, data.y, test), fit_fold(pipeline, x, y, test)
    assert clean.scores[:2] == pytest.approx(spoiled.scores[:2], abs=1e-9)
    assert (clean.flagged[:2] == spoiled.flagged[:2]).all() and clean.trained_on == spoiled.trained_on


@pytest.mark.thorough
@each_method
@pytest.mark.parametrize("sizes", [(40, 260), (260, 40)], ids=["rare positives", "rare negatives"])
def test_it_ranks_an_easy_sample_well(key, sizes):
    protocol = protocol_for(categories_for(key, mixed(positives=sizes[0], negatives=sizes[1], gap=3.2)), folds=3)
    fit = first_fold(key, protocol)
    assert not isinstance(fit, Failure), fit
    assert roc_auc_score(protocol.dataset.y[protocol.tests[0]], fit.scores) > 0.75


AWKWARD = {
    "three positives": blobs(3, 60),
    "duplicates": blobs(4, 8).loc[np.repeat(np.arange(12), 6)],
    "nearly constant columns": blobs(12, 60).assign(x1=np.arange(72) == 1, x2=1.0 * (np.arange(72) == 0)),
    "separated classes": blobs(12, 60, gap=40),
    "one feature": blobs(12, 60, features=1),
}


@pytest.mark.thorough
@each_method
def test_awkward_data_give_finite_scores_or_a_reason(key):
    for name, frame in AWKWARD.items():
        try:
            fit = first_fold(key, protocol_for(frame, folds=3))
        except InapplicableError:
            assert key in ("smotenc", "smoten") or name in ("three positives", "one feature")
            continue
        if isinstance(fit, Failure):  # only the library's samplers may refuse
            assert METHODS[key] in basic_samplers.METHODS and "Error" not in fit.reason, (name, fit)
        else:
            assert np.isfinite(fit.scores).all(), name


@pytest.mark.thorough
@each_method
def test_what_is_written_here_passes_scikit_learn_s_checks(key):
    method = METHODS[key]
    assert (
        method.explanation
        and method.citation
        and (method.choices or method.fidelity == "library" or not written_here(key))
    )
    for estimator in written_here(key):
        if hasattr(estimator, "fit_resample"):
            frame = blobs()
            given = frame[["x0", "x1", "x2"]].assign(colour=np.arange(len(frame)) % 2)
            x, y = clone(estimator).fit_resample(given, frame.y.map({0: "no", 1: "yes"}))
            assert list(x.columns) == list(given.columns) and set(y) == {"no", "yes"} and len(x) == len(y)
        else:
            with warnings.catch_warnings(action="ignore"):
                check_estimator(estimator, legacy=True, expected_failed_checks=EXPECTED.get(key))


def test_what_is_written_here_is_public():
    kinds = {type(estimator) for key in METHODS for estimator in written_here(key)}
    assert {kind.__name__ for kind in kinds if getattr(estimators, kind.__name__, None) is not kind} == set()


# Its threshold is not 0.5, by design, while its probabilities stay the learner's.
_MOVED = dict.fromkeys(("check_classifiers_train", "check_decision_proba_consistency"), "the threshold is moved")
EXPECTED = {"threshold_moving": _MOVED, "recalibrate": _MOVED}


def test_the_catalogue_lists_the_families_in_the_survey_s_order():
    listed = [family for family, _ in groupby(method.family for method in METHODS.values())]
    assert listed == ["Baseline", *(family for family in FAMILIES if family != "Domain knowledge")]
