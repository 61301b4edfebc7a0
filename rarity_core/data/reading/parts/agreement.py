"""The refusals that parts of any format share. Each names the part."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import pandas as pd

from rarity_core.data.limits import NoMemoryError
from rarity_core.data.reading.parts.listing import Part
from rarity_core.messages import InputError, listed, quoted

ONE_TABLE = "Keep only the parts of one table together, or open one file."
_FEWEST_ROWS_OF_A_COPY = 5  # different ones; smaller parts can be equal by chance


def named(part: Part) -> str:
    return quoted(part.name, 200)


@contextmanager
def naming(part: Part) -> Iterator[None]:
    try:
        yield
    except NoMemoryError:
        raise
    except InputError as error:
        if str(error).startswith(f"The part {named(part)}"):
            raise
        raise InputError(f"In the part {named(part)}: {error}", *error.ways_out) from None


def refuse_copy(part: Part, original: Part, rows: pd.DataFrame) -> None:
    """The two have the same bytes, as when a job has appended its output twice, or a part was downloaded again."""
    if len(rows.drop_duplicates()) >= _FEWEST_ROWS_OF_A_COPY:
        raise InputError(
            f"The part {named(part)} is a copy of {named(original)}, so its rows would count twice. Remove one."
        )


def check_same_columns(part: Part, columns: Sequence[str], first: Part, expected: Sequence[str]) -> None:
    """They may be in another order, unless a heading occurs twice."""
    differences = []
    if lacking := [name for name in expected if name not in columns]:
        differences.append(f"lacks {listed(lacking)}")
    if extra := [name for name in columns if name not in expected]:
        differences.append(f"also has {listed(extra)}")
    if not differences and list(columns) != list(expected) and len(set(columns)) < max(len(columns), len(expected)):
        differences.append("has them in another order, with one heading twice")
    if differences:
        raise InputError(
            f"The part {named(part)} does not have the columns of {named(first)}: it {' and '.join(differences)}. "
            f"{ONE_TABLE}"
        )
