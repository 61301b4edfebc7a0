"""The few things that a user should hear about an operating point before relying on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.budget import budget_notes
from rarity_core.evaluation.job import Job
from rarity_core.evaluation.metric import Assumptions, decimals_of, fixed_text, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.risks import is_risk
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.sweep import Counts, Sweep, money_of
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.shared_rows import has_both_classes, have_same_rows, on_shared_rows, sample_size
from rarity_core.inference.tests.head_to_head import clearly_flags_more
from rarity_core.messages import Note, counted, listed, quoted


def _cost_notes(ranking: Ranking, threshold: Cut, assumptions: Assumptions) -> list[Note]:
    sweep, row = ranking.decided(threshold)
    here, nothing, everything = METRICS["cost"](sweep.counts(np.array([row, 0, len(sweep) - 1])), assumptions)
    least, what = min((nothing, "nothing"), (everything, "everything"))
    if here <= least * (1 + 1e-12):
        return []
    text = f"this threshold costs more than flagging {what} ({total_text(here)} against {total_text(least)})."
    return [Note(f"costs_more_than_{what}", f"{quoted(ranking.name)}: {text}")]


def _unused_cost_notes(name: str, rule: Criterion, assumptions: Assumptions) -> list[Note]:
    uses_costs = rule.is_by_cost or any(limit.metric.with_amounts for limit in rule.constraints)
    if uses_costs or not assumptions.has_costs:
        return []
    text = f"the costs do not move this threshold, because the rule looks for {rule.text}, not for the lowest cost."
    return [Note("costs_unused", f"{quoted(name)}: {text}")]


@dataclass(frozen=True, order=True)
class _BetterPoint:
    """Another score's threshold, beside one's own on the rows that the two share."""

    sensitivity_gain: float
    specificity_gain: float
    name: str
    rule: str
    rows: int
    sensitivity: float
    specificity: float


def counts_at(ranking: Ranking, threshold: float | None) -> Counts:
    return ranking.cache("counts", threshold, lambda: ranking.sweep.counts(ranking.sweep.row_at(threshold)))


def _amount_caught(ranking: Ranking, threshold: float | None) -> float:
    scores = ranking.scores
    return float(money_of(scores)[scores.labels & scores.flagged(threshold)].sum())


def _best_row(sweep: Sweep, false_alarms: float) -> int:
    """The row that finds most with no more false alarms than these."""
    last = int(np.searchsorted(sweep.fp, false_alarms * (1 + 1e-12), "right")) - 1
    return int(np.searchsorted(sweep.tp, sweep.tp[last]))


def _is_clearly_better(own: Ranking, rival: Ranking, false_alarms: float, intervals: Intervals) -> bool:
    """Each score is at its best within these false alarms, since a better threshold does not make a better score."""
    own_row, rival_row = (_best_row(each.front, false_alarms) for each in (own, rival))
    if rival.front.tp[rival_row] < own.front.tp[own_row]:
        return False
    scores = own.scores
    by_own = scores.flagged(own.front.threshold(own_row))
    by_rival = rival.scores.flagged(rival.front.threshold(rival_row))
    finds_more = clearly_flags_more(scores, by_rival, by_own, scores.labels, intervals)
    return finds_more or clearly_flags_more(scores, by_own, by_rival, ~scores.labels, intervals)


def _better_point(
    ranking: Ranking, threshold: float | None, rival: Ranking, intervals: Intervals
) -> _BetterPoint | None:
    """The rival's threshold that finds most with no more false alarms, if it clearly gains and does not lose."""
    own, other = rival.cache("shared rows", ranking, lambda: on_shared_rows((ranking, rival)))
    if not has_both_classes(own.scores):
        return None
    counts = counts_at(own, threshold)
    sweep = other.front
    best = _best_row(sweep, float(counts.fp))
    more_found = float(sweep.tp[best] - counts.tp)
    fewer_alarms = float(counts.fp - sweep.fp[best])
    if more_found < 0 or max(more_found, fewer_alarms) < 1e-9:
        return None
    if not _is_clearly_better(own, other, float(counts.fp), intervals):
        return None
    if own.scores.amounts is not None and _amount_caught(other, sweep.threshold(best)) < _amount_caught(own, threshold):
        return None  # more finds, but less money
    return _BetterPoint(
        sensitivity_gain=more_found / sweep.positives,
        specificity_gain=fewer_alarms / sweep.negatives,
        name=rival.name,
        rule=rival.rule(sweep.threshold(best)),
        rows=sample_size(own.scores),
        sensitivity=sweep.tp[best] / sweep.positives,
        specificity=1 - sweep.fp[best] / sweep.negatives,
    )


