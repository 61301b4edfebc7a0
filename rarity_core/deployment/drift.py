"""Whether new rows differ from a rule's own data: in their scores, the shares decided, or the share without a score.

A difference counts only if it is both large and beyond chance. Chance is that of both samples, each at its effective
size, so that neither 50 rows nor ten million raise a false alarm. See docs/rules.md.
"""

import math
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

import numpy as np

from rarity_core.data.design.units import Units, sums_by
from rarity_core.data.scores import Scores
from rarity_core.evaluation.metric import percent_text
from rarity_core.evaluation.sweep import Floats
from rarity_core.frozen.decisions import EachLabel
from rarity_core.frozen.mapping import FileMapping, mapped
from rarity_core.frozen.rounding import in_32_bits
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Rated
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.inference.tests.two_samples import distance_p, shares_p
from rarity_core.messages import InputError, listed, quoted

_ALPHA = 0.01 / 3  # for each of the three tests
_LEAST_DISTANCE = 0.1  # between the two shares at or below a score
_LEAST_RATIO = 1.25  # of the odds of a flag
_LEAST_MORE_GAPS = 0.05
_WIDE_GAP = 0.1  # a gap between the shares flagged that is no drift only for want of rows


@dataclass(frozen=True)
class Shift:
    """A share then and now. For the scores, it is the share at or below `score`, where the two differ most."""

    before: float
    now: float
    p: float
    drifted: bool
    score: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {name: json_number(getattr(self, name)) for name in ("before", "now", "p")}

    @property
    def rank(self) -> tuple[bool, float]:
        """Of several shifts, the one with the highest is told."""
        return self.drifted, np.nan_to_num(abs(self.now - self.before))


@dataclass(frozen=True)
class Drift:
    """Among classes, `flagged` is the share of the class that moved most. Of many labels, all is of one of them."""

    scores: Shift
    flagged: Shift
    undecided: Shift
    answer: str | None = None  # that class in quotation marks, or "no class" for abstaining
    label: str | None = None  # the label that drifted most
    drifted_labels: tuple[str, ...] = ()

    @property
    def drifted(self) -> bool:
        return self.scores.drifted or self.flagged.drifted or self.undecided.drifted

    @property
    def text(self) -> str:
        text = self._sentences()
        if not (self.label and self.drifted):
            return text
        others = [name for name in self.drifted_labels if name != self.label]
        also = f" Drift was also found for {listed(others)}." if others else ""
        return f"For {quoted(self.label)}: {text[0].lower()}{text[1:]}{also}"

    def _sentences(self) -> str:
        def against(shift: Shift, what: str) -> str:
            return f"{percent_text(shift.now)} {what}, against {percent_text(shift.before)} in the rule's own data."

        label = f" for {quoted(self.label)}" if self.label and not self.drifted else ""
        what = f"of the cases get {self.answer}" if self.answer else f"of the scores are flagged{label}"
        flagged = against(self.flagged, what)
        share = "The decisions have" if self.answer else "The share flagged has"
        if not self.drifted and abs(self.flagged.now - self.flagged.before) >= _WIDE_GAP:
            return f"The rows are too few to tell drift from chance: {flagged}"
        if not self.drifted:
            lead = "No drift was found for any label. The nearest to it" if self.label else "No drift was found"
            return f"{lead}: {flagged}" if math.isfinite(self.flagged.now) else ""
        sentences = (
            (self.scores, f"The scores have drifted: {against(self.scores, f'are at or below {self.scores.score}')}"),
            (self.flagged, f"{share} drifted: {flagged}"),
            (self.undecided, f"More scores are missing: {against(self.undecided, 'of the rows have none')}"),
        )
        return " ".join(text for shift, text in sentences if shift.drifted)

    def to_dict(self) -> dict[str, Any]:
        parts = {name: getattr(self, name).to_dict() for name in ("scores", "flagged", "undecided")}
        named = {"answer": self.answer, "label": self.label, "drifted_labels": list(self.drifted_labels)}
        return {"drifted": self.drifted, **parts, **{key: value for key, value in named.items() if value}}


def _with_32_bit_copies(cuts: Floats) -> Floats:
    """The higher reading of each cut that is a 32-bit number, so that the rows tied at it stay on their side."""
    short, wide = in_32_bits(cuts)
    return np.maximum.accumulate(np.where((cuts == short) | (cuts == wide), np.maximum(short, wide), cuts))


