"""The rows of a decision among several classes: each one's true class, and the scores that decide."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.cache import Cache
from rarity_core.data.classes.matching import MAX_CLASSES, MAX_STAGES
from rarity_core.data.design.units import Floats, Units, sums_by
from rarity_core.data.labels import Classes, identity
from rarity_core.data.scores import Roles, ScoredTable, Scores
from rarity_core.messages import InputError, Note, conflict, counted, listed, quoted

Codes = NDArray[np.intp]
_CANNOT_GO_WITH = {
    "time": "follow-up time",
    "reader": "readers",
    "audit": "an audit",
    "amount": "amounts",
    "confidence_in": "a confidence in the predicted class",
}


@dataclass(frozen=True, eq=False)
class ClassRows:
    """`values` has a column for each class or, for stages, the one score as its only column."""

    names: tuple[str, ...]
    columns: tuple[str, ...]
    truth: Codes  # places in `names`
    values: Floats
    places: Codes  # of the rows in the table
    design: Scores  # the same rows, for their counts, weights and groups, and for the stages' score and its scale
    are_stages: bool = False
    rows_dropped: int = 0
    notes: tuple[Note, ...] = ()
    cache: Cache = field(default_factory=Cache)

    @property
    def units(self) -> Units:
        return self.design.units

    @cached_property
    def mass(self) -> Floats:
        return self.units.mass

    @cached_property
    def sizes(self) -> Floats:
        """The cases of each class."""
        return sums_by(self.truth, self.mass, len(self.names))

    @cached_property
    def highest(self) -> Floats:
        """Each row's highest score, before any weights."""
        return self.values.max(axis=1)

    def against_rest(self, code: int) -> Scores:
        """One class's own score, with that class as the positive one."""
        return replace(self.design, name=self.names[code], values=self.values[:, code], labels=self.truth == code)

    def code_of(self, name: str) -> int:
        identities = [identity(each) for each in self.names]
        if identity(name) not in identities:
            raise InputError(f"There is no class {quoted(name)}. The classes are {listed(self.names, MAX_CLASSES)}.")
        return identities.index(identity(name))


def classes_in_stage(classes: Classes, stage: str) -> list[int]:
    """A stage is a class, or several that are joined by "+", as in "F0+F1"."""
    parts = [stage] if classes.find(stage) is not None else stage.split("+")
    return [code for part in parts if (code := classes.find(part)) is not None]


def check_class_roles(roles: Roles) -> None:
    """All that can be refused before a row is read."""
    if roles.class_scores and roles.stages:
        raise InputError("Give a score for each class, or stages on one score, not both.")
    what = "Ordered stages" if roles.stages else "A score for each class"
    for role, words in _CANNOT_GO_WITH.items():
        if getattr(roles, role):
            raise conflict(what, words)
    names = roles.stages or [name for name, _ in roles.class_scores]
    if roles.stages and not 3 <= len(names) <= MAX_STAGES:
        raise InputError(f"Name from 3 to {MAX_STAGES} stages, not {len(names):,}. Two need only one threshold.")
    if not 2 <= len(names) <= MAX_CLASSES:
        raise InputError(f"Give a score for each of 2 to {MAX_CLASSES} classes, not {len(names):,}.")
    identities = list(map(identity, names))
    if twice := [name for name in names if identities.count(identity(name)) > 1]:
        raise InputError(f"The class {quoted(twice[0])} is named twice. Name each once.")
    if len(roles.scores) > 1 and roles.stages:
        raise InputError(f"Stages are cut on one score, and there are {len(roles.scores)}. Keep one.", "scores")
    if roles.lower and roles.class_scores:
        raise InputError("The highest of the classes' scores decides, so none can be lower-is-positive.")


def _true_codes(classes: Classes, members: dict[str, list[int]], roles: Roles) -> Codes:
    """Each row's place among the `members`, or -1 without a label."""
    places = np.full(len(classes.names) + 1, -1)
    for place, codes in enumerate(members.values()):
        for code in codes:
            if places[code] >= 0:
                raise InputError(f"The class {quoted(classes.names[code])} is named twice. Name each once.")
            places[code] = place
    if left := [name for code, name in enumerate(classes.names) if places[code] < 0]:
        lacks = "no place among the stages" if roles.stages else "no column of scores"
        unused = [name for name, codes in members.items() if not codes]
        spelling = f" No row has {listed(unused)}: check the spelling." if unused else ""
        raise InputError(
            f"In {quoted(classes.column)}, {listed(left)} {'has' if len(left) == 1 else 'have'} {lacks}.{spelling} "
            "Name every class, or leave out its rows.",
            {"where": f"{classes.column}!={left[0]}"},
        )
    return places[classes.codes]


def _members(classes: Classes, roles: Roles) -> dict[str, list[int]]:
    """The label's classes under each name, which is spelled as the label spells it."""
    members = {}
    for name in roles.stages or dict(roles.class_scores):
        codes = classes_in_stage(classes, name) if roles.stages else [classes.find(name)]
        own = classes.find(name)
        members[name if own is None else classes.names[own]] = [code for code in codes if code is not None]
    if len(members) < len(roles.stages or roles.class_scores):
        raise InputError(f"Two of the names stand for the same class of {quoted(classes.column)}. Name each once.")
    return members


def _class_columns(data: ScoredTable) -> tuple[str, ...]:
    roles = data.roles
    columns = tuple(data.table.real_name(column) for _, column in roles.class_scores)
    if twice := [column for column in columns if columns.count(column) > 1]:
        raise InputError(f"{quoted(twice[0])} is given for two classes. Each class needs its own column.")
    if taken := set(columns) & {roles.label, roles.count, roles.group, roles.weight, roles.date, *roles.run}:
        raise InputError(f"Column {quoted(min(taken))} has two roles. Give each column one.")
    if worded := [column for column in columns if data.table.scale(column).words]:
        raise InputError(f"{quoted(worded[0])} holds words. The classes' scores are compared, so they are numbers.")
    return columns


def class_rows(data: ScoredTable) -> ClassRows:
    """A row with a gap in its label or in any of its scores is left out."""
    roles = data.roles
    table = data.table
    design = data.scores[0]
    members = _members(data.labels.classes, roles)
    truth = _true_codes(data.labels.classes, members, roles)
    columns = (design.column,) if roles.stages else _class_columns(data)
    places = design.rows
    dropped = design.rows_dropped
    values = design.values[:, None]
    if roles.class_scores:
        values = np.empty((len(places), len(columns)), order="F")
        for code, column in enumerate(columns):
            values[:, code] = table.numbers(column)[places]
    if (has_gap := np.isnan(values).any(axis=1)).any():
        dropped += int(has_gap.sum() if design.counts is None else design.counts[has_gap].sum())
        places, values = places[~has_gap], values[~has_gap]
        design = design.among(np.isin(np.arange(len(truth)), places))
    if len(np.unique(truth[places])) < 2:
        raise InputError("Fewer than two classes have a row with a value in every column of scores. Fill the gaps.")
    notes = list(table.notes_on(columns))
    if dropped:
        notes.append(Note("rows_dropped", f"{counted(dropped, 'row')} left out for a missing label or score."))
    rows = ClassRows(tuple(members), columns, truth[places], values, places, design, bool(roles.stages), dropped)
    if empty := [name for name, size in zip(rows.names, rows.sizes, strict=True) if not size]:
        text = f"No row has the class {listed(empty)}. It can be decided, but it has no recall and no AUC."
        notes.append(Note("class_without_cases", text))
    return replace(rows, notes=tuple(notes))