def beaten_notes(
    analysis: Analysis,
    ranking: Ranking,
    threshold: Cut,
    intervals: Intervals,
    as_percent: bool = False,
    job: Job = "diagnostic",
) -> list[Note]:
    if isinstance(threshold, SegmentThresholds):  # a rival's one threshold is no match for several that were chosen
        return []
    counts = counts_at(ranking, threshold)
    if counts.tp + counts.fp == 0 or counts.fn + counts.tn == 0:
        return []
    found = [_better_point(ranking, threshold, rival, intervals) for rival in analysis.rankings if rival is not ranking]
    best = max(filter(None, found), default=None)
    if best is None:
        return []
    theirs = (best.sensitivity, best.specificity)
    own = (best.sensitivity - best.sensitivity_gain, best.specificity - best.specificity_gain)
    names = ("sensitivity", "specificity")
    if job == "queue":
        names = ("recall", "a false-positive rate of")
        theirs, own = (theirs[0], 1 - theirs[1]), (own[0], 1 - own[1])
    decimals = max(map(decimals_of, (*theirs, *own)))
    figures = [fixed_text(share, decimals) for share in (*theirs, *own)]
    if as_percent:
        figures = [f"{fixed_text(100 * share, max(0, decimals - 2))}%" for share in (*theirs, *own)]
    noun = "cases" if analysis.roles.reader else "rows"
    rows = "" if have_same_rows(analysis.rankings) else f"On the {best.rows:,} {noun} that both have, "
    text = (
        f"{quoted(best.name)} does better than {quoted(ranking.name)} here. {rows}{best.rule} has {names[0]} "
        f"{figures[0]} and {names[1]} {figures[1]}, against {figures[2]} and {figures[3]}."
    )
    return [Note("dominated", text)]


def own_cautions(
    ranking: Ranking,
    threshold: Cut,
    rule: Criterion | None,
    assumptions: Assumptions,
    estimates: dict[str, Estimate],
) -> list[Note]:
    """`rule` is the one that picked the threshold, if any did."""
    notes = []
    if rule:
        notes += _unused_cost_notes(ranking.name, rule, assumptions)
    if rule and not isinstance(threshold, SegmentThresholds):
        notes += budget_notes(ranking, rule, assumptions, ranking.sweep.row_at(threshold))
    if assumptions.prevalence and rule and any(limit.key == "flagged" for limit in rule.constraints):
        text = (
            f"the limit counts the {total_text(estimates['flagged'].value)} alerts to expect in as many rows at the "
            "assumed prevalence. The table's counts are those observed."
        )
        notes.append(Note("alerts_reweighted", f"{quoted(ranking.name)}: {text}"))
    if assumptions.has_costs or (rule and rule.is_by_cost):
        notes += _cost_notes(ranking, threshold, assumptions)
    ratio = estimates["lr_positive"]
    if ratio.low <= 1 <= ratio.high:
        text = f"the likelihood ratio's interval includes 1: {ratio.text()}. A flag may say nothing."
        notes.append(Note("ratio_includes_one", f"{quoted(ranking.name)}: {text}"))
    return notes


def not_probability_notes(rankings: Sequence[Ranking]) -> list[Note]:
    """For a chart of risks: which scores it leaves out, and whose rows it shows in their place."""
    risks = [ranking for ranking in rankings if is_risk(ranking.scores, ranking.sweep)]
    others = [ranking.name for ranking in rankings if ranking not in risks]
    if not others:
        return []
    text = f"Only predicted risks are shown here, which leaves out {listed(others)}."
    if not have_same_rows(rankings):
        for ranking in risks:
            text += f" {quoted(ranking.name)} has {counted(sample_size(ranking.scores), 'row')}."
    return [Note("not_probability", text)]
