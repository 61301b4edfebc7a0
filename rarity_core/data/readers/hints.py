"""Headings that show a reader study."""

import re
from collections.abc import Collection

from rarity_core.data.columns import words
from rarity_core.data.readers.layouts import Wide, pieces_of
from rarity_core.data.readers.study import MOST_READERS
from rarity_core.data.table import Table

_PERSON = (
    "reader|rater|observer|radiologist|pathologist|dermatologist|endoscopist|grader|annotator|assessor|reviewer"
    "|examiner|expert|clinician|physician|doctor|rad|rdr|leser|lecteur|lector"
)
READER = re.compile(rf"({_PERSON})s?( ?(id|name|code|number|num|no|nr|initials))?")
_ONE_READER = re.compile(f"{_PERSON}|obs|dr|r")
_MODALITY = re.compile(r"modalit|treatment|\b(test|arm|condition|aid|aided|ai|cad|mode|method|session|technique)\b")
CASE = re.compile(r"\b(case|patient|subject|image|study|exam|scan|slide|lesion|accession|id)|id\b")


def reader_column(table: Table, taken: Collection[str]) -> str | None:
    for name in table.frame.columns:
        if name not in taken and READER.fullmatch(words(name)) and 2 <= table.frame[name].nunique() <= MOST_READERS:
            return str(name)
    return None


def is_read_by_several(table: Table, reader: str, case: str) -> bool:
    """Whether most cases have more than one reader."""
    return bool(table.frame.groupby(case)[reader].nunique().gt(1).mean() > 0.5)


def case_column(table: Table, reader: str, label: str, taken: Collection[str]) -> str | None:
    """Of the columns named like a case's ID whose values each have one label and several readers, the finest."""
    frame = table.frame
    found = [
        name
        for name in frame.columns
        if name not in (*taken, reader, label)
        and CASE.search(words(name))
        and frame.groupby(name)[label].nunique().le(1).mean() > 0.9
        and is_read_by_several(table, reader, name)
    ]
    return max(found, key=lambda name: frame[name].nunique(), default=None)


def modality_column(table: Table, reader: str, case: str, taken: Collection[str]) -> str | None:
    """The column that tells a reader's rows for one case apart, if there are several."""
    frame = table.frame
    if not frame.duplicated([reader, case]).any():
        return None
    found = [
        name
        for name in frame.columns
        if name not in (*taken, reader, case)
        and frame[name].nunique() <= 10
        and not frame.duplicated([reader, case, name]).any()
    ]
    return min(found, key=lambda name: not _MODALITY.search(words(name)), default=None)


def _modality_in(heading: str) -> str | None:
    """What is left of a heading such as "reader1_aided" without its reader. None if it names no reader."""
    pieces = pieces_of(heading)
    for place, piece in enumerate(pieces[:-1]):
        which = pieces[place + 1]
        if _ONE_READER.fullmatch(piece.lower()) and (which.isdigit() or len(which) == 1):
            return " ".join((*pieces[:place], *pieces[place + 2 :])) or "readers"
    return None


def shares_a_scale(table: Table, label: str) -> bool:
    """Whether two columns or more reach about the same highest value, as the ratings of several readers do."""
    numbers = table.frame.iloc[:1000, :200].drop(columns=label, errors="ignore").select_dtypes("number")
    return bool(numbers.max().dropna().map(lambda highest: f"{highest:.0e}").duplicated().any())


def wide_readings(table: Table) -> Wide:
    """The modalities that have a column for each of two readers or more."""
    found: dict[str, list[str]] = {}
    for name in table.frame.columns[:2000]:
        if modality := _modality_in(name):
            found.setdefault(modality, []).append(name)
    return tuple((modality, tuple(names)) for modality, names in found.items() if len(names) > 1)
