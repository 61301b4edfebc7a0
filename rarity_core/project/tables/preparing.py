"""From the whole table to the one that is analysed, and to its test rows.

The steps are: name; filter and hold out; merge groups; and fit and add the derived scores.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rarity_core.cache import Cache
from rarity_core.data.probabilities import with_probabilities
from rarity_core.data.risks import stated_risks, with_risks, with_short_thresholds
from rarity_core.data.rows import filtered, split
from rarity_core.data.scale import Computed
from rarity_core.data.scores import Roles, with_real_names
from rarity_core.data.table import Table, folded
from rarity_core.data.terms import calibrated_name, times_amount_name
from rarity_core.frozen.equations import require_risks
from rarity_core.frozen.mapping import require_columns, require_its_ratings
from rarity_core.frozen.own_data import formula_of, frozen_mapping, frozen_model
from rarity_core.frozen.scores import Score, TimesAmount
from rarity_core.inference.markers.screen import Screen
from rarity_core.inference.models.calibrated import Calibrated, calibrate
from rarity_core.inference.models.combined import Model, fit_model
from rarity_core.inference.models.refits import Fit
from rarity_core.messages import InputError, conflict, quoted
from rarity_core.project.description import MAX_SCORES, Project
from rarity_core.project.screening import is_screened, screen_of, with_picks
from rarity_core.project.tables.in_use import (
    calibrations_in_use,
    columns_in_use,
    combinations_in_use,
    derived_names,
    frozen_formulas,
    frozen_in_use,
    products_in_use,
    sources_in_use,
)
from rarity_core.project.tables.steps import formulas_in, merged, with_computed, with_names


def _with_products(table: Table, project: Project, amount: str | None) -> Table:
    for score in (score for score in products_in_use(project) if table.has(score)):
        if amount is None:
            raise InputError(f"{quoted(times_amount_name(score))} needs a column of amounts.", "amount")
        if table.scale(table.real_name(score)).risk_out_of == 100:
            raise InputError(f"An expected loss needs a risk from 0 to 1, and {quoted(score)} is in per cent.")
        table = with_computed(table, {times_amount_name(score): TimesAmount(formula_of(table, score), amount)})
        table = table.made_with("times-amount", score)
    return table


def _on_frozen_scales(table: Table, project: Project) -> Table:
    """Limits and percentages count as they did in the data that the rules were frozen on."""
    used = columns_in_use(project)
    columns = {each.column: each for rule in project.frozen_now for each in rule.reading.columns}
    for column in (each for name, each in columns.items() if name in used and table.has(name)):
        table = column.on_first_scale(table)
    for rule in project.frozen_now:
        require_its_ratings(rule, table)
    return table


@dataclass(frozen=True, eq=False)
class Prepared:
    table: Table
    test: Table | None
    models: tuple[Model, ...]  # fitted on `table` alone
    mappings: tuple[Calibrated, ...] = ()  # the same
    screen: Screen | None = None

    @property
    def fits(self) -> tuple[Fit, ...]:
        return (*self.models, *self.mappings)


def _has_all_its_values(project: Project) -> bool:
    """Whether its thresholds meet no other values than the cells of its one table."""
    return not (project.second_file or project.frozen_now or project.per_group)


def choices_that_prepare(project: Project) -> tuple[object, ...]:
    """All that `prepare` depends on, besides its table."""
    columns = project.columns
    shown = columns.risks + columns.risks_in_percent and (columns.lower, _has_all_its_values(project))
    if not (
        project.screen.is_on
        or project.rows.test_where
        or project.per_group
        or project.frozen_now
        or derived_names(project)
    ):
        risks = columns.risks + columns.risks_in_percent and (columns.scores, columns.risks, columns.risks_in_percent)
        return project.names, project.rows, columns.label, columns.positive, columns.confidence_in, risks, shown
    derived = (
        project.combined,
        project.equations,
        project.calibrated,
        project.times_amount,
        project.frozen_now,
        project.screen,
    )
    seed = project.decision.intervals.seed
    return project.names, project.rows, project.per_group, project.columns, derived, seed, shown


def _mappings(
    table: Table, project: Project, roles: Roles, models: list[Model], cache: Cache
) -> tuple[Calibrated, ...]:
    """`roles` name no scores. A held-out score that is missing has no mapping."""
    is_lower = {folded(name): False for name in project.columns.scores}
    is_lower |= {folded(name): True for name in project.columns.lower if folded(name) in is_lower}
    held_out = [each.name for each in project.held_out]
    mappings = []
    for score, method in calibrations_in_use(project).items():
        if calibrated_name(score) in table.frame.columns:
            raise InputError(f"The table already has a column {quoted(calibrated_name(score))}. Rename that column.")
        if score in held_out and not table.has(score):
            continue
        model = next((model for model in models if model.name == score), None)
        asked = (table, roles, score, method, is_lower.get(folded(score)), project.decision.intervals.seed, model)
        mappings.append(cache("mapping", asked, partial(calibrate, *asked), keep=MAX_SCORES))
    return tuple(mappings)


def _with_corrections(table: Table, fitted: Calibrated) -> Table:
    """What to expect of a mapping's risks, and of those times the amount, in new cases."""
    scales = dict(table.scales)
    for name, by_amount in ((fitted.name, False), (times_amount_name(fitted.name), True)):
        if name in table.frame.columns:
            auc = fitted.score(by_amount).auc_corrected
            scales[name] = replace(table.scale(name), corrected_auc=auc, left_out=fitted.left_out(by_amount))
    return replace(table, scales=scales, notes=(*table.notes, *fitted.notes))


