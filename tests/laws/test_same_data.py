"""The same cases, written in another way, give the same result."""

import re
from dataclasses import replace

import numpy as np
import pytest

from tests.laws.comparing import applies, assert_same, figures, leaves, without, without_test
from tests.laws.study import FOR_A_TEXT_FILE, FOR_A_WORKBOOK, is_hidden, meets_filter
from tests.laws.ways_in import in_python

RESAMPLED = ("stability", "expected", "auc_corrected")


def outcome_of(study):
    return in_python(study.command, *study.write())


def in_each_file(study, change, **keywords):
    later = None if study.later is None else change(study.later)
    return replace(study.changed(change(study.table), **keywords), later=later)


def repeated(table, times):
    table = table.loc[table.index.repeat(times)]
    return table.assign(id=[f"{row}-{old}" for row, old in enumerate(table.id)]) if "id" in table else table


def shuffled(study):
    """The folds of a comparison follow the order of the rows."""
    return (
        study if study.command == "compare" else in_each_file(study, lambda table: table.sample(frac=1, random_state=0))
    )


def filtered_beforehand(study):
    if "where" not in study.names:
        return study
    return in_each_file(study, lambda table: table[meets_filter(table)], where=None)


def with_empty_cells_for_codes(study):
    return in_each_file(study, lambda table: table.mask(table == 999), missing=None, missing_in=None)


@pytest.mark.parametrize(
    ("file", "rewrite"),
    [("study.parquet", filtered_beforehand), ("other", with_empty_cells_for_codes), (None, shuffled)],
    ids=["Parquet, filtered beforehand", "CSV or workbook, with empty cells for codes", "DataFrame, shuffled"],
)
def test_another_format_and_another_way_to_write_the_same_rows_change_nothing(study, outcome, file, rewrite):
    """Each run tries two laws at once, which halves the time."""
    if file == "other":
        file = "study.csv" if study.file == "study.xlsx" else "study.xlsx"
    table = study.table[~is_hidden(study.table)] if "visible_rows" in study.names else study.table
    other = study.changed(table, **dict.fromkeys(FOR_A_WORKBOOK | FOR_A_TEXT_FILE))
    other = replace(other, file=file, names=tuple(name for name in study.names if name not in FOR_A_WORKBOOK))
    assert_same(figures(outcome_of(rewrite(other))), figures(outcome))


@applies(lambda command, names: "count" in names)
def test_a_count_equals_repeated_rows(study, outcome):
    rows = in_each_file(study, lambda table: repeated(table, table.n).drop(columns="n"), count=None)
    left_out = (
        "notes",
        "rows",
        "rows_dropped",
        "threshold_label",
        *(RESAMPLED if {"combine", "calibrate", "group"} & set(study.names) else ()),
    )
    assert_same(*(without(each["result"], *left_out) for each in (outcome_of(rows), outcome)))


@applies(lambda command, names: "weight" in names)
def test_a_weight_of_1_equals_none(study):
    weighted = in_each_file(study, lambda table: table.assign(weight=1))
    plain = in_each_file(study, lambda table: table.drop(columns="weight"), weight=None)
    assert_same(*(figures(outcome_of(each))["result"] for each in (weighted, plain)))


def estimates(outcome, *left_out):
    """Their values, by their paths."""
    found = leaves(without(outcome["result"], *RESAMPLED, *left_out))
    return {path.removesuffix("value"): value for path, value in found.items() if path.endswith("/value")}


@applies(lambda command, names: command == "report" and "group" in names)
def test_repeating_each_row_inside_its_group_changes_no_estimate_and_narrows_no_interval(study, outcome):
    if "capacity" in study.names and "per_group" not in study.names:
        study = study.changed(capacity=2 * study.keywords["capacity"])
    twice = in_each_file(study, lambda table: repeated(table, 2))
    if "per_group" in study.names and "amount" in study.names:  # a group's amounts are added up
        twice = in_each_file(twice, lambda table: table.assign(amount=table.amount / 2))
    twice = outcome_of(twice)
    sums = ("flagged", "cost", "net_saving", "saving", "capacity")  # which double
    assert_same(estimates(twice, *sums), estimates(outcome, *sums))

    def widths(found):
        ends = leaves(found["result"])
        pairs = {path: (ends.get(f"{path}low"), ends.get(f"{path}high")) for path in estimates(found, *sums)}
        return {path: np.inf if None in pair else float(pair[1]) - float(pair[0]) for path, pair in pairs.items()}

    before = widths(outcome)
    assert not {path: (width, before[path]) for path, width in widths(twice).items() if width < 0.999 * before[path]}


def _unsigned(path, value):
    if value is None or not re.search("threshold|cutoffs|levels", path):
        return value
    return re.sub("[-−<>≤≥]", "", value) if isinstance(value, str) else abs(value)


@applies(lambda command, names: command == "report")
def test_negating_a_score_and_its_direction_changes_nothing(study, outcome):
    keywords = {"lower": ["crp", *np.atleast_1d(study.keywords.get("lower", []))]}
    if "threshold" in study.keywords:
        keywords["threshold"] = [-study.keywords["threshold"][0], *study.keywords["threshold"][1:]]
    if "equation" in study.keywords:
        keywords["equation"] = study.keywords["equation"].replace("+ 0.2*crp", "- 0.2*crp")
    if "second" in study.keywords:
        keywords["second"] = {"missing_in": "crp=1"}
    negated = in_each_file(
        study, lambda table: table.assign(crp=table.crp.where(table.crp == 999, -table.crp)), **keywords
    )
    left_out = (
        "notes",
        "direction",
        "tied_thresholds",
        "threshold_label",
        "models",
        "equation",
        *RESAMPLED,
    )  # a model's coefficient changes its sign
    found, expected = (leaves(without(each["result"], *left_out)) for each in (outcome_of(negated), outcome))
    for lowest in [path for path in found if re.search("/scores/0/runs/spread/best_threshold/min$", path)]:
        highest = lowest.removesuffix("min") + "max"
        found[lowest], found[highest] = found[highest], found[lowest]
    assert_same(*({path: _unsigned(path, value) for path, value in each.items()} for each in (found, expected)))


@applies(lambda command, names: "test_where" in names)
def test_changing_the_test_rows_changes_no_choice(study, outcome):
    table = study.table.copy()
    is_test = table.site == "south"
    for column in {"crp", "wbc", "risk", "age", "grade", "weight", "amount", "n"} & set(table):
        table.loc[is_test, column] = np.roll(table.loc[is_test, column].to_numpy(), 1)
    table.loc[is_test & (table.crp.abs() < 50), "crp"] += 0.505
    found, expected = (figures(each)["result"] for each in (outcome_of(study.changed(table)), outcome))
    # A computed threshold is printed with the digits that flag the same test rows too.
    assert_same(*(without(without_test(each), "threshold_label") for each in (found, expected)))
    assert study.command == "compare" or found["test"] != expected["test"]
