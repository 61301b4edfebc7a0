"""The Curves page's views of subgroups and of several classes."""

from functools import partial

import pandas as pd
import streamlit as st

from rarity_core.evaluation.metric import number_text
from rarity_core.figures import parts as figures
from rarity_core.inference.delong import auc_estimate
from rarity_core.inference.groups import MAX_GROUPS, multiclass, propose_class_columns, subgroups
from rarity_core.project.open_project import OpenProject
from rarity_core.report.tables import group_table
from rarity_core.ui import text, widgets


def _subgroup_columns(opened: OpenProject) -> list[str]:
    """Those with the fewest values first."""
    roles = opened.analysis().roles
    head = opened.analysis().frame.iloc[:10_000]
    others = [name for name in head.columns if name not in (roles.label, roles.count, opened.ranking().name)]
    sizes = {name: head[name].nunique() for name in others}
    return sorted((name for name in others if sizes[name] <= MAX_GROUPS), key=sizes.__getitem__)


def show_subgroups(opened: OpenProject) -> None:
    columns = _subgroup_columns(opened)
    if not columns:
        text.plain(f"This table has no other column with at most {MAX_GROUPS} values, such as sex or site.")
        return
    chosen = opened.project.checks.subgroup
    column = chosen if chosen in columns else columns[0]
    keywords = widgets.bound(f"split-{opened.key}", column, lambda new: opened.set("checks.subgroup", new))
    st.selectbox("Split by", columns, width=300, **keywords)
    ranking = opened.ranking()
    intervals = opened.project.decision.intervals
    groups = subgroups(opened.analysis().data, ranking.scores, opened.point().threshold, column, intervals)
    text.results(group_table(groups, column))
    figure = figures.subgroup_points(groups, "All rows", ranking.sweep).update_layout(height=380)
    with widgets.chart_beside(figure, "subgroups", "Each group's operating point"):
        text.caption(
            f"Every group is at the same threshold and at its own prevalence, with {intervals.percent} intervals. "
            "Among many small groups, some will differ by chance."
        )


def _set_class_column(opened: OpenProject, name: str, column: str | None) -> None:
    chosen = dict(opened.project.checks.class_columns) | {name: column or ""}
    opened.set("checks.class_columns", tuple(chosen.items()))


def _class_columns(opened: OpenProject) -> dict[str, str | None]:
    data = opened.analysis().data
    numeric = [name for name in data.table.frame.columns if name != data.roles.label and data.table.looks_numeric(name)]
    proposed = propose_class_columns(data)
    chosen = dict(opened.project.checks.class_columns)
    columns = {}
    with st.expander("Each class's column of probabilities", expanded=None in proposed.values()):
        for number, name in enumerate(proposed, 1):
            column = chosen.get(name, proposed[name])
            columns[name] = column if column in numeric else None
            keywords = widgets.bound(
                f"class-{number}-{opened.key}", columns[name], partial(_set_class_column, opened, name)
            )
            with st.container(horizontal=True, vertical_alignment="center", width=560):
                text.plain(name)
                st.selectbox(
                    f"Column of class {number}", numeric, None, label_visibility="collapsed", width=300, **keywords
                )
    return columns


def show_classes(opened: OpenProject) -> None:
    analysis = opened.analysis()
    if len(analysis.data.labels.classes.names) > MAX_GROUPS:
        text.plain(f"This view takes at most {MAX_GROUPS} classes.")
        return
    chosen = _class_columns(opened)
    columns = {name: column for name, column in chosen.items() if column}
    if len(columns) < len(chosen):
        text.caption("This is for a model that gives a probability for every class. Choose each class's column.")
        return
    found = analysis.cache("classes", columns, lambda: multiclass(analysis.data, columns))
    intervals = opened.project.decision.intervals
    rows = [(name, auc_estimate(sweep, intervals).text()) for name, sweep in found.sweeps.items()]
    rows += [("Macro average", number_text(found.macro)), ("Hand and Till's AUC", number_text(found.hand_till))]
    with widgets.chart_beside(figures.roc_curves(found.sweeps), "classes", "Each class against the rest"):
        text.results(pd.DataFrame(rows, columns=["Class, against the rest", "AUC"]))
        text.caption(f"On {found.rows:,} rows. Hand and Till average over all pairs of classes, whatever their sizes.")
