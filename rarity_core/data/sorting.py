"""The order of many numbers, as NumPy's stable `argsort` and `lexsort` give it, but several times faster."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FEW = 2_000
_ALL_BUT_SIGN = np.iinfo(np.int64).max


def _rough_order(values: NDArray[np.float64]) -> NDArray[np.intp]:
    """Right except among values that differ only in their last bits.

    Sorting values is much faster than sorting places by their values. So each place is written over those bits.
    """
    bits = (values + 0.0).view(np.int64)  # + 0.0 makes a copy, and turns -0.0 into 0.0
    flips = bits >> 63
    flips &= _ALL_BUT_SIGN
    bits ^= flips  # now the integers of negative values rise as those values do
    del flips
    last_bits = (1 << len(values).bit_length()) - 1
    bits &= ~last_bits
    bits |= np.arange(len(values))
    bits.sort()
    bits &= last_bits
    return bits.astype(np.intp, copy=False)


def stable_order(values: NDArray[Any]) -> NDArray[np.intp]:
    """Equal values stay in their order."""
    if len(values) < _FEW or values.dtype != np.float64:
        return values.argsort(kind="stable")
    order = _rough_order(values)
    ordered = values[order]
    if (ordered[1:] >= ordered[:-1]).all():
        return order
    return order[ordered.argsort(kind="stable")]  # quick, since they are nearly in order


def order_by(keys: Sequence[NDArray[Any]]) -> NDArray[np.intp]:
    """By the last key, then by the one before it, and so on."""
    order = stable_order(keys[0])
    for key in keys[1:]:
        order = order[stable_order(key[order])]
    return order
