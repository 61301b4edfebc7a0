"""A margin of non-inferiority, beside the ROC curves."""

import streamlit as st

from rarity_core.project.open_project import OpenProject
from rarity_core.report.sections.margins import margin_section
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets


def show_margin(opened: OpenProject, result: Evaluation) -> None:
    margins = dict(opened.project.decision.margins)

    def change(new: float | None) -> None:
        changed = margins | {"auc": new}
        opened.set("decision.margins", tuple(pair for pair in changed.items() if pair[1] is not None))

    with st.container(horizontal=True):
        st.number_input(
            "Non-inferiority margin, in AUC",
            min_value=0.0,
            max_value=0.999,
            value=None,
            step=0.01,
            format="%g",
            placeholder="such as 0.05",
            help="By how much the new score may be worse. Fix it before you see the results.",
            width=240,
            **widgets.bound(f"margin-{opened.key}", margins.get("auc"), change),
        )
        if margins:
            names = {ranking.column: ranking.name for ranking in opened.analysis().rankings}
            keywords = widgets.bound(
                f"new-score-{opened.key}", result.scores[0].column, lambda new: opened.set("decision.active", new)
            )
            st.selectbox("The new score", list(names), format_func=names.__getitem__, width=240, **keywords)
    if result.margins and (answer := margin_section(result).answer):
        text.plain(answer.text)
