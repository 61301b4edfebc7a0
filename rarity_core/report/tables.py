"""An evaluation as tables, shared by the pages, the command line, the report and the downloads."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from rarity_core.data.table import unused_name
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.calibration import is_probability
from rarity_core.evaluation.job import HEADLINE_KEYS, QUEUE_NAMES
from rarity_core.evaluation.metric import number_text, p_text, percent_text, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.inference.calibration import Calibration, calibration_of
from rarity_core.inference.estimate import Estimate
from rarity_core.inference.results import Evaluation, ScoreResult
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.inference.stability import Stability
from rarity_core.messages import Answer, joined

MAIN_METRICS = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")
_CORRECTED = "AUC, corrected for optimism"
_NAMES = {item.key: item.name for item in SUMMARIES} | {key: item.name for key, item in METRICS.items()}
_NAMES |= {"partial_auc": "Partial AUC", "partial_auc_standardised": "Partial AUC, standardised"}


def main_metrics(result: Evaluation) -> tuple[str, ...]:
    if result.request.job == "queue":
        return (*HEADLINE_KEYS["queue"], "fpr")
    return MAIN_METRICS


def title_of(key: str, result: Evaluation) -> str:
    """In the words of the user's job."""
    return QUEUE_NAMES[key] if result.request.job == "queue" and key in QUEUE_NAMES else _NAMES[key]


def phrase_of(key: str, result: Evaluation) -> str:
    """As it stands inside a sentence."""
    if result.request.job == "queue" and key in QUEUE_NAMES:
        return QUEUE_NAMES[key].lower()
    return METRICS[key].phrase if key in METRICS else _NAMES[key]


def name_of(key: str, result: Evaluation) -> str:
    """With the assumed prevalence wherever it acts, since a table travels without its page."""
    prevalence = result.request.assumptions.prevalence
    acts = METRICS[key].uses_prevalence if key in METRICS else key in ("average_precision", "break_even")
    if prevalence and acts:
        return f"{title_of(key, result)} at {100 * prevalence:g}% prevalence"
    return title_of(key, result)


def _number_format(key: str, result: Evaluation) -> Callable[[float], str]:
    metric = METRICS.get(key)
    if metric and metric.is_total:
        return total_text
    return percent_text if metric and metric.share_of and result.request.as_percent else number_text


def value_text(key: str, value: float, result: Evaluation) -> str:
    return _number_format(key, result)(value)


def estimate_text(key: str, estimate: Estimate, result: Evaluation, says_why: bool = True) -> str:
    metric = METRICS.get(key)
    if metric and metric.undefined and not estimate.is_defined and says_why:
        return f"– ({metric.undefined})"
    return estimate.text(_number_format(key, result))


def contingency_table(result: Evaluation, score: ScoreResult) -> pd.DataFrame:
    tp, fp, fn, tn = score.counts.values()
    cells = {"Flagged": (tp, fp), "Not flagged": (fn, tn), "Total": (tp + fn, fp + tn)}
    data = result.analysis.data
    label = data.table.title(data.roles.label)
    columns = [score.rule, f"{label} = {data.labels.positive}", f"{label} = {data.labels.negative}", "Total"]
    rows = []
    for name, (positives, negatives) in cells.items():
        rows.append((name, *(f"{count:,.0f}" for count in (positives, negatives, positives + negatives))))
    return pd.DataFrame(rows, columns=columns)


def estimate_table(result: Evaluation, keys: tuple[str, ...] | None = None) -> pd.DataFrame:
    """A row for each figure and a column for each score."""
    available = result.scores[0].estimates()
    shown = [key for key in keys if key in available] if keys else list(available)
    headings = [f"Estimate ({result.request.intervals.percent} interval)"]
    for score in result.scores:
        headings.append(f"{score.name}: {score.rule}" if score.threshold is None else score.rule)
    rows = []
    for key in shown:
        cells = [estimate_text(key, score.estimates()[key], result) for score in result.scores]
        rows.append((name_of(key, result), *cells))
        if key == "auc" and any(score.auc_corrected is not None for score in result.scores):
            corrected = [
                "" if each.auc_corrected is None else number_text(each.auc_corrected) for each in result.scores
            ]
            rows.append((_CORRECTED, *corrected))
    return pd.DataFrame(rows, columns=headings)


