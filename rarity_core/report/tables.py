"""An evaluation as tables, shared by the pages, the command line, the report and the downloads."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import pandas as pd

from rarity_core.evaluation.job import COST_KEYS, QUEUE_NAMES
from rarity_core.evaluation.metric import number_text, p_text, percent_text, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.shared_rows import have_same_rows, sample_size
from rarity_core.inference.thresholds.stability import Stability
from rarity_core.messages import Conclusion, joined
from rarity_core.report.numbers import column_of, common_decimals, fixed_estimate, total_column
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.named import ScoreResults
from rarity_core.results.readers import df_text
from rarity_core.results.score_result import ScoreResult

_CORRECTED = "AUC, corrected for optimism"
_NAMES = {item.key: item.name for item in SUMMARIES} | {key: item.name for key, item in METRICS.items()}
_NAMES |= {"auc_corrected": _CORRECTED}
_NAMES |= {"partial_auc": "Partial AUC", "partial_auc_standardised": "Partial AUC, standardised"}


def main_metrics(result: Evaluation) -> tuple[str, ...]:
    """Those of the job's figures that belong to a threshold."""
    return tuple(key for key in result.request.figures.keys if key in METRICS)


def every_figure(result: Evaluation) -> tuple[str, ...]:
    """Without the costs, if there is nothing to work them out from."""
    has_money = result.request.has_costs or result.analysis.roles.amount
    return tuple(key for key in result.scores[0].estimates() if has_money or key not in COST_KEYS)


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


def estimate_text(key: str, estimate: Estimate, result: Evaluation) -> str:
    metric = METRICS.get(key)
    if metric and metric.undefined and not estimate.is_defined:
        return f"– ({metric.undefined})"
    return estimate.text(_number_format(key, result))


def _is_percentage(key: str, result: Evaluation) -> bool:
    return _number_format(key, result) is percent_text


def _is_total(key: str) -> bool:
    return key in METRICS and METRICS[key].is_total


def estimate_column(key: str, estimates: Sequence[Estimate], result: Evaluation) -> list[str]:
    """One figure in several rows, such as the sensitivity at each cut-off."""
    if not _is_total(key):
        return column_of(estimates, _is_percentage(key, result))
    if any(each.has_interval for each in estimates):
        return [each.text(total_text) for each in estimates]
    return total_column([each.value for each in estimates])


def _kind_of(key: str) -> str:
    """Figures of one kind share their decimals."""
    metric = METRICS.get(key)
    if metric and metric.is_ratio:
        return "ratio"
    return "proportion" if metric and metric.share_of else "other"


def _estimate_rows(result: Evaluation, rows: list[tuple[str, list[Estimate | None]]]) -> list[list[str]]:
    """Each row has a key, and that figure for each column. None leaves a cell empty."""
    by_kind: dict[str, list[Estimate]] = {}
    for key, estimates in rows:
        if not _is_total(key):
            by_kind.setdefault(_kind_of(key), []).extend(filter(None, estimates))
    decimals = {kind: common_decimals(estimates) for kind, estimates in by_kind.items()}

    def cell(key: str, estimate: Estimate | None) -> str:
        if estimate is None:
            return ""
        if _is_total(key) or not estimate.is_defined:
            return estimate_text(key, estimate, result)
        return fixed_estimate(estimate, decimals[_kind_of(key)], _is_percentage(key, result))

    return [[name_of(key, result), *(cell(key, each) for each in estimates)] for key, estimates in rows]


def _figure_rows(scores: Sequence[ScoreResult], keys: Sequence[str]) -> list[tuple[str, list[Estimate | None]]]:
    """A combined score's corrected AUC comes above its apparent one."""
    rows: list[tuple[str, list[Estimate | None]]] = []
    for key in keys:
        if key == "auc" and any(score.expected_auc for score in scores):
            rows.append(("auc_corrected", [score.expected_auc for score in scores]))
        rows.append((key, [score.estimates()[key] for score in scores]))
    return rows


def contingency_table(result: Evaluation, score: ScoreResult) -> pd.DataFrame:
    tp, fp, fn, tn = score.counts.values()
    cells = {"Flagged": (tp, fp), "Not flagged": (fn, tn), "Total": (tp + fn, fp + tn)}
    data = result.analysis.data
    label = data.table.title(data.roles.label)
    columns = [score.rule, f"{label} = {data.labels.positive}", f"{label} = {data.labels.negative}", "Total"]
    if data.follow_up:
        columns[1:3] = f"{columns[1]}{data.by}", f"No such event{data.by}"
    is_estimated = data.has_repeats or (score.follow_up and score.follow_up.censored)
    decimals = 1 if is_estimated else 0  # the counts are means over the repeats, or are weighted for censoring
    rows = []
    for name, (positives, negatives) in cells.items():
        rows.append((name, *(f"{count:,.{decimals}f}" for count in (positives, negatives, positives + negatives))))
    return pd.DataFrame(rows, columns=columns)


def estimate_table(result: Evaluation, keys: tuple[str, ...] | None = None) -> pd.DataFrame:
    """A row for each figure and a column for each score."""
    available = result.scores[0].estimates()
    shown = [key for key in keys if key in available] if keys else list(available)
    headings = [f"Estimate ({result.request.intervals.percent} interval)"]
    for score in result.scores:
        headings.append(f"{score.name}: {score.rule}" if score.cut is None else score.rule)
    return pd.DataFrame(_estimate_rows(result, _figure_rows(result.scores, shown)), columns=headings)


