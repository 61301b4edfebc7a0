"""The live charts of calibration and of net benefit, for the score in view."""

import streamlit as st

from rarity_core.inference.models.net_benefit import usual_risk
from rarity_core.live.charts.calibration import calibration_chart
from rarity_core.live.charts.net_benefit import benefit_by_threshold_chart, decision_chart
from rarity_core.live.charts.risk_stops import RiskStops
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import with_any_test
from rarity_core.report.sections.risks import known_risks, shared_risks, tested_risks
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.risk_model import action
from rarity_core.ui.parts import widgets
from rarity_core.ui.parts.live_chart import CHOICES, show_live_chart

_LEAST, _MOST = 0.001, 99.9  # in per cent


def show_calibration(opened: OpenProject, result: Evaluation) -> None:
    ranking = result.analysis.rankings[0]
    stops = RiskStops.of(opened.analysis(), opened.project.decision)
    in_test = next(iter(tested_risks(with_any_test(opened, result), [ranking])), None)
    chart = calibration_chart(result, stops, in_test)
    show_live_chart(opened, "calibration", chart, figures=(), also_rows=stops.round_rows)


def _risk_to_act_at(opened: OpenProject, result: Evaluation) -> float:
    """Until the user names one, it is what their costs imply, or a round one near the prevalence."""
    assumptions = result.request.assumptions
    risk = usual_risk(assumptions.prevalence or result.analysis.rankings[0].sweep.prevalence)
    if assumptions.has_costs and not result.analysis.roles.amount:
        risk = assumptions.cost_fp / (assumptions.cost_fp + assumptions.cost_fn)
    first = min(max(float(f"{100 * risk:.6g}"), _LEAST), _MOST)
    label = f"I would {action(result.request.job)} from a risk of (%)"
    keywords = widgets.remembered(f"risk to act at-{opened.key}", first)
    with st.container(key=CHOICES):
        return float(st.number_input(label, _LEAST, _MOST, step=1.0, format="%g", width=240, **keywords)) / 100


def show_net_benefit(opened: OpenProject, result: Evaluation) -> None:
    known = known_risks(result)
    if known and known[0] is result.analysis.rankings[0]:
        stops = RiskStops.of(opened.analysis(), opened.project.decision)
        chart = decision_chart(result, shared_risks(result, known), stops)
        show_live_chart(opened, "net_benefit", chart, figures=(), also_rows=stops.round_rows)
    else:
        chart = benefit_by_threshold_chart(result, _risk_to_act_at(opened, result))
        show_live_chart(opened, "net_benefit", chart, figures=())
