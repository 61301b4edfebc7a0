"""The gaps between subgroups, and what a limit on one would cost."""

import math
from dataclasses import replace

import streamlit as st

from rarity_core.evaluation.parity import Parity
from rarity_core.messages import InputError
from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections import gaps
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui import shell
from rarity_core.ui.parts import text, widgets


def _limit_by_segment(opened: OpenProject, column: str, key: str, gap: float) -> None:
    """The rule then picks a threshold for each subgroup. Unless the gap has a limit, it may be no wider than now."""
    if opened.roles().segment != column:
        opened.set("columns", replace(opened.project.columns, segment=column, bands=()))
    limits = opened.project.decision.rule.parity
    key = "flagged" if key == "share_flagged" else key
    if all(limit.key != key for limit in limits):
        opened.set("decision.rule.parity", (Parity(key, math.ceil(1000 * gap) / 1000), *limits))
    opened.set_cutoff(None)


def _offer_segments(opened: OpenProject, result: Evaluation, key: str) -> None:
    found, column = result.scores[0].subgroups, result.request.subgroup
    roles = result.analysis.roles
    assert found and column
    if roles.time or roles.audit or roles.decides_classes or result.scores[0].point.frozen_on:
        return
    if found.alone:
        text.plain('To limit the gap with a threshold for each subgroup, split by one column: empty "And by".')
        return
    change = f"This button replaces the present decision with a threshold for each value of {found.column}."
    if roles.segment == column and result.scores[0].point.origin == "rule":
        change = ""
    text.plain(f"{change} On the Threshold page you can drag the limit on the gap, and see what it costs.".strip())
    if st.button("Limit the gap with separate thresholds"):
        before = opened.project
        try:
            _limit_by_segment(opened, column, key, found.gaps[key].difference.value)
            opened.point()
        except InputError:
            opened.project = before
            raise
        shell.go_to("threshold")


def _show_limits(opened: OpenProject, result: Evaluation, keys: list[str]) -> None:
    titles = {gaps.rate_title(key, result): key for key in keys}
    key = titles[widgets.segments("Rate to limit", list(titles))]
    if not result.scores[0].point.is_by_segment:
        text.subject("With one threshold for all,", f"chosen for {result.request.rule.text}:")
        text.results(gaps.limit_table(result, key), text_columns=2, is_snug=True)
        text.caption(
            "These are the figures of the rows that chose each threshold, so a gap in new cases is usually wider. "
            "One threshold can often close a gap only by flagging nearly all cases, or nearly none."
        )
    _offer_segments(opened, result, key)


def show_gaps(opened: OpenProject, result: Evaluation) -> None:
    """Of the one score that `result` has."""
    found = result.scores[0].subgroups
    assert found
    answer = gaps.gap_answer(result, found)
    text.answer(answer.headline, answer.detail)
    keys = [key for key, gap in found.gaps.items() if gap.difference.is_defined]
    if keys:
        description = f"Four rates of {found.score} in each subgroup, with their intervals. Grey bands span the gaps"
        widgets.chart(gaps.gap_chart(result), "gaps", description)
    for each in (found, *found.alone):
        text.results(gaps.gap_table(result, each))
    text.caption(gaps.gap_caption(result))
    if keys:
        widgets.folded("What would a limit on a gap cost?", lambda: _show_limits(opened, result, keys))
