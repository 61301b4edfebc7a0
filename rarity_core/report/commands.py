"""The commands that run an analysis again."""

import os
import re
import shlex
import subprocess
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from rarity_core.comparison.judge import FIELDS_OF, Judge
from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.table import Table
from rarity_core.evaluation.job import proposed_job
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import threshold_text
from rarity_core.inference.intervals import Intervals
from rarity_core.inference.results import Evaluation, ScoreResult
from rarity_core.project.description import Checks, ReportSettings

if TYPE_CHECKING:
    from rarity_core.comparison.results import Comparison
    from rarity_core.comparison.screening.result import SearchResult
    from rarity_core.methods.choice import MethodChoice

Flags = list[tuple[str, object]]
_BARE = re.compile(r"[\w./:=+-]+")
_READ_INSIDE_QUOTES = re.compile(r'["$`\\!%]')  # by a Unix shell, PowerShell or cmd.exe


def shell_word(word: str) -> str:
    """In double quotes, which every shell takes. Only where they would not do is it quoted for this system alone."""
    if _BARE.fullmatch(word):
        return word
    if not _READ_INSIDE_QUOTES.search(word):
        return f'"{word}"'
    if os.name == "nt":
        return subprocess.list2cmdline([word]) if " " in word else '"' + word.replace('"', '\\"') + '"'
    return shlex.quote(word)


def _command(name: str, table: Table, flags: Flags) -> str:
    reading = asdict(table.options) | {"missing_in": ["=".join(pair) for pair in table.options.missing_in]}
    reading["order"] = [
        f"{column}={('|' if any(',' in word for word in words) else ',').join(words)}"
        for column, words in table.options.order
    ]
    if reading["separator"] == "\t":
        reading["separator"] = "tab"
    words = ["rarity", name, table.file or table.name]
    for flag, given in (*flags, *table.flags, *reading.items()):
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is None or value is False:
                continue
            name = f"--{flag.replace('_', '-')}"
            text = threshold_text(value) if isinstance(value, float) else str(value)
            if value is True:
                words.append(name)
            elif text.startswith("-") and not isinstance(value, float):
                words.append(f"{name}={text}")
            else:
                words += [name, text]
    return " ".join(map(shell_word, words))


def _threshold_word(score: ScoreResult) -> object:
    if score.point.origin == "rule":
        return "rule"
    if score.threshold is None:
        return "none"
    return score.threshold_label if score.scale.is_ordinal else score.threshold


def _threshold_flags(result: Evaluation) -> Flags:
    rule = result.request.rule
    by_rule = [score.point.origin == "rule" for score in result.scores]
    flags: Flags = []
    if not all(by_rule):
        flags.append(("threshold", [_threshold_word(score) for score in result.scores]))
    if any(by_rule):
        flags.append(("optimize", rule.objective))
        for limit in rule.constraints:
            flags.append(("at-least" if limit.at_least else "at-most", f"{limit.key}={threshold_text(limit.value)}"))
    return flags


def _study_flags(result: Evaluation) -> Flags:
    request = result.request
    flags: Flags = []
    for column, scale in result.analysis.data.table.scales.items():
        flags += [(flag, f"{column}={text}") for flag, text in (("name", scale.title), ("unit", scale.unit)) if text]
    if periods := result.scores[0].periods:
        flags += [("period", periods.calendar.period), ("capacity", request.capacity)]
    if result.head_to_head:
        flags.append(("match", request.match))
        if result.head_to_head.b.column != result.scores[1].column:
            flags.append(("rival", result.head_to_head.b.column))
    if request.job != proposed_job(result.analysis):
        flags.append(("view", request.job))
    return [*flags, ("subgroup", request.subgroup), ("cutoffs", request.lists_cutoffs), ("percent", request.as_percent)]


def _evaluation_flags(result: Evaluation) -> Flags:
    request = result.request
    roles = result.analysis.roles
    flags: Flags = [("label", roles.label), ("positive", roles.positive), ("score", roles.scores)]
    flags += [("lower", roles.lower), *((role, getattr(roles, role)) for role in OPTIONAL_ROLES)]
    flags += [*_threshold_flags(result), *_study_flags(result)]
    flags += [
        (key, value) for key, value in asdict(request.assumptions).items() if value != getattr(Assumptions(), key)
    ]
    if request.intervals != Intervals():
        flags += zip(("interval", "level", "seed"), asdict(request.intervals).values(), strict=True)
    flags += [
        ("max-fpr", request.max_fpr),
        ("stability", any(score.stability for score in result.scores)),
        ("prespecified", result.scores[0].point.origin == "prespecified"),
    ]
    return flags


