"""Tables in a Word file, ruled as journals rule them, and narrow enough for the page."""

import re

import pandas as pd
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt
from docx.table import _Row

from rarity_core.figures.canvas import printable
from rarity_core.reading_order import in_reading_order

TEXT_WIDTH = 170  # millimetres
CELL_STYLE = "Table Text"
_LETTER = 0.225  # in millimetres for each point of type, with room for a wider font in place of Times
_NARROW_LETTERS = " .,:()/iljtfr"
_NARROW = 0.55
_BOLD = 1.13
_PADDING = 2.8
_LONGEST_WORD = 21  # a longer one may be broken
_FIRST_COLUMN = 26  # letters, past which its words go on the next line
_SHORT_TABLE = 25  # rows, which stay on one page
_LEADING_HYPHEN = re.compile(r"(?<![^\s(])-(?=[\d∞])")
_RULE = 'w:val="single" w:sz="6" w:color="000000"'
Rows = list[list[str]]  # the headings first


def with_minus_signs(text: str) -> str:
    return _LEADING_HYPHEN.sub("−", text)


def _length(text: str) -> float:
    """In the widths of a digit."""
    return sum(_NARROW if letter in _NARROW_LETTERS else 1 for letter in text)


def _rows(frame: pd.DataFrame, in_two_lines: bool) -> Rows:
    """Figures get a true minus sign. On two lines, each interval stands below its estimate."""
    rows = [[printable(str(name)) for name in frame.columns]]
    for first, *others in frame.itertuples(index=False):
        cells = [with_minus_signs(printable(str(cell))) for cell in others]
        if in_two_lines:
            cells = [cell.replace(" (", "\n(", 1) for cell in cells]
        rows.append([printable(str(first)), *cells])
    return rows


def _widths(rows: Rows, type_size: float, is_tight: bool) -> list[float]:
    """Headings and the first column may take several lines. So may a row of counts, if the table is tight."""
    widths = []
    for place, (heading, *cells) in enumerate(zip(*rows, strict=True)):
        word = min(max(map(_length, heading.split()), default=0), _LONGEST_WORD)
        line = max((_length(line) for cell in cells for line in cell.splitlines()), default=0)
        if place == 0:
            line = min(line, _LONGEST_WORD if is_tight else _FIRST_COLUMN)
        elif is_tight and " / " in heading:
            line = line / 2 + 1
        widths.append(_PADDING + _LETTER * type_size * max(_BOLD * word, min(line, 45)))
    return widths


def _spread(widths: list[float]) -> list[float]:
    """Over the page. Spare room is shared equally, so that a narrow column's heading takes fewer lines."""
    spare = TEXT_WIDTH - sum(widths)
    if spare < 0:
        return [width * TEXT_WIDTH / sum(widths) for width in widths]
    return [width + spare / len(widths) for width in widths]


def _fitted(frame: pd.DataFrame) -> tuple[Rows, list[float], float] | None:
    """The rows, the columns' widths and the type size, in the roomiest layout that fits."""
    for type_size, in_two_lines, is_tight in ((9, False, False), (9, True, False), (8, True, True), (7, True, True)):
        rows = _rows(frame, in_two_lines)
        widths = _widths(rows, type_size, is_tight)
        if sum(widths) <= TEXT_WIDTH or (len(widths) <= 2 and is_tight):
            return rows, _spread(widths), type_size
    return None


def _mark_as_heading(row: _Row) -> None:
    """It has a rule below it, and is repeated on each page."""
    row._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {nsdecls('w')}/>"))
    for cell in row.cells:
        cell._tc.get_or_add_tcPr().append(parse_xml(f"<w:tcBorders {nsdecls('w')}><w:bottom {_RULE}/></w:tcBorders>"))
        cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:vAlign {nsdecls("w")} w:val="bottom"/>'))
        cell.paragraphs[0].runs[0].bold = True


def _add(document: Document, rows: Rows, widths: list[float], type_size: float, holds_figures: bool = True) -> None:
    table = document.add_table(0, len(widths))
    table.autofit = False
    layout = table._tbl.tblPr.xpath("w:tblLayout")[0]  # Word wants its neighbours in this order
    layout.addprevious(parse_xml(f"<w:tblBorders {nsdecls('w')}><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>"))
    sides = '<w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/>'
    layout.addnext(parse_xml(f"<w:tblCellMar {nsdecls('w')}>{sides}</w:tblCellMar>"))
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    style_id = document.styles[CELL_STYLE].style_id
    for number, texts in enumerate(rows):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(parse_xml(f"<w:cantSplit {nsdecls('w')}/>"))
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style_id  # by its name, the style would be looked up again for each cell
            paragraph.add_run(in_reading_order(text)).font.size = Pt(type_size)
            if place and holds_figures:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if number == 0 or (len(rows) <= _SHORT_TABLE and number < len(rows) - 1):
                paragraph.paragraph_format.keep_with_next = True
        if number == 0:
            _mark_as_heading(row)


def add_table(document: Document, frame: pd.DataFrame) -> None:
    """One that is too wide even in small type is cut in two, and each part has the first column."""
    if layout := _fitted(frame):
        _add(document, *layout)
        return
    middle = (len(frame.columns) + 2) // 2
    add_table(document, frame.iloc[:, :middle])
    document.add_paragraph()
    add_table(document, frame.iloc[:, [0, *range(middle, len(frame.columns))]])


def add_text_table(document: Document, frame: pd.DataFrame, shares: tuple[float, ...]) -> None:
    """Each column has its share of the page's width."""
    rows = [list(frame.columns), *([printable(cell) for cell in row] for row in frame.itertuples(index=False))]
    _add(document, rows, [share * TEXT_WIDTH for share in shares], 9, holds_figures=False)
