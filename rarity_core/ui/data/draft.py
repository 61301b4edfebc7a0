"""A table on the Data page, with the columns chosen so far. Nothing here touches a project until it is confirmed."""

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from rarity_core.data.conditions import Condition
from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.labels import Positive
from rarity_core.data.reshaping import ClassColumns
from rarity_core.data.rows import filtered
from rarity_core.data.scores import OPTIONAL_ROLES, Roles
from rarity_core.data.segments import FEWEST
from rarity_core.data.table import ReadOptions, Table
from rarity_core.messages import InputError
from rarity_core.project import doubts
from rarity_core.project.classes import with_one_threshold
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Features, Project, ReportSettings, Source
from rarity_core.project.edits import with_both_edits, with_class_columns, with_comparison, with_times_amount
from rarity_core.project.open_project import OpenProject
from rarity_core.project.tables.in_use import derived_names
from rarity_core.project.tables.shaping import own_part, unshaped_table
from rarity_core.ui.data.proposing import EXCLUSIVE_ROLES, NO_COLUMNS, Proposer, without_follow_up


def new_project(source: Source, columns: Roles) -> Project:
    """In the dashboard, a report says by default whether the cut-off will hold."""
    return Project(source, columns, report=ReportSettings(with_stability=True))


@dataclass(frozen=True, eq=False)
class Given:
    """The user's answer to a doubt, with the project just before it and just after."""

    doubt: Doubt
    answer: Answer
    before: Project
    after: Project

    def holds_in(self, project: Project) -> bool:
        return any(doubts.is_given(project, replace(self.answer, edits=(edit,))) for edit in self.answer.edits)


