"""Joins CSV parts. Each may have the headings, or only the first, or none."""

import csv
from dataclasses import replace

import pandas as pd

from rarity_core.data import limits
from rarity_core.data.reading import dialect, layout
from rarity_core.data.reading.delimited import read_delimited
from rarity_core.data.reading.finishing import Parsed
from rarity_core.data.reading.parts.agreement import ONE_TABLE, check_same_columns, named, naming
from rarity_core.data.reading.parts.listing import Part
from rarity_core.data.reading.spellings import MISSING_NUMBER, is_number
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError, Note, counted

_SAMPLE = 200  # rows from which the headings are told


def read_text_parts(contents: dict[Part, bytes], options: ReadOptions) -> tuple[Parsed | None, dict[Part, int]]:
    """The table, unless it has no rows, and the rows of each part that has any."""
    limits.check_shape(sum(content.count(b"\n") - 1 for content in contents.values()), 1)
    texts = {}
    encodings = {}
    for part, content in contents.items():
        with naming(part):
            texts[part], encodings[part] = dialect.as_utf8(content, options.encoding)
    separator = dialect.chosen_separator(options.separator or dialect.find_separator(max(texts.values(), key=len)))
    heads = {part: _head(part, text, separator, options) for part, text in texts.items()}
    heads = {part: head for part, head in heads.items() if any(map(any, head))}
    if not heads:
        return None, {}
    first, *others = heads
    sample = [*heads[first], *(row for part in others[:_SAMPLE] for row in heads[part][1:])]
    sample = sample[: layout.head_length(options)]
    with naming(first):
        header_row, notes = layout.find_header(sample, options)
    headings = sample[header_row - 1] if header_row else []
    limits.check_shape(sum(text.count(b"\n") - 1 for text in texts.values()), len(sample[-1]))
    numeric = layout.numeric_columns(sample[header_row:])

    parsed: dict[Part, Parsed] = {}
    for part, head in heads.items():
        own_header_row = header_row if part == first else _header_row(head, header_row, headings, numeric)
        if own_header_row and not headings:
            raise InputError(f"The part {named(part)} has headings, and {named(first)} has none. {ONE_TABLE}")
        if own_header_row:
            check_same_columns(part, head[own_header_row - 1], first, headings)
        if any(map(any, head[own_header_row:])) or len(head) == layout.head_length(options):
            own = replace(options, separator=separator, encoding="utf-8", header_row=own_header_row)
            with naming(part):
                parsed[part] = read_delimited(texts[part], own)
            notes += tuple(Note(each.code, f"In the part {named(part)}: {each.text}") for each in parsed[part].notes)
    if not parsed:
        return None, {}
    model = next(iter(parsed.values()))
    columns = list(model.frame.columns) if model.reading.header_row or not headings else headings
    frame = pd.concat([_in_order(part, each, first, columns) for part, each in parsed.items()], ignore_index=True)
    frame.index += header_row + 1
    encoding = next((each for each in encodings.values() if each != "ascii"), "ascii")
    reading = replace(model.reading, encoding=encoding, header_row=header_row)
    gaps = frozenset.intersection(*(each.gaps for each in parsed.values()))
    whole = Parsed(frame.set_axis(columns, axis="columns"), reading, notes, gaps=gaps)
    return whole, {part: len(each.frame) for part, each in parsed.items()}


def _head(part: Part, text: bytes, separator: str, options: ReadOptions) -> list[list[str]]:
    with naming(part):
        try:
            return dialect.first_rows(text, separator, layout.head_length(options))
        except csv.Error:
            raise InputError("A quotation mark is never closed, or a cell is far too long.") from None


def _header_row(head: layout.Rows, usual: int, headings: list[str], numeric: list[int]) -> int:
    """Of a part after the first, or 0 if it begins with data. Other headings than the first part's count too."""
    for number in (usual, 1):
        if 0 < number <= len(head) and sorted(head[number - 1]) == sorted(headings):
            return number
    row = head[0]
    if any(map(is_number, row)):
        return 0
    measurements = [row[place] for place in (*numeric, *layout.numeric_columns(head[1:])) if place < len(row)]
    has_words = any(cell[:1].isalpha() and cell.lower() not in MISSING_NUMBER for cell in measurements)
    return int(has_words or any(cell in headings for cell in row if cell))


def _in_order(part: Part, parsed: Parsed, first: Part, columns: list[str]) -> pd.DataFrame:
    """Its cells in the order of `columns`, under their places."""
    frame = parsed.frame
    if parsed.reading.header_row and list(frame.columns) != columns:
        check_same_columns(part, list(frame.columns), first, columns)
        frame = frame[columns]
    if frame.shape[1] != len(columns):
        raise InputError(
            f"The part {named(part)} has {counted(frame.shape[1], 'column')}, and {named(first)} has "
            f"{len(columns):,}. {ONE_TABLE}"
        )
    return frame.set_axis(range(len(columns)), axis="columns")
