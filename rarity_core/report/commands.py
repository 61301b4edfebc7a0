"""The commands that run an analysis again, or the Python calls if its data were a DataFrame.

The table of options spells the project. This module only takes out the choices that had no part in the result.
"""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from rarity_core.comparison.judge import FIELDS_OF, Judge
from rarity_core.data.segments import OTHERS, SegmentThresholds
from rarity_core.data.table import Table
from rarity_core.data.terms import calibrated_name, times_amount_name
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.segments.parts import MAX_PARTS
from rarity_core.frozen.mapping import with_columns_renamed
from rarity_core.options.rows.classes import FOR_ONE_THRESHOLD
from rarity_core.options.spelling import flags_for, given_for, keywords_for, python_literal, shell_word
from rarity_core.options.table import options_of
from rarity_core.project.description import Checks, Project, ReportSettings
from rarity_core.project.other_data.overlap import NEW_ONLY
from rarity_core.project.other_data.seen import Seen
from rarity_core.project.storage.inputs import FRAME_NAME
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.named import ScoreResults
from rarity_core.results.score_result import ScoreResult

if TYPE_CHECKING:
    from rarity_core.comparison.fitted_methods import FittedMethods
    from rarity_core.comparison.screening.result import SearchResult


def _is_for_python(project: Project) -> bool:
    return any(source.name == FRAME_NAME for source in project.sources.values())


def _command_line(name: str, table: Table, *flags: str) -> str:
    file = table.file or table.name
    return " ".join(("rarity", name, shell_word(f"./{file}" if file.startswith("-") else file), *flags))


def _call(function: str, table: Table, given: dict[str, Any]) -> str:
    """The user's DataFrames are called `data` and, if one was joined, `joined`."""
    data = "data" if table.name == FRAME_NAME else python_literal(table.file or table.name)
    arguments = ", ".join((data, *keywords_for(given, function)))
    return f"rl.{function}({arguments})".replace(f'join="{FRAME_NAME}"', "join=joined")


def _as_reported(project: Project, result: Evaluation) -> Project:
    roles = result.analysis.roles
    scores = roles.scores
    times_amount = tuple(name for name in project.times_amount if times_amount_name(name) in scores)
    calibrated = tuple(pair for pair in project.calibrated if calibrated_name(pair[0]) in (*scores, *times_amount))
    used = (*scores, *times_amount, *dict(calibrated))
    rival = result.head_to_head.b.column if result.head_to_head else None
    follows_rule = any(score.point.origin == "rule" for score in result.scores)
    style = project.report.style
    return replace(
        project,
        columns=replace(
            project.columns,
            scores=scores,
            lower=roles.lower,
            positive=roles.positive,
            confidence_in=tuple(pair for pair in project.columns.confidence_in if pair[0] in used),
            risks=tuple(name for name in project.columns.risks if name in scores),
            risks_in_percent=tuple(name for name in project.columns.risks_in_percent if name in scores),
        ),
        names=tuple(each for each in project.names if each.column in result.analysis.frame),
        combined=tuple(each for each in project.combined if each.name in used),
        equations=tuple(each for each in project.equations if each.name in used),
        calibrated=calibrated,
        times_amount=times_amount,
        second_file=None,
        decision=replace(
            project.decision,
            rule=project.decision.rule if follows_rule else Criterion(),
            classes=result.classes.choice if result.classes else ClassChoice(),
            test_seen=bool(project.rows.test_where) and any(seen != "unknown" for seen in result.seen_by.values()),
        ),
        checks=replace(
            project.checks,
            rival=None if rival in scores[:2] else rival,
            crossed_with=result.request.crossed_with
            if result.scores[0].subgroups and result.scores[0].subgroups.alone
            else None,
        ),
        report=replace(
            project.report,
            with_stability=any(score.stability for score in result.scores),
            with_subgroups=bool(result.scores[0].subgroups),
            with_head_to_head=bool(rival),
            style=replace(style, labels=tuple(pair for pair in style.labels if pair[0] in scores)),
        ),
    )


def _typed(score: ScoreResult, threshold: float | None) -> float | str | None:
    if threshold is None or not score.scale.is_ordinal:
        return threshold
    word = score.scale.text(threshold)
    return word.upper() if word in ("none", "rule") else word  # a rating is found in any case


def _thresholds(score: ScoreResult) -> list[float | str | None]:
    cut = score.cut
    if score.point.origin == "rule":
        return ["rule"]
    if not isinstance(cut, SegmentThresholds):
        return [_typed(score, cut)]
    pairs = (("*" if any(each.name.casefold() == OTHERS for each in score.segments) else OTHERS, cut.shared), *cut.own)
    return [f"{name}={'none' if each is None else _typed(score, each)}" for name, each in pairs]


def _for_classes(given: dict[str, Any], result: Evaluation) -> dict[str, Any]:
    assert result.classes
    choice = result.classes.choice
    idle = (*FOR_ONE_THRESHOLD, "optimize", "positive", *([] if "stages" in given else ["scores"]))
    given = {name: value for name, value in given.items() if name not in idle}
    if choice.cutoffs:
        given["stage_cutoffs"] = tuple(_typed(result.scores[0], each) for each in choice.cutoffs)
    return given | ({"chosen_here": True} if choice.chosen_here else {})


