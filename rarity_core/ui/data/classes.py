"""A label with three or more classes: one against the rest, a score for each, or ordered stages."""

from functools import partial

import streamlit as st

from rarity_core.data.classes.matching import MAX_CLASSES, MAX_STAGES, plain_class_scores
from rarity_core.data.labels import classes_of
from rarity_core.data.orders import ratings_of
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.messages import InputError, Note, joined, quoted
from rarity_core.project.classes import proposed_class_scores, with_class_scores, with_one_threshold, with_stages
from rarity_core.results.classes import class_result
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.joined_file import JOIN_NOTES
from rarity_core.ui.parts import text, widgets

_ONE = "One class against the rest"
_ALL = "A score for each class"
_STAGES = "Ordered stages"
_BOXES_ACROSS = 5

Columns = dict[str, str | None]


def is_about_all_classes(draft: Draft) -> bool:
    return draft.columns.decides_classes or draft.unfinished_classes is not None


def plain_columns(draft: Draft) -> list[str]:
    """Those that plainly hold each class's probability."""
    table = draft.kept_rows()
    label = draft.columns.label
    pairs = draft.opened.cache("plain class scores", (table, label), lambda: plain_class_scores(table, label))
    return [column for _, column in pairs]


def _use_columns(draft: Draft, columns: Columns) -> None:
    pairs = tuple((name, column) for name, column in columns.items() if column)
    if len(set(dict(pairs).values())) < len(columns):
        draft.unfinished_classes = columns
        return
    draft.opened.project = with_class_scores(draft.opened.project, draft.kept_rows(), pairs)
    draft.unfinished_classes = None


def _use_stages(draft: Draft, stages: tuple[str, ...]) -> None:
    draft.opened.project = with_stages(draft.opened.project, draft.kept_rows(), stages)
    draft.set_scores(draft.columns.scores[:1])


def _set_kind(draft: Draft, kind: str) -> None:
    draft.unfinished_classes = None
    draft.opened.project = with_one_threshold(draft.opened.project)
    if kind == _ALL:
        _use_columns(draft, proposed_class_scores(draft.opened.project, draft.kept_rows()))
    elif kind == _STAGES:
        _use_stages(draft, ratings_of(draft.kept_rows(), draft.columns.label) or ())


def choose_kind(draft: Draft) -> None:
    """A label of two classes, or of outcomes over time, has nothing to choose."""
    roles = draft.columns
    size = len(classes_of(draft.kept_rows(), roles.label).names)
    is_chosen = is_about_all_classes(draft)
    if not is_chosen and (not 2 < size <= MAX_CLASSES or roles.time or roles.reader or draft.source.classes):
        return
    kinds = [_ONE, _ALL, _STAGES] if size <= MAX_STAGES or roles.stages else [_ONE, _ALL]
    kind = _STAGES if roles.stages else _ALL if is_chosen else _ONE
    keywords = widgets.bound(f"kind-{draft.opened.key}-{len(kinds)}", kind, partial(_set_kind, draft))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control("What to decide", kinds, required=True, label_visibility="collapsed", **keywords)
        if not is_chosen and (columns := plain_columns(draft)):
            text.caption(f"{joined(list(map(quoted, columns)), 2)} look like each class's probability.")
            st.button(f"Use all {len(columns)} classes", on_click=widgets.attempt, args=(_set_kind, draft, _ALL))


def columns_of_classes(draft: Draft) -> Columns:
    return draft.unfinished_classes or dict(draft.columns.class_scores)


def set_class_of(draft: Draft, column: str, name: str | None) -> None:
    """The column becomes the score of this class, and of no other."""
    columns = {each: None if own == column else own for each, own in columns_of_classes(draft).items()}
    if name is not None:
        columns[name] = column
    _use_columns(draft, columns)


def require_class_columns(draft: Draft) -> None:
    columns = draft.unfinished_classes
    if columns is None:
        return
    if lacking := [quoted(name) for name, column in columns.items() if column is None]:
        raise InputError(f"Choose the column of scores for {joined(lacking, 5)}, on that column's heading.")
    twice = next(column for column in columns.values() if list(columns.values()).count(column) > 1)
    raise InputError(f"{quoted(str(twice))} is chosen for two classes. Each class needs its own column.")


def choose_stages(draft: Draft) -> None:
    """A stage that is put in another's place swaps with it, so that the order is always whole."""
    stages = draft.columns.stages
    key = draft.opened.key

    def swap(place: int, stage: str) -> None:
        swapped = {stage: stages[place], stages[place]: stage}
        _use_stages(draft, tuple(swapped.get(each, each) for each in stages))

    for place, stage in enumerate(stages):
        if place % _BOXES_ACROSS == 0:
            across = st.columns(_BOXES_ACROSS)
        title = {0: "First stage", len(stages) - 1: "Last stage"}.get(place, f"Stage {place + 1}")
        keywords = widgets.bound(f"stage-{place}-{key}", stage, partial(swap, place))
        across[place % _BOXES_ACROSS].selectbox(title, sorted(stages), **keywords)


def notes_on(analysis: Analysis) -> list[Note]:
    """On the rows, and on stages or columns that seem to be the wrong way round."""
    rows = analysis.classes
    assert rows
    idle = (*JOIN_NOTES, "one_against_rest")
    notes = [note for note in (*analysis.data.notes, *rows.notes) if note.code not in idle]
    found = class_result(rows, ClassChoice(), Intervals(), analysis.data.table)
    return [*notes, *(note for note in found.notes if note.code == "auc_below_half")]
