"""Everything that the browser needs to redraw the panel by itself."""

from dataclasses import asdict
from typing import Any

import numpy as np

from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import tie_notes
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.evaluation.sweep import Rows
from rarity_core.inference.cautions import cautions
from rarity_core.inference.estimate import Estimate, json_number
from rarity_core.inference.evaluate import auc_notes, auc_of, bootstrap_estimates, metrics_at
from rarity_core.inference.intervals import closed_form
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.live.view import view_of
from rarity_core.palette import series_colour
from rarity_core.project.decision import MAX_PINS, Decision, Direction

ALL_ROWS_UP_TO = 4_000
_QUICK_BOOTSTRAP = 400  # corners; up to here the curve is bootstrapped without being asked
_KEY_STEPS = 150  # rows sent on each side of the threshold, so that arrow keys need not wait for the server


def _rows(ranking: Ranking, decision: Decision, is_active: bool) -> Rows:
    """The sweep's rows to send: all of a short one, otherwise exact rows from wherever a pointer can land."""
    sweep = ranking.sweep
    if is_active and len(sweep) <= ALL_ROWS_UP_TO:
        return np.arange(len(sweep))
    current = sweep.row_at(decision.point_of(ranking).threshold)
    pinned = [sweep.row_at(pin.threshold) for pin in decision.pins if pin.on == Direction.of(ranking)]
    # The row after each is what shows the browser that no score lies between.
    parts = [np.array([row + step for row in (current, *pinned) for step in (0, 1)])]
    if is_active:
        parts += [ranking.landmarks, current + np.arange(-_KEY_STEPS, _KEY_STEPS + 1)]
    else:
        parts.append(outline_rows(sweep, detail=50))
    return np.unique(np.concatenate(parts).clip(0, len(sweep) - 1))


def _bounds(estimates: dict[str, Estimate]) -> dict[str, list[float]]:
    return {key: [item.low, item.high] if item.has_interval else [] for key, item in estimates.items()}


def _point(analysis: Analysis, decision: Decision) -> dict[str, Any]:
    """What holds at the current threshold only, and so goes from the screen while it moves."""
    ranking = decision.active_ranking(analysis)
    point = decision.point_of(ranking)
    rule = decision.rule if point.origin == "rule" else None
    row = ranking.sweep.row_at(point.threshold)
    estimates = metrics_at(ranking, row, decision.assumptions, decision.intervals)
    notes = []
    if rule:
        notes += tie_notes(ranking.name, ranking.sweep, rule, ranking.optima(rule, decision.assumptions))
    notes += cautions(analysis, ranking, point.threshold, rule, decision.assumptions, estimates)
    return {
        "row": row,
        "bounds": _bounds(estimates),
        "notes": [asdict(note) for note in notes],
        "problem": point.problem,
    }


def _score(ranking: Ranking, decision: Decision, is_active: bool) -> dict[str, Any]:
    sweep = ranking.sweep
    bars = ranking.distribution
    rows = _rows(ranking, decision, is_active)
    at = bars.axis.position(sweep.thresholds[rows])
    at[0] = 0 if sweep.lower else 1
    curve = {"auc": auc_of(ranking, decision.intervals)}
    if is_active and (decision.bootstrap or len(sweep.corners) <= _QUICK_BOOTSTRAP):
        curve |= bootstrap_estimates(ranking, decision.assumptions.prevalence, None, decision.intervals)
    notes = [*ranking.notes, *auc_notes(ranking, curve["auc"]), *decision.hidden_pin_notes(ranking)]
    return {
        "name": ranking.name,
        "colour": series_colour(ranking.place),
        "lower": sweep.lower,
        "row": rows.tolist(),
        "threshold": [json_number(value) for value in sweep.thresholds[rows].tolist()],
        "tp": sweep.tp[rows].astype(np.int64).tolist(),
        "fp": sweep.fp[rows].astype(np.int64).tolist(),
        "at": at.round(5).tolist(),
        "axis": {"scale": bars.axis.scale, "ticks": bars.axis.ticks()},
        "bars": np.column_stack((bars.left, bars.right, bars.positives, bars.negatives)).round(5).tolist(),
        "summaries": {
            "auc": sweep.auc,
            "average_precision": sweep.average_precision(decision.assumptions.prevalence),
            "break_even": sweep.break_even(decision.assumptions.prevalence),
        },
        "bounds": _bounds(curve),
        "notes": [asdict(note) for note in notes],
    }


def payload(analysis: Analysis, decision: Decision, offline: bool = False) -> dict[str, Any]:
    """An offline page cannot ask for more when another score is chosen, so it gets them all in full."""
    labels = analysis.data.labels
    fields = ("key", "name", "phrase", "tree", "meaning", "group", "synonyms", "better", "undefined")
    positive_phrase = labels.positive
    if labels.classes.known_positive:
        positive_phrase = f"{labels.classes.column} = {labels.positive}"
    active = decision.active_ranking(analysis)
    return {
        "positive": labels.positive,
        "negative": labels.negative,
        "positive_phrase": positive_phrase,
        "view": view_of(analysis, decision),
        "scores": [_score(ranking, decision, offline or ranking is active) for ranking in analysis.rankings],
        "metrics": [
            {name: getattr(metric, name) for name in (*fields, "uses_prevalence", "is_total")}
            | {"bounds": [closed_form(metric, is_assumed, decision.intervals) for is_assumed in (False, True)]}
            for metric in METRICS.values()
        ],
        "point": _point(analysis, decision),
        "summaries": [asdict(summary) for summary in SUMMARIES],
        "notes": [asdict(note) for note in analysis.data.notes],
        "have_same_rows": have_same_rows(analysis.rankings),
        "max_pins": MAX_PINS,
    }
