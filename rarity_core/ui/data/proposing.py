"""Filling in the columns of a draft. What the user has chosen stays, and the rest is proposed from the table."""

from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from rarity_core.data.labels import Positive
from rarity_core.data.markers import narrowed
from rarity_core.data.scores import OPTIONAL_ROLES, Roles
from rarity_core.data.table import folded
from rarity_core.evaluation.proposal import first_roles, propose_roles
from rarity_core.project.open_project import OpenProject
from rarity_core.project.tables.in_use import derived_names

NO_COLUMNS = Roles("", ())
EXCLUSIVE_ROLES = tuple(role for role in OPTIONAL_ROLES if role != "amount")  # only the amount can also be a score


def without_follow_up(roles: Roles) -> Roles:
    """Without the column of time, and all that describes it."""
    return replace(roles, time=None, time_start=None, horizon=None, censored=None, time_unit=None)


class Proposer:
    """It knows the user's own choices as whatever has changed in the columns since it last filled them in.

    A choice that the table cannot take now, as when its column has become the label, comes back with another label.
    """

    def __init__(self, columns: Roles) -> None:
        self._last = NO_COLUMNS
        self._labels: dict[str, Positive | None] = {}  # the user's labels and their positive classes, the latest last
        self._roles: dict[str, Any] = {}  # the user's other choices, by their fields in `Roles`
        self.note_choices(columns, all_are_chosen=bool(columns.label))

    def note_choices(self, columns: Roles, all_are_chosen: bool = False) -> None:
        for role, value in asdict(columns).items():
            if value == getattr(self._last, role) and not all_are_chosen:
                continue
            if role in ("label", "positive"):
                self._note_label(columns.label, columns.positive)
            else:
                self._roles[role] = value
        self._last = columns

    def _note_label(self, label: str, positive: Positive | None) -> None:
        self._labels.pop(label, None)
        self._labels[label] = positive

    def propose(self, opened: OpenProject, columns: Roles) -> None:
        """Put these into the project, without taking them for the user's choice."""
        opened.set("columns", columns)
        self._last = columns

    def follow_table(self, opened: OpenProject, may_change_label: bool = False) -> None:
        """After the table has changed. A label that has left it, and scores that have, are replaced."""
        self.note_choices(opened.project.columns)
        headings = opened.all_rows().frame.columns
        if may_change_label or opened.project.columns.label not in headings:
            own_labels = [label for label in self._labels if label in headings]
            self._start_from(opened, own_labels[-1] if own_labels else None)
        self.propose(opened, _usable(opened.project.columns, opened))
        if opened.project.columns.label and not opened.roles().scores:
            self._propose_scores(opened)

    def use_label(self, opened: OpenProject, label: str) -> None:
        self.note_choices(opened.project.columns)
        self._note_label(label, self._labels.get(label))
        self._start_from(opened, label)

    def use_positive(self, opened: OpenProject, positive: Positive) -> None:
        """Scores that were only proposed follow the class, since each class can have a column of its own."""
        opened.set("columns.positive", positive)
        self.note_choices(opened.project.columns)
        if positive and not self._roles.get("scores"):
            self._propose_scores(opened)

    def _start_from(self, opened: OpenProject, label: str | None) -> None:
        """The proposal for this label, or for the likeliest one, with the user's choices laid over it."""
        proposal = _proposal(opened, label, self._labels.get(label or ""))
        wanted = _usable(replace(proposal, **self._roles), opened)
        own = {role: getattr(wanted, role) for role in self._roles}
        if not wanted.scores:
            own.pop("scores", None)
        columns = replace(_giving_way(proposal, own), **own)
        self.propose(opened, replace(columns, scores=columns.scores or proposal.scores))

    def _propose_scores(self, opened: OpenProject) -> None:
        columns = opened.project.columns
        proposal = _proposal(opened, columns.label, columns.positive)
        self.propose(opened, replace(columns, scores=_giving_way(proposal, asdict(columns)).scores))


def _proposal(opened: OpenProject, label: str | None, positive: Positive | None) -> Roles:
    table = opened.file_table()

    def propose() -> Roles:
        part = narrowed(table, [label])
        return first_roles(part) if label is None else propose_roles(part, label, positive)

    return opened.cache("proposal", (opened.project.source, label, positive), propose, keep=4)


def _giving_way(proposal: Roles, own: dict[str, Any]) -> Roles:
    """Without what clashes with the user's own choices."""
    taken = {own.get(role) for role in EXCLUSIVE_ROLES}
    scores = tuple(name for name in proposal.scores if name not in taken)
    taken |= {own.get("amount"), *own.get("scores", ())}
    clashes: dict[str, Any] = {role: None for role in OPTIONAL_ROLES if getattr(proposal, role) in taken}
    if own.get("count"):
        clashes["amount"] = None
    if own.get("weight") or own.get("amount"):
        clashes["count"] = None
    run = tuple(name for name in proposal.run if name not in taken)
    return replace(proposal, scores=scores, run=run, **clashes)


def _usable(roles: Roles, opened: OpenProject) -> Roles:
    """Without the columns that have left the table, or that have become the label. The rest are spelt as it does."""
    project = opened.project
    known = [*opened.all_rows().frame.columns, *derived_names(project), *(score.name for score in project.held_out)]
    exact = set(known)
    usable = {folded(name): name for name in known}
    usable.pop(folded(roles.label), None)

    def spelt(name: str | None) -> str | None:
        if name is None or folded(name) not in usable:
            return None
        return name if name in exact else usable[folded(name)]

    def kept(names: Collection[str]) -> tuple[str, ...]:
        return tuple(filter(None, map(spelt, names)))

    single: dict[str, Any] = {role: spelt(getattr(roles, role)) for role in (*OPTIONAL_ROLES, "audit")}
    if single["time"] is None:
        roles = without_follow_up(roles)
        single["time_start"] = None
    confidence_in = tuple(pair for pair in roles.confidence_in if len(kept(pair)) == len(pair))
    return replace(
        roles,
        scores=kept(roles.scores),
        lower=kept(roles.lower),
        run=kept(roles.run),
        risks=kept(roles.risks),
        risks_in_percent=kept(roles.risks_in_percent),
        confidence_in=confidence_in,
        **single,
    )
