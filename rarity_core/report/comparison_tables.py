"""A comparison as tables for reading, shared by the page, the command line and the report."""

import numpy as np
import pandas as pd

from rarity_core.comparison.method_result import MEASURES
from rarity_core.comparison.results import Comparison
from rarity_core.comparison.screening.result import SearchResult
from rarity_core.comparison.verdict import difference_text, judgement
from rarity_core.evaluation.metric import number_text, p_text
from rarity_core.inference.paired import Difference

FIRST_MEASURES = ("auc", "average_precision", "sensitivity", "specificity", "brier")
SCREENING_CAVEAT = (
    "These figures made the choice, so they flatter the best. Methods with fewer folds were dropped early. Folds "
    "differ, so compare by Δ AUC: the gain over the untreated model on the same folds."
)


def summary_table(comparison: Comparison, keys: tuple[str, ...] = FIRST_MEASURES) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Method": result.name,
            **{MEASURES[key].name: number_text(result.estimate(key).value) for key in keys},
        }
        for result in comparison.fitted
    )


def key_question_table(comparison: Comparison) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Method": result.name,
            "FPR": number_text(result.estimate("fpr").value),
            "Sensitivity": number_text(result.estimate("sensitivity").value),
            "Untreated, moved": number_text(comparison.moved_sensitivity(result).mean()),
            "Gain (95% interval)": difference_text(gain := comparison.gains[result.key]),
            "p (Holm)": p_text(gain.adjusted_p),
            "Verdict": judgement(gain),
        }
        for result in comparison.rivals
    )


def _judged(item: Difference, better: str) -> str:
    span = f"{item.estimate.low:+.3f} to {item.estimate.high:+.3f}, " * item.estimate.has_interval
    return f"{judgement(item, better)} ({span}Holm p {p_text(item.adjusted_p, sign=True)})"


def difference_table(comparison: Comparison, keys: tuple[str, ...]) -> pd.DataFrame:
    """For each measure: the mean and its paired difference as numbers, for sorting, and the judgement in words."""
    columns: dict[str, list[object]] = {"Method": [result.name for result in comparison.fitted]}
    for key in keys:
        measure, found = MEASURES[key], comparison.differences(key)
        paired = [found.get(result.key) for result in comparison.fitted]
        columns[measure.name] = [result.estimate(key).value for result in comparison.fitted]
        columns[f"Δ {measure.name}"] = [item and item.estimate.value for item in paired]
        columns[f"Verdict on {measure.name}"] = [
            _judged(item, measure.better) if item else "baseline" for item in paired
        ]
    return pd.DataFrame(columns)


def screening_table(found: SearchResult) -> pd.DataFrame:
    """The methods that were reached: those that went furthest first, and among them the best."""
    method_results = sorted(
        found.comparison.fitted, key=lambda item: (-len(item.fits), -np.nan_to_num(found.gain(item)))
    )
    return pd.DataFrame(
        {
            "Method": result.name,
            "Family": result.choice.method.family,
            "Folds": len(result.fits),
            "Δ AUC": "–" if np.isnan(gain := found.gain(result)) else f"{round(gain, 3) + 0:+.3f}",
            **{
                MEASURES[key].name: number_text(result.per_fold(key).mean())
                for key in ("auc", "sensitivity", "specificity")
            },
        }
        for result in method_results
    )
