"""The rows of the table for reader studies, and for a margin of non-inferiority."""

from rarity_core.data.readers.layouts import Wide
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.messages import InputError
from rarity_core.options import kinds
from rarity_core.options.kinds import Text
from rarity_core.options.option import Given, Option
from rarity_core.options.pair_kinds import Numbers, Orders, Pair
from rarity_core.project.open_project import OpenProject
from rarity_core.project.reader_study import with_modality_column, with_wide_readings
from rarity_core.project.tables.shaping import unshaped_table

_SEE = "readers.md"


def _readings(opened: OpenProject, wide: Wide, given: Given) -> None:
    if "modality" in given or "rating" in given:
        raise InputError("A file has a column for each reader or a modality column, not both. Leave out one.")
    opened.project = with_wide_readings(opened.project, unshaped_table(opened.files, opened.project.source), wide)


def _modality(opened: OpenProject, _: object, given: Given) -> None:
    source = opened.project.source
    modality = given.get("modality") or source.readings.modality
    if modality is None:
        raise InputError("A rating column goes with a modality column. Without one, it is a score.", "modality")
    table = unshaped_table(opened.files, source)
    opened.project = with_modality_column(opened.project, table, modality, given.get("rating"))


def _margins(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    if len(opened.project.columns.scores) < 2:
        raise InputError("A margin needs two scores: the new one, and then its rival.", {"scores": ["NEW", "OLD"]})
    margins = {"auc" if name.lower() == "auc" else metric_key(name): value for name, value in pairs}
    opened.set("decision.margins", tuple(margins.items()))


# fmt: off
READER_OPTIONS = (
    Option("reader", kinds.NameOrValues("COL"), "columns.reader",
           "Who rated the case that the group names. Readers and cases are then both random.", "reader", see=_SEE),
    Option("modality", Text("COL"), "source.readings.modality",
           "With a row for each rating: the column that says how the case was read. Each value becomes a score.",
           "modality", write=_modality),
    Option("rating", Text("COL"), "source.readings.rating",
           "The ratings beside that column. The default is the first score.", "crp", write=_modality),
    Option("readings", Orders("NAME=COL,COL"), "source.readings.columns",
           "With a row for each case: a modality, and its column for each reader. It becomes the score NAME.",
           {"unaided": ["crp", "wbc"]}, write=_readings),
    Option("margins", Numbers("METRIC=V"), "decision.margins",
           "Test that the first score is worse than each other by less than this: in `auc`, `sensitivity` or "
           "`specificity`.", {"auc": 0.05}, flag="--margin", write=_margins, see=f"{_SEE}#non-inferiority"),
)
# fmt: on
