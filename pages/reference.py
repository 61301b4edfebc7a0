"""Every term, metric and method, searchable."""

from collections.abc import Iterable
from dataclasses import replace

import streamlit as st

from rarity_core.reference.entries import (
    FIDELITIES,
    SYMBOLS,
    Entry,
    all_entries,
    basic_entries,
    family_entries,
    metric_entries,
    term_entries,
)
from rarity_core.reference.search import found, nearly_found
from rarity_core.ui import shell
from rarity_core.ui.parts import text, widgets

shell.guard()
with st.container(horizontal=True, vertical_alignment="bottom"):
    text.title("Reference")
    query = st.text_input("Search", placeholder="precision, SMOTE, özgüllük…", key="q", bind="query-params", width=380)


def show_list(entries: Iterable[Entry], *left_out: str) -> None:
    """Without the names that serve only those who search by one."""
    hidden = ("In libraries", *left_out)
    text.entries(
        replace(entry, fields={name: value for name, value in entry.fields.items() if name not in hidden})
        for entry in entries
    )


def show_metrics() -> None:
    show_list(metric_entries())
    text.caption(SYMBOLS)


def show_methods() -> None:
    for family in family_entries():
        st.subheader(family.name, anchor=False)
        text.plain("Strength: {Strength}\nWeakness: {Weakness}\nIn Turkish: {In Turkish}".format_map(family.fields))
        show_list(family.members, "Also called")
    text.caption(FIDELITIES)


def show_matches() -> None:
    entries = all_entries()
    matches = found(entries, query)
    if not matches:
        matches = nearly_found(entries, query)
        advice = "These come closest." if matches else "Try a shorter word."
        text.plain(f'Nothing matches "{query}". {advice}')
    text.entries(matches)
    if any("Formula" in entry.fields for entry in matches):
        text.caption(SYMBOLS)
    if any("Fidelity" in entry.fields for entry in matches):
        text.caption(FIDELITIES)


if query:
    show_matches()
else:
    tabs = {
        "Basic terms": lambda: show_list(basic_entries()),
        "Metrics": show_metrics,
        "Curves and tests": lambda: show_list(term_entries()),
        "Methods": show_methods,
    }
    widgets.tabs("reference", tabs)
