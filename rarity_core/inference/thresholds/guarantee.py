"""A threshold whose sensitivity in new data meets a floor with a stated confidence (Tong, Feng and Li 2018)."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from rarity_core.data.design.units import Units
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import number_text, percent_text
from rarity_core.evaluation.sweep import Floats, Rows, Sweep
from rarity_core.messages import Conclusion, InputError


@dataclass(frozen=True)
class Guarantee:
    sensitivity: float = 0.9
    confidence: float = 0.95

    def __post_init__(self) -> None:
        if not (0.5 <= self.sensitivity <= 0.999 and 0.5 <= self.confidence <= 0.999):
            raise InputError("A guaranteed sensitivity and its confidence must each be from 0.5 to 0.999.")

    @property
    def text(self) -> str:
        return f"a sensitivity of at least {100 * self.sensitivity:g}% with {100 * self.confidence:g}% confidence"


def positives_needed(floor: float, confidence: float) -> int:
    return math.ceil(math.log(1 - confidence) / math.log(floor) - 1e-9)


class Promises:
    """The highest floor that each threshold can promise.

    At the k-th best of P independent positives, the sensitivity in the population is Beta(k, P − k + 1), whatever the
    scores' distribution, or higher if scores tie. That is G / (G + H) for gamma variables G and H: one for the cases
    found, and one for those missed and one more. With groups or weights, each gets the mean and the variance of its
    sum over the units, as Fay and Feuer (1997) do for a weighted count.

    A model's positives count by what they score when their own unit is left out of the fit.
    """

    def __init__(self, sweep: Sweep, confidence: float) -> None:
        self._sweep = sweep
        self._confidence = confidence
        self._keys: Floats | None = None
        self.unseen = 1.0
        if left_out := sweep.scale.left_out:
            self._add_up(left_out.values, left_out.units)
        elif sweep.design and not sweep.design.units.are_plain:
            self._add_up(sweep.design.values, sweep.design.units)

    def _key(self, values: Floats) -> Floats:
        """Lower for what is flagged sooner."""
        return values if self._sweep.lower else -values

    def _add_up(self, values: Floats, units: Units) -> None:
        positives = np.flatnonzero(units.labels)
        order = positives[np.argsort(self._key(values[positives]))]
        self._keys = self._key(values[order])
        self._found = np.array(units.running_sums(order))
        self._missed = np.array(units.running_sums(order[::-1]))[:, ::-1]
        self.unseen = units.unseen_positive()

    def _sums(self, rows: Rows | int) -> tuple[Floats, Floats, Floats, Floats]:
        """The cases found, with the sum of their squares over the units; and the same for those missed."""
        if self._keys is None:
            found = self._sweep.tp[rows]
            return found, found, self._sweep.positives - found, self._sweep.positives - found
        places = np.searchsorted(self._keys, self._key(self._sweep.thresholds[rows]), side="right")
        return (*self._found[:, places], *self._missed[:, places])

    def at(self, rows: Rows | int) -> Floats:
        """For rows of the sweep, from 1 on."""
        from scipy.special import betaincinv

        found, found_squares, missed, missed_squares = self._sums(rows)
        missed = missed + self.unseen
        with np.errstate(invalid="ignore"):
            found_scale = found_squares / found
            missed_scale = (missed_squares + self.unseen**2) / missed
            share = betaincinv(found / found_scale, missed / missed_scale, 1 - self._confidence)
        return np.where(found > 0, found_scale * share / (found_scale * share + missed_scale * (1 - share)), 0.0)


def can_be_guaranteed(sweep: Sweep) -> bool:
    """A model whose classes are separated has no scores for rows that are left out."""
    return sweep.scale.left_out is None or not np.isnan(sweep.scale.left_out.values).any()


def confident_row(sweep: Sweep, floor: float, confidence: float) -> int | None:
    """The row that flags fewest while its sensitivity in the population meets `floor` with this confidence, if any."""
    if not can_be_guaranteed(sweep):
        return None
    promises = Promises(sweep, confidence)
    row = bisect_left(range(len(sweep)), True, lo=1, key=lambda row: float(promises.at(row)) >= floor)
    return row if row < len(sweep) else None


def _why_not(ranking: Ranking, guarantee: Guarantee) -> str:
    sweep = ranking.sweep
    units = ranking.scores.units
    needed = positives_needed(guarantee.sensitivity, guarantee.confidence)
    promises = Promises(sweep, guarantee.confidence)
    worth = math.floor(sweep.positives / promises.unseen + 1e-9)
    if worth >= needed:
        return f"The most that any can promise is {math.floor(1000 * promises.at(len(sweep) - 1)) / 10:g}%."
    if units.are_plain:
        return f"That takes {needed:,} positives; there are {sweep.positives:,.0f}."
    return f"That takes {needed:,} independent positives; allowing for the {units.text}, these are worth {worth:,}."


def guarantee_answer(
    ranking: Ranking, guarantee: Guarantee, as_percent: bool = False
) -> tuple[Conclusion, float | None]:
    """What to tell the user, and the threshold if there is one worth using."""
    sweep = ranking.sweep
    if sweep.of_readers:
        detail = "The guarantee allows for new cases, but not for new readers."
        return Conclusion("No threshold can be guaranteed in a reader study.", detail), None
    if sweep.scale.picked:
        detail = "The cases that picked a marker from a screen cannot vouch for it. Test it on other data."
        return Conclusion("No threshold can be guaranteed for this score.", detail), None
    if not can_be_guaranteed(sweep):
        detail = (
            "Some values of its columns occur in one class only (separation), so these rows cannot show how it scores "
            "a new case. Leave out that column, or merge small categories."
        )
        return Conclusion("No threshold can be guaranteed for this model.", detail), None
    row = confident_row(sweep, guarantee.sensitivity, guarantee.confidence)
    if row is None:
        return Conclusion(f"No threshold promises {guarantee.text}.", _why_not(ranking, guarantee)), None

    rule = ranking.rule(sweep.threshold(row))
    if sweep.fp[row] == sweep.negatives:
        detail = f"Only {rule} does, and it flags every negative too. Ask for less, or gather more positives."
        return Conclusion(f"No useful threshold promises {guarantee.text}.", detail), None

    share_text = percent_text if as_percent else number_text
    sensitivity = share_text(sweep.tp[row] / sweep.positives)
    specificity = share_text(1 - sweep.fp[row] / sweep.negatives)
    detail = (
        f"Here its sensitivity is {sensitivity} and its specificity {specificity}. "
        "The promise is for cases drawn like these."
    )
    allowed = [f"the {ranking.scores.units.text}"] if ranking.scores.units.text else []
    if sweep.scale.left_out:
        allowed.append("the model's having been fitted on these rows")
    if allowed:
        detail += f" It allows for {', and for '.join(allowed)}."
    return Conclusion(f"{rule} has {guarantee.text}.", detail), sweep.threshold(row)
