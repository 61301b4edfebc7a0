"""The Data page's second step: saying what the columns mean."""

import streamlit as st

from rarity_core.data.labels import classes_of, require_two
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import number_text
from rarity_core.inference.shared_rows import case_count, have_same_rows
from rarity_core.project.description import MAX_SCORES
from rarity_core.ui import text, widgets
from rarity_core.ui.draft import Draft


def choose_label(draft: Draft) -> None:
    table = draft.opened.file_table()
    key = draft.opened.key
    left, right = st.columns(2)
    left.selectbox(
        "True class (the label)",
        list(table.frame.columns),
        help="The column that says what each case really is.",
        **widgets.bound(f"label-{key}", draft.columns.label, draft.set_label),
    )
    classes = require_two(classes_of(table, draft.columns.label))
    place = None if draft.columns.positive is None else classes.find(draft.columns.positive)
    positive = classes.proposed_positive() if place is None else classes.names[place]
    draft.opened.set("columns.positive", positive)
    sizes = draft.class_sizes(classes)
    right.selectbox(
        "Positive class",
        classes.names,
        format_func=lambda name: f"{name} ({sizes[name]})",
        help="The class that you want to find, such as the disease or the fraud.",
        **widgets.bound(f"positive-{key}-{draft.columns.label}-{draft.columns.count}", positive, draft.set_positive),
    )


def _auc_caption(analysis: Analysis) -> str:
    parts = []
    for ranking in analysis.rankings:
        rows = "" if have_same_rows(analysis.rankings) else f" on {case_count(ranking.scores):,} rows"
        parts.append(f"{ranking.name}: AUC {number_text(ranking.sweep.auc)}{rows}")
    return " · ".join(parts)


def choose_scores(draft: Draft) -> Analysis:
    opened = draft.opened
    table = opened.table()
    roles = opened.roles()
    others = [name for name in table.frame.columns if name != roles.label]
    st.multiselect(
        "Scores",
        others,
        max_selections=max(MAX_SCORES, len(roles.scores)),
        select_all=False,
        help="Predicted probabilities, laboratory values, ratings: any number that ranks the cases.",
        **widgets.editing_several(opened, "columns.scores", others),
    )
    left, right = st.columns(2)
    left.multiselect(
        "Scores where low means positive",
        roles.scores,
        placeholder="None: high means positive",
        select_all=False,
        **widgets.editing_several(opened, "columns.lower", roles.scores),
    )
    countable = [name for name in others if table.looks_numeric(name) and name not in roles.scores]
    if roles.count not in countable:
        opened.set("columns.count", None)
    right.selectbox(
        "Count column",
        [None, *countable],
        format_func=lambda name: "None: each row is one case" if name is None else name,
        placeholder="None: each row is one case",
        help="Only for summarised data, where one row stands for several cases.",
        **widgets.editing(opened, "columns.count"),
    )
    analysis = opened.analysis()
    text.caption(_auc_caption(analysis))
    return analysis
