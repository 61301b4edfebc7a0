"""Runs calls in the background, in processes that can be stopped in the middle of a fit.

joblib's pool cannot stop one job's calls and spare another's, and loses them all when one process dies.
"""

import os
import pickle
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import cpu_count  # it respects CPU affinity and a container's quota

MOST_BY_DEFAULT = 8
IDLE_SECONDS = 300  # after which a process ends, and gives its memory back
# One thread each keeps results the same for any number of workers.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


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
            start_new_session=True,  # Ctrl-C is for the parent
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
            return Failure("Its process ended unexpectedly, perhaps for lack of memory.")

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass


class Job:
    """Calls by key. Each one's result, or Failure, appears in `results` as it ends."""

    def __init__(self, workers: "Workers", calls: Mapping[Any, Callable[[], object]]) -> None:
        self.total = len(calls)
        self.results: dict[Any, Any] = {}
        self.cancelled = False
        self._workers = workers
        self._waiting = deque(calls.items())
        self._running: dict[Hashable, Worker] = {}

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
    """Jobs take turns, a call at a time, so that a long one does not hold up the others."""

    def __init__(self, count: int | None = None) -> None:
        self.count = count or min(cpu_count(), MOST_BY_DEFAULT)
        self.waiting_for: str | None = None  # what is missing, while no call can run
        self.changed = threading.Condition()
        self._jobs: deque[Job] = deque()
        self._serving = 0
        self._busy: set[Worker] = set()
        self._closed = False

    def start(self) -> None:
        """Have the processes load their libraries, ahead of the first job."""
        with self.changed:
            for _ in range(self.count - self._serving):
                self._serving += 1
                threading.Thread(target=self._serve, daemon=True).start()

    def submit(self, calls: Mapping[Any, Callable[[], object]]) -> Job:
        job = Job(self, calls)
        with self.changed:
            self._jobs.appendleft(job)
            self.start()
            self.changed.notify_all()
        return job

    def close(self) -> None:
        with self.changed:
            self._closed = True
            for worker in self._busy:
                worker.kill()
            self.changed.notify_all()

    def _new_worker(self) -> Worker:
        return _Process()

    def _next_job(self) -> Job | None:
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
            key, call = job._waiting.popleft()
            job._running[key] = worker
            self._busy.add(worker)
        result = worker.ask(call)
        with self.changed:
            self._busy.remove(job._running.pop(key))
            if not job.cancelled:
                job.results[key] = result
            self.changed.notify_all()
        if job.cancelled:
            worker.end()
        return True


class InProcess(Workers):
    """Makes each call at once, for work too small to be worth another process."""

    def submit(self, calls: Mapping[Any, Callable[[], object]]) -> Job:
        job = Job(self, calls)
        job.results = {key: call() for key, call in calls.items()}
        return job
