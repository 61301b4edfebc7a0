"""From a project's files to the table that is analysed, and to its test rows.

The steps are: read, join and stack; name; filter and hold out; merge groups; and add the derived scores.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

import numpy as np

from rarity_core.cache import Cache
from rarity_core.data import limits
from rarity_core.data.joining import joined_table
from rarity_core.data.probabilities import with_probabilities
from rarity_core.data.reader_layouts import Readings, by_reader_and_case
from rarity_core.data.reshaping import stacked
from rarity_core.data.risks import stated_risks, with_risks, with_short_thresholds
from rarity_core.data.rows import filtered, one_row_each, require_one_value_each, split
from rarity_core.data.scale import PLAIN, Computed
from rarity_core.data.scores import OPTIONAL_ROLES, Roles, with_real_names
from rarity_core.data.table import ReadOptions, Table, folded
from rarity_core.data.terms import Combination, MappingMethod, calibrated_name, is_categorical, times_amount_name
from rarity_core.frozen.equations import require_risks
from rarity_core.frozen.mapping import require_columns, require_its_ratings, with_columns_renamed
from rarity_core.frozen.own_data import formula_of, frozen_mapping, frozen_model
from rarity_core.frozen.scores import CalibratedRisk, Equation, Logistic, Score, TimesAmount
from rarity_core.inference.markers.screen import Screen
from rarity_core.inference.models.calibrated import Calibrated, calibrate
from rarity_core.inference.models.combined import Model, fit_model
from rarity_core.inference.models.refits import Fit
from rarity_core.messages import InputError, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import MAX_SCORES, ColumnName, Join, Project, Source
from rarity_core.project.screening import is_screened, screen_of, with_picks


def own_part(file: DataFile, source: Source, reading: ReadOptions) -> Table:
    """Of two joined files: this one, read without the missing values of columns that lie in the other."""
    table = file.table(replace(source, reading=replace(reading, missing_in=())))
    names = set(map(folded, table.frame.columns))
    own = tuple(pair for pair in reading.missing_in if folded(pair[0]) in names)
    return file.table(replace(source, reading=replace(reading, missing_in=own)))


def joined_part(file: DataFile, join: Join, reading: ReadOptions) -> Table:
    """The other file. `reading` is the first file's, of which only what concerns the values applies."""
    reading = replace(reading, sheet=join.sheet, separator=None, encoding=None, decimal=None, header_row=None)
    return own_part(file, Source(join.name, join.digest), reading)


def _shaped(files: Mapping[str, DataFile], source: Source) -> Table:
    file = files[source.digest]
    if source.join is None:
        table = file.table(source)
    else:
        join = source.join
        if join.digest not in files:
            raise InputError(f"The project was saved without {quoted(join.name)}. Join that file again.", "join")
        other = joined_part(files[join.digest], join, source.reading)
        own = own_part(file, source, source.reading)
        limits.check_memory(len(own.frame) * len(other.frame.columns) * limits.MEMORY_FOR_A_CELL, "Joining the files")
        table = joined_table(own, other, join.columns, join.unmatched)
        table = replace(table, options=source.reading)
    return stacked(table, source.classes) if source.classes else by_reader_and_case(table, source.readings)


def shaped_table(files: Mapping[str, DataFile], source: Source) -> Table:
    """The file's table, with any joined columns, and with a column for each class stacked into one."""
    file = files[source.digest]
    if source.join is None and source.classes is None and not source.readings.rating_columns:
        return file.table(source)
    joined = source.join and files.get(source.join.digest)  # the whole file can take the place of its saved columns
    return file.shapes("shaped", (source, joined), lambda: _shaped(files, source), keep=2)


def unshaped_table(files: Mapping[str, DataFile], source: Source) -> Table:
    """With the files' own columns."""
    return shaped_table(files, replace(source, classes=None, readings=Readings()))


def with_names(table: Table, names: tuple[ColumnName, ...]) -> Table:
    """Names of columns that this table lacks do not act."""
    scales = dict(table.scales)
    for each in (each for each in names if table.has(each.column)):
        column = table.real_name(each.column)
        scales[column] = replace(scales.get(column, PLAIN), title=each.name, unit=each.unit)
    return replace(table, scales=scales) if names else table


def frozen_formulas(project: Project) -> dict[str, Score]:
    """The equations, and the scores that were fitted on other data, by name.

    One with other terms or another method is fitted here.
    """
    terms = {each.name: each.terms for each in project.combined}
    methods = dict(project.calibrated)
    formulas: dict[str, Score] = {}
    for rule in project.frozen_now:
        models = (each for each in rule.scores if isinstance(each, Logistic))
        risks = (each for each in rule.scores if isinstance(each, CalibratedRisk))
        has_its_terms = all(terms.get(model.name, model.typed_terms) == model.typed_terms for model in models)
        if has_its_terms and all(methods.get(risk.score.heading, risk.kind) == risk.kind for risk in risks):
            formulas |= {each.heading: each for each in rule.scores if each.is_risk}
    return formulas | {each.name: each for each in project.equations}


def derived_names(project: Project) -> list[str]:
    """The columns that are computed, and are in no file."""
    names = [*(each.name for each in project.combined), *map(calibrated_name, dict(project.calibrated))]
    names += map(times_amount_name, project.times_amount)
    return list(dict.fromkeys((*names, *frozen_formulas(project))))


def is_fitted(project: Project, score: str) -> bool:
    """Whether the score is computed, other than as a column of the file times the amount."""
    inner = next((each for each in project.times_amount if times_amount_name(each) == score), score)
    return inner in derived_names(project)


