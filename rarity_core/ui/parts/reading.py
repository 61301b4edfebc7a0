"""How a file was read, and the user's overrides. The first file and the second have the same controls."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from rarity_core.data.table import FileFormat, ReadOptions, Refusal, Table
from rarity_core.messages import InputError, counted, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Source
from rarity_core.ui.parts import text, widgets

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "spaces"}
_DECIMALS = {".": "point", ",": "comma"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1254": "Turkish",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "mac-roman": "Mac",
}
_EVERYWHERE = "Every column"


@dataclass(frozen=True)
class FileControls:
    """`source` gives the file's options as they stand at that moment, and `change` takes new ones.

    The file too is asked for each time, since Streamlit holds on to old widgets' callbacks after it is removed.
    """

    key: str
    file: Callable[[], DataFile]
    source: Callable[[], Source]
    change: Callable[[ReadOptions], None]
    read: Callable[[ReadOptions], Table] | None = None  # where the table is more than this one file

    def table(self, reading: ReadOptions | None = None) -> Table | None:
        source = self.source()
        try:
            if self.read:
                return self.read(reading or source.reading)
            return self.file().table(replace(source, reading=reading or source.reading))
        except InputError:
            return None

    def set(self, **changes: Any) -> None:
        if "sheet" in changes:
            changes["missing_in"] = ()  # these name the other sheet's columns
        self.change(replace(self.source().reading, **changes))

    def editing(self, option: str) -> dict[str, Any]:
        value = getattr(self.source().reading, option)
        return widgets.bound(f"{option}-{self.key}", value, lambda new: self.set(**{option: new}))


def _summary(reading: FileFormat) -> str:
    parts = [reading.format]
    if reading.sheet:
        parts.append(f"sheet {reading.sheet}")
    if reading.encoding:
        parts.append(reading.encoding)
    if reading.separator:
        parts.append(f"separated by {_SEPARATORS.get(reading.separator, reading.separator)}")
    if reading.decimal:
        parts.append(f"decimal {_DECIMALS[reading.decimal]}")
    if reading.header_row:
        parts.append(f"headings in row {reading.header_row}")
    return " · ".join(parts)


def _declare_missing(controls: FileControls) -> None:
    typed = st.session_state[f"missing-value-{controls.key}"]
    column = st.session_state[f"missing-column-{controls.key}"]
    st.session_state[f"missing-value-{controls.key}"] = ""
    for word in filter(None, map(str.strip, re.split(r";|,\s", typed))):
        reading = controls.source().reading
        if word in reading.missing or (column, word) in reading.missing_in:
            continue
        before = controls.table()
        if column is None:
            reading = replace(reading, missing=(*reading.missing, word))
        else:
            reading = replace(reading, missing_in=(*reading.missing_in, (column, word)))
        after = controls.table(reading)
        if before and after and before.frame.count().equals(after.frame.count()):
            problem = f"No cell holds {quoted(word)}. Type it exactly as the table shows it."
            st.session_state[f"unmatched-{controls.key}"] = problem
        else:
            controls.change(reading)


def _show_missing(controls: FileControls, table: Table | None) -> None:
    """A value applies as soon as its box is left, so the column comes first."""
    with st.container(horizontal=True):
        st.selectbox(
            "Look for missing codes in",
            [None, *(table.frame if table else ())],
            format_func=lambda name: _EVERYWHERE if name is None else name,
            placeholder=_EVERYWHERE,
            key=f"missing-column-{controls.key}",
        )
        st.text_input(
            "Treat as missing",
            placeholder="999, or a word",
            key=f"missing-value-{controls.key}",
            on_change=_declare_missing,
            args=(controls,),
        )
    if unmatched := st.session_state.pop(f"unmatched-{controls.key}", ""):
        text.error(unmatched)
    reading = controls.source().reading
    declared = [*reading.missing, *(f"{value} in {column}" for column, value in reading.missing_in)]
    if declared:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.caption(f"Missing: {'; '.join(declared)}")
            st.button("Undo these", type="tertiary", on_click=controls.set, kwargs={"missing": (), "missing_in": ()})


def _choose(controls: FileControls, label: str, option: str, names: dict[str, str]) -> None:
    words: dict[str | None, str] = {None: "Recognise"}
    words.update(names.items())
    chosen = getattr(controls.source().reading, option)
    words.setdefault(chosen, str(chosen))  # a saved project can name any other
    st.selectbox(label, list(words), format_func=words.__getitem__, placeholder="Recognise", **controls.editing(option))


def _hides_rows(table: Table | None, reading: ReadOptions) -> bool:
    """Without a table, the choice of visible rows may be what stops the file, and must be open to change."""
    if table is None:
        return reading.visible_rows
    return table.reading.hidden_rows > 0 or any(note.code == "hidden_rows_left_out" for note in table.notes)


def choose_sheet(controls: FileControls, is_bare: bool = False) -> None:
    """Nothing unless the workbook has several. `is_bare` is for a box that stands in a line of words."""
    table = controls.table()
    if not (table and table.reading.sheets and len(table.reading.sheets) > 1):
        return
    sheet = widgets.bound(f"sheets-{controls.key}", table.reading.sheet, lambda new: controls.set(sheet=new))
    if is_bare:
        sheet |= {"label_visibility": "collapsed", "width": 200, "format_func": lambda name: f"Sheet: {name}"}
    st.selectbox("Sheet", table.reading.sheets, **sheet)


def _refusals(table: Table | None) -> list[Refusal]:
    return [each for each in table.text_as_numbers.values() if isinstance(each, Refusal)] if table else []


def _needs_another_way(table: Table | None) -> bool:
    return table is None or any(each.needs_decimal_mark for each in _refusals(table))


def _show_left_out(table: Table | None) -> None:
    if table and table.left_out:
        text.caption(
            f"The project was saved without {counted(table.left_out.columns, 'unused column')}. "
            f"To get them back, upload {quoted(table.name)}."
        )


def _choose_values(controls: FileControls, table: Table | None) -> None:
    reading = controls.source().reading
    if table:
        text.caption(_summary(table.reading))
    if _hides_rows(table, reading):
        st.checkbox("Read only the rows that the workbook shows", **controls.editing("visible_rows"))
    _show_missing(controls, table)
    if reading.rank_limits or any(each.needs_rank_limits for each in _refusals(table)):
        label = 'Rank values like "<0.01" below all measured ones, and ">100" above'
        st.checkbox(label, **controls.editing("rank_limits"))


def _choose_format(controls: FileControls, table: Table | None) -> None:
    with st.container(horizontal=True):
        _choose(controls, "Separator", "separator", _SEPARATORS)
        _choose(controls, "Decimal mark", "decimal", _DECIMALS)
    with st.container(horizontal=True):
        _choose(controls, "Encoding", "encoding", _ENCODINGS)
        header_row = controls.editing("header_row")
        st.number_input("Row of headings (0: none)", 0, None, None, placeholder="Recognise", **header_row)
    if table is None:
        sheet = widgets.bound(
            f"sheet-{controls.key}", controls.source().reading.sheet, lambda new: controls.set(sheet=new or None)
        )
        st.text_input("Sheet, by its name", None, **sheet)


def show_reading(controls: FileControls) -> None:
    table = controls.table()
    _show_left_out(table)
    choose_sheet(controls)
    _choose_values(controls, table)
    with st.expander("Read it another way", expanded=_needs_another_way(table)):
        _choose_format(controls, table)


def show_folded_reading(controls: FileControls) -> None:
    """All but the sheet."""
    table = controls.table()
    _show_left_out(table)
    with st.expander("Missing values and file format", expanded=_needs_another_way(table)), st.container(width=720):
        _choose_values(controls, table)
        _choose_format(controls, table)
