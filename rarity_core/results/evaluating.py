"""Evaluating an analysis: each score at its threshold, with its intervals, tests and notes."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from rarity_core.data.scores import Scores
from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.analysis import CELLS, Analysis, Ranking
from rarity_core.evaluation.capacity import Capacity
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import tie_notes
from rarity_core.evaluation.sweep import Floats, money_of
from rarity_core.inference.intervals.areas import curve_estimates
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import cells_of, estimates_at
from rarity_core.inference.markers.expected import cross_validated, picked_of
from rarity_core.inference.markers.ranked import RankedScore, has_picks, is_ranked, ranked_scores
from rarity_core.inference.models.combined import fitted_score, model_result
from rarity_core.inference.models.refits import Fit
from rarity_core.inference.score_pairs import pairs_of
from rarity_core.inference.shared_rows import case_count, have_same_rows
from rarity_core.inference.tests.delong import ScorePair, cached_auc, centred_placements
from rarity_core.inference.tests.head_to_head import HeadToHead, head_to_head
from rarity_core.inference.tests.subgroups import subgroups_of
from rarity_core.inference.thresholds.across_runs import across_runs
from rarity_core.inference.thresholds.every_cutoff import cutoff_rows, levels_of
from rarity_core.inference.thresholds.operating_point import Cutoff, OperatingPoint, operating_point
from rarity_core.inference.thresholds.optimism import (
    Choice,
    expected_auc,
    expected_estimates,
    optimism_by_hand,
    optimism_of,
)
from rarity_core.inference.thresholds.overload import capacity_result
from rarity_core.inference.thresholds.periods import periods_of
from rarity_core.inference.thresholds.stability import stability_of
from rarity_core.interruption import report_step
from rarity_core.messages import Note, quoted
from rarity_core.results.cautions import beaten_notes, counts_at, own_cautions
from rarity_core.results.classes import class_result
from rarity_core.results.evaluation import Evaluation, Request, ScoreResult
from rarity_core.results.follow_up import FollowUpResult
from rarity_core.results.labels import LabelResults, label_notes
from rarity_core.results.named import MetricEstimates, ScoreResults
from rarity_core.results.readers import reader_results, withheld_notes
from rarity_core.results.risk_model import is_validated, validation_of
from rarity_core.results.segments import (
    expected_by_segment,
    segment_choice,
    segment_notes,
    segment_results,
)


def areas_of(
    ranking: Ranking, prevalence: float | None, max_fpr: float | None, intervals: Intervals
) -> dict[str, Estimate]:
    key = (prevalence, max_fpr, intervals)
    return ranking.cache("areas", key, lambda: curve_estimates(ranking.sweep, prevalence, max_fpr, intervals))


def auc_of(ranking: Ranking, intervals: Intervals) -> Estimate:
    return cached_auc(ranking).estimate(intervals)


def metrics_at(ranking: Ranking, row: int, assumptions: Assumptions, intervals: Intervals) -> dict[str, Estimate]:
    key = (row, assumptions, intervals)
    return ranking.cache("metrics", key, lambda: estimates_at(ranking.sweep, row, assumptions, intervals))


def _can_be_resampled(ranking: Ranking) -> bool:
    """A class with one unit is the same in every resample."""
    return min(ranking.scores.units.in_classes) > 1


def _picked(ranking: Ranking, point: OperatingPoint, choice: Choice, intervals: Intervals) -> MetricEstimates:
    repeated = Choice(ranking.limited(choice.rule), choice.assumptions) if point.origin == "rule" else None
    row = ranking.sweep.row_at(point.threshold)
    return MetricEstimates(cross_validated(ranking, row, repeated, choice.assumptions, intervals))


def _total_metrics(ranking: Ranking, cut: Cut, assumptions: Assumptions, intervals: Intervals) -> dict[str, Estimate]:
    if not isinstance(cut, SegmentThresholds):
        return metrics_at(ranking, ranking.sweep.row_at(cut), assumptions, intervals)
    key = (cut, assumptions, intervals)
    return ranking.cache("metrics", key, lambda: estimates_at(*ranking.decided(cut), assumptions, intervals))


def expected_at(
    ranking: Ranking, point: OperatingPoint, choice: Choice, intervals: Intervals, models: Iterable[Fit]
) -> MetricEstimates | None:
    """The figures corrected for optimism. None if neither the threshold nor a model was chosen on these rows.

    A threshold alone has none either if resamples cannot show its optimism.
    """
    if point.is_by_segment:
        asked = (point, choice, intervals, tuple(models))
        return ranking.cache("expected", asked, lambda: expected_by_segment(ranking, *asked))
    if picked_of(ranking):
        return ranking.cache("expected", (point, choice, intervals), lambda: _picked(ranking, point, choice, intervals))
    sweep = ranking.sweep
    fitted = fitted_score(models, ranking.column, sweep.lower)
    if not (fitted or (point.is_chosen_here and _can_be_resampled(ranking))):
        return None
    row = sweep.row_at(point.threshold)
    rule, assumptions = choice

    def optimism() -> Floats:
        if point.origin == "rule":
            return optimism_of(sweep, row, Choice(ranking.limited(rule), assumptions), fitted, intervals)
        if point.is_chosen_here:
            return optimism_by_hand(sweep, row, fitted, intervals)
        return optimism_of(sweep, row, None, fitted, intervals)

    def estimates() -> MetricEstimates:
        auc = {"auc": expected_auc(fitted, auc_of(ranking, intervals))} if fitted else {}
        return MetricEstimates(auc | expected_estimates(sweep, row, optimism(), assumptions, intervals))

    return ranking.cache("expected", (point, choice, intervals, fitted), estimates)


def _has_lone_group(scores: Scores) -> bool:
    return scores.groups is not None and min(scores.units.in_classes) < 2


def auc_notes(ranking: Ranking, auc: Estimate) -> list[Note]:
    if auc.has_interval:
        return []
    if _has_lone_group(ranking.scores):
        cause = "all the rows of a class are in one group, and one group gives no interval"
    elif ranking.sweep.of_readers:
        cause = "neither the readers nor the cases give it any spread"
    elif min(ranking.sweep.positives, ranking.sweep.negatives) > 1:
        cause = f"DeLong's variance is 0 at this AUC of {auc.value:g}. Newcombe's method gives one"
    else:
        cause = "one class has a single row"
    return [Note("degenerate_interval", f"{quoted(ranking.name)}: the AUC has no interval, because {cause}.")]


def _evaluate_score(
    analysis: Analysis, ranking: Ranking, cutoff: Cutoff | None, request: Request
) -> tuple[ScoreResult, list[Note]]:
    sweep = ranking.sweep
    assumptions = request.assumptions
    point = operating_point(ranking, request.rule, cutoff, assumptions)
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
    elif rule and request.stability and _can_be_resampled(ranking) and not sweep.of_readers:
        key = (rule, assumptions, request.intervals)
        fitted = fitted_score(request.fits, ranking.column, sweep.lower)
        stability = ranking.cache(
            "stability", key, lambda: stability_of(sweep, ranking.limited(rule), assumptions, request.intervals, fitted)
        )

    decided, row = ranking.decided(point.cut)
    metrics = _total_metrics(ranking, point.cut, assumptions, request.intervals)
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
        periods = ranking.cache("periods", (threshold, load), lambda: periods_of(load, threshold))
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


def _head_to_head(analysis: Analysis, scores: list[ScoreResult], request: Request) -> HeadToHead | None:
    if request.match is None or len(scores) == 1 or has_picks(analysis):
        return None
    columns = analysis.roles.scores
    place = columns.index(request.rival) if request.rival in columns[1:] else 1
    pair = (analysis.rankings[0], analysis.rankings[place])
    thresholds = (scores[0].cut, scores[place].cut)
    return head_to_head(pair, thresholds, request.match, request.assumptions, request.intervals)


def _pair_notes(analysis: Analysis, comparisons: tuple[ScorePair, ...]) -> list[Note]:
    notes = []
    if not have_same_rows(analysis.rankings):
        text = (
            "The scores have gaps in different rows. Each score's own figures use all of its rows, so do not set them "
            "against each other: the comparisons of scores use only the rows that both have."
        )
        notes.append(Note("different_rows", text))
    for pair in comparisons:
        if math.isnan(pair.p):
            cause = f"their {pair.rows:,} shared rows give no spread"
            if any(_has_lone_group(each.scores) for each in analysis.rankings if each.name in (pair.a, pair.b)):
                cause = "all the rows of a class are in one group"
            text = f"{quoted(pair.a)} and {quoted(pair.b)} have no test: {cause}."
            notes.append(Note("degenerate_interval", text))
    return notes


def _free_sweep(ranking: Ranking, threshold: float | None) -> None:
    """After working out all that the comparisons of scores will ask of it."""
    counts_at(ranking, threshold)
    centred_placements(ranking)
    ranking.free_sweep()


def _evaluate_labels(analysis: Analysis, request: Request) -> Evaluation:
    """Each label is evaluated by itself, and only again if its own threshold or the request has changed."""
    evaluations = []
    for own, cutoff in zip(analysis.of_labels, request.cutoffs, strict=True):
        report_step(f"Label {len(evaluations) + 1} of {len(analysis.rankings)}")
        asked = replace(request, cutoffs=(cutoff,), stability=False, subgroup=None, curve=None)
        evaluations.append(own.cache("evaluation", asked, partial(evaluate_analysis, own, asked), keep=4))
    labels = LabelResults(tuple(evaluations), analysis, request)
    positive = " or ".join(dict.fromkeys(each.positive for each in evaluations))
    return Evaluation(positive, ScoreResults(labels.scores), (), label_notes(labels), analysis, request, labels=labels)


def evaluate_analysis(analysis: Analysis, request: Request) -> Evaluation:
    if analysis.of_labels:
        return _evaluate_labels(analysis, request)
    scores: list[ScoreResult] = []
    own_notes = []
    frees_sweeps = request.saves_memory and len(analysis.rankings) > 2 and have_same_rows(analysis.rankings)
    for ranking, cutoff in zip(analysis.rankings, request.cutoffs, strict=True):
        report_step(f"Score {len(scores) + 1} of {len(analysis.rankings)}")
        score, its_notes = _evaluate_score(analysis, ranking, cutoff, request)
        scores.append(score)
        own_notes.append(its_notes)
        if frees_sweeps and not score.segments:
            _free_sweep(ranking, score.threshold)
    notes = list(analysis.notes)
    for ranking, score, its_notes in zip(analysis.rankings, scores, own_notes, strict=True):
        notes += its_notes
        if not (
            score.point.frozen_on or has_picks(analysis)
        ):  # or else a better threshold would be one that is chosen on these rows
            notes += beaten_notes(analysis, ranking, score.cut, request.intervals, request.as_percent)
    models = [model for model in request.models if model.name in analysis.roles.scores]
    comparisons: tuple[ScorePair, ...] = ()
    ranked: tuple[RankedScore, ...] = ()
    if is_ranked(analysis):
        ranked = analysis.cache("ranked", request.intervals, lambda: ranked_scores(analysis, request.intervals))
    else:
        comparisons = pairs_of(analysis, [score.cut for score in scores], request.models, request.intervals)
    notes += _pair_notes(analysis, comparisons)
    notes += withheld_notes(analysis, request.stability)
    if analysis.calendars:
        notes += analysis.calendars.notes
    if analysis.classes:  # what was noted of the one class in view is no part of that decision
        notes = [note for note in analysis.data.notes if note.code != "one_against_rest"]
        notes += class_result(analysis.classes, request.classes, request.intervals, analysis.data.table).notes
    return Evaluation(
        positive=analysis.data.labels.positive,
        scores=ScoreResults(scores),
        comparisons=comparisons,
        notes=tuple(notes),
        analysis=analysis,
        request=request,
        models=tuple(model_result(model, analysis.data.table, request.intervals) for model in models),
        head_to_head=_head_to_head(analysis, scores, request),
        ranking=ranked,
    )
