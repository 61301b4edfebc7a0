"""The optional roles: group, count, sampling weight, amount, date, follow-up time, segment, and fold or seed."""

from functools import partial

import numpy as np
import streamlit as st

from rarity_core.data.columns import is_date
from rarity_core.data.terms import times_amount_name
from rarity_core.messages import InputError
from rarity_core.project.edits import with_times_amount
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.segments import choose_bands, choose_smallest
from rarity_core.ui.parts import text, widgets

ROLE_NAMES = {
    "group": "Patient or group",
    "count": "Count column",
    "weight": "Sampling weight",
    "amount": "Amount",
    "date": "Date",
    "reader": "Reader",
    "segment": "Segment",
    "time": "Follow-up time",
    "time_start": "Follow-up started on",
}
_HINTS = {
    "group": "Rows with the same value, such as a patient's lesions or visits, are not independent. "
    "Every interval and test then allows for that.",
    "reader": "Who rated the case, if several did. Every interval and test then allows for other readers too.",
    "count": "Only for summarised data, where one row stands for several cases.",
    "weight": "How many cases a sampled row stands for, as when only one negative in ten was kept. "
    "Unlike counts, weights do not narrow the intervals.",
    "amount": "What a miss loses, such as a payment's value. Costs and savings are then in money.",
    "date": "When each row occurred. The Validate page then shows the results by day, week or month.",
    "segment": "Such as a country, a channel or an age band. Each gets its own threshold, and the rule and its limits "
    "apply to the total.",
    "time": "How long each patient was followed until the event or the last contact, or the date of that. "
    "The results are then those at a horizon, such as five years.",
}
_PER_GROUP = {None: "Each row", "highest": "Each group: most suspect", "mean": "Each group: mean score"}


def _is_barred(draft: Draft, role: str) -> bool:
    columns = draft.columns
    if getattr(columns, role):
        return False
    if columns.time and role in ("count", "date"):
        return True
    if role == "segment":
        return bool(columns.time or columns.reader or columns.audit or columns.decides_classes)
    if role == "reader":
        return bool(columns.segment)
    if role == "time":
        return bool(columns.count or columns.audit or columns.segment)
    if role == "count":
        return bool(columns.weight or columns.amount or columns.audit)
    if role == "weight" and columns.audit:
        return True
    return role in ("weight", "amount") and columns.count is not None


def _choose_role(draft: Draft, role: str) -> None:
    table = draft.opened.file_table()
    chosen = getattr(draft.columns, role)
    names = [name for name in table.frame.columns if name != draft.columns.label]
    if role == "date":
        names.sort(key=lambda name: not is_date(table, name))
    elif role == "time":
        names = [name for name in names if name == chosen or table.looks_numeric(name) or is_date(table, name)]
    elif role not in ("group", "reader", "segment"):
        names = [name for name in names if name == chosen or table.looks_numeric(name)]
    is_fixed = role == "count" and draft.source.classes is not None
    st.selectbox(
        ROLE_NAMES[role],
        [None, *names],
        format_func=lambda name: "None" if name is None else name,
        placeholder="None",
        help=_HINTS[role],
        disabled=is_fixed or _is_barred(draft, role),
        **widgets.bound(
            f"{role}-column-{draft.opened.key}",
            chosen and table.real_name(chosen),
            lambda new: draft.set_role(role, new),
        ),
    )


def _probabilities(draft: Draft) -> list[str]:
    """Among the scores, while these can be used."""
    try:
        rankings = draft.opened.analysis().rankings
    except InputError:
        return []
    products = set(map(times_amount_name, draft.opened.project.times_amount))
    found = []
    for scores in (ranking.scores for ranking in rankings):
        is_share = np.min(scores.values) >= 0 and np.max(scores.values) <= 1
        if is_share and not scores.lower and scores.column not in (*products, draft.columns.amount):
            found.append(scores.column)
    return found


def _choose_times_amount(draft: Draft) -> None:
    opened = draft.opened
    in_use = [name for name in opened.project.times_amount if times_amount_name(name) in draft.columns.scores]
    options = list(dict.fromkeys((*_probabilities(draft), *in_use)))

    def change(new: list[str]) -> None:
        draft.opened.project = with_times_amount(draft.opened.project, new)

    if options:
        st.multiselect(
            "Add score × amount, for",
            options,
            select_all=False,
            placeholder="No score",
            help="A probability times the amount is the expected loss. Reviewing by it can save more money.",
            **widgets.bound(f"times-amount-{opened.key}", in_use, change),
        )


def _choose_per_group(draft: Draft) -> None:
    st.selectbox(
        "One result for",
        list(_PER_GROUP),
        format_func=_PER_GROUP.__getitem__,
        placeholder=_PER_GROUP[None],
        help="A group gets the most suspect score of its rows, or their mean. It is positive if any of its rows is.",
        **widgets.editing(draft.opened, "per_group"),
    )


def _choose_run(draft: Draft) -> None:
    table = draft.opened.file_table()
    st.multiselect(
        "Fold or seed",
        [name for name in table.frame.columns if name != draft.columns.label],
        select_all=False,
        placeholder="None",
        help="For predictions from several folds or seeds. The Validate page then shows their spread. "
        "With its ID as the group, a case that is listed again counts once.",
        **widgets.bound(f"run-{draft.opened.key}", list(table.real_names(draft.columns.run)), draft.set_run),
    )


def _choose_audit(draft: Draft) -> None:
    table = draft.opened.file_table()
    chosen = draft.columns.audit
    st.selectbox(
        "Flagged for review by",
        [None, *(name for name in table.frame.columns if name != draft.columns.label)],
        format_func=lambda name: "None" if name is None else name,
        placeholder="None",
        help="If only flagged rows and a random audit of the others have labels: the score or the column that "
        "flagged them. The audit is then weighted up.",
        disabled=not chosen and bool(draft.columns.count or draft.columns.weight),
        **widgets.bound(
            f"audit-column-{draft.opened.key}",
            chosen and table.real_name(chosen),
            partial(draft.opened.set, "columns.audit"),
        ),
    )


def choose_roles(draft: Draft) -> None:
    columns = draft.columns
    boxes = [partial(_choose_role, draft, "group")]
    if columns.group:
        boxes.append(partial(_choose_per_group, draft))
    if columns.group or columns.reader:
        boxes.append(partial(_choose_role, draft, "reader"))
    boxes += [partial(_choose_role, draft, role) for role in ("time", "amount", "date", "weight", "count")]
    boxes += [partial(_choose_run, draft), partial(_choose_role, draft, "segment")]
    if columns.segment:
        if draft.opened.file_table().looks_numeric(columns.segment):
            boxes.append(partial(choose_bands, draft))
        boxes.append(partial(choose_smallest, draft))
    if columns.audit or draft.opened.file_table().column(columns.label).isna().any():
        boxes.append(partial(_choose_audit, draft))
    if columns.amount:
        boxes.append(partial(_choose_times_amount, draft))
    for start in range(0, len(boxes), 3):
        for box, column in zip(boxes[start:], st.columns(3), strict=False):
            with column:
                box()
    if columns.count or columns.weight or columns.amount:
        text.caption("A count column cannot go with a weight or an amount, since those belong to single cases.")
