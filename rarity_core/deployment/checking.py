"""The verdict on a frozen rule that was tested on labelled rows."""

import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.data.scores import Scores
from rarity_core.data.table import Table
from rarity_core.deployment.decisions import stranger_notes
from rarity_core.deployment.drift import Drift, Tally, drift_of, tally_of_labelled
from rarity_core.deployment.findings import Finding, backwards_findings, gap_findings, judged, unjudged_findings
from rarity_core.deployment.limits import UNDECIDED, JudgedBy, Limit
from rarity_core.deployment.rival import Margin, rival_findings
from rarity_core.evaluation.metric import percent_text
from rarity_core.frozen.applying import meeting
from rarity_core.frozen.decisions import BySegment
from rarity_core.frozen.rule import DecisionRule
from rarity_core.inference.shared_rows import case_count
from rarity_core.inference.tests.head_to_head import Match
from rarity_core.messages import Conclusion, InputError, Note, counted, quoted
from rarity_core.results.evaluation import Evaluation

# The evaluation's advice on choosing a threshold has no place in a verdict on a frozen one.
_OTHER_NOTES = ("dominated", "tied_optima")


@dataclass(frozen=True)
class Rival:
    name: str
    rule: DecisionRule
    result: Evaluation
    margins: tuple[Margin, ...]
    match: Match


def _literal(text: str) -> str:
    """Markdown that shows just this text, on one line. The word joiner keeps an @name or an address from linking."""
    escaped = re.sub(r"([\\`*_{}\[\]<>|#~&$!])", r"\\\1", " ".join(text.split()))
    return re.sub(r"(?i)(@|:(?=\S)|www(?=\.))", "\\1\u2060", escaped)


@dataclass(frozen=True)
class Check:
    """docs/api.md says which members are public."""

    rule: str
    findings: tuple[Finding, ...]
    is_own_data: bool  # whether any of the rows are those that the rule was chosen on
    evaluation: Evaluation = field(repr=False)
    drift: Drift = field(repr=False)
    pairing: str = ""
    on_segments: tuple[Note, ...] = ()

    @property
    def passed(self) -> bool:
        return all(finding.passed for finding in self.findings)

    def __bool__(self) -> bool:
        """So that `assert check_rule(…)` cannot let a failure through."""
        return self.passed

    @property
    def notes(self) -> tuple[Note, ...]:
        drift = [Note("drift", self.drift.text)] if self.drift.drifted else []
        return (*drift, *self.on_segments, *(note for note in self.evaluation.notes if note.code not in _OTHER_NOTES))

    def _judging(self) -> str:
        intervals = self.evaluation.request.intervals
        text = f"Intervals are {intervals.percent}."
        if any(finding.judged_by == "bound" for finding in self.findings):
            text += (
                f" A bound is the end of one on the limit's side: a one-sided test at {100 * intervals.tails[0]:.3g}%."
            )
        return text

    def _cases(self) -> str:
        result = self.evaluation
        score = result.scores[0]
        noun = "case" if result.analysis.roles.weight is None else "row"
        if result.labels:
            most = max(each.positives + each.negatives for each in result.scores)
            return f"It was tested on {counted(len(result.scores), 'label')}, in up to {counted(most, noun)} each."
        dropped = score.rows_dropped
        text = (
            f"Of {counted(score.positives + score.negatives, noun)}, {score.positives:,} are in the positive class, "
            f"{quoted(result.positive)}{result.by}."
        )
        if result.classes:
            dropped = result.classes.rows_used.rows_dropped
            text = f"It was tested on {counted(case_count(result.classes.rows_used.design), noun)}."
            if result.classes.can_abstain:
                share = percent_text(result.classes.totals["coverage"].value)
                text += f" It decides {share} of them, and the figures are of those."
        if score.follow_up and score.follow_up.censored:
            text += f" Another {score.follow_up.censored:,} were censored before then, so figures are weighted."
        return f"{text} Another {dropped:,} lack a label or a score." if dropped else text

    @property
    def answer(self) -> Conclusion:
        file = quoted(self.evaluation.analysis.data.table.name)
        failed = sum(not finding.passed for finding in self.findings)
        total = len(self.findings)
        limits = {1: "its limit", 2: "both limits"}.get(total, f"all {total} limits")
        if 0 < failed < total:
            limits = f"{failed} of {total} limits"
        headline = f"Failed: {self.rule} misses" if failed else f"Passed: {self.rule} meets"
        headline += f" {limits} on {file}."
        if self.is_own_data:
            headline += " The rule was chosen on some or all of these rows, so this is no test on new data."
        return Conclusion(headline, " ".join(filter(None, (self._cases(), self.pairing, self._judging()))))

    def table(self) -> pd.DataFrame:
        """A line of text for each limit."""
        rows = [(each.name, each.shown, each.demand, each.judged_by, each.outcome) for each in self.findings]
        return pd.DataFrame(rows, columns=["Figure", "Estimate", "Limit", "Judged by", "Result"])

    def markdown(self) -> str:
        table = self.table()
        rows = [list(table.columns), *table.to_numpy().tolist()]
        lines = [f"| {' | '.join(map(_literal, row))} |" for row in rows]
        lines.insert(1, "|---" * table.shape[1] + "|")
        paragraphs = [f"**{_literal(self.answer.headline)}**", "\n".join(lines), _literal(self.answer.detail)]
        return "\n\n".join((*paragraphs, *(f"Note: {_literal(note.text)}" for note in self.notes))) + "\n"

    def to_dict(self) -> dict[str, Any]:
        """What `rarity check --json` prints."""
        result = self.evaluation
        study = {key: part.to_dict() for key in ("classes", "labels") if (part := getattr(result, key))}
        return {
            "passed": self.passed,
            "verdict": self.answer.text,
            "rule": self.rule,
            "own_data": self.is_own_data,
            "positive": self.evaluation.positive,
            "group": self.evaluation.analysis.roles.group,
            "level": self.evaluation.request.intervals.level,
            "limits": [finding.to_dict() for finding in self.findings],
            "scores": [score.to_dict() for score in (result.scores if result.labels else [result.scores[0]])],
            **study,
            "notes": [asdict(note) for note in self.notes],
        }


