"""`rarity evaluate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rarity_core.cli import options
from rarity_core.cli.output import print_aside, print_frame, print_json, print_notes
from rarity_core.cli.progress import showing_progress
from rarity_core.files import is_standard_output, write_file
from rarity_core.messages import InputError, Note, listed, quoted
from rarity_core.options.applying import apply_options, check_files, opened_with, save_project
from rarity_core.options.option import Given
from rarity_core.project.large.refusals import refusal
from rarity_core.report import tables
from rarity_core.report.row_files import FILES
from rarity_core.report.sections.chosen import sections_of
from rarity_core.report.sections.classes import class_answer, class_sections
from rarity_core.report.sections.labels import label_sections
from rarity_core.report.sections.main import short_answer
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.labels import fewer_notes
from rarity_core.results.leader import auc_answer
from rarity_core.results.score_result import ScoreResult


def _print_section(section: Section, printed: tuple[Note, ...]) -> None:
    print(f"\n{section.title}\n")
    if section.answer:
        print(section.answer.text)
    for table in section.tables:
        print_frame(table)
    if section.caption:
        print(section.caption)
    print_notes(note for note in section.notes if note not in printed)


def _print_score(result: Evaluation, score: ScoreResult) -> None:
    cases = score.positives + score.negatives
    sizes = f"{score.positives:,} of {cases:,}"
    if score.follow_up and score.follow_up.censored:
        sizes += f", and {score.follow_up.censored:,} more censored earlier, so the counts are estimates"
    print(f"{score.name}: positive class {result.positive}{result.by} ({sizes})")
    if score.point.origin == "rule":
        print(f"Rule: {score.rule}, chosen for {result.request.rule_text}")
    elif score.point.frozen_on:
        print(f"Rule: {score.rule}, frozen on {quoted(score.point.frozen_on)}")
    else:
        print(f"Rule: {score.rule}")
    is_first = score is result.scores[0]
    if shortfall := tables.shortfall_text(result, score):
        print(shortfall)
    if score.stability and not is_first:  # the first one's has a section
        print(tables.stability_answer(score.stability, result).text)
    if is_first or result.request.all_metrics:
        print_frame(tables.contingency_table(result, score))


def _print_every_figure(result: Evaluation) -> None:
    keys = tables.every_figure(result)
    estimates = tables.estimate_table(result, keys)
    by_name = {tables.name_of(key, result): key for key in keys}
    estimates.insert(1, "Key", [by_name.get(name, "") for name in estimates.iloc[:, 0]])
    print_frame(estimates, text_columns=2)
    print_frame(tables.expected_table(result, keys))


def _print_leading_figures(result: Evaluation) -> None:
    """With whatever the rule looks for or limits, and any partial AUC."""
    rule = result.request.rule
    asked = [limit.key for limit in rule.constraints] + ["partial_auc", "partial_auc_standardised"]
    if any(score.point.origin == "rule" for score in result.scores):
        asked.insert(0, rule.objective)
    keys = tuple(dict.fromkeys((*result.request.figures.keys, *asked)))
    if len(result.scores) == 1:
        print_frame(tables.score_table(result, result.scores[0], keys))
    else:
        print_frame(tables.estimate_table(result, keys))
        print_frame(tables.expected_table(result, result.request.figures.headline))
    print("For the other figures, add --all-metrics.\n")


def _print_evaluation(result: Evaluation, sections: list[Section]) -> None:
    print(f"{short_answer(result)}\n")
    for score in result.scores:
        _print_score(result, score)
    if result.request.all_metrics:
        _print_every_figure(result)
    else:
        _print_leading_figures(result)
    if result.comparisons:
        print(auc_answer(result).text)
        print_frame(tables.pair_table(result))
    print_notes(result.notes)
    for section in sections:
        _print_section(section, result.notes)


def _print_classes(result: Evaluation) -> None:
    answer = class_answer(result)
    print(f"{answer.headline}\n\n{answer.detail}")
    _, decision, *further = class_sections(result)
    for section in (replace(decision, answer=None), *further):
        print(f"\n{section.title}")
        if section.answer:
            print(f"\n{section.answer.text}")
        for place, table in enumerate(section.tables):
            if len(section.tables) > 1:
                print(f"\n{section.table_title(place)}:")
            print_frame(table)
        print(section.caption)
        print_notes(note for note in section.notes if note not in result.notes)
    print_notes(result.notes)


def _print_labels(result: Evaluation) -> None:
    totals, each, *further = label_sections(result)
    for section in (totals, each):
        assert section.answer
        print(section.answer.text)
        print_frame(section.tables[0])
    print(f"The positive class is {result.positive}. {totals.caption} {each.caption}".strip())
    print_notes(fewer_notes(result.notes))
    for section in further:
        _print_section(section, result.notes)


def _csv_paths(texts: list[str]) -> list[tuple[str, Path]]:
    paths = []
    for text in texts:
        kind, _, path = text.partition("=")
        if kind not in FILES or not path:
            raise InputError(
                f"{quoted(text)} is not a table with its file. The tables are {listed(FILES, 20)}.",
                {"csv": "thresholds=thresholds.csv"},
            )
        paths.append((kind, Path(path)))
    return paths


@options.with_flags_of("evaluate")
def evaluate(
    given: Given,
    file: options.File,
    csv: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TABLE=FILE", help=f"Also write one of these: {', '.join(FILES)}.", rich_help_panel=options.OUTPUT
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Print the threshold, its table and its main figures, for a file of labels and scores."""
    paths = _csv_paths(csv or [])
    check_files(file, given, *(path for _, path in paths))
    with showing_progress(), opened_with(file, "evaluate", given) as opened:
        if paths and opened.is_large:
            raise refusal("a table of rows or of every threshold", advice="`rarity apply` flags each row by a rule.")
        apply_options(opened, "evaluate", given)
        result = opened.reported_evaluation(saves_memory=not paths)
    if result.classes and any(kind != "decisions" for kind, _ in paths):
        raise InputError("Among several classes the one table is that of the decisions.", {"csv": "decisions=rows.csv"})
    if result.labels and paths:
        raise InputError(
            "With many labels, `rarity report --tables` writes the figures, and `rarity apply` each row's decisions."
        )
    for kind, path in paths:
        checks = opened.project.checks
        written = opened.evaluation(rival=checks.rival, match=checks.match) if kind == "disagreements" else result
        write_file(path, FILES[kind](written).pieces())
    print_aside(save_project(opened, given))
    if any(is_standard_output(path) for _, path in paths):
        return
    if as_json:
        print_json(result.to_dict())
    elif result.labels:
        _print_labels(result)
    elif result.classes:
        _print_classes(result)
    else:
        _print_evaluation(result, sections_of(result, opened.project.checks, opened.project.report))
