"""Many labels on the Data page: pairs of a label and its score, proposed by their names."""

from dataclasses import replace

import streamlit as st

from rarity_core.data.multilabel.pairing import proposed_pairs, yes_or_no_columns
from rarity_core.data.multilabel.rows import Pairs, with_pairs
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import Analysis
from rarity_core.messages import InputError, Note, counted
from rarity_core.project.labels import without_derived_scores
from rarity_core.results.labels import fewer_notes, unjudged_notes
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace


def named_pairs(draft: Draft) -> Pairs:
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


def offer_many_labels(draft: Draft) -> None:
    """A new table whose names make pairs starts so, and others see nothing."""
    views = workspace().views
    key = f"many labels-{draft.opened.key}"
    table = draft.opened.file_table()
    if not all(table.has(name) for pair in draft.columns.label_scores for name in pair):
        _use(draft, ())
        draft.fill_in(may_change_label=True)
    pairs = draft.columns.label_scores or (() if draft.source.classes else named_pairs(draft))
    if not pairs:
        return
    if key not in views and not (draft.base or draft.source.sample or draft.opened.has_other_data):
        _use(draft, pairs)
    views[key] = True
    st.toggle(
        f"A threshold for each of {counted(len(pairs), 'label')}",
        help="For rows that can have several labels at once, such as topics or findings. Each label has its own score.",
        **widgets.bound(key, bool(draft.columns.label_scores), lambda is_on: _use(draft, pairs if is_on else ())),
    )


def set_pair(draft: Draft, label: str, score: str) -> None:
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
            set_pair(draft, str(label), str(score))

        st.button("Add the label", disabled=not (label and score), on_click=widgets.attempt, args=(add,))
    if not columns.label_scores:
        text.caption("If a row can have several labels at once, add each with its score. Each gets its own threshold.")


def leave_out(draft: Draft, label: str) -> None:
    """With its score."""
    others = tuple(pair for pair in draft.columns.label_scores if pair[0] != label)
    if not others:
        raise InputError("Keep at least one label.")
    _use(draft, others)


def may_have_many_labels(draft: Draft) -> bool:
    """Whether there is a further yes-or-no column, and a further one for its score."""
    table = draft.opened.file_table()
    found = draft.opened.cache("yes or no", draft.source, lambda: yes_or_no_columns(table))
    return bool(set(found) - {draft.columns.label}) and table.frame.shape[1] >= 4 and not draft.source.classes


def pair_notes(analysis: Analysis) -> list[Note]:
    own = (note for each in analysis.of_labels for note in each.notes)
    return [*unjudged_notes(analysis.unjudged), *fewer_notes(dict.fromkeys(own))]
