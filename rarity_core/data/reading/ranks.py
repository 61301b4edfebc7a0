"""Words that rank: ratings in a stated order, and a word or sign that lies beyond every number."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from rarity_core.data.labels import identity
from rarity_core.data.reading.cells import Column, Text, as_text, mask, without
from rarity_core.data.reading.spellings import MISSING_TEXT
from rarity_core.data.scale import Scale
from rarity_core.data.table import ReadOptions, Refusal
from rarity_core.messages import Note, counted, listed, quoted

Floats = NDArray[np.float64]


def ranked(
    name: str, cells: Column, order: tuple[str, ...], missing: list[str]
) -> tuple[pd.api.extensions.ExtensionArray, Floats | Refusal, Scale]:
    """The column as text, and each row's rank from 1 up. A word in the order never counts as missing."""
    ranks = {identity(word): float(rank) for rank, word in enumerate(order, 1)}
    gaps = set(map(identity, (*MISSING_TEXT, *missing))) - set(ranks)
    codes, distinct = pd.factorize(pd.Series(cells, dtype=None if isinstance(cells, np.ndarray) else "str"))
    words = [None if identity(as_text(value)) in gaps else as_text(value) for value in distinct]
    text = pd.array(words, dtype="str").take(codes, allow_fill=True)
    scale = Scale(words={ranks[identity(word)]: word for word in order}, is_ordinal=True)
    if strays := [word for word in words if word is not None and identity(word) not in ranks]:
        message = (
            f"Column {quoted(name)} also has {listed(strays)}, which its order lacks. "
            "Put every value in the order, or declare it missing."
        )
        return text, Refusal(message, "--order COL=low,medium,high", mostly_numbers=True), scale
    numbers = np.array([*(np.nan if word is None else ranks[identity(word)] for word in words), np.nan])
    return text, numbers[codes], scale


class Ends:
    """The cells of one column that hold a word for the lowest or the highest value. They rank as −∞ and +∞."""

    def __init__(self, cells: Text, options: ReadOptions) -> None:
        self._words = (*options.lowest, *options.highest)
        self._found: dict[float, tuple[NDArray[np.bool_], str]] = {}
        for value, words in ((-np.inf, options.lowest), (np.inf, options.highest)):
            if not words:
                continue
            wanted = pc.utf8_lower(pa.array([word.strip() for word in words], cells.type))
            rows = mask(pc.is_in(pc.utf8_lower(cells), wanted))
            if rows.any():
                self._found[value] = (rows, cells[int(rows.argmax())].as_py())

    def __bool__(self) -> bool:
        return bool(self._found)

    def others(self, cells: Text) -> Text:
        return without(cells, [word.strip() for word in self._words]) if self._found else cells

    def filled_in(self, numbers: Floats) -> Floats:
        numbers = numbers.copy()
        for value, (rows, _) in self._found.items():
            numbers[rows] = value
        return numbers

    @property
    def scale(self) -> Scale:
        return Scale(words={value: word for value, (_, word) in self._found.items()})

    def notes(self, name: str) -> tuple[Note, ...]:
        notes = []
        for value, (rows, word) in self._found.items():
            side = "below" if value < 0 else "above"
            text = f"In column {quoted(name)}, {quoted(word)} ({counted(rows.sum(), 'row')}) ranks {side} every number."
            notes.append(Note("ends_ranked", text))
        return tuple(notes)