def _checked_formulas(project: Project, table: Table, test: Table | None) -> dict[str, Score]:
    """Of the equations, only those in use. On the data that it is validated on, one must give every row a risk."""
    in_use = frozen_in_use(project)
    for name, formula in in_use.items():
        require_columns(formula.columns, table.frame.columns, table.name)
        if formula in project.equations and not project.frozen_now:
            if name in table.frame.columns:
                raise InputError(f"The table already has a column {quoted(name)}. Give the equation another name.")
            for part in filter(None, (table, test)):
                require_risks(formula, part)
    return {name: each for name, each in frozen_formulas(project).items() if name in in_use or each.is_fitted}


def prepare(whole: Table, project: Project, roles: Roles, cache: Cache) -> Prepared:
    """`cache` keeps the models, so that choosing another score does not fit them again."""
    if project.frozen_now:
        restated = (whole, project.frozen_now, columns_in_use(project))
        whole = cache("frozen scales", restated, partial(_on_frozen_scales, whole, project))
    if roles.confidence_in or whole.stated.pairs:
        converted = (whole, roles.label, roles.positive, roles.confidence_in)
        whole = cache("probabilities", converted, partial(with_probabilities, whole, roles))
    named = cache("named", (whole, project.names), lambda: with_names(whole, project.names))
    if stated := stated_risks(named, roles):
        asked = (named, stated, roles.risks_in_percent, project.rows.where)
        named = cache("risks", asked, partial(with_risks, named, filtered(named, project.rows.where), roles))
        if _has_all_its_values(project):
            named = cache("short thresholds", (named, roles.lower), partial(with_short_thresholds, named, roles))
    table, test = cache("split", (named, project.rows), lambda: split(named, project.rows))
    screen = screen_of(table, project, cache) if is_screened(project) else None
    if not (screen or test or project.per_group or derived_names(project)):
        return Prepared(table, None, ())
    if roles.reader and (combinations_in_use(project) or calibrations_in_use(project)):
        raise conflict("A reader study", "a combined or a calibrated score")
    roles = with_real_names(table, roles)
    if test:
        test = merged(test, project, roles)
    table = merged(table, project, roles)

    fitted_on = replace(roles, scores=(), lower=(), date=None, group=None if project.per_group else roles.group)
    seed = project.decision.intervals.seed
    models = []
    for combination in combinations_in_use(project):
        if combination.name in table.frame.columns:
            raise InputError(f"The table already has a column {quoted(combination.name)}. Choose another name.")
        key = (table, fitted_on, combination, seed)
        models.append(cache("model", key, partial(fit_model, table, fitted_on, combination, seed), keep=MAX_SCORES))
    table = with_computed(
        table, _checked_formulas(project, table, test) | {model.name: frozen_model(model) for model in models}
    )
    if screen:
        table, models = with_picks(table, project, screen, models, sources_in_use(project))
    mappings = _mappings(table, project, fitted_on, models, cache)
    risks = {each.name: frozen_mapping(each.mapping, formula_of(table, each.source)) for each in mappings}
    table = with_names(_with_products(with_computed(table, risks), project, roles.amount), project.names)
    for fitted in mappings:
        table = _with_corrections(table, fitted)
    for model in models:
        left_out = table.scale(model.name).left_out or model.left_out
        scale = replace(table.scale(model.name), corrected_auc=model.auc_corrected, left_out=left_out)
        table = replace(table, scales={**table.scales, model.name: scale}, notes=(*table.notes, *model.notes))
        if model.name in products_in_use(project):
            assert model.rows.amounts is not None  # the product has been made
            name = times_amount_name(model.name)
            left_out = replace(model.left_out, values=model.left_out.values * model.rows.amounts)
            scale = replace(
                table.scale(name), corrected_auc=model.score(by_amount=True).auc_corrected, left_out=left_out
            )
            table = replace(table, scales={**table.scales, name: scale})
    test = test and with_names(with_computed(test, formulas_in(table)), project.names)
    parts = [table, test] if test else [table]
    for name in (name for name in derived_names(project) if name in table.frame.columns):
        computed = Computed(np.concatenate([part.numbers(name) for part in parts]), name in roles.lower)
        parts = [
            replace(part, scales={**part.scales, name: replace(part.scale(name), computed=computed)}) for part in parts
        ]
    return Prepared(parts[0], parts[1] if test else None, tuple(models), mappings, screen)
