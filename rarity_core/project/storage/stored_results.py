"""Finished comparisons, searches and rate studies as the members of a project file (docs/projects.md).

No fitted model is stored, and no label: only each fold's rows, scores and decisions, and what was said of them.
"""

import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.fitting import FoldFit
from rarity_core.comparison.inspection.learned import Learned, TestedRule
from rarity_core.comparison.method_result import MethodResult
from rarity_core.comparison.protocol import Plan, Protocol
from rarity_core.comparison.rate_study import RateStudy
from rarity_core.comparison.screening.result import Confirmation, SearchResult
from rarity_core.data.dataset import Dataset
from rarity_core.data.limits import NoMemoryError
from rarity_core.messages import InputError, Note
from rarity_core.methods.choice import MethodChoice, choices_of
from rarity_core.methods.knowledge import METHOD as WITH_KNOWLEDGE
from rarity_core.project.fits.finished import Finished
from rarity_core.project.fits.recipe import Recipe
from rarity_core.project.fits.store import FitStore
from rarity_core.project.storage.json_form import from_json, to_json

RESULTS = "results/results.json"
ROWS = "results/rows.parquet"
SCORES = "results/scores.parquet"
MOST_VALUES = 200_000_000  # rows of either Parquet member
_ROW_SCHEMA = pa.schema({"row": pa.int32()})
_SCORE_SCHEMA = pa.schema({"score": pa.float64(), "flagged": pa.bool_(), "leaf_rows": pa.int32()})
_READ_OTHERWISE = "; fitted on an earlier reading"  # ends the digest of a table whose fits must not be reused

Span = tuple[int, int]  # the first row in a Parquet member, and the row after the last


@dataclass(frozen=True)
class _Fit:
    scores: Span
    is_probability: bool
    trained_on: tuple[int, int]
    remarks: tuple[Note, ...] = ()
    selection: list[list[float]] | None = None
    rules: tuple[TestedRule, ...] = ()
    rule_count: int | None = None
    has_leaves: bool = False
    progress: list[list[float]] | None = None
    class_scores: tuple[Span, ...] = ()  # for more than two classes; `flagged` marks the predicted one
    before: tuple[float, float] | None = None


@dataclass(frozen=True)
class _Folds:
    plan: Plan
    tests: list[Span]
    trains: list[Span]  # empty if each fold trains on all its other rows


@dataclass(frozen=True)
class _Method:
    key: str
    settings: dict[str, int | float | str]


@dataclass(frozen=True)
class _MethodResult:
    method: _Method
    folds: _Folds | None  # None stands for those of its comparison
    status: Literal["ok", "skipped", "failed"]
    reason: str | None
    remarks: tuple[Note, ...]
    fits: list[_Fit]


@dataclass(frozen=True)
class _Comparison:
    question: Recipe  # as the file format calls it
    rows_digest: str
    folds: _Folds
    method_results: list[_MethodResult]
    cancelled: str = ""
    features: tuple[str, ...] | None = None  # format 1 did not record these two
    values_digest: str = ""


@dataclass(frozen=True)
class _Confirmation:
    winners: list[_Method]
    chosen: _MethodResult
    tuned: _MethodResult


@dataclass(frozen=True)
class _Search:
    tried: _Comparison
    confirmation: _Confirmation | None
    seconds: float
    budget: float


@dataclass(frozen=True)
class _RateStudy:
    question: Recipe
    points: dict[str, list[int | float]]
    table: dict[str, list[int | float]]
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class _Results:
    comparisons: list[_Comparison]
    searches: list[_Search]
    rate_studies: list[_RateStudy]


def _rows_digest(dataset: Dataset) -> str:
    """Of the rows that were used and their classes, so that stored scores are never laid over other rows."""
    return hashlib.sha256(dataset.rows.astype("<i8").tobytes() + dataset.y.astype("<i8").tobytes()).hexdigest()


