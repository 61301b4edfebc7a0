"""What the threshold is expected to give in new cases, and where resamples would have put it."""

import streamlit as st

from rarity_core.inference.thresholds.stability import Stability
from rarity_core.live.charts.validation import holding_chart
from rarity_core.messages import Conclusion, joined
from rarity_core.project.open_project import OpenProject
from rarity_core.report import tables
from rarity_core.report.sections import validation
from rarity_core.report.sections.screen import pick_sentences
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.live_chart import at_threshold, can_be_live, show_live_chart
from rarity_core.ui.parts.sections import offer_for_report
from rarity_core.ui.session.browser_tab import workspace

_QUICK_ROWS = 5_000  # up to here the choice is bootstrapped without being asked
_RESAMPLES = "Choose again in resamples"
_TOO_FEW = "A class with a single row or group cannot be resampled."


def _following_rule(opened: OpenProject) -> OpenProject | None:
    """The project as its rule would have it, if that rule's choice can be bootstrapped."""
    ranking = opened.ranking()
    point = opened.point()
    if ranking.sweep.of_readers or ranking.scores.scale.picked or not point.is_chosen_here or point.guarantee:
        return None
    trial = opened.copy()
    trial.set_cutoff(None)
    point = trial.point()
    return trial if point.origin == "rule" and not point.is_by_segment and point.threshold is not None else None


def _why_uncorrected(opened: OpenProject) -> Conclusion:
    if not opened.point().is_chosen_here:
        return Conclusion("This threshold was not chosen here.", "So its figures need no correction for new cases.")
    reason = _TOO_FEW
    if opened.ranking().sweep.of_readers:
        reason = "Resamples would draw new cases, but no new readers."
    return Conclusion("These data cannot show what to expect in new cases.", reason)


def _answer(opened: OpenProject, result: Evaluation, stability: Stability | None) -> Conclusion:
    score = result.scores[0]
    if not score.expected:
        return _why_uncorrected(opened)
    keys = ("sensitivity", "ppv" if result.request.job == "queue" else "specificity")
    figures = [
        f"a {tables.phrase_of(key, result)} of {tables.value_text(key, score.expected[key].value, result)}"
        for key in keys
        if score.expected[key].is_defined
    ]
    sentences = [tables.shortfall_text(result, score)]
    if stability:
        sentences.append(tables.stability_answer(stability, result).text)
    elif opened.ranking().scores.scale.picked:
        sentences.append("That is cross-validated, with the search for the marker.")
    prevalence = result.request.assumptions.prevalence
    where = f" at {100 * prevalence:g}% prevalence" if prevalence and "ppv" in keys else ""
    return Conclusion(f"In new cases{where}, expect {joined(figures)}.", " ".join(filter(None, sentences)))


def _show_resamples(opened: OpenProject, by_rule: OpenProject) -> None:
    result = by_rule.evaluation_of_first(stability=True)
    if not result.scores[0].stability:
        text.plain(_TOO_FEW)
        return
    section = validation.stability_section(result)
    text.plain(tables.expected_text(result, result.scores[0]))
    text.results(section.tables[0], is_snug=True)
    text.caption(section.caption)
    if opened.point().origin == "rule":
        offer_for_report(opened, "with_stability")


def offer_resamples(opened: OpenProject) -> None:
    if by_rule := _following_rule(opened):
        widgets.folded(_RESAMPLES, lambda: _show_resamples(opened, by_rule))


def show_expected(opened: OpenProject) -> None:
    by_rule = _following_rule(opened)
    is_wanted = len(opened.ranking().scores.values) <= _QUICK_ROWS or workspace().views.get(f"open-{_RESAMPLES}")
    stability = by_rule.evaluation_of_first(stability=True).scores[0].stability if by_rule and is_wanted else None
    result = opened.evaluation_of_first()
    answer = _answer(opened, result, stability)
    with at_threshold("expected"):
        text.answer(answer.headline, answer.detail, pick_sentences(result))
    point = opened.point()
    if can_be_live(opened):
        show_live_chart(opened, "holding", holding_chart(result, stability), (), is_frozen=bool(point.frozen_on))
    if by_rule and point.origin == "direct":
        st.button(f"Back to {text.label(result.request.rule_text)}", on_click=opened.set_cutoff, args=(None,))
