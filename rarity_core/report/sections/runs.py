"""The spread across the folds or seeds of one table."""

import math

import numpy as np
import pandas as pd

from rarity_core.evaluation.metric import number_text
from rarity_core.inference.thresholds.across_runs import BEST_THRESHOLD, AcrossRuns, Spread
from rarity_core.messages import Conclusion, counted, joined
from rarity_core.report import tables
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult

_MOST_LISTED = 30  # runs; the JSON has them all
_LONGEST_THRESHOLD = 10  # characters. A run's own is only described, and never applied, so a longer one is rounded
_NOTHING = "–"


def _title(key: str, result: Evaluation) -> str:
    return "Own best threshold" if key == BEST_THRESHOLD else tables.title_of(key, result)


def _text(key: str, value: float, score: ScoreResult, result: Evaluation) -> str:
    if math.isnan(value):
        return _NOTHING
    if key != BEST_THRESHOLD:
        return tables.value_text(key, value, result)
    exact = score.scale.text(value)
    return exact if score.scale.is_ordinal or len(exact) <= _LONGEST_THRESHOLD else number_text(value)


def _range_text(key: str, spread: Spread, score: ScoreResult, result: Evaluation) -> str:
    if not spread.runs:
        return _NOTHING
    return f"{_text(key, spread.min, score, result)} to {_text(key, spread.max, score, result)}"


def _mean_and_sd(key: str, spread: Spread, score: ScoreResult, result: Evaluation) -> list[str]:
    if key != BEST_THRESHOLD:
        return [_text(key, value, score, result) for value in (spread.mean, spread.sd)]
    if score.scale.is_ordinal:
        return [_NOTHING, _NOTHING]
    return [number_text(value) if math.isfinite(value) else _NOTHING for value in (spread.mean, spread.sd)]


def _spread_table(result: Evaluation, score: ScoreResult, runs: AcrossRuns) -> pd.DataFrame:
    rows = []
    for key in runs.figures:
        spread = runs.spread(key)
        figures = (*_mean_and_sd(key, spread, score, result), _range_text(key, spread, score, result))
        rows.append((_title(key, result), *figures, f"{spread.runs:,}"))
    heading = score.name if score.cut is None else score.rule
    return pd.DataFrame(rows, columns=[heading, "Mean", "SD", "Range", "Runs"])


def _run_table(result: Evaluation, score: ScoreResult, runs: AcrossRuns) -> pd.DataFrame:
    tp, fp, fn, tn = runs.counts
    columns = {
        "Run": runs.names,
        "Positives": [f"{count:,.0f}" for count in tp + fn],
        "Negatives": [f"{count:,.0f}" for count in fp + tn],
    }
    for key, values in runs.figures.items():
        columns[_title(key, result)] = [_text(key, value, score, result) for value in values.tolist()]
    return pd.DataFrame(columns)


def _answer(result: Evaluation, score: ScoreResult, runs: AcrossRuns) -> Conclusion:
    number = counted(len(runs.names), "run")
    with_both = runs.spread("auc").runs
    if with_both < 2:
        return Conclusion(
            f"{'Only one' if with_both else 'None'} of the {number} has both classes, so the AUC has no spread.",
            "The other results pool the cases of all runs.",
        )
    subjects = {"auc": f"the AUC of {score.name}", BEST_THRESHOLD: "the best threshold"}
    ranges = []
    for key, subject in subjects.items():
        if key in runs.figures and (spread := runs.spread(key)).runs > 1:
            if spread.min == spread.max:
                ranges.append(f"{subject} is always {_text(key, spread.min, score, result)}")
            else:
                ranges.append(f"{subject} ranges from {_range_text(key, spread, score, result)}")
    detail = "This spread is no confidence interval: runs share their cases, or the cases that they were trained on."
    if with_both < len(runs.names):
        number = f"{with_both:,} of the {number} that have both classes"
    return Conclusion(f"Across the {number}, {joined(ranges)}.", detail)


def runs_section(result: Evaluation) -> Section:
    first = result.scores[0]
    assert first.runs
    parts = []
    titles = []
    for score in result.scores:
        assert score.runs
        parts.append(_spread_table(result, score, score.runs))
        titles.append(f"{score.name} across the runs")
    if len(first.runs.names) <= _MOST_LISTED:
        parts.append(_run_table(result, first, first.runs))
        titles.append(f"{first.name} in each run")
    caption = "Figures that need a threshold are at the one that all runs share."
    if BEST_THRESHOLD in first.runs.figures:
        caption += f" A run's own best threshold is for {result.request.rule.text}."
    if any(np.isnan(values).any() for values in first.runs.figures.values()):
        caption += " A run lacks a figure if it lacks a class, flags all or nothing, or cannot meet the rule."
    figures = ("runs",) if first.runs.sweeps else ()
    answer = _answer(result, first, first.runs)
    return Section("runs", "Across the runs", answer, tuple(parts), figures, caption, table_titles=tuple(titles))
