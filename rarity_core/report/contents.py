"""What a report covers. The HTML page, the Word file and the workbook are each made from it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from rarity_core.comparison.judge import Judge
from rarity_core.messages import InputError
from rarity_core.options.writers import require_fixed_threshold
from rarity_core.project.description import Checks, Project, ReportSettings
from rarity_core.project.fits.reported import ReportedFits, resampling_of
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.seen import TEST_SEEN, with_exposures
from rarity_core.report import commands
from rarity_core.report.characteristics.section import characteristics_section, listed_columns
from rarity_core.report.figure_kinds import FLOWS, OF_RISKS, available_kinds, panel_kinds
from rarity_core.report.left_out import left_out_of
from rarity_core.report.pictures import AnyPicture, DrawnPicture, Panels, Picture
from rarity_core.report.prose import cases, resampling, statistics, thresholds
from rarity_core.report.prose.calibrated import calibrated_text
from rarity_core.report.prose.checks import check_paragraphs
from rarity_core.report.prose.citations import cite, references_in
from rarity_core.report.prose.classes import class_methods
from rarity_core.report.prose.curve_intervals import ShownOfCurves
from rarity_core.report.sections import main
from rarity_core.report.sections.chosen import sections_of
from rarity_core.report.sections.classes import class_sections
from rarity_core.report.sections.flow import flow_section
from rarity_core.report.sections.labels import curves_drawing, label_sections
from rarity_core.report.sections.risks import unstated_section
from rarity_core.report.sections.section import Section
from rarity_core.results.estimates import expected_at
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.named import ScoreResults
from rarity_core.version import VERSION

if TYPE_CHECKING:
    from rarity_core.comparison.fitted_methods import FittedMethods
    from rarity_core.comparison.screening.result import SearchResult


@dataclass(frozen=True)
class Report:
    evaluation: Evaluation | None
    comparison: "FittedMethods | None" = None
    search: "SearchResult | None" = None
    left_out: tuple[str, ...] = ()  # a sentence for each part of the project that is not in it
    judge: Judge = field(default_factory=Judge)
    checks: Checks = field(default_factory=Checks)
    settings: ReportSettings = field(default_factory=ReportSettings)
    project: Project | None = None  # this and the next two made the evaluation, the comparison and the search
    compared: Project | None = None
    searched: Project | None = None
    is_manuscript: bool = False  # a Word file has fewer metrics, and its methods leave out the others
    is_outline: bool = False  # for the Report page, which only names the section of the bootstrap of the choice

    @property
    def figure(self) -> str:
        """The main figure's kind: the chosen one, if this analysis has it."""
        assert self.evaluation
        return self.settings.figure if self.settings.figure in available_kinds(self.evaluation) else "roc"

    def picture(self, kind: str | None = None) -> Picture:
        """The main figure, or another."""
        assert self.evaluation
        kind = kind or self.figure
        style = self.settings.style
        if self.figure != self.settings.figure:
            style = replace(style, x_label="", y_label="")  # they were for another figure
        return Picture(self.evaluation, kind, style, self.checks, is_main=kind == self.figure)

    @property
    def panels(self) -> list[str]:
        """The kinds of the main figure's further panels: those chosen that this analysis has."""
        assert self.evaluation
        possible = panel_kinds(self.evaluation, self.figure)
        return [kind for kind in self.settings.panels if kind in possible]

    def main_picture(self) -> AnyPicture:
        if self.evaluation and self.evaluation.labels:
            return DrawnPicture(curves_drawing(self.evaluation), self.settings.style, self.evaluation)
        main = self.picture()
        further = [replace(main, kind=kind, is_further_panel=True) for kind in self.panels]
        return Panels((main, *further)) if further else main

    def pictures(self, section: Section) -> list[AnyPicture]:
        """The subgroups have one for each score."""
        result = self.evaluation
        assert result
        pictures: list[AnyPicture] = [
            self.main_picture() if kind == self.figure else self.picture(kind) for kind in section.figures
        ]
        if "subgroups" in (*section.figures, *section.drawn_before):
            first = self.picture("subgroups")
            pictures += [replace(first, is_main=False, column=each.column) for each in result.scores[1:]]
        return [*pictures, *(DrawnPicture(each, self.settings.style, result) for each in section.drawings)]

    def _characteristics(self, result: Evaluation) -> list[Section]:
        columns = listed_columns(result, self.checks.characteristics) if self.settings.with_characteristics else []
        if not columns:
            return []
        project = self.project
        heading = project.second_file.mapping(project.columns).heading if project and project.second_file else str
        return [characteristics_section(result, columns, heading)]

    @cached_property
    def sections(self) -> list[Section]:
        """The results, in order. The main figure is among them, and no figure comes twice."""
        result = self.evaluation
        if result is None:
            return []
        if result.labels:
            return label_sections(result)
        if result.classes:
            return self._drawn_once(class_sections(result, self.figure))
        further = [main.pair_section(result)] if result.comparisons else []
        further += sections_of(result, self.checks, self.settings, self.is_outline)
        is_asked_for = bool({self.figure, *self.panels} & set(OF_RISKS))
        has_calibration = any(section.key == "calibration" for section in further)
        if not has_calibration and (calibration := unstated_section(result, is_asked_for)):
            further.append(calibration)
        if self.figure == "test_roc":
            further = [
                replace(each, figures=("test_roc", *each.figures)) if each.key == "test" else each for each in further
            ]
        further += self._characteristics(result)
        is_placed = self.figure in FLOWS or any(self.figure in section.figures for section in further)
        accuracy = main.accuracy_section(result, "roc" if is_placed else self.figure)
        return self._drawn_once([flow_section(result), accuracy, *further])

    def _drawn_once(self, given: list[Section]) -> list[Section]:
        sections = []
        drawn: set[str] = set()
        for section in given:
            new = tuple(kind for kind in section.figures if kind not in drawn)
            earlier = tuple(kind for kind in section.figures if kind in drawn)
            sections.append(replace(section, figures=new, drawn_before=earlier))
            drawn.update(new, self.panels if self.figure in new else ())
        return sections

    @property
    def is_empty(self) -> bool:
        return not (self.evaluation or self.comparison or self.search)

    @property
    def kinds(self) -> set[str]:
        """Of all the figures that are drawn."""
        return {*self.panels, *(kind for section in self.sections for kind in section.figures)}

    @cached_property
    def evaluation_methods(self) -> list[str]:
        result = self.evaluation
        if result is None:
            return []
        if result.labels:
            return [*self.sections[0].methods, f"The analysis was made with Rarity Lab {VERSION}."]
        if result.classes:
            return class_methods(result)
        paragraphs = [
            cases.cases_text(result),
            statistics.model_text(result) if result.request.models else "",
            calibrated_text(result),
            thresholds.threshold_text(result),
            statistics.interval_text(result, self._shown_of_curves(result)),
            thresholds.optimism_text(result),
            statistics.pair_test_text(result, cite),
            cases.test_text(result) if result.test else "",
            *dict.fromkeys(paragraph for section in self.sections for paragraph in section.methods),
        ]
        *checks, last = check_paragraphs(result, self.checks, self.sections, self.kinds)
        paragraphs += [*checks, f"{last} The analysis was made with Rarity Lab {VERSION}.".strip()]
        return list(filter(None, paragraphs))

    def _shown_of_curves(self, result: Evaluation) -> ShownOfCurves:
        if not self.is_manuscript:
            return ShownOfCurves()
        has_band = self.settings.style.band and bool(self.kinds & {"roc", "test_roc"})
        return ShownOfCurves(average_precision=result.request.job == "queue", break_even=False, band=has_band)

    @property
    def methods(self) -> list[str]:
        """Paragraphs, for every part."""
        paragraphs = list(self.evaluation_methods)
        if self.comparison:
            paragraphs.append(resampling.comparison_text(self.comparison, self.judge))
        if self.search:
            paragraphs.append(resampling.search_text(self.search))
        return paragraphs

    @property
    def references(self) -> list[str]:
        return references_in(self.methods)

    def of_scores_alone(self, file: str) -> "Report":
        """For a `file` that has no room for a comparison of methods."""
        if self.evaluation is None:
            raise InputError(f"The {file} is about scores, and this report has none.", "scores")
        if not (self.comparison or self.search):
            return self
        sentence = f"The comparison of resampling methods is in the HTML report, and not in this {file}."
        return replace(self, comparison=None, search=None, left_out=(*self.left_out, sentence))

    @property
    def commands(self) -> list[str]:
        lines = []
        if self.evaluation and self.project:
            project = replace(self.project, report=self.settings.with_figure(self.figure))
            lines += commands.evaluation_commands(project, self.evaluation)
        if self.comparison and self.compared and not self.comparison.has_own_objects:
            lines.append(commands.compare_command(self.compared, self.comparison))
        if self.search and self.searched:
            lines.append(commands.search_command(self.searched, self.search))
        return lines


