import os
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

import psutil
import pytest
from imblearn.pipeline import Pipeline
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import GaussianNB

import rarity_core as rl
from rarity_core.comparison.fitting import fit_fold, guarded
from rarity_core.comparison.run import Run, slow_notes
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.forecast import Forecast
from rarity_core.parallel.jobs import workers_for
from rarity_core.parallel.pool import Failure, InProcess, Workers
from tests.helpers import blobs, comes_true, mixed, protocol_for


@pytest.fixture(scope="module")
def workers():
    with closing(Workers(1)) as pool:
        pool.most_spares = 0
        yield pool


@pytest.mark.thorough
def test_cancel_stops_a_call_that_is_running(workers):
    job = workers.submit({"pid": os.getpid, "sleep": partial(time.sleep, 600), "never": os.getpid})
    while "pid" not in job.results:
        job.wait(0.05)
    job.wait(0.2)
    job.cancel()
    later = workers.submit({"pid": os.getpid})
    assert later.wait(120) and later.results["pid"] != job.results["pid"]
    assert list(job.results) == ["pid"]


@pytest.mark.thorough
def test_a_process_that_dies_fails_only_its_own_call(workers):
    job = workers.submit({"dies": partial(os._exit, 1), "lives": partial(abs, -2)})
    assert job.wait(120) and isinstance(job.results["dies"], Failure) and job.results["lives"] == 2


def test_a_call_whose_worker_is_killed_is_made_again(workers, tmp_path):
    mark = str(tmp_path / "begun")
    code = f"import os, time\nif not os.path.exists({mark!r}):\n    open({mark!r}, 'w').close()\n    time.sleep(600)"
    job = workers.submit({"pid": os.getpid, "long": partial(exec, code, {})})
    while not (tmp_path / "begun").exists():
        job.wait(0.05)
    psutil.Process(job.results["pid"]).kill()
    assert job.wait(120) and job.results["long"] is None


def test_fits_in_two_threads_each_report_their_own_convergence():
    first_began, second_began, first_ended = (threading.Event() for _ in range(3))

    class First(GaussianNB):
        def fit(self, x, y):
            first_began.set()
            second_began.wait(60)
            warnings.warn("Out of iterations.", ConvergenceWarning, stacklevel=1)
            return super().fit(x, y)

    class Second(GaussianNB):
        def fit(self, x, y):
            second_began.set()
            first_ended.wait(60)
            return super().fit(x, y)

    protocol = protocol_for(blobs())
    rows = (protocol.dataset.x, protocol.dataset.y, protocol.tests[0])
    filters = list(warnings.filters)
    with ThreadPoolExecutor(2) as threads:
        first = threads.submit(guarded, fit_fold, Pipeline([("model", First())]), *rows)
        first.add_done_callback(lambda _: first_ended.set())
        first_began.wait(60)
        second = threads.submit(guarded, fit_fold, Pipeline([("model", Second())]), *rows)
    assert [[note.code for note in fit.result().remarks] for fit in (first, second)] == [["not_converged"], []]
    assert warnings.filters == filters


def test_adding_a_method_fits_only_that_method():
    protocol = protocol_for(blobs())
    first = Run(protocol, choices_of(["smote"]), InProcess())
    second = Run(protocol, choices_of(["smote", "tomek"]), InProcess(), [first.comparison()])
    assert second.job.total == 5 and len(second.comparison().fitted) == 3
    assert Run(protocol, choices_of(["smote"], {"neighbours": 3}), InProcess(), [second.comparison()]).job.total == 5
    assert Run(protocol_for(blobs(), seed=1), choices_of(["smote"]), InProcess(), [second.comparison()]).job.total == 10


@pytest.mark.thorough
def test_the_number_of_workers_changes_nothing():
    one, two = (rl.compare(mixed(), label="y", learner="tree", repeats=1, jobs=jobs) for jobs in (1, 2))
    assert one.to_dict() == two.to_dict() and one.held_out().equals(two.held_out())
    for kind in ("roc", "log_roc", "precision_recall", "gains", "calibration"):
        assert rl.plot(one, kind).data


def test_a_slow_method_says_so_before_it_starts():
    frame = blobs(500, 99_500, features=20)
    notes = slow_notes(protocol_for(frame), choices_of(["smote", "svm_smote"]))
    assert [note.text.split(" will")[0] for note in notes] == ["SVM-SMOTE"]


def test_jobs_take_turns_and_know_their_place(workers):
    blocker = workers.submit({"sleep": partial(time.sleep, 600)})
    while blocker._waiting:
        blocker.wait(0.01)
    long, short = (workers.submit(dict.fromkeys(range(calls), time.monotonic_ns)) for calls in (6, 2))
    assert "2 runs take turns, and this one is number 2" in long.progress[1]
    blocker.cancel()
    assert long.wait(120) and max(short.results.values()) < long.results[1]


@pytest.mark.thorough
def test_a_small_job_ends_while_a_long_call_holds_every_worker():
    with closing(Workers(1)) as pool:
        long = pool.submit({"sleep": partial(time.sleep, 600)})
        while long._waiting:
            long.wait(0.01)
        small = pool.submit(dict.fromkeys(range(3), os.getpid))
        assert small.wait(120) and not long.done
        (spare,) = set(small.results.values())
        with suppress(psutil.NoSuchProcess):
            psutil.Process(spare).wait(30)  # raises if the spare stays


def test_the_forecast_corrects_its_guesses_by_what_it_has_measured():
    forecast = Forecast({(kind, fold): kind for kind in "ab" for fold in range(5)}, {"a": 1, "b": 10})
    assert forecast.seconds_left() is None
    forecast.record(("a", 0), 3)
    forecast.record(("a", 1), 3)
    assert forecast.seconds_left() == 3 * 3 + 5 * 30
    forecast.record(("b", 0), 8)
    assert forecast.seconds_left() == 3 * 3 + 4 * 8


@pytest.mark.thorough
def test_no_worker_outlives_a_parent_that_is_killed():
    code = "import time, functools as f, rarity_core.parallel.pool as w\n"
    code += "pool = w.Workers(1); pool.submit({0: int}).wait()\n"
    code += "pool.submit({0: f.partial(time.sleep, 600)}); print(); input()"
    with subprocess.Popen([sys.executable, "-u", "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
    with suppress(psutil.NoSuchProcess):
        assert comes_true(lambda: child.status() == psutil.STATUS_ZOMBIE)  # ended, where nothing collects orphans


def test_minus_one_means_all_cores_and_the_default_is_at_most_eight(monkeypatch):
    monkeypatch.setattr("rarity_core.parallel.pool.cpu_count", lambda: 12)
    monkeypatch.setattr("rarity_core.parallel.jobs.cpu_count", lambda: 12)
    assert [workers_for(None, jobs).count for jobs in (-1, None, 3)] == [12, 8, 3]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="This system cannot limit a process to one core.")
def test_the_default_counts_only_the_cores_that_this_process_may_use():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert Workers().count == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.parametrize("jobs", [0, -2, 1.5, "two", True, 100_000])
def test_a_senseless_number_of_jobs_is_refused_before_the_file_is_read(jobs):
    with pytest.raises(rl.InputError, match=r"-1 for all cores|jobs takes a"):
        rl.compare("nowhere.csv", label="y", jobs=jobs)