def with_headings(project: Project, heading: Callable[[str], str]) -> Project:
    """With what another file calls each column. A score such as "risk × amount" follows the name of its column."""
    derived = derived_names(project)
    renamed = with_columns_renamed(project, lambda name: name if name in derived else heading(name))
    names = dict(zip(derived, derived_names(renamed), strict=True))
    names |= {times_amount_name(old): times_amount_name(new) for old, new in names.items()}
    return with_columns_renamed(renamed, lambda name: names.get(name, name))


def combinations_in_use(project: Project) -> list[Combination]:
    """Those that are fitted on these data."""
    used = {folded(name) for name in (*project.columns.scores, *sources_in_use(project))}
    return [
        each for each in project.combined if folded(each.name) in used and each.name not in frozen_formulas(project)
    ]


def products_in_use(project: Project) -> list[str]:
    used = set(map(folded, project.columns.scores))
    return [score for score in project.times_amount if folded(times_amount_name(score)) in used]


def calibrations_in_use(project: Project) -> dict[str, MappingMethod]:
    """Those that are fitted on these data."""
    used = {folded(name) for name in (*project.columns.scores, *products_in_use(project))}
    used -= set(map(folded, frozen_formulas(project)))
    return {score: method for score, method in project.calibrated if folded(calibrated_name(score)) in used}


def sources_in_use(project: Project) -> list[str]:
    """The scores that are calibrated or multiplied by the amount."""
    return [*calibrations_in_use(project), *products_in_use(project)]


def _frozen_in_use(project: Project) -> dict[str, Score]:
    used = {folded(name) for name in (*project.columns.scores, *sources_in_use(project))}
    return {name: formula for name, formula in frozen_formulas(project).items() if folded(name) in used}


def terms_in_use(project: Project) -> list[str]:
    """The columns that the combined scores are made from."""
    frozen = (name for formula in _frozen_in_use(project).values() for name in formula.columns)
    return [*(term.column for each in combinations_in_use(project) for term in each.terms), *frozen]


def columns_in_use(project: Project) -> list[str]:
    """Those of a file that its scores are made from and judged by."""
    columns = project.columns
    names = [columns.label, *columns.scores, *(getattr(columns, role) for role in OPTIONAL_ROLES)]
    names += dict(columns.class_scores).values()
    names += dict(columns.label_scores)
    names += [*columns.run, *sources_in_use(project), *terms_in_use(project), *dict(columns.confidence_in).values()]
    names += [condition.column for condition in (*project.rows.where, *project.rows.test_where)]
    if classes := project.source.classes:
        names = [classes.cases, classes.controls, *(columns.scores if classes.are_counts else ())]
    computed = [*(score.name for score in project.held_out), *derived_names(project)]
    return list(dict.fromkeys(name for name in names if name and name not in computed))


def merged(table: Table, project: Project, roles: Roles) -> Table:
    """With one row for each group, if the project asks for that."""
    if not (project.per_group and roles.group):
        return table
    if roles.reader:
        raise InputError("A reader study cannot go with one result for each group, which would merge its readers.")
    if roles.run:
        raise InputError(
            "One result for each group would merge the runs into an ensemble, which flatters a single model. "
            "Leave out one of the two."
        )
    derived = set(map(folded, derived_names(project)))
    scores = [name for name in (*roles.scores, *sources_in_use(project)) if folded(name) not in derived]
    terms = list(filter(table.has, terms_in_use(project)))
    measured = [name for name in terms if not is_categorical(table, name)]
    frozen_lower = (name for rule in project.frozen_now if rule.per_group for name in rule.per_group.lower)
    lower = table.real_names(
        name for name in (*roles.lower, *filter(table.has, frozen_lower)) if folded(name) not in derived
    )
    summarised = list(table.real_names((*scores, *measured)))
    others = [roles.weight] if roles.weight and table.has(roles.weight) else []
    table = one_row_each(table, replace(roles, lower=lower), summarised, project.per_group, others)
    for name in terms:
        require_one_value_each(table, name, "a term of a model")
    if roles.segment and table.has(roles.segment):
        require_one_value_each(table, roles.segment, "the segment column")
    return table


def formulas_in(table: Table) -> dict[str, Score]:
    """Of its computed scores, by name."""
    return {name: cast(Score, scale.formula) for name, scale in table.scales.items() if scale.formula}


def with_computed(table: Table, formulas: Mapping[str, Score]) -> Table:
    """With each of these scores, if the table has the columns for it."""
    for name, formula in formulas.items():
        if not all(map(table.has, formula.columns)):
            continue
        values, notes = formula.values_to_evaluate(table)
        source = formula.score.heading if isinstance(formula, CalibratedRisk) else ""
        scales = {**table.scales, name: replace(table.scales.get(name, PLAIN), formula=formula, calibrated_from=source)}
        if isinstance(formula, Equation):
            scales[name] = replace(scales[name], risk_out_of=1)
        new_notes = (note for note in notes if note not in table.notes)
        table = replace(table.with_numbers({name: values}), scales=scales, notes=(*table.notes, *new_notes))
    return table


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
    """All that `prepared` depends on, besides its table."""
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
    in_use = _frozen_in_use(project)
    for name, formula in in_use.items():
        require_columns(formula.columns, table.frame.columns, table.name)
        if formula in project.equations and not project.frozen_now:
            if name in table.frame.columns:
                raise InputError(f"The table already has a column {quoted(name)}. Give the equation another name.")
            for part in filter(None, (table, test)):
                require_risks(formula, part)
    return {name: each for name, each in frozen_formulas(project).items() if name in in_use or each.is_fitted}


def prepared(whole: Table, project: Project, roles: Roles, cache: Cache) -> Prepared:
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
        raise InputError("A reader study cannot go with a combined or a calibrated score. Leave out one of the two.")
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
