"""The largest inputs that are accepted. docs/files.md states the same figures."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rarity_core.messages import InputError, WayOut, quoted

MAX_BYTES = 1_000_000_000  # of a file, and of what an archive expands to
MAX_WORKBOOK_BYTES = 2_000_000_000  # expanded; a number takes about 50 bytes of XML
MAX_LINE = 1_000_000  # characters
MAX_NAME = 300  # characters, of a score, a label column or a class
MAX_ROWS = 25_000_000
MAX_POSITIVES = 2_000_000  # of a folder or a Parquet file that is past these limits, and is counted in passes
MAX_COLUMNS = 25_000
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 25_000_000  # from A1 to the last filled cell
MAX_OPEN_SECONDS = 300  # for any file that is opened in a separate process
MAX_CATEGORIES = 200  # in one feature
MAX_TRAINING_ROWS = 5_000_000
MAX_TRAINING_CELLS = 60_000_000  # rows × features, where each category counts as a feature

_IN_PASSES = (
    " For one score, the command line takes any number of rows: give it a Parquet file, or a folder that holds the CSV."
)

# Roughly what reading and evaluating take.
_MEMORY_FOR_A_BYTE = 4
MEMORY_FOR_A_CELL = 32
MEMORY_FOR_A_SCORE = 48  # in each row: its value, its label, and its row of the sweep
MEMORY_FOR_A_POOL = 200  # of the rows of a large file, with its part of the table and the sweep
MEMORY_FOR_FITTING = 48  # for each row and feature, in each process: about six copies
_ALWAYS_FITS = 2_000_000  # bytes, so that the samples open on a full server too

# The dashboard puts its budget here: the bytes that are left, and a way to set some aside, which says if it could.
free_memory: Callable[[], float] = lambda: math.inf  # noqa: E731
claim_memory: Callable[[float], bool] = lambda needed: needed <= free_memory()  # noqa: E731


class NoMemoryError(InputError):
    """The same work may fit later."""


@contextmanager
def unless_refused() -> Iterator[None]:
    """Skips work that the data or the choices rule out. A full server must not change a result, so that is raised."""
    try:
        yield
    except NoMemoryError:
        raise
    except InputError:
        pass


def fits_memory(needed: float) -> bool:
    return needed <= _ALWAYS_FITS or needed <= free_memory()


def check_memory(needed: float, work: str = "It") -> None:
    """Call before large work, so that one visitor is refused and the others go on. `work` starts the sentence."""
    if needed > _ALWAYS_FITS and not claim_memory(needed):
        raise NoMemoryError(
            f"{work} needs about {needed / 1e6:,.0f} MB of memory, "
            f"and this server has {max(0, free_memory()) / 1e6:,.0f} MB left. "
            'Use a smaller file, free your earlier ones with "Clear my data", or try again later. '
            "Whoever runs the server can allow more with --memory."
        )


def check_bytes(size: int, workbook: bool = False) -> None:
    limit = MAX_WORKBOOK_BYTES if workbook else MAX_BYTES
    if size > limit:
        raise InputError(
            f"The file holds more than the limit of {limit / 1e6:,.0f} MB, counted uncompressed. "
            f"Keep only the rows and columns that you need.{'' if workbook else _IN_PASSES}"
        )
    check_memory(size if workbook else size * _MEMORY_FOR_A_BYTE)


def check_name(name: str, *ways_out: WayOut) -> None:
    if len(name) > MAX_NAME:
        raise InputError(
            f"The name {quoted(name)} has {len(name):,} characters, and the limit is {MAX_NAME}. Use a shorter one.",
            *ways_out,
        )


def check_shape(rows: int, columns: int) -> None:
    for size, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(
                f"The table has more than the limit of {limit:,} {noun}. Keep only the rows and columns that you need."
                f"{'' if noun == 'columns' else _IN_PASSES}"
            )
    check_memory(rows * columns * MEMORY_FOR_A_CELL)


def check_training_shape(rows: int, features: int) -> None:
    if rows > MAX_TRAINING_ROWS or rows * features > MAX_TRAINING_CELLS:
        raise InputError(
            f"{rows:,} rows by {features:,} features are too many to train on. The limits are {MAX_TRAINING_ROWS:,} "
            f"rows and {MAX_TRAINING_CELLS:,} rows × features, where each category counts as a feature. "
            "Leave out columns, or use a sample of the rows."
        )
    check_memory(rows * features * MEMORY_FOR_A_CELL, "Preparing the features")
