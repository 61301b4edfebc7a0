"""Whatever holds columns in a notebook, as pandas."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from rarity_core.messages import InputError


def as_pandas(data: Any) -> Any:
    """A polars or Arrow table or column as its pandas twin. Anything else is returned as it is."""
    return data.to_pandas() if hasattr(data, "to_pandas") else data


def as_frame(data: Any, stem: str) -> pd.DataFrame:
    """Columns that have no name are called `stem`, with their number if there are several."""
    data = as_pandas(data)
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):
        return data.to_frame(stem if data.name is None else data.name)
    if hasattr(data, "toarray"):
        raise InputError(
            "A sparse matrix cannot be used. Pass its toarray(), or a pipeline that makes it from raw columns."
        )
    try:
        frame = pd.DataFrame(
            {name: as_pandas(each) for name, each in data.items()} if isinstance(data, Mapping) else data
        )
    except ValueError as error:
        raise InputError(f"These values do not make a table: {error}") from None
    if isinstance(data, Mapping) or not isinstance(frame.columns, pd.RangeIndex):
        return frame
    names = [stem] if frame.shape[1] == 1 else [f"{stem}{place}" for place in range(frame.shape[1])]
    return frame.set_axis(names, axis=1).infer_objects()


def _is_reordered(index: "pd.Index[Any]", other: "pd.Index[Any]") -> bool:
    """A RangeIndex only counts the rows, and so says nothing of which is which."""
    if isinstance(index, pd.RangeIndex) or isinstance(other, pd.RangeIndex) or index.nlevels != other.nlevels:
        return False
    return not index.equals(other) and bool(index.isin(other).all())


def as_column(values: Any, stem: str, beside: pd.DataFrame) -> pd.Series:
    """One value for each row of `beside`, matched by position, as scikit-learn matches them."""
    frame = as_frame(values, stem)
    if frame.shape[1] != 1:
        raise InputError(f"{stem} must be one column, but it has {frame.shape[1]}.")
    if len(frame) != len(beside):
        raise InputError(f"{stem} has {len(frame):,} values for {len(beside):,} rows. Give one for each row.")
    if _is_reordered(frame.index, beside.index):
        raise InputError(f"{stem} has the same index as the other columns, in another order. Sort both by it first.")
    return frame.iloc[:, 0].set_axis(beside.index)
