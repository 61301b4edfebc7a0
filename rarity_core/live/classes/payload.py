"""All that the browser needs to redraw the table of classes by itself."""

from typing import Any

import numpy as np

from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.design.units import Floats
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.classes.choice import OBJECTIVES
from rarity_core.evaluation.classes.deciders import HighestScore, StageCutoffs
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.live.cell_text import case_decimals
from rarity_core.live.classes.moves import Moves, abstention_moves, spread_over, stage_counts, weight_moves
from rarity_core.results.classes import ClassResult
from rarity_core.results.evaluation import Evaluation

_COUNTS_FOR_A_CONTROL = 80_000
_COUNTS_FOR_ALL_WEIGHTS = 300_000
_ALL_WEIGHTS_UP_TO = 100_000  # scores. With more, a class's counts are sent when it is chosen
_MOST_CUTOFFS = 2_000
_NO_WEIGHTS = "Some scores are negative, so a weight cannot multiply them. Probabilities can be weighted."


def _numbers(counts: Floats, rows: ClassRows) -> list[Any]:
    return (counts.round().astype(np.int64) if rows.units.weights is None else counts).tolist()


def _moves(moves: Moves, rows: ClassRows) -> dict[str, Any]:
    return {
        "stops": moves.stops,
        "at": moves.at.round(5).tolist(),
        "now": moves.now,
        "sources": moves.sources.tolist(),
        "targets": moves.targets.tolist(),
        "counts": _numbers(moves.counts, rows),
    }


def _texts(estimates: dict[str, Estimate]) -> dict[str, dict[str, str]]:
    parts = {key: estimate.text().partition(" ") for key, estimate in estimates.items()}
    return {key: {"value": value, "interval": interval} for key, (value, _, interval) in parts.items()}


def _range(values: Floats) -> list[float]:
    finite = values[np.isfinite(values)]
    return [float(finite.min()), float(finite.max())] if len(finite) else [0, 0]


def _own_curve(rows: ClassRows, code: int) -> list[list[float]] | None:
    """The ROC curve of one class's score against the rest. A class without cases has none."""
    if not rows.sizes[code]:
        return None
    sweep = sweep_of(rows.against_rest(code))
    kept = outline_rows(sweep, detail=50)
    points = np.column_stack((sweep.fp[kept] / sweep.negatives, sweep.tp[kept] / sweep.positives))
    return np.unique(points.round(3), axis=0).tolist()


def _class_in_view(result: Evaluation, rows: ClassRows) -> tuple[int, bool]:
    """Its code, and whether the user chose it."""
    active = result.project.decision.active if result.project else None
    if active in rows.columns:
        return rows.columns.index(active), True
    column = result.analysis.rankings[0].column
    return (rows.columns.index(column) if column in rows.columns else 0), False


