"""Which columns of its files a project's work uses. They are all that a saved project holds of the data."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, fields, is_dataclass, replace
from fnmatch import translate

from rarity_core.data.dataset import feature_kinds
from rarity_core.data.joining import joined_name
from rarity_core.data.limits import unless_refused
from rarity_core.data.rows import split
from rarity_core.data.scores import Roles
from rarity_core.data.table import LeftOut, Table, folded
from rarity_core.project.description import Project, Source
from rarity_core.project.fits.recipe import Recipe, comparison_recipe
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data import second_file
from rarity_core.project.screening import is_screened
from rarity_core.project.storage.extract import CellOptions
from rarity_core.project.storage.second_extract import found_group, with_stated_count
from rarity_core.project.tables.in_use import terms_in_use
from rarity_core.project.tables.shaping import joined_part, own_part, shaped_table, unshaped_table

# Every other text in a project is taken for a column's name. So a new choice keeps its column without a word here.
_NAME_NO_COLUMN = """
    *source.name  *.digest  *source.sample  source.join.name  source.join.sheet  source.join.unmatched.*
    *reading.sheet  *reading.separator  *reading.decimal  *reading.encoding  *reading.date_order  *reading.date_format
    *reading.missing.*  *reading.missing_in.*.1  *reading.order.*.1.*  *reading.lowest.*  *reading.highest.*
    *reading.zero.*  columns.positive*  names.*.name  names.*.unit  *where.*.sign  *where.*.value  per_group
    second_file.positive*  second_file.scores.*.0  calibrated.*.1  equations.*  *.censored*  columns.time_unit
    held_out.*.name  held_out.*.method  decision.rule.*  decision.intervals.*  decision.curve
    decision.cutoffs.*.cutoff.*  decision.job  decision.period  checks.plotted_metrics.*
    checks.class_columns.*.0  checks.published.*  checks.match  checks.next_study.*  *comparison.features.drop.*
    *.rating.word  *.seen.*.file  decision.capacity*  decision.margins.*  checks.limits.*  checks.margins.*  frozen.*
    *comparison.methods.*  *comparison.settings.*  *comparison.learner  judge.*  rate_study.*  report.*  as_is.*
    columns.class_scores.*.0  columns.stages.*  decision.classes.*  *.seen.*.sheet
    *.view.file  *.view.sheet  decision.tunings.*.frozen.cutoff.*
"""
_IS_NO_COLUMN = re.compile("|".join(map(translate, _NAME_NO_COLUMN.split()))).match
_MOST_CACHED = 20


def named_in(choice: object, path: str = "") -> Iterator[str]:
    """The columns that a project names, or a part of it at this path. A dropped feature is not among them."""
    if isinstance(choice, str):
        if not _IS_NO_COLUMN(path):
            yield choice
    elif isinstance(choice, tuple | list):
        for place, item in enumerate(choice):
            yield from named_in(item, f"{path}.{place}")
    elif is_dataclass(choice):
        for each in fields(choice):
            yield from named_in(getattr(choice, each.name), f"{path}.{each.name}".lstrip("."))


@dataclass(eq=False)
class Use:
    """Of one table in one file."""

    table: Table
    columns: set[str] = field(default_factory=set)
    headings: dict[str, str] = field(default_factory=dict)  # the columns that a choice only names, with that name
    has_features: bool = False

    @property
    def names(self) -> list[str]:
        return [column for column in self.table.frame.columns if column in self.columns]

    @property
    def left_out(self) -> LeftOut | None:
        unused = [column for column in self.table.frame.columns if column not in self.columns]
        if not unused:
            return None
        headings = tuple(self.headings[column] for column in unused if column in self.headings)
        return LeftOut(len(unused), headings, not self.has_features)


Uses = dict[tuple[str, CellOptions], Use]  # by the digest of the file


def _among(columns: Collection[str], names: Collection[str]) -> set[str]:
    """As the table spells them. A name may be in another case, and a computed score is in no table."""
    known = set(columns)
    others = {folded(name) for name in names if name not in known}
    return {column for column in known if column in names or folded(column) in others}


def _use(uses: Uses, digest: str, table: Table) -> Use:
    return uses.setdefault((digest, CellOptions.of(table.options)), Use(table))


def _add_source(uses: Uses, opened: OpenProject, source: Source, names: set[str], dropped: set[str] | None) -> None:
    """`names` are those of the joined and stacked table. `dropped` is None unless they include a comparison's."""
    if source.classes and not source.classes.are_counts:  # its two columns are the whole table
        names = set(named_in(source, "source"))
    table = unshaped_table(opened.files, source)
    in_use = _among(table.frame.columns, names)
    named = _among(table.frame.columns, dropped or ())
    if source.classes:  # a stacked column keeps the name that it took to avoid another
        named |= {name for name in table.frame.columns if f"{name}_" in names}

    def add(digest: str, part: Table, called: dict[str, str]) -> Use:
        use = _use(uses, digest, part)
        use.columns |= {column for column, name in called.items() if name in in_use}
        use.headings |= {column: name for column, name in called.items() if name in named}
        use.has_features |= dropped is not None
        return use

    join = source.join
    if join is None:
        add(source.digest, table, {column: column for column in table.frame.columns})
        return
    own = own_part(opened.files[source.digest], source, source.reading)
    other = joined_part(opened.files[join.digest], join, source.reading)
    called = {column: joined_name(column, own) for column in other.frame.columns}
    named |= {column for column, name in called.items() if name in in_use}  # "x (joined)" needs the first file's "x"
    add(source.digest, own, {column: column for column in own.frame.columns})
    use = add(join.digest, other, called)
    use.columns |= _among(called, {*join.columns, *dict(join.unmatched)})


