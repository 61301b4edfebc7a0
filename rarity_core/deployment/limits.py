"""What a check demands, and how each demand is judged."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from rarity_core.data.scores import counts_of
from rarity_core.evaluation.analysis import CELLS
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metric import number_text, total_text
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.metrics import METRICS, metric_named
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.frozen.rule import Profile
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.messages import InputError
from rarity_core.report import tables
from rarity_core.results.evaluation import Evaluation

JudgedBy = Literal["estimate", "bound"]
UNDECIDED = "undecided"
COUNTS = {
    **dict(zip(CELLS, ("True positives", "False positives", "False negatives", "True negatives"), strict=True)),
    "positives": "Positives",
    "negatives": "Negatives",
}
_OF_CURVE = {
    name.casefold().replace(" ", "_"): each.key for each in SUMMARIES for name in (each.key, each.name, *each.synonyms)
} | {"roc_auc": "auc"}
_SHARES = (*(each.key for each in SUMMARIES), UNDECIDED)
_SLACK = 1e-12  # so that 9 of 10 meets a floor of 0.9
_MORE_GAPS = 0.05


def figure_key(name: str) -> str:
    """Of a metric, a figure of the whole curve or a count, by any of its names."""
    key = metric_key(name)
    if key in METRICS:
        return key
    key = _OF_CURVE.get(name.casefold().replace(" ", "_"), name.casefold())
    return key if key in (*_SHARES, *COUNTS) else metric_named(name, also=(*_SHARES, *COUNTS)).key


@dataclass(frozen=True)
class Limit:
    key: str  # from `figure_key`
    at_least: bool
    value: float

    def __post_init__(self) -> None:
        if self.key in METRICS:
            Constraint(self.key, self.at_least, self.value)  # checks the range
        elif self.key in _SHARES and not 0 <= self.value <= 1:
            hint = f" For {self.value:g}%, write {self.value / 100:g}." if 1 < self.value <= 100 else ""
            raise InputError(f"{self.key} runs from 0 to 1, so {self.value:g} is no limit.{hint}")
        elif not 0 <= self.value < math.inf:
            raise InputError(f"{self.key} is a count, so {self.value:g} is no limit.")

    @property
    def text(self) -> str:
        return f"{'≥' if self.at_least else '≤'} {self.value:,.12g}"

    def is_met_by(self, value: float) -> bool:
        """Never by an undefined one."""
        slack = _SLACK * abs(self.value)
        return bool(value >= self.value - slack if self.at_least else value <= self.value + slack)


@dataclass(frozen=True)
class Finding:
    """One line of a verdict. With `against`, the estimate is the difference from that score."""

    metric: str
    name: str
    estimate: Estimate
    shown: str
    at_least: bool
    limit: float
    demand: str
    judged_by: JudgedBy
    passed: bool
    reason: str = ""  # for a failure that the figures do not explain
    against: str | None = None

    @property
    def outcome(self) -> str:
        return "Passed" if self.passed else f"Failed: {self.reason}" if self.reason else "Failed"

    def to_dict(self) -> dict[str, Any]:
        return {
            "metric": self.metric,
            "against": self.against,
            "estimate": self.estimate.to_dict(),
            "at_least" if self.at_least else "at_most": self.limit,
            "judged_by": self.judged_by,
            "passed": self.passed,
            "reason": self.reason or None,
        }


def _finding(limit: Limit, name: str, estimate: Estimate, shown: str, by: JudgedBy = "estimate") -> Finding:
    bound = estimate.low if limit.at_least else estimate.high
    passed = limit.is_met_by(estimate.value) and (by == "estimate" or limit.is_met_by(bound))
    reason = ""
    if not estimate.is_defined:
        reason = "it is undefined"
    elif not passed and limit.is_met_by(estimate.value):
        reason = "its interval crosses the limit" if estimate.has_interval else "it has no interval"
    elif not passed and (read := shown.split()[0].replace(",", "")) and _looks_met(limit, read):
        reason = f"it is {estimate.value:.10g}"
    return Finding(limit.key, name, estimate, shown, limit.at_least, limit.value, limit.text, by, passed, reason)


def _looks_met(limit: Limit, rounded: str) -> bool:
    return rounded.lstrip("-").replace(".", "").isdigit() and limit.is_met_by(float(rounded))


def judged(limit: Limit, result: Evaluation, by: JudgedBy) -> Finding:
    """On the first score. A count has no interval, so it is always judged as it is."""
    score = result.scores[0]
    if limit.key in COUNTS:
        count = float({**score.counts, "positives": score.positives, "negatives": score.negatives}[limit.key])
        return _finding(limit, COUNTS[limit.key], Estimate(count), total_text(count))
    estimate = score.estimates()[limit.key]
    if limit.key == "flagged" and not estimate.has_interval:
        by = "estimate"
    shown = tables.estimate_text(limit.key, estimate, result)
    return _finding(limit, tables.name_of(limit.key, result), estimate, shown, by)


def backwards_findings(result: Evaluation) -> list[Finding]:
    """A failure if the score clearly runs the wrong way. With its classes swapped, a file has a fine precision."""
    if not result.scores[0].auc.high < 0.5:
        return []
    finding = judged(Limit("auc", True, 0.5), result, "estimate")
    return [replace(finding, reason="the score or the label runs the other way")]


def _usual_gaps(profile: Profile, cases: float) -> float:
    """The most that a sound file has: five points more than the rule's own data, beyond three standard errors."""
    own = profile.undecided
    return min(round(own + _MORE_GAPS + 3 * math.sqrt(own * (1 - own) * (1 / cases + 1 / profile.size)), 3), 1)


def gap_findings(result: Evaluation, profile: Profile, limits: list[Limit], title: str = "a score") -> list[Finding]:
    """Rows without a score are in no metric, so a file that has lost its hard cases would look better than ever.

    Unless the user sets `limits` on them, there is a finding only if they are too many.
    """
    data = result.analysis.data
    counts = counts_of(data.table, data.roles.count)
    cases = np.ones(len(data.labels.known)) if counts is None else np.nan_to_num(counts)
    kept = data.scores[0].covered
    assert kept is not None
    if data.roles.weight:
        cases = cases * (data.table.numbers(data.roles.weight) != 0)
    findings = []
    for noun, among in (
        ("labelled rows", data.labels.known),
        ("positives", data.labels.known & data.labels.is_positive),
    ):
        total = float(cases[among].sum())
        share = float(cases[among & ~kept].sum()) / total
        for limit in limits or [Limit(UNDECIDED, False, _usual_gaps(profile, total))]:
            finding = _finding(limit, f"Share of {noun} without {title}", Estimate(share), number_text(share))
            if limits or not finding.passed:
                findings.append(finding)
    return findings
