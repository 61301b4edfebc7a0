"""Saying what another file calls the columns. Nothing is shown while every name matches."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from rarity_core.frozen.mapping import FileMapping
from rarity_core.ui.parts import text, widgets

_WIDTH = 240


def pick(
    label: str, key: str, options: Sequence[str], value: str | None, change: Callable[..., object], hint: str
) -> None:
    keywords = widgets.bound(f"match-{label}-{key}", value if value in options else None, change)
    st.selectbox(label, options, None, placeholder=hint, width=_WIDTH, **keywords)


def lacking(names: Sequence[str], headings: Sequence[str], mapping: FileMapping) -> list[str]:
    return [name for name in names if mapping.heading(name, headings) not in headings]


def renamed(pairs: tuple[tuple[str, str], ...], name: str, column: str | None) -> tuple[tuple[str, str], ...]:
    """No column takes the choice back."""
    others = tuple(pair for pair in pairs if pair[0] != name)
    return (*others, (name, column)) if column else others


def choose_columns(
    key: str,
    names: Sequence[str],
    headings: Sequence[str],
    mapping: FileMapping,
    change: Callable[[str, str | None], object],
    shows_all: bool = False,
) -> None:
    """A box for each name that the file lacks, or that has been given another column."""
    absent = lacking(names, headings, FileMapping())
    for name in dict.fromkeys(names):
        if shows_all or name in absent or name in dict(mapping.columns):
            column = mapping.heading(name, headings)
            label = f'Its column for "{text.label(name)}"'
            pick(label, key, headings, column, partial(change, name), "Not in this file")
