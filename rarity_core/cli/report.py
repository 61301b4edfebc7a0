"""`rarity report`, which takes the flags of `evaluate` and some of its own."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rarity_core.cli import options
from rarity_core.cli.output import print_aside
from rarity_core.cli.progress import showing_progress
from rarity_core.files import is_standard_output, write_file
from rarity_core.messages import InputError
from rarity_core.options.applying import apply_options, check_files, opened_with, save_project
from rarity_core.options.option import Given, Step
from rarity_core.options.table import options_of


def _file(*flags: str, help: str) -> Any:
    return typer.Option(*flags, metavar="FILE", help=help, rich_help_panel=options.OUTPUT)


@options.with_flags_of("report")
def report(
    given: Given,
    file: options.File,
    out: Annotated[Path, _file(help="The report: .html, .docx or .xlsx.")] = Path("report.html"),
    workbook: Annotated[Path | None, _file("--tables", help="Also the tables, as XLSX.")] = None,
    figure_out: Annotated[Path | None, _file(help="Also the main figure, as PDF, SVG, PNG or TIFF.")] = None,
) -> None:
    """Write a report: one HTML file in which the threshold can still be dragged, or a Word file for a manuscript."""
    from rarity_core.report import outputs  # these are slow to import
    from rarity_core.report.contents import report_of
    from rarity_core.report.workbook import workbook_bytes

    check_files(file, given, out, workbook, figure_out)
    outputs.check_report_path(out)
    figure_format = outputs.figure_format(figure_out) if figure_out else None
    with showing_progress(), opened_with(file, "report", given) as opened:
        is_only_a_comparison = opened.project.comparison and not opened.roles().scores
        if not is_only_a_comparison or any(options_of("report")[name].step != Step.OPEN for name in given):
            apply_options(opened, "report", given)
        contents = report_of(opened)
    if contents.is_empty:
        raise InputError("The project has no scores and no finished comparison to report.", "scores")
    outputs.check_choices(contents, given)
    files = {out: outputs.report_bytes(contents, out)}
    if workbook:
        files[workbook] = workbook_bytes(contents)
    if figure_out:
        files[figure_out] = contents.of_scores_alone("figure").main_picture().file(figure_format)
    for path, content in files.items():
        write_file(path, content)
    print_aside(save_project(opened, given))
    if not any(map(is_standard_output, files)):
        for path in files:
            print(f"Wrote {path}")
