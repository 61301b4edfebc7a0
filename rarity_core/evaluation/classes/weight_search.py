"""Weights for the classes, and a score below which to abstain, that serve an objective.

The search is local. It moves one weight at a time to its exact best place, until no such move helps.
"""

from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.classes.rows import Codes
from rarity_core.data.design.units import Floats, sums_by
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.classes.deciders import HighestScore
from rarity_core.evaluation.classes.table import share, table_of, total_figures
from rarity_core.interruption import report_step

_MOST_ROUNDS = 12
_TIE = 1e-11
_WIDEST = 1e5  # a weight stays between this and its inverse


def _short_number_between(low: float, high: float) -> float:
    """Near the middle, and with as few digits as can be."""
    if low <= 1 / _WIDEST:
        low = max(low, high / 4)
    elif high >= _WIDEST:
        high = min(high, low * 4)
    middle = float(np.sqrt(low * high))
    margin = (high - low) / 10
    shortened = (float(f"{middle:.{digits}g}") for digits in range(2, 17))
    return next((number for number in shortened if low + margin < number < high - margin), middle)


def _running(codes: Codes, steps: Floats) -> Floats:
    """For each step, the sum of the steps with its code so far, itself included."""
    order = np.argsort(codes.astype(np.int8), kind="stable")
    sums = steps[order].cumsum()
    found = np.empty(len(steps))
    found[order] = sums - (sums - steps[order])[np.searchsorted(codes[order], codes[order])]
    return found