def score_table(result: Evaluation, score: ScoreResult, keys: tuple[str, ...]) -> pd.DataFrame:
    """One score's figures, and beside them any that are expected in new cases."""
    if not score.expected:
        return estimate_table(replace(result, scores=ScoreResults([score])), keys)
    observed = score.estimates()
    rows = [(key, [observed[key], score.expected.get(key)]) for key in keys if key in observed]
    headings = [f"Estimate ({result.request.intervals.percent} interval)", "Observed", "Expected in new cases"]
    return pd.DataFrame(_estimate_rows(result, rows), columns=headings)


def expected_table(result: Evaluation, keys: Collection[str]) -> pd.DataFrame:
    """A column for each score whose figures are corrected for optimism."""
    columns = [(score.rule, score.expected) for score in result.scores if score.expected]
    rows = [(key, [expected.get(key) for _, expected in columns]) for key in keys]
    headings = [f"Expected in new cases ({result.request.intervals.percent} interval)", *(rule for rule, _ in columns)]
    return pd.DataFrame(_estimate_rows(result, [row for row in rows if any(row[1])]), columns=headings)


def expected_text(result: Evaluation, score: ScoreResult) -> str:
    """A sentence with the figures that the job leads with, if they are corrected for optimism."""
    if not score.expected:
        return ""
    keys = ("ppv", "sensitivity") if result.request.job == "queue" else ("sensitivity", "specificity")
    figures = [
        f"a {phrase_of(key, result)} of {estimate_text(key, score.expected[key], result)}"
        for key in keys
        if score.expected[key].is_defined
    ]
    rule = f"{score.name}, with no threshold," if score.cut is None else score.rule
    if score.expected_auc:
        auc = f"{score.name} is expected to have an AUC of {score.expected_auc.text()} in new cases"
        return f"Corrected for optimism, {auc}, and {rule} to have {joined(figures)}."
    return f"Corrected for optimism, {rule} is expected to have {joined(figures)} in new cases."


def curve_table(result: Evaluation, keys: tuple[str, ...]) -> pd.DataFrame:
    """A row for each score, with figures of its whole curve."""
    columns = {"Score": [score.name for score in result.scores]}
    if not have_same_rows(result.analysis.rankings):
        columns["Its own cases" if result.analysis.roles.reader else "Its own rows"] = [
            f"{sample_size(ranking.scores):,}" for ranking, _ in result.ranked
        ]
    available = [key for key in keys if key in result.scores[0].estimates()]
    for name, *cells in _estimate_rows(result, _figure_rows(result.scores, available)):
        columns[name] = cells
    return pd.DataFrame(columns)


def pair_table(result: Evaluation) -> pd.DataFrame:
    """Where the scores have gaps, it also gives the two AUCs on the shared rows, which differ from their own."""
    has_gaps = not have_same_rows(result.analysis.rankings)
    rows = []
    differences = column_of([pair.difference for pair in result.comparisons])
    for pair, difference in zip(result.comparisons, differences, strict=True):
        row = {"Scores": f"{pair.a} − {pair.b}", "Cases" if result.analysis.roles.reader else "Rows": f"{pair.rows:,}"}
        if has_gaps:
            row["AUCs on these rows"] = f"{number_text(pair.auc_a)} − {number_text(pair.auc_b)}"
        row["Difference in AUC"] = difference
        if any(each.readers for each in result.comparisons) and len(result.comparisons) > 1:
            row["df"] = df_text(pair.df)
        row["p"] = p_text(pair.p)
        if len(result.comparisons) > 1:
            row["p (Holm)"] = p_text(pair.holm_p)
        if any(each.likelihood_ratio for each in result.comparisons):
            row["Test"] = "Likelihood ratio" if pair.likelihood_ratio else "DeLong"
        rows.append(row)
    return pd.DataFrame(rows)


def second_file_table(result: Evaluation) -> pd.DataFrame:
    """The first score that both files have."""
    assert result.test
    name = result.tested[0]
    place = result.analysis.roles.scores.index(name)
    scores = (result.test.scores[0], result.scores[place])
    rows = _estimate_rows(result, _figure_rows(scores, (*main_metrics(result), "auc")))
    return pd.DataFrame(
        rows, columns=[f"{result.scores[place].name} ({result.request.intervals.percent} interval)", *result.side_names]
    )


def shortfall_text(result: Evaluation, score: ScoreResult) -> str:
    """The floors of the rule that the expected figures do not reach, if any."""
    if not (score.expected and score.point.origin == "rule"):
        return ""
    missed = [
        f"the {phrase_of(limit.key, result)} of {value_text(limit.key, limit.value, result)}"
        for limit in result.request.rule.constraints
        if limit.at_least and score.expected[limit.key].value < limit.value
    ]
    return f"New cases are expected to fall short of {joined(missed)} that the rule asks for." if missed else ""


def stability_table(score: ScoreResult, result: Evaluation) -> pd.DataFrame:
    stability = score.stability
    assert stability and score.expected
    rows: list[tuple[str, list[Estimate | None]]] = [
        (key, [Estimate(stability.apparent[key]), score.expected[key], estimate])
        for key, estimate in stability.out_of_bag.items()
    ]
    percent = result.request.intervals.percent
    headings = ["", "Observed", f"Expected ({percent} interval)", f"Out of bag: mean ({percent} of resamples)"]
    return pd.DataFrame(_estimate_rows(result, rows), columns=headings)


def stability_answer(stability: Stability, result: Evaluation) -> Conclusion:
    percent = result.request.intervals.percent
    low, middle, high = ("flagging nothing" if end is None else stability.scale.text(end) for end in stability.spread)
    resamples = f"{percent} of {len(stability.thresholds):,} resamples"
    chosen = low if low == high else f"a threshold from {low} to {high} (median {middle})"
    unmet = f"In {stability.unmet:,} more, no threshold met the limits." if stability.unmet else ""
    return Conclusion(f"In {resamples} the rule chose {chosen}.", unmet)
