"""The classes in a label column, and which of them is positive."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.table import Table, folded
from rarity_core.messages import InputError, Note, joined, listed, quoted

MAX_CLASSES = 1_000
YES = frozenset({"1", "true", "t", "yes", "y", "positive", "pos", "ja", "oui", "sí", "si", "sim", "evet"})
NO = frozenset({"0", "false", "f", "no", "n", "negative", "neg", "nein", "nee", "non", "não", "hayir"})
WELL = {"absent", "alive", "benign", "control", "good", "healthy", "normal", "survived", "well"}  # these lose a tie
_UNSURE = re.compile(
    r"[-–—?.]+|#?n[/.]?a|nan|null|<na>|nd|nk|tb[cd]|missing|pending|awaited|awaiting.*|open|invalid|refused|declined"
    r"|unk|unknown|unclear|uncertain|unsure|unlabell?ed|unreviewed|untested|unverified|undetermined|indeterminate"
    r"|inconclusive|equivocal|(in|under) (review|investigation)|(do not|don.?t) know|no (answer|data|result)"
    r"|not (yet )?(done|known|measured|tested|assessed|available|applicable|recorded|reported|reviewed|evaluable)"
    r"|lost( to f.*)?|ltfu|withdrawn|non.?diagnostic|(insufficient|inadequate) (sample|material|tissue|specimen)"
    r"|unbekannt|unklar|ausstehend|inconnue?|en attente|desconocid[oa]|pendiente|desconhecid[oa]|onbekend|bilinmiyor"
)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type Latin letters

Positive = str | tuple[str, ...]  # one class, or several


def positive_text(positive: Positive | None) -> str:
    if positive is None or isinstance(positive, str):
        return positive or ""
    return " or ".join(filter(None, (", ".join(positive[:-1]), positive[-1])))


def spelling(value: object) -> str:
    """A label as a user would write it: 1, not 1.0."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else " ".join(str(value).split())


def identity(value: object) -> str:
    """What the spellings of one class share. Case, width, spaces, a full stop and a number's form do not count."""
    text = spelling(value).translate(_FULL_WIDTH)
    try:
        number = Decimal(text)
        if number.is_finite() and abs(number.adjusted()) < 25:
            return f"{(number + 0).normalize():f}"
    except InvalidOperation:
        pass
    return folded(text[:-1] if text.endswith(".") and text[-2:-1].isalpha() else text)


def is_unsure(value: object) -> bool:
    """Whether a label only says that the class is not known."""
    return _UNSURE.fullmatch(identity(value).replace("_", " ")) is not None


def _side(key: str) -> frozenset[str] | None:
    return next((side for side in (YES, NO) if key in side), None)


def _is_yes_or_no(keys: list[str]) -> bool:
    """Beside other letters or grades, "Y" and "1" are two more of those."""
    others = [key for key in keys if not _side(key)]
    has_both = YES.intersection(keys) and NO.intersection(keys)
    return bool(has_both) and not any(re.fullmatch("[a-z2-7]", key) for key in others)


@dataclass(frozen=True, eq=False)
class Classes:
    """The distinct values of a column. `codes` gives each row's place in `names`, or -1 where it is missing."""

    column: str
    names: tuple[str, ...]
    codes: NDArray[np.int16]
    merged: tuple[tuple[str, str], ...] = ()  # a spelling such as "Y", and the class that it counts as, such as "Yes"
    row_sizes: NDArray[np.float64] | None = None  # if the rows are pools

    def sizes(self, counts: NDArray[np.float64] | None = None) -> NDArray[np.float64]:
        weights = self.row_sizes if counts is None else np.nan_to_num(counts)
        return np.bincount(self.codes + 1, weights, len(self.names) + 1)[1:].astype(float)

    def find(self, value: object) -> int | None:
        identities = [identity(name) for name in self.names]
        wanted = identity(value)
        if wanted in identities:
            return identities.index(wanted)
        if _side(wanted) and _is_yes_or_no(identities):
            return next(place for place, key in enumerate(identities) if _side(key) == _side(wanted))
        return None

    @property
    def known_positive(self) -> str | None:
        """The positive class of a pair that needs no choice, such as yes and no."""
        return _yes_of_pair(self.names)

    def proposed_positive(self, counts: NDArray[np.float64] | None = None) -> str:
        """The rarer class, unless a pair says otherwise or that class only stands for not knowing."""
        sizes = dict(zip(self.names, self.sizes(counts), strict=True))
        sure = [name for name in sizes if not is_unsure(name) and (sizes[name] > 1 or len(sizes) == 2)]
        paired = _yes_of_pair(sure) or _yes_of_pair([name for name in sure if not re.fullmatch("9+", name)])
        return paired or min(sizes, key=lambda name: (name not in sure, sizes[name], identity(name) in WELL))


def _yes_of_pair(names: Sequence[str]) -> str | None:
    keys = [identity(name) for name in names]
    if len(keys) == 2 and (_is_yes_or_no(keys) or set(keys) == {"-1", "1"}):
        return names[0] if keys[0] in YES else names[1]
    return None


def classes_of(table: Table, column: str) -> Classes:
    column = table.real_name(column)
    return table.cache("classes", column, lambda: _classes_in(table, column), keep=4)


