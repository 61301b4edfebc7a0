"""From the names of some options to a study in which each of them has something to do: its keywords and its files.

An option is tried with the example in its row. It needs an entry here only if the example cannot act by itself.
"""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from rarity_core.options.table import options_of
from rarity_core.project.data_file import DataFile
from rarity_core.project.storage.file import project_bytes
from rarity_core.project.storage.inputs import open_input
from tests.options.examples import example_table

ALWAYS = {
    "report": {"label": "outcome", "scores": ["crp", "wbc"]},
    "compare": {"label": "outcome", "methods": ["class_weight"], "folds": 2, "repeats": 1},
}
# The options that an option cannot act without.
NEEDS = {
    "report": {
        "cases": ["controls"],
        "controls": ["cases"],
        **{name: ["threshold"] for name in ("prespecified", "chosen_here")},
        "test_seen": ["threshold", "test_where"],
        "per_group": ["group"],
        "new_groups_only": ["group", "test_where"],
        "empty_amount": ["amount"],
        "times_amount": ["amount"],
        **{name: ["date"] for name in ("period", "capacity", "date_order", "date_format")},
        **{name: ["capacity"] for name in ("capacity_period", "within_capacity")},
        "confidence": ["guarantee"],
        "crossed_with": ["subgroup"],
        "time": ["horizon"],
        **{name: ["time"] for name in ("horizon", "censored", "time_unit", "with_times")},
        "time_start": ["time", "time_unit"],
    },
    "compare": {
        **{name: ["date"] for name in ("gap", "date_order", "date_format")},
        **{name: ["learner"] for name in ("rises", "falls")},
        **{name: ["where", "drop"] for name in ("lowest", "highest")},  # no model can learn from a value without a size
    },
    "both": {
        "join": ["on"],
        **{name: ["join"] for name in ("on", "join_sheet", "unmatched")},
        **{name: ["save"] for name in ("all_columns", "without_data")},
    },
}
# The keywords that go beside an example, or in its place. Lists are merged.
KEYWORDS = {
    "report": {
        "cases": {"cases": "ill", "label": None},
        "controls": {"controls": "well"},
        "confidence_in": {"scores": ["risk"]},
        "combine": {"scores": ["model"]},
        "equation": {"scores": ["published"]},
        "risk": {"scores": ["risk"]},
        "risk_in_percent": {"scores": ["risk"]},
        "censored": {"positive": "yes"},
        "order": {"scores": ["grade"]},
        "rival": {"scores": ["risk"], "rival": "risk"},
        "plot_metrics": {"figure": "by_threshold"},
        "optimize": {"optimize": "accuracy"},
        "at_least": {"at_least": {"specificity": 0.85}},  # flagging nothing meets all the limits at once
        "at_most": {"at_most": {"fpr": 0.1}},
    },
    "compare": {
        "max_fpr": {"judge": "partial_auc"},
        "cost_fp": {"judge": "cost"},
        "cost_fn": {"judge": "cost"},
        "capacity": {"judge": "recall_at_capacity"},
        "methods": {"methods": ["smote"]},
        "settings": {"methods": ["smote"], "settings": {"neighbours": 3}},
        "repeats": {"repeats": 2},
        "numeric": {"numeric": "row_id"},
        "learner": {"learner": "tree"},
    },
    "both": {
        "date_format": {"date_format": "%d/%m/%Y"},
        "join_sheet": {"join": "labels.xlsx"},
        "unmatched": {"unmatched": {"wbc": "8"}},
        "with_data": {"with_data": None},  # the study's own file, once its format is known
    },
}
# The cells that an option is about: a column, and what some of its rows hold.
CELLS = {
    "missing": ("wbc", 999),
    "missing_in": ("crp", 999),
    "lowest": ("wbc", "nil"),
    "highest": ("wbc", "over"),
    "zero": ("wbc", "absent"),
    "rank_limits": ("wbc", "<7"),
    "empty_amount": ("amount", np.nan),
    "as_is": ("crp", -99),
}
FOR_A_WORKBOOK = {"sheet", "visible_rows"}
FOR_A_TEXT_FILE = {"separator", "encoding", "header_row", "decimal"}
FOR_A_SECOND_FILE = {"new_rows_only", "second"}
_WELL_WITHIN = {
    "risk": 0.5,
    "model": 0.3,
    "published": 0.4,
    "grade": "medium",
}  # thresholds, where the example lies outside the scores


