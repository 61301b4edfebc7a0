"""Applying and checking a rule from the options that a command or a function was given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

import pandas as pd

from rarity_core.data.doubts.checks import CODES
from rarity_core.data.doubts.doubt import ALL, OpenDoubtsError
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions, folded, unknown_name
from rarity_core.deployment.applying import Applying, FileChoices
from rarity_core.deployment.checking import Check, Rival, require_demands, verdict_on
from rarity_core.deployment.decisions import Decisions
from rarity_core.deployment.doubts import lacking_columns
from rarity_core.deployment.limits import Limit
from rarity_core.deployment.rival import Margin, on_same_cases, rule_of_column
from rarity_core.files import check_outputs, write_file
from rarity_core.frozen.mapping import FileMapping, mapped
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, quoted
from rarity_core.options.applying import apply_step, counting_on
from rarity_core.options.asking import questions
from rarity_core.options.option import Given, Step
from rarity_core.options.table import options_of
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project, Source
from rarity_core.project.large.file import LargeFile
from rarity_core.project.large.refusals import refusal
from rarity_core.project.other_data.frozen_choices import NONE_ALONE
from rarity_core.project.other_data.next_file import headings_of, open_rule_on
from rarity_core.project.rules import evaluate_rule, load_rule
from rarity_core.project.storage.file import SUFFIX
from rarity_core.project.storage.inputs import FRAME_NAME, Data, read_input
from rarity_core.results.evaluation import Evaluation

_READING = [each.name for each in fields(ReadOptions)]


@contextmanager
def _asking(command: str, given: Given, in_python: bool) -> Iterator[None]:
    """Doubts are worded with those of their answers that this command can give."""
    try:
        yield
    except OpenDoubtsError as error:
        places = {option.place for option in options_of(command).values()}
        doubts = [
            replace(
                doubt, answers=tuple(each for each in doubt.answers if {edit.place for edit in each.edits} <= places)
            )
            for doubt in error.doubts
        ]
        message = questions(doubts, Project(Source("", ""), Roles("", ())), command, given, in_python)
        raise OpenDoubtsError(error.doubts, message) from None


def _choices(rule: DecisionRule, given: Given) -> FileChoices:
    for entry in given.get("as_is", ()):
        if entry.partition("=")[0] not in (ALL, *CODES):
            raise unknown_name("doubt", entry.partition("=")[0], (ALL, *CODES))
    label = ((rule.outcome.label, given["label"]),) if "label" in given else ()
    mapping = FileMapping(
        (*given.get("renamed", ()), *label),
        given.get("positive"),
        given.get("order", ()),
        bool(given.get("all_rows")),
        given.get("renamed_classes", ()),
    )
    reading = ReadOptions(**{name: given[name] for name in _READING if name in given})
    return FileChoices(reading, mapping, given.get("as_is", ()))


def _rule(rule: Path | DecisionRule, score: str | None) -> DecisionRule:
    return load_rule(rule, score) if isinstance(rule, Path) else rule


def _with_decisions(frame: pd.DataFrame, applying: Applying) -> Decisions:
    ((_, added),) = applying.added()
    table = frame.copy(deep=False)
    for name, column in added.items():
        kind = {"int8": "Int8", "string": "string"}.get(str(column.type), "float64")
        table[name] = pd.array(column.to_numpy(zero_copy_only=False), kind)
    return replace(applying.result, table=table)


def applied(
    rule: Path | DecisionRule, data: Data, out: Path | None, given: Given, in_python: bool = False
) -> Decisions:
    """Without `out`, the data are a DataFrame, and the result holds it with the new columns."""
    check_outputs([out], [each for each in (rule, data) if isinstance(each, Path)])
    frozen = _rule(rule, given.get("score"))
    name = data.name.encode(errors="replace").decode() if isinstance(data, Path) else FRAME_NAME
    if isinstance(data, Path) and data.suffix.lower() == SUFFIX:
        raise InputError(f"{quoted(name)} is a project. Give the rule first, and then a file of data.")
    with _asking("apply", given, in_python):
        applying = Applying(frozen, data, name, _choices(frozen, given))
        if out is not None:
            write_file(out, applying.content(out.suffix))
            return applying.result
        if not isinstance(data, pd.DataFrame):
            raise InputError('Say where the rows and their decisions go, as in out="flagged.csv".')
        return _with_decisions(data, applying)


def _tested(rule: DecisionRule, name: str, file: DataFile, choices: FileChoices, given: Given) -> Evaluation:
    opened = open_rule_on(rule, name, file, choices.mapping, choices.reading)
    own_filter = opened.project.rows.where
    others = {key: value for key, value in given.items() if key not in (*_READING, "label", "positive")}
    for step in (Step.OPEN, Step.CHOOSE):
        apply_step(opened, "check", others, step)
    if opened.project.columns.segment:
        opened.set("columns.min_segment", NONE_ALONE)
    opened.set("rows.where", tuple(dict.fromkeys((*own_filter, *opened.project.rows.where))))
    if doubts := lacking_columns(rule.outcome, opened.project.columns, opened.file_table(), opened.project.as_is):
        raise OpenDoubtsError(doubts)
    return evaluate_rule(opened)


def _rival_rule(rule: DecisionRule, headings: list[str], given: Given) -> tuple[str, DecisionRule, bool]:
    """With its name, and whether it has a threshold of its own."""
    against = given["against"]
    column = next((each for each in headings if folded(each) == folded(against)), None)
    if column is None and Path(against).suffix.lower() in (".json", SUFFIX):
        return Path(against).name, on_same_cases(load_rule(Path(against)), rule), True
    if column is None:
        raise unknown_name("column", against, headings)
    if given.get("match") == "own":
        raise InputError("A column has no threshold of its own. Give a rule file, or match it.", {"match": "alerts"})
    return column, rule_of_column(rule, column, folded(column) in map(folded, given.get("lower", ()))), False


def _for_one(choices: FileChoices, rule: DecisionRule, other: DecisionRule) -> FileChoices:
    """Without the new names of columns that only the other rule has."""
    foreign = set(map(folded, other.columns)) - set(map(folded, rule.columns_to_test))
    columns = tuple(pair for pair in choices.mapping.columns if folded(pair[0]) not in foreign)
    classes = tuple(
        pair
        for pair in choices.mapping.classes
        if pair[0] in rule.decision.names or pair[0] not in other.decision.names
    )
    return replace(choices, mapping=replace(choices.mapping, columns=columns, classes=classes))


def _demands(given: Given) -> tuple[tuple[Limit, ...], tuple[Margin, ...]]:
    limits = tuple(
        Limit.named(name, side == "at_least", value)
        for side in ("at_least", "at_most")
        for name, value in given.get(side, ())
    )
    margins = tuple(Margin.of(name, value) for name, value in given.get("margins", ()))
    if "against" in given and not margins:
        raise InputError("Say by how much the rule may be worse than the other score.", {"margins": {"auc": 0.01}})
    if "against" not in given and (margins or "match" in given or "lower" in given):
        raise InputError("Say which score or rule to compare with.", "against")
    require_demands(limits, margins)
    return limits, margins


def column_as_rival(rule: DecisionRule, name: str, file: DataFile, choices: FileChoices, given: Given) -> Rival:
    """The column that `given` sets the rule against, for a caller that has tested the rule itself."""
    column = given["against"]
    other = rule_of_column(rule, column, column in given.get("lower", ()))
    result = _tested(other, name, file, _for_one(choices, other, rule), given)
    return Rival(column, other, result, _demands(given)[1], "alerts")


def checked_rule(rule: Path | DecisionRule, data: Data, given: Given, in_python: bool = False) -> Check:
    limits, margins = _demands(given)
    frozen = _rule(rule, given.get("score"))
    name, file = read_input(data, with_content=False, may_be_large=True)
    if not isinstance(file, DataFile):
        raise InputError(f"{quoted(name)} is a project. Give the rule first, and then a file of data.")
    choices = _choices(frozen, given)
    rival = None
    if margins and isinstance(file, LargeFile):
        raise refusal("a comparison with another score or rule")
    with _asking("check", given, in_python), counting_on(file, given):
        if margins:
            headings = headings_of(file, Source(name, file.digest, choices.reading))
            title, other, has_threshold = _rival_rule(frozen, headings, given)
            its_choices = _for_one(choices, other, frozen)
            if not has_threshold and mapped(frozen, choices.mapping, headings).score == other.score:
                raise InputError(f"{quoted(title)} is the rule's own score. Compare it with another.", "against")
            choices = _for_one(choices, frozen, other)
        result = _tested(frozen, name, file, choices, given)
        if margins:
            match = given.get("match", "own" if has_threshold else "alerts")
            rival = Rival(title, other, _tested(other, name, file, its_choices, given), margins, match)
    digest = file.digest if isinstance(data, Path) else None
    with_filter = replace(choices.mapping, all_rows=False)  # it tells which rows the rule was chosen on
    here = mapped(frozen, with_filter, result.analysis.frame.columns)
    return verdict_on(here, result, limits, given.get("judge_by", "estimate"), rival, digest)
