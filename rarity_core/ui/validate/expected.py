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
from rarity_core.ui.parts.live_chart import can_be_live, show_live_chart
from rarity_core.ui.parts.sections import offer_for_report, show_figure
from rarity_core.ui.parts.top import Top
from rarity_core.ui.session.browser_tab import workspace

_QUICK_ROWS = 5_000  # up to here the choice is bootstrapped without being asked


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


def _question(opened: OpenProject) -> object:
    decision = opened.project.decision
    return (opened.key, opened.ranking().column, decision.rule, decision.assumptions, decision.intervals)


def _why_uncorrected(opened: OpenProject) -> Conclusion:
    if not opened.point().is_chosen_here:
        return Conclusion("This threshold was not chosen here.", "So its figures need no correction for new cases.")
    reason = "A class with a single row or group cannot be resampled."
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
    return Conclusion(f"In new cases, expect {joined(figures)}.", " ".join(filter(None, sentences)))


def _show_table(opened: OpenProject, result: Evaluation) -> None:
    section = validation.stability_section(result)
    text.plain(tables.expected_text(result, result.scores[0]))
    text.results(section.tables[0], is_snug=True)
    text.caption(section.caption)
    offer_for_report(opened, "with_stability")


def show_expected(opened: OpenProject, top: Top) -> None:
    views = workspace().views
    by_rule = _following_rule(opened)
    is_slow = len(opened.ranking().scores.values) > _QUICK_ROWS and views.get("bootstrapped") != _question(opened)
    resampled = by_rule.evaluation_of_first(stability=True) if by_rule and not is_slow else None
    stability = resampled.scores[0].stability if resampled else None
    result = opened.evaluation_of_first()
    top.answer(_answer(opened, result, stability), pick_sentences(result))

    point = opened.point()
    if can_be_live(opened):
        show_live_chart(opened, "holding", holding_chart(result, stability), (), is_frozen=bool(point.frozen_on))
    elif resampled and stability:
        show_figure(resampled, validation.stability_section(resampled), "stability")
    with st.container(horizontal=True):
        if by_rule and is_slow:
            asked = {"bootstrapped": _question(opened)}
            st.button("Choose again in resamples", on_click=views.update, kwargs=asked)
        if by_rule and point.origin == "direct":
            st.button(f"Back to {text.label(result.request.rule_text)}", on_click=opened.set_cutoff, args=(None,))
    if resampled and stability and point.origin == "rule":
        widgets.folded("The resamples, as a table", lambda: _show_table(opened, resampled))
