"""Evaluating one score at its threshold, with the parts that its columns and the request add."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from rarity_core.data.segments import SegmentThresholds
from rarity_core.evaluation.analysis import CELLS, Analysis, Ranking
from rarity_core.evaluation.capacity import Capacity
from rarity_core.evaluation.rules import tie_notes
from rarity_core.evaluation.sweep import money_of
from rarity_core.inference.intervals.table import cells_of
from rarity_core.inference.markers.expected import picked_of
from rarity_core.inference.models.combined import fitted_score
from rarity_core.inference.shared_rows import case_count
from rarity_core.inference.tests.subgroups import subgroups_of
from rarity_core.inference.thresholds.across_runs import across_runs
from rarity_core.inference.thresholds.every_cutoff import cutoff_rows, levels_of
from rarity_core.inference.thresholds.operating_point import Cutoff, operating_point
from rarity_core.inference.thresholds.overload import capacity_result
from rarity_core.inference.thresholds.periods import periods_of
from rarity_core.inference.thresholds.stability import stability_of
from rarity_core.messages import Note, quoted
from rarity_core.results.cautions import own_cautions
from rarity_core.results.estimates import areas_of, auc_notes, auc_of, can_be_resampled, expected_at, total_metrics
from rarity_core.results.follow_up import FollowUpResult
from rarity_core.results.named import MetricEstimates
from rarity_core.results.readers import reader_results
from rarity_core.results.request import Request
from rarity_core.results.risk_model import is_validated, validation_of
from rarity_core.results.score_result import ScoreResult
from rarity_core.results.segments import (
    segment_choice,
    segment_notes,
    segment_results,
)


def evaluate_score(
    analysis: Analysis, ranking: Ranking, cutoff: Cutoff | None, request: Request
) -> tuple[ScoreResult, list[Note]]:
    sweep = ranking.sweep
    assumptions = request.assumptions
    point = operating_point(ranking, request.rule, cutoff, assumptions, request.job)
    rule = request.rule if point.origin == "rule" else None

    notes = []
    tied = []
    stability = None
    if point.origin == "unmet":
        earlier = ranking.rule(point.cut)
        text = f"{point.problem} Its figures are for {earlier}, which does not meet the rule."
        notes.append(Note("limits_unmet", text))
    if rule and not point.is_by_segment:
        rows = ranking.optima(rule, assumptions)
        notes += tie_notes(ranking.name, sweep, rule, rows)
        if len(rows) > 1:
            tied = sweep.thresholds[rows[rows > 0]].tolist()
    if rule and request.stability and point.is_by_segment:
        text = f"The segments' thresholds for {quoted(ranking.name)} are cross-validated, and not bootstrapped."
        notes.append(Note("segments_withheld", text))
    elif rule and request.stability and picked_of(ranking):
        text = f"The threshold of {quoted(ranking.name)} is cross-validated with the screen, and not bootstrapped."
        notes.append(Note("picked", text))
    elif rule and request.stability and can_be_resampled(ranking) and not sweep.of_readers:
        key = (rule, assumptions, request.intervals)
        fitted = fitted_score(request.fits, ranking.column, sweep.lower)
        stability = ranking.cache(
            "stability", key, lambda: stability_of(sweep, ranking.limited(rule), assumptions, request.intervals, fitted)
        )
        if fitted or not request.defers_resamples:  # fits can be slow, and a download shows no progress
            stability.draw()

    decided, row = ranking.decided(point.cut)
    metrics = total_metrics(ranking, point.cut, assumptions, request.intervals)
    auc = auc_of(ranking, request.intervals)
    scores = ranking.scores
    positives = scores.cases(scores.labels)
    notes += own_cautions(ranking, point.cut, rule, assumptions, metrics)
    notes += auc_notes(ranking, auc)
    areas: dict[str, Any] = areas_of(ranking, assumptions.prevalence, request.max_fpr, request.intervals)
    result = ScoreResult(
        name=ranking.name,
        direction="lower" if sweep.lower else "higher",
        positives=positives,
        negatives=case_count(scores) - positives,
        rows_dropped=ranking.scores.rows_dropped,
        point=point,
        tied_thresholds=tuple(tied),
        counts=_cells(decided.counts(row), float if scores.weights is not None else int),
        metrics=MetricEstimates(metrics),
        expected=expected_at(ranking, point, request.choice, request.intervals, request.fits),
        stability=stability,
        auc=auc,
        **areas,
        column=ranking.column,
        label=scores.label,
        figures=request.figures,
        scale=scores.scale,
        levels=ranking.cache("levels", request.intervals, lambda: levels_of(ranking, request.intervals)),
    )
    if scores.segments:
        found = (
            segment_choice(ranking, point, request.choice, request.intervals, request.job)
            if rule and point.is_by_segment
            else None
        )
        result = replace(result, segments=segment_results(ranking, point.cut, request.intervals), segment_choice=found)
        notes += segment_notes(ranking, found) if rule else []
    return _with_parts(result, analysis, ranking, request), notes


def _cells(values: Iterable[Any], kind: type) -> dict[str, float]:
    return dict(zip(CELLS, map(kind, values), strict=True))


def _with_parts(result: ScoreResult, analysis: Analysis, ranking: Ranking, request: Request) -> ScoreResult:
    """With what the optional columns and the request add."""
    scores = ranking.scores
    threshold = result.cut
    if scores.readers:
        result = replace(result, readers=reader_results(ranking, result.threshold, request.intervals))
    if scores.amounts is not None:
        result = replace(result, amounts=_cells(np.bincount(cells_of(scores, threshold), money_of(scores), 4), float))
    if study := analysis.data.follow_up:
        result = replace(result, follow_up=FollowUpResult(study, ranking, result.threshold, request.intervals))
    if analysis.calendars:
        load = ranking.workload(request.period or request.capacity_period)
        periods = ranking.cache("periods", (threshold, load), lambda: periods_of(load.at(threshold), threshold))
        result = replace(result, periods=periods)
        if request.capacity:
            allowed = Capacity(request.capacity, request.capacity_period or load.calendar.period)
            asked = (threshold, allowed, request.intervals)
            result = replace(
                result, capacity=ranking.cache("capacity", asked, lambda: capacity_result(ranking, *asked))
            )
    if column := request.subgroup:
        found = ranking.cache(
            "subgroups",
            (threshold, column, request.crossed_with, request.intervals),
            lambda: subgroups_of(analysis.data, scores, threshold, column, request.intervals, request.crossed_with),
        )
        result = replace(result, subgroups=found)
    if (runs := analysis.data.runs) and len(runs) > 1:
        rule = ranking.limited(request.rule) if result.point.origin == "rule" and not ranking.is_segmented else None
        choice = (threshold, rule, request.assumptions)
        result = replace(result, runs=ranking.cache("runs", choice, lambda: across_runs(scores, runs, *choice)))
    if is_validated(ranking):
        validation = validation_of(ranking, analysis.data, request.assumptions.prevalence, request.intervals)
        result = replace(result, calibration=validation)
    if request.lists_cutoffs and not isinstance(threshold, SegmentThresholds):
        result = replace(result, cutoffs=tuple(cutoff_rows(ranking, threshold, request.assumptions, request.intervals)))
    return result
