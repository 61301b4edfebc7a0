"""What is independent in a set of rows, and what it weighs. Every interval and test asks here.

A unit is a whole group, such as a patient, if there are groups. Otherwise it is a row, or each case of a counted row.
In a reader study the groups are the cases, and the readers who cross them are drawn at random too.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.bootstrap import Bootstrap, bootstrap_of
from rarity_core.data.follow_up.cohort import Followed
from rarity_core.data.readers.two_way import TwoWay, two_way

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def sums_by(places: NDArray[np.integer], values: Floats | None, count: int = 0) -> Floats:
    """The sum of the values in each place. Without values, each row counts as 1."""
    return np.bincount(places, values, count).astype(np.float64, copy=False)


def times_listed(groups: NDArray[np.intp], repeats: NDArray[np.intp]) -> Floats:
    """For each row, in how many repeats its group is listed."""
    width = int(repeats.max(initial=0)) + 1
    return sums_by(np.unique(groups * width + repeats) // width, None)[groups]


def _correction(units: float) -> float:
    """For a variance about a mean that came from the same units."""
    return units / (units - 1) if units > 1 else math.nan


@dataclass(frozen=True, eq=False)
class Audited:
    """All the rows that an audit drew from, with or without a label. Any of them could have been a positive."""

    scores: Floats
    weights: Floats  # what each would weigh if it were drawn

    def heavy_weight(self, low: float, high: float) -> float:
        """Of the rows with these scores: their mean weight, in which the heavier count for more."""
        weights = self.weights[(self.scores >= low) & (self.scores <= high)]
        return float(weights @ weights / weights.sum()) if len(weights) else 1.0


@dataclass(frozen=True, eq=False)
class Units:
    """It shares the rows' arrays, and makes none of its own until it is asked.

    `terms` always have a line for each row and a column for each sum. A term is that of one case: its row's count or
    weight is applied here. `among` marks some of the rows.
    """

    labels: Mask
    counts: Floats | None = None
    weights: Floats | None = None  # together with counts only for pools of rows, which have `squares` too
    groups: NDArray[np.intp] | None = None
    traits: tuple[Floats, ...] = ()  # they tell rows apart, so that a bootstrap does not depend on the rows' order
    lower: bool = False  # the last trait is a score whose lower values are the positive ones
    audited: Audited | None = None
    repeats: NDArray[np.intp] | None = None  # such as seeds, which each list a group again; the weights allow for it
    followed: Followed | None = None  # the weights then hold censoring weights, which were estimated
    readers: NDArray[np.intp] | None = None
    squares: Floats | None = None  # the sum of the squared weights in each pool

    @property
    def are_plain(self) -> bool:
        """Whether every case is independent and weighs 1, so that the exact laws of counts hold."""
        return self.groups is None and self.weights is None

    @property
    def text(self) -> str:
        """What the intervals allow for, if anything."""
        if self.readers is not None:
            return "readers and cases"
        if self.repeats is not None:
            return "repeated cases"
        parts: tuple[tuple[str, object], ...] = (("groups", self.groups), ("sampling weights", self.weights))
        if self.followed and self.followed.cohort.is_censored.any():
            cohort = self.followed.cohort
            parts = (("groups", self.groups), ("sampling weights", cohort.sampling), ("censoring", cohort.times))
        return " and ".join(name for name, given in parts if given is not None)

    @property
    def mass(self) -> Floats:
        """The cases that each row stands for."""
        if self.weights is not None:
            return self.weights
        return np.ones(len(self.labels)) if self.counts is None else self.counts

    def number(self, among: Mask | None = None) -> float:
        """How many units have any of these rows."""
        chosen = slice(None) if among is None else among
        if self.groups is not None:
            return float(np.count_nonzero(np.bincount(self.groups[chosen])))
        if self.counts is not None:
            return float(self.counts[chosen].sum())
        return float(len(self.labels) if among is None else np.count_nonzero(among))

    @cached_property
    def in_classes(self) -> tuple[float, float]:
        """The units with a positive, and those with a negative. A group can be in both."""
        return self.number(self.labels), self.number(~self.labels)

    def df(self, among: Mask | None = None, fitted: int = 1) -> float:
        """The degrees of freedom of a variance that comes from these rows, after this many figures were `fitted`."""
        if self.readers is not None:  # the fewest that Hillis's can be
            return min(self.number(among) - fitted, len(np.unique(self.readers)) - 1)
        return self.number(among) - fitted

    def two_way(self, terms: Floats) -> TwoWay:
        """In a reader study, the two parts of the covariance of the sums."""
        assert self.groups is not None and self.readers is not None
        return two_way(terms * self.mass[:, None], self.groups, self.readers)

    def sums(self, terms: Floats) -> Floats:
        """A line for each unit, whose products with itself add up to the covariance of the sums over all cases.

        The cases of a counted row share one line.
        """
        if self.groups is not None:
            mass = self.mass
            sums = np.column_stack([sums_by(self.groups, column * mass) for column in terms.T])
            return sums[np.bincount(self.groups) > 0]
        if self.squares is not None:
            return terms * np.sqrt(self.squares)[:, None]
        if self.weights is not None:
            return terms * self.weights[:, None]
        return terms if self.counts is None else terms * np.sqrt(self.counts)[:, None]

    def influences(self, terms: Floats) -> Floats:
        """As `sums`. With follow-up, every unit, even a censored one, also moves them through the weights."""
        if self.readers is not None:
            return self.two_way(terms).lines
        if self.followed and self.weights is not None:
            return self.followed.influences(terms * self.weights[:, None])
        return self.sums(terms)

    def own_sums(self, terms: Floats) -> Floats:
        """For each row, the sums over its own unit."""
        if self.groups is not None:
            mass = self.mass
            return np.column_stack([sums_by(self.groups, column * mass)[self.groups] for column in terms.T])
        return terms if self.weights is None else terms * self.weights[:, None]

    @cached_property
    def _in_one_repeat(self) -> "Units":
        """Units whose products are the mean of those of each repeat.

        Summing a case over its seeds would cancel their noise, which a single model keeps, and so narrow an interval.
        """
        if self.groups is None or self.repeats is None:
            return self
        listings = np.unique(self.groups * (self.repeats.max(initial=0) + 1) + self.repeats, return_inverse=True)[1]
        return Units(self.labels, None, self.mass * np.sqrt(times_listed(self.groups, self.repeats)), listings)

    def covariance(self, terms: Floats, among: Mask | None = None) -> Floats:
        """Of the sums, by linearisation. Each column must add up to 0 over the cases, and be 0 outside `among`."""
        sums = self._in_one_repeat.influences(terms)
        return sums.T @ sums * _correction(self.number(among))

    def mean_and_variance(self, values: Floats) -> tuple[float, float]:
        """The mean over the cases, and the variance of that mean."""
        mass = self.mass
        mean = float(mass @ values / mass.sum())
        return mean, float(self.covariance((values - mean)[:, None] / mass.sum())[0, 0])

    def class_covariance(self, values: Floats) -> Floats:
        """Of the mean of the positives' values and the mean of the negatives', as 2 × 2 (Obuchowski 1997).

        For placements, its four entries add up to the variance of the AUC. For plain rows that is DeLong's.
        """
        mass = self.mass
        terms = np.zeros((len(values), 2))
        for place, side in enumerate((self.labels, ~self.labels)):
            total = mass[side].sum()
            terms[side, place] = (values[side] - mass[side] @ values[side] / total) / total
        covariance = self.covariance(terms)
        overall = _correction(self.number())
        for place, units in enumerate(self.in_classes):
            covariance[place, place] *= _correction(units) / overall
        return covariance

    def cell_products(self, cells: NDArray[np.integer], count: int, values: Floats | None = None) -> Floats:
        """`sums.T @ sums` for terms that are 1, or `values`, in each row's own cell, without making those terms."""
        if self.repeats is not None:
            return self._in_one_repeat.cell_products(cells, count, values)
        terms = np.ones(len(cells)) if values is None else values
        if self.followed and self.weights is not None:
            sums = self.influences(terms[:, None] * (cells[:, None] == np.arange(count)))
            return sums.T @ sums
        if self.groups is None:
            return np.diag(sums_by(cells, self.sums(terms[:, None])[:, 0] ** 2, count))
        size = (int(self.groups.max(initial=0)) + 1) * count
        sums = sums_by(self.groups * count + cells, terms * self.mass, size).reshape(-1, count)
        return sums.T @ sums

    def effective_size(self, among: Mask | None = None, values: Floats | None = None) -> float:
        """Kish's: how many equal units these rows are worth, if the rows of a group all agree.

        With `values`, such as amounts, each case weighs that much more.
        """
        terms = np.ones(len(self.labels)) if values is None else values
        if among is not None:
            terms = np.where(among, terms, 0.0)
        sums = self.sums(terms[:, None])[:, 0]
        return float((self.mass @ terms) ** 2 / (sums @ sums)) if sums.any() else 0.0

    @cached_property
    def effective_in_classes(self) -> tuple[float, float]:
        """The `effective_size` of the positives, and of the negatives."""
        return self.effective_size(self.labels), self.effective_size(~self.labels)

    def unseen_positive(self) -> float:
        """What a positive unit that the sample happened to miss would weigh.

        That is the weight of the unit in which a typical positive case lies. It can also be that of any typical row,
        unless every positive weighs less than every negative, as when only the negatives were thinned.
        """
        mass = self.mass
        weight = float(mass[self.labels].sum() / self.effective_size(self.labels))
        if self.squares is not None:
            of_a_row = self.squares / mass
            is_thinned = of_a_row[self.labels].max() < of_a_row[~self.labels].min()
            return weight if is_thinned else max(weight, float(self.squares.sum() / mass.sum()))
        if self.weights is None or (self.audited is None and mass[self.labels].max() < mass[~self.labels].min()):
            return weight
        return max(weight, float(mass @ mass / mass.sum()))

    def running_sums(self, order: NDArray[np.intp]) -> tuple[Floats, Floats]:
        """After 0, 1, 2… of the rows in this order: their cases, and the sum of the squares of each unit's cases."""
        mass = self.mass[order]
        steps = mass if self.weights is None else mass**2
        if self.groups is not None:
            by_group = np.argsort(self.groups[order], kind="stable")
            groups = self.groups[order][by_group]
            before = mass[by_group].cumsum() - mass[by_group]
            earlier = np.empty(len(order))
            earlier[by_group] = before - before[np.searchsorted(groups, groups)]
            steps = mass * (mass + 2 * earlier)
        return np.append(0, mass.cumsum()), np.append(0, steps.cumsum())

    @cached_property
    def bootstrap(self) -> Bootstrap:
        """Without groups it draws whole rows, so counted rows need `resampled_mass`."""
        traits = (*self.traits[:-1], -self.traits[-1]) if self.lower else self.traits
        return bootstrap_of(self.labels, self.groups, traits, prevalence_varies=not self.are_plain)

    def resampled_mass(self, rng: np.random.Generator) -> Floats:
        """The cases that each row stands for in one resample of the units."""
        if self.counts is None or self.groups is not None:
            return self.bootstrap.draws(rng, 1)[0][self.bootstrap.of_rows] * self.mass
        drawn = np.zeros(len(self.labels))
        for side in (self.labels, ~self.labels):
            drawn[side] = rng.multinomial(int(self.counts[side].sum()), self.counts[side] / self.counts[side].sum())
        return drawn

    def left_out_mass(self, resampled: Floats) -> Floats:
        """The cases of each row that such a resample did not draw. For a counted row, it is their expected number."""
        if self.counts is None or self.groups is not None:
            return self.mass * (resampled == 0)
        return self.counts * (1 - 1 / self.counts) ** resampled