def _features(opened: OpenProject, recipe: Recipe) -> list[str]:
    roles = recipe.settings.features.roles(recipe.label, recipe.positive)

    def find() -> list[str]:
        table, _ = split(shaped_table(opened.files, recipe.source), recipe.rows)
        return [name for name, kind in feature_kinds(table, roles).items() if kind in ("number", "category")]

    return opened.cache("features", (recipe.source, recipe.rows, roles), find, keep=_MOST_CACHED)


def _add_recipe(uses: Uses, opened: OpenProject, recipe: Recipe) -> None:
    asked = Project(recipe.source, Roles(recipe.label, ()), rows=recipe.rows, comparison=recipe.settings)
    names = {*named_in(asked), *_features(opened, recipe)}
    _add_source(uses, opened, recipe.source, names, set(recipe.settings.features.drop))


def _recipes(opened: OpenProject) -> list[Recipe]:
    project = opened.project
    recipes = [comparison_recipe(project)] if project.comparison else []
    if opened.has_comparisons:
        stored = opened.comparisons
        stored.collect()
        recipes += [each.recipe for results in (stored.finished, stored.searches) for each in results]
        recipes += [each.recipe for each in stored.rate_studies]
    return recipes


def _add_second_file(uses: Uses, opened: OpenProject) -> None:
    project = opened.project
    second = project.second_file
    assert second
    table = second_file.unstacked_table(project, opened.second_data_file())
    first = named_in(replace(project, second_file=None, comparison=None, held_out=()))
    names = {second_file.column_for(second, project.columns, name) for name in (*first, *terms_in_use(project))}
    names.update(named_in(with_stated_count(opened).second_file, "second_file"))
    names.update(found_group(opened))
    _use(uses, second.source.digest, table).columns |= _among(table.frame.columns, names)


def used_columns(opened: OpenProject) -> Uses:
    """A comparison or a second file that cannot be used as it stands uses nothing."""
    project = opened.project
    uses: Uses = {}
    names = {*named_in(replace(project, second_file=None)), *terms_in_use(project)}
    if is_screened(project):  # the pick is repeated among all the markers
        with unless_refused():
            names.update(opened.screen().markers.names)
    _add_source(uses, opened, project.source, names, None)
    for recipe in _recipes(opened):
        with unless_refused():
            _add_recipe(uses, opened, recipe)
    if project.second_file:
        with unless_refused():
            _add_second_file(uses, opened)
    return {key: use for key, use in uses.items() if use.columns}
