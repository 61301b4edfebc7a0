"""Which column holds which class's score, as the headings say. A column's position never counts."""

import re
from collections.abc import Sequence

import numpy as np

from rarity_core.data.columns import words
from rarity_core.data.labels import classes_of, identity
from rarity_core.data.table import Table
from rarity_core.messages import InputError

MAX_CLASSES = 30
MAX_STAGES = 10
_OF_SCORES = re.compile(
    r"((p|pr|probs?|probas?|probability|probabilities|preds?|predicted|prediction|scores?|logits?|conf|confidence"
    r"|class|label|of|y)( |$))*"
)
_ROWS_LOOKED_AT = 10_000
_SUM_TOLERANCE = 0.02  # for probabilities that were rounded

Pattern = tuple[str, str]  # what a heading has before and after the class's name


def _patterns(heading: str, name: str) -> list[Pattern]:
    """The name is a whole part of the heading, so "p_cattle" is not for "cat", nor "p_10" or "p_1.5" for "1"."""
    heading = re.sub(r"(?<=\d)\.0+(?!\d)", "", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)).casefold()
    parts = re.split(r"[\s_.-]+(?=\D)|(?<=\D)[\s_.-]+(?=.)", identity(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    if name.startswith("-"):
        parts = [identity(name)]
    before = r"(?<!\d)(?<!\d\.)" if parts[0][:1].isdigit() else r"(?<![^\W_])"
    spelled = r"[\s_.-]*".join(map(re.escape, parts))
    found = re.finditer(rf"{before}{spelled}(?![^\W_]|\.\d)", heading)
    return [(heading[: match.start()], heading[match.end() :]) for match in found]


def _names_scores(pattern: Pattern) -> bool:
    return _OF_SCORES.fullmatch(words(" ".join(pattern))) is not None


def _add_up_to_one(table: Table, columns: Sequence[str]) -> bool:
    """Or to 100. Columns of 0 and 1 alone only spell out a label."""
    try:
        values = np.column_stack([table.numbers(column)[:_ROWS_LOOKED_AT] for column in columns])
    except InputError:
        return False
    values = values[np.isfinite(values).all(axis=1)]
    if not len(values) or (values < 0).any() or np.isin(values, (0, 1)).all():
        return False
    sums = values.sum(axis=1)
    return any(np.mean(np.abs(sums / whole - 1) <= _SUM_TOLERANCE) > 0.95 for whole in (1, 100))


def _families(table: Table, label: str, names: Sequence[str]) -> dict[Pattern, dict[str, str]]:
    """The columns whose headings differ only in the class that they name, in the order of the file."""
    families: dict[Pattern, dict[str, str]] = {}
    for column in table.frame.columns:
        matches = [(pattern, name) for name in names for pattern in _patterns(column, name)]
        if matches and column != label and table.looks_numeric(column):
            for pattern, name in matches:
                families.setdefault(pattern, {}).setdefault(name, column)
    return families


def _best_families(table: Table, label: str, names: Sequence[str]) -> list[dict[str, str]]:
    """Several are as good as each other if the file holds two models."""
    families = _families(table, label, names)
    of_scores: dict[str, list[str]] = {}
    for pattern, family in families.items():  # "p_cat" can stand beside "prob_Dog"
        if _names_scores(pattern):
            for name, column in family.items():
                of_scores.setdefault(name, []).append(column)
    mixed = {name: columns[0] for name, columns in of_scores.items() if len(columns) == 1}
    if len(mixed) > max(map(len, families.values()), default=0):
        return [mixed]
    merits = {
        pattern: (len(family), _add_up_to_one(table, list(family.values())), _names_scores(pattern))
        for pattern, family in families.items()
    }
    return [families[pattern] for pattern, merit in merits.items() if merit == max(merits.values())]


def _without_cases(table: Table, label: str, matched: dict[str, str]) -> dict[str, str]:
    """Further columns of the same model, for classes that no row has. With them the probabilities add up."""
    name, column = next(iter(matched.items()))
    before, after = _patterns(column, name)[0]
    form = re.compile(rf"{re.escape(before)}(.+){re.escape(after)}".replace(r"\ ", r"\ ?"), re.IGNORECASE)
    others = {
        found[1]: heading
        for heading in table.frame.columns
        if heading not in (label, *matched.values()) and (found := form.fullmatch(heading))
        if table.looks_numeric(heading)
    }
    if others and _add_up_to_one(table, [*matched.values(), *others.values()]):
        return others
    return {}


def matched_columns(table: Table, label: str) -> dict[str, str | None]:
    """Each class with its column, in the order of the file. Those for which no one column is clear come last."""
    classes = classes_of(table, label)
    best = _best_families(table, classes.column, classes.names) if len(classes.names) <= MAX_CLASSES else []
    if len(best) != 1:
        return dict.fromkeys(classes.names)
    matched = best[0]
    if len(matched) == len(classes.names):
        matched = matched | _without_cases(table, classes.column, matched)
    places = {column: place for place, column in enumerate(table.frame.columns)}
    in_order = dict(sorted(matched.items(), key=lambda pair: places[pair[1]]))
    return {**in_order, **{name: None for name in classes.names if name not in matched}}


def plain_class_scores(table: Table, label: str) -> tuple[tuple[str, str], ...]:
    """The classes and their columns, if the file plainly holds a probability for each of three or more."""
    try:
        matched = matched_columns(table, label)
    except InputError:
        return ()
    pairs = tuple((name, column) for name, column in matched.items() if column)
    is_whole = 2 < len(pairs) == len(matched) <= MAX_CLASSES
    return pairs if is_whole and _add_up_to_one(table, [column for _, column in pairs]) else ()
