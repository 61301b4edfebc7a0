"""Many labels on the Data page: pairs of a label and its score, proposed by their names."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from rarity_core.data.multilabel.pairing import proposed_pairs, yes_or_no_columns
from rarity_core.data.multilabel.rows import Pairs, with_pairs
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import number_text
from rarity_core.messages import InputError, Note, counted
from rarity_core.project.labels import without_derived_scores
from rarity_core.results.labels import fewer_notes, unjudged_notes
from rarity_core.ui.data.answers import open_questions, show_answers
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.roles import ROLE_NAMES
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace

_ROWS_SHOWN = 5


def _proposed(draft: Draft) -> Pairs:
    table = draft.opened.file_table()
    return draft.opened.cache("label pairs", draft.source, lambda: proposed_pairs(table))


def _use(draft: Draft, pairs: Pairs) -> None:
    """Only the roles that many labels can have are kept. Without pairs, the first label stays as the only one."""
    old = draft.columns
    if not pairs:
        draft.opened.set("columns", replace(old, label_scores=(), scores=old.scores[:1]))
        return
    paired = {name for pair in pairs for name in pair}
    kept = {role: name for role in ("group", "count", "weight") if (name := getattr(old, role)) not in paired}
    lower = tuple(name for name in old.lower if name in dict(pairs).values())
    roles = Roles("", (), old.positive if old.label_scores else None, lower)
    draft.opened.set("columns", with_pairs(replace(roles, **kept), pairs))
    draft.opened.project = without_derived_scores(draft.opened.project)


def offer_many_labels(draft: Draft) -> bool:
    """Whether the draft has many labels. A new table whose names make pairs starts so, and others see nothing."""
    views = workspace().views
    key = f"many labels-{draft.opened.key}"
    table = draft.opened.file_table()
    if not all(table.has(name) for pair in draft.columns.label_scores for name in pair):
        _use(draft, ())
        draft.fill_in(may_change_label=True)
    pairs = draft.columns.label_scores or (() if draft.source.classes else _proposed(draft))
    if not pairs:
        return False
    if key not in views and not (draft.base or draft.source.sample or draft.opened.has_other_data):
        _use(draft, pairs)
    views[key] = True
    st.toggle(
        f"A threshold for each of {counted(len(pairs), 'label')}",
        help="For rows that can have several labels at once, such as topics or findings. Each label has its own score.",
        **widgets.bound(key, bool(draft.columns.label_scores), lambda is_on: _use(draft, pairs if is_on else ())),
    )
    return bool(draft.columns.label_scores)


def _set_pair(draft: Draft, label: str, score: str) -> None:
    pairs = dict(draft.columns.label_scores or ()) | {label: score}
    _use(
        draft, tuple((name, each) for name, each in pairs.items() if name == label or not {name, each} & {label, score})
    )


def add_pair(draft: Draft) -> None:
    """For columns whose names make no pair. A study of one label becomes one of two."""
    columns = draft.columns
    names = list(draft.opened.file_table().frame.columns)
    key = draft.opened.key
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox("A yes-or-no label", names, None, placeholder="Choose a column", key=f"new-label-{key}")
        others = [name for name in names if name != label]
        score = st.selectbox("Its score", others, None, placeholder="Choose a column", key=f"new-score-{key}")

        def add() -> None:
            if not columns.label_scores and columns.scores:
                draft.opened.set("columns", with_pairs(columns, ((columns.label, columns.scores[0]),)))
            _set_pair(draft, str(label), str(score))

        st.button("Add the label", disabled=not (label and score), on_click=widgets.attempt, args=(add,))
    if not columns.label_scores:
        text.caption("If a row can have several labels at once, add each with its score. Each gets its own threshold.")


def change_pairs(draft: Draft) -> None:
    """The part of "More options"."""
    add_pair(draft)
    pairs = draft.columns.label_scores
    if not pairs:
        return
    known = dict(_proposed(draft)) | dict(pairs)

    def keep(left_out: list[str]) -> None:
        if len(left_out) == len(known):
            raise InputError("Keep at least one label.")
        _use(draft, tuple(pair for pair in known.items() if pair[0] not in left_out))

    left, right = st.columns(2)
    left_out = [label for label in known if label not in dict(pairs)]
    keywords = widgets.bound(f"labels-left-out-{draft.opened.key}", left_out, keep)
    left.multiselect("Labels to leave out", list(known), placeholder="None", select_all=False, **keywords)
    right.multiselect(
        "Scores where low means positive",
        draft.columns.scores,
        placeholder="None: high means positive",
        **widgets.editing_several(draft.opened, "columns.lower", draft.columns.scores),
    )


def may_have_many_labels(draft: Draft) -> bool:
    """Whether there is a further yes-or-no column, and a further one for its score."""
    table = draft.opened.file_table()
    found = draft.opened.cache("yes or no", draft.source, lambda: yes_or_no_columns(table))
    return bool(set(found) - {draft.columns.label}) and table.frame.shape[1] >= 4 and not draft.source.classes


def choose_label_roles(draft: Draft) -> None:
    """The further columns that many labels can have."""
    paired = {name for pair in draft.columns.label_scores for name in pair}
    names = [name for name in draft.opened.file_table().frame.columns if name not in paired]
    for place, role in zip(st.columns(3), ("group", "count", "weight"), strict=True):
        keywords = widgets.bound(
            f"labels-{role}-{draft.opened.key}", getattr(draft.columns, role), partial(draft.set_role, role)
        )
        place.selectbox(ROLE_NAMES[role], names, None, placeholder="None", **keywords)


def _pairs_table(analysis: Analysis) -> pd.DataFrame:
    rows = {
        own.roles.label: [
            own.data.labels.positive,
            f"{ranking.sweep.positives:,.0f} of {ranking.sweep.positives + ranking.sweep.negatives:,.0f}",
            number_text(ranking.auc),
        ]
        for own, ranking in zip(analysis.of_labels, analysis.rankings, strict=True)
    }
    return pd.DataFrame(
        [[label, score, *rows.get(label, ("–", "not judged", "–"))] for label, score in analysis.roles.label_scores],
        columns=["Label", "Score", "Positive class", "Positives", "AUC"],
    )


def show_pairs(draft: Draft) -> Analysis | None:
    """None while a question is open."""
    questions = open_questions(draft, for_training=False)
    show_answers(draft, questions)
    if questions:
        return None
    analysis = draft.opened.whole_analysis()
    table = _pairs_table(analysis)
    st.dataframe(table, hide_index=True, height=38 + 35 * min(len(table), _ROWS_SHOWN))
    text.caption('To change these pairs, open "More options" and then "Many labels".')
    return analysis


def pair_notes(analysis: Analysis) -> list[Note]:
    own = (note for each in analysis.of_labels for note in each.notes)
    return [*unjudged_notes(analysis.unjudged), *fewer_notes(dict.fromkeys(own))]
