"""The headings of a table of features."""

from dataclasses import replace
from functools import partial

from rarity_core.data.columns import ColumnKind, is_date, kind_of
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.heading import UNUSED, Choice, Heading, Kind
from rarity_core.ui.data.headings.of_label import label_choices, label_heading
from rarity_core.ui.data.headings.of_roles import ROLE_NAMES

NUMBER = "Feature: number"
CATEGORY = "Feature: category"
GROUP = ROLE_NAMES["group"]
DATE = ROLE_NAMES["date"]
_HINTS = {
    NUMBER: "A measurement that the models learn from.",
    CATEGORY: "Words or codes that the models learn from. Their order means nothing.",
    GROUP: "Rows with the same value stay together, so that no patient is both trained and tested on.",
    DATE: "Each fold then trains on earlier rows and is tested on later ones, as a model in use would be.",
    UNUSED: "The column stays in the table, and has no effect.",
}
_UNASKED: dict[ColumnKind, str] = {"number": NUMBER, "category": CATEGORY, "identifier": UNUSED, "constant": UNUSED}
_KINDS: dict[str, Kind] = {NUMBER: "feature", CATEGORY: "feature", GROUP: "other", DATE: "other", UNUSED: "unused"}


def _unasked_roles(draft: Draft) -> dict[str, str]:
    """What each column is taken for, until the user says otherwise."""
    table = draft.opened.file_table()
    return draft.opened.cache(
        "unasked roles", draft.source, lambda: {name: _UNASKED[kind_of(table, name)] for name in table.frame.columns}
    )


def feature_roles(draft: Draft) -> dict[str, str]:
    """Of every column in the file but the label."""
    features = draft.features
    roles = _unasked_roles(draft) | dict.fromkeys(features.numeric, NUMBER)
    roles |= dict.fromkeys(features.categorical, CATEGORY)
    roles |= {name: UNUSED for name in features.drop if name in roles}
    roles |= {name: role for name, role in ((features.group, GROUP), (features.date, DATE)) if name}
    roles.pop(draft.columns.label, None)
    return roles


def _give_role(draft: Draft, column: str, role: str) -> None:
    """The project names a column only where it differs from what the column is taken for."""
    features = draft.features
    is_stated = role != _unasked_roles(draft)[column]

    def among(names: tuple[str, ...], own_role: str) -> tuple[str, ...]:
        others = tuple(name for name in names if name != column)
        return (*others, column) if role == own_role and is_stated else others

    def single(name: str | None, own_role: str) -> str | None:
        if role == own_role:
            return column
        return None if name == column else name

    date = single(features.date, DATE)
    draft.set_features(
        replace(
            features,
            drop=among(features.drop, UNUSED),
            numeric=among(features.numeric, NUMBER),
            categorical=among(features.categorical, CATEGORY),
            group=single(features.group, GROUP),
            date=date,
            gap=features.gap if date else None,
        )
    )


def feature_heading(draft: Draft, roles: dict[str, str], column: str) -> Heading:
    """`roles` are the `feature_roles`."""
    if column == draft.columns.label:
        return label_heading(draft)
    if column not in roles:  # a held-out score
        return Heading(UNUSED, "unused")
    rare = () if is_date(draft.opened.file_table(), column) else (DATE,)
    choices = [
        Choice(role, partial(_give_role, draft, column, role), role == roles[column], hint, is_rare=role in rare)
        for role, hint in _HINTS.items()
    ]
    return Heading(roles[column], _KINDS[roles[column]], (*label_choices(draft, column), *choices))
