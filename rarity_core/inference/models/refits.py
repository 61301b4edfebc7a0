"""A score that a model computes on the rows that it was fitted on, and its curve when the model is fitted again."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from rarity_core.data.design.units import sums_by
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Floats, Sweep, sweep_of
from rarity_core.inference.intervals.curve import MOST_BENDS, bends


class _Outline:
    """A score's curve at a few thousand thresholds at most, which can be counted again without a sort."""

    def __init__(self, scores: Scores) -> None:
        sweep = sweep_of(scores)
        rows = np.arange(len(sweep)) if len(sweep) <= MOST_BENDS else bends(sweep)
        self._scores = scores
        self._thresholds = sweep.thresholds[rows]
        self._places = sweep.rows_of_own(scores, rows)

    def counted(self, mass: Floats) -> Sweep:
        """If each row stands for this many cases."""
        scores = self._scores

        def running(values: Floats) -> Floats:
            return sums_by(self._places, values, len(self._thresholds)).cumsum()

        found = mass * scores.labels
        caught = None if scores.amounts is None else running(found * scores.amounts)
        return Sweep(self._thresholds, running(found), running(mass - found), scores.lower, caught)


class Refit(NamedTuple):
    """The curves that one resample gives. The first two have the same thresholds."""

    drawn: Sweep  # the model that was fitted to the resample, in the resample
    whole: Sweep  # that model, in the data
    own: Sweep  # the data's own model, in the resample


@dataclass(frozen=True, eq=False)
class FittedScore:
    """A model's risks, or its risks times the amounts."""

    rows: Scores  # with the risks of the data's own model
    refitted_risks: Callable[[int], Iterator[tuple[Floats, Floats]]]
    resamples: int
    by_amount: bool
    lower: bool
    known_optimism: float | None = None  # of the AUC, if it was found without resamples

    def _scores(self, risks: Floats) -> Scores:
        amounts = self.rows.amounts
        values = risks * amounts if self.by_amount and amounts is not None else risks
        return replace(self.rows, values=values, lower=self.lower)

    def refitted(self, resamples: int) -> Iterator[tuple[Floats, Scores]]:
        """For each resample: the cases that each row stands for in it, and the scores of the model fitted to it."""
        for mass, risks in self.refitted_risks(resamples):
            yield mass, self._scores(risks)

    @cached_property
    def _curves(self) -> tuple[Sweep, list[Refit]]:
        own = _Outline(self._scores(self.rows.values))
        whole = self.rows.units.mass
        refits = []
        for mass, scores in self.refitted(self.resamples):
            outline = _Outline(scores)
            refits.append(Refit(outline.counted(mass), outline.counted(whole), own.counted(mass)))
        return own.counted(whole), refits

    @property
    def sweep(self) -> Sweep:
        """The data's own model in the data, at the thresholds of each refit's `own`."""
        return self._curves[0]

    @property
    def refits(self) -> list[Refit]:
        return self._curves[1]

    @cached_property
    def auc_optimism(self) -> float:
        """How much better a refitted model does in its resample than in the data (Harrell and others 1996).

        What the data's own model gains in the same resample is chance alone, so taking it off only removes noise.
        """
        if self.known_optimism is not None:
            return self.known_optimism
        gaps = [each.drawn.auc - each.whole.auc - (each.own.auc - self.sweep.auc) for each in self.refits]
        return float(np.mean(gaps)) if gaps else math.nan

    @cached_property
    def auc_corrected(self) -> float:
        return float(np.clip(sweep_of(self._scores(self.rows.values)).auc - self.auc_optimism, 0, 1))


class Fit(Protocol):
    """A model or a mapping, whose risks are the column `name`."""

    @property
    def name(self) -> str: ...

    def score(self, by_amount: bool = False, lower: bool = False) -> FittedScore: ...
