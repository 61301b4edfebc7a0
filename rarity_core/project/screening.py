"""A project's screen of markers: which rows and columns it has, and which scores count as picked from it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from rarity_core.cache import Cache
from rarity_core.data.labels import labels_of
from rarity_core.data.markers import columns_with_roles, markers_of
from rarity_core.data.row_extras import row_extras
from rarity_core.data.scale import LeftOut
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table, unused_name
from rarity_core.data.terms import MOST_TERMS, Coding, Combination, Term
from rarity_core.inference.markers.picked import Picked
from rarity_core.inference.markers.screen import Screen
from rarity_core.inference.models.combined import Model
from rarity_core.messages import InputError, Note, conflict, quoted
from rarity_core.project.description import MAX_SCORES, Project
from rarity_core.project.edits import with_values


def is_screened(project: Project) -> bool:
    """Frozen rules were picked on other data, so these rows test them as they are."""
    return project.screen.is_on and not project.frozen_now


def obstacle_to_screen(project: Project) -> str:
    """What the project has that a screen cannot allow for, if anything."""
    roles = project.columns
    obstacles = {
        "one result for each group": project.per_group,
        "folds or seeds": roles.run,
        "an audit": roles.audit,
        "follow-up time": roles.time,
        "readers": roles.reader,
        "a column for each class": project.source.classes,
    }
    return next((name for name, applies in obstacles.items() if applies), "")


def with_screen(project: Project, table: Table, is_on: bool = True) -> Project:
    """Among the few columns that a project was saved with, the winners of a screen would seem to have had no rivals."""
    if is_on and table.left_out and not project.screen.is_on:
        raise InputError(
            "This project was saved with only the columns that it used. To screen the markers, open the whole file.",
            "with_data",
        )
    return with_values(project, {"screen.is_on": is_on})


def not_markers(project: Project) -> tuple[str, ...]:
    held_out = (each.name for each in project.held_out)
    return (*project.screen.skip, *held_out, *(condition.column for condition in project.rows.test_where))


def screen_of(table: Table, project: Project, cache: Cache) -> Screen:
    """`table` holds the rows that choices are made on, and no computed score."""
    if obstacle := obstacle_to_screen(project):
        raise conflict("A screen of markers", obstacle)
    roles = replace(project.columns, scores=(), lower=())
    skip = not_markers(project)
    labels = labels_of(table, roles.label, roles.positive)
    taken = table.real_names(columns_with_roles(roles))
    key = (
        table.digest,
        project.source,
        project.rows,
        labels.chosen,
        roles.count,
        roles.group,
        roles.weight,
        taken,
        skip,
    )
    return cache("screen", key, lambda: Screen(markers_of(table, roles, skip)))


def _picked(
    screen: Screen, table: Table, roles: Roles, seed: int, terms: tuple[Term, ...], coding: Coding | None
) -> Picked:
    rows = screen.markers.rows
    amounts = None
    if roles.amount:
        labels = labels_of(table, roles.label, roles.positive)
        amounts = row_extras(table, labels, None, None, None, roles.amount, roles.empty_amount)[0].amounts
    markers = [term for term in terms if term.column in screen.rank_of]
    ranks = tuple(screen.rank_of[term.column] for term in markers)
    picked = Picked(screen, ranks, seed, amounts=None if amounts is None else amounts[rows])
    if coding is None:
        return picked
    others = replace(coding, terms=tuple(term for term in terms if term not in markers))
    return replace(picked, logs=tuple(term.is_log for term in markers), fixed=others.matrix(table)[rows])


def _marked(model: Model, picked: Picked) -> Model:
    return replace(model, cross_validated_auc=picked.auc())


def with_picks(
    table: Table, project: Project, screen: Screen, models: Iterable[Model], built_on: Iterable[str]
) -> tuple[Table, list[Model]]:
    """With each score and model that comes from the screen marked so. `built_on` are those that make further scores."""
    roles = project.columns
    seed = project.decision.intervals.seed

    def picked(terms: tuple[Term, ...], model: Model | None = None) -> Picked:
        key = (terms, model, seed, roles.amount, roles.empty_amount)
        coding = model.coding if model else None
        return screen.cache("picked", key, lambda: _picked(screen, table, roles, seed, terms, coding), 2 * MAX_SCORES)

    built_on = table.real_names(filter(table.has, built_on))
    names = table.real_names((*filter(table.has, roles.scores), *built_on))
    picks = {name: picked((Term(name),)) for name in names if name in screen.rank_of}
    marked = []
    for model in models:
        if any(term.column in screen.rank_of for term in model.combination.terms):
            picks[model.name] = picked(model.combination.terms, model)
            model = screen.cache("model", model, partial(_marked, model, picks[model.name]), MAX_SCORES)
        marked.append(model)
    scales = dict(table.scales)
    notes = [*table.notes, *screen.markers.notes]
    for name, pick in picks.items():
        if name in built_on:
            raise InputError(
                f"{quoted(name)} comes from a screen of markers, so it cannot be calibrated or multiplied by an "
                "amount. Combine it into a model to get a risk, or skip it in the screen if it was chosen beforehand."
            )
        unknown = LeftOut(np.full(len(screen.markers.rows), np.nan), screen.markers.units)  # so nothing is guaranteed
        scales[name] = replace(table.scale(name), picked=pick, left_out=unknown)
        text = (
            f"{quoted(name)} was picked from a screen of {len(screen):,} markers. Its figures for new cases are "
            "cross-validated, with the screen repeated in every fold."
        )
        notes.append(Note("picked", text))
    return replace(table, scales=scales, notes=tuple(notes)), marked


def _in_view(project: Project, name: str, lower: bool, keep: Iterable[str]) -> Project:
    scores = (name, *(each for each in keep if each != name))[:MAX_SCORES]
    lowers = (*(each for each in project.columns.lower if each != name and each in scores), *([name] if lower else []))
    return with_values(project, {"columns.scores": scores, "columns.lower": lowers, "decision.active": name})


def with_marker(project: Project, screen: Screen, name: str) -> Project:
    """In view, in its direction. It takes the place of the screen's other markers, but not of any other score."""
    others = (each for each in project.columns.scores if each not in screen.rank_of)
    return _in_view(project, name, screen.is_lower(name), others)


def with_panel(project: Project, screen: Screen, count: int, table: Table) -> Project:
    """With the best markers combined into a score, which is in view."""
    most = min(MOST_TERMS, len(screen))
    if not 1 <= count <= most:
        raise InputError(f"A panel has from 1 to {most} markers, not {count:,}.", {"pick": min(5, most)})
    terms = tuple(map(Term, screen.best(count)))
    others = [each.name for each in project.combined if each.terms != terms]
    panel = Combination(unused_name(f"Panel of {count}", (*table.frame.columns, *others)), terms)
    combined = (*(each for each in project.combined if each.name != panel.name), panel)
    kept = (each for each in project.columns.scores if each not in screen.rank_of)
    return _in_view(replace(project, combined=combined), panel.name, False, kept)
