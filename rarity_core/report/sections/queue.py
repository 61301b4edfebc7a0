"""Money, and the results over time."""

from dataclasses import replace

import numpy as np
import pandas as pd

from rarity_core.evaluation.metric import number_text, p_text, percent_text, total_text
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.sweep import Counts
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.thresholds.overload import CapacityResult
from rarity_core.inference.thresholds.periods import Periods, Trend, counts_from
from rarity_core.messages import Conclusion, counted, joined
from rarity_core.report import tables
from rarity_core.report.numbers import total_column
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation

_LARGEST = 5


def has_money(result: Evaluation) -> bool:
    """Whether a saving can be worked out, if it is asked for."""
    return result.analysis.roles.amount is not None or result.request.has_costs


def _amount_answer(result: Evaluation) -> Conclusion:
    score = result.scores[0]
    assert score.amounts
    caught, whole = score.amounts["tp"], score.amounts["tp"] + score.amounts["fn"]
    return Conclusion(
        f"{score.rule} catches positives worth {total_text(caught)} of {total_text(whole)}, "
        f"with {total_text(score.metrics['flagged'].value)} alerts.",
        "For the net saving, give the cost of a false alarm.",
    )


def _saving_answer(result: Evaluation) -> Conclusion:
    ranking, score = result.ranked[0]
    assumptions = result.request.assumptions
    best = ranking.sweep.threshold(ranking.optima(Criterion("net_saving"), assumptions)[0])
    counts = ranking.sweep.counts(ranking.sweep.row_at(best))
    most, alerts = (total_text(float(METRICS[key](counts, assumptions))) for key in ("net_saving", "flagged"))
    saving = score.metrics["net_saving"]
    alerts_here = f"with {total_text(score.metrics['flagged'].value)} alerts"
    headline = f"{score.rule} saves {saving.text(total_text)}, {alerts_here}."
    if saving.low <= 0 <= saving.high:
        headline = f"{score.rule}, {alerts_here}, has no clear net saving: {saving.text(total_text)}."
    elif saving.value < 0:
        headline = f"{score.rule}, {alerts_here}, has a net loss: its saving is {saving.text(total_text)}."
    detail = "No threshold saves more in these data."
    if score.point.is_by_segment:
        detail = f"One threshold for all segments saves at most {most}, with {alerts} alerts: {ranking.rule(best)}."
    elif ranking.sweep.row_at(best) != ranking.sweep.row_at(score.threshold):
        detail = f"The most is {most}, with {alerts} alerts: {ranking.rule(best)}."
    return Conclusion(headline, detail)


def money_section(result: Evaluation) -> Section:
    ranking = result.analysis.rankings[0]
    assumptions = result.request.assumptions
    amount = result.analysis.roles.amount
    has_saving = result.request.has_costs or not amount
    miss = f"{assumptions.cost_fn:g}"
    if amount:
        miss = f"its {result.analysis.data.table.title(amount)}" + (f" × {miss}" if assumptions.cost_fn != 1 else "")
    caption = (
        f"The net saving is against flagging nothing. A miss costs {miss}, and a false alarm {assumptions.cost_fp:g}."
    )
    if not has_saving:
        caption = ""
    amounts = ranking.scores.positives.amounts
    if amounts is not None and len(amounts) > _LARGEST and amounts.sum() > 0:
        share = np.sort(amounts)[-_LARGEST:].sum() / amounts.sum()
        caption += f" The {_LARGEST} largest positives hold {share:.0%} of the positives' amount."
    parts = []
    if amount:
        names = ("True positives", "False positives", "False negatives", "True negatives")
        columns = {each.rule: total_column(list((each.amounts or {}).values())) for each in result.scores}
        parts.append(pd.DataFrame({"Amount in the": names, **columns}))
    return Section(
        "money",
        "Money",
        _saving_answer(result) if has_saving else _amount_answer(result),
        tuple(parts),
        ("saving",) if has_saving else (),
        caption.strip(),
        table_titles=("The sum of the amounts in each cell of the contingency table",),
    )


def _trend_name(key: str, result: Evaluation) -> str:
    names = {"alert_rate": "the share of rows flagged", "amount_caught": "the share of the amount caught"}
    return names.get(key) or tables.phrase_of(key, result)


def _trend_text(trend: Trend, result: Evaluation) -> str:
    moved = "rose" if trend.late > trend.early else "fell"
    share_text = percent_text if result.request.as_percent else number_text
    return (
        f"{_trend_name(trend.key, result)} {moved} from {share_text(trend.early)} to {share_text(trend.late)} "
        f"(p {p_text(trend.holm_p, sign=True)})"
    )


