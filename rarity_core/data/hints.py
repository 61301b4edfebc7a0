"""Guesses, from headings and values, at a table's layout and at its optional roles. The user confirms each one."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.columns import is_identifier, is_named_as_id, whole_numbers, words
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.labels import MAX_CLASSES, Labels
from rarity_core.data.orders import signed_pair
from rarity_core.data.reshaping import ClassColumns
from rarity_core.data.table import Table, folded
from rarity_core.data.time.dates import holds_dates, times_of
from rarity_core.messages import InputError

_OF_A_PAYMENT = r"((transaction|trans|txn|tx|payment|order|purchase|claim|invoice|loan) ?)?"
_AMOUNT = re.compile(_OF_A_PAYMENT + r"(amount|amt|betrag|montant|importe|tutar)( (in )?(usd|eur|gbp|chf|try|tl))?")
_DATE = re.compile(_OF_A_PAYMENT + r"(date|day|time|date ?time|timestamp|created|created at|datum|fecha|tarih)")
_BIRTH = re.compile(r"birth|born|\bdob\b")
WEIGHT = re.compile(
    r"(sample|sampling|samp|survey|svy|design|case|final|row|population|(inverse )?probability|ip|p) ?(weight|wt|wgt)s?"
    r"|ip[tc]?w|wt(mec|int)[0-9]yr|(per|hh|llcp) ?wt|gewichtung|pond[eé]ration|peso (a?mo|mue)stral"
)
PLAIN_WEIGHT = re.compile(r"(weight|wt|wgt|w)s?")
_MOST_REFUNDS = 0.2  # of the rows
_CONTROLS = re.compile(r"\b(controls?|healthy|normal|negatives?|benign|well|survivors|non \w+|no \w+|without \w+)\b")
_CASES = re.compile(r"\b(cases?|patients?|diseased?|abnormal|positives?|malignant|ill|sick|cancer|with \w+)\b")
_MOST_NUMBERED_CLASSES = 20
_MOST_COLUMNS_OF_CLASSES = 4
_MOST_ROWS_OF_COUNTS = 100


def _is_from_zero_up(table: Table, name: str, but_for: float = 0) -> bool:
    """`but_for` is the share of the rows that may be negative."""
    try:
        values = table.numbers(name)
    except InputError:
        return False
    return table.looks_numeric(name) and bool((values < 0).mean() <= but_for) and not np.isinf(values).any()


def likely_amount(table: Table, used: Collection[str]) -> str | None:
    named = (name for name in table.frame.columns if name not in used and _AMOUNT.fullmatch(words(name)))
    return next((name for name in named if _is_from_zero_up(table, name, _MOST_REFUNDS)), None)


def likely_date(table: Table, used: Collection[str], has_amount: bool) -> str | None:
    """Beside an amount, any date may be the payment's. Otherwise it must be named plainly and raise no question."""
    free = [name for name in table.frame.columns if name not in used and not _BIRTH.search(words(name))]
    dates = [name for name in free if _DATE.fullmatch(words(name)) and holds_dates(table, name)]
    if not dates and has_amount:
        dates = [name for name in free if holds_dates(table, name)]
    if len(dates) != 1:
        return None
    try:
        times_of(table, dates[0])
    except InputError as error:
        return dates[0] if has_amount and isinstance(error, OpenDoubtsError) else None
    return dates[0]


def _follows_the_class(weights: NDArray[np.float64], labels: Labels, has_amount: bool) -> bool:
    """Whether the positives share one weight, and the negatives a higher one. Those of payments may vary."""
    positives = weights[labels.is_positive]
    negatives = weights[labels.known & ~labels.is_positive]
    if not len(positives) or not len(negatives) or not negatives.min() > positives.max():
        return False
    return bool(np.ptp(positives) == 0 and (has_amount or np.ptp(negatives) == 0))


