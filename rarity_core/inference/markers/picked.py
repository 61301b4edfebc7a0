"""What to expect of a marker or a panel that was picked from a screen: the pick is repeated in every fold.

The bootstrap's correction for optimism will not do here. A resample shares most of its rows with the data, so the
best of thousands of noise markers in it still looks good in the data. Each fold ranks all the markers without its own
rows, takes those that have the ranks of the user's, fits any model, and scores its own rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data.design.units import Units
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Floats, Rows, Sweep, sweep_of
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.score_intervals import Auc
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.markers.ranks import best_first, wins_of
from rarity_core.inference.markers.screen import Screen
from rarity_core.inference.models.logistic import fit_logistic
from rarity_core.interruption import report_step
from rarity_core.messages import InputError

MOST_FOLDS = 10
_FEWEST_UNITS = 3  # in each class
_CELLS_IN_ALL = 20_000_000  # of all the repeats together
_ROWS_IN_ALL = 50_000


class Fold(NamedTuple):
    held: Floats  # the cases of each row that it holds out
    order: Rows  # the markers, best first, by the other cases
    is_lower: NDArray[np.bool_]


def fold_count(units: Units) -> int:
    return int(min(MOST_FOLDS, *units.in_classes))


def repeat_count(screen: Screen) -> int:
    values = screen.markers.values
    return int(np.clip(min(_CELLS_IN_ALL // values.size, _ROWS_IN_ALL // values.shape[1]), 1, 10))


def _dealt(units: Units, rng: np.random.Generator) -> Floats:
    """For each fold, the cases of each row in it. Each class is spread evenly, and a group stays whole."""
    folds = fold_count(units)
    if units.counts is not None and units.groups is None:
        order = np.lexsort((rng.random(len(units.labels)), units.labels))
        ends = np.append(0, units.counts[order].cumsum())
        held = np.empty((folds, len(order)))
        held[:, order] = np.diff((ends + np.arange(folds)[:, None]) // folds, axis=1)
        return held
    members = np.arange(len(units.labels)) if units.groups is None else np.unique(units.groups, return_inverse=True)[1]
    share = np.bincount(members, units.labels) / np.bincount(members)
    fold_of = np.lexsort((rng.random(len(share)), share)).argsort() % folds
    return (fold_of[members] == np.arange(folds)[:, None]) * units.mass


def _fold(screen: Screen, held: Floats) -> Fold:
    """The other cases' pairs are all the pairs, less those with a held-out case. So only the fold is sorted again."""
    labels, mass = screen.markers.units.labels, screen.markers.units.mass
    inside = np.flatnonzero(held)
    own = wins_of(screen.markers.values.take(inside, axis=1), labels[inside], held[inside])
    wins = screen.wins.of_cells @ (mass * labels - held) + own.of_cells @ (held * labels)[inside]
    positives, negatives = screen.wins.positives - own.positives, screen.wins.negatives - own.negatives
    has_both = (positives > 1e-9 * screen.wins.positives) & (negatives > 1e-9 * screen.wins.negatives)
    aucs = wins / np.where(has_both, positives * negatives, np.nan)
    return Fold(held, best_first(aucs, screen.is_sparse).astype(np.int32), aucs < 0.5)


def folds_of(screen: Screen, seed: int) -> list[Fold]:
    units = screen.markers.units
    if fold_count(units) < _FEWEST_UNITS:
        raise InputError(f"To allow for picking markers, each class needs {_FEWEST_UNITS} cases or groups at least.")

    def make() -> Iterator[Fold]:
        rng = np.random.default_rng([seed, 3])
        for repeat in range(repeat_count(screen)):
            report_step(f"Screening again in each fold: round {repeat + 1} of {repeat_count(screen)}")
            yield from (_fold(screen, held) for held in _dealt(units, rng))

    return screen.cache("folds", seed, lambda: list(make()))


class Trial(NamedTuple):
    """One fold's score. Higher is positive."""

    trained: Sweep
    held_out: Scores
    markers: Rows