def curve_table(result: Evaluation, keys: tuple[str, ...]) -> pd.DataFrame:
    """A row for each score, with figures of its whole curve."""
    has_gaps = not have_same_rows(result.analysis.rankings)
    rows = []
    for score in result.scores:
        row = {"Score": score.name}
        if has_gaps:
            row["Its own rows"] = f"{score.positives + score.negatives:,}"
        for key in keys:
            if estimate := getattr(score, key):
                row[name_of(key, result)] = estimate.text()
            if key == "auc" and result.models:
                row[_CORRECTED] = "" if score.auc_corrected is None else number_text(score.auc_corrected)
        rows.append(row)
    return pd.DataFrame(rows)


def pair_table(result: Evaluation) -> pd.DataFrame:
    """Where the scores have gaps, it also gives the two AUCs on the shared rows, which differ from their own."""
    has_gaps = not have_same_rows(result.analysis.rankings)
    rows = []
    for pair in result.comparisons:
        row = {"Scores": f"{pair.a} − {pair.b}", "Rows": f"{pair.rows:,}"}
        if has_gaps:
            row["AUCs on these rows"] = f"{number_text(pair.auc_a)} − {number_text(pair.auc_b)}"
        row["Difference in AUC"] = pair.difference.text()
        row["p"] = p_text(pair.p)
        row["p (Holm)"] = p_text(pair.holm_p)
        if any(each.likelihood_ratio for each in result.comparisons):
            row["Test"] = "Likelihood ratio" if pair.likelihood_ratio else "DeLong"
        rows.append(row)
    return pd.DataFrame(rows)


def calibrations(result: Evaluation) -> dict[str, Calibration]:
    intervals = result.request.intervals

    def of(ranking: Ranking) -> Calibration:
        return ranking.cache("calibration", intervals, lambda: calibration_of(ranking.sweep, intervals))

    return {ranking.name: of(ranking) for ranking in result.analysis.rankings if is_probability(ranking.sweep)}


def calibration_table(result: Evaluation) -> pd.DataFrame:
    columns = [
        (
            name,
            number_text(item.mean_risk),
            item.intercept.text(),
            item.slope.text(),
            item.brier.text(),
            item.information_score.text(),
            f"{item.certain:,}",
        )
        for name, item in calibrations(result).items()
    ]
    names = (
        "Calibration",
        "Mean predicted risk",
        "Intercept (ideal 0)",
        "Slope (ideal 1)",
        "Brier score",
        "Probabilistic information score, bits",
        "Rows at 0 or 1, not in the fits",
    )
    heading, *rows = zip(names, *columns, strict=True)
    return pd.DataFrame(rows if columns else [], columns=list(heading))


def second_file_table(result: Evaluation) -> pd.DataFrame:
    """The first score that both files have."""
    assert result.test
    name = result.tested[0]
    place = result.analysis.roles.scores.index(name)
    keys = (*main_metrics(result), "auc")
    first = result.scores[place].estimates()
    second = result.test.scores[0].estimates()
    rows = [
        (name_of(key, result), estimate_text(key, second[key], result), estimate_text(key, first[key], result))
        for key in keys
    ]
    if (corrected := result.scores[place].auc_corrected) is not None:
        rows.append((_CORRECTED, "", number_text(corrected)))
    sides = (
        ["Test rows", "Rows that chose it"] if result.test.analysis.data.table.part else ["Second file", "First file"]
    )
    return pd.DataFrame(
        rows, columns=[f"{result.scores[place].name} ({result.request.intervals.percent} interval)", *sides]
    )


