"""Whether a rule is no worse than another score or rule, on the rows that both have."""

from dataclasses import dataclass, replace

from rarity_core.deployment.findings import Finding
from rarity_core.deployment.limits import figure_key
from rarity_core.evaluation.metric import number_text, total_text
from rarity_core.frozen.decisions import Threshold
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Measured
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.tests.delong import compare_scores
from rarity_core.inference.tests.head_to_head import MATCHES, HeadToHead, Match, head_to_head
from rarity_core.inference.tests.non_inferiority import NonInferiority, check_margin
from rarity_core.messages import InputError, counted, listed, quoted
from rarity_core.report import tables
from rarity_core.results.evaluation import Evaluation

# Each figure with a paired interval: the difference that it comes from, and whether it runs the same way.
_PAIRED = {
    "auc": ("auc", True),
    "sensitivity": ("sensitivity", True),
    "specificity": ("specificity", True),
    "fnr": ("sensitivity", False),
    "fpr": ("specificity", False),
    "net_saving": ("saving", True),
    "cost": ("saving", False),
}
_REASONS = {"non_inferior": "", "inferior": "it is worse by more", "inconclusive": "it may be worse by more"}


@dataclass(frozen=True)
class Margin:
    key: str
    value: float

    @classmethod
    def of(cls, name: str, value: float) -> "Margin":
        key = figure_key(name)
        if key not in _PAIRED:
            raise InputError(f"{quoted(name)} has no paired interval. A margin is for {listed(_PAIRED)}.")
        if _PAIRED[key][0] == "saving":
            check_margin(value)
        else:
            check_margin(value, largest=1)
        return cls(key, value)


def _require_one_outcome(*rules: DecisionRule) -> None:
    if not all(rule.decision.has_one_outcome for rule in rules):
        raise InputError(
            "A paired test is for rules that flag one class, and not for many classes, stages or labels. "
            "Check each against limits.",
            {"at_least": {"macro_f1": 0.7}},
        )


def rule_of_column(rule: DecisionRule, column: str, lower: bool) -> DecisionRule:
    """A column as a rival. It has no threshold of its own."""
    _require_one_outcome(rule)
    decision = Threshold("lower" if lower else "higher", None)
    return replace(rule, score=Measured(column), decision=decision, title="", unit="")


def on_same_cases(rival: DecisionRule, rule: DecisionRule) -> DecisionRule:
    """With the rule's own label, groups and weights."""
    _require_one_outcome(rule, rival)
    merging = [each.per_group and each.per_group.summary for each in (rival, rule)]
    if not set(rival.where) <= set(rule.where) or merging[0] != merging[1]:
        raise InputError("The two rules filter or merge their rows in different ways, so they cannot be paired.")
    outcome = replace(rule.outcome, amount=rule.outcome.amount or rival.outcome.amount)
    own = {each.column for each in rival.reading.columns}
    columns = (*rival.reading.columns, *(each for each in rule.reading.columns if each.column not in own))
    reading = replace(rival.reading, columns=columns)
    return replace(rival, outcome=outcome, where=rule.where, per_group=rule.per_group, reading=reading)


def _difference(key: str, pair: HeadToHead, result: Evaluation) -> Estimate:
    source, is_same_way = _PAIRED[key]
    if source == "auc":
        return compare_scores((pair.a, pair.b), result.request.intervals)[0].difference
    if source == "sensitivity" and pair.match == "sensitivity":
        raise InputError("At equal sensitivity, a margin on it says nothing. Give one on the specificity.")
    gap: Estimate | None = getattr(pair, source)
    if gap is None:
        raise InputError("A margin on money needs costs or amounts.", {"cost_fp": 1, "cost_fn": 10}, "amount")
    if source == "saving" and result.request.assumptions.prevalence:
        raise InputError("Money has no paired interval at an assumed prevalence. Give a margin on another metric.")
    return gap if is_same_way else Estimate(-gap.value, -gap.high, -gap.low)


def rival_findings(
    result: Evaluation, rival: Evaluation, name: str, margins: tuple[Margin, ...], match: Match
) -> tuple[list[Finding], str]:
    """Both evaluations are of the same table. It also returns a sentence on what was compared."""
    score, other = result.scores[0], rival.scores[0]
    if not result.analysis.frame.index.equals(rival.analysis.frame.index):
        raise InputError("The two rules read different rows of this file, so they cannot be paired.")
    if other.auc.high < 0.5:
        raise InputError(
            f"{quoted(name)} has an AUC of {other.auc.text()}, so it runs the other way, and anything would beat it. "
            "State its direction.",
            "lower",
        )
    rankings = (result.analysis.rankings[0], rival.analysis.rankings[0])
    request = result.request
    pair = head_to_head(rankings, (score.cut, other.cut), match, request.assumptions, request.intervals)
    findings = []
    for margin in margins:
        source, is_same_way = _PAIRED[margin.key]
        test = NonInferiority(_difference(margin.key, pair, result), margin.value, is_same_way)
        gap = test.difference
        findings.append(
            Finding(
                metric=margin.key,
                name=f"{tables.title_of(margin.key, result)}, minus that of {name}",
                estimate=gap,
                shown=gap.text(total_text if source == "saving" else number_text),
                at_least=is_same_way,
                limit=test.limit + 0.0,
                demand=f"{'>' if is_same_way else '<'} {test.limit + 0.0:,.12g}",
                judged_by="bound",
                passed=test.finding == "non_inferior",
                reason=_REASONS[test.finding] if gap.has_interval else "it has no interval",
                against=name,
            )
        )
    text = f"It is paired with {name} on {counted(pair.rows, 'case')}"
    if any(margin.key != "auc" for margin in margins):
        text += f", at {MATCHES[match]} ({pair.b.rule(pair.thresholds[1])})"
    return findings, f"{text}."
