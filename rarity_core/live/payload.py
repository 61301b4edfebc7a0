"""Everything that the browser needs to redraw the panel by itself."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from rarity_core.data.scale import LONGEST_OWN, plain_number
from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.curves import outline_rows, upper_hull
from rarity_core.evaluation.formula import parse
from rarity_core.evaluation.job import (
    JOBS,
    OWN_WORDS,
    QUEUE_NAMES,
    Job,
    in_words_of,
    leading_figures,
    notes_in_words_of,
    opening_objective,
)
from rarity_core.evaluation.mean_curve import curve_of, mean_curve
from rarity_core.evaluation.metric import Assumptions, Metric
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion, tie_notes
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.evaluation.sweep import Floats, Rows, Sweep
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.shares import CONTINUITY, WILSON
from rarity_core.inference.intervals.table import DIRECTIONS
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.live import follow_up
from rarity_core.live.cell_text import amount_decimals, case_decimals
from rarity_core.live.view import view_of
from rarity_core.live.workload import capacity_notes, capacity_rows, load_at, periods_on_offer, worked_periods
from rarity_core.palette import series_colour
from rarity_core.project.decision import MAX_PINS, Decision
from rarity_core.results.cautions import beaten_notes, own_cautions
from rarity_core.results.estimates import areas_of, auc_notes, auc_of, metrics_at
from rarity_core.results.showing import number_format

ALL_ROWS_UP_TO = 4_000
_KEY_STEPS = 150  # rows sent on each side of the threshold, so that arrow keys need not wait for the server
_LONGEST_TYPED = 6  # characters; a threshold with no more than these is shown as it is
_METRIC_FIELDS = ("key", "name", "phrase", "meaning", "group", "synonyms", "better", "undefined")


def _paying_rows(sweep: Sweep) -> Rows:
    """The rows that save most for some pair of costs: the hull of what is caught against the false alarms."""
    rows = sweep.corners
    caught = (sweep.tp if sweep.caught is None else sweep.caught)[rows]
    is_new = np.append(True, (np.diff(caught) > 0) | (np.diff(sweep.fp[rows]) > 0))  # an amount can be 0
    rows = rows[is_new]
    return rows[upper_hull(sweep.fp[rows] / sweep.negatives, caught[is_new] / (caught[-1] or 1))]


def _marked_thresholds(analysis: Analysis, ranking: Ranking, decision: Decision) -> list[float | None]:
    return [decision.point_of(analysis, ranking).threshold, *decision.pinned(ranking)]


def _thinned(rows: Rows, most: int) -> Rows:
    """Both ends, and more of the first rows than of the last, since that is where a rare class is cut."""
    if len(rows) <= most:
        return rows
    return rows[(np.linspace(0, 1, most) ** 2 * (len(rows) - 1)).round().astype(np.intp)]


def sent_rows(
    analysis: Analysis,
    ranking: Ranking,
    decision: Decision,
    is_active: bool = True,
    also_rows: Sequence[int] = (),
    most_rows: int | None = None,
) -> Rows:
    """The sweep's rows to send: all of a short one, otherwise exact rows from wherever a pointer can land.

    With `most_rows` there are no more than that, besides the marked ones.
    """
    sweep = ranking.sweep
    is_short = is_active and len(sweep) <= ALL_ROWS_UP_TO
    if is_short and len(sweep) <= (most_rows or len(sweep)):
        return np.arange(len(sweep))
    marked = [sweep.row_at(threshold) for threshold in _marked_thresholds(analysis, ranking, decision)]
    marked += [*capacity_rows(analysis, decision, ranking).values(), *also_rows]
    # The row after each is what shows the browser that no score lies between.
    parts = [np.array([row + step for row in marked for step in (0, 1)])]
    if most_rows:
        parts.append(_thinned(np.arange(len(sweep)) if is_short else ranking.landmarks, most_rows))
        return np.unique(np.concatenate(parts).clip(0, len(sweep) - 1))
    parts.append(ranking.cache("paying rows", None, lambda: _paying_rows(sweep)))
    if is_active:
        parts += [ranking.landmarks, marked[0] + np.arange(-_KEY_STEPS, _KEY_STEPS + 1)]
    else:
        parts.append(outline_rows(sweep, detail=50))
    return np.unique(np.concatenate(parts).clip(0, len(sweep) - 1))


def bounds_of(estimates: dict[str, Estimate]) -> dict[str, list[float | str | None]]:
    return {
        key: [json_number(item.low), json_number(item.high)] if item.has_interval else []
        for key, item in estimates.items()
    }


def _point(analysis: Analysis, decision: Decision) -> dict[str, Any]:
    """What holds at the current threshold only, and so goes from the screen while it moves."""
    ranking = decision.active_ranking(analysis)
    point = decision.point_of(analysis, ranking)
    rule = decision.rule if point.origin == "rule" else None
    row = ranking.sweep.row_at(point.threshold)
    estimates = metrics_at(ranking, row, decision.assumptions, decision.intervals)
    job = decision.job_of(analysis)
    notes = capacity_notes(analysis, decision, ranking, point)
    if rule:
        notes += tie_notes(ranking.name, ranking.sweep, rule, ranking.optima(rule, decision.assumptions))
    notes += own_cautions(ranking, point.threshold, rule, decision.assumptions, estimates)
    notes += beaten_notes(analysis, ranking, point.threshold, decision.intervals, job=job)
    return {
        "row": row,
        "bounds": bounds_of(estimates),
        "notes": [asdict(note) for note in notes_in_words_of(job, notes, analysis)],
        "problem": point.problem and in_words_of(job, point.problem, [ranking.name]),
        **load_at(analysis, decision, ranking, point.threshold),
    }


def _cases(counts: Floats, scores: Scores) -> list[float]:
    return (counts.astype(np.int64) if scores.weights is None else counts).tolist()


def _amounts(sweep: Sweep, rows: Rows) -> dict[str, Any]:
    if sweep.caught is None:
        return {}
    return {
        "caught": sweep.caught[rows].tolist(),
        "wrongly_flagged": sweep.wrongly_flagged[rows].tolist(),
        "amount_decimals": amount_decimals(sweep),
    }


def _pools(sweep: Sweep, rows: Rows) -> dict[str, Any]:
    """Of a large file: the rows that add several scores at once."""
    spans = sweep.scale.spans
    return {"is_pool": spans.are_pools(sweep.thresholds[rows], sweep.lower).astype(int).tolist()} if spans else {}


def _readers(sweep: Sweep) -> dict[str, Any]:
    """Each curve is its false-positive rates and its sensitivities."""
    if not sweep.of_readers:
        return {}
    own = sweep.of_readers.values()
    return {
        "reader_curves": [np.round(curve_of(each), 5).tolist() for each in own],
        "mean_curve": np.round(mean_curve(own), 5).tolist(),
    }


def _shortened(sweep: Sweep, rows: Rows, marked: list[float | None]) -> list[tuple[float, float]]:
    """The long thresholds of a computed score or a risk, each with the short number that flags the same rows."""
    computed = sweep.scale.computed or sweep.scale.long_risks
    if computed is None:
        return []
    longest = _LONGEST_TYPED if sweep.scale.computed else LONGEST_OWN
    thresholds = [*sweep.thresholds[rows[1:]].tolist(), *marked]
    return [
        (threshold, computed.shortened(threshold))
        for threshold in thresholds
        if threshold is not None and len(plain_number(threshold)) > longest
    ]


def score_words(ranking: Ranking) -> dict[str, Any]:
    """How a score, its thresholds and its cases are written."""
    scale = ranking.sweep.scale
    return {
        "name": ranking.name,
        "colour": series_colour(ranking.place),
        "lower": ranking.sweep.lower,
        "unit": scale.unit,
        "words": [[json_number(value), word] for value, word in sorted(scale.words.items())],
        "is_ordinal": scale.is_ordinal,
        "decimals": case_decimals(ranking),
    }


def series_of(sweep: Sweep, rows: Rows, scores: Scores, marked: list[float | None]) -> dict[str, Any]:
    """These rows, for shared/series.js. The `marked` thresholds are shown too, and need not be among them."""
    return {
        "row": rows.tolist(),
        "threshold": [json_number(value) for value in sweep.thresholds[rows].tolist()],
        "shortened": _shortened(sweep, rows, marked),
        "tp": _cases(sweep.tp[rows], scores),
        "fp": _cases(sweep.fp[rows], scores),
        **_amounts(sweep, rows),
        **_pools(sweep, rows),
    }


def _score(analysis: Analysis, ranking: Ranking, decision: Decision, is_active: bool, rows: Rows) -> dict[str, Any]:
    sweep = ranking.sweep
    bars = ranking.distribution
    at = bars.axis.position(sweep.thresholds[rows])
    at[0] = 0 if sweep.lower else 1
    curve = {"auc": auc_of(ranking, decision.intervals)}
    if is_active:
        curve |= areas_of(ranking, decision.assumptions.prevalence, None, decision.intervals)
    notes = [*ranking.notes, *auc_notes(ranking, curve["auc"]), *decision.hidden_pin_notes(ranking)]
    return {
        **score_words(ranking),
        **series_of(sweep, rows, ranking.scores, _marked_thresholds(analysis, ranking, decision)),
        **_readers(sweep),
        "at": at.round(5).tolist(),
        "axis": {"scale": bars.axis.scale, "ticks": bars.axis.ticks()},
        "bars": np.column_stack((bars.left.round(5), bars.right.round(5), bars.positives, bars.negatives)).tolist(),
        "summaries": {
            "auc": sweep.auc,
            "average_precision": sweep.average_precision(decision.assumptions.prevalence),
            "break_even": sweep.break_even(decision.assumptions.prevalence),
        },
        "corrected_auc": None if sweep.lower else json_number(sweep.scale.corrected_auc),
        "capacity_rows": capacity_rows(analysis, decision, ranking),
        "bounds": bounds_of(curve),
        "notes": [asdict(note) for note in notes],
    }


def _recipe(scores: Scores, intervals: Intervals) -> dict[str, Any] | None:
    """How the browser gets intervals from the four counts. With groups or weights, those are not enough."""
    if not scores.units.are_plain:
        return None
    return {
        "method": intervals.method,
        "z": intervals.z,
        "wilson": WILSON,
        "continuity": CONTINUITY,
        "directions": DIRECTIONS,
    }


def _metric(metric: Metric, scores: Scores) -> dict[str, Any]:
    found = {name: getattr(metric, name) for name in (*_METRIC_FIELDS, "uses_prevalence", "is_total")}
    found["tree"] = metric.tree_for(has_amounts=scores.amounts is not None)
    found["size"] = parse(metric.share_of) if metric.share_of else None
    found["needs_amounts"] = bool(metric.with_amounts) and scores.amounts is not None
    if metric.key == "flagged" and (scores.followed or scores.weights is not None):
        found |= {"name": "Cases flagged", "phrase": "cases flagged"}
    return found


def _expected(estimates: dict[str, Estimate]) -> dict[str, dict[str, Any]]:
    bounds = bounds_of(estimates)
    flagged = estimates["flagged"]
    estimates = estimates | {"flagged": replace(flagged, value=round(flagged.value, 0))}  # rows are whole
    return {key: {"text": item.text(number_format(key)), "bounds": bounds[key]} for key, item in estimates.items()}


def _job(job: Job, analysis: Analysis) -> dict[str, Any]:
    """`with_costs` has what changes once a cost is given."""
    is_queue = job == "queue"
    plain, priced = leading_figures(job), leading_figures(job, has_costs=True)
    curve = "precision_recall" if is_queue else "roc"
    return {
        "name": JOBS[job],
        "metric_names": QUEUE_NAMES if is_queue else {},
        "words": OWN_WORDS[job],
        "objective": opening_objective(job, Criterion(), Assumptions()),
        "headline": plain.headline,
        "further": plain.further,
        "curve": curve,
        "with_costs": {
            "headline": priced.headline,
            "further": priced.further,
            "curve": "saving" if is_queue and analysis.roles.amount else curve,
        },
    }


def common_part(analysis: Analysis, decision: Decision, expected: dict[str, Estimate] | None) -> dict[str, Any]:
    """What the table, the metrics and the settings need, whatever decides which rows are flagged."""
    labels = analysis.data.labels
    table = analysis.data.table
    amount = analysis.roles.amount
    active = decision.active_ranking(analysis)
    return {
        "label": table.title(analysis.roles.label),
        "positive": labels.positive,
        "negative": f"not {labels.positive}" if analysis.data.follow_up else labels.negative,  # and not "censored"
        "amount": {"name": table.title(amount), "unit": table.scale(amount).unit} if amount else None,
        "is_weighted": active.scores.weights is not None,
        "has_readers": bool(active.sweep.of_readers),
        "design": active.scores.units.text,
        "periods": periods_on_offer(analysis),
        "jobs": {job: _job(job, analysis) for job in JOBS},
        "view": view_of(analysis, decision),
        "metrics": [_metric(metric, active.scores) for metric in METRICS.values()],
        "recipe": _recipe(active.scores, decision.intervals),
        "expected": _expected(expected) if expected else None,
        "lost": [sentence for ranking in analysis.rankings for sentence in decision.lost_ratings(ranking)],
    }


def payload(
    analysis: Analysis,
    decision: Decision,
    offline: bool = False,
    expected: dict[str, Estimate] | None = None,
    moves_horizon: bool = True,
    also_rows: Sequence[int] = (),
    most_rows: int | None = None,
) -> dict[str, Any]:
    """An offline page cannot ask for more when another score is chosen, so it gets them all in full.

    `expected` has the figures for new cases, at the threshold in view. To move the horizon, the page gets each row's
    follow-up time. `also_rows` are rows of the active sweep that the page must have, and `most_rows` limits the
    others.
    """
    active = decision.active_ranking(analysis)
    moves_horizon = moves_horizon and analysis.data.follow_up is not None
    with_patients = moves_horizon and not follow_up.why_not_dragged(analysis)
    point = _point(analysis, decision)
    if moves_horizon and not with_patients:
        point["groups"] = follow_up.groups_at(active, decision.point_of(analysis, active).threshold, decision.intervals)

    def rows_of(ranking: Ranking) -> Rows:
        if ranking is active:
            return sent_rows(analysis, ranking, decision, True, also_rows, most_rows)
        return sent_rows(analysis, ranking, decision, offline)

    scores = [
        _score(analysis, ranking, decision, offline or ranking is active, rows_of(ranking))
        | {"worked": worked_periods(analysis, decision, ranking, offline)}
        | {"follow_up": follow_up.score_part(ranking, with_patients)}
        for ranking in analysis.rankings
    ]
    return common_part(analysis, decision, expected) | {
        "follow_up": follow_up.study_part(analysis, moves_horizon),
        "scores": scores,
        "point": point,
        "summaries": [asdict(summary) for summary in SUMMARIES],
        "notes": [asdict(note) for note in analysis.data.notes],
        "have_same_rows": have_same_rows(analysis.rankings),
        "max_pins": MAX_PINS,
    }