def likely_weight(table: Table, used: Collection[str], labels: Labels, has_amount: bool = False) -> str | None:
    """A plain "weight" is a patient's or a parcel's, unless it follows the class. Weights of 1 change nothing."""
    for name in table.frame.columns:
        is_named = WEIGHT.fullmatch(words(name))
        if name in used or not (is_named or PLAIN_WEIGHT.fullmatch(words(name))) or not _is_from_zero_up(table, name):
            continue
        weights = table.numbers(name)
        if (weights != 1).any() and (is_named or _follows_the_class(weights, labels, has_amount)):
            return str(name)
    return None


def could_be_label(table: Table, name: str) -> bool:
    """Whether rows share the column's values, as they share classes."""
    column = table.column(name)
    distinct = column.nunique()
    most = _MOST_NUMBERED_CLASSES if table.looks_numeric(name) else MAX_CLASSES
    is_pair_of_digits = set(column.iloc[:2]) == {0, 1} and distinct == 2
    return bool(is_pair_of_digits or (distinct <= most and distinct <= max(1, 0.7 * column.count())))


def _hold_counts(table: Table, names: tuple[str, str]) -> bool:
    """Whether two columns hold whole numbers, beside another that lists each of its values once."""
    frame = table.frame
    # The first column of a 2×2 table has no heading, like a saved index, but it holds words.
    others = [
        name
        for name in frame.columns
        if name not in names
        and not (is_named_as_id(name) or (is_identifier(table, name) and table.looks_numeric(name)))
    ]
    if len(frame) > _MOST_ROWS_OF_COUNTS or not any(frame[name].nunique() == len(frame) for name in others):
        return False
    return all(whole_numbers(frame[name]) is not None and _is_from_zero_up(table, name) for name in names)


def named_class_columns(table: Table) -> ClassColumns | None:
    """Where the headings of a narrow table name the two classes, as "Controls" and "Patients" do."""
    if len(table.frame.columns) > _MOST_COLUMNS_OF_CLASSES:
        return None
    names = [name for name in table.frame.columns if not is_identifier(table, name)]
    if pair := signed_pair([name for name in names if table.looks_numeric(name)]):
        return ClassColumns(pair[1], pair[0], _hold_counts(table, pair))
    controls = [name for name in names if _CONTROLS.search(words(name))]
    cases = [name for name in names if name not in controls and _CASES.search(words(name))]
    if len(controls) != 1 or len(cases) != 1:
        return None
    return ClassColumns(cases[0], controls[0], _hold_counts(table, (cases[0], controls[0])))


def likely_class_columns(table: Table) -> ClassColumns | None:
    """By their headings, or else the last two columns of numbers."""
    if named := named_class_columns(table):
        return named
    names = sorted(table.frame.columns, key=lambda name: table.looks_numeric(name) and not is_identifier(table, name))
    if len(names) < 2:
        return None
    controls, cases = names[-2:]
    if _CONTROLS.search(words(cases)) or _CASES.search(words(controls)):
        cases, controls = controls, cases
    return ClassColumns(cases, controls, _hold_counts(table, (cases, controls)))


def shared_columns(table: Table, other: Table) -> list[str]:
    """The headings that both tables have. The likeliest ID comes first."""
    theirs = {folded(name): name for name in other.frame.columns}
    shared = [name for name in table.frame.columns if folded(name) in theirs]

    def merit(name: str) -> tuple[bool, int]:
        return is_named_as_id(name), other.frame[theirs[folded(name)]].iloc[:100_000].nunique()

    return sorted(shared, key=merit, reverse=True)


def likely_id(other: Table, shared: list[str]) -> str | tuple[str, ...]:
    """Of the headings that a joined file shares: the first, or as few of them as tell its rows apart."""
    rows = other.frame.drop_duplicates() if other.column(shared[0]).duplicated().any() else other.frame
    for size in range(1, len(shared) + 1):
        if not rows.duplicated(list(other.real_names(shared[:size]))).any():
            return shared[0] if size == 1 else tuple(shared[:size])
    return shared[0]
