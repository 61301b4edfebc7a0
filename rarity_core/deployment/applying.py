"""Adding a rule's decisions to rows that need no label, piece by piece."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data.design.units import Units
from rarity_core.data.doubts import workbooks
from rarity_core.data.doubts.checks import doubts_about_cells
from rarity_core.data.doubts.doubt import Doubt, OpenDoubtsError
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.doubts.missing_codes import MISSING_CODE
from rarity_core.data.reading import Cells, finish
from rarity_core.data.reading.pieces import Rows, pieces_of, rereadable
from rarity_core.data.reading.pieces.examples import Examples, one_after_another
from rarity_core.data.reading.pieces.piece import Piece
from rarity_core.data.row_extras import group_codes
from rarity_core.data.scores import Roles, counts_of
from rarity_core.data.table import ReadOptions, Table, folded, name_among
from rarity_core.deployment.decisions import Counting, Decisions
from rarity_core.deployment.drift import Tally, drift_of
from rarity_core.deployment.writing import Added, writer_for
from rarity_core.evaluation.sweep import Floats
from rarity_core.frozen.applying import apply_rule, outside_filter_refusal
from rarity_core.frozen.decisions import BySegment
from rarity_core.frozen.mapping import FileMapping, check_classes, check_mapping, mapped, require_columns
from rarity_core.frozen.rule import DecisionRule
from rarity_core.interruption import report_step
from rarity_core.messages import InputError, Note, quoted


@dataclass(frozen=True)
class FileChoices:
    """What the user says of the file that a rule meets."""

    reading: ReadOptions = field(default_factory=ReadOptions)
    mapping: FileMapping = field(default_factory=FileMapping)
    as_is: tuple[str, ...] = ()


def _new_heading(name: str, taken: list[str]) -> str:
    names = set(map(folded, taken))
    choices = (name, *(f"{name}_{number}" for number in range(2, len(names) + 3)))
    return next(each for each in choices if folded(each) not in names)


def _decimal_mark(cells: Cells, name: str) -> str | None:
    """The one that all the columns of delimited text agree on, whether the rule uses them or not."""
    return finish(cells, name, ReadOptions(), digest=name).reading.decimal if cells.reading.separator else None


def _doubts(table: Table, rule: DecisionRule) -> list[Doubt]:
    """Those that need no label."""
    measured = {name: score for score in rule.deciding for name in score.columns if name not in score.categories}
    terms = [name for name, score in measured.items() if score.is_risk or score.parts]
    if isinstance(rule.decision, BySegment) and rule.decision.bands:
        terms.append(rule.decision.column)
    used = InUse(table, Roles("", table.real_names(measured)), terms=table.real_names(terms))
    return [*workbooks.which_sheet(table, rule.columns), *workbooks.hidden_rows(table), *doubts_about_cells(used)]


def _units(table: Table, rule: DecisionRule) -> Units:
    """With those of the rule's counts, weights and groups that the file has."""
    count, weight, group = (
        name if name and table.has(name) else None
        for name in (rule.outcome.count, rule.outcome.weight, rule.outcome.group)
    )
    counts = counts_of(table, count)
    weights = table.numbers(weight) if weight else None
    counts, weights = (None if each is None else np.nan_to_num(each, posinf=0).clip(0) for each in (counts, weights))
    return Units(np.zeros(len(table.frame), bool), counts, weights, group_codes(table, group)[0] if group else None)


