"""The protocol of a comparison: one learner, and the same folds for every method."""

import warnings
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from rarity_core.data.dataset import Dataset
from rarity_core.evaluation.sweep import Rows
from rarity_core.inference.jackknife import MOST_BLOCKS, blocks_of
from rarity_core.messages import InputError, Note, check_seed, quoted
from rarity_core.methods.learners import learner_named
from rarity_core.methods.method import Context
from rarity_core.methods.pipeline import Target

MAX_FOLDS = 20
MAX_REPEATS = 20
REPEATS_ON_SMALL_DATA = 5
_FEW_RARE_CASES = 300
_FEW_ROWS = 10_000
_FEW_CELLS = 300_000


@dataclass(frozen=True)
class Plan:
    learner: str = "logistic"
    folds: int = 5
    repeats: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        learner_named(self.learner)
        check_seed(self.seed)
        if not 2 <= self.folds <= MAX_FOLDS:
            raise InputError(f"The number of folds must be from 2 to {MAX_FOLDS}.", flag="--folds 5")
        if not 1 <= self.repeats <= MAX_REPEATS:
            raise InputError(f"The number of repeats must be from 1 to {MAX_REPEATS}.", flag="--repeats 1")


@dataclass(frozen=True, eq=False)
class Protocol:
    """A plan laid over a data set. `tests` holds each fold's held-out rows, repeat after repeat."""

    dataset: Dataset
    plan: Plan
    tests: tuple[Rows, ...]
    hidden: tuple[Rows, ...] = ()  # for each fold, rows that are neither trained nor tested on

    @property
    def identity(self) -> tuple[str, Plan]:
        return self.dataset.digest, self.plan

    @property
    def folds(self) -> int:
        return len(self.tests) // self.plan.repeats

    @property
    def text(self) -> str:
        parts = [f"{self.folds} stratified folds"]
        if self.dataset.roles.group:
            parts.append(f"grouped by {self.dataset.roles.group}")
        if self.dataset.copies:
            parts.append("with copies of a row kept together")
        if self.plan.repeats > 1:
            parts.append(f"repeated {self.plan.repeats} times")
        return ", ".join(parts)

    @cached_property
    def sizes(self) -> tuple[tuple[int, int], ...]:
        """Rare and common rows in each training fold."""
        y = self.dataset.y
        rare = self.dataset.rare
        apart = map(np.concatenate, zip(self.tests, self.hidden, strict=True)) if self.hidden else self.tests
        counts = [np.bincount(y) - np.bincount(y[rows]) for rows in apart]
        return tuple((int(each[rare]), int(each[1 - rare])) for each in counts)

    @cached_property
    def blocks(self) -> Rows:
        """For each row, the block with which the jackknife leaves it out."""
        data = self.dataset
        return blocks_of(data.y == data.rare, data.groups, self.plan.seed)

    @cached_property
    def freedom(self) -> int:
        return min(rare_cases(self.dataset), MOST_BLOCKS) - 1

    @cached_property
    def allows_jackknife(self) -> bool:
        """Whether every fold keeps both classes when any one block is left out."""
        y = self.dataset.y
        return all(np.ptp(self.blocks[test][y[test] == label]) > 0 for test in self.tests for label in (0, 1))

    def first_repeats(self, repeats: int) -> "Protocol":
        if repeats == self.plan.repeats:
            return self
        return Protocol(self.dataset, replace(self.plan, repeats=repeats), self.tests[: repeats * self.folds])

    def context(self, sizes: tuple[tuple[int, int], ...] | None = None) -> Context:
        data = self.dataset
        learner = learner_named(self.plan.learner)
        return Context(learner, self.plan.seed, len(data.numeric), len(data.categories), data.rare, sizes or self.sizes)

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = []
        if self.folds < self.plan.folds:
            text = f"{self.folds} folds are used instead of {self.plan.folds}, so that each holds both classes."
            notes.append(Note("folds_reduced", text))
        if not self.dataset.rare:
            negative = quoted(self.dataset.labels.negative)
            text = f"The positives are the majority, so the methods treat {negative} as the rare class."
            notes.append(Note("positive_majority", text))
        return tuple(notes)


def rare_cases(dataset: Dataset) -> int:
    """The rare rows, or the groups that hold one."""
    is_rare = dataset.y == dataset.rare
    return int(is_rare.sum()) if dataset.groups is None else len(np.unique(dataset.groups[is_rare]))


def default_repeats(dataset: Dataset) -> int:
    """With few rare cases one split into folds is largely luck, and on small data more splits cost little."""
    is_small = len(dataset.y) <= _FEW_ROWS and len(dataset.y) * dataset.width <= _FEW_CELLS
    return REPEATS_ON_SMALL_DATA if is_small and rare_cases(dataset) < _FEW_RARE_CASES else 1


def stratified_tests(y: Target, groups: Rows | None, plan: Plan) -> tuple[Rows, ...]:
    """As many of the plan's folds as can each hold both classes; none if not even two can."""
    units = np.arange(len(y)) if groups is None else groups
    splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
    most = min(plan.folds, *(len(np.unique(units[y == label])) for label in (0, 1)))
    for folds in range(most, 1, -1):
        with warnings.catch_warnings(action="ignore"):
            tests = tuple(
                test
                for repeat in range(plan.repeats)
                for _, test in splitter(folds, shuffle=True, random_state=plan.seed + repeat).split(y, y, groups)
            )
        if all(0 < y[test].sum() < len(test) for test in tests):
            return tests
    return ()


def protocol_of(dataset: Dataset, plan: Plan) -> Protocol:
    if tests := stratified_tests(dataset.y, dataset.groups, plan):
        return Protocol(dataset, plan, tests)
    if dataset.roles.group is None:
        raise InputError(
            "With the copies of each row kept together, the rows cannot be split so that every fold holds both "
            "classes. More different rows of the rare class are needed."
        )
    raise InputError(
        f"The groups in {quoted(dataset.roles.group)} cannot be split so that every fold holds both classes. "
        "Choose a column with more groups, or none."
    )
