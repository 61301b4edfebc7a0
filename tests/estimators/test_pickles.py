"""Estimators that version 0.1.0 pickled still load, and give the answers that they gave then."""

import gzip
import pickle
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules

import numpy as np
import pytest
import sklearn
from packaging.version import Version

from rarity_core import estimators, methods
from rarity_core.methods.moved import MOVED
from tests.estimators.pickled import X, answer

STORED = pickle.loads(gzip.decompress(Path(__file__).with_name("pickled-0.1.0.gz").read_bytes()))
MENDED = {"BalanceCascade", "TreeNeighbours"}  # their scores were wrong in 0.1.0

needs_its_scikit_learn = pytest.mark.skipif(
    Version(sklearn.__version__) < Version(STORED["scikit-learn"]), reason="A newer scikit-learn made these pickles."
)


def in_a_fresh_process(code, given=b""):
    return subprocess.run([sys.executable, "-c", code], input=given, capture_output=True, check=True).stdout.decode()


def test_every_estimator_of_that_version_is_still_public():
    assert len(STORED["pickles"]) == 50
    assert set(STORED["pickles"]) <= set(estimators.__all__)


@needs_its_scikit_learn
@pytest.mark.parametrize("name", sorted(set(STORED["pickles"]) - MENDED))
def test_it_gives_the_same_answers(name):
    assert answer(pickle.loads(STORED["pickles"][name])) == pytest.approx(np.array(STORED["answers"][name]))


@needs_its_scikit_learn
def test_the_cascade_no_longer_subtracts_its_thresholds():
    model = pickle.loads(STORED["pickles"]["BalanceCascade"])
    assert answer(model) == pytest.approx(np.array(STORED["answers"]["BalanceCascade"]) + sum(model.thresholds_))


@needs_its_scikit_learn
def test_the_tree_with_neighbours_decides_as_it_did():
    model = pickle.loads(STORED["pickles"]["TreeNeighbours"])
    assert (model.predict(X) == np.argmax(STORED["answers"]["TreeNeighbours"], axis=1)).all()


@needs_its_scikit_learn
def test_a_pickle_loads_before_anything_of_ours_is_imported():
    code = "import pickle, sys; print(type(pickle.load(sys.stdin.buffer)).__name__)"
    assert in_a_fresh_process(code, STORED["pickles"]["RareBoost"]).strip() == "RareBoost"


def test_no_former_module_hides_a_present_one():
    assert not set(MOVED) & {module.name for module in iter_modules(methods.__path__)}


def test_every_successor_exists():
    assert all(find_spec(f"rarity_core.estimators.{name}") for names in MOVED.values() for name in names)


def test_the_former_modules_do_not_load_scikit_learn():
    code = "import inspect, sys, rarity_core.methods; inspect.stack(); print('sklearn' in sys.modules)"
    assert in_a_fresh_process(code).strip() == "False"