class Tally:
    """What a test of drift needs to know of any number of rows, for one of a rule's `parts`."""

    def __init__(self, rule: DecisionRule) -> None:
        self._rule = rule
        self._cuts, self._shares = np.array(rule.profile.quantiles, dtype=float).reshape(-1, 2).T
        self._tops = _with_32_bit_copies(self._cuts)
        self._between = np.zeros(len(self._cuts) + 1)  # the cases up to each cut, from the one before
        self._decided = np.zeros(len(rule.decision.answers) or 2)  # the cases of each decision
        self._gaps = 0.0
        self._squares = {"scored": 0.0, "all": 0.0}  # the sum over the units of their cases squared

    def add(self, scores: Floats, decided: Floats, units: Units) -> None:
        mass = units.mass
        has_score = ~np.isnan(scores)
        self._between += sums_by(self._tops.searchsorted(scores[has_score]), mass[has_score], len(self._between))
        has_decision = ~np.isnan(decided)
        self._decided += sums_by(decided[has_decision].astype(np.intp), mass[has_decision], len(self._decided))
        self._gaps += float(mass[~has_score].sum())
        for name, among in (("scored", has_score), ("all", np.ones_like(has_score))):
            if cases := float(mass[among].sum()):
                self._squares[name] += cases**2 / units.effective_size(among)

    def _size(self, name: Literal["scored", "all"], cases: float) -> float:
        return cases**2 / self._squares[name]

    def _of_scores(self, cases: float, alpha: float) -> Shift:
        if not cases or not len(self._cuts):
            return Shift(math.nan, math.nan, math.nan, False)
        shares = self._between.cumsum()[:-1] / cases
        at = int(np.abs(shares - self._shares).argmax())
        before, now = float(self._shares[at]), float(shares[at])
        p = distance_p(abs(now - before), self._rule.profile.size, self._size("scored", cases))
        words = dict(enumerate(getattr(self._rule.score, "words", ()), 1))
        score = words.get(self._cuts[at], f"{self._cuts[at]:.6g}")
        return Shift(before, now, p, p < alpha and abs(now - before) >= _LEAST_DISTANCE, score)

    def _of_share(self, before: float, decided: float, cases: float, alpha: float) -> Shift:
        if not cases:
            return Shift(before, math.nan, math.nan, False)
        now = min(decided / cases, 1)
        p = shares_p(before, self._rule.profile.size, now, self._size("scored", cases))
        less, more = sorted((now * (1 - before), before * (1 - now)))
        return Shift(before, now, p, p < alpha and more >= _LEAST_RATIO * less)

    def _of_decisions(self, cases: float, alpha: float) -> tuple[Shift, str | None]:
        """With the `answer` that it is of."""
        profile, decision = self._rule.profile, self._rule.decision
        if not decision.answers:
            return self._of_share(profile.flagged, float(self._decided[1]), cases, alpha), None
        shares = list(zip(map(quoted, decision.answers), profile.shares, self._decided.tolist(), strict=True))
        if getattr(decision, "abstain_below", None) is not None:
            shares.append(("no class", 1 - profile.flagged, max(0, cases - float(self._decided.sum()))))
        shifts = [(self._of_share(before, now, cases, alpha / len(shares)), name) for name, before, now in shares]
        return max(shifts, key=lambda each: each[0].rank)

    def _of_gaps(self, cases: float, alpha: float) -> Shift:
        profile = self._rule.profile
        if not cases:
            return Shift(profile.undecided, math.nan, math.nan, False)
        now = self._gaps / cases
        p = shares_p(profile.undecided, profile.size, now, self._size("all", cases))
        return Shift(profile.undecided, now, p, p < alpha and now - profile.undecided >= _LEAST_MORE_GAPS)

    def drift(self, alpha: float = _ALPHA) -> Drift:
        scored = float(self._between.sum())
        decisions, answer = self._of_decisions(scored, alpha)
        return Drift(self._of_scores(scored, alpha), decisions, self._of_gaps(scored + self._gaps, alpha), answer)


def drift_of(rule: DecisionRule, tallies: list[Tally]) -> Drift:
    """There is a tally for each of its `parts`. Their tests share one level."""
    drifts = [tally.drift(_ALPHA / len(tallies)) for tally in tallies]
    if not isinstance(rule.decision, EachLabel):
        return drifts[0]
    by_label = dict(zip(rule.label_columns, drifts, strict=True))
    label = max(by_label, key=lambda name: (by_label[name].drifted, by_label[name].flagged.rank))
    drifted = tuple(name for name, drift in by_label.items() if drift.drifted)
    return replace(by_label[label], label=label, drifted_labels=drifted)


def tally_of_labelled(rule: DecisionRule, scores: Scores, decided: Floats, prevalence: float | None) -> Tally:
    """Of the rows that a test used, which all have a score. An assumed prevalence re-weights them, as in the rule."""
    if isinstance(rule.score, Rated):
        words = tuple(word for _, word in sorted(scores.scale.words.items()))
        with suppress(InputError):  # an order without all the rule's words
            rule = mapped(rule, FileMapping(orders=((rule.score.column, words),)))
    units = scores.units
    if prevalence:
        shares = np.where(scores.labels, prevalence, 1 - prevalence)
        totals = np.where(scores.labels, units.mass[scores.labels].sum(), units.mass[~scores.labels].sum())
        factors = shares / totals
        squares = None
        if scores.scale.spans:
            squares = (units.mass if units.squares is None else units.squares) * factors**2
        units = Units(scores.labels, None, units.mass * factors, units.groups, squares=squares)
    tally = Tally(rule)
    tally.add(scores.values, decided, units)
    return tally
