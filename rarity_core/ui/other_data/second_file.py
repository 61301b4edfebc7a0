"""A project's other file: uploading it, matching its columns, reading it, and removing it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rarity_core.data.classes.matching import MAX_CLASSES
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.labels import classes_of
from rarity_core.data.segments import MAX_VALUES
from rarity_core.data.table import ReadOptions, Table
from rarity_core.frozen.decisions import BySegment, Stages
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.data_file import DataFile, ExtractedFile
from rarity_core.project.description import SecondFile, Source
from rarity_core.project.doubts import give_answer
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data import second_file
from rarity_core.ui.other_data import mapping
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.dates import ask_date_format
from rarity_core.ui.parts.doubts import ask
from rarity_core.ui.parts.inbox import inbox_key, uploader
from rarity_core.ui.parts.reading import FileControls, show_reading
from rarity_core.ui.session.browser_tab import workspace


def second_of(opened: OpenProject) -> SecondFile:
    assert opened.project.second_file
    return opened.project.second_file


def take_file(opened: OpenProject, name: str, file: DataFile) -> None:
    """The original takes the place of the columns that a saved project held of it."""
    opened.set_second_file(name, file)
    held = opened.files[file.digest]
    if isinstance(held, ExtractedFile) and file.digest != opened.project.source.digest:
        opened.files[file.digest] = file.in_place_of(held)


def _offer_upload(opened: OpenProject, label: str) -> None:
    uploader(label, "second", lambda name, content: take_file(opened, name, DataFile(content)))


def _controls(opened: OpenProject) -> FileControls:
    def source() -> Source:
        reading = second_file.second_reading(opened.project, opened.second_data_file())
        return replace(second_of(opened).source, reading=reading)

    def change(reading: ReadOptions) -> None:
        second = second_of(opened)
        is_only_the_sheet = reading.sheet != source().reading.sheet
        reads_as_first = second.reads_as_first and is_only_the_sheet
        opened.set(
            "second_file",
            replace(second, source=replace(second.source, reading=reading), reads_as_first=reads_as_first),
        )

    return FileControls(f"second-{second_of(opened).source.digest}", opened.second_data_file, source, change)


def _rename(opened: OpenProject, name: str, column: str | None) -> None:
    first = opened.project.columns
    if name == first.label:
        opened.set("second_file", replace(second_of(opened), label=column, positive=None))
    elif name == first.group:
        opened.set("second_file.group", column)
    else:
        opened.set("second_file.scores", mapping.renamed(second_of(opened).scores, name, column))


def match_columns(opened: OpenProject, table: Table, names: Sequence[str]) -> None:
    shows_all = _matches_by_hand(opened)
    second = second_of(opened)
    chosen = second.mapping(opened.project.columns)
    headings = list(table.frame.columns)
    mapping.choose_columns(second.source.digest, names, headings, chosen, partial(_rename, opened), shows_all)


def require_columns(opened: OpenProject, table: Table, names: Sequence[str]) -> None:
    chosen = second_of(opened).mapping(opened.project.columns)
    if absent := mapping.lacking(names, list(table.frame.columns), chosen):
        raise InputError(f"It has no column {listed(absent)}. If the name is different in this file, choose it above.")


def match_classes(opened: OpenProject, table: Table) -> None:
    """Of a file with labels: its positive class, its counts and the format of its dates, where they differ."""
    second = second_of(opened)
    first = opened.analysis().roles
    key = second.source.digest
    shows_all = _matches_by_hand(opened)
    label = second_file.heading_for(second, first, table, first.label)
    assert label
    classes = classes_of(table, label)
    positive = second_file.second_positive(second, first, table)
    differs = second.positive or not second_file.present_positive(classes, first.positive)
    if (shows_all or differs) and not (isinstance(positive, tuple) or first.decides_classes):
        change = partial(opened.set, "second_file.positive")
        mapping.pick("Its positive class", key, classes.names, positive, change, "Choose one")

    count = second_file.second_count(second, first, table)
    if second.count is not None or ((count or first.count) and (shows_all or count != first.count)):
        headings = list(table.frame.columns)
        mapping.pick(
            "Its count column", key, headings, count, lambda new: opened.set("second_file.count", new or ""), "None"
        )

    if date := second_file.heading_for(second, first, table, first.date):
        controls = _controls(opened)
        ask_date_format(controls.key, table, date, lambda new: controls.set(date_format=new), opened.cache)


def match_names(opened: OpenProject, table: Table, rule: DecisionRule) -> None:
    """A box for each class or segment of the file that the rule does not know, if the file lacks some that it does."""
    second = second_of(opened)
    decision = rule.decision
    is_by_segment = isinstance(decision, BySegment) and not decision.bands
    own = decision.columns[0] if is_by_segment else rule.outcome.label
    column = second_file.heading_for(second, opened.project.columns, table, own)
    if not (column and (is_by_segment or decision.answers)) or table.column(column).nunique() > MAX_VALUES:
        return
    here = classes_of(table, column)
    known = [part for name in decision.names for part in (name.split("+") if isinstance(decision, Stages) else [name])]
    absent = [name for name in known if here.find(name) is None]
    taken = {here.find(name) for name in (*known, *decision.names)}
    new = [name for place, name in enumerate(here.names) if place not in taken]
    earlier = {name: old for old, name in second.classes}

    def change(name: str, old: str | None) -> None:
        others = tuple(pair for pair in second_of(opened).classes if pair[1] != name and pair[0] != old)
        opened.set("second_file.classes", (*others, (old, name)) if old else others)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name in new[:MAX_CLASSES] if absent else ():
            label = f'What "{text.label(name)}" was called'
            mapping.pick(label, second.source.digest, absent, earlier.get(name), partial(change, name), "It is new")


def _by_hand_key(opened: OpenProject) -> str:
    return f"by hand-{second_of(opened).source.digest}"


def _matches_by_hand(opened: OpenProject) -> bool:
    return bool(workspace().views.get(_by_hand_key(opened)))


def _show_options(opened: OpenProject) -> None:
    with st.container(width=640):
        if second_of(opened).reads_as_first:
            text.caption("It is read with the first file's options, unless you change them here.")
        show_reading(_controls(opened))
        st.checkbox("Also choose the columns whose names match", **widgets.remembered(_by_hand_key(opened), False))


def show_file(
    opened: OpenProject, invitation: str, show_rows: Callable[[Table], object], line: DeltaGenerator | None = None
) -> None:
    """The box to upload it, or else what `show_rows` makes of it. Its name goes in `line`, if there is one."""
    second = opened.project.second_file
    if second is None:
        _offer_upload(opened, invitation)
        return
    with (line or st).container(horizontal=True, vertical_alignment="center"):
        text.chip(second.source.name)
        st.button("Remove this file", type="tertiary", on_click=opened.remove_second_file)
        with st.popover("Upload another", key=inbox_key("another"), type="tertiary"), st.container(width=520):
            _offer_upload(opened, "It takes the place of this file")
    is_refused = False
    with st.container():
        try:
            show_rows(second_file.second_table(opened.project, opened.second_data_file()))
        except OpenDoubtsError as error:
            ask(error.doubts, partial(give_answer, opened))
        except InputError as error:
            text.error(f"{quoted(second.source.name)} cannot be used yet. {error}")
            is_refused = True
    if second.source.digest in opened.files:
        widgets.folded("How this file is read", partial(_show_options, opened), is_refused)
