"""Every option of the command line and the API, from the rows in rows/. docs/architecture.md says how to add one."""

from rarity_core.options.option import Option, Step, panel
from rarity_core.options.rows import comparing, files, reporting, study, thresholds
from rarity_core.options.rows.classes import CLASS_OPTIONS
from rarity_core.options.rows.deploying import with_rule_options
from rarity_core.options.rows.labels import LABEL_OPTIONS
from rarity_core.options.rows.markers import MARKER_OPTIONS, with_marker_command
from rarity_core.options.rows.readers import READER_OPTIONS
from rarity_core.options.rows.segments import SEGMENT_OPTIONS
from rarity_core.options.rows.shared import EVALUATING

# `--help` and the manual show the panels in this order, and within a step the options act in it.
_OPTIONS = (
    *thresholds.COLUMNS,
    *thresholds.THRESHOLD,
    *comparing.FEATURES,
    *comparing.METHODS,
    *comparing.FOLDS,
    *comparing.VERDICT,
    *study.ROWS,
    *study.GROUPS_AND_MODELS,
    *study.FOLLOW_UP,
    *panel("Many labels", EVALUATING, Step.CHOOSE, *LABEL_OPTIONS),
    *panel("Segments", EVALUATING, Step.CHOOSE, *SEGMENT_OPTIONS),
    *panel("Readers and non-inferiority", EVALUATING, Step.CHOOSE, *READER_OPTIONS),
    *MARKER_OPTIONS,
    *panel("Many classes and ordered stages", EVALUATING, Step.CHOOSE, *CLASS_OPTIONS),
    *study.MONEY_AND_TIME,
    *thresholds.MORE_RESULTS,
    *thresholds.INTERVALS_AND_WORDING,
    *reporting.SECTIONS,
    *reporting.MAIN_FIGURE,
    *files.READING_THE_FILE,
    *files.VALUES,
    *files.JOINING,
    *files.PROJECTS,
    *comparing.WORKERS,
)

OPTIONS = with_rule_options(with_marker_command(_OPTIONS))


def options_of(*commands: str) -> dict[str, Option]:
    """Those that any of these commands takes, by name."""
    return {option.name: option for option in OPTIONS if any(command in option.commands for command in commands)}
