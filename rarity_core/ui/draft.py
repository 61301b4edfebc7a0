"""A table on the Data page, with the columns chosen so far. Nothing here touches a project until it is confirmed."""

from dataclasses import replace

from rarity_core.data.columns import repeated_id
from rarity_core.data.labels import Classes, Positive
from rarity_core.data.scores import Roles, counts_of
from rarity_core.data.table import ReadOptions, Table
from rarity_core.evaluation.proposal import propose_roles
from rarity_core.messages import InputError, counted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Features, Project, ReportSettings, Source
from rarity_core.project.open_project import OpenProject


def new_project(source: Source, columns: Roles) -> Project:
    """In the dashboard, a report says by default whether the cut-off will hold."""
    return Project(source, columns, report=ReportSettings(with_stability=True))


class Draft:
    """`opened` is a copy to edit. `base` is the open project that it was copied from, or None for a new table."""

    def __init__(self, opened: OpenProject, base: OpenProject | None = None) -> None:
        self.opened = opened
        self.base = base
        self.copied = opened.project  # as it was when the draft began
        self.replaces: Draft | None = None  # to go back to, if this one is discarded
        self._features: Features | None = None
        self._fill_in()
        self._start = opened.project

    @classmethod
    def of_file(cls, name: str, file: DataFile) -> "Draft":
        return cls(OpenProject(new_project(Source(name, file.digest), Roles("", ())), [file]))

    @classmethod
    def of_project(cls, base: OpenProject) -> "Draft":
        return cls(base.copy(), base)

    @property
    def is_waiting(self) -> bool:
        """Whether it holds anything that no project has."""
        return self.base is None or self.opened.project != self._start or self._features is not None

    @property
    def source(self) -> Source:
        return self.opened.project.source

    @property
    def columns(self) -> Roles:
        return self.opened.project.columns

    def table(self) -> Table | None:
        """None if the file cannot be read in this way."""
        try:
            return self.opened.table()
        except InputError:
            return None

    def _proposal(self, label: str | None, positive: Positive | None = None) -> Roles:
        table = self.opened.file_table()
        key = (self.source, label, positive)
        return self.opened.cache("proposal", key, lambda: propose_roles(table, label, positive), keep=4)

    def _fill_in(self) -> None:
        """Propose whatever has not been chosen, or is no longer in the table."""
        table = self.table()
        if table is None:
            return
        columns = self.opened.roles()
        if columns.label not in table.frame.columns:
            self.opened.set("columns", self._proposal(None))
        elif not columns.scores or not set(columns.scores) <= set(table.frame.columns):
            self.opened.set("columns", self._proposal(columns.label, columns.positive))

    def set_reading(self, reading: ReadOptions) -> None:
        self.opened.set("source.reading", reading)
        self._fill_in()

    def set_label(self, label: str) -> None:
        self.opened.set("columns", self._start.columns if label == self._start.columns.label else self._proposal(label))

    def set_positive(self, positive: str) -> None:
        """Scores that were only proposed follow the class, since each class can have a column of its own."""
        columns = self.columns
        scores = columns.scores
        if self.base is None and scores == self._proposal(columns.label, columns.positive).scores:
            scores = self._proposal(columns.label, positive).scores
        self.opened.set("columns", replace(columns, positive=positive, scores=scores))

    def class_sizes(self, classes: Classes) -> dict[str, str]:
        """In cases if a count column is chosen and can be used, and otherwise in rows."""
        try:
            counts = counts_of(self.opened.file_table(), self.columns.count)
        except InputError:
            counts = None
        unit = "row" if counts is None else "case"
        return {name: counted(size, unit) for name, size in zip(classes.names, classes.sizes(counts), strict=True)}

    @property
    def features(self) -> Features:
        """As chosen, less the columns that have since become the label or left the table."""
        comparison = self.opened.project.comparison
        table = self.opened.file_table()
        if self._features:
            features = self._features
        elif comparison:
            features = comparison.features
        else:
            features = Features(group=self.opened.cache("group", self.source, lambda: repeated_id(table)))
        usable = set(table.frame.columns) - {self.columns.label}
        return Features(
            drop=tuple(name for name in features.drop if name in usable),
            numeric=tuple(name for name in features.numeric if name in usable),
            categorical=tuple(name for name in features.categorical if name in usable),
            group=features.group if features.group in usable else None,
            date=features.date if features.date in usable else None,
            gap=features.gap if features.date in usable else None,
            all_classes=features.all_classes,
        )

    def set_features(self, features: Features) -> None:
        self._features = features

    def as_project(self) -> OpenProject:
        """For a table, or a class in it, that no open project has. Only choices made for that class come along."""
        project = self.opened.project
        if self.base is None and project.subject == self._start.subject:
            return self.opened
        held_out = [score.name for score in project.held_out]
        columns = replace(
            project.columns, scores=tuple(name for name in project.columns.scores if name not in held_out)
        )
        fresh = OpenProject(new_project(project.source, columns), [self.opened.file])
        fresh.cache = self.opened.cache.copy()
        return fresh
