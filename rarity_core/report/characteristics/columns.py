"""Which columns may describe the patients. No column is listed whose values could name a single case."""

import re

import numpy as np
import pandas as pd

from rarity_core.data.columns import is_date, is_identifier, is_named_as_id, words
from rarity_core.data.scores import ScoredTable, counts_of
from rarity_core.data.table import Refusal, Table
from rarity_core.results.evaluation import Evaluation

MOST_CATEGORIES = 20
_MOST_NUMBERED_CATEGORIES = 5
_LONGEST_CATEGORY = 50  # letters
_PERSONAL = re.compile(
    r"^(\w+ )?(first|last|sur|fore|full|family|given|nick|user)? ?names?$|\b(initials|address|e ?mail|(tele)?phone"
    r"|mobile|post ?code|zip|ssn|dob|comments?|remarks?|notes?)\b|\b(nhs|hospital|insurance|accession) (number|no|nr)\b"
)
_PLACE_NAME = re.compile(r"(site|centre|center|hospital|clinic|ward|drug|device|test) name")


def is_measured(table: Table, column: str) -> bool:
    """Whether it gets a median. Otherwise each of its values is counted."""
    scale = table.scale(column)
    if scale.is_ordinal or column in table.stated.categories or isinstance(table.text_as_numbers.get(column), Refusal):
        return False
    values = pd.unique(table.numbers(column))
    values = values[~np.isnan(values)]
    return len(values) > _MOST_NUMBERED_CATEGORIES or not np.array_equal(values, np.floor(values))


def _cases_with_a_value(data: ScoredTable, column: str) -> float:
    is_filled = data.table.column(column).notna().to_numpy()
    if data.roles.group:
        return data.table.ids(data.roles.group)[is_filled].nunique()
    counts = counts_of(data.table, data.roles.count)
    return float(is_filled.sum() if counts is None else np.nansum(counts[is_filled]))


def _varies_in_merged_rows(table: Table, column: str) -> bool:
    """A merged group keeps the cell of just one of its rows."""
    if not (table.made_by("per-group") and table.whole and table.whole.has(column)):
        return False
    groups = table.whole.ids(table.made_by("group")[0])
    return bool((table.whole.column(column).groupby(groups.to_numpy()).nunique(dropna=False) > 1).any())


def why_not_listed(data: ScoredTable, name: str, is_analysed: bool = False) -> str:
    """It continues "… because", and is empty for a column that may be listed."""
    table = data.table
    roles = data.roles
    if not table.has(name):
        return "the table has no such column"
    column = table.real_name(name)
    if column in (roles.label, roles.count, roles.group, roles.weight, roles.date, roles.time_start, *roles.run):
        return "it has another role"
    heading = words(column)
    is_personal = _PERSONAL.search(heading) and not _PLACE_NAME.fullmatch(heading)
    if is_identifier(table, column) or is_date(table, column) or is_personal:
        return "IDs, names, dates and notes could identify a patient"
    if not is_analysed and _varies_in_merged_rows(table, column):
        return "it differs among the rows that were merged"
    if is_measured(table, column):
        return ""
    values = table.column(column).dropna().unique()
    if len(values) > MOST_CATEGORIES:
        return f"it is neither numbers alone nor at most {MOST_CATEGORIES} categories"
    is_text = isinstance(table.text_as_numbers.get(column), Refusal) and not table.scale(column).is_ordinal
    if is_text and 2 * len(values) > _cases_with_a_value(data, column):
        return "too few cases share its values, which could identify a patient"
    if any(len(str(value)) > _LONGEST_CATEGORY for value in values):
        return "it holds free text"
    return ""


def analysed_columns(result: Evaluation) -> list[str]:
    """The models' predictors and the scores that come from the file."""
    table = result.analysis.data.table
    names: list[str] = []
    for name in result.analysis.roles.scores:
        scale = table.scale(name)
        if scale.formula:
            names += getattr(scale.formula, "columns", ())
        elif not scale.is_held_out:
            names.append(name)
    return list(table.real_names(filter(table.has, names)))


def usual_columns(result: Evaluation) -> list[str]:
    """Only columns that the analysis uses anyway, so that no report or saved project holds more unasked."""
    if result.request.job == "queue" or result.analysis.data.has_repeats:
        return []
    data = result.analysis.data
    subgroup = filter(None, (result.request.subgroup, result.request.crossed_with))
    analysed = analysed_columns(result)
    names = [name for name in (*subgroup, *analysed) if not why_not_listed(data, name, name in analysed)]
    return list(data.table.real_names(name for name in names if not is_named_as_id(name)))


def possible_columns(result: Evaluation, most: int) -> list[str]:
    """Among the table's first `most` columns, and those of the analysis."""
    data = result.analysis.data
    analysed = analysed_columns(result)
    names = dict.fromkeys((*data.table.frame.columns[:most], *analysed))
    return [name for name in names if not why_not_listed(data, name, name in analysed)]
