"""From the options that a command or a function was given to its project. Each of them takes the same steps:

    given = checked(options_of(command), keywords)
    with opened_with(data, command, given) as opened:
        apply_options(opened, command, given)
        ...  # the results
    save_project(opened, given)

An option that is not given leaves the project's choice as it is.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from rarity_core.comparison.judge import FIELDS_OF
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.labels import classes_of, require_two
from rarity_core.files import check_outputs, write_file
from rarity_core.frozen.applying import filter_text
from rarity_core.frozen.export.forms import check_ending, export_rule
from rarity_core.frozen.mapping import FileMapping
from rarity_core.messages import InputError, joined, quoted
from rarity_core.options.asking import questions
from rarity_core.options.kinds import WrongValueError
from rarity_core.options.option import Given, Option, Step
from rarity_core.options.rows.classes import for_classes, settle_classes
from rarity_core.options.rows.labels import refuse_options_of_one_label
from rarity_core.options.rows.markers import open_best
from rarity_core.options.rows.shared import EVALUATING, TRAINING
from rarity_core.options.table import options_of
from rarity_core.project.data_file import DataFile
from rarity_core.project.disk_file import DiskFile
from rarity_core.project.doubts import all_questions
from rarity_core.project.edits import value_at, with_comparison, with_values
from rarity_core.project.fits.recipe import comparison_recipe
from rarity_core.project.frozen_rules import frozen_rule
from rarity_core.project.large.file import LargeFile
from rarity_core.project.large.refusals import check_rule, saving_refusal
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.next_file import CannotFreezeError, require_columns_in_use
from rarity_core.project.storage.file import SUFFIX, project_bytes
from rarity_core.project.storage.held_data import held_text
from rarity_core.project.storage.inputs import Data, open_input


def checked(options: Mapping[str, Option], values: Mapping[str, Any], are_flags: bool = False) -> dict[str, Any]:
    """Each value in the form that the project holds. None stands for an option that was not given."""
    given = {}
    for name, value in values.items():
        if value is None:
            continue
        option = options[name]
        try:
            given[name] = option.kind.checked(option.kind.parsed(value, option.flag) if are_flags else value)
        except WrongValueError as error:
            raise InputError(f"{option.flag if are_flags else name} {error}.", {name: option.example}) from None
    return given


def check_files(data: Data, given: Given, *outputs: Path | None) -> None:
    """Call before the work. A project may be saved over itself, unless that would take its data away."""
    save = given.get("save")
    if given.get("without_data") and save is None:
        raise InputError("Leaving out the data is for a project that is saved.", "save")
    if given.get("all_columns") and save is None:
        raise InputError("Keeping all the columns is for a project that is saved.", "save")
    if given.get("all_columns") and given.get("without_data"):
        raise InputError("A project is saved with all its columns or without its data, not both. Leave out one.")
    inputs = [each for each in (data, given.get("with_data"), given.get("join")) if isinstance(each, Path)]
    for path in given.get("export", ()):
        check_ending(path)
    outputs = (*outputs, *given.get("export", ()))
    check_outputs(outputs, inputs)
    if save is None:
        return
    if save.suffix.lower() != SUFFIX:
        raise InputError(f"A project's name must end in {SUFFIX}: {quoted(save, 200)}.", "save")
    keeps_its_data = "with_data" not in given and not given.get("without_data")
    protected = [path for path in inputs if path.suffix.lower() != SUFFIX or not keeps_its_data]
    check_outputs([*outputs, save], protected)


def _opened(data: Data, command: str, given: Given) -> OpenProject:
    mapping = FileMapping(given.get("renamed", ()), classes=given.get("renamed_classes", ()))
    opening = partial(
        open_input, data, given.get("with_data"), "save" in given, mapping, may_be_large=command in EVALUATING
    )
    try:
        return opening(choose_again=bool(given.get("choose_again")))
    except CannotFreezeError as error:
        sets_thresholds = names_a_rule(given) or "threshold" in given
        if command in TRAINING or (sets_thresholds and not error.is_of_a_model):
            return opening(choose_again=True)  # nothing that is lost would be used
        raise


@contextmanager
def counting_on(file: DataFile | None, given: Given) -> Iterator[None]:
    """Meanwhile, a large file is read by the workers that the options ask for."""
    if not (isinstance(file, LargeFile) and given.keys() & {"scheduler", "jobs"}):
        yield
        return
    from rarity_core.parallel.jobs import workers_for  # slow to import

    with closing(workers_for(given.get("scheduler"), given.get("jobs"))) as file.workers:
        try:
            yield
        finally:
            file.workers = None


@contextmanager
def opened_with(data: Data, command: str, given: Given, in_python: bool = False) -> Iterator[OpenProject]:
    """The project, with the options that say what its table and its classes are.

    Doubts that stop the work on it, however deep, are worded here.
    """
    opened = _opened(data, command, given)
    if opened.is_large and "save" in given:
        raise saving_refusal()
    if isinstance(opened.file, DiskFile):
        opened.file.keeps_content = command != "evaluate" or in_python or "save" in given
    try:
        apply_step(opened, command, given, Step.OPEN)
        for column, _ in given.get("order", ()):
            opened.file_table().real_name(column)
        with counting_on(opened.file, given):
            yield opened
    except OpenDoubtsError as error:
        message = questions(error.doubts, opened.project, command, given, in_python)
        raise OpenDoubtsError(error.doubts, message) from None


def _require_label(opened: OpenProject) -> None:
    if not opened.project.columns.label:
        raise InputError("Say which column holds the true classes.", "label")


def answer_doubts(opened: OpenProject, is_training: bool) -> None:
    """Take the clearly right answers, and stop at any other question."""
    _require_label(opened)
    if doubts := all_questions(opened, for_training=is_training):
        raise OpenDoubtsError(doubts)


def apply_options(opened: OpenProject, command: str, given: Given) -> None:
    """All the other options. Afterwards the project is ready for its results."""
    is_training = command in TRAINING
    is_new = not opened.project.columns.scores
    if is_training:
        opened.project = with_comparison(opened.project)
    else:
        given = for_classes(opened, given)
    apply_step(opened, command, given, Step.CHOOSE)
    refuse_options_of_one_label(opened, given)
    _require_label(opened)
    if opened.is_large:
        check_rule(opened.project)
    if is_training:
        _check_training(opened, given)
    elif opened.has_other_data:
        require_columns_in_use(opened)
    answer_doubts(opened, is_training)
    if not is_training and open_best(opened, given):
        answer_doubts(opened, is_training)
    if is_training:
        _settle_training(opened, command, given)
    else:
        _settle_evaluation(opened, command, given, is_new)


def save_project(opened: OpenProject, given: Given) -> str:
    """And export its rule. It returns what to tell the user, which is nothing unless they asked for either."""
    return "\n".join(filter(None, (_save(opened, given), _export(opened, given))))


def _export(opened: OpenProject, given: Given) -> str:
    if not (paths := given.get("export")):
        return ""
    rule = frozen_rule(opened)
    export_rule(rule, *paths)
    text = f"Exported the rule {rule.text} to {joined([quoted(path, 200) for path in paths])}."
    return f"{text} It decides only on rows with {filter_text(rule)}." if rule.where else text


def _save(opened: OpenProject, given: Given) -> str:
    if "save" not in given:
        return ""
    with_data = not given.get("without_data")
    all_columns = bool(given.get("all_columns"))
    write_file(given["save"], project_bytes(opened, with_data, all_columns))
    return f"Saved {quoted(given['save'], 200)}. {held_text(opened, with_data, all_columns)}"


def names_a_rule(given: Given) -> bool:
    return any(given.get(name) for name in ("optimize", "at_least", "at_most", "within_capacity", "parity"))


def apply_step(opened: OpenProject, command: str, given: Given, step: Step) -> None:
    """Plain options that follow each other act at once, since two values may be valid only together, as costs are."""
    options = options_of(command)
    acting = [option for name, option in options.items() if name in given and option.step == step]
    for is_plain, run in groupby(acting, key=lambda option: not (option.write or option.needs)):
        if is_plain:
            _store(opened, list(run), given)
            continue
        for option in run:
            if option.needs:
                _require(opened, option, options)
            if option.write:
                option.write(opened, given[option.name], given)
            else:
                _store(opened, [option], given)
    opened.project = with_values(opened.project, {option.turns_on: True for option in acting if option.turns_on})


def _store(opened: OpenProject, options: list[Option], given: Given) -> None:
    values = {}
    for option in (option for option in options if option.place):
        value = given[option.name]
        values[option.place] = (
            option.kind.added(value_at(opened.project, option.place), value) if option.adds else value
        )
    opened.project = with_values(opened.project, values)


def _require(opened: OpenProject, option: Option, options: Mapping[str, Option]) -> None:
    assert option.needs
    if not value_at(opened.project, option.needs.place):
        ways_out = [other.name for other in options.values() if other.place == option.needs.place]
        raise InputError(option.needs.text, *ways_out)


def _settle_evaluation(opened: OpenProject, command: str, given: Given, is_new: bool) -> None:
    thresholds = given.get("threshold")
    if thresholds and names_a_rule(given) and "rule" not in thresholds:
        raise InputError("Give a threshold or a rule to find one, not both.", "threshold", "optimize")
    if "match" in given and len(opened.project.columns.scores) < 2:
        raise InputError("A comparison head to head needs two scores.", {"scores": ["A", "B"]})
    opened.settle_columns(check_lower="lower" in given)
    opened.set("decision", opened.project.decision.with_settled_capacity(opened.analysis()))
    if "within_capacity" in given and "optimize" not in given:
        suited = opened.project.decision.within_capacity(opened.analysis(), given["within_capacity"])
        opened.set("decision.rule.objective", suited.rule.objective)
    if is_new and "optimize" not in given:
        opened.choose_opening_rule()
    if names_a_rule(given) and not thresholds:
        given = {**given, "threshold": ("rule",)}
    apply_step(opened, command, given, Step.CUT)
    settle_classes(opened, given)
    if command != "serve":  # there the panel says so
        opened.project.decision.require_ratings(opened.rankings_in_view())
    points = (opened.project.decision.point_of(opened.analysis(), each) for each in opened.rankings_in_view())
    if given.get("stability") and not any(point.origin == "rule" for point in points):
        raise InputError("Only a rule's choice can be bootstrapped, not a fixed threshold.", "optimize")
    apply_step(opened, command, given, Step.REPORT)


def _check_training(opened: OpenProject, given: Given) -> None:
    project = opened.project
    assert project.comparison
    features = project.comparison.features
    for metric, names in FIELDS_OF.items():
        idle = [name for name in names if name in given]
        if idle and metric != project.judge.metric:
            text = f"{quoted(idle[0])} acts only when the verdict is judged by {quoted(metric)}."
            raise InputError(text, {"judge": metric})
    if features.date and given.get("repeats", 1) > 1:
        raise InputError("Folds that follow time cannot be shuffled, so they cannot be repeated.", {"repeats": 1})
    if features.all_classes and "judge" in given and project.judge.metric != "auc":
        raise InputError("A comparison on every class is judged by Hand and Till's AUC. Leave out the judge.")
    if features.all_classes and project.columns.positive is None:
        classes = require_two(classes_of(opened.file_table(), project.columns.label))
        opened.set("columns.positive", classes.proposed_positive())


def _settle_training(opened: OpenProject, command: str, given: Given) -> None:
    is_search = command == "search"
    opened.set("search.is_main", is_search)
    opened.settle_label()
    opened.comparisons.check_settings(comparison_recipe(opened.project), dict(given.get("settings", ())), is_search)
