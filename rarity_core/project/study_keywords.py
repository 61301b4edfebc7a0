"""The keywords and flags that say how a study's data lie, and what more to work out. None means "not given"."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, get_args

from rarity_core.data.conditions import Condition
from rarity_core.data.reshaping import ClassColumns, stacked_names
from rarity_core.data.rows import Summary
from rarity_core.data.table import name_among
from rarity_core.data.terms import Combination
from rarity_core.evaluation.job import JOBS
from rarity_core.inference.head_to_head import MATCHES
from rarity_core.inference.periods import PERIODS
from rarity_core.messages import InputError, listed, quoted
from rarity_core.project.edits import Names, names_in, updated, with_class_columns, with_column_name
from rarity_core.project.open_project import OpenProject
from rarity_core.project.tables import derived_names, times_amount_name


def _one_of(flag: str, value: str | None, choices: Any) -> Any:
    if value is not None and value not in choices:
        raise InputError(f"{flag} is one of {listed(choices)}, not {quoted(value)}.", f"--{flag} {next(iter(choices))}")
    return value


def _conditions(texts: Names | None, opened: OpenProject) -> tuple[Condition, ...] | None:
    if texts is None:
        return None
    parsed = map(Condition.parse, names_in(texts) or ())
    return tuple(replace(each, column=opened.file_table().real_name(each.column)) for each in parsed)


@dataclass(frozen=True)
class StudyOptions:
    cases: str | None = None
    controls: str | None = None
    names: Mapping[str, str] | None = None
    units: Mapping[str, str] | None = None
    where: Names | None = None
    test_where: Names | None = None
    group: str | None = None
    per_group: str | None = None
    weight: str | None = None
    amount: str | None = None
    date: str | None = None
    period: str | None = None
    capacity: int | None = None
    combine: Names | None = None
    times_amount: Names | None = None
    subgroup: str | None = None
    match: str | None = None
    cutoffs: bool | None = None
    view: str | None = None
    percent: bool | None = None

    @property
    def is_empty(self) -> bool:
        return all(getattr(self, field.name) is None for field in fields(self))

    def apply_class_columns(self, opened: OpenProject, has_scores: bool) -> None:
        """With a score, the two columns hold counts."""
        if self.cases is None and self.controls is None:
            return
        if self.cases is None or self.controls is None:
            raise InputError(
                "Name both columns: that of the cases and that of the controls.", "--cases COL --controls COL"
            )
        opened.set("source.classes", None)
        table = opened.file_table()
        columns = ClassColumns(table.real_name(self.cases), table.real_name(self.controls), are_counts=has_scores)
        if opened.project.columns.label not in ("", stacked_names(table, columns)[0]):
            raise InputError("With a column for each class there is no label column. Leave out the label.")
        opened.project = with_class_columns(opened.project, table, columns)

    def _apply_derived(self, opened: OpenProject) -> None:
        """A new score is added to the scores, if none were named."""
        project = opened.project
        table = opened.all_rows()
        combined = {each.name: each for each in project.combined}
        new = [Combination.parse(text, table) for text in names_in(self.combine) or ()]
        combined |= {each.name: each for each in new}
        known = [*table.frame.columns, *combined]
        multiplied = [name_among(name, known, table.unavailable) for name in names_in(self.times_amount) or ()]
        scores = project.columns.scores or tuple(each.name for each in new)
        scores = tuple(dict.fromkeys((*scores, *map(times_amount_name, multiplied))))
        opened.project = replace(
            project,
            combined=tuple(combined.values()),
            times_amount=tuple(dict.fromkeys((*project.times_amount, *multiplied))),
            columns=replace(project.columns, scores=scores),
        )

    def _apply_names(self, opened: OpenProject) -> None:
        for field, given in (("name", self.names), ("unit", self.units)):
            for column, text in (given or {}).items():
                known = [*opened.all_rows().frame.columns, *derived_names(opened.project)]
                opened.project = with_column_name(opened.project, name_among(column, known, {}), **{field: str(text)})

    def apply(self, opened: OpenProject) -> None:
        project = opened.project
        columns = updated(project.columns, group=self.group, weight=self.weight, amount=self.amount, date=self.date)
        if self.per_group and not columns.group:
            raise InputError("One result for each group needs the column that names the groups.", "--group COL")
        if (self.period or self.capacity is not None) and not columns.date:
            raise InputError(
                "A period, and a capacity for each, need a column of dates. A capacity in all is a limit on the rows "
                "flagged.",
                "--date COL, or --at-most flagged=N",
            )
        decision = updated(
            project.decision,
            period=_one_of("period", self.period, PERIODS),
            capacity=self.capacity,
            job=_one_of("view", self.view, JOBS),
        )
        opened.project = updated(
            project,
            columns=columns,
            decision=decision,
            per_group=_one_of("per-group", self.per_group, get_args(Summary)),
            rows=updated(
                project.rows, where=_conditions(self.where, opened), test_where=_conditions(self.test_where, opened)
            ),
            checks=updated(
                project.checks,
                subgroup=self.subgroup and opened.file_table().real_name(self.subgroup),
                match=_one_of("match", self.match, MATCHES),
            ),
            report=updated(
                project.report,
                with_subgroups=self.subgroup and True,
                with_head_to_head=self.match and True,
                with_cutoffs=self.cutoffs,
                as_percent=self.percent,
            ),
        )
        if self.combine or self.times_amount:
            self._apply_derived(opened)
        self._apply_names(opened)
        if self.match and len(opened.project.columns.scores) < 2:
            raise InputError("A comparison head to head needs two scores.", "--score A --score B")
