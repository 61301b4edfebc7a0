"""Questions about a chunk of Arrow text that its bytes answer many times sooner than a pattern on each cell."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Places = NDArray[np.signedinteger]
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)  # bits


class TextBytes(NamedTuple):
    """Cell i is `data[offsets[i] : offsets[i + 1]]`. What is said of an empty cell means nothing."""

    offsets: Places
    data: Bytes

    @classmethod
    def of(cls, chunk: pa.Array) -> "TextBytes":
        if not len(chunk):
            return cls(np.zeros(1, np.intp), np.zeros(0, np.uint8))
        offsets = _offsets(chunk)
        return cls(offsets - offsets[0] if offsets[0] else offsets, np.frombuffer(buffer_of(chunk), np.uint8))

    @property
    def lengths(self) -> Places:
        return np.diff(self.offsets)

    def first(self, skipped: int | NDArray[np.bool_] = 0) -> Bytes:
        """Each cell's first byte, after skipping so many."""
        return self._at(self.offsets[:-1] + skipped)

    def last(self) -> Bytes:
        return self._at(self.offsets[1:] - 1)

    def _at(self, places: Places) -> Bytes:
        return self.data.take(places, mode="clip") if len(self.data) else np.zeros(len(places), np.uint8)

    def cells_with(self, is_wanted: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The places of the cells that hold these bytes of `data`."""
        return self.offsets.searchsorted(np.flatnonzero(is_wanted).astype(self.offsets.dtype), side="right") - 1

    def fingerprints(self) -> NDArray[np.uint32]:
        """From the eight bytes at each end. Equal cells have equal fingerprints, and different cells seldom do."""
        padded = np.pad(self.data, 8)
        words = np.ndarray(len(padded) - 7, "<u8", padded.data, strides=(1,))  # one starts at every byte
        foreign_bits = (8 * np.maximum(8 - self.lengths, 0)).astype(np.uint64)
        mixed = (words[self.offsets[:-1] + 8] << foreign_bits >> foreign_bits) * _MIXER
        mixed ^= mixed >> _HALF
        mixed += (words[self.offsets[1:]] >> foreign_bits).byteswap()
        return (mixed * _MIXER >> _HALF).astype(np.uint32)


def _offsets(chunk: pa.Array) -> Places:
    width: type[np.signedinteger] = np.int64 if pa.types.is_large_string(chunk.type) else np.int32
    return np.frombuffer(chunk.buffers()[1], width, chunk.offset + len(chunk) + 1)[chunk.offset :]


def buffer_of(chunk: pa.Array) -> pa.Buffer:
    """The text of these cells alone. The buffer of a slice also holds the cells around it."""
    data = chunk.buffers()[2]
    if not data or not len(chunk):
        return pa.py_buffer(b"")
    offsets = _offsets(chunk)
    return data[int(offsets[0]) : int(offsets[-1])]


def spread_out(texts: pa.Array, rows: NDArray[np.bool_]) -> pa.Array:
    """The texts in these rows, one after another, and null in the others. No text is copied."""
    if 4 * len(texts) < len(rows):
        starts = _offsets(texts).repeat(np.diff(np.flatnonzero(rows), prepend=-1, append=len(rows)))
    else:
        before = np.zeros(len(rows) + 1, np.int32)
        np.cumsum(rows, dtype=np.int32, out=before[1:])
        starts = _offsets(texts)[before]
    validity = pa.py_buffer(np.packbits(rows, bitorder="little"))
    return pa.Array.from_buffers(texts.type, len(rows), [validity, pa.py_buffer(starts), texts.buffers()[2]])
