"""Labels that exist only for the rows that were flagged for review, and for a random audit of the others.

One column says which rows had the same chance of a label: by ranges of a score, or by its few values.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.columns import words
from rarity_core.data.labels import Labels, classes_of
from rarity_core.data.table import Table
from rarity_core.messages import InputError, Note, counted, joined, quoted

if TYPE_CHECKING:
    from rarity_core.data.scores import Roles

AUDIT_WEIGHT = "audit weight"  # the column that is made for `Roles.audit`

# Both are log-likelihood ratios. Labels that are missing at random reach about 4, and 8 in one file of a hundred.
_CLEAR_FIT = 12
_FURTHER_CUT = 8  # a needless cut costs a little precision, while one that is missed biases the figures
_TIMES_AS_OFTEN = 2
_FEW_VALUES = 10
_MOST_LISTED = 8
_IS_AUDIT = re.compile(r"audit|random|sampl")

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Places = NDArray[np.intp]


def _log_likelihood(labelled: Floats, rows: Floats) -> Floats:
    unlabelled = rows - labelled
    return labelled * np.log(labelled.clip(1) / rows) + unlabelled * np.log(unlabelled.clip(1) / rows)


@dataclass(frozen=True)
class Stratum:
    text: str  # it continues "rows …"
    rows: int
    labelled: int
    may_lack_labels: bool = False  # rows without a score were never up for review

    @property
    def share(self) -> float:
        return self.labelled / self.rows


@dataclass(frozen=True, eq=False)
class Review:
    """`strata` start with the most often labelled."""

    strata: tuple[Stratum, ...]
    weights: Floats  # the inverse of each row's chance of having a label
    marks_audit: bool = False  # the column marks the audit's sample, and not the rows that it was drawn from

    @property
    def fit(self) -> float:
        """The log-likelihood ratio against one share for all rows."""
        labelled, rows = np.array([(each.labelled, each.rows) for each in self.strata], dtype=float).T
        overall = _log_likelihood(labelled.sum(keepdims=True), rows.sum(keepdims=True))
        return float(_log_likelihood(labelled, rows).sum() - overall[0])

    @property
    def is_selective(self) -> bool:
        return self.fit >= _CLEAR_FIT and self.strata[0].share >= _TIMES_AS_OFTEN * self.strata[-1].share

    def is_clearly_better_than(self, other: "Review") -> bool:
        return self.fit >= 1.1 * other.fit + _CLEAR_FIT

    @property
    def unaudited(self) -> Stratum | None:
        return next((each for each in self.strata if not (each.labelled or each.may_lack_labels)), None)

    @property
    def text(self) -> str:
        parts = [f"{each.labelled:,} of the {counted(each.rows, 'row')} {each.text}" for each in self.strata]
        if len(parts) > _MOST_LISTED:
            parts[_MOST_LISTED - 1 : -1] = [f"a falling share in {len(parts) - _MOST_LISTED:,} further sets of rows"]
        return f"There is a label for {joined(parts, _MOST_LISTED + 1)}."

    def check(self) -> None:
        if stratum := self.unaudited:
            raise InputError(
                f"None of the {counted(stratum.rows, 'row')} {stratum.text} has a label, so no audit says how many "
                "positives they hold. Label a random sample of them, or leave them out with a filter.",
                "where",
            )


def _review(places: Places, texts: list[str], is_labelled: Mask, unscored: int = -1, marks: bool = False) -> Review:
    rows = np.bincount(places, minlength=len(texts))
    labelled = np.bincount(places[is_labelled], minlength=len(texts))
    strata = [Stratum(texts[at], int(rows[at]), int(labelled[at]), at == unscored) for at in np.flatnonzero(rows)]
    weights = (rows / labelled.clip(1))[places]
    return Review(tuple(sorted(strata, key=lambda each: -each.share)), weights, marks)


def _cuts(rows: Floats, labelled: Floats, least_fit: float) -> list[int]:
    """Where the labelled share changes, by binary segmentation. Each array has a count for each distinct value."""
    if len(rows) < 2:
        return []
    rows_below, labelled_below = rows.cumsum(), labelled.cumsum()
    labelled_above = labelled_below[-1] - labelled_below[:-1]
    fits = _log_likelihood(labelled_below[:-1], rows_below[:-1])
    fits += _log_likelihood(labelled_above, rows_below[-1] - rows_below[:-1])
    fits -= _log_likelihood(labelled_below[-1:], rows_below[-1:])
    if fits.max() < _CLEAR_FIT:  # a short run without labels is chance, and no range that the audit left out
        fits[(labelled_below[:-1] == 0) | (labelled_above == 0)] = 0
    if fits.max() < least_fit:
        return []
    cut = int(fits.argmax()) + 1
    above = _cuts(rows[cut:], labelled[cut:], _FURTHER_CUT)
    return [*_cuts(rows[:cut], labelled[:cut], _FURTHER_CUT), cut, *(cut + each for each in above)]


def _by_ranges(table: Table, column: str, is_labelled: Mask) -> Review:
    values = table.numbers(column)
    has_value = ~np.isnan(values)
    distinct, ranks = np.unique(values[has_value], return_inverse=True)
    labelled = np.bincount(ranks, is_labelled[has_value]).astype(float)
    if len(distinct) <= _FEW_VALUES and labelled.all():
        cuts = list(range(1, len(distinct)))
    else:
        cuts = _cuts(np.bincount(ranks).astype(float), labelled, least_fit=1)
    name = quoted(column)
    edges = [table.scale(column).text(value) for value in distinct[cuts].tolist()]
    texts = [f"with a value in {name}"]
    if edges:
        between = (f"with {name} from {low} to under {high}" for low, high in pairwise(edges))
        texts = [f"with {name} < {edges[0]}", *between, f"with {name} ≥ {edges[-1]}"]
    places = np.where(has_value, distinct[cuts].searchsorted(values, side="right"), len(texts))
    return _review(places, [*texts, f"with no {name}"], is_labelled, unscored=len(texts))


def _by_values(table: Table, column: str, is_labelled: Mask) -> Review:
    classes = classes_of(table, column)
    name = quoted(column)
    places = np.where(classes.codes < 0, len(classes.names), classes.codes).astype(np.intp)
    texts = [*(f"with {name} = {value}" for value in classes.names), f"with no {name}"]

    named = [place for place, value in enumerate(classes.names) if _IS_AUDIT.search(words(value))]
    yes = classes.names[0] if len(classes.names) == 1 else classes.known_positive
    if len(named) == 1:
        sample = places == named[0]
        unreviewed = (np.bincount(places, is_labelled) == 0)[places]
    elif yes and _IS_AUDIT.search(words(column)):
        sample = places == classes.find(yes)
        unreviewed = ~is_labelled
    else:
        return _review(places, texts, is_labelled)
    if not unreviewed.any() or is_labelled[sample].mean() < 1 / _TIMES_AS_OFTEN:
        return _review(places, texts, is_labelled)  # it marks all the rows that the audit drew from
    drawn = int(places[sample][0])
    texts[drawn] += " or never reviewed"
    return _review(np.where(unreviewed, drawn, places), texts, is_labelled, marks=True)


def review_of(table: Table, column: str, is_labelled: Mask) -> Review:
    is_score = table.looks_numeric(column) and table.column(column).nunique() > 2
    return (_by_ranges if is_score else _by_values)(table, column, is_labelled)


def with_audit_weights(table: Table, roles: "Roles", labels: Labels) -> tuple[Table, "Roles"]:
    """Each labelled row stands for the unlabelled ones that had the same chance of a review."""
    if not roles.audit:
        return table, roles
    if roles.count or roles.weight not in (None, AUDIT_WEIGHT):
        raise InputError("An audit gives the rows their weights, so it cannot go with a count or a weight.")
    column = table.real_name(roles.audit)
    is_constant = table.column(column).nunique(dropna=False) < 2
    if column == roles.label or (is_constant and not labels.known.all()):
        raise InputError(
            f"{quoted(column)} cannot say which rows were flagged. Name the score or the column that does."
        )
    review = review_of(table, column, labels.known)
    review.check()
    if roles.weight is None and not labels.known.all():
        note = Note("audit", f"{review.text} Each labelled row is weighted up to stand for the rest.")
        table = replace(table, notes=(*table.notes, note))
    weights = np.where(labels.known, review.weights, np.nan)
    return table.with_numbers({AUDIT_WEIGHT: weights}), replace(roles, audit=column, weight=AUDIT_WEIGHT)
