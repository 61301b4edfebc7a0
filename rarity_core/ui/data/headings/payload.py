"""What the browser is sent: a page of columns with their first rows, and never the whole table."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.data.labels import Positive, classes_of
from rarity_core.data.scores import OPTIONAL_ROLES, Roles
from rarity_core.data.table import Table, folded
from rarity_core.messages import InputError
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.heading import Action, Card, Choice, Heading
from rarity_core.ui.data.headings.pictures import Picture, drawn_rows, picture_of
from rarity_core.ui.data.label import class_sizes

ROWS_SHOWN = 50
COLUMNS_SHOWN = 30
_LONGEST_CELL = 200
_CLASSES_SHOWN = 3

Contrast = tuple[str, Positive | None]  # a label, and the class that is set against the rest


def _no_contrast(column: str) -> None:
    return None


@dataclass(frozen=True)
class Headings:
    """How a study describes the columns. `first` are those in use, and `computed` are scores that are in no file."""

    of: Callable[[str], Heading] | None = None
    first: Sequence[str] = ()
    computed: Sequence[str] = ()
    cards: Sequence[Card] = ()
    contrast: Callable[[str], Contrast | None] = _no_contrast  # by which a column's picture is split


def columns_in_use(draft: Draft) -> list[str]:
    """Of a table of scores."""
    columns = draft.columns
    paired = [name for pair in columns.label_scores for name in pair]
    scores = dict(columns.class_scores).values() or columns.scores
    others = [getattr(columns, role) for role in (*OPTIONAL_ROLES, "audit")]
    return [name for name in (*paired, columns.label, *scores, *others, *columns.run) if name]


def ordered(table: Table, headings: Headings) -> list[str]:
    """The columns with a question come first, after the label, and then the others in use."""
    known = dict.fromkeys((*table.frame.columns, *headings.computed))
    asked = [card.column for card in headings.cards if card.is_question]
    return [name for name in dict.fromkeys((*headings.first[:1], *asked, *headings.first, *known)) if name in known]


def matching(names: Iterable[str], search: str) -> list[str]:
    """A column with exactly this name comes first."""
    wanted = folded(search)
    if not wanted:
        return list(names)
    return sorted((name for name in names if wanted in folded(name)), key=lambda name: folded(name) != wanted)


def _narrowed(table: Table, names: Sequence[str]) -> Table:
    return replace(
        table,
        frame=table.frame[list(names)],
        text_as_numbers={name: table.text_as_numbers[name] for name in names if name in table.text_as_numbers},
        written={name: table.written[name] for name in names if name in table.written},
    )


def _cell_text(value: Any) -> str:
    """With all its digits."""
    if pd.isna(value):
        return ""
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"


def _computed_cells(draft: Draft, column: str, rows: pd.Index) -> list[str]:
    """Only of a score in use, and only while a row of the analysis is a row of the file."""
    try:
        is_known = column in draft.columns.scores and not draft.opened.project.per_group
        values = draft.opened.table().column(column).iloc[:ROWS_SHOWN] if is_known else pd.Series()
    except InputError:
        values = pd.Series()
    found = values.dropna().to_dict()
    return [f"{found[row]:.6g}" if row in found else "" for row in rows]


def _label_picture(draft: Draft, table: Table, label: str, positive: Positive | None) -> Picture | None:
    """Its classes with their sizes, which is also the key to the other pictures' colours."""
    try:
        classes = classes_of(table, label)
    except InputError:
        return None
    sizes = class_sizes(draft, classes)
    positives = (positive,) if isinstance(positive, str) else positive or ()
    names = sorted(classes.names, key=lambda name: name not in positives)
    shown = names if len(names) <= _CLASSES_SHOWN else names[: _CLASSES_SHOWN - 1]
    lines = [{"name": name[:_LONGEST_CELL], "size": sizes[name], "isPositive": name in positives} for name in shown]
    return {"classes": lines, "more": len(names) - len(shown)}


def _picture(draft: Draft, table: Table, name: str, contrast: Contrast | None) -> Picture:
    """Each is drawn once, and kept until the rows or their classes change."""
    label, positive = contrast or ("", None)
    roles = Roles(label, (), positive, count=draft.columns.count, weight=draft.columns.weight)

    def draw() -> Picture:
        if name == label and (of_label := _label_picture(draft, table, label, positive)):
            return of_label
        drawn = draft.opened.cache("drawn rows", (table, roles), lambda: drawn_rows(table, roles))
        return picture_of(_narrowed(table, [name]), name, drawn)

    return draft.opened.cache("picture", (table, roles, name), draw, keep=2 * COLUMNS_SHOWN)


def _offer(choices: Iterable[Choice], about: str, offered: dict[tuple[str, str], Action]) -> list[dict[str, Any]]:
    sent = []
    for choice in choices:
        if choice.act:
            offered[about, choice.text] = choice.act
        flags = {"isOn": choice.is_on, "isSwitch": choice.is_switch, "isRare": choice.is_rare}
        words = {"text": choice.text, "hint": choice.hint, "section": choice.section}
        sent.append(words | flags | {"isBarred": choice.act is None})
    return sent


def table_payload(draft: Draft, table: Table, names: Sequence[str], headings: Headings) -> dict[str, Any]:
    """`names` are the columns in view. What the browser may ask for is left in `draft.offered`."""
    own = [name for name in names if name in table.frame.columns]
    cells = _narrowed(table, own).cells(np.arange(min(ROWS_SHOWN, len(table.frame))))
    offered: dict[tuple[str, str], Action] = {}
    columns = []
    for name in names:
        column: dict[str, Any] = {"name": name}
        if name in own:
            column["cells"] = list(map(_cell_text, cells[name].tolist()))
            column["picture"] = _picture(draft, table, name, headings.contrast(name))
        else:
            column |= {"cells": _computed_cells(draft, name, cells.index), "picture": {"words": "Computed"}}
        if headings.of:
            heading = headings.of(name)
            column |= {"role": heading.role, "kind": heading.kind, "remark": heading.remark}
            column["choices"] = _offer(heading.choices, name, offered)
        column["cards"] = [
            {"text": card.text, "isQuestion": card.is_question, "choices": _offer(card.choices, card.text, offered)}
            for card in headings.cards
            if card.column == name
        ]
        columns.append(column)
    draft.offered = offered
    return {"rows": list(map(str, cells.index)), "columns": columns}
