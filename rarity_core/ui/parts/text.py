"""Text that may hold a user's own words.

Streamlit reads Markdown, images included, in nearly every text that it shows. So column names, labels and cells go
only through these functions, into the options of a select box, or into a data frame.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import pandas as pd
import streamlit as st

from rarity_core.data.labels import Labels
from rarity_core.messages import Note
from rarity_core.project.description import Source
from rarity_core.reading_order import escape, in_reading_order

if TYPE_CHECKING:
    from rarity_core.reference.entries import Entry  # loads scikit-learn


def label(words: str) -> str:
    """For the rare button that must name a sheet or a class. Every sign is escaped, and a colon starts no code."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", in_reading_order(words)).replace(":", ":\u2060")


def question(seen: str) -> None:
    st.html(f'<p class="say"><b>Question.</b> {escape(seen)}</p>')


def title(text: str, detail: str = "") -> None:
    st.html(f'<h1 class="say say-title">{escape(text)} <span>{escape(detail)}</span></h1>')


def _source_parts(source: Source) -> list[str]:
    parts = []
    if source.sample:
        parts.append("a sample")
    if source.reading.sheet:
        parts.append(f"sheet {source.reading.sheet}")
    return parts


def study_title(source: Source, about: str) -> None:
    """What a page is about."""
    title(source.name, "· " + " · ".join((*_source_parts(source), about)))


def data_title(
    source: Source, labels: Labels, positives: float, rows: float, remark: str = "", label: str = ""
) -> None:
    """The positive class is always visible. `remark` says which rows are counted."""
    positive = f"positive: {label or labels.classes.column} = {labels.positive}"
    study_title(source, f"{positive} ({positives:,.0f} of {rows:,.0f}{remark})")


def subject(name: str, detail: str = "", is_heading: bool = False) -> None:
    """What the controls below it are about. A screen reader can jump to a heading."""
    role = ' role="heading" aria-level="2"' if is_heading else ""
    st.html(f'<p class="say"{role}><b>{escape(name)}</b> {escape(detail)}</p>')


def plain(text: str) -> None:
    st.html(f'<p class="say">{escape(text)}</p>')


def chip(text: str) -> None:
    st.html(f'<p class="say say-chip">{escape(text)}</p>', width="content")


def caption(text: str) -> None:
    st.html(f'<p class="say say-caption">{escape(text)}</p>')


def answer(headline: str, detail: str = "", more: Iterable[str] = ()) -> None:
    """The sentences in `more` are folded behind "Why?"."""
    words = f"<b>{escape(headline)}</b> {escape(detail)}"
    if reasons := "".join(f"<li>{escape(sentence)}</li>" for sentence in more):
        words = f'<details class="why"><summary>{words} <u>Why?</u></summary><ul>{reasons}</ul></details>'
    st.html(f'<div class="say say-answer" role="status">{words}</div>')


def verdict(passed: bool, headline: str, detail: str) -> None:
    kind = "passed" if passed else "failed"
    st.html(f'<div class="say say-answer {kind}" role="status"><b>{escape(headline)}</b> {escape(detail)}</div>')


def error(text: str) -> None:
    st.html(f'<p class="say say-error" role="alert">{escape(text)}</p>')


def notes(items: Iterable[Note], most: int = 100) -> None:
    """Notes past the first `most` are folded."""
    paragraphs = [f"<p>{escape(note.text)}</p>" for note in items]
    if not paragraphs:
        return
    body = "".join(paragraphs[:most])
    if folded := paragraphs[most:]:
        body += f"<details><summary>{len(folded)} more</summary>{''.join(folded)}</details>"
    st.html(f'<div class="say say-note">{body}</div>')


def table(frame: pd.DataFrame, numbered: bool = False, height: int | Literal["auto", "content"] = "auto") -> None:
    """A user's rows with all their digits. `numbered` shows each row's number in the file."""
    floats = {str(name): st.column_config.NumberColumn(format="%g") for name in frame.select_dtypes("float")}
    config = {**floats, "_index": st.column_config.Column("Row")}
    st.dataframe(frame, hide_index=not numbered, column_config=config, height=height, placeholder="")


def results(frame: pd.DataFrame, text_columns: int = 1, is_snug: bool = False) -> None:
    """A short table of finished texts. Unlike a data frame it can be read aloud, selected and pasted.

    `is_snug` keeps its columns together on a wide page.
    """

    def row(tag: str, cells: Iterable[object]) -> str:
        kinds = ("words" if place < text_columns else "figure" for place in range(len(frame.columns)))
        return "".join(
            f'<{tag} class="{kind}">{escape(str(cell))}</{tag}>' for kind, cell in zip(kinds, cells, strict=True)
        )

    body = "".join(f"<tr>{row('td', cells)}</tr>" for cells in frame.itertuples(index=False))
    head = row("th", frame.columns)
    kind = "results snug" if is_snug else "results"
    st.html(
        f'<div class="{kind}" tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def facts(items: Iterable[tuple[str, str, str]]) -> None:
    """Cards, each with a topic, a finding and its detail."""
    cards = "".join(
        f"<div><small>{escape(topic)}</small><b>{escape(finding)}</b><span>{escape(detail)}</span></div>"
        for topic, finding, detail in items
    )
    st.html(f'<div class="say facts">{cards}</div>')


def entries(items: Iterable["Entry"]) -> None:
    """Cards of the reference."""

    def card(entry: "Entry") -> str:
        fields = "".join(f"<dt>{escape(name)}</dt><dd>{escape(text)}</dd>" for name, text in entry.fields.items())
        name = f"<b>{escape(entry.name)} <code>{escape(entry.key)}</code></b>"
        return f"<div>{name}<p>{escape(entry.meaning)}</p><dl>{fields}</dl></div>"

    if cards := "".join(map(card, items)):
        st.html(f'<div class="say facts entries">{cards}</div>')