class Draft:
    """`opened` is a copy to edit. `base` is the open project that it was copied from, or None for a new table."""

    def __init__(self, opened: OpenProject, base: OpenProject | None = None, has_rule: bool = False) -> None:
        self.base = base
        self.has_rule = has_rule  # chosen by the user, even if it is the default one
        self.offered: dict[tuple[str, str], Callable[[], object]] = {}  # by the table, as it was last drawn
        self._begin(opened)

    def _begin(self, opened: OpenProject) -> None:
        self.opened = opened
        self.taken: tuple[Doubt, ...] = ()  # the doubts whose clearly right answer was taken without asking
        self.given: tuple[Given, ...] = ()
        # Each class's column, while some are lacking or taken twice. The project gets them only once they are whole.
        self.unfinished_classes: dict[str, str | None] | None = None
        self._proposer = Proposer(opened.project.columns)
        self._copied = opened.project  # the base's project, when it was last looked at
        self.fill_in()
        self.unedited = opened.project  # what the page showed before the user's first change

    @classmethod
    def of_file(cls, name: str, file: DataFile) -> "Draft":
        return cls(OpenProject(new_project(Source(name, file.digest), NO_COLUMNS), [file]))

    @classmethod
    def of_project(cls, base: OpenProject) -> "Draft":
        return cls(base.copy(), base)

    def copy(self, base: OpenProject | None) -> "Draft":
        """For a duplicated tab, which has its own copy of the base."""
        other = copy.copy(self)
        other.base = base
        other.offered = {}
        other.opened = self.opened.copy()
        other._proposer = copy.deepcopy(self._proposer)
        return other

    def follow_base(self) -> None:
        """Take in what has been chosen on the other pages meanwhile."""
        if self.base is None or self.base.project == self._copied:
            return
        if not self.is_waiting:
            self._begin(self.base.copy())
            return
        edited = self.opened
        self.opened = self.base.copy()
        self.opened.project = with_both_edits(self._copied, edited.project, self.base.project)
        self.opened.adopt(edited)
        self.unedited = with_both_edits(self._copied, self.unedited, self.base.project)
        self._copied = self.base.project

    @property
    def is_waiting(self) -> bool:
        """Whether it holds anything that no project has."""
        return self.base is None or self.opened.project != self.unedited

    @property
    def source(self) -> Source:
        return self.opened.project.source

    @property
    def columns(self) -> Roles:
        return self.opened.project.columns

    # The table

    def table(self) -> Table | None:
        """With all its rows. None if the file cannot be read, joined or stacked in this way."""
        try:
            return self.opened.all_rows()
        except InputError:
            return None

    def unstacked(self, reading: ReadOptions | None = None) -> Table:
        """With the files' own columns."""
        source = replace(self.source, reading=reading or self.source.reading)
        return unshaped_table(self.opened.files, source)

    def own_table(self) -> Table:
        """Of the first file alone."""
        if self.source.join:
            return own_part(self.opened.file, self.source, self.source.reading)
        return self.opened.file.table(self.source)

    def furthest_table(self) -> Table | None:
        """As far as the steps of reading, joining and stacking succeed."""
        for step in (self.opened.all_rows, self.unstacked, self.own_table):
            with suppress(InputError):
                return step()
        return None

    @property
    def has_broken_join(self) -> bool:
        try:
            self.unstacked()
        except InputError:
            return self.source.join is not None
        return False

    def kept_rows(self) -> Table:
        """Those that pass the filters, or all of them while a filter cannot be used."""
        table = self.opened.all_rows()
        where = self.opened.project.rows.where
        try:
            return self.opened.cache("kept rows", (table, where), lambda: filtered(table, where))
        except InputError:
            return table

    def score_options(self) -> list[str]:
        names = [*self.opened.all_rows().frame.columns, *derived_names(self.opened.project)]
        return [name for name in dict.fromkeys(names) if name != self.columns.label]

    def set_reading(self, reading: ReadOptions) -> None:
        self.opened.set("source.reading", reading)
        self.fill_in()

    def set_filters(self, where: tuple[Condition, ...]) -> None:
        """A new condition that leaves no row, or does not fit its column, is refused."""
        if not set(where) <= set(self.opened.project.rows.where):
            filtered(self.opened.all_rows(), where)
        self.opened.set("rows.where", where)

    # The columns

    def fill_in(self, may_change_label: bool = False) -> None:
        """Propose whatever has not been chosen, or is no longer in the table."""
        if self.table() is not None and not self.source.classes:
            self._proposer.follow_table(self.opened, may_change_label)

    def set_class_columns(self, classes: ClassColumns | None) -> None:
        """None goes back to a column of labels."""
        if classes is None:
            self.opened.set("source.classes", None)
            self.fill_in()
            return
        table = self.unstacked()
        self._proposer.note_choices(self.columns)
        if classes.are_counts:
            others = [name for name in table.frame.columns if name not in (classes.cases, classes.controls)]
            scores = [name for name in self.columns.scores if name in others] or others[:1]
            self.opened.set("columns.scores", tuple(scores))
        self.opened.project = with_class_columns(self.opened.project, table, classes)
        self._proposer.propose(self.opened, self.columns)

    def set_label(self, label: str) -> None:
        self.unfinished_classes = None
        if self.columns.decides_classes:  # the classes were those of the earlier label
            self.opened.project = with_one_threshold(self.opened.project)
        self._proposer.use_label(self.opened, label)

    def set_positive(self, positive: Positive) -> None:
        is_single = isinstance(positive, tuple) and len(positive) == 1
        self._proposer.use_positive(self.opened, positive[0] if is_single else positive)

    def set_scores(self, scores: Sequence[str]) -> None:
        """A column leaves its other role to become a score. Only the amount can be both."""
        for role in EXCLUSIVE_ROLES:
            if getattr(self.columns, role) in scores:
                self.set_role(role, None)
        self.opened.set("columns.run", tuple(name for name in self.columns.run if name not in scores))
        self.opened.set("columns.scores", tuple(scores))

    def set_run(self, columns: Sequence[str]) -> None:
        """These leave their other roles."""
        for role in OPTIONAL_ROLES:
            if getattr(self.columns, role) in columns:
                self.set_role(role, None)
        self.opened.set("columns.scores", tuple(name for name in self.columns.scores if name not in columns))
        self.opened.set("columns.run", tuple(columns))

    def set_role(self, role: str, column: str | None) -> None:
        """One of OPTIONAL_ROLES. The column leaves its other role, and what needed the earlier column goes with it."""
        for other in OPTIONAL_ROLES:
            if other != role and column and getattr(self.columns, other) == column:
                self.set_role(other, None)
        if role == "time" and column != self.columns.time:
            self.opened.set("columns", without_follow_up(self.columns))
        if role == "segment" and column != self.columns.segment:
            self.opened.set("columns", replace(self.columns, bands=(), min_segment=FEWEST))
        if role == "time" and column:
            self.set_role("date", None)  # it may only have been proposed, and cannot go with follow-up
        self.opened.set(f"columns.{role}", column)
        self.opened.set("columns.run", tuple(name for name in self.columns.run if name != column))
        if role in EXCLUSIVE_ROLES:
            self.opened.set("columns.scores", tuple(name for name in self.columns.scores if name != column))
        if role == "amount" and column is None:
            self.opened.project = with_times_amount(self.opened.project, ())
        if role == "group" and column is None:
            self.opened.set("per_group", None)

    @property
    def features(self) -> Features:
        """As chosen, less the columns that have since become the label or left the table."""
        comparison = self.opened.project.comparison
        table = self.opened.file_table()
        features = comparison.features if comparison else Features(group=self.columns.group)
        usable = set(table.frame.columns) - {self.columns.label}
        return Features(
            drop=tuple(name for name in features.drop if name in table.headings and name != self.columns.label),
            numeric=tuple(name for name in features.numeric if name in usable),
            categorical=tuple(name for name in features.categorical if name in usable),
            group=features.group if features.group in usable else None,
            date=features.date if features.date in usable else None,
            gap=features.gap if features.date in usable else None,
            all_classes=features.all_classes,
        )

    def set_features(self, features: Features) -> None:
        self.opened.project = with_comparison(self.opened.project)
        self.opened.set("comparison.features", features)

    # Doubts

    def give_answer(self, answer: Answer) -> None:
        if any(edit.place.startswith("comparison.") for edit in answer.edits):
            self.set_features(self.features)
        doubts.give_answer(self.opened, answer)
        for role in OPTIONAL_ROLES:
            if column := getattr(self.columns, role):
                self.set_role(role, column)
        self.fill_in()

    def answer(self, doubt: Doubt, answer: Answer) -> None:
        """Give it, and remember all that it changed."""
        if any(edit.place.startswith("comparison.") for edit in answer.edits):
            self.set_features(self.features)  # so that undoing it leaves the other features alone
        before = self.opened.project
        self.give_answer(answer)
        earlier = (given for given in self.given if given.doubt != doubt)
        self.given = (*earlier, Given(doubt, answer, before, self.opened.project))

    def undo(self, given: Given) -> None:
        """What has been chosen since then stays."""
        self.opened.project = with_both_edits(given.after, given.before, self.opened.project)
        self.given = tuple(each for each in self.given if each is not given)
        self.fill_in()

    def take_back(self, answer: Answer) -> None:
        doubts.take_back(self.opened, answer)
        self.fill_in()
