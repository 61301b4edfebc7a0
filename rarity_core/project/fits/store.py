"""A project's comparisons, searches and rate studies: those that are running, and those that have ended.

Starting or cancelling a job never removes a finished result. This module loads scikit-learn.
"""

import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.protocol import Plan
from rarity_core.comparison.public_result import ComparisonResult
from rarity_core.comparison.rate_study import RateStudy, rate_calls, rate_study
from rarity_core.comparison.run import Run
from rarity_core.comparison.screening.result import SearchResult
from rarity_core.comparison.screening.search import Search
from rarity_core.data import limits
from rarity_core.data.dataset import Dataset
from rarity_core.messages import InputError, Note
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.choice import choices_of
from rarity_core.methods.method import InapplicableError
from rarity_core.parallel.pool import PoolJob, Workers
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project
from rarity_core.project.fits.finished import (
    BYTES_A_SCORE,
    Finished,
    matching_or_latest,
    with_comparison,
    with_latest,
    without_old,
)
from rarity_core.project.fits.open_scores import OpenScores
from rarity_core.project.fits.planner import Planner
from rarity_core.project.fits.recipe import Recipe, comparison_recipe, rate_recipe, search_recipe


def _cancel(jobs: dict[str, PoolJob | Search]) -> None:
    for job in jobs.values():
        job.cancel()


