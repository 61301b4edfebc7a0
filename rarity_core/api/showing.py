"""Figures and reports of results, and the samples to try them on."""

from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from rarity_core.api.keywords import FigureKeywords, ReportKeywords
from rarity_core.api.revising import revised
from rarity_core.api.signatures import given_to, with_keywords_of
from rarity_core.data.samples import sample
from rarity_core.files import check_outputs, write_file
from rarity_core.messages import InputError, listed, quoted
from rarity_core.options.applying import apply_step
from rarity_core.options.option import Step
from rarity_core.options.rows.classes import refuse_idle
from rarity_core.project.description import Project, Source
from rarity_core.project.fits.reported import ReportedFits
from rarity_core.project.open_project import OpenProject
from rarity_core.results.evaluation import Evaluation

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from rarity_core.comparison.public_result import ComparisonResult
    from rarity_core.report.contents import Report


def load_sample(key: str) -> pd.DataFrame:
    """One of the data sets that ship with the product, such as "heart_scored"."""
    return sample(key).table().frame.reset_index(drop=True)


def _report(
    result: "Evaluation | ComparisonResult", comparison: "ComparisonResult | None", keywords: Mapping[str, Any]
) -> "Report":
    from rarity_core.report import contents, outputs  # slow to import

    given = given_to("html_report", keywords)
    if isinstance(result, Evaluation) and result.classes:
        refuse_idle(given)
    is_prespecified = given.pop("prespecified", False)
    if not isinstance(result, Evaluation):
        if given:
            raise InputError(f"{listed(given)} is for a report of scores, and not for a comparison alone.")
        return contents.Report(None, result.comparison, judge=result.judge, compared=result.project)

    # A test has no project of its own. These options read no data, so the project needs no files.
    choices = OpenProject(result.project or Project(Source("", ""), result.analysis.roles), [])
    apply_step(choices, "html_report", given, Step.REPORT)
    project = choices.project
    if "rival" in given:
        request = replace(result.request, rival=project.checks.rival, match=project.checks.match)
        result = revised(result, result.analysis, request)
    if is_prespecified:
        result = contents.prespecified(result)
    report = contents.report_on(result, project)
    outputs.check_choices(report, given)
    if result.project is None:
        report = replace(report, project=None)
    if comparison is not None:
        return replace(report, comparison=comparison.comparison, judge=comparison.judge, compared=comparison.project)
    return contents.with_resampling(report, result.resampling or ReportedFits(), project.judge)


@with_keywords_of("html_report")
def html_report(
    result: "Evaluation | ComparisonResult",
    comparison: "ComparisonResult | None" = None,
    **keywords: Unpack[ReportKeywords],
) -> str:
    """A self-contained HTML page. The keywords add sections and style the figure, as in `rarity report`."""
    from rarity_core.report.page import render

    return render(_report(result, comparison, keywords))


@with_keywords_of("html_report")
def save_report(
    result: "Evaluation | ComparisonResult",
    path: str | PathLike[str],
    comparison: "ComparisonResult | None" = None,
    **keywords: Unpack[ReportKeywords],
) -> None:
    """Write a Word file (.docx), a workbook (.xlsx) or the HTML page. The rest is as for `html_report`."""
    from rarity_core.report import outputs

    check_outputs([Path(path)], [])
    outputs.check_report_path(Path(path))
    write_file(Path(path), outputs.report_bytes(_report(result, comparison, keywords), Path(path)))


@with_keywords_of("html_report")
def save_figure(
    result: Evaluation, path: str | PathLike[str], figure: str | None = None, **keywords: Unpack[FigureKeywords]
) -> str:
    """Write a figure for print, as PDF, SVG, PNG or TIFF, and return its caption.

    A keyword that is left out has the project's value, or else its default.
    """
    from rarity_core.report import outputs

    if not isinstance(result, Evaluation):
        raise InputError("This saves the figures of an evaluation. For those of a comparison, use plot().")
    check_outputs([Path(path)], [])
    figure_format = outputs.figure_format(Path(path))
    picture = _report(result, None, {"figure": figure, **keywords}).main_picture()
    write_file(Path(path), picture.file(figure_format))
    return picture.caption


def plot(result: "Evaluation | ComparisonResult", kind: str = "roc") -> "go.Figure":
    """A Plotly figure of a result."""
    if isinstance(result, Evaluation) and result.classes:
        from rarity_core.figures.classes import CLASS_FIGURES  # slow to import
        from rarity_core.report.figure_kinds import require_kind

        require_kind(result, kind)
        return CLASS_FIGURES[kind](result.classes)
    module = "curves" if isinstance(result, Evaluation) else "comparison"
    figures = import_module(f"rarity_core.figures.{module}").FIGURES  # slow to import
    if kind not in figures:
        raise InputError(f"There is no figure {quoted(kind)}. The figures are {listed(figures, 20)}.")
    return figures[kind](result if isinstance(result, Evaluation) else result.comparison)
