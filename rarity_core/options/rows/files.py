"""The rows of the table for reading, joining and saving files."""

from rarity_core.options import kinds, other_file, writers
from rarity_core.options.kinds import Choice, Switch, Text, Texts, Whole
from rarity_core.options.option import Need, Option, Step, panel
from rarity_core.options.pair_kinds import Orders, Pairs, ValuesInColumns
from rarity_core.options.rows.deploying import DEPLOYING
from rarity_core.options.rows.shared import READING

_JOIN = Need("source.join.name", writers.NO_JOIN)

# fmt: off
READING_THE_FILE = panel(
    "Reading the file", (*READING, *DEPLOYING), Step.OPEN,
    Option("sheet", Text("NAME"), "source.reading.sheet", "The sheet of a workbook.", "Sheet1"),
    Option("visible_rows", Switch(), "source.reading.visible_rows", "Only the rows that a workbook shows.", True),
    Option("separator", kinds.Separator("CHAR"), "source.reading.separator",
           "Between cells: one character, `tab` or `space`.", ","),
    Option("decimal", Text("CHAR"), "source.reading.decimal", "The decimal mark: a point or a comma.", "."),
    Option("encoding", Text("NAME"), "source.reading.encoding",
           "A code page, such as `cp1250` or `cp1251`, for when accents look wrong.", "utf-8"),
    Option("header_row", Whole("N"), "source.reading.header_row", "The row of headings; 0 if there is none.", 1),
    Option("date_order", Choice(("dmy", "mdy")), "source.reading.date_order",
           "Whether the day or the month comes first in a date such as 03/04/2025.", "dmy"),
    Option("date_format", Text("FORMAT"), "source.reading.date_format",
           "How dates are written, as in `strptime`: `%Y%m` for 202410.", "%Y-%m-%d"),
)

VALUES = panel(
    "What the values mean", (*READING, *DEPLOYING), Step.OPEN,
    Option("missing", kinds.Values("VALUE"), "source.reading.missing",
           "A word or code that means missing in every column. `999` also finds `999.0`.", "999", adds=True),
    Option("missing_in", ValuesInColumns("COL=VALUE"), "source.reading.missing_in",
           "The same, in one column.", {"crp": "999"}, adds=True),
    Option("rank_limits", Switch(), "source.reading.rank_limits",
           "Rank `<x` lowest and `>x` highest, even where they overlap the measurements.", True),
    Option("order", Orders("COL=A,B,C"), "source.reading.order",
           "A column's words, from low to high. A threshold is then one of the words.",
           {"grade": ["low", "medium", "high"]}, adds=True),
    Option("lowest", kinds.Values("V"), "source.reading.lowest", "A word or a sign that ranks below every number.",
           "nil", adds=True, write=writers.ranked_words),
    Option("highest", kinds.Values("V"), "source.reading.highest",
           "A word or a sign that ranks above every number.", "over", adds=True, write=writers.ranked_words),
    Option("zero", kinds.Values("V"), "source.reading.zero", "A word or a sign that stands for 0.", "absent",
           adds=True, write=writers.ranked_words),
    Option("as_is", Texts("CODE[=COL]"), "as_is",
           'Answer a question about the data with "they mean what they say". With `all`, every one.', "all",
           adds=True),
)

JOINING = panel(
    "Joining a file", READING, Step.OPEN,
    Option("join", kinds.FileOrFrame("FILE"), "source.join.name",
           "Add this file's columns, row for row by an ID.", "labels.csv", write=writers.join),
    Option("on", kinds.OneOrSeveral("COL"), "source.join.on",
           "The ID that both files have. It may be several columns.", "id", needs=_JOIN),
    Option("join_sheet", Text("NAME"), "source.join.sheet", "The sheet of that file.", "Sheet1", needs=_JOIN),
    Option("unmatched", Pairs("COL=VALUE"), "source.join.unmatched",
           "What the rows that it lacks get in one of its columns, as when it lists only the frauds.",
           {"confirmed": "no"}, adds=True, needs=_JOIN),
)

PROJECTS = panel(
    "Projects", READING, Step.OPEN,
    Option("save", kinds.File("FILE.rarity"), "", "Save the project, with the columns in use and its results.",
           "study.rarity"),
    Option("all_columns", Switch(), "", "Save it with the whole file, unused columns and sheets too.", True),
    Option("without_data", Switch(), "", "Save it without the data.", True),
    Option("export", kinds.Files("FILE"), "",
           "Write the first score's frozen rule: as .json, as one expression in .sql, or in words as .txt.",
           "rule.json", see="rules.md", commands=("evaluate", "report")),
    Option("with_data", kinds.FileOrFrame("FILE"), "",
           "Open the project on these data: its original file, or a newer one, on which its thresholds and models "
           "stay frozen.", "april.csv"),
    Option("choose_again", Switch(), "", "On a newer file, let the rule pick anew, and fit the models again.", True,
           write=other_file.choose_again),
    Option("renamed", Pairs("COL=NAME"), "",
           "What the newer file, or else the project's second file, calls a column.", {"crp": "CRP_mg_l"},
           write=other_file.renamed),
    Option("renamed_classes", Pairs("OLD=NEW"), "", "What that file calls a class, a stage or a segment.",
           {"yes": "ill"}, flag="--renamed-class", write=other_file.renamed_classes),
)
# fmt: on
