"""Runs calls in the background, in processes that can be stopped in the middle of a fit.

joblib's pool cannot stop one job's calls and spare another's, and loses them all when one process dies.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count  # it respects CPU affinity and a container's quota

from rarity_core import container
from rarity_core.parallel.forecast import Forecast, duration_text

MOST_BY_DEFAULT = 8
IDLE_SECONDS = 300  # after which a process ends, and gives its memory back
PATIENCE = 1.5  # seconds without a turn, after which a job gets a spare process
_WORTH_A_FORECAST = 15  # seconds
_MEMORY_FOR_A_PROCESS = 1e9  # of a container's limit; its libraries alone take about a fifth of that
# One thread each keeps results the same for any number of workers.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

Calls = Mapping[Any, Callable[[], object]]


@dataclass(frozen=True)
class Failure:
    reason: str


class Worker(ABC):
    """A place where one call at a time runs."""

    @property
    @abstractmethod
    def is_alive(self) -> bool: ...

    @abstractmethod
    def ask(self, call: Callable[[], object]) -> object: ...

    @abstractmethod
    def kill(self) -> None:
        """From another thread: make `ask` return at once."""

    @abstractmethod
    def end(self) -> None: ...


class _Process(Worker):
    def __init__(self) -> None:
        # Streamlit can have found this package beside app.py, where a new interpreter would not look.
        paths = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "rarity_core.parallel.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(paths)},
            start_new_session=True,  # Ctrl+C is for the parent
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # and so it is on Windows
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, call: Callable[[], object]) -> object:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(call, self._process.stdin, protocol=5)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.PickleError):
            self.end()
            return Failure("Its process ended unexpectedly twice, perhaps for lack of memory.")

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass


class PoolJob:
    """Calls by key. Each one's result, or Failure, appears in `results` as it ends."""

    def __init__(self, workers: "Workers", calls: Calls, forecast: Forecast | None = None) -> None:
        self.total = len(calls)
        self.results: dict[Any, Any] = {}
        self.cancelled = False
        self._workers = workers
        self._forecast = forecast
        self._waiting = deque(calls.items())
        self._running: dict[Hashable, Worker] = {}
        self._tried_again: set[Hashable] = set()

    @property
    def done(self) -> bool:
        return self.cancelled or len(self.results) == self.total

    @property
    def progress(self) -> tuple[float, str]:
        """The share that is done, and the same in words, with whatever holds the job up."""
        with self._workers.changed:
            words = f"{len(self.results)} of {self.total} fits"
            line = [job for job in self._workers._jobs if job._waiting]
            if self._workers.waiting_for and not self.done:
                words += f"; waiting for {self._workers.waiting_for}"
            elif len(line) > 1 and self in line:
                words += f"; {len(line)} runs take turns, and this one is number {line.index(self) + 1} in line"
            elif self._forecast and (seconds := self._forecast.seconds_left()):
                seconds /= max(1, len(self._running))
                if seconds > _WORTH_A_FORECAST:
                    words += f"; about {duration_text(seconds)} left"
            return len(self.results) / max(self.total, 1), words

    def cancel(self) -> None:
        with self._workers.changed:
            if not self.done:
                self.cancelled = True
            self._waiting.clear()
            for worker in self._running.values():
                worker.kill()
            self._workers.changed.notify_all()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether the job has ended within the time."""
        with self._workers.changed:
            return self._workers.changed.wait_for(lambda: self.done, seconds)


class Workers:
    """Jobs take turns, a call at a time. While long calls hold every worker, a waiting job gets a spare process."""

    most_spares = 4

    def __init__(self, count: int | None = None) -> None:
        room = container.memory_limit() / _MEMORY_FOR_A_PROCESS
        self.count = count or max(1, int(min(cpu_count(), MOST_BY_DEFAULT, room)))
        self.waiting_for: str | None = None  # what is missing, while no call can run
        self.changed = threading.Condition()
        self._jobs: deque[PoolJob] = deque()
        self._serving = 0
        self._spares = 0
        self._busy: set[Worker] = set()
        self._closed = False

    @property
    def count_here(self) -> int:
        """The processes on this machine."""
        return self.count

    def start(self) -> None:
        """Have the processes load their libraries, ahead of the first job."""
        with self.changed:
            for _ in range(self.count - self._serving):
                self._serving += 1
                threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, calls: Calls, forecast: Forecast | None = None) -> PoolJob:
        job = PoolJob(self, calls, forecast)
        with self.changed:
            self._jobs.appendleft(job)
            self.start()
            self.changed.notify_all()
        threading.Thread(target=self._stand_by, args=(job,), daemon=True).start()
        return job

    def close(self) -> None:
        with self.changed:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            self.changed.notify_all()

    def _new_worker(self) -> Worker:
        return _Process()

    def _next_job(self) -> PoolJob | None:
        while self._jobs and not self._jobs[0]._waiting:
            self._jobs.popleft()
        return self._jobs[0] if self._jobs else None

    def _serve(self) -> None:
        worker = self._new_worker()
        while self._serve_one(worker):
            if not worker.is_alive and not self._closed:
                worker.end()
                worker = self._new_worker()
        worker.end()

    def _serve_one(self, worker: Worker) -> bool:
        """False when this worker should end. On return no reference to a visitor's data is left here."""
        with self.changed:
            self.changed.wait_for(lambda: self._closed or self._next_job(), IDLE_SECONDS)
            if self._closed or not (job := self._next_job()):
                self._serving -= 1
                return False
            if not worker.is_alive:
                return True
            self._jobs.rotate(-1)
            key, call = self._take_call(job, worker)
        self._make_call(job, worker, key, call)
        return True

    def _take_call(self, job: PoolJob, worker: Worker) -> tuple[Hashable, Callable[[], object]]:
        key, call = job._waiting.popleft()
        job._running[key] = worker
        self._busy.add(worker)
        return key, call

    def _make_call(self, job: PoolJob, worker: Worker, key: Hashable, call: Callable[[], object]) -> None:
        """A call that is lost with its worker gets one more try. If it ends that worker too, it is the cause."""
        start = time.monotonic()
        result = worker.ask(call)
        is_lost = isinstance(result, Failure) and not worker.is_alive
        with self.changed:
            self._busy.remove(job._running.pop(key))
            if is_lost and not (job.cancelled or self._closed or key in job._tried_again):
                job._tried_again.add(key)
                job._waiting.appendleft((key, call))
                if job not in self._jobs:
                    self._jobs.appendleft(job)
            elif not job.cancelled:
                job.results[key] = result
                if job._forecast:
                    job._forecast.record(key, time.monotonic() - start)
            self.changed.notify_all()
        if job.cancelled:
            worker.end()

    def _stand_by(self, job: PoolJob) -> None:
        """Watch a job for as long as it has calls that wait, and step in whenever it gets no turn."""
        while True:
            with self.changed:
                waiting = len(job._waiting)
                if self.changed.wait_for(lambda: self._closed or not job._waiting, PATIENCE):
                    return
                if job._running or len(job._waiting) < waiting or self._spares >= self.most_spares:
                    continue
                if container.memory_left() < _MEMORY_FOR_A_PROCESS:
                    continue
                self._spares += 1
            self._serve_alone(job)
            with self.changed:
                self._spares -= 1

    def _serve_alone(self, job: PoolJob) -> None:
        """Until one of the usual workers comes to the job."""
        worker = self._new_worker()
        while worker.is_alive:
            with self.changed:
                if self._closed or job._running or not job._waiting:
                    break
                key, call = self._take_call(job, worker)
            self._make_call(job, worker, key, call)
        worker.end()


class InProcess(Workers):
    """Makes each call at once, for work too small to be worth another process."""

    def submit(self, calls: Calls, forecast: Forecast | None = None) -> PoolJob:
        job = PoolJob(self, calls)
        job.results = {key: call() for key, call in calls.items()}
        return job
