"""Loads one sheet with calamine.

Calamine allocates the whole rectangle up to a sheet's farthest cell, and aborts its process when it cannot.
A workbook of 5 kB can ask for 3 GB, so that process must not be the server's.
"""

import io

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum


def first_table(workbook: CalamineWorkbook, names: list[str]) -> CalamineSheet | None:
    """The first sheet that can hold a table, since covers and empty sheets often come before it."""
    tallest = None
    for name in names:
        sheet = workbook.get_sheet_by_name(name)
        if sheet.width > 1 and sheet.height > 2:
            return sheet
        if tallest is None or sheet.height > tallest.height:
            tallest = sheet
    return tallest


def load(content: bytes, wanted: str | None, most_cells: int) -> object:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError:
        return "password"
    sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in sheets]
    if wanted is None:
        sheet = first_table(workbook, [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible])
    else:
        sheet = workbook.get_sheet_by_name(wanted) if wanted in names else None
    if sheet is None:
        return names, None, [], []
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > most_cells:
        return "large"
    return names, sheet.name, sheet.to_python(skip_empty_area=False), sheet.merged_cell_ranges or []
