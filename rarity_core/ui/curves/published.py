"""Classifiers from a paper, typed in beside the active score's curve."""

import math
from uuid import uuid4

import pandas as pd
import streamlit as st

from rarity_core.evaluation.classifiers import Point, RocPoints, point_of
from rarity_core.evaluation.metric import number_text
from rarity_core.figures import parts as figures
from rarity_core.live.charts.curves import published_chart
from rarity_core.messages import InputError
from rarity_core.project.description import PublishedResult
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.live_chart import can_be_live, show_live_chart

MOST_PUBLISHED = 50
_NUMBERS = ["TP", "FP", "FN", "TN", "FPR", "TPR"]
_BLANK = tuple(PublishedResult(name) for name in "ABCD")


def _frame(results: tuple[PublishedResult, ...]) -> pd.DataFrame:
    frame = pd.DataFrame([(*each.cells, *each.rates) for each in results], columns=_NUMBERS, dtype=float)
    frame.insert(0, "Name", pd.Series([each.name for each in results], dtype="str"))
    return frame


def _results(frame: pd.DataFrame) -> tuple[PublishedResult, ...]:
    results = []
    for name, *numbers in frame.itertuples(index=False):
        tp, fp, fn, tn, fpr, tpr = (None if pd.isna(number) else float(number) for number in numbers)
        results.append(PublishedResult(None if pd.isna(name) else name, (tp, fp, fn, tn), (fpr, tpr)))
    return tuple(results)


def _edit(opened: OpenProject) -> None:
    """The editor keeps only changes to the table that it started from, so that table is renewed when it reappears."""
    state = st.session_state
    if "published-editor" not in state or state["published-editor"] not in state:
        state["published-editor"] = f"published-{uuid4().hex}"
        state["published-start"] = _frame(opened.project.checks.published or _BLANK)
    edited = st.data_editor(
        state["published-start"],
        num_rows="dynamic",
        hide_index=True,
        column_config={name: st.column_config.NumberColumn(format="%g", width=55) for name in _NUMBERS},
        key=state["published-editor"],
        placeholder="",
    )
    if len(edited) > MOST_PUBLISHED:
        raise InputError(f"At most {MOST_PUBLISHED} classifiers can be compared.")
    results = _results(edited)
    opened.set("checks.published", () if results == _BLANK else results)


def _points(results: tuple[PublishedResult, ...]) -> list[Point]:
    points = []
    for number, result in enumerate(results, 1):
        if all(value is None for value in (*result.cells, *result.rates)):
            continue
        cells = [math.nan if value is None else value for value in result.cells]
        rates = [math.nan if value is None else value for value in result.rates]
        try:
            points.append(point_of(result.name or f"Row {number}", cells, rates))
        except InputError as error:  # usually a row that is still being typed
            text.caption(str(error))
    return points


def show_published(opened: OpenProject) -> None:
    ranking = opened.ranking()
    curves = {ranking.name: ranking.sweep}
    left, right = st.columns([6, 5], gap="medium")
    with right:
        text.plain("Type or paste classifiers from a paper: the four counts of each, or its two rates.")
        _edit(opened)
        field = RocPoints(tuple(_points(opened.project.checks.published)))
        rows = [
            (point.name, field.standing(point, curves), number_text(point.fpr), number_text(point.tpr))
            for point in field.points
        ]
        if rows:
            text.results(pd.DataFrame(rows, columns=["Name", "Standing", "FPR", "TPR"]), text_columns=2)
            text.caption("They were measured on other cases than your score, so take the comparison as a rough one.")
    with left:
        if can_be_live(opened):
            show_live_chart(opened, "curve_alone", published_chart(field), figures=("sensitivity", "fpr"))
            return
        figure = figures.classifiers(field, curves) if rows else figures.roc_curves(curves)
        widgets.chart(figure, "typed", "The typed classifiers in ROC space")
