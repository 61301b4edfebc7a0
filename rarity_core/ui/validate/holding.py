"""What these data alone can say of new cases: the expected figures, a guaranteed sensitivity, and zones."""

import streamlit as st

from rarity_core.figures import checks as figures
from rarity_core.inference.thresholds.guarantee import can_be_guaranteed, guarantee_answer
from rarity_core.inference.thresholds.operating_point import Cutoff, OperatingPoint
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import has_test, with_any_test
from rarity_core.report import tables
from rarity_core.report.sections import runs, validation
from rarity_core.report.sections.segments import segment_section
from rarity_core.ui import shell
from rarity_core.ui.other_data.export import offer_export
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.sections import offer_for_report, show_section
from rarity_core.ui.validate.expected import offer_resamples, show_expected


def _guarantee(opened: OpenProject) -> None:
    with st.container(horizontal=True):
        widgets.percent_input("Least sensitivity in new cases, %", opened, "checks.guarantee.sensitivity")
        widgets.percent_input("Confidence, %", opened, "checks.guarantee.confidence")
    guarantee = opened.project.checks.guarantee
    ranking = opened.ranking()
    answer, threshold = guarantee_answer(ranking, guarantee, opened.project.report.as_percent)
    text.answer(answer.headline, answer.detail)
    side = st.container()
    if can_be_guaranteed(ranking.sweep) and not ranking.sweep.of_readers:
        figure = figures.guarantee(ranking, guarantee, threshold)
        side = widgets.chart_beside(figure, "guarantee", "The sensitivity that each threshold can promise")
        with side:
            text.plain("A threshold keeps the promise where the thick line is on or above the dashed one.")
    with side:
        if threshold is not None and opened.point().guarantee == guarantee:
            text.caption("This threshold is now in use, on every page and in the report.")
        elif threshold is not None and st.button("Use this threshold", type="primary"):
            opened.set_cutoff(Cutoff(threshold, "guarantee", guarantee))
            st.rerun()
        offer_for_report(opened, "with_guarantee")


def _zones(opened: OpenProject) -> None:
    with st.container(horizontal=True):
        widgets.percent_input("Sensitivity to rule out, %", opened, "checks.rule_out_sensitivity")
        widgets.percent_input("Specificity to rule in, %", opened, "checks.rule_in_specificity")
    checks = opened.project.checks
    result = opened.evaluation_of_first()
    section = validation.zones_section(result, checks.rule_out_sensitivity, checks.rule_in_specificity)
    assert section.answer
    text.answer(section.answer.headline, section.answer.detail)
    figure = figures.zones(opened.ranking(), checks.rule_out_sensitivity, checks.rule_in_specificity)
    with widgets.chart_beside(figure, "zones", "The scores by class, with the zones that rule out and rule in"):
        text.results(section.tables[0])
        text.caption(section.caption)
        offer_for_report(opened, "with_zones")


def _runs(opened: OpenProject) -> None:
    result = opened.evaluation_of_first()
    show_section(result, runs.runs_section(result), beside=1)


def _segments(opened: OpenProject) -> None:
    with st.spinner("Choosing the thresholds again in each fold…"):
        result = opened.evaluation_of_first()
    section = segment_section(result, opened.project.report)
    score = result.scores[0]
    assert section.answer
    text.answer(section.answer.headline, section.answer.detail)
    text.notes(note for note in result.notes if note.code in ("segments_shared", "limits_unmet"))
    if score.expected:
        text.plain(f"{tables.expected_text(result, score)} {tables.shortfall_text(result, score)}".strip())
    text.results(section.tables[0])
    text.caption(f"{section.caption} The bootstrap, a guaranteed sensitivity and zones need one threshold for all.")


def show_holding(opened: OpenProject) -> None:
    is_by_segment = opened.point().is_by_segment
    show_main = _segments if is_by_segment else show_expected
    if (found := opened.analysis().data.runs) and len(found) > 1:
        _runs(opened)
        widgets.folded("In new cases", lambda: show_main(opened))
    else:
        show_main(opened)
    if not is_by_segment:
        widgets.folded("Guarantee a sensitivity", lambda: _guarantee(opened))
        widgets.folded("Rule out and rule in", lambda: _zones(opened))
        offer_resamples(opened)


def _how_expected(point: OperatingPoint, is_corrected: bool) -> str:
    if point.is_by_segment and point.is_chosen_here and not is_corrected:
        return "Too few folds could meet the rule, so these data cannot show what to expect in new cases."
    if point.is_chosen_here and not is_corrected:
        return "A class has a single row or group, so these data cannot show what to expect in new cases."
    if not is_corrected:
        return "This threshold was not chosen here, so its figures need no correction for new cases."
    if point.guarantee:
        return f"This threshold has {point.guarantee.text} in new cases like these."
    line = 'The figures "in new cases" are corrected for optimism: a choice looks best in the data that made it.'
    if point.is_chosen_here and point.origin != "rule":
        line += " A threshold that you set here counts as chosen for being the best in its part of the curve."
    return line


def show_expectation(opened: OpenProject) -> None:
    """For the Threshold page: one line, and the way to the Validate page."""
    point = opened.point()
    line = ""
    if point.cut is not None and has_test(opened):
        line = validation.tested_line(with_any_test(opened, opened.evaluation_of_first()))
    line = line or _how_expected(point, is_corrected=opened.expected() is not None)
    with st.container(horizontal=True, vertical_alignment="center", key="expectation"):
        text.plain(line)
        offer_export(opened)
        if st.button("Validate it", icon=":material/arrow_forward:", icon_position="right"):
            shell.go_to("validate")