def with_needs(command, names):
    needs = NEEDS[command] | NEEDS["both"]
    found = set(names)
    while more := {need for name in found for need in needs.get(name, ())} - found:
        found |= more
    return tuple(name for name in options_of(command) if name in found)


def wanted_by(command, name):
    """The keywords that one option brings."""
    return {name: options_of(command)[name].example} | (KEYWORDS[command] | KEYWORDS["both"]).get(name, {})


def _keywords(command, names):
    keywords = dict(ALWAYS[command])
    asked = {}
    for name in names:
        for key, value in wanted_by(command, name).items():
            if isinstance(value, list) and key in keywords:
                keywords[key] = list(dict.fromkeys((*keywords[key], *value)))
            else:
                asked[key] = value
    keywords |= asked
    if "threshold" in keywords:
        thresholds = [_WELL_WITHIN.get(score, keywords["threshold"]) for score in keywords["scores"]]
        if "calibrate" in keywords:
            thresholds.insert(keywords["scores"].index("wbc"), 0.3)
        keywords["threshold"] = thresholds + [40] * ("times_amount" in keywords)
    return {key: value for key, value in keywords.items() if value is not None}


def _table(command, names, keywords, seed):
    """Only the columns that the keywords name, and one more, so that no other raises a question."""
    table = example_table(160 if command == "report" else 400, seed)
    rows = np.arange(len(table))
    is_ill = table.outcome == "yes"
    table = table.assign(ill=is_ill * table.n, well=~is_ill * table.n + (rows % 7 == 0), row_id=rows * 7 % len(rows))
    table["weight"] = (table.weight * 1.0137).round(6)  # so that no sum lies halfway between two printed figures
    table["site"] = table.groupby("patient").site.transform("first")
    if "per_group" in names:
        table["sex"] = table.groupby("patient").sex.transform("first")
    if "new_groups_only" in names:
        table.loc[:30:2, "site"] = "north"
    if "audit" in names:
        table["outcome"] = table.outcome.where((table.crp > 11.5) | (rows // 2 % 3 == 0))
    if "censored" in names and "confidence_in" not in names:  # a confidence is between two classes
        table["outcome"] = table.outcome.mask(~is_ill & (rows % 9 == 0), "moved")
    if "time_start" in names:
        entered = pd.Timestamp("2015-01-01") + pd.to_timedelta(rows // 5, "D")
        ended = entered + pd.to_timedelta(table.months.to_numpy() * 30, "D")
        written = "%d/%m/%Y" if "date_format" in names else "%Y-%m-%d"
        table = table.assign(entered=entered.strftime(written), months=ended.strftime(written))
    if "all_classes" in names:
        table["outcome"] = np.where(is_ill, "yes", np.resize(["type a", "type b"], len(table)))
    if {"date_order", "date_format"} & set(names):
        days = pd.Series([f"{day % 12 + 1:02}/{day // 12 + 1:02}/2025" for day in rows // 5])
        table["day"] = days
    for place, (column, cell) in enumerate(CELLS[name] for name in CELLS if name in names):
        if command == "compare" and cell in ("nil", "over"):
            column = "age"
        table[column] = table[column].astype(object).mask(rows % 19 == place, cell).infer_objects()
    if "rank_limits" in names:  # the number that stands for "<7" follows the file's lowest, in whichever row that is
        is_used = (
            meets_filter(table) & (table.site == "north") & ~is_hidden(table) & (rows % 19 == 18) & (rows % 10 != 1)
        )
        table.loc[is_used, "wbc"] = 0.5
    named = {"crp", "wbc", "age", *re.findall(r"\w+", repr(list(keywords.values()))), *keywords.get("order", ())}
    return table[[column for column in table if column in named]]


def write_table(table, name):
    if name.endswith(".csv"):
        table.to_csv(name, index=False)
    elif name.endswith(".parquet"):
        table.astype({column: "str" for column in table if table[column].dtype == object}).to_parquet(name, index=False)
    else:
        table.to_excel(name, index=False)


def meets_filter(table):
    return table.age.replace({"nil": 0, "over": 99}) >= 30


def is_hidden(table):
    return table.index % 17 == 16


def _write_workbook(table, name, has_other_sheet, hides_rows):
    with pd.ExcelWriter(name, engine="xlsxwriter") as writer:
        writer.book.set_properties({"created": datetime(2025, 1, 1)})  # so that equal tables give equal files
        if has_other_sheet:
            table.iloc[::2].to_excel(writer, sheet_name="Draft", index=False)
        table.to_excel(writer, sheet_name="Sheet1", index=False)
        for row in np.flatnonzero(is_hidden(table)) if hides_rows else ():
            writer.sheets["Sheet1"].set_row(row + 1, options={"hidden": True})


@dataclass(frozen=True, eq=False)
class Study:
    command: str
    names: tuple[str, ...]
    keywords: dict
    table: pd.DataFrame  # as it is after any join
    later: pd.DataFrame | None  # a second file
    file: str | None  # None stands for a DataFrame

    @classmethod
    def of(cls, command, names):
        names = with_needs(command, names)
        keywords = _keywords(command, names)
        table = _table(command, names, keywords, seed=0)
        later = None
        if FOR_A_SECOND_FILE & set(names):
            later = _table(command, names, keywords, seed=1)
            for column in {"patient", "id"} & set(later):
                later[column] += "b"
            if "second" in names:
                later.loc[::23, "crp"] = -1
            if "new_rows_only" in names:
                later = pd.concat([table.iloc[:60], later], ignore_index=True)
        file = "study.xlsx" if FOR_A_WORKBOOK & set(names) else "study.csv"
        return cls(command, names, keywords, table, later, file)

    def changed(self, table=None, **keywords):
        """A keyword that is None is left out."""
        keywords = {key: value for key, value in (self.keywords | keywords).items() if value is not None}
        return replace(self, table=self.table if table is None else table, keywords=keywords)

    def _write_joined(self):
        """It returns the first file's table, without the columns that the join brings."""
        name = self.keywords.get("join", "labels.csv")
        brought = [column for column in ("outcome", "wbc") if column in self.table]
        joined = self.table[["id", *brought]].drop_duplicates("id").iloc[::-1]
        if "unmatched" in self.names:
            brought = ["wbc"]
            joined = joined.loc[~joined.id.str.endswith("1"), ["id", "wbc"]]
        if name.endswith(".xlsx"):
            _write_workbook(joined, name, has_other_sheet=True, hides_rows=False)
        else:
            write_table(joined, name)
        return self.table.drop(columns=brought)

    def write(self):
        """Into the current folder. It returns the data and the keywords to run with."""
        table = self._write_joined() if "join" in self.names else self.table
        keywords = dict(self.keywords)
        if self.file == "study.xlsx":
            _write_workbook(table, self.file, "sheet" in self.names, "visible_rows" in self.names)
        elif self.file:
            write_table(table, self.file)
        data = Path(self.file) if self.file else table
        if self.later is None and "with_data" not in self.names:
            return data, keywords
        if "with_data" in self.names:
            write_table(self.table.iloc[:100], "march.csv")
            keywords["with_data"] = data
            data = Path("march.csv")
        start = open_input(data, None, will_be_saved=True)
        if self.later is not None:
            write_table(self.later, "later.csv")
            start.set_second_file("later.csv", DataFile(Path("later.csv").read_bytes()))
        Path("start.rarity").write_bytes(project_bytes(start, all_columns=True))
        return Path("start.rarity"), keywords
