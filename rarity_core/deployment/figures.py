"""The figures that a limit is on: a total, that of one class, label or segment, or the gap between segments."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.labels import identity
from rarity_core.data.segments import SegmentThresholds
from rarity_core.data.table import unknown_name
from rarity_core.deployment.limits import COUNTS, EACH, GAP, TOTALS, Limit
from rarity_core.evaluation.analysis import CELLS
from rarity_core.evaluation.metric import Assumptions, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.parity import Parity
from rarity_core.evaluation.sweep import Counts
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.table import cells_of
from rarity_core.inference.tests.gaps import gap_of, rates_of
from rarity_core.messages import InputError, listed, quoted
from rarity_core.report import tables
from rarity_core.results.classes import NAMES
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult

Estimates = dict[str, Estimate]
OF_PARTS = {"sensitivity": "Recall", "ppv": "Precision", "specificity": "Specificity", "f1": "F1"}
_SAME_GAP = {  # the rate in `gap_of` whose gap is the same
    **dict.fromkeys(("sensitivity", "fnr"), "sensitivity"),
    **dict.fromkeys(("specificity", "fpr"), "fpr"),
    "ppv": "ppv",
    "flagged": "share_flagged",
}
_SAME_AMONG_CLASSES = {"macro_recall": "balanced_accuracy", "micro_precision": "micro_f1", "micro_recall": "micro_f1"}


@dataclass(frozen=True)
class Measure:
    name: str
    estimate: Estimate
    shown: str
    of: str | None = None  # the class, label or segment
    is_count: bool = False  # it has no interval, so it is always judged as it is


def _counts(cells: Mapping[str, float]) -> Estimates:
    tp, fp, fn, tn = (float(cells[cell]) for cell in CELLS)
    values = {"tp": tp, "fp": fp, "fn": fn, "tn": tn, "positives": tp + fn, "negatives": fp + tn, "flagged": tp + fp}
    return {key: Estimate(value) for key, value in values.items()}


def _of_score(score: ScoreResult) -> Estimates:
    sizes = {"positives": Estimate(float(score.positives)), "negatives": Estimate(float(score.negatives))}
    return _counts(score.counts) | sizes | score.estimates()


def _of_classes(result: Evaluation) -> dict[str, Estimates]:
    """Each against the rest, among the cases that were decided."""
    assert result.classes
    table = result.classes.counts[:, :-1]
    found = {}
    for code, (name, own) in enumerate(zip(result.classes.names, result.classes.of_classes, strict=True)):
        tp, true, given = table[code, code], table[code].sum(), table[:, code].sum()
        cells = Counts(tp, given - tp, true - tp, table.sum() - true - given + tp)
        rates = {"sensitivity": own["recall"], "ppv": own["precision"]}
        found[name] = rates | {key: own[key] for key in ("specificity", "f1", "auc")} | _counts(cells._asdict())
    return found


def parts_of(result: Evaluation) -> tuple[str, dict[str, Estimates]]:
    """What the parts of the decision are called, and the figures of each."""
    if result.classes:
        return "class", _of_classes(result)
    if result.labels:
        return "label", {score.label: _of_score(score) for score in result.scores}
    found = {}
    for segment in result.scores[0].segments:
        counts = Counts(*np.array([segment.counts[cell] for cell in Counts._fields], dtype=float))
        f1 = Estimate(float(METRICS["f1"](counts, Assumptions())))
        found[segment.name] = {"f1": f1} | segment.metrics | _counts(segment.counts)
    return "segment", found


def totals_of(result: Evaluation) -> Estimates:
    if result.classes:
        totals = result.classes.totals
        return totals | {key: totals[same] for key, same in _SAME_AMONG_CLASSES.items()}
    return dict(result.labels.totals) if result.labels else _of_score(result.scores[0])


def title_of(key: str, result: Evaluation) -> str:
    if result.classes and key in NAMES and key not in TOTALS:
        return NAMES[key]
    return COUNTS.get(key) or TOTALS.get(key) or tables.name_of(key, result)


def _measure(key: str, estimate: Estimate, result: Evaluation, of: str | None = None) -> Measure:
    name = title_of(key, result)
    if of is not None:
        name = f"{COUNTS.get(key) or OF_PARTS.get(key) or tables.name_of(key, result)}, {of}"
    if key in COUNTS or (key == "flagged" and not estimate.has_interval):
        return Measure(name, estimate, total_text(estimate.value), of, is_count=True)
    is_plain = key in TOTALS or (result.classes and of is None)
    return Measure(name, estimate, estimate.text() if is_plain else tables.estimate_text(key, estimate, result), of)


def _of_parts(limit: Limit, result: Evaluation, known: tuple[str, ...]) -> list[Measure]:
    noun, parts = parts_of(result)
    if not parts:
        raise InputError(f"The rule has no classes, labels or segments, so {quoted(limit.typed)} is no figure of it.")
    keys = list(next(iter(parts.values())))
    if limit.key not in keys:
        raise InputError(f"A {noun} has no {quoted(limit.key)}. Its figures are {listed(keys, 40)}.")
    names = {identity(name): name for name in (*known, *parts)}
    if limit.of != EACH and identity(limit.of) not in names:
        raise unknown_name(noun, limit.of or "", names.values())
    wanted = list(names.values()) if limit.of == EACH else [names[identity(limit.of)]]
    absent = Estimate(math.nan)  # one that this file lacks cannot meet a limit
    return [_measure(limit.key, parts[name][limit.key] if name in parts else absent, result, name) for name in wanted]


def _with_interval(gap: float, key: str, result: Evaluation) -> Estimate:
    """It has none if a segment has too few cases for one, since leaving that out could hide the gap."""
    scores, cut = result.analysis.rankings[0].scores, result.scores[0].cut
    if key not in _SAME_GAP or not (scores.segments and isinstance(cut, SegmentThresholds)):
        return Estimate(gap)
    own = [code if cut.has_own(name) else -1 for code, name in enumerate(scores.segments.names)]
    _, places = np.unique(np.array([*own, -1])[scores.segments.codes], return_inverse=True)
    intervals = result.request.intervals
    cells = cells_of(scores, cut)
    rates = {}
    for place in range(places.max() + 1):
        inside = np.flatnonzero(places == place)
        units = scores.at(inside).units
        counts = Counts(*np.bincount(cells[inside], units.mass, 4))
        rates[str(place)] = rates_of(counts, units, cells[inside], intervals)[_SAME_GAP[key]]
    found = gap_of(_SAME_GAP[key], rates, scores.units, places, cells, intervals.level)
    return Estimate(gap) if found.left_out else replace(found.difference, value=gap)


def _gap(limit: Limit, result: Evaluation) -> Measure:
    """As in the rule's own limit on a gap, the segments that share a threshold count as one."""
    segments = result.scores[0].segments
    if not segments:
        raise InputError("A gap is between segments, and this rule has none.")
    cells = [list(each.counts.values()) for each in segments if not each.is_shared]
    if shared := [list(each.counts.values()) for each in segments if each.is_shared]:
        cells.append(np.sum(shared, axis=0).tolist())
    parity = Parity(limit.key.removesuffix(GAP), limit.value)
    values = parity.values(Counts(*np.array(cells, dtype=float).T))
    values = values[~np.isnan(values)]
    gap = _with_interval(float(np.ptp(values)), parity.key, result) if len(values) > 1 else Estimate(math.nan)
    return Measure(f"Gap between segments in {parity.phrase}", gap, gap.text())


def measures(limit: Limit, result: Evaluation, known: tuple[str, ...] = ()) -> list[Measure]:
    """`known` are the rule's classes, labels or segments, which the file may lack."""
    if limit.of is not None:
        return _of_parts(limit, result, known)
    if limit.key.endswith(GAP):
        return [_gap(limit, result)]
    totals = totals_of(result)
    if limit.key in totals:
        return [_measure(limit.key, totals[limit.key], result)]
    if not (result.classes or result.labels):
        raise InputError(f"This rule has no {quoted(limit.key)}, which is a figure of many classes or labels.")
    noun, parts = parts_of(result)
    example = f"{limit.key if limit.key in next(iter(parts.values())) else 'sensitivity'}:{next(iter(parts))}"
    raise InputError(
        f"This rule has no total {quoted(limit.key)}. Its totals are {listed(totals, 20)}. "
        f"For one {noun}, write it as in {quoted(example)}."
    )