def _values_digest(dataset: Dataset) -> str:
    """Of the features' values that the models were fitted on, or nothing if those are not known."""
    if dataset.table.digest.endswith(_READ_OTHERWISE):
        return ""
    return hashlib.sha256(np.ascontiguousarray(dataset.x, "<f8").data).hexdigest()


def _method(choice: MethodChoice) -> _Method:
    settings = {f"{part.key}.{name}": value for part, values in choice.parts for name, value in values.items()}
    return _Method(choice.key, settings)


def _columns(frame: pd.DataFrame) -> dict[str, list[int | float]]:
    return {str(name): column.tolist() for name, column in frame.items()}


class _Member:
    """A Parquet member while it is written. An array that several results share is written once."""

    def __init__(self, schema: pa.Schema) -> None:
        self._schema = schema
        self._parts: list[pa.Table] = []
        self._spans: dict[int, Span] = {}
        self._length = 0

    def add(self, *columns: NDArray[Any]) -> Span:
        if id(columns[0]) not in self._spans:
            start = self._length
            self._length += len(columns[0])
            if self._length > MOST_VALUES:
                raise InputError(f"The comparisons hold more than the {MOST_VALUES:,} scores that a project can save.")
            self._parts.append(pa.table(list(columns), schema=self._schema))
            self._spans[id(columns[0])] = (start, self._length)
        return self._spans[id(columns[0])]

    def content(self) -> bytes:
        content = io.BytesIO()
        pq.write_table(pa.concat_tables([self._schema.empty_table(), *self._parts]), content, compression="zstd")
        return content.getvalue()


class _Writer:
    def __init__(self) -> None:
        self.rows = _Member(_ROW_SCHEMA)
        self.scores = _Member(_SCORE_SCHEMA)

    def folds(self, protocol: Protocol) -> _Folds:
        tests = [self.rows.add(rows) for rows in protocol.tests]
        return _Folds(protocol.plan, tests, [self.rows.add(rows) for rows in protocol.trains])

    def fit(self, fit: FoldFit) -> _Fit:
        learned = fit.learned or Learned()
        leaf_rows = np.zeros(len(fit.scores)) if learned.disjuncts is None else learned.disjuncts[0]
        return _Fit(
            scores=self.scores.add(fit.scores, fit.flagged, leaf_rows.astype(np.int32)),
            is_probability=fit.is_probability,
            trained_on=fit.trained_on,
            remarks=fit.remarks,
            selection=None if fit.selection is None else fit.selection.tolist(),
            rules=learned.rules,
            rule_count=learned.rule_count,
            has_leaves=learned.disjuncts is not None,
            progress=None if learned.progress is None else learned.progress.tolist(),
            class_scores=tuple(
                self.scores.add(scores, np.asarray(fit.predicted) == code, leaf_rows.astype(np.int32))
                for code, scores in enumerate(fit.class_scores)
            ),
            before=fit.before,
        )

    def method_result(self, method_result: MethodResult, shared: Protocol) -> _MethodResult:
        same_as_shared = method_result.protocol.has_folds_of(shared)
        return _MethodResult(
            method=_method(method_result.choice),
            folds=None if same_as_shared else self.folds(method_result.protocol),
            status=method_result.status,
            reason=method_result.reason,
            remarks=method_result.remarks,
            fits=[self.fit(fit) for fit in method_result.fits],
        )

    def comparison(self, recipe: Recipe, comparison: FittedMethods) -> _Comparison:
        folds = self.folds(comparison.protocol)
        method_results = [
            self.method_result(method_result, comparison.protocol) for method_result in comparison.method_results
        ]
        data = comparison.protocol.dataset
        rows = _rows_digest(data)
        return _Comparison(
            recipe, rows, folds, method_results, comparison.cancelled, data.features, _values_digest(data)
        )

    def search(self, recipe: Recipe, search: SearchResult) -> _Search:
        tried = self.comparison(recipe, search.comparison)
        confirmation = None
        if found := search.confirmation:
            confirmation = _Confirmation(
                winners=[_method(choice) for choice in found.winners],
                chosen=self.method_result(found.chosen, search.protocol),
                tuned=self.method_result(found.tuned, search.protocol),
            )
        return _Search(tried, confirmation, search.seconds, search.budget)


