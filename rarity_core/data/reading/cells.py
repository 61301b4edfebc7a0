"""Turns a column of any dtype into numbers or into stripped Arrow text, and asks questions of such text.

Text is handled a chunk at a time, so that a long column is never copied whole.
"""

import datetime
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.data.text_bytes import Bytes, TextBytes, buffer_of, spread_out
from rarity_core.data.written import EXACT

Text: TypeAlias = pa.ChunkedArray  # an empty cell is null
Column: TypeAlias = NDArray[Any] | Text
Mask: TypeAlias = NDArray[np.bool_]

_PADDING = " \t\r\n\v\f\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"
_NOTHING = pa.scalar("")
LONG = 5_000  # cells in a chunk, from which it pays to look for a short cut


def numbers_or_text(column: pd.Series) -> Column:
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(column.cat.categories.dtype if column.cat.categories.dtype.kind == "f" else object)
    if isinstance(column.dtype, pd.SparseDtype) and column.dtype.kind == "f":
        column = pd.Series(column.to_numpy(dtype=column.dtype.subtype))
    if column.dtype.kind in "iu" and not column.hasnans:
        return column.to_numpy(copy=True)
    if column.dtype.kind == "f":
        width: Any = getattr(column.dtype, "numpy_dtype", column.dtype)
        return as_typed(column.to_numpy(dtype=width, na_value=np.nan))
    if column.dtype.kind in "iu" and column.dropna().astype(np.float64).abs().lt(EXACT).all():
        return column.to_numpy(dtype=np.float64, na_value=np.nan, copy=True)
    if column.dtype == object or not pd.api.types.is_string_dtype(column.dtype):
        values = column.astype(object).to_numpy(copy=True)
        values[column.isna().to_numpy()] = None
        if all(value is None or isinstance(value, float) for value in values):
            return values.astype(np.float64)
        cells = pa.array([as_text(value) for value in values], pa.string())
    else:
        cells = pa.array(column).cast(pa.string())
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    return pa.chunked_array([_stripped(chunk) for chunk in chunks], cells.type)


def as_typed(numbers: NDArray[np.floating]) -> NDArray[np.float64]:
    """Floats of any width as the shortest decimals that they stand for. Order and ties are kept.

    A 32-bit float holds 1.3 as 1.29999995, which a cut-off of 1.3 would miss.
    """
    if numbers.dtype == np.float32:
        parts = np.array_split(numbers, 1 + len(numbers) // 1_000_000)
        return np.concatenate([pa.array(part).cast(pa.string()).cast(pa.float64()).to_numpy() for part in parts])
    if numbers.dtype == np.float16:
        distinct, places = np.unique(numbers, return_inverse=True)
        return distinct.astype(str).astype(np.float64)[places]
    return numbers.astype(np.float64)


def as_text(value: object) -> str:
    """A cell as a spreadsheet shows it."""
    if type(value) is str and value.isascii():
        return value.strip(_PADDING)
    if isinstance(value, np.float32 | np.float16):
        value = float(str(value))
    if isinstance(value, float | np.floating):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, np.ndarray) and value.size <= 2:  # NumPy would print only eight digits
        return as_text(list(value.ravel()))
    if isinstance(value, list) and len(value) <= 2:
        return f"[{', '.join(map(as_text, value))}]"
    return "" if value is None else str(value).encode(errors="replace").decode().strip(_PADDING)


def true_decimals(column: pd.Series) -> Mask | None:
    """Where a column of mixed cells holds typed numbers that are not whole, if it has any."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        found = true_decimals(column.cat.categories.to_series())
        return None if found is None else np.append(found, False)[column.cat.codes]
    if column.dtype.kind != "O" or pd.api.types.is_string_dtype(column):
        return None
    found = np.array([isinstance(value, float | np.floating | Decimal) and "." in as_text(value) for value in column])
    return found if found.any() else None


def unmistakable(cells: Text, decimals: Mask) -> Text:
    """With these decimals written as 1234e-3, so that they keep their value under any decimal mark."""

    def with_exponent(text: str) -> str:
        digits, _, exponent = text.lower().partition("e")
        whole, _, fraction = digits.partition(".")
        return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}"

    texts = cells.to_numpy()
    texts[decimals] = [with_exponent(text) for text in texts[decimals]]
    return pa.chunked_array([texts], cells.type)


def _may_be_padding(data: Bytes) -> Mask:
    return data.view(np.int8) <= ord(" ")  # the bytes beyond ASCII are negative


def _may_need_stripping(chunk: pa.Array) -> bool:
    text = TextBytes.of(chunk)
    is_suspect = text.lengths == 0
    if _may_be_padding(text.data).any():
        is_suspect |= _may_be_padding(text.first()) | _may_be_padding(text.last())
    return bool((is_suspect & filled(chunk) if chunk.null_count else is_suspect).any())


def _stripped(chunk: pa.Array) -> pa.Array:
    if len(chunk) >= LONG and not _may_need_stripping(chunk):
        return chunk
    stripped = pc.utf8_trim(chunk, _PADDING) if holding(chunk, _PADDING) else chunk
    empty = pc.equal(stripped, _NOTHING)
    if empty.true_count:
        return emptied(stripped, empty)
    return chunk if stripped is chunk or stripped.equals(chunk) else stripped


def emptied(chunk: pa.Array, where: pa.Array | Mask) -> pa.Array:
    """The chunk with these cells made empty. Arrow's if_else corrupts a slice of text before version 24."""
    is_gone = where if isinstance(where, np.ndarray) else mask(where)
    if len(chunk) >= LONG and isinstance(chunk, pa.Array) and (is_kept := ~is_gone & filled(chunk)).any():
        return spread_out(chunk.filter(is_kept), is_kept)
    return chunk.take(pa.array(np.arange(len(chunk), dtype=np.int32), mask=is_gone))


