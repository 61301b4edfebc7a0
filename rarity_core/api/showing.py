"""Figures and reports of results, and the samples to try them on."""

from dataclasses import fields, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from rarity_core.data.samples import sample
from rarity_core.data.table import unknown_name
from rarity_core.files import check_outputs, write_file
from rarity_core.inference.results import Evaluation
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.description import Project, Source

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from rarity_core.comparison.public_result import ComparisonResult
    from rarity_core.report.contents import Report


def load_sample(key: str) -> pd.DataFrame:
    """One of the data sets that ship with the product, such as "heart_scored"."""
    return sample(key).table().frame.reset_index(drop=True)


def _report(
    result: "Evaluation | ComparisonResult",
    comparison: "ComparisonResult | None",
    prespecified: bool,
    options: dict[str, Any],
) -> "Report":
    from rarity_core.report import contents  # slow to import
    from rarity_core.report.options import ReportOptions

    known = [field.name for field in fields(ReportOptions)]
    if unknown := [name for name in options if name not in known]:
        raise unknown_name("keyword", unknown[0], known)
    if not isinstance(result, Evaluation):
        if options:
            raise InputError(f"{listed(options)} is for a report of scores, and not for a comparison alone.")
        return contents.Report(None, result.comparison, judge=result.judge)
    if prespecified:
        result = contents.prespecified(result)
    project = result.project or Project(Source("", ""), result.analysis.roles)  # a test has none of its own
    report = contents.report_on(result, ReportOptions(**options).applied(project, result))
    if comparison is None:
        return report
    return replace(report, comparison=comparison.comparison, judge=comparison.judge)


def html_report(
    result: "Evaluation | ComparisonResult",
    comparison: "ComparisonResult | None" = None,
    *,
    prespecified: bool = False,
    **options: Any,
) -> str:
    """A self-contained HTML page. `prespecified` says that the threshold was fixed before these data were seen.

    The `options` add sections and style the figure, as the flags of `rarity report` do: `guarantee`, `confidence`,
    `rule_out`, `rule_in`, `next_study`, `expect` (a dict), and those of `save_figure`.
    """
    from rarity_core.report.page import render

    return render(_report(result, comparison, prespecified, options))


def save_report(
    result: "Evaluation | ComparisonResult",
    path: str | PathLike[str],
    comparison: "ComparisonResult | None" = None,
    *,
    prespecified: bool = False,
    **options: Any,
) -> None:
    """Write a Word file (.docx), a workbook (.xlsx) or the HTML page. The rest is as for `html_report`."""
    from rarity_core.report import outputs

    check_outputs([Path(path)], [])
    outputs.check_report_path(Path(path))
    write_file(Path(path), outputs.report_bytes(_report(result, comparison, prespecified, options), Path(path)))


def save_figure(result: Evaluation, path: str | PathLike[str], figure: str | None = None, **options: Any) -> str:
    """Write a figure for print, as PDF, SVG, PNG or TIFF, and return its caption.

    The `options` are `curves`, `curve_labels` (a dict), `plot_metrics`, `x_label`, `y_label`, `width` (in mm),
    `type_size` (in points), `greyscale`, `legend`, `band`, `points` and `dpi`. One that is left out has the project's
    value, or else the default of its flag in `rarity report`.
    """
    from rarity_core.report import outputs

    if not isinstance(result, Evaluation):
        raise InputError("This saves the figures of an evaluation. For those of a comparison, use plot().")
    check_outputs([Path(path)], [])
    figure_format = outputs.figure_format(Path(path))
    picture = _report(result, None, False, {"figure": figure, **options}).picture()
    write_file(Path(path), picture.file(figure_format))
    return picture.caption


def plot(result: "Evaluation | ComparisonResult", kind: str = "roc") -> "go.Figure":
    """A Plotly figure of a result."""
    module = "curves" if isinstance(result, Evaluation) else "comparison"
    figures = import_module(f"rarity_core.figures.{module}").FIGURES  # slow to import
    if kind not in figures:
        raise InputError(f"There is no figure {quoted(kind)}. The figures are {listed(figures, 20)}.")
    return figures[kind](result if isinstance(result, Evaluation) else result.comparison)
