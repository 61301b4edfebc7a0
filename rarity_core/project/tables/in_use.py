"""Which columns and computed scores a project uses. It is told from the choices alone, without the data."""

from collections.abc import Callable

from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.table import folded
from rarity_core.data.terms import Combination, MappingMethod, calibrated_name, times_amount_name
from rarity_core.frozen.mapping import with_columns_renamed
from rarity_core.frozen.scores import CalibratedRisk, Logistic, Score
from rarity_core.project.description import Project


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


def frozen_in_use(project: Project) -> dict[str, Score]:
    used = {folded(name) for name in (*project.columns.scores, *sources_in_use(project))}
    return {name: formula for name, formula in frozen_formulas(project).items() if folded(name) in used}


def terms_in_use(project: Project) -> list[str]:
    """The columns that the combined scores are made from."""
    frozen = (name for formula in frozen_in_use(project).values() for name in formula.columns)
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
