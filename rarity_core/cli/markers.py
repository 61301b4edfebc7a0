"""`rarity markers`."""

from pathlib import Path
from typing import Annotated

import typer

from rarity_core.cli import options
from rarity_core.cli.output import print_aside, print_frame, print_json, print_notes
from rarity_core.data.terms import Combination, Term
from rarity_core.files import is_standard_output, write_file
from rarity_core.options.applying import check_files, opened_with, save_project
from rarity_core.options.option import Given
from rarity_core.options.screening import screened
from rarity_core.options.spelling import flags_for, shell_word
from rarity_core.report.csv_file import CsvFile
from rarity_core.report.sections.screen import MOST_LISTED, marker_caption, marker_table
from rarity_core.results.screened import MarkerScreen, screen_answer

_OF_SAVING = ("pick", "save", "all_columns", "without_data")


def _next_commands(file: Path, given: Given, result: MarkerScreen) -> list[str]:
    """Each carries the screen along."""
    kept = {name: value for name, value in given.items() if name not in _OF_SAVING}
    best = result.markers[0]
    alone = {"scores": (best.name,)} | ({"lower": (best.name,)} if best.direction == "lower" else {})
    names = result.panel.markers if result.panel else result.screen.best(3)
    together = {"combine": (Combination("panel", tuple(map(Term, names))).typed,)}
    start = ("rarity", "evaluate", shell_word(str(file)))
    return [" ".join((*start, *flags_for(kept | {"screen": True} | each, "evaluate"))) for each in (alone, together)]


def _print_screen(result: MarkerScreen) -> None:
    print(f"Positive class: {result.positive}")
    print(screen_answer(result.screen, result.intervals).text)
    print_frame(marker_table(result.screen, result.intervals), text_columns=2)
    if len(result.markers) > MOST_LISTED:
        print(f"These are the first {MOST_LISTED}. For all of them, use --csv FILE or --json.")
    print(marker_caption(result.screen))
    if panel := result.panel:
        shares = ", ".join(f"{name} {share:.0%}" for name, share in zip(panel.markers, panel.shares_kept, strict=True))
        print(f"\n{panel.text}\nThe share of the folds that picked each: {shares}.")
    if result.evaluation and (test := result.evaluation.test):
        print(f"In the test, its AUC is {test.scores[0].auc.text()}.")
    print_notes(result.notes)


@options.with_flags_of("markers")
def markers(
    given: Given,
    file: options.File,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write every marker's row.", rich_help_panel=options.OUTPUT)
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Rank every column of numbers by its AUC, with the false-discovery rate."""
    check_files(file, given, csv)
    with opened_with(file, "evaluate", given) as opened:
        result = screened(opened, given)
    if csv:
        write_file(csv, CsvFile.of(result.table()).pieces())
    print_aside(save_project(opened, given))
    if csv and is_standard_output(csv):
        return
    if as_json:
        print_json(result.to_dict())
        return
    _print_screen(result)
    print("\nTo go on with any of these markers, keep --screen, so that the figures allow for the pick:")
    for command in _next_commands(file, given, result):
        print(f"  {command}")
