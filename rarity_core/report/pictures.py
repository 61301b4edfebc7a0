"""An evaluation's figures for print: their captions and their files."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase

import plotly.graph_objects as go

from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.risks import is_risk
from rarity_core.figures.classes import CLASS_FIGURES
from rarity_core.figures.curves import FIGURES, by_threshold
from rarity_core.figures.flow import flow_diagram
from rarity_core.figures.flow_boxes import Flow
from rarity_core.figures.marks import is_band
from rarity_core.figures.panels import panel_figure
from rarity_core.figures.still import is_square, reworded, still, words_of
from rarity_core.figures.theme import POINT, literal
from rarity_core.inference.shared_rows import has_both_classes, have_same_rows, on_shared_rows
from rarity_core.messages import joined
from rarity_core.project.description import Checks
from rarity_core.project.figure_style import FigureStyle
from rarity_core.report.figure_kinds import (
    FLOWS,
    KINDS,
    OF_RISKS,
    OF_THE_TEST,
    OFF_THE_CURVE,
    ON_SHARED_ROWS,
    WITH_A_POINT,
    curve_columns,
)
from rarity_core.report.manuscript.vocabulary import Vocabulary
from rarity_core.report.prose.classes import class_caption
from rarity_core.report.sections.flow import flow_boxes
from rarity_core.report.sections.section import Drawing
from rarity_core.report.sizes import set_names, sizes_text
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.named import ScoreResults

_WIDEST_SQUARE = 100.0
_WIDE = 150.0  # millimetres, for a further figure that is not square


def _further(style: FigureStyle, figure: go.Figure) -> FigureStyle:
    """The main figure may be as wide as a page, for its panels."""
    return replace(style, width=min(style.width, _WIDEST_SQUARE) if is_square(figure) else _WIDE)


def _renamed(ranking: Ranking, name: str, place: int) -> Ranking:
    renamed = copy(ranking)  # unlike a new one, a copy does not have to sort its rows again
    object.__setattr__(renamed, "scores", replace(ranking.scores, name=name))
    object.__setattr__(renamed, "place", place)
    return renamed


def _part(result: Evaluation, labels: dict[int, str], colours: list[int]) -> Evaluation:
    """Only the scores in these places, under these labels, and with the colours of these places."""
    analysis = result.analysis.only(list(labels))
    rankings = tuple(map(_renamed, analysis.rankings, labels.values(), colours))
    scores = ScoreResults(replace(result.scores[place], name=label) for place, label in labels.items())
    return replace(result, analysis=replace(analysis, rankings=rankings), scores=scores)


@dataclass(frozen=True, eq=False)
class Picture:
    """One figure in a style. A further figure shares the main one's type, colours and labels, and has every curve."""

    result: Evaluation
    kind: str
    style: FigureStyle
    checks: Checks
    is_main: bool = True
    is_further_panel: bool = False  # of the main figure
    column: str | None = None  # for a figure of one score, if that is not the first

    @property
    def _possible(self) -> list[str]:
        if self.kind in OF_RISKS and not self.is_main:
            return [each.column for each in self.result.analysis.rankings if is_risk(each.scores, each.sweep)]
        return [self.column] if self.column else curve_columns(self.result, self.kind)

    @property
    def columns(self) -> list[str]:
        """Of the scores that are drawn. There is always one."""
        possible = self._possible
        return [column for column in possible if not (self.is_main and column in self.style.hidden)] or possible

    @property
    def _shown(self) -> Evaluation:
        """The evaluation that the figure is drawn from."""
        result = self.result
        own = dict(self.style.labels)
        labels = {column: own.get(column) or result.scores[column].name for column in self.columns}
        places = {result.analysis.roles.scores.index(column): label for column, label in labels.items()}
        colours = [result.analysis.rankings[place].place for place in places]
        if self.kind in OF_THE_TEST:
            assert result.test
            return _part(result.test, {result.tested.index(column): label for column, label in labels.items()}, colours)
        return _part(result, places, colours)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.result, kept=tuple(label for _, label in self.style.labels))

    @property
    def _flow(self) -> Flow:
        return flow_boxes(self._shown).reworded(self._vocabulary.text)

    @cached_property
    def figure(self) -> go.Figure:
        if self.result.classes:
            figure = CLASS_FIGURES[self.kind](self.result.classes)
        elif self.kind == "by_threshold":
            figure = by_threshold(self._shown, tuple(key for key in self.checks.plotted_metrics if key in METRICS))
        elif draw := KINDS[self.kind].draw:
            figure = draw(self._shown)
        else:
            figure = FIGURES["roc" if self.kind == "test_roc" else self.kind](self._shown)
        figure = reworded(figure, self._vocabulary.text)
        for axis, title in ((figure.layout.xaxis, self.style.x_label), (figure.layout.yaxis, self.style.y_label)):
            if title and self.is_main and not self.is_further_panel:
                axis.title.text = literal(title)
        return figure

    @property
    def words(self) -> str:
        return self._flow.words if self.kind in FLOWS else words_of(self.figure)

    def file(self, format: str | None = None, dpi: int | None = None) -> bytes:
        """In the style's own format and resolution, unless others are given."""
        style = replace(self.style, format=format or self.style.format, dpi=dpi or self.style.dpi)
        if self.kind in FLOWS:
            return flow_diagram(self._flow, style if self.is_main else replace(style, width=120.0))
        figure = self.figure
        if not self.is_main:
            style = _further(style, figure)
        return still(figure, style, self.result.request.as_percent)

    def _subject(self) -> str:
        names = []
        for column, shown in zip(self.columns, self._shown.scores, strict=True):
            name = self.result.scores[column].name
            names.append(name if name == shown.name else f'{name} (labelled "{shown.name}")')
        subject = KINDS[self.kind].subject
        if len(names) > 1:
            subject = subject.replace("curve of", "curves of")
        subject = subject.format(joined(names, 99))
        if self.result.by and self.kind not in (*FLOWS, "incidence", "auc_over_time"):
            subject += f" for the event{self.result.by}"
        if not self.result.test:
            return f"{subject}{self._sizes()}."
        tested, first = set_names(self.result)
        if self.kind == "test":
            sizes = sizes_text(self.result.test, self.result.test.analysis.rankings[:1])
            return f"{subject} in the {tested} ({sizes}) and in the {first}{self._sizes()}."
        return f"{subject} in the {tested if self.kind in OF_THE_TEST else first}{self._sizes()}."

    def _sizes(self) -> str:
        """Of the very cases that are drawn. A flow has its own numbers, and a period leaves out undated cases."""
        if self.kind in FLOWS or self.kind.endswith("_by_period"):
            return ""
        rankings = self._shown.analysis.rankings
        if self.kind in ON_SHARED_ROWS and not have_same_rows(rankings):
            shared = on_shared_rows(rankings)[0]
            if has_both_classes(shared.scores):
                return f" (the {sizes_text(self.result, [shared])} that have every score)"
            rankings = rankings[:1]
        found = self._shown.scores[0].subgroups
        if self.kind == "subgroups" and found and not all(group.has_both_classes for group in found.groups):
            return " that has both outcomes"
        return f" ({sizes_text(self._shown, rankings)})"

    def _flow_marks(self) -> list[str]:
        analysis = self._shown.analysis
        sentences = ["The numbers are not weighted."] if analysis.is_weighted or analysis.data.follow_up else []
        if analysis.data.has_repeats:
            over = "readers" if analysis.roles.reader else "repeats"
            sentences.append(f"The numbers by result are means over the {over}, rounded.")
        return sentences

    def _marks(self) -> list[str]:
        """What the short legend does not list."""
        if self.kind in FLOWS:
            return self._flow_marks()
        if self.kind in WITH_A_POINT and any(score.point.is_by_segment for score in self._shown.scores):
            return [*self._curve_marks(), OFF_THE_CURVE]
        return self._curve_marks()

    def _curve_marks(self) -> list[str]:
        traces = self.figure.data
        shown = self._shown
        sentences = []
        if self.style.points and any(trace.meta == POINT for trace in traces):
            rules = joined([score.rule for score in shown.scores], 99)
            sentences.append(f"The {'symbols mark' if len(shown.scores) > 1 else 'symbol marks'} {rules}.")
        if self.style.band and self.kind == "calibration" and any(map(is_band, traces)):
            sentences.append(f"A band is a curve's pointwise {shown.request.intervals.percent} confidence interval.")
        elif self.style.band and self.kind in ("roc", "test_roc", "auc_over_time") and any(map(is_band, traces)):
            sentences.append(
                f"The band is a pointwise {shown.request.intervals.percent} confidence interval for the "
                f"{'AUC' if self.kind == 'auc_over_time' else 'sensitivity'} of {shown.scores[0].name}."
            )
        if self.kind in ("roc", "log_roc", "test_roc") and any(score.readers for score in shown.scores):
            sentences.append(
                "Thin curves are single readers', and a thick one is their mean. A mean sensitivity and specificity at "
                "one rating need not lie on it."
            )
        if any(trace.name == "Chance" for trace in traces):
            sentences.append("The dotted grey line is chance.")
        return sentences

    @property
    def caption(self) -> str:
        if self.result.classes:
            return class_caption(self.result, self.kind, self.style.points)
        sentences = [self._subject(), KINDS[self.kind].remark, KINDS[self.kind].explain(self._shown), *self._marks()]
        fitted = [score for score in self._shown.scores if score.auc_corrected is not None]
        if fitted and self.kind not in (*FLOWS, "stability", "test"):
            names = joined([score.name for score in fitted], 99)
            sentences.append(f"{names} {'were' if len(fitted) > 1 else 'was'} fitted on these same cases.")
        if fitted and self.kind in ("roc", "log_roc", "hull", "test"):
            sentences.append('"Corrected" is the AUC corrected for optimism.')
        elif fitted and self.kind == "subgroups":
            sentences.append("The AUCs in the subgroups are not corrected for optimism.")
        if not_drawn := [name for name in self._possible if name not in self.columns]:
            sentences.append(f"Not drawn: {joined([self.result.scores[name].name for name in not_drawn], 99)}.")
        return self._vocabulary.text(" ".join(filter(None, sentences)))