def prespecified(result: Evaluation) -> Evaluation:
    """With the statement that the first score's threshold was fixed before the data were seen."""
    first, *others = result.scores
    require_fixed_threshold(first.point)
    point = replace(first.point, origin="prespecified")
    request = result.request
    expected = expected_at(result.analysis.rankings[0], point, request.choice, request.intervals, request.fits)
    first = replace(first, point=point, expected=expected)
    result = replace(result, scores=ScoreResults((first, *others)))
    if result.test is None:
        return result
    test = replace(result.test, notes=tuple(note for note in result.test.notes if note.code != TEST_SEEN))
    return with_exposures(replace(result, test=test, exposures=()), list(result.seen_by.items()))


def report_on(result: Evaluation, project: Project) -> Report:
    """With the choices of the project that it came from."""
    left_out = left_out_of(result, project)
    return Report(result, left_out=left_out, checks=project.checks, settings=project.report, project=project)


def _threshold_part(opened: OpenProject, is_outline: bool) -> Report:
    if not opened.roles().scores:
        return Report(None)
    if not opened.project.report.with_threshold:
        return Report(None, left_out=("The analysis of the scores and their thresholds was left out by choice.",))
    result = opened.reported_evaluation(defers_resamples=is_outline)
    return replace(report_on(result, opened.project), is_outline=is_outline)


def with_resampling(report: Report, resampling: ReportedFits, judge: Judge) -> Report:
    return replace(
        report,
        comparison=resampling.comparison,
        compared=resampling.compared,
        search=resampling.search,
        searched=resampling.searched,
        left_out=(*report.left_out, *resampling.left_out),
        judge=judge,
    )


def report_of(opened: OpenProject, is_outline: bool = False) -> Report:
    return with_resampling(_threshold_part(opened, is_outline), resampling_of(opened), opened.project.judge)