def mask(truths: pa.Array | Text) -> Mask:
    return pc.fill_null(truths, False).to_numpy(zero_copy_only=False)


def filled(column: Column) -> Mask:
    if isinstance(column, np.ndarray):
        return ~np.isnan(column)
    return mask(column.is_valid()) if column.null_count else np.ones(len(column), dtype=bool)


def _chunks(cells: pa.Array | Text) -> list[pa.Array]:
    return cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]


def has_few_values(chunk: pa.Array) -> bool:
    """To judge by its start."""
    return len(pc.unique(chunk[:1000])) <= 20


def _passing(chunk: pa.Array, test: Callable[[pa.Array], pa.Array]) -> Mask:
    """In a column of classes, each class is tested only once."""
    if len(chunk) < LONG or not has_few_values(chunk):
        return mask(test(chunk))
    encoded = chunk.dictionary_encode()
    return mask(test(encoded.dictionary).take(encoded.indices))


def matching(cells: pa.Array | Text, pattern: str) -> Mask:
    found = [_passing(chunk, lambda texts: pc.match_substring_regex(texts, pattern)) for chunk in _chunks(cells)]
    return np.concatenate(found) if found else np.zeros(0, dtype=bool)


def _bytes_of(cells: pa.Array | Text) -> Iterator[bytes]:
    return (buffer_of(chunk).to_pybytes() for chunk in _chunks(cells))


def holding(cells: pa.Array | Text, characters: str) -> bool:
    """Whether any cell holds one of these characters. Many times quicker than a pattern."""
    for raw in _bytes_of(cells):
        plain = characters.isascii() or raw.isascii()  # spares the slow search for characters of several bytes
        if any(each.encode() in raw for each in characters if each.isascii() or not plain):
            return True
    return False


def holding_only(cells: Text, characters: str) -> bool:
    """Whether the cells hold no other characters than these, which are ASCII."""
    return not any(raw.translate(None, characters.encode()) for raw in _bytes_of(cells))


def _may_be_one_of(data: Bytes, letters: bytes) -> Mask:
    """In either case. A character beyond ASCII can be the capital of any other."""
    is_possible = np.arange(256) > 127
    is_possible[list(letters + letters.upper())] = True
    return np.frombuffer(bytearray(data.data).translate(is_possible.tobytes()), dtype=bool)


def _may_be_among(chunk: pa.Array, words: pa.Array) -> Mask:
    """The cells that start and end as some of these lower-case words do, in any case."""
    text = TextBytes.of(chunk)
    known = [word.encode() for word in words.to_pylist()]
    found = _may_be_one_of(text.last(), b"".join(word[-1:] for word in known))
    if found.any():
        found &= _may_be_one_of(text.first(), b"".join(word[:1] for word in known))
    found |= text.lengths == 0
    return found & filled(chunk) if chunk.null_count else found


def without(cells: Text, words: Iterable[str]) -> Text:
    """The cells, with these words in any case made empty."""
    unwanted = pc.utf8_lower(pa.array(list(words), cells.type))

    def is_unwanted(texts: pa.Array) -> pa.Array:
        return pc.is_in(pc.utf8_lower(texts), unwanted)

    def cleared(chunk: pa.Array) -> pa.Array:
        if len(chunk) < LONG:
            found = mask(is_unwanted(chunk))
        elif (found := _may_be_among(chunk, unwanted)).any():
            found[found] = _passing(chunk if found.all() else chunk.filter(found), is_unwanted)
        return emptied(chunk, found) if found.any() else chunk

    return pa.chunked_array([cleared(chunk) for chunk in cells.chunks], cells.type)
