"""A comparison's held-out scores as further columns of the user's table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.screening.result import SearchResult
from rarity_core.data.dataset import Dataset
from rarity_core.data.scale import Scale
from rarity_core.data.table import ReadOptions, Table
from rarity_core.evaluation.sweep import Rows
from rarity_core.messages import Note, listed, quoted
from rarity_core.project.description import HeldOutScore

FIRST_COPY = "first copy of the row"  # the group of rows that the folds kept together for being copies


def _note(names: list[str], comparison: FittedMethods) -> Note:
    protocol = comparison.protocol
    models = f"{protocol.folds} models"
    if protocol.plan.repeats > 1:
        models += " of the first repeat"
    text = (
        f"{listed(names)}: held-out scores with the learner {protocol.learner_text}, pooled from the "
        f"{models}. So their figures differ a little from the means over folds on the Resampling page."
    )
    if protocol.trains:
        text += " The earliest rows were only trained on, and have no score."
    return Note("pooled_folds", text)


def _search_note(name: str, search: SearchResult | None) -> Note:
    text = f"{quoted(name)} was picked by a search of many methods on these rows."
    return Note("picked_by_search", f"{text} {search.verdict.reason}" if search else text)


def _places(data: Dataset) -> Rows:
    """Where the data set's rows are in the whole table."""
    return data.rows if data.table.origins is None else data.table.origins[data.rows]


def _first_copies(table: Table, data: Dataset) -> Rows:
    """For each row of the table, the number of the first row in its group."""
    assert data.groups is not None
    numbers = table.frame.index.to_numpy(copy=True)
    numbers[_places(data)] = pd.Series(numbers[_places(data)]).groupby(data.groups).transform("min")
    return numbers


def _reading_of_download(table: Table) -> ReadOptions:
    """A download keeps the user's cells, so the choices on their values hold for it, but none on the file's layout."""
    decimal = "," if table.reading.decimal == "," else table.options.decimal
    return replace(
        table.options, sheet=None, separator=None, encoding=None, header_row=None, visible_rows=False, decimal=decimal
    )


def with_held_out_columns(
    table: Table, sources: Mapping[HeldOutScore, FittedMethods], searches: Mapping[HeldOutScore, SearchResult | None]
) -> Table:
    """`searches` holds the search that picked a score, where it is still at hand."""
    if not sources:
        return table
    columns: dict[str, Any] = {}
    scales = dict(table.scales)
    names: dict[FittedMethods, list[str]] = {}
    for score, comparison in sources.items():
        result = comparison.fitted_by_key[score.method]
        columns[score.name] = np.full(len(table.frame), np.nan)
        data = comparison.protocol.dataset
        columns[score.name][_places(data)] = result.held_out()
        if data.copies:
            columns[FIRST_COPY] = _first_copies(table, data)
        scales[score.name] = Scale(is_held_out=True, is_held_out_risk=result.is_probability)
        names.setdefault(comparison, []).append(score.name)
    notes = [_note(its_names, comparison) for comparison, its_names in names.items()]
    notes += [_search_note(score.name, searches[score]) for score in sources if score.from_search]
    return replace(
        table,
        frame=table.frame.assign(**columns),
        digest=f"{table.digest}{list(sources)}",
        file="decisions.csv",  # the download that holds these scores
        options=_reading_of_download(table),
        scales=scales,
        notes=(*table.notes, *notes),
    )