def result_members(comparisons: FitStore) -> dict[str, bytes]:
    comparisons.collect()
    if not (comparisons.finished or comparisons.searches or comparisons.rate_studies):
        return {}
    writer = _Writer()
    results = _Results(
        comparisons=[writer.comparison(each.recipe, each.result) for each in comparisons.finished],
        searches=[writer.search(each.recipe, each.result) for each in comparisons.searches],
        rate_studies=[
            _RateStudy(each.recipe, _columns(each.result.points), _columns(each.result.table), each.result.notes)
            for each in comparisons.rate_studies
        ],
    )
    return {RESULTS: to_json(results), ROWS: writer.rows.content(), SCORES: writer.scores.content()}


def _read_member(content: bytes, schema: pa.Schema) -> dict[str, NDArray[Any]]:
    file = pq.ParquetFile(io.BytesIO(content))
    stated_rows = sum(file.metadata.row_group(group).num_rows for group in range(file.num_row_groups))
    if not file.schema_arrow.equals(schema) or stated_rows > MOST_VALUES:
        raise ValueError("its results have other columns, or more rows, than a project can have")
    table = file.read()
    return {name: table[name].to_numpy() for name in schema.names}


class _Reader:
    """Whatever does not fit together raises ValueError or LookupError."""

    def __init__(self, members: Mapping[str, bytes], comparisons: FitStore) -> None:
        self.rows = _read_member(members[ROWS], _ROW_SCHEMA)["row"].astype(np.intp)
        self.scores = _read_member(members[SCORES], _SCORE_SCHEMA)
        self.comparisons = comparisons
        self._rows_by_span: dict[Span, NDArray[np.intp]] = {}
        self._scores_by_span: dict[Span, list[NDArray[Any]]] = {}

    def _rows(self, span: Span) -> NDArray[np.intp]:
        """One array for each span, so that what was shared is written once when the project is saved again."""
        return self._rows_by_span.setdefault(span, self.rows[slice(*span)])

    def _scores(self, span: Span) -> list[NDArray[Any]]:
        return self._scores_by_span.setdefault(span, [self.scores[name][slice(*span)] for name in _SCORE_SCHEMA.names])

    def protocol(self, folds: _Folds, dataset: Dataset) -> Protocol:
        tests = tuple(map(self._rows, folds.tests))
        trains = tuple(map(self._rows, folds.trains))
        if len(trains) not in (0, len(tests)):
            raise ValueError("some folds lack their training rows")
        if not tests or not all(rows.min() >= 0 and 0 < dataset.y[rows].sum() < len(rows) for rows in tests + trains):
            raise ValueError("a fold does not hold both classes")
        return Protocol(dataset, folds.plan, tests, trains)

    def choice(self, method: _Method, recipe: Recipe) -> MethodChoice:
        if method.key == WITH_KNOWLEDGE.key:
            return self.comparisons.choices(recipe)[-1]
        return choices_of([method.key], method.settings)[-1]

    def fit(self, fit: _Fit, truth: NDArray[np.int64]) -> FoldFit:
        scores, flagged, leaf_rows = self._scores(fit.scores)
        if len(scores) != len(truth) or np.isnan(scores).any():
            raise ValueError("a fold's scores do not match its rows")
        learned = None
        if fit.rule_count is not None or fit.progress is not None:
            learned = Learned(
                rules=fit.rules,
                rule_count=fit.rule_count,
                disjuncts=np.stack((leaf_rows, flagged != truth)) if fit.has_leaves else None,
                progress=None if fit.progress is None else np.array(fit.progress),
            )
        selection = None if fit.selection is None else np.array(fit.selection)
        class_scores = tuple(self._scores(span)[0] for span in fit.class_scores)
        predicted = None
        if class_scores:
            predicted = np.argmax([self.scores["flagged"][slice(*span)] for span in fit.class_scores], axis=0)
        return FoldFit(
            scores=scores,
            flagged=flagged,
            is_probability=fit.is_probability,
            trained_on=fit.trained_on,
            remarks=fit.remarks,
            selection=selection,
            learned=learned,
            class_scores=class_scores,
            predicted=predicted,
            before=fit.before,
        )

    def method_result(self, method_result: _MethodResult, recipe: Recipe, shared: Protocol) -> MethodResult:
        protocol = self.protocol(method_result.folds, shared.dataset) if method_result.folds else shared
        fits: tuple[FoldFit, ...] = ()
        if method_result.status == "ok":
            folds = zip(method_result.fits, protocol.tests, strict=True)
            fits = tuple(self.fit(fit, protocol.dataset.y[rows]) for fit, rows in folds)
        choice = self.choice(method_result.method, recipe)
        return MethodResult(choice, protocol, method_result.status, method_result.reason, fits, method_result.remarks)

    def comparison(self, stored: _Comparison) -> FittedMethods | None:
        """None if the file no longer gives the rows and the features that were compared.

        If only their values may differ, the result is shown, but a new comparison takes none of its fits.
        """
        try:
            dataset = self.comparisons.dataset(stored.question)
        except NoMemoryError:
            raise
        except InputError:
            return None
        if _rows_digest(dataset) != stored.rows_digest or stored.features not in (None, dataset.features):
            return None
        if _values_digest(dataset) != stored.values_digest:
            dataset = replace(dataset, table=replace(dataset.table, digest=dataset.table.digest + _READ_OTHERWISE))
        protocol = self.protocol(stored.folds, dataset)
        method_results = tuple(
            self.method_result(method_result, stored.question, protocol) for method_result in stored.method_results
        )
        return FittedMethods(protocol, method_results, cancelled=stored.cancelled)

    def search(self, stored: _Search) -> SearchResult | None:
        tried = self.comparison(stored.tried)
        if tried is None:
            return None
        recipe = stored.tried.question
        confirmation = None
        if found := stored.confirmation:
            confirmation = Confirmation(
                winners=tuple(self.choice(method, recipe) for method in found.winners),
                chosen=self.method_result(found.chosen, recipe, tried.protocol),
                tuned=self.method_result(found.tuned, recipe, tried.protocol),
            )
        return SearchResult(tried.protocol, tried.method_results, confirmation, stored.seconds, stored.budget)


