"""Opening a project of format 1, so that it gives the figures that it was saved with.

It holds whole files, which are now read with more care, and with questions. So the choices that its reader made
without asking are written into the project, and into the recipe of each stored result.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import TypeVar

from rarity_core.data.columns import kind_of, whole_numbers, words
from rarity_core.data.limits import unless_refused
from rarity_core.data.ratings import rating_at
from rarity_core.data.scale import PLAIN, Scale
from rarity_core.data.table import Table, folded
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import ComparisonSettings, Project
from rarity_core.project.doubts import keep_as_saved, settle_doubts
from rarity_core.project.fits.recipe import Recipe
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.seen import Seen
from rarity_core.project.saved_cutoffs import Pin, ScoreCutoff
from rarity_core.project.tables.shaping import shaped_table

Mark = TypeVar("Mark", ScoreCutoff, Pin)

# A comparison left these out for their headings alone.
_ID = re.compile(
    r"(\b|patient|subject|user|row|record|case)id\b"
    r"|^(row|instance|inst|fold|repeat|mrn|no|nr)$|(patient|case|record|subject) (number|no|nr)$"
)
_INDEX_IF_WHOLE = re.compile(r"(df )?(index|idx)|level [0-9]|row ?(index|idx|number|num|nr|no)")


def _scale(project: Project, files: Mapping[str, DataFile], score: str) -> Scale | None:
    """None if only the data could say, and they are not at hand."""
    classes = project.source.classes
    column = classes.cases if classes and not classes.are_counts else score
    if order := project.source.reading.order_of(column):
        return Scale(words={float(rank): word for rank, word in enumerate(order, 1)}, is_ordinal=True)
    if project.source.digest in files:
        with unless_refused():
            return shaped_table(files, project.source).scales.get(score, PLAIN)
    return None


def with_recorded_marks(project: Project, files: list[DataFile]) -> Project:
    """Format 1 kept a rating by its rank, and not which rows a cut-off or a pin had seen.

    Without test rows, each was set in view of the present rows. What else it saw is not known.
    """
    by_digest = {file.digest: file for file in files}
    seen = (Seen(),) if project.rows.test_where else (Seen(), Seen(project.source.name, project.rows))

    def recorded(mark: Mark) -> Mark:
        scale = _scale(project, by_digest, mark.on.score)
        return mark if scale is None else replace(mark, rating=rating_at(scale, mark.threshold), seen=seen)

    decision = project.decision
    cutoffs = tuple(recorded(each) for each in decision.cutoffs)
    pins = tuple(recorded(each) for each in decision.pins)
    return replace(project, decision=replace(decision, cutoffs=cutoffs, pins=pins))


def _was_no_feature(table: Table, name: str) -> bool:
    is_index = _INDEX_IF_WHOLE.fullmatch(words(name)) and whole_numbers(table.column(name)) is not None
    return bool(_ID.search(words(name)) or is_index) and kind_of(table, name) in ("number", "category")


def _with_its_features(table: Table, label: str, settings: ComparisonSettings) -> ComparisonSettings:
    features = settings.features
    named = (label, features.group, features.date, *features.drop, *features.numeric, *features.categorical)
    taken = {folded(name) for name in named if name}
    others = [name for name in table.frame.columns if folded(name) not in taken and _was_no_feature(table, name)]
    return replace(settings, features=replace(features, drop=(*features.drop, *others)))


def migrate(opened: OpenProject) -> Callable[[Recipe], Recipe]:
    """It returns the same change for the stored results."""
    before = opened.project
    try:
        table = opened.file_table()
    except InputError:  # choices that do not fit the data get their own refusal later
        return lambda recipe: recipe
    pinned = partial(_with_its_features, table, before.columns.label)
    opened.set("comparison", before.comparison and pinned(before.comparison))
    opened.set("held_out", tuple(replace(each, comparison=pinned(each.comparison)) for each in before.held_out))
    groups = [each.comparison.features.group for each in before.held_out if each.name in before.columns.scores]
    if not before.columns.group and (group := next(filter(None, groups), None)):
        opened.set("columns.group", group)
        text = f"The comparison kept the rows with the same {quoted(group)} together. Every interval now does so too."
        opened.add_notice(Note("group_of_comparison", text))
    for _ in range(2):  # a column that could not be read at first can have a question of its own
        keep_as_saved(opened)
        with unless_refused():
            if before.columns.scores:
                settle_doubts(opened)
            if before.comparison:
                settle_doubts(opened, for_training=True)
    reading = asdict(before.source.reading)
    stated = {name: value for name, value in asdict(opened.project.source.reading).items() if value != reading[name]}

    def changed(recipe: Recipe) -> Recipe:
        source = replace(recipe.source, reading=replace(recipe.source.reading, **stated))
        settings = _with_its_features(table, recipe.label, recipe.settings)
        return replace(recipe, source=source, settings=settings)

    return changed
