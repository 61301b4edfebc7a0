"""From a table and its roles to each score's usable rows."""

from dataclasses import replace

import numpy as np

from rarity_core.data.design.audit import review_of, with_audit_weights
from rarity_core.data.design.runs import runs_of
from rarity_core.data.design.units import Audited
from rarity_core.data.follow_up.outcomes import FollowUp, follow_up_of
from rarity_core.data.labels import Labels, labels_of, score_values, with_reading_notes
from rarity_core.data.limits import check_name
from rarity_core.data.readers.study import as_read
from rarity_core.data.row_extras import RowExtras, row_extras
from rarity_core.data.scale import Computed
from rarity_core.data.scores import OPTIONAL_ROLES, Roles, ScoredTable, Scores, counts_of, with_real_names
from rarity_core.data.segments import segments_of
from rarity_core.data.table import Table
from rarity_core.data.time.dates import Times, times_of
from rarity_core.messages import InputError, conflict, listed, quoted


def usable_scores(
    table: Table, name: str, labels: Labels, lower: bool, extras: RowExtras, follow_up: FollowUp | None
) -> Scores:
    values = score_values(table, name, labels)
    scale = table.scale(name)
    if scale.is_held_out:
        scale = replace(scale, computed=Computed(values, lower))
    is_positive = follow_up.is_case if follow_up else labels.is_positive
    kept = (follow_up.has_time if follow_up else labels.known) & ~np.isnan(values)
    counts = extras.counts
    if extras.weights is not None:
        kept &= ~np.isnan(extras.weights)
    if counts is None:
        dropped = len(kept) - int(np.count_nonzero(kept))
    else:
        dropped = int(counts[~kept & ~np.isnan(counts)].sum()) + table.rows_among(np.isnan(counts))
        kept &= counts > 0
    if extras.weights is not None:
        kept &= extras.weights > 0
    followed = None
    if follow_up:
        kept, extras, followed = follow_up.weighed(kept, extras, values, name)
    if not kept.all():
        values = values[kept]
        is_positive = is_positive[kept]
        extras = extras.of_rows(kept)
    if is_positive.all() or not is_positive.any():
        absent = labels.negative if is_positive.any() else labels.positive
        where = f"Among the test rows ({table.part}), no" if table.part else "No"
        has_counts = table.pools.has_counts if table.pools else counts is not None
        error = InputError(
            f"{where} row with the label {quoted(absent)} has a value in {quoted(name)}"
            f"{' and a count above 0' if has_counts else ''}. Both classes are needed: choose another score."
        )
        raise with_reading_notes(error, table, name)
    return Scores(
        name=table.title(name),
        values=values,
        labels=is_positive,
        lower=lower,
        counts=extras.counts,
        kept=kept,
        rows_dropped=dropped,
        notes=table.notes_on([name]),
        groups=extras.groups,
        weights=extras.weights,
        amounts=extras.amounts,
        scale=scale,
        column=name,
        followed=followed,
        squares=extras.squares,
    )


def check_roles(table: Table, roles: Roles) -> None:
    others = [name for role in OPTIONAL_ROLES if (name := getattr(roles, role)) is not None]
    taken = [roles.label, *others, *roles.run, *(name for name in roles.scores if name != roles.amount)]
    if twice := [name for name in taken if taken.count(name) > 1]:
        raise InputError(f"Column {quoted(twice[0])} has two roles. Give each column one.")
    if strays := [name for name in roles.lower if name not in roles.scores]:
        raise InputError(f"{listed(strays)} is declared lower-is-positive but is not a score.", "scores")
    if roles.count and (roles.weight or roles.amount):
        raise InputError(
            "A count says that a row stands for several cases, so it cannot go with a weight or an amount."
        )
    studies = {"follow-up time": roles.time, "readers": roles.reader, "an audit": roles.audit}
    for study, given in (studies | {"a decision among several classes": roles.decides_classes}).items():
        if roles.segment and given:
            raise conflict("A threshold for each segment", study)
    for name in filter(None, (roles.count, roles.weight, roles.amount)):
        if any(note.code == "limits_ranked" for note in table.notes_on([name])):
            raise InputError(
                f'{quoted(name)} holds limits such as ">1000", which cannot be added up. Give its numbers.'
            )
    titles = [table.title(name) for name in roles.scores]
    for title in (*titles, table.title(roles.label)):
        check_name(title, "names")
    if same := [title for title in titles if titles.count(title) > 1]:
        raise InputError(f"Two scores are called {quoted(same[0])}. Give each its own display name.")


def require_calendar(times: Times) -> Times:
    if not times.is_calendar:
        raise InputError(
            f"{quoted(times.column)} holds numbers that are not dates in any usual format. State how they are written.",
            "date_format",
        )
    return times


def scored_table(table: Table, roles: Roles) -> ScoredTable:
    if not roles.scores:
        raise InputError("Choose at least one column of scores.", "scores")
    roles = replace(
        with_real_names(table, roles), scores=table.real_names(roles.scores), lower=table.real_names(roles.lower)
    )
    check_roles(table, roles)
    labels = labels_of(table, roles.label, roles.positive)
    names_every_class = roles.decides_classes or len(labels.classes.names) == 2
    for name in labels.classes.names if names_every_class else labels.positives:
        check_name(name)
    follow_up = follow_up_of(table, roles, labels)
    table, roles = with_audit_weights(table, roles, labels)
    counts = counts_of(table, roles.count)
    extras, notes = row_extras(table, labels, counts, roles.group, roles.weight, roles.amount, roles.empty_amount)
    scores = tuple(usable_scores(table, name, labels, name in roles.lower, extras, follow_up) for name in roles.scores)
    if follow_up:
        notes = (*notes, *follow_up.notes)
    if roles.audit and extras.weights is not None:
        weights = review_of(table, roles.audit, labels.known).weights
        scores = tuple(
            replace(each, audited=Audited(score_values(table, each.column, labels), weights)) for each in scores
        )
    if roles.reader:
        scores = as_read(table, roles, labels, scores)
    if roles.segment:
        segments = segments_of(table, roles.segment, roles.bands, roles.min_segment)
        scores = tuple(replace(each, segments=segments[each.rows]) for each in scores)
    runs = runs_of(table, roles.run, extras.groups, labels) if roles.run else None
    if runs:
        notes = (*notes, runs.note)
    if runs and runs.repeats is not None:
        if roles.count:
            raise InputError("Rows with counts are no single cases, so runs cannot repeat them. Keep one run.", "where")
        scores = tuple(each.with_repeats(runs.repeats[each.rows]) for each in scores)
    roles = replace(roles, positive=labels.chosen, lower=tuple(name for name in roles.scores if name in roles.lower))
    times = require_calendar(times_of(table, roles.date)) if roles.date else None
    if times:
        notes = (*notes, *times.notes)
    return ScoredTable(table, roles, labels, scores, notes, times, runs, follow_up)
