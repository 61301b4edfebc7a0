"""A project's rule on its second file: what has been said of that file, the verdict, and the command for it."""

from dataclasses import asdict, replace
from typing import Any

from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.table import ReadOptions, Table
from rarity_core.deployment.applying import FileChoices
from rarity_core.deployment.checking import Check, Rival, verdict_on
from rarity_core.deployment.doubts import lacking_columns
from rarity_core.deployment.jobs import column_as_rival
from rarity_core.deployment.limits import JudgedBy, Limit
from rarity_core.frozen.mapping import mapped
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, quoted
from rarity_core.options.option import Given
from rarity_core.options.spelling import flags_for, shell_word
from rarity_core.options.table import options_of
from rarity_core.project.description import Checks, Project, SecondFile
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.second_doubts import CELLS, FILTER
from rarity_core.results.evaluation import Evaluation

RULE_FILE = "rule.json"


def _checked(project: Project) -> SecondFile:
    """A project that has a frozen rule and no second file checks the rule on its own file."""
    return project.second_file or SecondFile(project.source)


def _answered(project: Project, code: str) -> tuple[str, ...]:
    return tuple(key.removeprefix(f"{code}=") for key in project.as_is if key.startswith(f"{code}="))


def without_waived_filters(rule: DecisionRule, project: Project) -> DecisionRule:
    heading = _checked(project).mapping(project.columns).heading
    waived = _answered(project, FILTER)
    return replace(rule, where=tuple(each for each in rule.where if heading(each.column) not in waived))


def choices_for(rule: DecisionRule, project: Project, table: Table) -> FileChoices:
    """Those that concern this rule. `table` is the second file's."""
    mapping = _checked(project).mapping(project.columns)
    known = rule.columns_to_test
    columns = tuple((name, heading) for name, heading in mapping.columns if name in known and table.has(heading))
    reading = replace(table.options, order=tuple(pair for pair in table.options.order if table.has(pair[0])))
    as_is = _answered(project, CELLS) if project.second_file else project.as_is
    return FileChoices(reading, replace(mapping, columns=columns), as_is)


def _own_reading(rule: DecisionRule, table: Table) -> dict[str, Any]:
    """What the rule file does not say already."""
    known = asdict(rule.read_options(table.frame.columns, ReadOptions()))
    return {name: value for name, value in asdict(table.options).items() if value != known[name] and name != "order"}


def acting_checks(checks: Checks, rule: DecisionRule) -> Checks:
    """Limits and margins for one positive class wait while the rule is for many classes or labels."""
    return checks if rule.decision.has_one_outcome else replace(checks, limits=(), against=None)


def limits_of(checks: Checks) -> tuple[Limit, ...]:
    on_metrics = (Limit(each.key, each.at_least, each.value) for each in checks.limits)
    return (*on_metrics, *(Limit.named(*each) for each in checks.named_limits))


def _rival_options(checks: Checks) -> dict[str, Any]:
    if not (checks.against and checks.margins):
        return {}
    lower = (checks.against,) if checks.against_is_lower else ()
    return {"against": checks.against, "margins": checks.margins, "lower": lower}


def _check_options(rule: DecisionRule, project: Project, test: Evaluation) -> Given:
    table = test.analysis.data.table
    roles = test.analysis.roles
    choices = choices_for(rule, project, table)
    checks = acting_checks(project.checks, rule)
    limits = limits_of(checks)
    kept = without_waived_filters(rule, project).where if project.second_file else project.rows.where
    intervals = project.decision.intervals
    is_other_positive = rule.decision.has_one_outcome and roles.positive != rule.outcome.positive
    given: dict[str, Any] = {
        "at_least": tuple((each.typed, each.value) for each in limits if each.at_least),
        "at_most": tuple((each.typed, each.value) for each in limits if not each.at_least),
        "judge_by": "bound" if project.checks.by_bound else None,
        **_rival_options(checks),
        "renamed": choices.mapping.columns,
        "renamed_classes": choices.mapping.classes,
        "positive": roles.positive if is_other_positive else None,
        "count": roles.count if roles.count != rule.outcome.count else None,
        "group": roles.group if roles.group and not rule.outcome.group else None,
        "all_rows": kept != rule.where or None,
        "where": kept if kept != rule.where else None,
        "as_is": choices.as_is,
        **_own_reading(rule, table),
    }
    for name, option in options_of("check").items():
        field = option.place.removeprefix("decision.intervals.")
        if field != option.place and getattr(intervals, field) != getattr(type(intervals)(), field):
            given[name] = getattr(intervals, field)
    return {name: value for name, value in given.items() if value not in (None, ())}


def check_command(rule: DecisionRule, project: Project, test: Evaluation) -> str:
    """`test` is the result on the file that is checked."""
    flags = flags_for(_check_options(rule, project, test), "check")
    return " ".join(("rarity check", RULE_FILE, shell_word(_checked(project).source.name), *flags))


def _rival(opened: OpenProject, rule: DecisionRule, test: Evaluation) -> Rival | None:
    project = opened.project
    given = _check_options(rule, project, test)
    if "against" not in given:
        return None
    table = test.analysis.data.table
    column = given["against"]
    if not table.has(column):
        raise InputError(f"{quoted(table.name)} has no column {quoted(column)}. Choose another to compare with.")
    if table.real_name(column) == test.scores[0].column:
        raise InputError(f"{quoted(column)} is the rule's own score. Compare it with another.")
    file = opened.second_data_file() if project.second_file else opened.file
    if given.get("all_rows"):
        rule = replace(rule, where=given.get("where", ()))
    choices = choices_for(rule, project, table)
    key = (rule, file.digest, choices, tuple(given.items()))
    return opened.cache("rival", key, lambda: column_as_rival(rule, table.name, file, choices, given))


def project_verdict(opened: OpenProject, rule: DecisionRule, test: Evaluation) -> Check:
    """By the project's limits and margins. `test` is the result on the file that is checked."""
    project = opened.project
    table = test.analysis.data.table
    own = rule.outcome if project.second_file else project.frozen[0].outcome
    if doubts := lacking_columns(own, test.analysis.roles, table, choices_for(rule, project, table).as_is):
        raise OpenDoubtsError(doubts)
    here = mapped(rule, _checked(project).mapping(project.columns), table.frame.columns)
    by: JudgedBy = "bound" if project.checks.by_bound else "estimate"
    limits = limits_of(acting_checks(project.checks, rule))
    return verdict_on(here, test, limits, by, _rival(opened, rule, test), _checked(project).source.digest)
