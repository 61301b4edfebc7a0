"""A project with its data at hand. The dashboard, the command line and the API all read their results here."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from rarity_core.cache import Cache
from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.dataset import Dataset
from rarity_core.data.labels import labels_of
from rarity_core.data.multilabel.rows import with_pairs
from rarity_core.data.rows import split
from rarity_core.data.samples import sample
from rarity_core.data.scores import Roles
from rarity_core.data.table import Table
from rarity_core.data.terms import calibrated_name
from rarity_core.data.time.calendars import Period
from rarity_core.evaluation.analysis import Analysis, Ranking, analyse
from rarity_core.evaluation.classes.deciders import Decider
from rarity_core.evaluation.classes.picking import decider_of
from rarity_core.evaluation.job import opening_objective
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.markers.screen import Screen
from rarity_core.inference.thresholds.operating_point import Cutoff, OperatingPoint
from rarity_core.inference.thresholds.optimism import Choice
from rarity_core.messages import InputError, Note, listed
from rarity_core.project.classes import check_class_study, in_view
from rarity_core.project.data_file import DataFile, sample_file
from rarity_core.project.description import MAX_SCORES, Join, Project
from rarity_core.project.edits import with_value
from rarity_core.project.fits.recipe import Recipe, comparison_recipe
from rarity_core.project.labels import check_label_study
from rarity_core.project.large.file import LargeFile
from rarity_core.project.other_data import second_file
from rarity_core.project.other_data.second_doubts import without_answers_on_test
from rarity_core.project.other_data.trying import with_reported_test
from rarity_core.project.screening import screen_of
from rarity_core.project.tables.preparing import Prepared, choices_that_prepare, prepare
from rarity_core.project.tables.shaping import shaped_table
from rarity_core.results.estimates import expected_at
from rarity_core.results.evaluating import evaluate_analysis
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.request import Request

if TYPE_CHECKING:
    from rarity_core.comparison.method_result import MethodResult
    from rarity_core.project.fits.store import FitStore  # loads scikit-learn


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
        self._comparisons: FitStore | None = None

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
        self.cache.forget("table")
        if self._comparisons:
            self._comparisons.set_notices(self.notices)

    @property
    def file(self) -> DataFile:
        return self.files[self.project.source.digest]

    @property
    def is_large(self) -> bool:
        """Whether its file is counted in passes. Its `file_table` is then only a sample."""
        return isinstance(self.file, LargeFile)

    @property
    def comparisons(self) -> "FitStore":
        if self._comparisons is None:
            from rarity_core.project.fits.store import FitStore

            self._comparisons = FitStore({self.file.digest: self.file}, self.notices)
        if (join := self.project.source.join) and join.digest in self.files:
            self._comparisons.files[join.digest] = self.files[join.digest]
        return self._comparisons

    def forget_comparisons(self) -> None:
        self._comparisons = None

    @property
    def has_comparisons(self) -> bool:
        return self._comparisons is not None

    @property
    def has_other_data(self) -> bool:
        """Whether its choices were made on another file."""
        return any(notice.code == "data_differ" for notice in self.notices)

    @property
    def has_own_data(self) -> bool:
        return any(source.sample is None for source in self.project.sources.values())

    # The scores

    def _missing_scores(self) -> list[str]:
        """Held-out scores whose comparison was of other data, or of another reading of them."""
        if not self.project.held_out:
            return []
        return [
            each.name
            for each in self.project.held_out
            if not self.comparisons.open_scores(self.project).source_of(each)
        ]

    def roles(self) -> Roles:
        columns = in_view(self.project.columns)
        missing = self._missing_scores()
        missing += [calibrated_name(name) for name in missing]
        scores = tuple(name for name in columns.scores if name not in missing)
        lower = tuple(name for name in columns.lower if name in scores)
        group = columns.group or (
            self.comparisons.open_scores(self.project).copies_column() if self.project.held_out else None
        )
        return replace(columns, scores=scores, lower=lower, group=group)

    def file_table(self) -> Table:
        """With any joined columns, and with a column for each class stacked into one."""
        return shaped_table(self.files, self.project.source)

    def join(self, name: str, file: DataFile, on: str | tuple[str, ...]) -> None:
        self.files[file.digest] = file
        self.set("source.join", Join(name, file.digest, on))
        self._drop_unused_files()

    def remove_join(self) -> None:
        self.set("source.join", None)
        self._drop_unused_files()

    def adopt(self, other: "OpenProject") -> None:
        """Take another's files and results so far, after taking its choices."""
        self.files = {**self.files, **other.files}
        self._drop_unused_files()
        self.cache = other.cache.copy()

    def _drop_unused_files(self) -> None:
        used = {source.digest for source in self.project.sources.values()}
        self.files = {digest: file for digest, file in self.files.items() if digest in used}

    def all_rows(self) -> Table:
        """The file's table, with any held-out scores as further columns. A large one is pooled and filtered."""
        if isinstance(self.file, LargeFile):
            pooled = self.file.pooled_table(self.project)
            return self.cache("table", pooled, lambda: replace(pooled, notes=(*self.notices, *pooled.notes)))
        key = (
            self.project.source,
            self.project.held_out,
            self._missing_scores(),
            self.project.held_out and self.project.rows,
        )
        return self.cache("table", key, self._table)

    def prepared(self) -> Prepared:
        whole = self.all_rows()
        key = (whole, choices_that_prepare(self.project))
        project = with_value(self.project, "rows.where", ()) if whole.pools else self.project
        return self.cache("prepared", key, lambda: prepare(whole, project, self.roles(), self.cache), keep=2)

    def table(self) -> Table:
        """The rows that thresholds are chosen on, with every derived score."""
        return self.prepared().table

    def chosen_rows(self) -> Table:
        """The same rows, with the columns as they were read."""
        return split(self.all_rows(), self.project.rows)[0]

    def screen(self) -> Screen:
        """Of every marker. It needs no score."""
        return screen_of(self.chosen_rows(), self.project, self.cache)

    def _table(self) -> Table:
        table = self.file_table()
        notes = [*self.notices, *table.notes]
        if missing := self._missing_scores():
            text = f"The held-out scores {listed(missing)} are left out: they came from other data or another reading."
            notes.append(Note("held_out_missing", text))
        table = replace(table, notes=tuple(notes))
        if self.project.held_out:
            return self.comparisons.open_scores(self.project).added_to(table)
        return table

    def analysis(self) -> Analysis:
        """With many labels, the ordinary one of the label in view."""
        whole = self.whole_analysis()
        return whole.of_labels[self.project.decision.active_place(whole)] if whole.of_labels else whole

    def whole_analysis(self) -> Analysis:
        """With many labels, of them all."""
        return self._analysis(self.roles())

    def _analysis(self, roles: Roles) -> Analysis:
        check_label_study(self.project)
        check_class_study(self.project)
        table = self.table()
        roles = self._as_analysed(roles)
        return self.cache("analysis", (table, roles), lambda: self._analysed(table, roles), keep=2)

    def _analysed(self, table: Table, roles: Roles) -> Analysis:
        """Another class in view leaves the classes' rows, and all that was found in them, as they were."""
        if isinstance(self.file, LargeFile):
            return self.file.analysed(self.project, table, roles)
        analysis = analyse(table, roles)
        for earlier in self.cache.values("analysis") if roles.class_scores else ():
            in_same_view = replace(earlier.roles, positive=analysis.roles.positive, scores=analysis.roles.scores)
            if earlier.data.table is table and in_same_view == analysis.roles:
                return replace(analysis, classes=earlier.classes)
        return analysis

    def _as_analysed(self, roles: Roles) -> Roles:
        """Once each group is one row, there are no groups."""
        return replace(roles, group=None) if self.project.per_group else roles

    def settle_label(self) -> None:
        """Spell the label and its positive class as the file does, so that the same choice is always the same value."""
        columns = self.project.columns
        labels = labels_of(self.file_table(), self.file_table().real_name(columns.label), columns.positive)
        self.set("columns", replace(columns, label=labels.classes.column, positive=labels.chosen))

    def settle_columns(self, check_lower: bool = False) -> None:
        """Check the columns against the table, and spell them as it does."""
        roles = self.roles()
        if check_lower:
            roles = replace(roles, lower=self.project.columns.lower)
        analysis = self._analysis(roles)
        if pairs := analysis.roles.label_scores:
            self.set("columns", with_pairs(analysis.roles, pairs))
            self.cache("analysis", (self.table(), self.roles()), lambda: analysis, keep=2)
            return
        idle = tuple(name for name in self.project.columns.lower if name not in roles.lower)
        prepared = self.prepared()
        group = self.project.columns.group and prepared.table.real_name(self.project.columns.group)
        weight = None if roles.audit else analysis.roles.weight  # an audit's weights are in no file
        self.set("columns", replace(analysis.roles, lower=(*analysis.roles.lower, *idle), group=group, weight=weight))
        self.cache("prepared", (self.all_rows(), choices_that_prepare(self.project)), lambda: prepared, keep=2)
        self.cache("analysis", (prepared.table, self._as_analysed(self.roles())), lambda: analysis, keep=2)
        self.set("decision", self.project.decision.with_settled_capacity(analysis))

    def rankings_in_view(self) -> tuple[Ranking, ...]:
        """With many labels, those of them all, in their own order."""
        whole = self.whole_analysis()
        return whole.rankings if whole.of_labels else self._analysis_in_view().rankings

    def _analysis_in_view(self) -> Analysis:
        """With the score in view first."""
        whole = self.analysis()
        active = self.project.decision.active_place(whole)
        order = [active, *(place for place in range(len(whole.rankings)) if place != active)]
        return whole.cache("order", active, lambda: whole.only(order), keep=len(order))

    def ranking(self) -> Ranking:
        """The score in view."""
        return self.project.decision.active_ranking(self.analysis())

    def class_rows(self) -> ClassRows:
        """Of a project that decides among all its classes."""
        rows = self.analysis().classes
        assert rows
        return rows

    def class_decider(self) -> Decider:
        """Its weights or cut-offs, as they were set or as the rule picks them."""
        return decider_of(self.class_rows(), self.project.decision.classes)

    def point(self) -> OperatingPoint:
        return self.project.decision.point_of(self.analysis(), self.ranking())

    def expected(self) -> dict[str, Estimate] | None:
        """Of the score in view, in new cases."""
        decision = self.project.decision
        choice = Choice(decision.rule, decision.assumptions)
        return expected_at(self.ranking(), self.point(), choice, decision.intervals, self.prepared().fits)

    def chosen_threshold(self, recipe: Recipe, result: "MethodResult") -> float | None:
        """Where the Threshold page cuts a model's held-out scores, if they are open there and are not flipped."""
        roles = self.roles()
        for score in self.comparisons.open_scores(self.project).of_model(recipe, result):
            if score.name in roles.scores and score.name not in roles.lower:
                ranking = self.analysis().rankings[roles.scores.index(score.name)]
                return self.project.decision.point_of(self.analysis(), ranking).threshold
        return None

    def choose_opening_rule(self) -> None:
        """Where nobody has said what the rule looks for. Many labels open as a queue does."""
        decision = self.project.decision
        if decision.rule.objective != Criterion().objective or decision.cutoffs:
            return
        job = "queue" if self.project.columns.label_scores else decision.job_of(self.analysis())
        self.set("decision.rule.objective", opening_objective(job, decision.rule, decision.assumptions))

    def set_cutoff(self, cutoff: Cutoff | None) -> None:
        """Of the score in view."""
        self.set("decision", self.project.decision.with_cutoff(self.ranking(), cutoff))

    def evaluation(self, **parts: Any) -> Evaluation:
        """Every score at its threshold, with the score in view first. `parts` are further fields of a `Request`."""
        return self._evaluation(self._analysis_in_view(), parts)

    def whole_evaluation(self, **parts: Any) -> Evaluation:
        """With many labels, of them all, with their totals."""
        whole = self.whole_analysis()
        return self._evaluation(whole, parts) if whole.of_labels else self.evaluation(**parts)

    def evaluation_of_first(self, **parts: Any) -> Evaluation:
        """Of the score in view alone, which is quicker."""
        whole = self.analysis()
        place = self.project.decision.active_place(whole)
        return self._evaluation(whole.cache("alone", place, lambda: whole.only([place]), keep=MAX_SCORES), parts)

    def period(self) -> Period:
        """By which the results over time are shown."""
        calendars = self.analysis().calendars
        assert calendars
        decision = self.project.decision
        return decision.period or decision.capacity_period or calendars.proposed_period

    def _evaluation(self, analysis: Analysis, parts: dict[str, Any]) -> Evaluation:
        decision = self.project.decision
        request = Request(
            cutoffs=tuple(decision.cutoff_of(ranking) for ranking in analysis.rankings),
            rule=decision.rule,
            assumptions=decision.assumptions,
            intervals=decision.intervals,
            max_fpr=decision.max_fpr,
            margins=decision.margins,
            classes=decision.classes,
            models=self.prepared().models,
            mappings=self.prepared().mappings,
            screen=self.prepared().screen,
            period=decision.period,
            capacity=decision.capacity,
            capacity_period=decision.capacity_period,
            job=decision.job_of(analysis if analysis.of_labels else self.analysis()),
            as_percent=self.project.report.as_percent,
            all_metrics=self.project.report.all_metrics,
            **parts,
        )
        return analysis.cache("evaluation", request, lambda: evaluate_analysis(analysis, request), keep=4)

    def reported_evaluation(self, saves_memory: bool = False, defers_resamples: bool = False) -> Evaluation:
        """With the further parts that the report's settings ask for, and with any test."""
        settings = self.project.report
        checks = self.project.checks
        has_subgroups = settings.with_subgroups and all(name in self.table().frame for name in checks.subgroup_columns)
        result = self.whole_evaluation(
            stability=settings.with_stability,
            subgroup=checks.subgroup if has_subgroups else None,
            crossed_with=checks.crossed_with if has_subgroups else None,
            rival=checks.rival,
            match=checks.match if settings.with_head_to_head else None,
            lists_cutoffs=settings.with_cutoffs,
            curve=self.project.decision.curve,
            saves_memory=saves_memory,
            defers_resamples=defers_resamples,
        )
        return with_reported_test(self, result) if settings.with_second_file else result

    def dataset(self) -> Dataset:
        """The features and classes that a comparison trains on."""
        return self.comparisons.dataset(comparison_recipe(self.project))

    # The second file. other_data/trying.py tests the thresholds on it.

    def set_second_file(self, name: str, file: DataFile) -> None:
        second = second_file.proposed_second_file(self.project, self.file_table(), name, file)
        if second != self.project.second_file:
            self.remove_second_file()
        self.files.setdefault(file.digest, file)
        self.set("second_file", second)

    def remove_second_file(self) -> None:
        self.project = without_answers_on_test(replace(self.project, second_file=None))
        self._drop_unused_files()
        self.cache.forget("second analysis")

    def second_data_file(self) -> DataFile:
        assert self.project.second_file
        digest = self.project.second_file.source.digest
        if digest not in self.files:
            raise InputError("The project was saved without that file. Upload it again on the Validate page.")
        return self.files[digest]
