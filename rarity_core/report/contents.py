"""What a report covers, what it leaves out, and the same as a workbook for a manuscript."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import pandas as pd

from rarity_core.comparison.judge import Judge
from rarity_core.inference.named import ScoreResults
from rarity_core.inference.operating_point import OperatingPoint
from rarity_core.inference.results import CURVE_KEYS, Evaluation
from rarity_core.messages import InputError, quoted
from rarity_core.project.description import Checks, ReportSettings
from rarity_core.project.open_project import OpenProject
from rarity_core.report import commands, methods_text, tables
from rarity_core.report.sections.chosen import sections_of
from rarity_core.report.sections.section import Section

if TYPE_CHECKING:
    from rarity_core.comparison.results import Comparison
    from rarity_core.comparison.screening.result import SearchResult


@dataclass(frozen=True)
class Report:
    evaluation: Evaluation | None
    comparison: "Comparison | None" = None
    search: "SearchResult | None" = None
    left_out: tuple[str, ...] = ()  # a sentence for each part of the project that is not in it
    judge: Judge = field(default_factory=Judge)
    checks: Checks = field(default_factory=Checks)
    settings: ReportSettings = field(default_factory=ReportSettings)

    @property
    def sections(self) -> list[Section]:
        """The evaluation's further parts, after its main figures."""
        return sections_of(self.evaluation, self.checks, self.settings) if self.evaluation else []

    @property
    def is_empty(self) -> bool:
        return not (self.evaluation or self.comparison or self.search)

    @property
    def methods(self) -> list[str]:
        """A paragraph for each part."""
        paragraphs = []
        if self.evaluation:
            paragraphs.append(methods_text.evaluation_text(self.evaluation))
        if self.evaluation and self.evaluation.test:
            paragraphs.append(methods_text.second_file_text(self.evaluation))
        if self.comparison:
            paragraphs.append(methods_text.comparison_text(self.comparison, self.judge))
        if self.search:
            paragraphs.append(methods_text.search_text(self.search))
        return paragraphs

    @property
    def commands(self) -> list[str]:
        lines = []
        if self.evaluation:
            lines.append(commands.report_command(self.evaluation))
        if self.evaluation and self.evaluation.test and not self.evaluation.test.analysis.data.table.part:
            lines.append(commands.report_command(self.evaluation.test, out="second.html"))
        if self.comparison and not self.comparison.has_own_objects:
            lines.append(commands.compare_command(self.comparison, self.judge))
        if self.search:
            lines.append(commands.search_command(self.search))
        return lines


def require_fixed_threshold(point: OperatingPoint) -> None:
    if point.origin not in ("direct", "prespecified"):
        raise InputError("A threshold that a rule finds in these data is not prespecified.", "--threshold T")


def prespecified(result: Evaluation) -> Evaluation:
    """With the statement that the first score's threshold was fixed before the data were seen."""
    first, *others = result.scores
    require_fixed_threshold(first.point)
    first = replace(first, point=replace(first.point, origin="prespecified"))
    return replace(result, scores=ScoreResults((first, *others)))


def _threshold_part(opened: OpenProject) -> Report:
    project = opened.project
    if not opened.roles().scores:
        return Report(None)
    if not project.report.with_threshold:
        return Report(None, left_out=("The analysis of the scores and their thresholds was left out by choice.",))
    left_out = []
    if project.rows.test_where and not project.report.with_second_file:
        left_out.append("The result on the test rows was left out by choice.")
    if project.second_file and project.rows.test_where:
        left_out.append(f"The test on {quoted(project.second_file.source.name)} is left out, as there are test rows.")
    elif project.second_file and not project.report.with_second_file:
        left_out.append(f"The test on {quoted(project.second_file.source.name)} was left out by choice.")
    return Report(
        opened.reported_evaluation(), left_out=tuple(left_out), checks=project.checks, settings=project.report
    )


def _with_resampling(report: Report, opened: OpenProject) -> Report:
    project = opened.project
    comparisons = opened.comparisons
    shown = comparisons.shown(project)
    search = comparisons.search(project)
    left_out = list(report.left_out)
    for kind in ("comparison", "search"):
        job = comparisons.job(kind)
        if job and not job.done:
            left_out.append(f"A {kind} was still running when this report was made, and is left out.")
    if comparisons.rate_studies:
        left_out.append("The study of oversampling rates is not part of a report. It is on the Resampling page.")
    if not project.report.with_comparison:
        if shown or search:
            left_out.append("The comparison of resampling methods was left out by choice.")
        return replace(report, left_out=tuple(left_out))

    if shown and not comparisons.is_current(project, shown):
        left_out.append(
            "The comparison's choices were changed after this run, and the new ones have no finished result. "
            "The methods below describe the run that is reported."
        )
    return replace(
        report,
        comparison=shown.result if shown and shown.result.fitted else None,
        search=search.result if search else None,
        left_out=tuple(left_out),
        judge=project.judge,
    )


def report_of(opened: OpenProject) -> Report:
    report = _threshold_part(opened)
    return _with_resampling(report, opened) if opened.has_comparisons else report


def manuscript_tables(report: Report) -> dict[str, pd.DataFrame]:
    """The sheets of the workbook, which covers the thresholds and not a comparison of methods."""
    result = report.evaluation
    assert result
    sheets = {"Main estimates": tables.estimate_table(result, (*tables.MAIN_METRICS, *CURVE_KEYS))}
    for number, score in enumerate(result.scores, 1):
        name = "Contingency" if number == 1 else f"Contingency {number}"
        sheets[name] = tables.contingency_table(result, score)
    sheets["Comparison of scores"] = tables.pair_table(result)
    if stability := result.scores[0].stability:
        sheets["Will it hold"] = tables.stability_table(stability, result)
    notes = [note.text for note in result.notes]
    if result.test:
        sheets["Second file"] = tables.second_file_table(result)
        sheets["Second file, contingency"] = tables.contingency_table(result.test, result.test.scores[0])
        if len(result.test.scores) > 1:
            sheets["Second file, every score"] = tables.estimate_table(result.test, (*tables.MAIN_METRICS, "auc"))
        notes += [f"Second file: {note.text}" for note in result.test.notes]
    notes += report.left_out
    if report.comparison or report.search:
        notes.append("The comparison of resampling methods is in the HTML report, and not in this workbook.")
    sheets["Calibration"] = tables.calibration_table(result)
    sheets["All estimates"] = tables.estimate_table(result)
    sheets["Methods"] = pd.DataFrame({"Methods": Report(result).methods})
    sheets["Notes"] = pd.DataFrame({"Notes": notes})
    return {name: table for name, table in sheets.items() if len(table)}
