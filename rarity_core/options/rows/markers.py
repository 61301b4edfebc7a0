"""The rows of the table for a screen of markers. `markers` is an evaluation that takes only some of its options."""

from dataclasses import replace

from rarity_core.options.kinds import Switch, Texts, Whole
from rarity_core.options.option import Given, Option, Step, panel
from rarity_core.project.open_project import OpenProject
from rarity_core.project.screening import with_marker, with_panel, with_screen

_PANELS = ("Reading the file", "What the values mean", "Joining a file")
_OF_EVALUATE = (
    *("label", "positive", "where", "test_where", "count", "group", "weight", "skip", "pick"),
    *("auc_interval", "level", "seed", "save", "all_columns", "without_data"),
)


def _screen(opened: OpenProject, is_on: bool, given: Given) -> None:
    opened.project = with_screen(opened.project, opened.file_table(), is_on)


def _skip(opened: OpenProject, names: tuple[str, ...], given: Given) -> None:
    opened.set("screen.skip", opened.file_table().real_names(names))


# fmt: off
MARKER_OPTIONS = panel(
    "Screening markers", ("evaluate", "report", "serve"), Step.CHOOSE,
    Option("screen", Switch(), "screen.is_on",
           "Rank every marker of the file. Those among the scores and the models' terms count as picked from that "
           "ranking. Without a score, the best one is opened.", True, write=_screen, see="markers.md"),
    Option("skip", Texts("COL"), "screen.skip",
           "A column that is not to be screened, such as one that was chosen beforehand.", "age", write=_skip),
    Option("pick", Whole("K"), "", "Screen the markers, and combine the best K into a panel.", 2,
           write=lambda opened, _, given: _screen(opened, True, given)),
)
# fmt: on


def with_marker_command(options: tuple[Option, ...]) -> tuple[Option, ...]:
    def shared(option: Option) -> Option:
        is_shared = "evaluate" in option.commands and (option.name in _OF_EVALUATE or option.panel in _PANELS)
        return replace(option, commands=(*option.commands, "markers")) if is_shared else option

    return tuple(map(shared, options))


def open_best(opened: OpenProject, given: Given) -> bool:
    """The panel that was asked for or, without any score, the best marker. It says whether there is a new score."""
    project = opened.project
    if "pick" in given:
        opened.project = with_panel(project, opened.screen(), given["pick"], opened.file_table())
        named = (name for name in given.get("scores", ()) if name not in opened.project.columns.scores)
        opened.set("columns.scores", (*opened.project.columns.scores, *named))
        opened.set("columns.lower", given.get("lower", opened.project.columns.lower))
    elif project.screen.is_on and not project.columns.scores:
        opened.project = with_marker(project, opened.screen(), opened.screen().best(1)[0])
    return opened.project != project
