"""`rarity evaluate`."""

from rarity_core.cli import options
from rarity_core.cli.output import print_frame, print_json, print_notes
from rarity_core.cli.threshold_flags import threshold_flags
from rarity_core.inference.leader import auc_answer
from rarity_core.inference.results import Evaluation
from rarity_core.project.keywords import EvaluationOptions
from rarity_core.report import tables
from rarity_core.report.sections.chosen import sections_of
from rarity_core.report.sections.section import Section


def _print_section(section: Section) -> None:
    print(f"\n{section.title}\n")
    if section.answer:
        print(section.answer.text)
    for table in section.tables:
        print_frame(table)
    if section.caption:
        print(section.caption)
    print_notes(section.notes)


def _print_evaluation(result: Evaluation, sections: list[Section]) -> None:
    for score in result.scores:
        cases = score.positives + score.negatives
        print(f"{score.name}: positive class {result.positive} ({score.positives:,} of {cases:,})")
        if score.point.origin == "rule":
            print(f"Rule: {score.rule}, chosen for {result.request.rule.text}")
        else:
            print(f"Rule: {score.rule}")
        print_frame(tables.contingency_table(result, score))
        if score.stability and score is not result.scores[0]:  # the first one's has a section
            print(tables.stability_answer(score.stability, result).text)
    estimates = tables.estimate_table(result)
    keys = {tables.name_of(key, result): key for key in result.scores[0].estimates()}
    estimates.insert(1, "Key", [keys.get(name, "") for name in estimates.iloc[:, 0]])
    print_frame(estimates, text_columns=2)
    if result.comparisons:
        print(auc_answer(result).text)
        print_frame(tables.pair_table(result))
    print_notes(result.notes)
    for section in sections:
        _print_section(section)


@options.with_flags_of(input_for=options.input_flags, asked=threshold_flags)
def evaluate(
    file: options.File, input_for: options.InputFor, asked: EvaluationOptions, as_json: options.Json = False
) -> None:
    """Print the contingency table and every metric of a file of labels and scores."""
    source = input_for(file)
    source.check_outputs()
    opened = source.open()
    asked.apply(opened)
    result = opened.reported_evaluation(saves_memory=True)
    source.save_project(opened)
    if as_json:
        print_json(result.to_dict())
        return
    _print_evaluation(result, sections_of(result, opened.project.checks, opened.project.report))