def stability_table(stability: Stability, result: Evaluation) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "": title_of(key, result),
            "Apparent": value_text(key, stability.apparent[key], result),
            f"Out of bag: mean ({result.request.intervals.percent} of resamples)": estimate_text(key, estimate, result),
        }
        for key, estimate in stability.out_of_bag.items()
    )


def _expected_text(stability: Stability, result: Evaluation) -> str:
    means = {key: estimate.value for key, estimate in stability.out_of_bag.items() if estimate.is_defined}
    if not means:
        return "No resample gives an estimate for new cases."
    figures = [
        f"a {phrase_of(key, result)} of about {value_text(key, mean, result)} "
        f"({value_text(key, stability.apparent[key], result)} here)"
        for key, mean in means.items()
    ]
    return f"In new cases like these, expect {joined(figures)}."


def stability_answer(stability: Stability, result: Evaluation) -> Answer:
    percent = result.request.intervals.percent
    sentences = []
    missed = [
        f"the {key} of {floor:g}" for key, floor in stability.floors.items() if stability.out_of_bag[key].value < floor
    ]
    if missed:
        sentences.append(f"That falls short of {joined(missed)} that the rule asks for.")
    low, middle, high = ("flagging nothing" if end is None else stability.scale.text(end) for end in stability.spread)
    resamples = f"{percent} of {len(stability.thresholds):,} resamples"
    sentences.append(f"In {resamples} the rule chose from {low} to {high} (median {middle}).")
    if stability.unmet:
        sentences.append(f"In {stability.unmet:,} more, no threshold met the limits.")
    return Answer(_expected_text(stability, result), " ".join(sentences))


def threshold_table(result: Evaluation) -> pd.DataFrame:
    """The first score at every threshold."""
    sweep = result.analysis.rankings[0].sweep
    counts = sweep.counts(slice(1, None))
    columns: dict[str, object] = {
        "flag_when": "score <=" if sweep.lower else "score >=",
        "threshold": sweep.thresholds[1:] + 0.0,
    }
    if sweep.scale.words:
        columns["threshold_label"] = pd.Series(sweep.thresholds[1:]).map(sweep.scale.words)
    kind = float if result.analysis.roles.weight else np.int64
    columns |= {cell: count.astype(kind) for cell, count in counts._asdict().items()}
    if prevalence := result.request.assumptions.prevalence:
        columns["assumed_prevalence"] = prevalence
    return pd.DataFrame(columns | {key: metric(counts, result.request.assumptions) for key, metric in METRICS.items()})


def _is_whole(column: pd.Series) -> bool:
    return bool(((column == column.round()) & (column.abs() < 2**53)).all())


def with_whole_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """So that an ID in a column with gaps is not written as 17.0."""
    whole = [name for name, column in frame.select_dtypes("float").items() if _is_whole(column.dropna())]
    return frame.astype(dict.fromkeys(whole, "Int64"))


def decision_table(result: Evaluation) -> pd.DataFrame:
    """The user's rows, with the first score's decision and its outcome. Rows that were left out get neither."""
    scores = result.analysis.rankings[0].scores
    frame = result.analysis.frame
    is_flagged = scores.flagged(result.scores[0].threshold)
    cells = np.full(len(frame), -1)
    cells[scores.rows] = np.where(is_flagged, 0, 2) + np.where(scores.labels, 0, 1)
    added = {
        "flagged": pd.Categorical.from_codes(cells // 2, pd.Index(["yes", "no"])),
        "cell": pd.Categorical.from_codes(cells, pd.Index(["TP", "FP", "FN", "TN"])),
    }
    return with_whole_numbers(frame).assign(**{unused_name(name, frame.columns): added[name] for name in added})


def flagged_table(result: Evaluation) -> pd.DataFrame:
    """The review queue: the first score's flagged rows, the most suspect first."""
    scores = result.analysis.rankings[0].scores
    flagged = np.flatnonzero(scores.flagged(result.scores[0].threshold))
    keys = scores.values[flagged] if scores.lower else -scores.values[flagged]
    return decision_table(result).iloc[scores.rows[flagged[keys.argsort(kind="stable")]]]
