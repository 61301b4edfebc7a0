"""Finds the cells that are spelled as their numbers would be written. A table need not keep the text of those."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rarity_core.data.reading.cells import Mask, Text, matching
from rarity_core.data.text_bytes import TextBytes

_WHOLE = "0|-?[1-9][0-9]{0,14}"
_PLAIN = {",": f"^(?:{_WHOLE})$", ".": rf"^(?:{_WHOLE}|-?(?:0|[1-9][0-9]{{0,3}})\.[0-9]*[1-9])$"}
_ZERO, _NINE, _MINUS = b"09-"


def plainly_spelled(cells: Text, mark: str, are_bare: bool) -> Mask:
    """`are_bare` says that each cell is a number without a unit or a space, or else a gap, whose answer is unused."""
    if not are_bare:
        return matching(cells, _PLAIN[mark])
    return np.concatenate([_among_bare(chunk, mark) for chunk in cells.chunks])


def _among_bare(chunk: pa.Array, mark: str) -> Mask:
    """The place of the decimal mark settles most cells, and the pattern the rest."""
    marks = pc.find_substring(chunk, mark).fill_null(0).to_numpy()
    if mark == ",":
        is_plain = np.zeros(len(chunk), dtype=bool)
        is_open = marks < 0
    else:
        text = TextBytes.of(chunk)
        is_negative = text.first() == _MINUS
        digits = marks - is_negative
        first = text.first(is_negative)
        is_plain = (digits >= 1) & (digits <= 4) & (first >= _ZERO + (digits > 1)) & (text.last() > _ZERO)
        is_plain[text.cells_with(text.data > _NINE)] = False  # an exponent
        is_open = ~is_plain
    is_plain[is_open] = matching(chunk.filter(is_open), _PLAIN[mark])
    return is_plain