def _classes_in(table: Table, column: str) -> Classes:
    codes, values = pd.factorize(table.column(column))
    if len(values) > MAX_CLASSES:
        raise InputError(
            f"Column {quoted(column)} has {len(values):,} different values, such as {listed(values, 3)}. "
            f"Choose a column that holds classes (at most {MAX_CLASSES:,})."
        )
    spellings = [spelling(value) for value in values.tolist()]
    identities = [identity(text) for text in spellings]
    uses = np.bincount(codes + 1, minlength=len(values) + 1)[1:]
    is_yes_or_no = _is_yes_or_no(identities)
    meanings = [(is_yes_or_no and _side(key)) or key for key in identities]
    commonest: dict[object, str] = {}
    for place in sorted(range(len(values)), key=lambda place: (-uses[place], spellings[place])):
        commonest.setdefault(meanings[place], spellings[place])
    names = sorted(commonest.values(), key=identity)
    places = {name: place for place, name in enumerate(names)}
    own_names = [commonest[meaning] for meaning in meanings]
    recode = np.array([*(places[name] for name in own_names), -1], dtype=np.int16)
    merged = [(text, name) for text, name in zip(spellings, own_names, strict=True) if identity(text) != identity(name)]
    return Classes(
        column, tuple(names), recode[codes], tuple(sorted(merged)), table.pools.sizes if table.pools else None
    )


@dataclass(frozen=True, eq=False)
class Labels:
    """A label column with its positive class chosen. `also` holds any further ones, such as later stages."""

    classes: Classes
    code: int
    also: tuple[int, ...] = ()

    @property
    def positives(self) -> list[str]:
        return [self.classes.names[code] for code in (self.code, *self.also)]

    @property
    def chosen(self) -> Positive:
        """As a project holds it."""
        return tuple(self.positives) if self.also else self.positives[0]

    @property
    def positive(self) -> str:
        return positive_text(self.chosen)

    @property
    def negative(self) -> str:
        others = [name for name in self.classes.names if name not in self.positives]
        if len(others) == 1 or (self.also and len(others) <= 4):
            return positive_text(tuple(others))
        return "any other" if self.also else f"not {self.positive}"

    @property
    def known(self) -> NDArray[np.bool_]:
        return self.classes.codes >= 0

    @property
    def is_positive(self) -> NDArray[np.bool_]:
        return np.isin(self.classes.codes, (self.code, *self.also)) if self.also else self.classes.codes == self.code

    def positive_among(self, predicted: Classes) -> str | None:
        """What another column calls the positive class, or None if it does not hold predicted classes."""
        if not self.also and predicted.names and all(self.classes.find(name) is not None for name in predicted.names):
            return self.positive
        return predicted.known_positive

    @property
    def notes(self) -> tuple[Note, ...]:
        classes = self.classes
        column = quoted(classes.column)
        notes = []
        if classes.merged:
            pairs = joined([f"{quoted(text)} counts as {quoted(name)}" for text, name in classes.merged], 8)
            notes.append(Note("merged_spellings", f"In column {column}, {pairs}."))
        if len(classes.names) > 2:
            others = [name for name in classes.names if name not in self.positives]
            text = (
                f"Column {column} has {len(classes.names)} classes: "
                f"{listed(self.positives)} {'are' if self.also else 'is'} set against the rest ({listed(others)})."
            )
            notes.append(Note("one_against_rest", text))
        return tuple(notes)


def require_two(classes: Classes) -> Classes:
    if len(classes.names) < 2:
        found = f"only one class, {listed(classes.names)}" if classes.names else "no values"
        raise InputError(
            f"The label column {quoted(classes.column)} holds {found}. "
            "Both positive and negative rows are needed: choose another column, or add the other class."
        )
    return classes


def with_reading_notes(error: InputError, table: Table, column: str) -> InputError:
    """Adds how a column was read, since a dash that counts as missing can be why a class has no rows."""
    remarks = [note.text for note in table.notes_on([column])]
    return InputError(" ".join([str(error), *remarks]), *error.ways_out)


def labels_of(table: Table, column: str, positive: object = None) -> Labels:
    try:
        classes = require_two(classes_of(table, column))
    except InputError as error:
        raise with_reading_notes(error, table, column) from None
    wanted = positive if isinstance(positive, tuple) and positive else (positive,)
    first, *others = dict.fromkeys(_code(table, classes, each) for each in wanted)
    if len(others) + 1 == len(classes.names):
        raise InputError(f"Every class of {quoted(column)} is chosen as positive. Leave at least one as negative.")
    return Labels(classes, first, tuple(others))


def _code(table: Table, classes: Classes, positive: object) -> int:
    column = classes.column
    chosen = classes.known_positive if positive is None else positive
    code = None if chosen is None else classes.find(chosen)
    if code is None and isinstance(numbers := table.text_as_numbers.get(classes.column), np.ndarray):
        # A labelled outcome of a statistical file also answers to its code.
        values, firsts = np.unique(numbers, return_index=True)
        found = (
            int(classes.codes[row])
            for value, row in zip(values.tolist(), firsts, strict=True)
            if identity(value) == identity(chosen)
        )
        code = next(found, None)
    if code is None:
        problem = "" if chosen is None else f"No row has the label {quoted(chosen)}. "
        raise InputError(
            f"{problem}Say which class of {quoted(column)} is positive: {listed(classes.names, 20)}.",
            "positive",
        )
    return code


def score_values(table: Table, column: str, labels: Labels) -> NDArray[np.float64]:
    """A column's numbers. Predicted classes in words become 1 for the positive class and 0 for the others."""
    if not table.looks_numeric(column) and table.column(column).nunique() <= 10 * len(labels.classes.names):
        predicted = classes_of(table, column)
        positive = labels.positive_among(predicted)
        if positive is not None:
            return np.where(predicted.codes < 0, np.nan, predicted.codes == predicted.find(positive))
    return table.numbers(column)