@dataclass(frozen=True, eq=False)
class _Search:
    truth: Codes
    values: Floats
    mass: Floats
    choice: ClassChoice
    costs: Floats

    @property
    def size(self) -> int:
        return self.values.shape[1]

    def merit_of_table(self, table: Floats) -> float:
        """Higher is better."""
        assert self.choice.objective
        figure = total_figures(table, self.costs, self.choice.abstain_cost)[self.choice.objective]
        if np.isnan(figure):
            return -np.inf
        return -figure / (self.costs.max() or 1) if self.choice.objective == "cost" else figure

    def merit(self, decider: HighestScore) -> float:
        return self.merit_of_table(table_of(self.truth, decider.decide(self.values), self.mass, self.size))

    def _gains(self, code: int, rival: Codes, order: Codes) -> Floats:
        """How the objective has changed, as the rows in this order go one by one from their rival to this class."""
        sizes = sums_by(self.truth, self.mass, self.size)
        truth, left, mass = self.truth[order], rival[order], self.mass[order]
        if self.choice.objective != "macro_f1":
            worth = {"accuracy": np.eye(self.size), "cost": -self.costs}.get(str(self.choice.objective))
            if worth is None:
                worth = np.diag(np.nan_to_num(share(np.ones(self.size), sizes)))
            return (mass * (worth[truth, code] - worth[truth, left])).cumsum()
        hits = mass * (truth == left)
        right = sums_by(rival, self.mass * (self.truth == rival), self.size)[left] - _running(left, hits)
        both = (sizes + sums_by(rival, self.mass, self.size))[left] - _running(left, mass)
        of_rivals = np.nan_to_num(share(2 * right, both)) - 2 * (right + hits) / (both + mass)
        own = 2 * (mass * (truth == code)).cumsum() / (sizes[code] + mass.cumsum())
        return np.asarray(of_rivals.cumsum() + own)

    def best_weight(self, weights: Floats, code: int) -> float:
        """With the others as they are."""
        weighted = self.values * weights
        weighted[:, code] = -1
        rival = weighted.argmax(axis=1)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            needed = weighted[np.arange(len(rival)), rival] / self.values[:, code]
        needed[np.isnan(needed)] = np.where(code < rival[np.isnan(needed)], 0, np.inf)  # they tie at any weight
        order = np.argsort(needed)
        edges = np.clip(np.concatenate(([0], needed[order], [np.inf])), 1 / _WIDEST, _WIDEST)
        gains = np.where(edges[1:] > edges[:-1] * (1 + 1e-9), np.append(0, self._gains(code, rival, order)), -np.inf)
        best = np.flatnonzero(gains >= gains.max() - _TIE * max(1, abs(gains.max())))
        nearest = best[np.abs(np.log(edges[best] * edges[best + 1] / weights[code] ** 2)).argmin()]
        return _short_number_between(edges[nearest], edges[nearest + 1])

    def climbed(self, start: Floats) -> tuple[float, ...]:
        weights = start.copy()
        merit = self.merit(HighestScore(tuple(weights)))
        unmoved = 0
        for step in range(_MOST_ROUNDS * self.size):
            report_step("Searching for the classes' weights")
            tried = weights.copy()
            tried[step % self.size] = self.best_weight(weights, step % self.size)
            unmoved += 1
            if (better := self.merit(HighestScore(tuple(tried)))) > merit + _TIE:
                weights, merit, unmoved = tried, better, 1
            if unmoved == self.size:
                break
        return tuple(weights.tolist())

    def best_weights(self, abstain_below: float | None) -> tuple[float, ...]:
        """From equal weights, and from those that would suit the objective if the scores were true probabilities."""
        lines = np.flatnonzero(self.values.max(axis=1) >= (-np.inf if abstain_below is None else abstain_below))
        if not len(lines):
            return (1.0,) * self.size
        decided = replace(self, truth=self.truth[lines], values=self.values[lines], mass=self.mass[lines])
        sizes = sums_by(decided.truth, decided.mass, self.size)
        suited = self.costs.sum(axis=1) / (self.size - 1)
        if self.choice.objective != "cost":
            power = {"balanced_accuracy": 1, "macro_f1": 0.5}.get(str(self.choice.objective), 0)
            suited = np.nan_to_num(share(sizes.max(), sizes), nan=1) ** power
        starts = {(1.0,) * self.size: None, tuple(float(f"{each:.2g}") for each in np.clip(suited, 1e-4, 1e4)): None}
        found = [decided.climbed(np.array(start)) for start in starts]
        return max(found, key=lambda weights: round(decided.merit(HighestScore(weights)), 11))

    def best_level(self, weights: tuple[float, ...]) -> float | None:
        """Exactly the best score below which to abstain, at these weights. Of equals, the one that decides most."""
        highest = self.values.max(axis=1)
        order = np.argsort(-highest, kind="stable")
        truth, mass, highest = self.truth[order], self.mass[order], highest[order]
        decided = HighestScore(weights).decide(self.values)[order]
        covered = mass.cumsum()
        if self.choice.objective == "cost":
            spent = (mass * self.costs[truth, decided]).cumsum()
            merits = -spent / covered
            if self.choice.abstain_cost is not None:
                merits = -(spent + self.choice.abstain_cost * (covered[-1] - covered)) / covered[-1]
        elif self.choice.objective == "accuracy":
            merits = (mass * (truth == decided)).cumsum() / covered
        else:
            merits = self._running_macro(truth, decided, mass)
        is_allowed = np.append(highest[1:] < highest[:-1], True) & ~np.isposinf(highest)
        is_allowed &= covered >= (self.choice.min_coverage or 0) * covered[-1] * (1 - _TIE)
        is_allowed[-1] = True
        merits = np.where(is_allowed, merits, -np.inf)
        last = np.flatnonzero(merits >= merits.max() - _TIE * max(1, abs(merits.max())))[-1]
        return None if last == len(merits) - 1 else float(highest[last])

    def _running_macro(self, truth: Codes, decided: Codes, mass: Floats) -> Floats:
        """A class with no decided case counts as 0 here, so that abstaining on a whole class never pays."""
        total = np.zeros(len(mass))
        for code in range(self.size):
            right, true = (mass * ((truth == code) & (decided == code))).cumsum(), (mass * (truth == code)).cumsum()
            if self.choice.objective == "macro_f1":
                true = (true + (mass * (decided == code)).cumsum()) / 2
            total += np.nan_to_num(share(right, true))
        return total


def best_weights(truth: Codes, values: Floats, mass: Floats, choice: ClassChoice, costs: Floats) -> tuple[float, ...]:
    """If the choice also picks where to abstain, the two are improved in turn."""
    search = _Search(truth, values, mass, choice, costs)
    if not choice.picks_abstention:
        return search.best_weights(choice.abstain_below)
    first = search.best_weights(None)
    level = search.best_level(first)
    tried = [first] if level is None else [first, search.best_weights(level)]
    return max(tried, key=lambda weights: round(search.merit(HighestScore(weights, search.best_level(weights))), 11))


def better_than_equal(
    truth: Codes, values: Floats, mass: Floats, choice: ClassChoice, costs: Floats, weights: tuple[float, ...]
) -> tuple[float, ...]:
    """Weights that were found on a sample, unless equal ones do as well on all these cases."""
    search = _Search(truth, values, mass, choice, costs)
    return max((1.0,) * len(weights), weights, key=lambda each: search.merit(HighestScore(each, choice.abstain_below)))


def best_level(
    truth: Codes, values: Floats, mass: Floats, choice: ClassChoice, costs: Floats, weights: tuple[float, ...]
) -> float | None:
    return _Search(truth, values, mass, choice, costs).best_level(weights)