def _drift_answer(result: Evaluation, periods: Periods) -> Conclusion:
    period = periods.calendar.period
    count = periods.worked
    tested = [trend for trend in periods.trends if not np.isnan(trend.p)]
    if not tested:
        return Conclusion("Drift cannot be tested.", f"That needs alerts and positives in more than one {period}.")
    third = counted(count // 3, period) if count >= 6 else period
    alpha = 1 - result.request.intervals.level
    drifting = [trend for trend in tested if trend.holm_p < alpha]
    if not drifting:
        names = joined([_trend_name(trend.key, result) for trend in tested]).replace(" and ", " or ")
        return Conclusion(f"No clear drift over {counted(count, period)}.", f"There is no clear trend in {names}.")
    moves = [_trend_text(trend, result) for trend in drifting if not np.isnan(trend.late - trend.early)]
    detail = f"From the first {third} to the last {third}, {joined(moves)}." if moves else ""
    return Conclusion(f"The results drift over {counted(count, period)}.", detail)


def _figures(result: Evaluation, counts: Counts) -> dict[str, list[str]]:
    """At the observed prevalence, since a period's own is part of what drifts."""
    assumptions = replace(result.request.assumptions, prevalence=None)
    keys = ["flagged", "ppv", "sensitivity", *(["net_saving"] if result.request.has_costs else [])]
    columns = {}
    for key in keys:
        values = np.atleast_1d(METRICS[key](counts, assumptions))
        columns[tables.title_of(key, result)] = tables.estimate_column(
            key, list(map(Estimate, values.tolist())), result
        )
    return columns


def period_section(result: Evaluation) -> Section:
    score = result.scores[0]
    periods = score.periods
    assert periods
    calendar = periods.calendar
    starts = [
        f"{start} (part)" if is_part else str(start)
        for start, is_part in zip(calendar.starts, calendar.is_partial, strict=True)
    ]
    counts = periods.counts
    table = pd.DataFrame({
        "Day" if calendar.period == "day" else f"{calendar.period.capitalize()} from": starts,
        "Cases": total_column(periods.cells.sum(axis=1).tolist()),
        "Positives": total_column((counts.tp + counts.fn).tolist()),
        **_figures(result, counts),
    })  # fmt: skip
    if capacity := score.capacity_of_periods:
        word = "probably over" if capacity.overload.is_estimate else "over"
        table["Capacity"] = np.where(capacity.overload.is_over, word, "")
    figures = ("alerts_by_period", "shares_by_period", *(["saving_by_period"] if result.request.has_costs else []))
    caption = (
        f"At {score.rule}. Each share is tested for a straight trend over the {calendar.period}s, with Holm's "
        "adjustment. Labels that are still to come can make the latest periods look different."
    )
    if idle := len(periods.cells) - periods.worked:
        caption += f" Not counted as worked: {counted(idle, calendar.period)} with no labelled rows, or almost none."
    return Section(
        "periods",
        f"By {calendar.period}",
        _drift_answer(result, periods),
        (table,),
        figures,
        caption,
        table_titles=(f"The results of {score.name} by {calendar.period}",),
    )


def _capacity_answer(result: Evaluation, capacity: CapacityResult) -> Conclusion:
    ranking, score = result.ranked[0]
    period = capacity.allowed.period
    allowed = capacity.allowed.text
    worked = counted(capacity.periods_worked, period)
    overload = capacity.overload
    detail = f"It raises {total_text(capacity.mean_alerts)} alerts a {period} on average."
    if overload.is_estimate:
        over = overload.periods
        interval = f"{result.request.intervals.percent} interval {over.low:,.0f} to {over.high:,.0f}"
        headline = f"{score.rule} exceeds {allowed} in an estimated {capacity.periods_over:,} of {worked} ({interval})."
    elif capacity.periods_over:
        headline = (
            f"{score.rule} exceeds {allowed} in {capacity.periods_over:,} of {worked}, "
            f"by {total_text(overload.alerts.value)} alerts in all."
        )
    else:
        headline = f"{score.rule} stays within {allowed} in all {worked}."
    row_at = ranking.sweep.row_at
    if not score.point.is_by_segment and row_at(score.threshold) > row_at(capacity.safe_threshold):
        if capacity.safe_threshold is None:
            detail += f" No fixed threshold that flags anything stays within the capacity every {period}."
        else:
            safe = ranking.rule(capacity.safe_threshold)
            detail += f" {safe} would have stayed within the capacity every {period}."
    if overload.is_estimate:
        detail = f"By the weighted counts: {detail[0].lower()}{detail[1:]}"
    return Conclusion(headline, detail)


def capacity_section(result: Evaluation) -> Section:
    score = result.scores[0]
    capacity = score.capacity
    assert capacity
    period = capacity.allowed.period
    ways = [f"Fixed: {score.rule}", f"The top {capacity.reviews:,} of each {period}"]
    table = pd.DataFrame({"Way to flag": ways, **_figures(result, counts_from(capacity.cells, capacity.amounts))})
    table[f"{period.capitalize()}s over"] = [capacity.overload.periods.text(total_text), "0"]
    caption = (
        "The fixed threshold's figures count every alert, also those beyond the capacity. Taking the top of a "
        f"{period} means waiting until it has ended. Rows that tie at the end of the top are left out."
    )
    if capacity.overload.is_estimate:
        caption += (
            f" A {period}'s weighted count scatters more than its true one, and the estimate of the {period}s over "
            "allows for that."
        )
    return Section(
        "capacity",
        "Capacity",
        _capacity_answer(result, capacity),
        (table,),
        (),
        caption,
        table_titles=(f"A fixed threshold against the top of each {period}",),
    )