@dataclass(frozen=True, eq=False)
class Panels:
    """The main figure and some others in one file, as A, B and C."""

    pictures: tuple[Picture, ...]
    is_main = True

    @property
    def style(self) -> FigureStyle:
        return self.pictures[0].style

    @property
    def words(self) -> str:
        return "".join(picture.words for picture in self.pictures)

    @property
    def caption(self) -> str:
        return " ".join(
            f"({letter}) {each.caption}" for letter, each in zip(ascii_uppercase, self.pictures, strict=False)
        )

    def file(self, format: str | None = None, dpi: int | None = None) -> bytes:
        style = replace(self.style, format=format or self.style.format, dpi=dpi or self.style.dpi)
        as_percent = self.pictures[0].result.request.as_percent
        return panel_figure([picture.figure for picture in self.pictures], style, as_percent)


@dataclass(frozen=True, eq=False)
class DrawnPicture:
    """A section's own figure, in the main one's type and colours."""

    drawing: Drawing
    style: FigureStyle
    result: Evaluation | None
    is_main = False

    def _reworded(self, text: str) -> str:
        return Vocabulary(self.result).text(text) if self.result else text

    @property
    def caption(self) -> str:
        return self._reworded(self.drawing.caption)

    @property
    def figure(self) -> go.Figure:
        return reworded(self.drawing.figure(), self._reworded)

    @property
    def words(self) -> str:
        return words_of(self.figure)

    def file(self, format: str | None = None, dpi: int | None = None) -> bytes:
        figure = self.figure
        style = replace(self.style, format=format or self.style.format, dpi=dpi or self.style.dpi)
        return still(figure, _further(style, figure), bool(self.result and self.result.request.as_percent))


AnyPicture = Picture | Panels | DrawnPicture
