import pickle
import sys
from dataclasses import replace

import joblib
import pytest

from rarity_core.comparison import run
from rarity_core.data.reading import isolated
from rarity_core.estimators.shared import best_of
from rarity_core.estimators.shared.tuning import inner_folds
from rarity_core.methods.learners import LEARNERS
from rarity_core.project import data_file
from tests.laws.pairs import RUNS
from tests.laws.study import Study
from tests.laws.ways_in import in_python, outcome_bytes

_OUTCOMES = {}
_FEWER = {"RESAMPLES": 20, "_BATCH": 20, "CHOICES": 20, "DRAWS": 100, "_RESAMPLED_ROWS": 1, "MOST_CUTOFFS": 4}
_REMEMBERED = {}


def _remembering(function):
    """Most laws read the same workbook and fit on the same rows, which is slow. Equal calls are made once."""

    def call(*arguments, **keywords):
        key = joblib.hash((function.__qualname__, arguments, keywords))
        if key not in _REMEMBERED:
            _REMEMBERED[key] = pickle.dumps(function(*arguments, **keywords))
        return pickle.loads(_REMEMBERED[key])

    return call


@pytest.fixture(autouse=True)
def quick(tmp_path, monkeypatch, in_process):
    """No law depends on the number of resamples, cut-offs, inner folds or settings to tune, or on any drawing."""
    monkeypatch.chdir(tmp_path)
    for module in [module for name, module in sys.modules.items() if name.startswith("rarity_core.inference")]:
        for name in _FEWER.keys() & vars(module):
            monkeypatch.setattr(module, name, _FEWER[name])
    for key in ("logistic", "tree"):
        monkeypatch.setitem(LEARNERS, key, replace(LEARNERS[key], grid=LEARNERS[key].grid[-1:]))
    monkeypatch.setattr(best_of, "inner_folds", lambda y, folds, *others: inner_folds(y, 2, *others)[-1:])
    monkeypatch.setattr(run, "fit_fold", _remembering(run.fit_fold))
    monkeypatch.setattr(isolated, "call", _remembering(isolated.call))
    monkeypatch.setattr(data_file, "read_table", _remembering(data_file.read_table))
    monkeypatch.setattr("rarity_core.report.outputs.report_bytes", outcome_bytes)
    monkeypatch.setattr("rarity_core.ui.data.confirming.start_unless_slow", lambda opened: None)


def pytest_generate_tests(metafunc):
    """A test that takes `study` is tried on each of the runs that hold all pairs.

    `make test` tries a law on every eighth run, and `make test-thorough` on the others.
    """
    if "study" not in metafunc.fixturenames:
        return
    applies = getattr(metafunc.function, "applies", lambda command, names: True)
    runs_again = metafunc.module.__name__.endswith(("test_ways_in", "test_same_data"))
    runs = [(number, command, names) for number, (command, names) in enumerate(RUNS) if applies(command, set(names))]
    assert runs, "The law applies to no run."
    params = [
        pytest.param(
            (command, names),
            id=f"{command}-{number}",
            marks=[pytest.mark.thorough] if runs_again and place % 8 != 1 else [],
        )
        for place, (number, command, names) in enumerate(runs)
    ]
    metafunc.parametrize("study", params, indirect=True)


@pytest.fixture
def study(request):
    study = Study.of(*request.param)
    print(study.keywords)
    return study


@pytest.fixture
def outcome(study):
    """In Python. Every law compares with it."""
    key = (study.command, study.names)
    if key not in _OUTCOMES:
        _OUTCOMES[key] = in_python(study.command, *study.write())
    return _OUTCOMES[key]
