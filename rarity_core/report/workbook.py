"""A report of scores as the sheets of a workbook. Each table has its own sheet, with its headings in the first row."""

import pandas as pd

from rarity_core.report import tables
from rarity_core.report.contents import Report
from rarity_core.report.sections.labels import full_table
from rarity_core.report.sections.section import Section
from rarity_core.report.spreadsheet import xlsx_bytes
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import CURVE_KEYS

_NAMES = {
    "flow": "Flow of rows",
    "pairs": "Comparison of scores",
    "stability": "Will it hold",
    "nested": "Net benefit",
    "periods": "Over time",
    "zones": "Rule out and rule in",
    "levels": "Likelihood ratios",
    "cutoffs": "Every cut-off",
}
_OF_A_TEST = ("", ", contingency", ", every score", ", comparison")
_OF_CLASSES = ("Contingency", "Main estimates", "Costs")
_OF_A_TEST_OF_CLASSES = (", contingency", "", ", per class")


def _accuracy_sheets(result: Evaluation) -> dict[str, pd.DataFrame]:
    sheets = {"Main estimates": tables.estimate_table(result, (*tables.main_metrics(result), *CURVE_KEYS))}
    for number, score in enumerate(result.scores, 1):
        sheets["Contingency" if number == 1 else f"Contingency {number}"] = tables.contingency_table(result, score)
    return sheets


def _sheet_name(result: Evaluation, section: Section, place: int, taken: dict[str, pd.DataFrame]) -> str:
    """Never a user's words, which a sheet's name may not be able to hold."""
    name = _NAMES.get(section.key, section.key.replace("_", " ").capitalize())
    if section.key == "test":
        parts: tuple[str, ...] = _OF_A_TEST_OF_CLASSES if result.classes else _OF_A_TEST
        parts = ("", ", per label") if result.labels else parts
        name = result.side_names[0] + (parts[place] if place < len(parts) else "")
    elif section.key == "accuracy":
        name = _OF_CLASSES[place]
    numbered = (name if number == 1 else f"{name} {number}" for number in range(1, len(taken) + 2))
    return next(each for each in numbered if each not in taken)


def manuscript_tables(report: Report) -> dict[str, pd.DataFrame]:
    report = report.of_scores_alone("workbook")
    result = report.evaluation
    assert result
    sheets = {} if result.classes or result.labels else _accuracy_sheets(result)
    findings = []
    for section in report.sections:
        names = []
        if section.key == "accuracy" and not result.classes:
            names = ["Main estimates", "Contingency"]
        else:
            for place, table in enumerate(section.tables):
                name = _sheet_name(result, section, place, sheets)
                sheets[name] = table
                names.append(f"{name}: {section.table_title(place)}")
        words = [section.answer.text if section.answer else "", section.caption]
        findings.append((section.title, " ".join(filter(None, words)), "\n".join(names)))
    notes = [note.text for note in result.notes]
    if result.test:
        notes += [f"{result.side_names[0]}: {note.text}" for note in result.test.notes]
    if result.labels:
        sheets["All estimates"] = full_table(result.labels)
    else:
        sheets["All estimates"] = result.table() if result.classes else tables.estimate_table(result)
    sheets["Results"] = pd.DataFrame(findings, columns=["Section", "Results", "Sheets"])
    sheets["Methods"] = pd.DataFrame({"Methods": report.methods})
    sheets["References"] = pd.DataFrame({"References": report.references})
    sheets["Notes"] = pd.DataFrame({"Notes": [*notes, *report.left_out]})
    sheets["To reproduce"] = pd.DataFrame({"Command": report.commands})
    return {name: table for name, table in sheets.items() if len(table)}


def workbook_bytes(report: Report) -> bytes:
    return xlsx_bytes(manuscript_tables(report))
