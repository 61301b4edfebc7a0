"""A project with its data at hand. The dashboard, the command line and the API all read their results here."""

from dataclasses import replace
from typing import TYPE_CHECKING
from uuid import uuid4

from rarity_core.cache import Cache
from rarity_core.data.dataset import Dataset
from rarity_core.data.labels import labels_of
from rarity_core.data.samples import sample
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.evaluation.analysis import Analysis, Ranking, analyse
from rarity_core.inference.operating_point import Cutoff, OperatingPoint
from rarity_core.inference.results import Evaluation, Request, evaluate_analysis
from rarity_core.messages import InputError, Note, listed, quoted
from rarity_core.project import second_file
from rarity_core.project.data_file import DataFile, sample_file
from rarity_core.project.description import ComparisonSettings, Project, Source
from rarity_core.project.edits import with_value
from rarity_core.project.question import comparison_question

if TYPE_CHECKING:
    from rarity_core.project.comparisons import Comparisons  # loads scikit-learn

_BYTES_A_SCORE = 48  # for each row: its value, its label, and its row of the sweep


class OpenProject:
    """Only `project` holds choices. All else is data, or a result that is cached by the choices that it depends on.

    `notices` say how these data relate to those that the project was saved with.
    """

    def __init__(self, project: Project, files: list[DataFile], notices: tuple[Note, ...] = ()) -> None:
        self.key = uuid4().hex
        self.project = project
        self.files = {file.digest: file for file in files}
        self.notices = notices
        self.cache = Cache()
        self.new_rows: tuple[Source, DataFile] | None = None  # a file that is only scored, and is not saved
        self._comparisons: Comparisons | None = None

    @classmethod
    def of_sample(cls, key: str) -> "OpenProject":
        source, file = sample_file(key)
        return cls(Project(source, sample(key).roles), [file])

    def copy(self, shares_jobs: bool = True) -> "OpenProject":
        """One that can be edited apart. It shares the data and the results so far."""
        other = OpenProject(self.project, list(self.files.values()), self.notices)
        other.key = self.key
        other.cache = self.cache.copy()
        if self._comparisons:
            other._comparisons = self._comparisons if shares_jobs else self._comparisons.copy()
        return other

    def set(self, path: str, value: object) -> None:
        self.project = with_value(self.project, path, value)

    def add_notice(self, notice: Note) -> None:
        self.notices = (*self.notices, notice)
        self.cache = Cache()

    @property
    def file(self) -> DataFile:
        return self.files[self.project.source.digest]

    @property
    def comparisons(self) -> "Comparisons":
        if self._comparisons is None:
            from rarity_core.project.comparisons import Comparisons

            self._comparisons = Comparisons(self.file, self.notices)
        return self._comparisons

    def forget_comparisons(self) -> None:
        self._comparisons = None

    @property
    def has_comparisons(self) -> bool:
        return self._comparisons is not None

    @property
    def has_own_data(self) -> bool:
        return self.new_rows is not None or any(source.sample is None for source in self.project.sources)

    def memory(self) -> dict[object, int]:
        """Roughly, the bytes of each large thing that is held. What copies share has the same key in each."""
        sizes: dict[object, int] = {file: file.memory for file in self.files.values()}
        for analysis in self.cache.values("analysis"):
            sizes[analysis] = _BYTES_A_SCORE * len(analysis.frame) * len(analysis.rankings)
        if self.new_rows:
            sizes[self.new_rows[1]] = self.new_rows[1].memory
        if self._comparisons:
            sizes |= self._comparisons.memory()
        return sizes

    # The scores

    def _missing_scores(self) -> list[str]:
        """Held-out scores whose comparison was of other data, or of another reading of them."""
        if not self.project.held_out:
            return []
        return [each.name for each in self.project.held_out if not self.comparisons.held_out(self.project, each)]

    def roles(self) -> Roles:
        columns = self.project.columns
        missing = self._missing_scores()
        scores = tuple(name for name in columns.scores if name not in missing)
        return replace(columns, scores=scores, lower=tuple(name for name in columns.lower if name in scores))

    def file_table(self) -> Table:
        return self.file.table(self.project.source)

    def _table_key(self) -> tuple[object, ...]:
        return (self.project.source, self.project.held_out, self._missing_scores())

    def table(self) -> Table:
        """The file's table, with any held-out scores as further columns."""
        return self.cache("table", self._table_key(), self._table)

    def _table(self) -> Table:
        table = self.file_table()
        notes = [*self.notices, *table.notes]
        if missing := self._missing_scores():
            text = f"The held-out scores {listed(missing)} are left out: they came from other data or another reading."
            notes.append(Note("held_out_missing", text))
        table = replace(table, notes=tuple(notes))
        if self.project.held_out:
            return self.comparisons.with_held_out_scores(self.project, table)
        return table

    def analysis(self) -> Analysis:
        return self._analysis(self.roles())

    def _analysis(self, roles: Roles) -> Analysis:
        return self.cache("analysis", (self._table_key(), roles), lambda: analyse(self.table(), roles), keep=2)

    def settle_label(self) -> None:
        """Spell the label and its positive class as the file does, so that the same choice is always the same value."""
        columns = self.project.columns
        labels = labels_of(self.file_table(), self.file_table().real_name(columns.label), columns.positive)
        self.set("columns", replace(columns, label=labels.classes.column, positive=labels.positive))

    def settle_columns(self, check_lower: bool = False) -> None:
        """Check the columns against the table, and spell them as it does."""
        roles = self.roles()
        if check_lower:
            roles = replace(roles, lower=self.project.columns.lower)
        analysis = self._analysis(roles)
        idle = tuple(name for name in self.project.columns.lower if name not in roles.lower)
        self.set("columns", replace(analysis.roles, lower=(*analysis.roles.lower, *idle)))
        self.cache("analysis", (self._table_key(), self.roles()), lambda: analysis, keep=2)

    def rankings_in_view(self) -> tuple[Ranking, ...]:
        return self._analysis_in_view().rankings

    def _analysis_in_view(self) -> Analysis:
        """With the score in view first."""
        whole = self.analysis()
        active = self.project.decision.active_place(whole)
        order = [active, *(place for place in range(len(whole.rankings)) if place != active)]
        return whole.cache("order", active, lambda: whole.only(order), keep=len(order))

    def ranking(self) -> Ranking:
        """The score in view."""
        return self.project.decision.active_ranking(self.analysis())

    def point(self) -> OperatingPoint:
        return self.project.decision.point_of(self.ranking())

    def chosen_threshold(self, method: str, comparison: ComparisonSettings) -> float | None:
        """Where the Threshold page cuts a method's held-out scores, if they are open there and are not flipped."""
        roles = self.roles()
        for score in self.project.held_out:
            is_open = score.name in roles.scores and score.name not in roles.lower
            if is_open and (score.method, score.comparison) == (method, comparison):
                ranking = self.analysis().rankings[roles.scores.index(score.name)]
                return self.project.decision.point_of(ranking).threshold
        return None

    def set_cutoff(self, cutoff: Cutoff | None) -> None:
        """Of the score in view."""
        self.set("decision", self.project.decision.with_cutoff(self.ranking(), cutoff))

    def evaluation(self, stability: bool = False) -> Evaluation:
        """Every score at its threshold, with the score in view first."""
        decision = self.project.decision
        analysis = self._analysis_in_view()
        request = Request(
            cutoffs=tuple(decision.cutoff_of(ranking) for ranking in analysis.rankings),
            rule=decision.rule,
            assumptions=decision.assumptions,
            intervals=decision.intervals,
            max_fpr=decision.max_fpr,
            stability=stability,
        )
        return analysis.cache("evaluation", request, lambda: evaluate_analysis(analysis, request), keep=4)

    def reported_evaluation(self) -> Evaluation:
        """With the bootstrap of the choice and the second file's test, as far as the report's settings ask for them."""
        settings = self.project.report
        result = self.evaluation(settings.with_stability)
        if not (self.project.second_file and settings.with_second_file):
            return result
        try:
            return self.with_test(result)
        except InputError as error:
            text = f"The test on {quoted(self.project.second_file.source.name)} is left out. {error}"
            return replace(result, notes=(*result.notes, Note("test_left_out", text)))

    def dataset(self) -> Dataset:
        """The features and classes that a comparison trains on."""
        return self.comparisons.dataset(comparison_question(self.project))

    # The second file

    def set_second_file(self, name: str, file: DataFile) -> None:
        second = second_file.proposed_second_file(self.project, self.file_table(), name, file)
        self.remove_second_file()
        self.files.setdefault(file.digest, file)
        self.set("second_file", second)

    def remove_second_file(self) -> None:
        self.set("second_file", None)
        self.files = {self.file.digest: self.file}
        self.cache.forget("second analysis")

    def second_data_file(self) -> DataFile:
        assert self.project.second_file
        digest = self.project.second_file.source.digest
        if digest not in self.files:
            raise InputError("The project was saved without that file. Upload it again under the Threshold page.")
        return self.files[digest]

    def with_test(self, result: Evaluation) -> Evaluation:
        """`result`, with its thresholds tested on the second file."""
        assert self.project.second_file
        table = second_file.second_table(self.project, self.second_data_file())
        roles, tested = second_file.second_roles(self.project.second_file, result.analysis.roles, table)

        def checked_analysis() -> Analysis:
            second_file.require_other_rows(self.file_table(), table)
            return analyse(table, roles)

        analysis = self.cache("second analysis", (self.project.source, table, roles), checked_analysis)
        thresholds = {score.name: score.threshold for score in result.scores}
        cutoffs = tuple(Cutoff(thresholds[name], "prespecified") for name in tested)
        request = Request(cutoffs, assumptions=result.request.assumptions, intervals=result.request.intervals)
        test = analysis.cache("evaluation", request, lambda: evaluate_analysis(analysis, request))
        return replace(result, test=test, tested=tested)
