"""Running and printing a comparison. It loads scikit-learn, so `rarity compare` imports it only when called."""

from collections.abc import Mapping
from pathlib import Path

from rich.progress import Progress

from rarity_core.cli.output import console, print_frame, print_json, print_notes
from rarity_core.comparison.plan import Plan, protocol_of
from rarity_core.comparison.run import Run, slow_notes
from rarity_core.comparison.screening import Screening
from rarity_core.comparison.verdict import ComparisonResult
from rarity_core.comparison.workers import Job, Workers
from rarity_core.data.dataset import Dataset
from rarity_core.files import write_file
from rarity_core.methods.catalogue import METHODS, default_keys
from rarity_core.methods.choice import choices_of
from rarity_core.methods.knowledge import knowledge_of
from rarity_core.report.comparison_tables import SCREENING_CAVEAT, key_question_table, screening_table, summary_table
from rarity_core.report.spreadsheet import csv_bytes


def _follow(job: Job | Screening) -> None:
    with Progress(console=console(stderr=True), transient=True) as progress:
        bar = progress.add_task("", total=1)
        while not job.wait(0.2):
            share, words = job.progress
            progress.update(bar, completed=share, description=words)


def compare(
    dataset: Dataset,
    plan: Plan,
    keys: list[str] | None,
    settings: Mapping[str, str],
    known: tuple[list[str], list[str], list[str]],
    workers: Workers,
    as_json: bool,
    scores_out: Path | None,
) -> None:
    protocol = protocol_of(dataset, plan)
    choices = choices_of(keys or default_keys(dataset), settings, knowledge_of(dataset, *known))
    print_notes(slow_notes(protocol, choices), stderr=True)
    run = Run(protocol, choices, workers)
    _follow(run.job)
    comparison = run.comparison()
    result = ComparisonResult(comparison)
    if as_json:
        print_json(result.to_dict())
    else:
        console().print(f"{result.verdict.headline} {result.verdict.detail}\n")
        console().print(
            f"Positive class {dataset.labels.positive}; learner {plan.learner}; means over {protocol.text}."
        )
        print_frame(summary_table(comparison))
        print_frame(key_question_table(comparison))
        print_notes(comparison.notes)
    if scores_out:
        write_file(scores_out, csv_bytes(comparison.held_out()))


def screen(
    dataset: Dataset, plan: Plan, settings: Mapping[str, str], budget: float, workers: Workers, as_json: bool
) -> None:
    screening = Screening(dataset, plan, choices_of(METHODS, settings), budget, workers)
    _follow(screening)
    found = screening.result
    assert found
    if as_json:
        print_json(found.to_dict())
    else:
        console().print(f"{found.verdict.headline} {found.verdict.detail}\n")
        console().print(f"Positive class {dataset.labels.positive}; {found.seconds:.0f} seconds. {SCREENING_CAVEAT}")
        print_frame(screening_table(found), text_columns=2)
        print_notes(found.notes)
