"""Scores over all thresholds: metrics, costs, gain, calibration and net benefit."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.evaluation.curves import least_costs, outline_rows
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.risks import net_benefit
from rarity_core.evaluation.sweep import Counts, Floats
from rarity_core.figures import parts, queue, scores
from rarity_core.figures.risks import calibration, risks_in
from rarity_core.figures.scores import add_point, colour_of, on_same_rows, prevalence_of, prevalences, set_score_axis
from rarity_core.figures.theme import add_guide, literal, new_figure, unit_square
from rarity_core.palette import series_colour
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.risk_model import all_and_none

FIRST_METRICS = ("sensitivity", "specificity", "ppv", "npv")
_DASHES = ("solid", "dash", "dot", "dashdot")


def _add_line(figure: go.Figure, x: Floats, y: Floats, name: str, colour: str, **line: str) -> None:
    figure.add_scatter(x=x, y=y, name=literal(name), mode="lines", line={"color": colour, "width": 2.2, **line})


def by_threshold(result: Evaluation, keys: tuple[str, ...] = FIRST_METRICS) -> go.Figure:
    ranking, score = result.ranked[0]
    sweep = ranking.sweep
    figure = new_figure("", "Value")
    rows = np.union1d(ranking.landmarks, sweep.row_at(score.threshold))[1:]
    positions = ranking.distribution.axis.position(sweep.thresholds[rows])
    for place, key in enumerate(keys):
        values = METRICS[key](sweep.counts(rows), result.request.assumptions)
        dash = _DASHES[place % len(_DASHES)]
        _add_line(figure, positions, values, name=METRICS[key].name, colour=series_colour(place), shape="hv", dash=dash)
    figure.update_traces(customdata=sweep.thresholds[rows], hovertemplate="at %{customdata}: %{y:,.3f}")
    set_score_axis(figure, ranking, score.threshold)
    return figure.update_layout(showlegend=True)


def cost(result: Evaluation) -> go.Figure:
    figure = new_figure("Cost of misses, as a share of all costs", "Normalised expected cost")
    rankings = on_same_rows(figure, result.analysis.rankings)
    assumptions = result.request.assumptions
    prevalence = prevalence_of(rankings[0], result)
    sweep = rankings[0].sweep
    mean_amount = 1 if sweep.caught is None else sweep.caught[-1] / sweep.positives
    misses = assumptions.cost_fn * mean_amount * prevalence
    yours = misses / (misses + assumptions.cost_fp * (1 - prevalence))
    add_guide(figure, [0, 0.5, 1], [0, 0.5, 0], "Flagging nothing, or everything")
    at_mean = "" if sweep.caught is None else ", at the mean amount"
    add_guide(figure, [yours, yours], [0, 0.55], f"Your costs and prevalence{at_mean}", "dashdot")
    shares = np.linspace(0, 1, 401)
    for ranking in rankings:
        costs = least_costs(ranking.sweep, shares)
        _add_line(figure, shares, costs, f"{ranking.name}, at its best", colour_of(ranking))
    first = rankings[0]
    counts = first.counts_at(result.scores[0].cut)
    ends = np.array([METRICS[key](counts, assumptions) for key in ("fpr", "fnr")])
    _add_line(figure, np.array([0, 1]), ends, f"{result.scores[0].rule}, kept fixed", colour_of(first), dash="dash")
    return figure.update_xaxes(range=[0, 1]).update_yaxes(range=[0, 0.55])


def _workload(result: Evaluation, figure: go.Figure, is_lift: bool) -> go.Figure:
    def shares(counts: Counts) -> tuple[Floats, Floats]:
        flagged = METRICS["flagged"](counts, result.request.assumptions) / sum(counts)
        found = counts.tp / (counts.tp + counts.fn)
        return flagged, found / np.where(flagged > 0, flagged, np.nan) if is_lift else found

    for ranking, score in result.ranked:
        sweep = ranking.sweep
        rows = np.union1d(outline_rows(sweep), sweep.row_at(score.single_threshold))
        _add_line(figure, *shares(sweep.counts(rows)), score.name, colour_of(ranking))
        x, y = shares(ranking.counts_at(score.cut))
        add_point(figure, float(x), float(y), ranking, score)
    return figure


def gain(result: Evaluation) -> go.Figure:
    figure = unit_square("Share of rows flagged", "Share of positives found")
    add_guide(figure, [0, 1], [0, 1], "Chance")
    for whose, prevalence in prevalences(result).items():
        add_guide(figure, [0, prevalence, 1], [0, 1, 1], f"Perfect{whose}", "dash")
    return _workload(result, figure, is_lift=False)


def lift(result: Evaluation) -> go.Figure:
    figure = new_figure("Share of rows flagged (log scale)", "Lift: PPV over the prevalence")
    add_guide(figure, [1 / sum(result.scores[0].counts.values()), 1], [1, 1], "Chance")
    return _workload(result, figure, is_lift=True).update_xaxes(type="log", dtick=1).update_yaxes(rangemode="tozero")


def decision(result: Evaluation) -> go.Figure:
    figure = new_figure("Risk from which you would act", "Net benefit")
    rankings = [result.as_risks(each) for each in on_same_rows(figure, risks_in(result))]
    prevalence = prevalence_of(rankings[0], result)
    highest_risk = max(ranking.sweep.thresholds[1] for ranking in rankings)
    top = min(0.99, max(0.02, 1.1 * highest_risk))
    risks = np.union1d(np.linspace(0, top, 200), np.geomspace(top / 1000, top / 10, 40))
    everyone, no_one = all_and_none(result.request.job)
    add_guide(figure, [0, top], [0, 0], no_one)
    add_guide(figure, risks, prevalence - (1 - prevalence) * risks / (1 - risks), everyone, "dash")
    for ranking in rankings:
        benefit = net_benefit(ranking.sweep, risks, result.request.assumptions)
        _add_line(figure, risks, benefit, ranking.name, colour_of(ranking))
    return figure.update_yaxes(range=[-0.15 * prevalence, 1.05 * prevalence])


FIGURES = {
    "roc": scores.roc,
    "log_roc": scores.log_roc,
    "precision_recall": scores.precision_recall,
    "distributions": scores.distributions,
    "hull": scores.hull,
    "by_threshold": by_threshold,
    "cost": cost,
    "gain": gain,
    "lift": lift,
    "calibration": calibration,
    "decision": decision,
    "saving": queue.saving,
    "stability": parts.cut_offs,
    "test": parts.test,
    "runs": parts.runs,
    "subgroups": parts.subgroups,
    "alerts_by_period": queue.alerts_by_period,
    "shares_by_period": queue.shares_by_period,
    "saving_by_period": queue.saving_by_period,
}
