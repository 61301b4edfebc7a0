"""What calibrating a score has gained, judged only on cases that its mapping was not fitted on."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.models.calibrated import FOLDS, Calibrated, reads_as_probability
from rarity_core.inference.models.risk_mapping import Platt
from rarity_core.inference.shared_rows import case_count
from rarity_core.messages import Conclusion, counted

METHOD_NAMES = {"platt": "Platt's method", "isotonic": "isotonic regression"}


def _mean(rows: Scores, values: Floats, intervals: Intervals, least: float = 0) -> Estimate:
    if not np.isfinite(values).all():
        return Estimate(float(values[~np.isfinite(values)].sum()))
    value, variance = rows.units.mean_and_variance(values)
    return intervals.normal(value, variance, (least, math.inf), rows.units.df())


def _losses(rows: Scores, risks: Floats) -> dict[str, Floats]:
    """Of each row. A risk of exactly 0 or 1 that proves wrong has an infinite log loss."""
    with np.errstate(divide="ignore"):
        return {
            "brier": (risks - rows.labels) ** 2,
            "log_loss": -np.where(rows.labels, np.log(risks), np.log1p(-risks)),
        }


@dataclass(frozen=True)
class Judged:
    """Each of its dicts has a `brier` and a `log_loss`. `before` is None unless the score was a probability."""

    cases: int
    before: dict[str, Estimate] | None
    after: dict[str, Estimate]
    constant: dict[str, Estimate]  # of one risk for everyone: the prevalence in the rows that were fitted on
    change: dict[str, Estimate]  # after, less before or else less the constant
    certain_and_wrong: int

    @property
    def verdict(self) -> Literal["better", "worse", "unclear"]:
        change = self.change["brier"]
        if change.high < 0:
            return "better"
        return "worse" if change.low > 0 else "unclear"

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"cases": self.cases, "verdict": self.verdict}
        for name in ("before", "after", "constant", "change"):
            part = getattr(self, name)
            found[name] = part and {key: estimate.to_dict() for key, estimate in part.items()}
        return found


def _judged(rows: Scores, before: Floats | None, prevalence: float, intervals: Intervals) -> Judged:
    def means(losses: dict[str, Floats]) -> dict[str, Estimate]:
        return {key: _mean(rows, values, intervals) for key, values in losses.items()}

    after = _losses(rows, rows.values)
    constant = _losses(rows, np.full(len(rows.values), prevalence))
    earlier = None if before is None else _losses(rows, before)
    with np.errstate(invalid="ignore"):
        change = {key: _mean(rows, after[key] - (earlier or constant)[key], intervals, -math.inf) for key in after}
    wrong = case_count(rows.part(np.isinf(after["log_loss"])))
    return Judged(case_count(rows), means(earlier) if earlier else None, means(after), means(constant), change, wrong)


def _digits(value: float) -> str:
    """Four that are significant, since the Brier score of a rare class is small."""
    if not math.isfinite(value):
        return "–" if math.isnan(value) else str(value).replace("inf", "∞")
    return np.format_float_positional(value, precision=4, fractional=False, trim="-")


def loss_text(estimate: Estimate) -> str:
    """The value and its bounds have the same decimals, which are enough to show the width of the interval."""
    if not estimate.has_interval:
        return _digits(estimate.value)
    decimals = max(4, 1 - math.floor(math.log10(estimate.high - estimate.low)))
    value, low, high = (f"{each:.{decimals}f}" for each in (estimate.value, estimate.low, estimate.high))
    return f"{value} ({low} to {high})"


@dataclass(frozen=True, eq=False)
class MappingResult:
    name: str
    score: str
    cross_fitted: Judged
    test: Judged | None
    fitted: Calibrated

    @property
    def method(self) -> str:
        return self.fitted.method

    @property
    def description(self) -> str:
        """The mapping in words."""
        mapping = self.fitted.mapping
        start = f"{self.name} is the risk from {METHOD_NAMES[self.method]}"
        if isinstance(mapping, Platt):
            scale, x = ("log-odds", f"logit({self.score})") if mapping.on_log_odds else ("own scale", self.score)
            line = f"{mapping.intercept:.4g} {'+' if mapping.rises else '−'} {abs(mapping.slope):.4g} × {x}"
            return f"{start}, fitted on the score's {scale}: log-odds = {line.replace('-', '−', line[0] == '-')}."
        first, last = mapping.levels[0], mapping.levels[-1]
        if first == last:
            side = "falls" if self.fitted.rows.lower else "rises"
            return f"{start}. It is {_digits(first)} for every case: the risk does not grow as {self.score} {side}."
        return (
            f"{start}. It {'rises' if mapping.rises else 'falls'} with {self.score} from {_digits(first)} to "
            f"{_digits(last)}, in {counted(len(set(mapping.levels)), 'level')}."
        )

    @property
    def conclusion(self) -> Conclusion:
        """From the test if there is one, and otherwise from the folds."""
        judged = self.test or self.cross_fitted
        if judged.before:
            verb = {"better": "improves", "worse": "worsens", "unclear": "does not clearly change"}[judged.verdict]
            headline = f"Calibrating {verb} the Brier score of {self.score}."
            other = f"{_digits(judged.before['brier'].value)} before"
        else:
            than = {"better": "better", "worse": "worse", "unclear": "not clearly better"}[judged.verdict]
            headline = f"The risks from {self.score} are {than} than one risk for everyone."
            other = f"{_digits(judged.constant['brier'].value)} for that one risk"
        where = "In the test" if self.test else f"Cross-fitted in {FOLDS} folds"
        return Conclusion(
            headline,
            f"{where}, the Brier score is {_digits(judged.after['brier'].value)}, against {other}: "
            f"a change of {loss_text(judged.change['brier'])}. Lower is better.",
        )

    def to_dict(self) -> dict[str, Any]:
        mapping = self.fitted.mapping
        found: dict[str, Any] = {"name": self.name, "score": self.score, "method": self.method}
        if isinstance(mapping, Platt):
            found["scale"] = "log_odds" if mapping.on_log_odds else "score"
            found |= {key: json_number(getattr(mapping, key)) for key in ("intercept", "slope", "low", "high")}
        else:
            found |= {"scores": list(mapping.scores), "risks": list(mapping.levels)}
        found |= {"conclusion": self.conclusion.text, "cross_fitted": self.cross_fitted.to_dict()}
        return found | ({"test": self.test.to_dict()} if self.test else {})


def mapping_result(
    fitted: Calibrated, analysis: Analysis, test: Analysis | None, intervals: Intervals
) -> MappingResult:
    rows = fitted.rows
    prevalence = float(rows.units.mass @ rows.labels / rows.units.mass.sum())
    was_probability = reads_as_probability(rows)
    folds = fitted.cross_fitted
    in_test = None
    if test and fitted.name in test.roles.scores:
        tested = test.rankings[test.roles.scores.index(fitted.name)].scores
        before = test.data.table.numbers(tested.scale.calibrated_from)[tested.rows] if was_probability else None
        if before is not None and (before.min() < 0 or before.max() > 1):
            before = None
        in_test = _judged(tested, before, prevalence, intervals)
    cross_fitted = _judged(folds.risks, folds.before if was_probability else None, prevalence, intervals)
    table = analysis.data.table
    return MappingResult(table.title(fitted.name), table.title(fitted.source), cross_fitted, in_test, fitted)
