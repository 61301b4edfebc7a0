"""The result of evaluating scores at an operating point."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from rarity_core.data.rows import require_single_rows
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.inference.markers.ranked import RankedScore
from rarity_core.inference.models.combined import ModelResult
from rarity_core.inference.tests.delong import ScorePair
from rarity_core.inference.tests.head_to_head import HeadToHead
from rarity_core.messages import Note
from rarity_core.results import frames, showing
from rarity_core.results.classes import ClassResult, class_result
from rarity_core.results.labels import LabelResults
from rarity_core.results.mappings import MappingResult, mapping_result
from rarity_core.results.margins import MarginTest, margin_tests
from rarity_core.results.named import ScoreResults
from rarity_core.results.request import Request
from rarity_core.results.risk_model import RiskValidation, as_fractions, validation_of
from rarity_core.results.score_result import ScoreResult

if TYPE_CHECKING:
    from rarity_core.frozen.export.classifier import RuleClassifier
    from rarity_core.project.description import Project
    from rarity_core.project.fits.reported import ReportedFits


Exposure = Literal["all", "some", "unknown"]  # of the test rows, when a threshold was set


@dataclass(frozen=True, eq=False)
class Evaluation:
    """docs/api.md says which members are public."""

    positive: str
    scores: ScoreResults
    comparisons: tuple[ScorePair, ...]
    notes: tuple[Note, ...]
    analysis: Analysis = field(repr=False)
    request: Request = field(repr=False)
    test: "Evaluation | None" = None  # the same thresholds on the test rows, or on a second file
    tested: tuple[str, ...] = ()  # for each score of `test`, its column here
    exposures: tuple[tuple[str, Exposure], ...] = ()  # by column, for the thresholds that may have seen the test rows
    models: tuple[ModelResult, ...] = ()
    head_to_head: HeadToHead | None = None
    ranking: tuple[RankedScore, ...] = ()  # in place of `comparisons`, for many scores or picked ones
    labels: LabelResults | None = None  # with many labels, each of `scores` is of another
    input_index: "pd.Index[Any] | None" = None  # of the DataFrame or Series that the rows came in
    project: "Project | None" = field(default=None, repr=False)  # the choices that made it, if the API returned it
    resampling: "ReportedFits | None" = field(default=None, repr=False)  # what that project had fitted

    @cached_property
    def classes(self) -> ClassResult | None:
        """The decision among all the classes, if that is the study. `scores` is then of one class against the rest."""
        rows = self.analysis.classes
        if rows is None:
            return None
        found = class_result(rows, self.request.classes, self.request.intervals, self.analysis.data.table)
        return found if self.input_index is None else replace(found, input_index=self.input_index)

    @property
    def seen_by(self) -> dict[str, Exposure]:
        """The scores for which the test rows are no independent test, by their columns."""
        fixed = [score.column for score in self.scores if score.point.origin == "prespecified"]
        return {column: exposure for column, exposure in self.exposures if column not in fixed}

    @property
    def by(self) -> str:
        """Such as " by 5 years", to follow a word. It is empty without follow-up time."""
        return self.analysis.data.by

    @property
    def side_names(self) -> tuple[str, str]:
        """What a table or a figure calls the test, and the rows that the thresholds were chosen on."""
        assert self.test
        return ("Test rows", "Other rows") if self.test.analysis.data.table.part else ("Second file", "First file")

    @property
    def ranked(self) -> list[tuple[Ranking, ScoreResult]]:
        """Each score's sorted rows, with its result."""
        return list(zip(self.analysis.rankings, self.scores, strict=True))

    @property
    def mappings(self) -> tuple[MappingResult, ...]:
        """Of the calibrated scores."""
        found = []
        for fitted in (each for each in self.request.mappings if each.name in self.analysis.roles.scores):
            test = self.test.analysis if self.test else None
            make = partial(mapping_result, fitted, self.analysis, test, self.request.intervals)
            found.append(self.analysis.cache("mapping", (fitted, test, self.request.intervals), make, keep=8))
        return tuple(found)

    @cached_property
    def margins(self) -> tuple[MarginTest, ...]:
        """The first score's non-inferiority to each of the others."""
        return margin_tests(self)

    def as_risks(self, ranking: Ranking) -> Ranking:
        """From 0 to 1, for calibration and net benefit."""
        return as_fractions(self._cross_fitted(ranking))

    def validation(self, ranking: Ranking) -> RiskValidation:
        prevalence = self.request.assumptions.prevalence
        return validation_of(self._cross_fitted(ranking), self.analysis.data, prevalence, self.request.intervals)

    def _cross_fitted(self, ranking: Ranking) -> Ranking:
        """A mapping that was fitted on these rows gives its cross-fitted risks."""
        fitted = next((each for each in self.request.mappings if each.name == ranking.column), None)
        if fitted is None:
            return ranking

        def cross_fitted() -> Ranking:
            assert ranking.scores.kept is not None
            scores = fitted.cross_fitted_among(ranking.scores.kept)
            name = f"{ranking.name}, cross-fitted"
            return Ranking(replace(scores, name=name, scale=ranking.scores.scale), place=ranking.place)

        return ranking.cache("cross-fitted", fitted, cross_fitted)

    def to_dict(self) -> dict[str, Any]:
        """What `rarity evaluate --json` prints."""
        found: dict[str, Any] = {
            "positive": self.positive,
            "group": self.analysis.roles.group,
            "level": self.request.intervals.level,
            "notes": [asdict(note) for note in self.notes],
            "scores": [score.to_dict() for score in self.scores],
            "comparisons": [comparison.to_dict() for comparison in self.comparisons],
        }
        if self.classes:
            found["classes"] = self.classes.to_dict()
        if self.labels:
            found["labels"] = self.labels.to_dict()
        if self.ranking:
            found["ranking"] = [row.to_dict() for row in self.ranking]
        if self.models:
            found["models"] = [model.to_dict() for model in self.models]
        if self.mappings:
            found["mappings"] = [mapping.to_dict() for mapping in self.mappings]
        if reader := self.analysis.roles.reader:
            found["reader"] = reader
        if self.margins:
            found["margins"] = [margin.to_dict() for margin in self.margins]
        if self.head_to_head:
            found["head_to_head"] = self.head_to_head.to_dict()
        if self.test:
            found["test"] = self.test.to_dict()
        return found

    def table(self) -> pd.DataFrame:
        """One row for each score and metric, or for each class and metric."""
        if self.classes:
            return self.classes.table()
        return pd.DataFrame(
            {"score": score.name, "metric": key, **asdict(estimate)}
            for score in self.scores
            for key, estimate in score.estimates().items()
        )

    def thresholds(self, metrics: str | Iterable[str] = frames.DEFAULT_METRICS) -> pd.DataFrame:
        """One row for each score and each of its distinct values, with the counts and these metrics there."""
        return frames.thresholds_frame(self, metrics)

    def counts(self) -> pd.DataFrame:
        """One row for each score, with its threshold and its contingency table."""
        return frames.counts_frame(self)

    def segments(self) -> pd.DataFrame:
        """One row for each score and segment, with its threshold, its contingency table and its rates."""
        return frames.segments_frame(self)

    def periods(self) -> pd.DataFrame:
        """One row for each score and each day, week or month, at the score's threshold."""
        return frames.periods_frame(self)

    def decisions(self, score: str | int | None = None) -> pd.DataFrame:
        """What the threshold does with each row of the input, under the input's index: for one score, or for each."""
        if self.classes and score is None:
            return self.classes.decisions()
        require_single_rows(self.analysis.data.table)
        return frames.decisions_frame(self, score)

    def rule(self, score: str | int | None = None) -> "RuleClassifier":
        """The frozen rule of the first score, or of this one, as a scikit-learn classifier for raw rows."""
        from rarity_core.frozen.export.classifier import classifier_of

        return classifier_of(self, score)

    def __repr__(self) -> str:
        whole = self.classes or self.labels
        return repr(whole) if whole else showing.evaluation_text(self)

    def _repr_html_(self) -> str:
        whole = self.classes or self.labels
        return whole._repr_html_() if whole else showing.evaluation_html(self)