def _report_options(project: Project, result: Evaluation) -> dict[str, Any]:
    given = given_for(_as_reported(project, result), "report")
    if result.labels:  # the pairs name them
        del given["label"], given["scores"]
    if result.classes:
        return _for_classes(given, result)
    thresholds = tuple(each for score in result.scores for each in _thresholds(score))
    if "rule" in thresholds:
        given["optimize"] = project.decision.rule.objective  # its default depends on the data
    if set(thresholds) != {"rule"}:
        given["threshold"] = thresholds
    if any(score.point.is_chosen_here and score.point.origin != "rule" for score in result.scores):
        given["chosen_here"] = True
    if result.scores[0].point.origin == "prespecified":
        given["prespecified"] = True
    scores = result.analysis.roles.scores
    if set(project.report.style.hidden) & set(scores):
        given["curves"] = tuple(name for name in scores if name not in project.report.style.hidden)
    if project.report.panels:
        given["width"] = project.report.style.width  # its default depends on them
    if "by_threshold" not in (project.report.figure, *project.report.panels):
        given.pop("plot_metrics", None)
    return {name: given[name] for name in options_of("report") if name in given}


def _report_commands(project: Project, result: Evaluation, out: str | None = None) -> list[str]:
    given = _report_options(project, result)
    table = result.analysis.data.table
    if not _is_for_python(replace(project, second_file=None)):
        return [_command_line("report", table, *flags_for(given, "report"), *(("--out", out) if out else ()))]
    for_report = {name: given.pop(name) for name in list(given) if name not in options_of("evaluate")}
    arguments = ("result", python_literal(out or "report.html"), *keywords_for(for_report, "html_report"))
    return [f"result = {_call('evaluate', table, given)}", f"rl.save_report({', '.join(arguments)})"]


def _min_segment(project: Project, test: Evaluation) -> int:
    """Given thresholds do not depend on it, but a file with too many segments of that size would be refused."""
    if len(test.scores[0].segments) > MAX_PARTS:
        return len(test.analysis.frame)
    return project.columns.min_segment


def _second_file_commands(project: Project, result: Evaluation) -> list[str]:
    """There are none for a model's risks or for the new rows or groups alone, since both need the first file too."""
    test = result.test
    second = project.second_file
    if not (test and second) or result.labels or test.analysis.data.table.part or result.request.fits:
        return []
    if second.source.classes or project.source.classes or any(note.code == NEW_ONLY for note in test.notes):
        return []
    table = test.analysis.data.table
    group = project.columns.group if project.per_group else test.analysis.roles.group
    alone = replace(
        project,
        source=replace(second.source, reading=table.options),
        columns=replace(test.analysis.roles, group=group, min_segment=_min_segment(project, test)),
        rows=Seen.of(table).rows,  # the filter, under this file's headings
        equations=with_columns_renamed(project.equations, second.mapping(project.columns).heading),
        new_groups_only=False,
        checks=Checks(
            subgroup=test.request.subgroup,
            crossed_with=test.request.subgroup and test.request.crossed_with,
            match="own",
        ),
        report=ReportSettings(as_percent=project.report.as_percent),
    )
    scores = tuple(
        replace(score, point=replace(score.point, origin="direct")) if column in result.seen_by else score
        for column, score in zip(result.tested, test.scores, strict=True)
    )
    return _report_commands(alone, replace(test, scores=ScoreResults(scores)), "second.html")


def evaluation_commands(project: Project, result: Evaluation) -> list[str]:
    if project.frozen_now or any(each.name in result.analysis.roles.scores for each in project.held_out):
        return ["rarity report PROJECT.rarity"]  # only the saved project has frozen rules and held-out scores
    return [*_report_commands(project, result), *_second_file_commands(project, result)]


def _training_command(command: str, project: Project, table: Table) -> str:
    given = given_for(project, command)
    if _is_for_python(replace(project, second_file=None)):
        return _call(command, table, given)
    return _command_line("compare", table, *flags_for(given, command), *(["--all"] if command == "search" else []))


def compare_command(project: Project, comparison: "FittedMethods") -> str:
    asked = project.comparison
    assert asked
    keys = {method.key for each in comparison.method_results for method, _ in each.choice.parts}
    settings = tuple(pair for pair in asked.settings if "." not in pair[0] or pair[0].partition(".")[0] in keys)
    asked = replace(asked, settings=settings, repeats=None if asked.features.date else asked.repeats)
    metric = Judge().metric if asked.features.all_classes else project.judge.metric
    judge = Judge(metric, **{name: getattr(project.judge, name) for name in FIELDS_OF.get(metric, ())})
    project = replace(project, comparison=asked, judge=judge)
    return _training_command("compare", project, comparison.protocol.dataset.table)


def search_command(project: Project, search: "SearchResult") -> str:
    project = replace(project, search=replace(project.search, budget=search.budget))
    return _training_command("search", project, search.protocol.dataset.table)
