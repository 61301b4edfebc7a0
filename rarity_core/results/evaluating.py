"""Evaluating an analysis: each of its scores, then the comparisons between them, and the notes."""

import math
from dataclasses import replace
from functools import partial

from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.job import notes_in_words_of
from rarity_core.inference.markers.ranked import RankedScore, has_picks, is_ranked, ranked_scores
from rarity_core.inference.models.combined import model_result
from rarity_core.inference.score_pairs import pairs_of
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.inference.tests.delong import ScorePair, centred_placements
from rarity_core.inference.tests.head_to_head import HeadToHead, head_to_head
from rarity_core.interruption import report_step
from rarity_core.messages import Note, quoted
from rarity_core.results.cautions import beaten_notes, counts_at
from rarity_core.results.classes import class_result
from rarity_core.results.estimates import has_lone_group
from rarity_core.results.evaluating_score import evaluate_score
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.labels import LabelResults, label_notes
from rarity_core.results.named import ScoreResults
from rarity_core.results.readers import withheld_notes
from rarity_core.results.request import Request
from rarity_core.results.room import check_room
from rarity_core.results.score_result import ScoreResult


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
            if any(has_lone_group(each.scores) for each in analysis.rankings if each.name in (pair.a, pair.b)):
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
    evaluations: list[Evaluation] = []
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
    check_room(analysis.rankings, "Evaluating the scores", resamples=request.stability)
    scores: list[ScoreResult] = []
    own_notes = []
    frees_sweeps = request.saves_memory and len(analysis.rankings) > 2 and have_same_rows(analysis.rankings)
    for ranking, cutoff in zip(analysis.rankings, request.cutoffs, strict=True):
        report_step(f"Score {len(scores) + 1} of {len(analysis.rankings)}")
        score, its_notes = evaluate_score(analysis, ranking, cutoff, request)
        scores.append(score)
        own_notes.append(its_notes)
        if frees_sweeps and not score.segments:
            _free_sweep(ranking, score.threshold)
    notes = list(analysis.notes)
    for ranking, score, its_notes in zip(analysis.rankings, scores, own_notes, strict=True):
        notes += notes_in_words_of(request.job, its_notes, analysis)
        if not (
            score.point.frozen_on or has_picks(analysis)
        ):  # or else a better threshold would be one that is chosen on these rows
            notes += beaten_notes(analysis, ranking, score.cut, request.intervals, request.as_percent, request.job)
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
