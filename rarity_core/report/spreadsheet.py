"""Tables as files in which users' text stays text."""

import io
from collections.abc import Mapping

import pandas as pd

# A spreadsheet runs a cell that starts like a formula. A signed number or estimate is harmless, and stays.
_FORMULA = r"^(?![+-]?[\d.,∞]+( \([-+\d.,∞]+ to [-+\d.,∞]+\))?$)(\s*[=+\-@]|[\t\r])"


def _inert(texts: pd.Series) -> pd.Series:
    return texts.astype("str").astype(object).str.replace(_FORMULA, r"'\g<0>", regex=True)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. Text that looks like a formula gets an apostrophe before it."""
    safe = frame.copy(deep=False)
    for name, column in frame.items():
        if not pd.api.types.is_numeric_dtype(column):
            codes, texts = pd.factorize(column)
            safe[name] = _inert(pd.Series(texts)).reindex(codes).to_numpy()
    headings = _inert(pd.Series(frame.columns)).tolist()
    return safe.to_csv(index=False, header=headings, lineterminator="\n").encode("utf-8-sig")


def xlsx_bytes(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet for each table. No text becomes a formula or a link."""
    content = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        for name, frame in sheets.items():
            sheet = writer.book.add_worksheet(name)
            sheet.add_write_handler(str, lambda own, *cell: own.write_string(*cell))  # "{=…}" would still be one
            frame.to_excel(writer, sheet_name=name, index=False)
            sheet.autofit()
    return content.getvalue()
