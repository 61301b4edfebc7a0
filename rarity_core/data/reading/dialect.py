"""Finds the encoding and the separator of delimited text."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading.spellings import is_number
from rarity_core.messages import InputError, quoted

# A table has too few words to tell all code pages apart: among all of them, French passes for Cyrillic.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1254", "mac-roman", "cp932", "cp949", "gb18030"),
)
_START = 1 << 20  # bytes, by which the encoding of a long file is first guessed
_SEPARATORS = "\t;|,"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the name of the encoding that it had."""
    if not encoding and len(content) > 2 * _START and (guess := _detected(content[: 2 * _START], _START)):
        with suppress(UnicodeError):  # the first accent can come later
            return _recoded(content, guess), guess
    encoding = encoding or _detected(content)
    if encoding is None:
        raise InputError("The file is neither text nor in a format that can be read. Save the data as CSV or XLSX.")
    try:
        return _recoded(content, encoding), encoding
    except UnicodeError:
        message = f"The file is not valid {quoted(encoding)} text. Choose its encoding, or save it as UTF-8."
        raise InputError(message, "encoding") from None
    except (LookupError, ValueError):
        message = f"There is no encoding {quoted(encoding)}. Usual ones are utf-8, utf-16, cp1252 and cp1254."
        raise InputError(message, "encoding") from None


def _detected(content: bytes, examined: int | None = None) -> str | None:
    text = b"\n\n" + content if content[:2].isascii() else content  # chardet takes the heading "BMI" for a bitmap
    return chardet.detect(text, max_bytes=examined or len(text), include_encodings=_ENCODINGS)["encoding"]


def _recoded(content: bytes, encoding: str) -> bytes:
    """Text that is in UTF-8 already is not copied."""
    name = codecs.lookup(encoding).name
    if name in ("ascii", "utf-8", "cp1252") and content.isascii():
        return content
    if name in ("utf-8", "utf-8-sig") and _is_utf8(content):
        return content.removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF8 if name == "utf-8-sig" else b"")
    if name == "cp1252" and np.frombuffer(content, np.int8).min() >= 0xA0 - 256:
        encoding = "latin-1"  # it differs only in the bytes from 80 to 9F, and is decoded far sooner
    return content.decode(encoding).removeprefix("\ufeff").encode()


def _is_utf8(content: bytes) -> bool:
    buffers = [None, pa.py_buffer(np.array([0, len(content)], np.int64)), pa.py_buffer(content)]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


def lines(text: bytes) -> Iterator[str]:
    stream = io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", newline="")
    while line := stream.readline(limits.MAX_LINE + 1):
        if len(line) > limits.MAX_LINE:
            raise InputError(f"A line is longer than the limit of {limits.MAX_LINE:,} characters. Is the file a table?")
        yield line


def first_rows(text: bytes, separator: str, count: int) -> list[list[str]]:
    rows = []
    for row in islice(csv.reader(lines(text), delimiter=separator), count):
        limits.check_shape(0, len(row))
        rows.append(list(map(str.strip, row)))
        if len(row) > 5_000 and len(rows) >= count - 180:  # 20 such rows show as much as 200 short ones
            break
    return rows


def chosen_separator(separator: str) -> str:
    separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(
            'The separator must be one character such as "," or ";", or the word "tab".', {"separator": ","}
        )
    return separator


def find_separator(text: bytes) -> str:
    """The separator that splits the most rows evenly. The look of the cells settles a close call."""
    sample = list(islice(lines(text), 100))
    sample = sample[: 2 * limits.MAX_LINE // max(map(len, sample), default=1)]
    even = {separator: _even_rows(sample, separator) for separator in _SEPARATORS}
    best = max(even.values())
    if 2 * best < _even_rows([line.strip() for line in sample], " ") or best == 0:
        return " " if _even_rows(sample, " ") > 1 else ","
    close = [separator for separator, rows in even.items() if rows and rows >= 0.7 * best]
    if len(close) == 1:
        return close[0]
    return max(close, key=lambda separator: even[separator] * _tidiness(sample, separator))


def _tidiness(sample: list[str], separator: str) -> float:
    """From 0 to 1. A number counts in full, other text half, and text with another separator in it not at all."""
    rows = csv.reader((line[:500].rstrip("\r\n") for line in sample), delimiter=separator, skipinitialspace=True)
    cells = [cell.strip() for row in rows for cell in row if cell.strip()]
    points = 0.0
    for cell in cells:
        if is_number(cell):
            points += 1
        elif not any(other in cell for other in _SEPARATORS if other != separator):
            points += 0.5
    return points / max(len(cells), 1)


def _even_rows(sample: list[str], separator: str) -> int:
    """How many rows share one width of two cells or more, whatever separators trail them."""
    rows = csv.reader(sample, delimiter=separator, skipinitialspace=True, strict=True)
    widths: Counter[int] = Counter()
    for _ in sample:
        with suppress(csv.Error):  # quotation marks fit only the right separator
            row = next(rows, [])
            filled = len(row) - next((empty for empty, cell in enumerate(reversed(row)) if cell), 0)
            widths.update(range(max(filled, 2), len(row) + 1))
    return max(widths.values(), default=0)
