"""Each segment at its threshold, and whether separate thresholds beat one."""

import pandas as pd

from rarity_core.data.segments import SegmentThresholds, segment_noun
from rarity_core.evaluation.metric import total_text
from rarity_core.messages import Conclusion, Note, joined
from rarity_core.project.description import ReportSettings
from rarity_core.report import tables
from rarity_core.report.prose.segments import segment_methods
from rarity_core.report.sections.section import Section, Wording
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult
from rarity_core.results.segments import SegmentResult


def _column(result: Evaluation) -> str:
    roles = result.analysis.roles
    assert roles.segment
    return segment_noun(result.analysis.data.table.title(roles.segment), roles.bands)


def _threshold_text(score: ScoreResult, threshold: float | None) -> str:
    if threshold is None:
        return "flag nothing"
    return f"{'≤' if score.direction == 'lower' else '≥'} {score.scale.text(threshold)}"


def segment_table(result: Evaluation, score: ScoreResult) -> pd.DataFrame:
    """The last row is the total. It has no PPV under an assumed prevalence, since the segments are at their own."""
    lines: list[SegmentResult | ScoreResult] = [*score.segments, score]
    is_pooled = score.point.is_by_segment
    thresholds = [
        _threshold_text(score, each.threshold) + (" (shared)" if is_pooled and each.is_shared else "")
        for each in score.segments
    ]
    columns = {
        _column(result): [*(each.name for each in score.segments), "Total"],
        f"Threshold of {score.name}": [*thresholds, ""],
        "TP / FP / FN / TN": [" / ".join(map(total_text, each.counts.values())) for each in lines],
    }
    for key in ("sensitivity", "specificity", "ppv"):
        cells = tables.estimate_column(key, [each.metrics[key] for each in lines], result)
        if key == "ppv" and result.request.assumptions.prevalence:
            cells[-1] = ""
        columns[tables.title_of(key, result)] = cells
    return pd.DataFrame(columns)


def _answer(result: Evaluation) -> Conclusion:
    score = result.scores[0]
    if score.segment_choice:
        return score.segment_choice.conclusion
    if not score.point.is_by_segment:
        return Conclusion(f"Every {_column(result)} has the same threshold: {score.rule}.")
    return Conclusion(
        f"Each {_column(result)} has a threshold that no rule picked here.",
        "So these are not tested against one threshold.",
    )


def _withheld(result: Evaluation, settings: ReportSettings) -> tuple[Note, ...]:
    asked = {
        "the guaranteed sensitivity": settings.with_guarantee,
        "the zones that rule out and rule in": settings.with_zones,
        "the table of every cut-off": settings.with_cutoffs,
    }
    names = [name for name, is_asked in asked.items() if is_asked]
    if not (names and result.scores[0].point.is_by_segment):
        return ()
    text = f"Left out, since each {_column(result)} has its own threshold: {joined(names)}."
    return (Note("segments_withheld", text),)


def segment_section(result: Evaluation, settings: ReportSettings) -> Section:
    first, *others = result.scores
    column = _column(result)
    sentences = [
        f"These figures are as observed, at each segment's own prevalence, with {result.request.intervals.percent} "
        "intervals that take the thresholds as fixed."
    ]
    if isinstance(first.cut, SegmentThresholds):
        sentences.append(f"For any other {column}: {_threshold_text(first, first.cut.shared)}.")
    if first.segment_choice:
        sentences.append(first.segment_choice.exactness)
    sentences += [f"For {each.name}: {each.segment_choice.conclusion.text}" for each in others if each.segment_choice]
    return Section(
        "segments",
        f"A threshold for each {column}",
        _answer(result),
        tuple(segment_table(result, score) for score in result.scores),
        ("segments",),
        " ".join(sentences),
        _withheld(result, settings),
        table_titles=tuple(f"The threshold and the accuracy of {score.name} by {column}" for score in result.scores),
        methods=segment_methods(result),
        covers=("variability",),
        paper=Wording(f"Thresholds by {column}"),
    )