def _has_own_rows(rule: DecisionRule, table: Table) -> bool:
    """Of rows from the rule's own file. Unseen test rows, and those outside its filter, had no part in it."""
    if table.pools:  # the columns of its filters are empty
        return True
    try:
        is_own = meeting(rule.where, table)
        if rule.chosen_on.held_out and not rule.chosen_on.also_seen.test_rows:
            is_own &= ~meeting(rule.chosen_on.held_out, table)
    except InputError:  # merged groups lack those columns
        return True
    return bool(is_own.any())


def _rule_scores(result: Evaluation) -> Scores:
    """Those that a rule's profile is of."""
    rows = result.analysis.classes
    return replace(rows.design, values=rows.highest) if rows else result.analysis.rankings[0].scores


def _is_own_data(rule: DecisionRule, result: Evaluation, digest: str | None) -> bool:
    """By the file's bytes, or by its cases and scores, which stay when it is sorted or saved in another format."""
    table = result.analysis.data.table
    if any((seen.digest, seen.sheet) == (digest, table.reading.sheet) for seen in rule.chosen_on.also_seen.files):
        return True
    if digest is not None and digest == rule.chosen_on.digest:
        return _has_own_rows(rule, table)
    scores = _rule_scores(result)
    if (scores.cases(scores.labels), case_count(scores)) != (rule.chosen_on.positives, rule.chosen_on.rows):
        return False
    cuts = np.array([cut for cut, _ in rule.profile.quantiles])
    values = np.unique(scores.values)
    if not all(np.isclose(values, cut, rtol=1e-6, atol=0).any() for cut in cuts):
        return False
    if len(values) > 10 * len(cuts) or rule.chosen_on.assumptions.prevalence:
        return True
    # They are ratings, whose values any file has.
    shares = [np.average(scores.values <= cut + 1e-9 * abs(cut), weights=scores.mass) for cut in cuts]
    return np.allclose(shares, [share for _, share in rule.profile.quantiles], rtol=1e-5, atol=0)


def _tally(part: DecisionRule, result: Evaluation | None) -> Tally:
    if result is None:
        return Tally(part)
    scores = _rule_scores(result)
    if result.classes:
        codes = result.classes.decider.decide(result.classes.rows_used.values)
        return tally_of_labelled(part, scores, np.where(codes < 0, np.nan, codes), None)
    decided = scores.flagged(result.scores[0].cut).astype(float)
    return tally_of_labelled(part, scores, decided, result.request.assumptions.prevalence)


def _results_of_parts(rule: DecisionRule, result: Evaluation) -> list[Evaluation | None]:
    """None for a label that the file cannot judge."""
    if not result.labels:
        return [result]
    by_label = {each.analysis.roles.label: each for each in result.labels.evaluations}
    return [by_label.get(label) for label in rule.label_columns]


def _on_segments(rule: DecisionRule, result: Evaluation) -> tuple[Note, ...]:
    if not isinstance(rule.decision, BySegment):
        return ()
    kept = result.analysis.rankings[0].scores.kept
    assert kept is not None
    return tuple(stranger_notes(rule.decision.column, rule.decision.strangers(result.analysis.data.table, kept)))


def require_demands(limits: tuple[Limit, ...], margins: tuple[Margin, ...] = ()) -> None:
    if not (limits or margins):
        raise InputError("A check needs at least one limit.", {"at_least": {"sensitivity": 0.8}}, "at_most", "margins")


def verdict_on(
    rule: DecisionRule,
    result: Evaluation,
    limits: tuple[Limit, ...],
    by: JudgedBy = "estimate",
    rival: Rival | None = None,
    digest: str | None = None,
) -> Check:
    """The first score of `result` is the rule's, at its frozen threshold. `digest` is that of the file.

    `rule` has that file's names for its columns and classes.
    """
    margins = rival.margins if rival else ()
    require_demands(limits, margins)
    has_money = any(each.key in ("cost", "net_saving") for each in (*limits, *margins))  # type: ignore[attr-defined]
    if has_money and rule.outcome.amount and not result.analysis.roles.amount:
        message = f"The rule counts money by {quoted(rule.outcome.amount)}, and the file has no such column."
        raise InputError(message, "amount")
    on_gaps = [limit for limit in limits if limit.typed == UNDECIDED]
    findings = [each for limit in limits if limit not in on_gaps for each in judged(limit, rule, result, by)]
    parts = list(zip(rule.parts, _results_of_parts(rule, result), strict=True))
    for part, own in ((part, own) for part, own in parts if own):
        title = f"a score for {part.outcome.label}" if result.labels else "a score"
        findings += gap_findings(own, part.profile, on_gaps, title)
    findings += unjudged_findings(result)
    findings += backwards_findings(rule, result)
    pairing = ""
    if rival:
        paired, pairing = rival_findings(result, rival.result, rival.name, margins, rival.match)
        findings += [*paired, *gap_findings(rival.result, rival.rule.profile, on_gaps, rival.name)]
    drift = drift_of(rule, [_tally(part, own) for part, own in parts])
    text = result.scores[0].rule if rule.decision.has_one_outcome else rule.text
    is_own_data = _is_own_data(rule, result, digest)
    return Check(text, tuple(findings), is_own_data, result, drift, pairing, _on_segments(rule, result))
