"""Net benefit at every threshold that the browser can move to, and Python's verdict at the current one."""

from collections.abc import Sequence
from typing import Any

from rarity_core.data.segments import one_threshold
from rarity_core.evaluation.analysis import Ranking
from rarity_core.inference.models.net_benefit import benefit_at, crowd_for
from rarity_core.inference.shared_rows import sample_size
from rarity_core.live.charts.risk_stops import RiskStops, counts_in
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.risk_model import RiskValidation, action


def _prevalence(result: Evaluation, ranking: Ranking) -> float:
    return result.request.assumptions.prevalence or ranking.sweep.prevalence


def _verdict(result: Evaluation, ranking: Ranking, threshold: float, risk: float) -> str:
    """With readers there is none, since its interval would have to allow for them too."""
    rows, intervals = ranking.scores, result.request.intervals
    if rows.readers:
        return ""
    found = benefit_at(rows, rows.flagged(threshold), risk, result.request.assumptions.prevalence, intervals)
    if not found.model.has_interval:
        return ""
    crowd = crowd_for(_prevalence(result, ranking))
    interval = f"The {intervals.percent} interval is {crowd * found.model.low:,.1f} to {crowd * found.model.high:,.1f}."
    doing = f"{action(result.request.job)}ing"
    if found.is_best:
        return f"{interval} That is clearly better than {doing} all or none."
    if found.is_beaten:
        return f"{interval} That is clearly worse than {doing} {'none' if found.model.high < 0 else 'all'}."
    return f"{interval} That is not clearly better than {doing} {'all' if found.model.low > 0 else 'none'}."


def _in_new_cases(result: Evaluation, risk: float) -> str:
    """For a threshold that was chosen on these rows."""
    ranking, score = result.ranked[0]
    if not score.expected:
        return ""
    prevalence = _prevalence(result, ranking)
    found = prevalence * score.expected["sensitivity"].value
    alarms = (1 - prevalence) * (1 - score.expected["specificity"].value)
    return f"In new cases, expect about {crowd_for(prevalence) * (found - alarms * risk / (1 - risk)):,.1f}."


def _common_part(result: Evaluation, ranking: Ranking) -> dict[str, Any]:
    prevalence = _prevalence(result, ranking)
    remarks = []
    if (cases := sample_size(ranking.scores)) != sample_size(result.analysis.rankings[0].scores):
        remarks.append(f"On the {cases:,} cases that have all these risks.")
    if result.request.assumptions.prevalence:
        remarks.append(f"At the assumed prevalence of {100 * prevalence:g}%.")
    return {
        "prevalence": prevalence,
        "crowd": crowd_for(prevalence),
        "verb": action(result.request.job).capitalize(),
        "by": result.analysis.data.by,
        "caption": " ".join(remarks),
    }


def decision_chart(result: Evaluation, risks: Sequence[RiskValidation], stops: RiskStops) -> dict[str, Any]:
    """For a risk, whose threshold also weighs the false alarms. It is the first of `risks`, which share their rows."""
    first = risks[0].ranking
    threshold = one_threshold(result.scores[0].cut)
    detail = ""
    if risks[0].is_apparent:
        detail = "The model was fitted on these cases, so expect less in new ones."
    elif threshold is not None and 0 <= (risk := stops.risk(threshold)) < 1:
        detail = _verdict(result, first, risk, risk)
    curves = [counts_in(each.ranking, stops.rows_in(each.ranking.sweep)) for each in risks]
    for curve, each in zip(curves[1:], risks[1:], strict=True):
        if each.is_apparent:
            curve["name"] += ", fitted here"
    return _common_part(result, first) | {"stops": stops.to_dict(), "curves": curves, "detail": detail}


def benefit_by_threshold_chart(result: Evaluation, risk: float) -> dict[str, Any]:
    """For any other score, and a user who would act from `risk` on. The browser has its counts already."""
    ranking = result.analysis.rankings[0]
    threshold = one_threshold(result.scores[0].cut)
    detail = ""
    if threshold is not None:
        detail = f"{_verdict(result, ranking, threshold, risk)} {_in_new_cases(result, risk)}".strip()
    return _common_part(result, ranking) | {"risk": risk, "detail": detail}
