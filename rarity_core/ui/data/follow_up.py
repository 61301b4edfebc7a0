"""What a column of follow-up time needs beside it: the censoring, a unit and a horizon."""

import re
from dataclasses import replace
from functools import partial

import streamlit as st

from rarity_core.data.columns import is_date, words
from rarity_core.data.follow_up.clock import DAYS_IN, TIME_UNITS, TimeUnit
from rarity_core.data.follow_up.cohort import Cohort
from rarity_core.data.follow_up.outcomes import follow_up_of, proposed_horizon, unit_of
from rarity_core.data.labels import Classes, labels_of
from rarity_core.messages import InputError, quoted
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import widgets
from rarity_core.ui.parts.dates import ask_date_order

_PLAINLY_CENSORED = re.compile(r"\bcensor|^(alive|living|no event|event free|lost( to follow ?up)?|withdr[ae]wn?)$")


def _settle_censored(draft: Draft, classes: Classes, others: list[str]) -> list[str]:
    """Those chosen that the label still has. Until the user chooses, those whose words plainly say so."""
    stated = draft.columns.censored
    named = [stated] if isinstance(stated, str) else stated or ()
    places = [classes.find(value) for value in named]
    chosen = [name for name in others if classes.names.index(name) in places]
    if named and len(chosen) == len(named):
        return chosen
    if len(others) < 2:
        draft.opened.set("columns.censored", None)
        return others
    if not chosen and stated != ():
        chosen = [name for name in others if _PLAINLY_CENSORED.search(words(name))]
    draft.opened.set("columns.censored", tuple(chosen))
    return chosen


def _propose_horizon(draft: Draft) -> None:
    table = draft.kept_rows()
    labels = labels_of(table, draft.columns.label, draft.columns.positive)
    found = follow_up_of(table, replace(draft.columns, horizon=1.0), labels)  # any horizon gives the same times
    assert found
    times = found.times[found.has_time]
    cohort = Cohort(times, found.endings[found.has_time], 0, times, found.has_time)
    draft.opened.set("columns.horizon", proposed_horizon(cohort, found.unit))


def _set_unit(draft: Draft, unit: TimeUnit | None) -> None:
    """Between two dates the unit changes the numbers, so the horizon is put into it too."""
    before, horizon = unit_of(draft.columns), draft.columns.horizon
    draft.opened.set("columns.time_unit", unit)
    if draft.columns.time_start and before and unit and horizon:
        draft.opened.set("columns.horizon", float(f"{horizon * DAYS_IN[before] / DAYS_IN[unit]:.3g}"))


def _choose_censored(draft: Draft, others: list[str], chosen: list[str]) -> None:
    def change(new: list[str]) -> None:
        draft.opened.set("columns.censored", tuple(new))

    st.multiselect(
        "Censored means",
        others,
        select_all=False,
        placeholder="Choose",
        help="The label's values for a follow-up that ended without any event, such as alive at the last visit. "
        "Every other value is a competing event, after which the event cannot happen.",
        **widgets.bound(f"censored-{draft.opened.key}-{hash(tuple(others))}", chosen, change),
    )


def _choose_unit(draft: Draft) -> None:
    st.selectbox(
        "Unit of time",
        TIME_UNITS,
        None,
        placeholder="Not stated",
        help="Of the follow-up time and the horizon.",
        **widgets.bound(f"time-unit-{draft.opened.key}", unit_of(draft.columns), partial(_set_unit, draft)),
    )


def _choose_horizon(draft: Draft) -> None:
    st.number_input(
        "Horizon",
        value=None,
        step=1.0,
        format="%g",
        help="The time by which an event counts. The first is only a proposal: choose the one that your question "
        "calls for. You can also drag it on the Threshold page.",
        **widgets.editing(draft.opened, "columns.horizon"),
    )


def choose_follow_up(draft: Draft) -> None:
    """Nothing without a column of time."""
    time = draft.columns.time
    if time is None:
        return
    table = draft.opened.file_table()
    labels = labels_of(table, draft.columns.label, draft.columns.positive)
    others = [name for name in labels.classes.names if name not in labels.positives]
    censored = _settle_censored(draft, labels.classes, others)
    problem = None  # it is told after the boxes, which may be its cure
    if not censored:
        problem = InputError('Under "Censored means", choose the value for a follow-up that ended without any event.')
    elif is_date(table, time) and not draft.columns.time_start:
        problem = InputError(
            f'{quoted(time)} holds dates. On the heading of the earlier date, choose "Start of follow-up".'
        )
    elif draft.columns.horizon is None:
        try:
            _propose_horizon(draft)
        except InputError as error:
            problem = error
    boxes = []
    if len(others) > 1:
        boxes.append(partial(_choose_censored, draft, others, censored))
    boxes += [partial(_choose_unit, draft), partial(_choose_horizon, draft)]
    for box, column in zip(boxes, st.columns(len(boxes), width=300 * len(boxes)), strict=True):
        with column:
            box()
    if draft.columns.time_start:
        ask_date_order(draft, time, "follow-up")
    if problem:
        raise problem
