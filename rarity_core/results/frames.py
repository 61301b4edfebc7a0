"""An evaluation as tidy DataFrames. In each, the column `score` holds the score's name."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rarity_core.data.segments import Cut, one_threshold
from rarity_core.evaluation.analysis import CELLS, Ranking
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.metrics import metric_named
from rarity_core.inference.intervals.table import cells_of
from rarity_core.messages import InputError

if TYPE_CHECKING:
    from rarity_core.results.evaluation import Evaluation

DEFAULT_METRICS = ("sensitivity", "specificity", "ppv", "npv", "f1", "youden")


def thresholds_frame(result: "Evaluation", names: str | Iterable[str]) -> pd.DataFrame:
    if isinstance(names, str):
        names = [names]
    metrics = [metric_named(metric_key(name)) for name in names]
    observed = slice(1, None)  # a sweep's first row flags nothing, and has no threshold
    parts = []
    for ranking in result.analysis.rankings:
        counts = ranking.sweep.counts(observed)
        kind = np.int64 if ranking.scores.weights is None else float
        cells = {cell: values.astype(kind) for cell, values in counts._asdict().items()}
        figures = {metric.key: metric(counts, result.request.assumptions) for metric in metrics}
        thresholds = ranking.sweep.thresholds[observed] + 0.0  # turns -0.0 into 0.0
        named: dict[str, object] = {"score": ranking.name, "threshold": thresholds}
        if words := ranking.scores.scale.words:
            named["threshold_label"] = pd.Series(thresholds).map(words)
        parts.append(pd.DataFrame({**named, **cells, **figures}))
    return pd.concat(parts, ignore_index=True)


def counts_frame(result: "Evaluation") -> pd.DataFrame:
    rows = [{"score": score.name, "threshold": score.single_threshold, **score.counts} for score in result.scores]
    return pd.DataFrame(rows).astype({"threshold": float})


def segments_frame(result: "Evaluation") -> pd.DataFrame:
    rows = [
        {"score": score.name, "segment": each.name, "threshold": each.threshold, "shared": each.is_shared}
        | each.counts
        | {key: estimate.value for key, estimate in each.metrics.items()}
        for score in result.scores
        for each in score.segments
    ]
    if not rows:
        raise InputError("This evaluation has no segments. Name their column with segment=.")
    return pd.DataFrame(rows).astype({"threshold": float})


def _decisions(result: "Evaluation", ranking: Ranking, threshold: Cut) -> pd.DataFrame:
    scores = ranking.scores
    columns = {
        "value": scores.values,
        "positive": pd.array(scores.labels, dtype="boolean"),
        "flagged": pd.array(scores.flagged(threshold), dtype="boolean"),
        "outcome": pd.Categorical.from_codes(cells_of(scores, threshold), pd.Index(list(CELLS))),
    }
    row_numbers = result.analysis.frame.index
    used = pd.DataFrame(columns, index=row_numbers[scores.rows])
    if scores.followed:  # a row that was censored before the horizon has a decision, and no outcome
        cohort = scores.followed.cohort
        flagged = pd.array(cohort.flagged(one_threshold(threshold), scores.lower), dtype="boolean")
        used = used.reindex(row_numbers[cohort.covered]).assign(value=cohort.values, flagged=flagged)
    if not row_numbers.is_unique:  # a row of the file holds both a case and a control
        frame = used.rename_axis("row")
    elif result.input_index is None:
        frame = used.reindex(row_numbers).rename_axis("row")
    else:
        frame = used.reindex(pd.RangeIndex(1, len(result.input_index) + 1)).set_axis(result.input_index)
    frame.insert(0, "score", ranking.name)
    return frame


def decisions_frame(result: "Evaluation", which: str | int | None) -> pd.DataFrame:
    wanted = result.scores if which is None else (result.scores[which],)
    parts = [_decisions(result, ranking, score.cut) for ranking, score in result.ranked if score in wanted]
    return pd.concat(parts)


def periods_frame(result: "Evaluation") -> pd.DataFrame:
    parts = []
    for score in result.scores:
        if score.periods is None:
            raise InputError("This evaluation has no dates. Name their column with date=.")
        periods = score.periods
        columns = {"score": score.name, "start": periods.calendar.starts, **periods.counts._asdict()}
        if periods.amounts is not None:
            columns |= {f"{cell}_amount": sums for cell, sums in zip(CELLS, periods.amounts.T, strict=True)}
        for key in ("flagged", "ppv", "sensitivity", "net_saving"):
            columns[key] = metric_named(key)(periods.counts, replace(result.request.assumptions, prevalence=None))
        if capacity := score.capacity_of_periods:
            columns["over_capacity"] = capacity.overload.is_over
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)