class FitStore(Planner):
    """Lists of results have the latest first."""

    def __init__(self, files: dict[str, DataFile], notices: tuple[Note, ...] = ()) -> None:
        super().__init__(files, notices)
        self.finished: list[Finished[FittedMethods]] = []
        self.searches: list[Finished[SearchResult]] = []
        self.rate_studies: list[Finished[RateStudy]] = []
        self._lock = threading.RLock()  # a download reads the results from another thread
        self._run: tuple[Recipe, Run] | None = None
        self._search: tuple[Recipe, Search] | None = None
        self._rates: tuple[Recipe, PoolJob] | None = None
        self._jobs: dict[str, PoolJob | Search] = {}
        self._job_bytes: dict[str, int] = {}
        self.close = weakref.finalize(self, _cancel, self._jobs)

    def copy(self) -> "FitStore":
        """With the finished results, and with no job."""
        other = FitStore(dict(self.files), self._notices)
        other.finished = list(self.finished)
        other.searches = list(self.searches)
        other.rate_studies = list(self.rate_studies)
        other._cache = self._cache.copy()
        return other

    # Jobs

    def bytes_for_jobs(self, kind: str | None = None) -> int:
        """What the running jobs may take, or the one of a kind. Any thread may ask."""
        running = [name for name, job in list(self._jobs.items()) if not job.done and kind in (None, name)]
        return sum(self._job_bytes.get(name, 0) for name in running)

    def _check_memory(self, kind: str, dataset: Dataset, processes: int, scores_a_row: int = 0) -> None:
        """Work that cannot fit is refused before it starts. It may use the memory of the job that it replaces."""
        for_a_row = dataset.width * limits.MEMORY_FOR_FITTING * processes + scores_a_row * BYTES_A_SCORE
        needed = len(dataset.y) * for_a_row
        limits.check_memory(needed - self.bytes_for_jobs(kind), "Fitting the models")
        self._job_bytes[kind] = needed

    def _begin(self, kind: str, job: PoolJob | Search) -> None:
        if kind in self._jobs:
            self._jobs[kind].cancel()
        self._jobs[kind] = job

    def job(self, kind: str) -> PoolJob | Search | None:
        """The latest job of a kind: "comparison", "search" or "rate study"."""
        return self._jobs.get(kind)

    def collect(self) -> None:
        """Move what has ended into the lists of results."""
        with self._lock:
            if self._run and self._run[1].job.done:
                recipe, run = self._run
                self._run = None
                self.finished = with_comparison(self.finished, Finished(recipe, run.comparison()))
            if self._search and self._search[1].done:
                recipe, screening = self._search
                self._search = None
                if screening.result:
                    self.searches = with_latest(self.searches, Finished(recipe, screening.result))
            if self._rates and self._rates[1].done:
                recipe, job = self._rates
                self._rates = None
                if not job.cancelled:
                    study = rate_study(self.protocol(recipe), job.results)
                    self.rate_studies = with_latest(self.rate_studies, Finished(recipe, study))

    def side_job(
        self, kind: str, key: object, workers: Workers, calls: Callable[[], Mapping[Any, Callable[[], object]]]
    ) -> PoolJob:
        """Work for one picture, which is not saved. A new key replaces the job of its kind."""

        def submit() -> PoolJob:
            for dataset in self._cache.values("dataset")[:1]:  # the one in view
                self._check_memory(kind, dataset, min(1, workers.count_here))
            job = workers.submit(calls())
            self._begin(kind, job)
            return job

        return self._cache(kind, key, submit)

    def forget_side_job(self, kind: str) -> None:
        self._cache.forget(kind)

    # Comparisons

    def start(self, project: Project, workers: Workers) -> PoolJob:
        """Only what no earlier comparison has fitted is fitted. So is what failed."""
        recipe = comparison_recipe(project)
        protocol = self.protocol(recipe)
        choices = self.choices(recipe)
        self._check_memory("comparison", protocol.dataset, workers.count_here, len(choices) * protocol.plan.repeats)
        with self._lock:
            if self._run:
                self._run[1].job.cancel()
            in_use = self.open_scores(project).sources().values()
            self.finished = without_old(self.finished, in_use)
            run = Run(protocol, choices, workers, [each.result for each in self.finished])
            self._run = (recipe, run)
            self._begin("comparison", run.job)
        return run.job

    def compare(
        self, project: Project, workers: Workers, wait: Callable[[PoolJob], object] = PoolJob.wait
    ) -> ComparisonResult:
        """The project's comparison, which is run now unless it has been already. What failed then is tried again."""
        found = self.answer(project)
        if not found or found.result.has_failures:
            wait(self.start(project, workers))
            found = self.answer(project)
        assert found
        return ComparisonResult(found.result, project.judge)

    def running(self) -> Finished[FittedMethods] | None:
        """The methods that have ended so far, while a comparison runs."""
        with self._lock:
            self.collect()
            if not self._run:
                return None
            recipe, run = self._run
            return Finished(recipe, run.comparison())

    def running_state(self) -> tuple[int, int] | None:
        """It changes whenever a running comparison has more to show."""
        running = self.running()
        if running is None:
            return None
        return len(running.result.method_results), running.result.protocol.plan.repeats

    def is_current(self, project: Project, found: Finished[FittedMethods]) -> bool:
        """Whether these results are for the project's choices as they stand."""
        return self._asks_the_same(found.recipe, comparison_recipe(project))

    def answer(self, project: Project) -> Finished[FittedMethods] | None:
        """The whole comparison that the project's choices ask for, if it has been run."""
        self.collect()
        whole = (each for each in self.finished if not each.result.cancelled)
        return next((each for each in whole if self.is_current(project, each)), None)

    def shown(self, project: Project) -> Finished[FittedMethods] | None:
        """The answer, or else the latest comparison. A cancelled one counts only if it hides no finished result."""
        if answer := self.answer(project):
            return answer
        recipe = comparison_recipe(project)
        related = [each for each in self.finished if each.recipe.has_same_class(recipe)]
        whole = next((each for each in related if not each.result.cancelled), None)
        if whole is None:
            return next(iter(related), None)
        latest = related[0]
        if all(method_result in latest.result.fitted for method_result in whole.result.fitted):
            return latest
        return whole

    def open_scores(self, project: Project) -> OpenScores:
        self.collect()
        return OpenScores(project, self.finished, self.searches)

    # The search

    def start_search(self, project: Project, workers: Workers) -> Search:
        recipe = search_recipe(project)
        plan = Plan(recipe.settings.learner, seed=recipe.settings.seed)
        choices = choices_of(METHODS, dict(recipe.settings.settings))
        self._check_memory("search", self.dataset(recipe), workers.count_here)
        with self._lock:
            self.collect()
            screening = Search(self.dataset(recipe), plan, choices, project.search.budget, workers, self.own.learner)
            self._search = (recipe, screening)
            self._begin("search", screening)
        return screening

    def searched(self, project: Project, workers: Workers, wait: Callable[[Search], object]) -> SearchResult:
        """The project's search, which is run now unless it has been already, with no failure."""
        found = self.search(project)
        is_asked = found and (found.recipe, found.result.budget) == (search_recipe(project), project.search.budget)
        if not (found and is_asked) or found.result.comparison.has_failures or not found.result.confirmation:
            wait(self.start_search(project, workers))
            found = self.search(project)
        assert found
        return found.result

    def search(self, project: Project) -> Finished[SearchResult] | None:
        """The search for the project's choices, or else the latest."""
        self.collect()
        return matching_or_latest(self.searches, search_recipe(project))

    # The rate study

    def rate_recipe(self, project: Project) -> Recipe:
        has_numbers = bool(self.dataset(comparison_recipe(project)).numeric)
        return rate_recipe(project, project.rate_study.sampler or ("borderline1" if has_numbers else "smoten"))

    def start_rate_study(self, project: Project, workers: Workers) -> PoolJob:
        recipe = self.rate_recipe(project)
        sampler = self.choices(recipe)[1]
        self._check_memory("rate study", self.dataset(recipe), workers.count_here)
        try:
            calls = rate_calls(self.protocol(recipe), sampler)
        except InapplicableError as error:
            raise InputError(f"{sampler.method.name} cannot be used. {error}") from None
        with self._lock:
            self.collect()
            job = workers.submit(calls)
            self._rates = (recipe, job)
            self._begin("rate study", job)
        return job

    def rate_study(self, project: Project) -> Finished[RateStudy] | None:
        """The rates that have ended in a running study; or the study for the project's choices; or else the latest."""
        with self._lock:
            self.collect()
            if self._rates:
                recipe, job = self._rates
                return Finished(recipe, rate_study(self.protocol(recipe), job.results))
        return matching_or_latest(self.rate_studies, self.rate_recipe(project))