def _of_scores(rows: ClassRows, decider: HighestScore, in_view: int, offline: bool) -> dict[str, Any]:
    """A report cannot ask for another class's counts, so it gets those of all."""
    codes = range(len(rows.names)) if offline or rows.values.size <= _ALL_WEIGHTS_UP_TO else [in_view]
    can_weigh = rows.cache("from 0 up", None, lambda: bool(rows.values.min() >= 0))

    def of_weight(code: int) -> dict[str, Any]:
        budget = min(_COUNTS_FOR_A_CONTROL, _COUNTS_FOR_ALL_WEIGHTS // len(codes))
        return _moves(weight_moves(rows, decider, code, budget), rows)

    def of_controls() -> dict[str, Any]:
        return {
            "range": _range(rows.highest),
            "abstention": _moves(abstention_moves(rows, decider, _COUNTS_FOR_A_CONTROL), rows),
            "weight_moves": {str(code): of_weight(code) for code in codes if can_weigh},
            "why_no_weights": "" if can_weigh else _NO_WEIGHTS,
        }

    def curve(code: int) -> list[list[float]] | None:
        return rows.cache("own curve", code, lambda: _own_curve(rows, code), keep=len(rows.names))

    curves = {str(code): curve(code) for code in codes}
    return rows.cache("moves", (decider, codes), of_controls) | {"curves": curves}


def _of_stages(rows: ClassRows, decider: StageCutoffs, ranking: Ranking) -> dict[str, Any]:
    axis = ranking.distribution.axis
    scale = rows.design.scale
    distinct = rows.cache("distinct scores", None, lambda: np.unique(rows.values))
    stops, counts = stage_counts(rows, decider, spread_over(distinct, axis.position(distinct), _MOST_CUTOFFS))
    values = stops.tolist()
    stages = {
        "name": ranking.name,
        "unit": scale.unit,
        "lower": decider.lower,
        "is_ordinal": scale.is_ordinal,
        "scale": axis.scale,
        "ticks": axis.ticks(),
        "stops": list(map(json_number, values)),
        "texts": [scale.text(value).removesuffix(f" {scale.unit}") for value in values],
        "at": axis.position(stops).clip(0, 1).round(5).tolist(),
        "counts": _numbers(counts, rows),
        "cuts": [len(values) if cutoff is None else values.index(cutoff) for cutoff in decider.cutoffs],
    }
    return {"range": _range(distinct), "stages": stages}


def _view(classes: ClassResult, in_view: int) -> dict[str, Any]:
    """What the browser edits, and sends back."""
    choice = classes.choice
    decider = classes.decider
    view: dict[str, Any] = {
        "objective": choice.objective,
        "costs": choice.cost_table(classes.rows_used).tolist(),
        "abstain_cost": choice.abstain_cost,
        "min_coverage": choice.min_coverage,
    }
    if isinstance(decider, StageCutoffs):
        return view | {"cutoffs": list(map(json_number, decider.cutoffs))}
    return view | {"weights": list(decider.weights), "abstain_below": decider.abstain_below, "in_view": in_view}


def _area(classes: ClassResult) -> dict[str, str]:
    totals = _texts(classes.totals)
    if classes.rows_used.are_stages:
        meaning = f"chance gives 1 in {np.prod(range(1, np.count_nonzero(classes.rows_used.sizes) + 1)):,}"
        return {"key": "vus", "name": "Volume under the surface", "meaning": meaning, **totals["vus"]}
    return {"key": "auc", "name": "AUC", "meaning": "the mean over pairs of classes", **totals["auc"]}


def _basis(classes: ClassResult, offline: bool) -> str:
    sentences = [f"Intervals are at {classes.intervals.percent}."]
    if not classes.rows_used.are_stages:
        sentences.append("The AUCs and the coverage are of all cases, and the other figures of those with a decision.")
    if offline:
        sentences.append("The intervals show only at the reported decision.")
        if not classes.rows_used.are_stages:
            sentences.append("Turning to another slider or class puts the last one back.")
    else:
        sentences += [classes.origin_text, classes.level_text]
    return " ".join(filter(None, sentences))


def payload(result: Evaluation, offline: bool, with_expected: bool = True) -> dict[str, Any]:
    classes = result.classes
    assert classes
    rows = classes.rows_used
    ranking = result.analysis.rankings[0]
    in_view, is_chosen = _class_in_view(result, rows)
    if isinstance(classes.decider, StageCutoffs):
        controls = _of_stages(rows, classes.decider, ranking)
    else:
        controls = _of_scores(rows, classes.decider, in_view, offline)
    expected = classes.expected if with_expected else None
    return {
        "names": list(rows.names),
        "decimals": case_decimals(ranking),
        "table": _numbers(classes.counts.ravel(), rows),
        "view": _view(classes, in_view),
        "opens_on_class": is_chosen and not rows.are_stages,
        "objectives": OBJECTIVES,
        "totals": _texts(classes.totals),
        "of_classes": list(map(_texts, classes.of_classes)),
        "expected": {key: estimate.text() for key, estimate in (expected or {}).items()},
        "awaits_expected": not with_expected,
        "area": _area(classes),
        "basis": _basis(classes, offline),
        "notes": [note.text for note in classes.notes],
        **controls,
    }
