"""The optional roles on a heading: patient or group, amount, date, and those of the other studies."""

from functools import partial

from rarity_core.data.columns import is_date, is_identifier
from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.project.risk_models import with_stated_risks
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.heading import UNUSED, Choice

ROLE_NAMES = {
    "group": "Patient or group",
    "amount": "Amount",
    "date": "Date",
    "time": "Follow-up time",
    "time_start": "Start of follow-up",
    "reader": "Reader",
    "segment": "Segment",
    "weight": "Sampling weight",
    "count": "Count of cases",
    "run": "Fold or seed",
    "audit": "Chose the rows to review",
}
_HINTS = {
    "group": "Rows with the same value, such as a patient's visits, belong together. Every interval allows for that.",
    "amount": "What a miss loses, such as a payment's value. Costs and savings are then in money.",
    "date": "When each row occurred. The Validate page then shows the results by day, week or month.",
    "time": "The time until the event or the last contact, or its date. Results are then at a time such as five years.",
    "time_start": "Such as the date of the test. Follow-up runs from this date.",
    "reader": "Who rated the case, if several did. Every interval then allows for other readers too.",
    "segment": "Such as a country or an age band. Each gets its own threshold, and limits apply to the total.",
    "weight": "How many cases a sampled row stands for, as when only one negative in ten was kept.",
    "count": "Only for summarised data, where one row stands for several cases.",
    "run": "For predictions from several folds or seeds. The Validate page then shows their spread.",
    "audit": "If only the rows that this column flagged, and a random audit of the others, have labels.",
}
_CLASHES = {
    "amount": ("count",),
    "date": ("time",),
    "time": ("count", "audit", "segment"),
    "reader": ("segment",),
    "segment": ("time", "reader", "audit"),
    "weight": ("count", "audit"),
    "count": ("time", "weight", "amount", "audit"),
    "audit": ("count", "weight"),
}
_PER_GROUP = {None: "Each row", "highest": "Each group: its most suspect score", "mean": "Each group: its mean score"}


def roles_of(draft: Draft, column: str) -> list[str]:
    """Its optional roles, by their fields in `Roles`."""
    held = [role for role in (*OPTIONAL_ROLES, "audit") if getattr(draft.columns, role) == column]
    return ["run", *held] if column in draft.columns.run else held


def release(draft: Draft, column: str) -> None:
    """Take every role from a column."""
    for role in OPTIONAL_ROLES:
        if getattr(draft.columns, role) == column:
            draft.set_role(role, None)
    if draft.columns.audit == column:
        draft.opened.set("columns.audit", None)
    draft.opened.set("columns.run", tuple(name for name in draft.columns.run if name != column))
    set_risk(draft, column, False)
    draft.set_scores([name for name in draft.columns.scores if name != column])


def set_risk(draft: Draft, column: str, is_risk: bool) -> None:
    if is_risk != (column in draft.columns.risks):
        scores = draft.columns.scores
        others = [name for name in draft.columns.risks if name != column]
        draft.opened.project = with_stated_risks(draft.opened.project, [*others, column] if is_risk else others)
        draft.opened.set("columns.scores", scores)


def _give_role(draft: Draft, column: str, role: str) -> None:
    if role in roles_of(draft, column):
        return
    release(draft, column)
    if role == "run":
        draft.set_run([*draft.columns.run, column])
    else:
        draft.set_role(role, column)


def _obstacle(draft: Draft, column: str, role: str) -> str:
    """A role that another column has, and that this one cannot go with."""
    if role == "segment" and draft.columns.decides_classes:
        return "It cannot go with a decision among all the classes."
    for other in _CLASHES.get(role, ()):
        if getattr(draft.columns, other) not in (None, column):
            return f'It cannot go with "{ROLE_NAMES[other]}", which another column has.'
    return ""


def _suited_roles(draft: Draft, column: str) -> dict[str, bool]:
    """The roles that this column could have, each with whether it is a likely one."""
    table = draft.opened.file_table()
    columns = draft.columns
    is_number = table.looks_numeric(column)
    has_dates = is_date(table, column)
    suited = {"group": not has_dates and (not is_number or is_identifier(table, column))}
    if is_number:
        suited["amount"] = False
    suited["date"] = has_dates
    if is_number or has_dates:
        suited["time"] = False
    if columns.time not in (None, column):
        suited["time_start"] = has_dates
    if columns.group not in (None, column):
        suited["reader"] = False
    suited["segment"] = False
    if is_number:
        suited |= {"weight": False, "count": False}
    return suited | {"run": False}


def role_choices(draft: Draft, column: str, among: tuple[str, ...] = (*OPTIONAL_ROLES, "run")) -> list[Choice]:
    if column not in draft.opened.file_table().frame.columns:
        return []
    held = roles_of(draft, column)
    suited = _suited_roles(draft, column)
    choices = []
    for role in ROLE_NAMES:
        if role not in among or (role not in suited and role not in held):
            continue
        obstacle = "" if role in held else _obstacle(draft, column, role)
        act = None if obstacle else partial(_give_role, draft, column, role)
        choices.append(
            Choice(ROLE_NAMES[role], act, role in held, obstacle or _HINTS[role], is_rare=not suited.get(role))
        )
    return choices


def unused_choice(draft: Draft, column: str, is_on: bool) -> Choice:
    return Choice(UNUSED, partial(release, draft, column), is_on, "The column stays in the table, and has no effect.")


def audit_choices(draft: Draft, column: str) -> list[Choice]:
    """Only where some rows have no label. The column keeps its other role, since it is often the score."""
    table = draft.opened.file_table()
    label = draft.columns.label
    is_on = draft.columns.audit == column
    has_gaps = draft.opened.cache("label has gaps", (table, label), lambda: table.column(label).isna().any())
    if column not in table.frame.columns or not (is_on or has_gaps):
        return []
    obstacle = "" if is_on else _obstacle(draft, "", "audit")
    act = None if obstacle else partial(draft.opened.set, "columns.audit", None if is_on else column)
    return [Choice(ROLE_NAMES["audit"], act, is_on, obstacle or _HINTS["audit"], is_switch=True, is_rare=True)]


def per_group_choices(draft: Draft) -> list[Choice]:
    hint = "With one result for each group, a group is positive if any of its rows is."
    now = draft.opened.project.per_group
    return [
        Choice(text, partial(draft.opened.set, "per_group", way), way == now, hint, section="One result for")
        for way, text in _PER_GROUP.items()
    ]
