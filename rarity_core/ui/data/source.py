"""The top of the Data page: choosing a table, or opening a project."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from rarity_core.data.labels import positive_text
from rarity_core.data.samples import sample, samples
from rarity_core.data.table import ReadOptions, Table
from rarity_core.frozen.mapping import FileMapping
from rarity_core.messages import InputError, counted, listed, quoted
from rarity_core.project.open_project import OpenProject
from rarity_core.project.rules import rule_of_project
from rarity_core.project.storage.file import SavedProject, is_project, needed_columns
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.uploads import (
    TO_MATCH,
    apply_choices_of,
    project_that_fits,
    project_to_apply,
    receive,
    receive_awaited,
)
from rarity_core.ui.other_data.rule_file import match_table, show_rule_on_table
from rarity_core.ui.other_data.second_file import take_file
from rarity_core.ui.other_data.tab import go_to_other_file
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.inbox import empty_inbox, inbox_key, uploader
from rarity_core.ui.parts.reading import FileControls, choose_sheet, show_folded_reading
from rarity_core.ui.session.browser_tab import clear_my_data, keeper
from rarity_core.ui.session.keeper import duration_text
from rarity_core.ui.session.workspace import Workspace


def _take(space: Workspace, name: str, content: bytes) -> None:
    try:
        st.session_state["opened"] = receive(space, name, content)
    except InputError as error:
        if space.needs_data and not is_project(name, content):
            st.session_state["not opened"] = f"{quoted(name)} does not fit this project. {error}"
        else:
            st.session_state["not opened"] = f"{quoted(name)} could not be opened. {error} Your work is unchanged."


def _take_pasted(take: Callable[[str, bytes], None], key: str) -> None:
    take("Pasted cells", st.session_state[key].encode())
    empty_inbox()


def show_paste(take: Callable[[str, bytes], None]) -> None:
    pasted = inbox_key("pasted")
    with st.popover("Paste cells", key=inbox_key("paste")), st.form("paste", border=False):
        st.text_area("Cells copied from a spreadsheet, with their headings", key=pasted, height=180, width=460)
        st.form_submit_button("Use these cells", on_click=_take_pasted, args=(take, pasted))


def offer_clearing() -> None:
    with st.popover("Clear my data", key=inbox_key("clear")), st.container(width=340):
        text.plain(
            "This removes all your files, choices and results from the server and this tab, and it cannot be undone. "
            "To keep your work, save the project first."
        )
        if st.button("Yes, clear everything", type="primary"):
            clear_my_data()


def project_title(opened: OpenProject) -> str:
    project = opened.project
    sheet = f", sheet {project.source.reading.sheet}" if project.source.reading.sheet else ""
    return f"{project.source.name}{sheet}: {project.columns.label} = {positive_text(project.columns.positive)}"


def _leaving(draft: Draft, name: str, shown: str | None, go_to: Callable[[str], None]) -> dict[str, Any]:
    """The keywords for a box that leads to another table.

    Each table has its own box. A page that is still being redrawn reports what it showed for the table before, and one
    shared box would take that for a new choice.
    """
    return widgets.bound(f"{name}-{draft.opened.key}", shown, lambda key: go_to(key) if key else None)


def _show_inputs(space: Workspace, draft: Draft) -> None:
    with st.container(key="data-sources", horizontal=True, vertical_alignment="bottom"):
        with st.container(width=236):
            uploader(
                "Upload a table, a project or a rule",
                "upload",
                partial(_take, space),
                "CSV, Excel, SPSS, Stata, SAS, Parquet or ARFF, with one row for each case. "
                "It stays in the server's memory, for this browser tab alone, until you clear it or have been away for "
                f"{duration_text(keeper().minutes)}.",
            )
        show_paste(partial(_take, space))
        st.selectbox(
            "Or try a sample",
            list(samples()),
            None,
            format_func=lambda key: sample(key).title,
            placeholder="Choose a sample",
            width=300,
            **_leaving(draft, "sample", draft.source.sample, space.choose_sample),
        )
        _show_earlier_work(space, draft)
        if space.has_own_data:
            offer_clearing()


def _show_earlier_work(space: Workspace, draft: Draft) -> None:
    others = {each.key: each for each in space.projects if each.has_own_data and each is not draft.base}
    if not others:
        return
    titles = {key: f"{number}. {project_title(each)}" for number, (key, each) in enumerate(others.items(), 1)}
    st.selectbox(
        "Or go back to earlier work",
        list(others),
        None,
        format_func=titles.__getitem__,
        placeholder="Choose a project that is still open",
        width=300,
        **_leaving(draft, "earlier work", None, lambda key: space.switch_to(others[key])),
    )


def _offer_put_off_work(space: Workspace) -> None:
    if names := dict.fromkeys(each.project.source.name for each in space.earlier.waiting):
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(f"This tab still has your earlier choices for {listed(names)}.")
            st.button("Bring them back", on_click=space.earlier.put_off, args=(False,))


def _show_messages() -> None:
    if opened := st.session_state.pop("opened", ""):
        text.answer(opened)
    if problem := st.session_state.pop("not opened", ""):
        text.error(problem)


def _open_matched(space: Workspace, saved: SavedProject, mapping: FileMapping) -> None:
    draft = space.draft()
    space.discard_draft()
    try:
        st.session_state["opened"] = receive_awaited(space, saved, draft.source.name, draft.opened.file, mapping)
    except InputError:
        space.begin(draft)
        raise
    space.views.pop(TO_MATCH, None)


def _match_to_project(space: Workspace, saved: SavedProject) -> None:
    """Without its label, the file cannot take the place of the project's data, but its rows can get decisions."""
    draft = space.draft()
    text.subject(draft.source.name, "lacks some of these columns. Does it have them under other names?")
    chosen, absent = match_table(space, draft, needed_columns(saved.project))
    if not absent:
        st.button(
            "Open the project", type="primary", on_click=widgets.attempt, args=(_open_matched, space, saved, chosen)
        )
    elif saved.rules and set(absent).isdisjoint((rule := rule_of_project(saved)).columns):
        show_rule_on_table(draft, rule, chosen)


