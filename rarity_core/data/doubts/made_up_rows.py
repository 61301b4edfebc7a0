"""Rows that oversampling added before the folds were drawn: copies, and SMOTE's points between two real rows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.copies import find_copies
from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.messages import quoted

SYNTHETIC = "synthetic_rows"
COPIES = "copied_rows"
_FEWEST_FEATURES = 3  # in a plane, some two neighbours nearly always line up with a row
_MOST_FEATURES = 30
_MANY_VALUES = 20  # on a coarser grid, real rows line up too
_NEIGHBOURS = 30
_TRIED = 100  # rows of each class
_MOST_ROWS = 300_000  # of a class, among which neighbours are looked for
_LEAST_SHARE = 0.15
_TIMES_THE_OTHER_CLASS = 5

Floats = NDArray[np.float64]


def _matrix(used: InUse) -> tuple[Floats, NDArray[np.bool_]] | None:
    """The complete rows of the finely measured features, standardised, and which of them are positive."""
    columns = []
    for name in used.measured:
        values = used.numbers(name)
        is_full = values is not None and np.isfinite(values).mean() > 0.95
        if values is not None and is_full and len(np.unique(values[:100_000])) >= _MANY_VALUES:
            columns.append(values)
        if len(columns) == _MOST_FEATURES:
            break
    if len(columns) < _FEWEST_FEATURES:
        return None
    x = np.column_stack(columns)
    is_usable = (np.abs(x) < 1e100).all(axis=1) & used.labels.known
    x = x[is_usable]
    if len(x) < _MANY_VALUES or not x.std(axis=0).all():
        return None
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    spreads = np.linalg.svd(x[:: 1 + len(x) // 10_000], compute_uv=False)
    if spreads[_FEWEST_FEATURES - 1] < 0.05 * spreads[0]:
        return None  # such as three shares that add up to 1, which lie in a plane
    return x, used.labels.is_positive[is_usable]


def _share_between_neighbours(x: Floats) -> float:
    """Of these rows, the share that lies on the straight line between two others."""
    x = np.unique(x[-_MOST_ROWS:], axis=0)
    if len(x) < _MANY_VALUES:
        return 0.0
    # By chance, about one row in a hundred has two neighbours that line up with it within this angle.
    angle = min(0.05, 1e-4 ** (1 / (x.shape[1] - 1)))
    squares = (x**2).sum(axis=1)
    tried = x[:: 1 + len(x) // _TRIED]
    between = 0
    for row in tried:
        nearest = np.argpartition(squares - 2 * (x @ row), min(_NEIGHBOURS, len(x) - 1))[: _NEIGHBOURS + 1]
        steps = x[nearest] - row
        steps = steps[np.count_nonzero(steps, axis=1) >= _FEWEST_FEATURES]
        directions = steps / np.linalg.norm(steps, axis=1, keepdims=True)
        between += (directions @ directions.T).min(initial=0) < -np.cos(angle)
    return between / len(tried)


def synthetic_rows(used: InUse) -> Iterator[Doubt]:
    """The other class shows how often real rows of this table line up."""
    found = _matrix(used) if used.features else None
    if found is None:
        return
    x, is_positive = found
    shares = {used.labels.positive: _share_between_neighbours(x[is_positive])}
    shares[used.labels.negative] = _share_between_neighbours(x[~is_positive])
    name = max(shares, key=shares.__getitem__)
    if shares[name] >= max(_LEAST_SHARE, _TIMES_THE_OTHER_CLASS * min(shares.values())):
        seen = (
            f"About {shares[name]:.0%} of the rows of class {quoted(name)} lie on a straight line between two others, "
            "as the rows that SMOTE makes do. If this file was oversampled, compare on the original file instead."
        )
        yield Doubt(SYNTHETIC, None, seen, (Answer.as_is("Every row is a real case", SYNTHETIC),))


def copied_rows(used: InUse) -> Iterator[Doubt]:
    """Our own folds keep a row with its copies. The user's folds cannot be told to."""
    if not used.has_own_folds or used.roles.group:
        return
    columns = [values for name in used.measured if (values := used.numbers(name)) is not None]
    known = used.labels.known
    y = used.labels.is_positive[known].astype(np.int64)
    if columns and (copies := find_copies(np.column_stack(columns)[known], y, None)):
        seen = (
            f"{copies.rows:,} of the {len(y):,} rows are exact copies of other rows, far more than chance explains. "
            "Use the original rows, or leave out cv, so that each row stays in one fold with its copies."
        )
        yield Doubt(COPIES, None, seen, (Answer.as_is("Every row is a real case", COPIES),))