def _as_term(values: Floats, is_log: bool) -> Floats:
    """Another marker may have values that the user's own did not: infinite ones, or some without a logarithm."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return np.sign(values)
    values = values.clip(finite.min(), finite.max())
    return np.log(values) if is_log and finite.min() > 0 else values


@dataclass(frozen=True, eq=False)
class Picked:
    """A single marker, or a logistic model with some markers among its terms."""

    screen: Screen
    ranks: tuple[int, ...]  # from 0
    seed: int
    logs: tuple[bool, ...] | None = None  # for a model: whether each marker enters as its logarithm
    fixed: Floats | None = None  # a model's other terms, with a line for each of the screen's rows
    amounts: Floats | None = None
    cache: Cache = field(default_factory=Cache, repr=False)

    @property
    def is_model(self) -> bool:
        return self.logs is not None

    def _values(self, fold: Fold, markers: Rows) -> Floats:
        values = self.screen.markers.values[markers]
        if self.logs is None:
            return -values[0] if fold.is_lower[markers[0]] else values[0]
        units = self.screen.markers.units
        terms = np.column_stack([*map(_as_term, values, self.logs), *(() if self.fixed is None else self.fixed.T)])
        mass = units.mass - fold.held
        used = (mass > 0) & ~np.isnan(terms).any(axis=1)
        if not used.any():
            return np.full(len(mass), np.nan)
        spread = terms[used].std(axis=0)
        x = np.column_stack((np.ones(len(mass)), (terms - terms[used].mean(axis=0)) / np.where(spread > 0, spread, 1)))
        return (x * fit_logistic(x[used], units.labels[used].astype(float), mass[used]).coefficients).sum(axis=1)

    def _scores(self, values: Floats, mass: Floats) -> Scores:
        used = (mass > 0) & ~np.isnan(values)
        amounts = None if self.amounts is None else self.amounts[used]
        return Scores("", values[used], self.screen.markers.units.labels[used], weights=mass[used], amounts=amounts)

    def _is_reversed(self, lower: bool) -> bool:
        """Whether the user reads it against the direction that the data gave it."""
        return lower != (not self.is_model and self.screen.aucs[self.screen.order[self.ranks[0]]] < 0.5)

    def trials(self, lower: bool) -> list[Trial]:
        """Of the folds in which the other rows hold both classes."""

        def make() -> Iterator[Trial]:
            for fold in folds_of(self.screen, self.seed):
                markers = fold.order[list(self.ranks)]
                values = self._values(fold, markers) * (-1 if self._is_reversed(lower) else 1)
                trained = self._scores(values, self.screen.markers.units.mass - fold.held)
                if trained.labels.any() and not trained.labels.all():
                    yield Trial(sweep_of(trained), self._scores(values, fold.held), markers)

        return self.cache("trials", lower, lambda: list(make()), keep=2)

    def auc(self, lower: bool = False) -> float:
        """Over the pairs within each fold, since the scores of two folds have no common scale."""

        def make() -> float:
            held = (trial.held_out for trial in self.trials(lower))
            sweeps = [sweep_of(each) for each in held if each.labels.any() and not each.labels.all()]
            pairs = [sweep.positives * sweep.negatives for sweep in sweeps]
            return float(np.average([sweep.auc for sweep in sweeps], weights=pairs)) if sweeps else np.nan

        return self.cache("auc", lower, make, keep=2)

    @cached_property
    def shares_kept(self) -> Floats:
        """For each marker, the share of the folds that pick it too."""
        own = self.screen.order[list(self.ranks)]
        return np.mean([np.isin(own, fold.order[list(self.ranks)]) for fold in folds_of(self.screen, self.seed)], 0)

    @property
    def widening(self) -> float:
        """Of a variance. Folds depend on each other, and the more so the less stable the pick is.

        benchmarks/coverage/markers.py measures the coverage.
        """
        return 1.0 + min(2.0, 8 * (1 - float(self.shares_kept.mean())))

    def auc_estimate(self, observed: Auc, lower: bool, intervals: Intervals) -> Estimate:
        value = self.auc(lower)
        if np.isnan(value) or np.isnan(observed.variance):
            return Estimate(value)
        sizes = (observed.sizes[0] / self.widening, observed.sizes[1] / self.widening)
        variance = self.widening * observed.variance_at(value)
        return replace(observed, value=value, variance=variance, sizes=sizes).estimate(intervals)
