"""How each demand of a check is judged."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rarity_core.data.labels import classes_of
from rarity_core.data.scores import counts_of
from rarity_core.deployment.figures import measures, parts_of
from rarity_core.deployment.limits import UNDECIDED, JudgedBy, Limit
from rarity_core.evaluation.metric import number_text
from rarity_core.frozen.rule import DecisionRule, Profile
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.messages import quoted
from rarity_core.results.evaluation import Evaluation

_MORE_GAPS = 0.05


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
    of: str | None = None  # the class, label or segment

    @property
    def outcome(self) -> str:
        return "Passed" if self.passed else f"Failed: {self.reason}" if self.reason else "Failed"

    def to_dict(self) -> dict[str, Any]:
        return {
            "metric": self.metric,
            **({} if self.of is None else {"of": self.of}),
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


def judged(limit: Limit, rule: DecisionRule, result: Evaluation, by: JudgedBy) -> list[Finding]:
    """A limit on each class, label or segment has a finding for each."""
    known = rule.label_columns if result.labels else rule.decision.names
    return [
        replace(_finding(limit, each.name, each.estimate, each.shown, "estimate" if each.is_count else by), of=each.of)
        for each in measures(limit, result, known)
    ]


def backwards_findings(rule: DecisionRule, result: Evaluation) -> list[Finding]:
    """Failures for scores that clearly run the wrong way. With its classes swapped, a file has a fine precision."""
    aucs: dict[str | None, Estimate] = {None: result.scores[0].auc}
    if not rule.decision.has_one_outcome:
        aucs = {name: figures["auc"] for name, figures in parts_of(result)[1].items()}
    return [
        replace(finding, reason="the score or the label runs the other way")
        for name, auc in aucs.items()
        if auc.high < 0.5
        for finding in judged(Limit("auc", True, 0.5, name), rule, result, "estimate")
    ]


def unjudged_findings(result: Evaluation) -> list[Finding]:
    """Such a label is in no total. That is a failure, unless it has its scores and only lacks one of its classes."""
    table = result.analysis.data.table
    return [
        replace(
            _finding(Limit(UNDECIDED, False, 0), f"Not judged: {each.label}", Estimate(1.0), "–"),
            demand="–",
            reason=f"it {each.reason}",
            of=each.label,
        )
        for each in result.analysis.unjudged
        if len(classes_of(table, each.label).names) != 1 or table.column(each.score).isna().all()
    ]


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
    labels = data.labels
    sets = {"labelled rows": labels.known, "positives": labels.known & labels.is_positive}
    if result.analysis.classes:
        kept = np.isin(np.arange(len(kept)), result.analysis.classes.places)
        of_classes = {quoted(name): labels.classes.codes == code for code, name in enumerate(labels.classes.names)}
        sets = {"labelled rows": labels.known} | {f"rows of {name}": rows for name, rows in of_classes.items()}
    findings = []
    for noun, among in sets.items():
        if not (total := float(cases[among].sum())):
            continue
        share = float(cases[among & ~kept].sum()) / total
        for limit in limits or [Limit(UNDECIDED, False, _usual_gaps(profile, total))]:
            finding = _finding(limit, f"Share of {noun} without {title}", Estimate(share), number_text(share))
            if limits or not finding.passed:
                findings.append(finding)
    return findings