class Applying:
    """The rows are read twice: first to learn how their values are written, and then to decide.

    `result` is ready once `content` or `added` has run to its end.
    """

    def __init__(self, rule: DecisionRule, rows: Rows, name: str, choices: FileChoices | None = None) -> None:
        self._rows = rereadable(rows)
        self._name = name
        self._choices = choices or FileChoices()
        start = list(islice(self._all_pieces(), 2))
        if not start:
            raise InputError(f"{quoted(name)} has no rows of data.")
        self._only_piece = start[0] if len(start) == 1 else None
        first = start[0].cells
        headings = list(first.columns)
        check_mapping(self._choices.mapping, (*rule.columns, *self._roles(rule), *rule.label_columns), headings)
        check_classes(self._choices.mapping, rule)
        self._rule = mapped(rule, self._choices.mapping, headings)
        own = self._choices.reading
        self._mark = own.decimal or _decimal_mark(first, name)
        self._wanted = [*self._rule.columns, *self._roles(self._rule), *dict(own.missing_in)]
        for column in (*dict(own.missing_in), *dict(own.order)):
            name_among(column, [*headings, *rule.columns], first.unavailable)
        self._options = self._rule.read_options(self._in_use(start[0]).columns, own)

        taken = [*headings, *first.unavailable]
        self._columns: list[str] = []
        for heading in self._rule.headings:
            self._columns.append(_new_heading(heading, [*taken, *self._columns]))
        score = self._rule.score
        is_computed = score.columns != (score.heading,) or self._rule.per_group is not None
        has_column = is_computed and not self._rule.decision.scores
        self._score_column = _new_heading(score.heading, [*taken, *self._columns]) if has_column else None
        self._notes: dict[object, Note] = {}
        self._tallies = [Tally(part) for part in self._rule.parts]
        self._covers_a_row = False
        self._counting = Counting(self._rule)

    @staticmethod
    def _roles(rule: DecisionRule) -> list[str]:
        outcome = rule.outcome
        date = outcome.date if rule.per_group else None
        return [name for name in (outcome.count, outcome.weight, outcome.group, outcome.amount, date) if name]

    def _all_pieces(self) -> Iterator[Piece]:
        return pieces_of(self._rows, self._choices.reading)

    def _pieces(self) -> Iterator[Piece]:
        for place, piece in enumerate([self._only_piece] if self._only_piece else self._all_pieces(), 1):
            report_step(f"Piece {place} of the file")
            yield piece

    def _in_use(self, piece: Piece) -> Cells:
        cells = piece.cells
        for name in self._rule.columns:
            if name in cells.unavailable:
                raise InputError(cells.unavailable[name])
        require_columns(self._rule.columns, cells.columns, piece.part or self._name)
        wanted = set(map(folded, self._wanted))
        columns = {name: column for name, column in cells.columns.items() if folded(name) in wanted}
        return replace(cells, columns=columns, common_mark=self._mark)

    def _table(self, cells: Cells, rows: int, where: str) -> Table:
        """Of the first `rows` of these cells. Any doubt about them is raised."""
        as_is = (*self._rule.as_is, *self._choices.as_is)
        whole = finish(cells, self._name, self._options, digest=where)
        doubts = _doubts(whole, self._rule)
        if any(doubt.as_written and doubt.is_among(as_is) for doubt in doubts):
            whole = finish(cells, self._name, replace(self._options, decimal="."), digest=where)
            doubts = _doubts(whole, self._rule)
        table = whole if rows == len(whole.frame) else whole.rows(np.arange(rows), "own rows")
        asked = {doubt.key: doubt for doubt in doubts if not doubt.is_among(as_is)}
        if where and (coded := [key for key, doubt in asked.items() if doubt.code == MISSING_CODE]):
            # Such a doubt counts rows, so it waits for a piece that has them.
            here = [doubt for doubt in _doubts(table, self._rule) if doubt.key in coded]
            asked = {key: doubt for key, doubt in asked.items() if key not in coded}
            asked |= {doubt.key: replace(doubt, seen=f"{where}{doubt.seen}") for doubt in here}
        if asked:
            raise OpenDoubtsError(asked.values())
        return table

    def _decided(self, cells: Cells, rows: int, where: str = "") -> tuple[Floats, Floats]:
        """The scores and the decisions, each with a column for each of the rule's parts."""
        table = self._table(cells, rows, where)
        parts = apply_rule(self._rule, table)
        if not where:
            self._notes |= {
                note: note for note in (*table.notes, *table.notes_on(table.real_names(self._rule.columns)))
            }
        for note in (note for part in parts for note in part.notes):  # a long file gets the first of each kind
            self._notes.setdefault(note.code if where else note, replace(note, text=f"{where}{note.text}"))

        self._counting.strangers.update(parts[0].strangers)
        tallied = parts[0].is_covered
        self._covers_a_row |= bool(tallied.any())
        units = _units(table, self._rule)
        if self._rule.per_group and units.groups is not None:
            tallied = tallied & ~pd.Series(np.where(tallied, units.groups, -1)).duplicated().to_numpy()
        counts, weights = (None if each is None else each[tallied] for each in (units.counts, units.weights))
        groups = None if units.groups is None else units.groups[tallied]
        units = Units(units.labels[tallied], counts, weights, groups)
        for tally, part in zip(self._tallies, parts, strict=True):
            tally.add(part.scores[tallied], part.decided[tallied], units)
        return np.column_stack([part.scores for part in parts]), np.column_stack([part.decided for part in parts])

    def _piece_by_piece(self) -> Iterator[tuple[Piece, Floats, Floats]]:
        examples = Examples()
        for place, piece in enumerate(() if self._only_piece else self._pieces()):
            examples.learn(place, self._in_use(piece))
        for place, piece in enumerate(self._pieces()):
            rows = piece.cells.rows
            if rows.empty:
                nothing = np.empty((0, len(self._columns)))
                yield piece, nothing, nothing
                continue
            part = f" of {quoted(piece.part)}" if piece.part else ""
            where = "" if self._only_piece else f"In rows {rows[0]:,} to {rows[-1]:,}{part}: "
            yield piece, *self._decided(examples.after(place, self._in_use(piece)), len(rows), where)

    def _group_by_group(self) -> Iterator[tuple[Piece, Floats, Floats]]:
        """A group's rows can lie anywhere, so the rule's own columns are held whole."""
        cells = one_after_another([self._in_use(piece) for piece in self._pieces()])
        scores, decided = self._decided(cells, len(cells.rows))
        start = 0
        for piece in self._pieces():
            inside = slice(start, start + len(piece.cells.rows))
            start = inside.stop
            yield piece, scores[inside], decided[inside]

    def _written(self, decided: Floats) -> pa.Array:
        codes = pa.array(decided, from_pandas=True).cast(pa.int8())
        answers = self._rule.decision.answers
        return pa.array(answers, pa.string()).take(codes) if answers else codes

    def added(self) -> Iterator[tuple[Piece, Added]]:
        for piece, scores, decided in self._group_by_group() if self._rule.per_group else self._piece_by_piece():
            places = piece.cells.rows.get_indexer(piece.rows)  # an empty row is not among the cells
            nothing = np.full((1, len(self._columns)), np.nan)
            scores, decided = (np.vstack((each, nothing))[places] for each in (scores, decided))
            self._counting.add(scores, decided)
            added = {self._score_column: pa.array(scores[:, 0], from_pandas=True)} if self._score_column else {}
            added |= {name: self._written(each) for name, each in zip(self._columns, decided.T, strict=True)}
            yield replace(piece, cells=replace(piece.cells, common_mark=self._mark)), added
        if self._rule.where and not self._covers_a_row:
            raise outside_filter_refusal(self._rule, self._name)

    def content(self, suffix: str) -> Iterator[bytes]:
        """The rows with their decisions, as the bytes of a file whose name has this ending."""
        return writer_for(suffix, self._name)(self.added())

    @property
    def result(self) -> Decisions:
        notes = list(self._notes.values())
        for wanted, column in zip(self._rule.headings, self._columns, strict=True):
            if column != wanted:
                text = f"The file has a column {quoted(wanted)} already, so the decisions are in {quoted(column)}."
                notes.append(Note("column_renamed", text))
        drift = drift_of(self._rule, self._tallies)
        return self._counting.result(tuple(self._columns), self._score_column, drift, tuple(notes))
