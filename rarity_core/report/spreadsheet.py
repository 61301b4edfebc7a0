"""Tables as a workbook in which users' text stays text."""

import io
import textwrap
from collections.abc import Mapping

import pandas as pd
import xlsxwriter

_WIDEST_COLUMN = 90  # in letters
_WIDEST_HEADING = 32
_MARGIN = 4
_LINE_HEIGHT = 15  # in points
_TALLEST_ROW = 409  # Excel's limit


def _lines(text: str, width: int) -> int:
    return sum(len(textwrap.wrap(line, width)) or 1 for line in text.splitlines()) or 1


def _add_sheet(book: xlsxwriter.Workbook, name: str, frame: pd.DataFrame) -> None:
    """The rows' heights are set here, since not every program fits them to wrapped text."""
    sheet = book.add_worksheet(name)
    lines = [1] * (len(frame) + 1)
    total_width = 0
    for place, (heading, column) in enumerate(frame.items()):
        cells = [str(cell) for cell in column]
        longest = max((len(line) for cell in cells for line in cell.splitlines()), default=0)
        width = min(max(longest, min(len(str(heading)), _WIDEST_HEADING), 1), _WIDEST_COLUMN)
        total_width += width + _MARGIN
        sheet.set_column(place, place, width + _MARGIN)
        is_prose = place == 0 or not any(character.isdigit() for character in "".join(cells)) or longest > 50
        look = {"text_wrap": True, "valign": "top", "align": "left" if is_prose else "right", "indent": 1}
        plain = book.add_format(look)
        bold = book.add_format(look | {"bold": True, "bottom": 1})
        for row, cell in enumerate([str(heading), *cells]):
            sheet.write_string(row, place, cell, plain if row else bold)
            if len(cell) > width or "\n" in cell:
                lines[row] = max(lines[row], _lines(cell, width))
    for row, count in enumerate(lines):
        sheet.set_row(row, min(_LINE_HEIGHT * count + 3, _TALLEST_ROW))
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    sheet.set_header("&A")
    sheet.fit_to_pages(1, 0)
    if total_width > _WIDEST_COLUMN:
        sheet.set_landscape()


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet of texts for each table, which prints one page wide. No text becomes a formula or a link."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for name, frame in sheets.items():
            _add_sheet(book, name, frame)
    return content.getvalue()