def _apply_earlier_rule(space: Workspace, earlier: OpenProject) -> None:
    draft = space.draft()
    take_file(earlier, draft.source.name, draft.opened.file)
    if draft.source.reading != ReadOptions():
        earlier.set("second_file.source", draft.source)
        earlier.set("second_file.reads_as_first", False)
    space.discard_draft()
    go_to_other_file(space, earlier)


def _offer_earlier_work(space: Workspace) -> None:
    if earlier := project_that_fits(space):
        st.button(
            "Use my earlier choices",
            on_click=widgets.attempt,
            args=(apply_choices_of, space, earlier),
            help="Your last file had these columns too. Explore this one with its thresholds and models, frozen.",
        )
    elif earlier := project_to_apply(space):
        hint = f"The rule from {quoted(earlier.project.source.name)} decides on these rows. Any labels test it."
        if second := earlier.project.second_file:
            hint += f" This file takes the place of {quoted(second.source.name)}."
        if st.button("Apply my earlier rule", help=text.label(hint)):
            _apply_earlier_rule(space, earlier)


def ask_for_data(space: Workspace, saved: SavedProject) -> None:
    """In place of the whole page, since every upload is now taken for this project's data."""
    source = saved.project.source
    columns = saved.project.columns
    st.header("Open a project", anchor=False)
    if source.join and saved.has_data:
        wanted = f"Now upload {quoted(source.join.name)}, which is joined to {quoted(source.name)}, or a newer one."
    else:
        wanted = f"Upload {quoted(source.name)} now, or a newer file with the same columns."
    text.answer("This project was saved without its data.", wanted)
    positive = f"{columns.label} = {positive_text(columns.positive)}"
    text.caption(f"It needs the columns {listed(needed_columns(saved.project))}. Positive: {positive}.")
    uploader("The project's data", "upload", partial(_take, space))
    _show_messages()
    if space.views.get(TO_MATCH) == space.draft().source.digest:
        _match_to_project(space, saved)
    with st.container(horizontal=True):
        show_paste(partial(_take, space))
        st.button("Do not open this project", on_click=setattr, args=(space, "needs_data", None))


def _controls(draft: Draft) -> FileControls:
    read = None if draft.has_broken_join else draft.unstacked
    return FileControls(draft.opened.key, lambda: draft.opened.file, lambda: draft.source, draft.set_reading, read)


def choose_source(space: Workspace) -> None:
    draft = space.draft()
    st.html(Path(__file__).with_name("page.css"))
    _show_inputs(space, draft)
    _offer_put_off_work(space)
    _show_messages()
    try:
        draft.own_table()
    except InputError as error:
        text.error(f"{quoted(draft.source.name)} could not be read. {error} Your analysis is unchanged.")


def _size(draft: Draft, table: Table) -> str:
    size = f"{counted(table.frame.shape[1], 'column')}, {counted(len(table.frame), 'row')}"
    kept = len(draft.kept_rows().frame if draft.table() else table.frame)
    return f"{size}, of which the filter keeps {kept:,}" if kept < len(table.frame) else size


def show_file(space: Workspace, draft: Draft, table: Table | None) -> None:
    """Its name and size, and what can be done with it as a whole. It belongs in a horizontal container."""
    with st.container(width="content"):
        if table is None:
            text.subject(draft.source.name, is_heading=True)
        else:
            text.subject(f"{table.name}:", _size(draft, table), is_heading=True)
    if draft.source.sample:
        return
    choose_sheet(_controls(draft), is_bare=True)
    if draft.base is None:
        label = "Do not use those choices" if draft.opened.has_other_data else "Discard this file"
        st.button(label, on_click=space.discard_draft)
    elif draft.is_waiting:
        st.button("Undo my changes", on_click=space.discard_draft)
    if space.rule is None:
        _offer_earlier_work(space)


def show_origin(draft: Draft) -> None:
    """Where a sample is from, or how a file was read."""
    if draft.source.sample:
        chosen = sample(draft.source.sample)
        with st.expander("About this sample"):
            text.caption(f"{chosen.about}\nSource: {chosen.credit} {chosen.licence}.")
    else:
        show_folded_reading(_controls(draft))
