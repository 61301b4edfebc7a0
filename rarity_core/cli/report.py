"""`rarity report`, which takes the flags of `evaluate` and some of its own."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rarity_core.cli import options
from rarity_core.cli.threshold_flags import number_in, threshold_flags
from rarity_core.files import is_standard_output, write_file
from rarity_core.inference.operating_point import Cutoff
from rarity_core.messages import InputError
from rarity_core.project.keywords import EvaluationOptions
from rarity_core.project.open_project import OpenProject

if TYPE_CHECKING:
    from rarity_core.report.options import ReportOptions

Texts = list[str] | None
Text = str | None
Number = float | None


def report_flags(
    guarantee: Annotated[
        Number, typer.Option(metavar="S", help="Add the threshold that guarantees this sensitivity.")
    ] = None,
    confidence: Annotated[Number, typer.Option(metavar="C", help="For --guarantee. [default: 0.95]")] = None,
    rule_out: Annotated[Number, typer.Option(metavar="S", help="Add zones, with this sensitivity to rule out.")] = None,
    rule_in: Annotated[Number, typer.Option(metavar="S", help="The same, with this specificity to rule in.")] = None,
    next_study: Annotated[Text, typer.Option(metavar="margin|auc", help="Add the size of the next study.")] = None,
    expect: Annotated[Texts, typer.Option(metavar="NAME=V", help="A figure for it, such as sensitivity=0.9.")] = None,
    figure: Annotated[Text, typer.Option(metavar="KIND", help="The main figure. [default: roc]")] = None,
    curve: Annotated[Texts, typer.Option(metavar="COL", help="A score to draw in it. [default: all]")] = None,
    curve_label: Annotated[Texts, typer.Option(metavar="COL=TEXT", help="What the figures call a score.")] = None,
    plot_metric: Annotated[Texts, typer.Option(metavar="METRIC", help="A line of --figure by_threshold.")] = None,
    x_label: Annotated[Text, typer.Option(metavar="TEXT", help="The title of its horizontal axis.")] = None,
    y_label: Annotated[Text, typer.Option(metavar="TEXT", help="The title of its vertical axis.")] = None,
    width: Annotated[Number, typer.Option(metavar="MM", help="The figure's width. [default: 90]")] = None,
    type_size: Annotated[Number, typer.Option(metavar="POINTS", help="The size of its type. [default: 8]")] = None,
    greyscale: Annotated[
        bool | None, typer.Option("--greyscale/--colour", help="Line styles in place of colours.")
    ] = None,
    legend: Annotated[
        Text, typer.Option(metavar="auto|inside|below|none", help="[default: inside, if it fits]")
    ] = None,
    band: Annotated[bool | None, typer.Option("--band/--no-band", help="The first curve's confidence band.")] = None,
    points: Annotated[bool | None, typer.Option("--points/--no-points", help="A mark at each threshold.")] = None,
    dpi: Annotated[int | None, typer.Option(metavar="N", help="For a PNG or a TIFF. [default: 600]")] = None,
) -> "ReportOptions":
    from rarity_core.report.options import ReportOptions  # slow to import

    expected = options.pairs(expect, "--expect NAME=VALUE")
    options.pairs(curve_label, "--curve-label COL=TEXT")  # it refuses one without its "="
    labels = [text.split("=", 1) for text in curve_label or ()]  # a label may hold one too, as in "n = 40"
    return ReportOptions(
        guarantee=guarantee,
        confidence=confidence,
        rule_out=rule_out,
        rule_in=rule_in,
        next_study=next_study,
        expect={name: number_in(text, f"--expect {name}=0.9") for name, text in expected} or None,
        figure=figure,
        curves=curve or None,
        curve_labels=dict(labels) or None,
        plot_metrics=plot_metric or None,
        x_label=x_label,
        y_label=y_label,
        width=width,
        type_size=type_size,
        greyscale=greyscale,
        legend=legend,
        band=band,
        points=points,
        dpi=dpi,
    )


def _set_rival(opened: OpenProject, rival: str) -> None:
    from rarity_core.report.options import score_column

    result = opened.evaluation()
    column = score_column(result, rival)
    if column == result.scores[0].column:
        raise InputError("The first score cannot be its own rival. Name one of the others.", "--rival COL")
    opened.set("checks.rival", column)
    opened.set("report.with_head_to_head", True)


@options.with_flags_of(input_for=options.input_flags, asked=threshold_flags, wanted=report_flags)
def report(
    file: options.File,
    input_for: options.InputFor,
    asked: EvaluationOptions,
    wanted: "ReportOptions",
    out: Annotated[
        Path, typer.Option("--out", "--output", "-o", metavar="FILE", help="HTML, or Word if it ends in .docx.")
    ] = Path("report.html"),
    workbook: Annotated[Path | None, typer.Option("--tables", metavar="FILE", help="Also the tables, as XLSX.")] = None,
    figure_out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also the main figure, as PDF, SVG, PNG or TIFF.")
    ] = None,
    prespecified: Annotated[
        bool, typer.Option("--prespecified", help="The first --threshold was fixed beforehand.")
    ] = False,
    rival: Annotated[Text, typer.Option(metavar="COL", help="The score to set head to head with the first.")] = None,
) -> None:
    """Write a report: one HTML file in which the threshold can still be dragged, or a Word file for a manuscript."""
    from rarity_core.report import outputs  # these are slow to import
    from rarity_core.report.contents import report_of, require_fixed_threshold
    from rarity_core.report.workbook import workbook_bytes

    source = input_for(file)
    source.check_outputs(out, workbook, figure_out)
    outputs.check_report_path(out)
    figure_format = outputs.figure_format(figure_out) if figure_out else None
    opened = source.open()
    is_only_a_comparison = opened.project.comparison and not opened.roles().scores
    if not (is_only_a_comparison and asked.is_empty and wanted.is_empty) or prespecified or rival:
        asked.apply(opened)
    if prespecified:
        require_fixed_threshold(opened.point())
        opened.set_cutoff(Cutoff(opened.point().threshold, "prespecified"))
    if rival:
        _set_rival(opened, rival)
    if not wanted.is_empty:
        opened.project = wanted.applied(opened.project, opened.reported_evaluation())

    contents = report_of(opened)
    if contents.is_empty:
        raise InputError("The project has no scores and no finished comparison to report.", "--score COL")
    files = {out: outputs.report_bytes(contents, out)}
    if workbook:
        files[workbook] = workbook_bytes(contents)
    if figure_out:
        files[figure_out] = contents.of_scores_alone("figure").picture().file(figure_format)
    for path, content in files.items():
        write_file(path, content)
    source.save_project(opened)
    if not any(map(is_standard_output, files)):
        for path in files:
            print(f"Wrote {path}")