def _changed(value: Any) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    defaults = asdict(type(value)())
    return {name: given for name, given in asdict(value).items() if given != defaults[name]}


def _check_flags(checks: Checks, settings: ReportSettings) -> Flags:
    flags: Flags = []
    if settings.with_guarantee:
        flags += [("guarantee", checks.guarantee.sensitivity), ("confidence", checks.guarantee.confidence)]
    if settings.with_zones:
        flags += [("rule-out", checks.rule_out_sensitivity), ("rule-in", checks.rule_in_specificity)]
    if settings.with_sample_size:
        figures = [f"{name}={value}" for name, value in _changed(checks.next_study).items() if name != "goal"]
        flags += [("next-study", checks.next_study.goal), ("expect", figures)]
    return flags


def _figure_flags(result: Evaluation, checks: Checks, settings: ReportSettings) -> Flags:
    style = settings.style
    scores = result.analysis.roles.scores
    flags: Flags = [] if settings.figure == ReportSettings().figure else [("figure", settings.figure)]
    if set(style.hidden) & set(scores):
        flags.append(("curve", [column for column in scores if column not in style.hidden]))
    if settings.figure == "by_threshold" and checks.plotted_metrics != Checks().plotted_metrics:
        flags.append(("plot-metric", checks.plotted_metrics))
    flags.append(("curve-label", [f"{column}={label}" for column, label in style.labels if column in scores]))
    flags += [("no-band", not style.band), ("no-points", not style.points)]
    plain = ("x_label", "y_label", "width", "type_size", "greyscale", "legend", "dpi")
    return flags + [(name, value) for name, value in _changed(style).items() if name in plain]


def report_command(result: Evaluation, checks: Checks, settings: ReportSettings) -> str:
    flags = [*_evaluation_flags(result), *_check_flags(checks, settings), *_figure_flags(result, checks, settings)]
    return _command("report", result.analysis.data.table, flags)


def second_file_command(result: Evaluation) -> str | None:
    """There is none for a model's risks, since a command would fit the model again on the second file."""
    test = result.test
    if test is None or test.analysis.data.table.part or result.request.models:
        return None
    return _command("report", test.analysis.data.table, [*_evaluation_flags(test), ("out", "second.html")])


def _changed_settings(choices: list["MethodChoice"]) -> list[str]:
    changed = [
        f"{method.key}.{key}={settings[key]}"
        for choice in choices
        for method, settings in choice.parts
        for key, default in method.settings({}).items()
        if settings[key] != default
    ]
    return list(dict.fromkeys(changed))


def _data_flags(comparison: "Comparison") -> Flags:
    data = comparison.protocol.dataset
    return list((asdict(data.roles) | {"positive": data.labels.chosen}).items())


def compare_command(comparison: "Comparison", judge: Judge) -> str:
    choices = [
        method_result.choice for method_result in comparison.method_results if method_result is not comparison.baseline
    ]
    flags = [*_data_flags(comparison), *asdict(comparison.protocol.plan).items()]
    flags.append(("method", [choice.key for choice in choices if not choice.knowledge]))
    flags.append(("set", _changed_settings(choices)))
    for choice in choices:
        if choice.knowledge:
            flags += choice.knowledge.typed.items()
    if judge.metric != Judge().metric:
        flags.append(("judge", judge.metric))
        flags += [(name, getattr(judge, name)) for name in FIELDS_OF.get(judge.metric, ())]
    return _command("compare", comparison.protocol.dataset.table, flags)


def search_command(search: "SearchResult") -> str:
    plan = search.protocol.plan
    flags = [*_data_flags(search.comparison), ("learner", plan.learner), ("seed", plan.seed)]
    flags += [("all", True), ("budget", float(search.budget))]
    flags.append(("set", _changed_settings([method_result.choice for method_result in search.method_results])))
    return _command("compare", search.protocol.dataset.table, flags)
