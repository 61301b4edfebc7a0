"""The refusals that parts of any format share. Each names the part."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rarity_core.data.limits import NoMemoryError
from rarity_core.data.reading.parts.listing import Part
from rarity_core.messages import InputError, listed, quoted

ONE_TABLE = "Keep only the parts of one table together, or open one file."


def named(part: Part) -> str:
    return quoted(part.name, 200)


@contextmanager
def naming(part: Part) -> Iterator[None]:
    try:
        yield
    except NoMemoryError:
        raise
    except InputError as error:
        raise InputError(f"In the part {named(part)}: {error}", *error.ways_out) from None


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