def _migrated(stored: _Results, change: Callable[[Recipe], Recipe]) -> _Results:
    def changed(comparison: _Comparison) -> _Comparison:
        return replace(comparison, question=change(comparison.question))

    return _Results(
        [changed(each) for each in stored.comparisons],
        [replace(each, tried=changed(each.tried)) for each in stored.searches],
        [replace(each, question=change(each.question)) for each in stored.rate_studies],
    )


def restore_results(
    members: Mapping[str, bytes], comparisons: FitStore, migrate: Callable[[Recipe], Recipe] | None
) -> int:
    """Put the stored results into `comparisons`. It returns the number of those that no longer fit the data."""
    stored = from_json(_Results, members[RESULTS])
    if migrate:
        stored = _migrated(stored, migrate)
    reader = _Reader(members, comparisons)
    for each in stored.comparisons:
        if comparison := reader.comparison(each):
            comparisons.finished.append(Finished(each.question, comparison))
    for tried in stored.searches:
        if search := reader.search(tried):
            comparisons.searches.append(Finished(tried.tried.question, search))
    for study in stored.rate_studies:
        result = RateStudy(pd.DataFrame(study.points), pd.DataFrame(study.table), study.notes)
        comparisons.rate_studies.append(Finished(study.question, result))
    return len(stored.comparisons) + len(stored.searches) - len(comparisons.finished) - len(comparisons.searches)
