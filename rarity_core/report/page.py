"""The report: one HTML file that needs nothing else."""

import base64
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd

from rarity_core.figures.still import still
from rarity_core.live import bundle
from rarity_core.live.of_result import report_panel
from rarity_core.live.studies import study_view
from rarity_core.project.figure_style import FigureStyle
from rarity_core.reading_order import in_reading_order
from rarity_core.report import tables
from rarity_core.report.contents import Report
from rarity_core.report.pictures import AnyPicture
from rarity_core.report.prose.thresholds import origin_text
from rarity_core.report.sections.classes import class_answer
from rarity_core.report.sections.labels import label_answer
from rarity_core.report.sections.section import Section
from rarity_core.report.sections.validation import test_answer
from rarity_core.results.labels import fewer_notes
from rarity_core.results.score_result import CURVE_KEYS
from rarity_core.version import VERSION

if TYPE_CHECKING:
    from rarity_core.comparison.fitted_methods import FittedMethods
    from rarity_core.comparison.screening.result import SearchResult


def _shown(value: object) -> object:
    """What the template has already marked as HTML, such as data and commands, is left as it is."""
    return in_reading_order(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_shown,
)
_SCORES_ACROSS = 3
_MOST_COLUMNS = 7
_SPACE_STYLE = FigureStyle(width=120, format="svg")
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn")


def _embedded(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def _picture(picture: AnyPicture) -> dict[str, str]:
    return {"source": _embedded(picture.file("svg")), "caption": picture.caption}


def _in_parts(frame: pd.DataFrame) -> list[pd.DataFrame]:
    """A table with a column for each score, as tables that are narrow enough to print."""
    starts = range(1, len(frame.columns), _SCORES_ACROSS)
    return [frame.iloc[:, [0, *range(start, min(start + _SCORES_ACROSS, len(frame.columns)))]] for start in starts]


def _section_part(report: Report, section: Section) -> dict[str, Any]:
    assert report.evaluation
    titled = []
    for place, frame in enumerate(section.shown_tables):
        is_of_many = report.evaluation.classes or report.evaluation.labels
        is_whole = is_of_many or section.key == "cutoffs" or len(frame.columns) <= _MOST_COLUMNS
        parts = [frame] if is_whole else _in_parts(frame)
        titled.append((section.table_title(place) if len(section.tables) > 1 else "", parts))
    return {
        "section": section,
        "tables": titled,
        "pictures": [_picture(picture) for picture in report.pictures(section)],
    }


def _evaluation_part(report: Report) -> dict[str, Any]:
    """The page opens with the accuracy, and then gives any test. The flow of rows comes last."""
    result = report.evaluation
    assert result
    if result.labels:
        totals, *others = report.sections
        return {
            "name": result.analysis.data.table.name,
            "answer": label_answer(result),
            "opening": _section_part(report, totals if result.test else replace(totals, answer=None)),
            "notes": fewer_notes(result.notes),
            "sections": [_section_part(report, section) for section in others],
            "others": [],
        }
    flow, accuracy, *further = report.sections
    further.sort(key=lambda section: section.key != "test")
    if result.classes:
        return {
            "name": result.analysis.data.table.name,
            "answer": class_answer(result),
            "opening": _section_part(report, replace(accuracy, answer=None)),
            "notes": result.notes,
            "sections": [_section_part(report, section) for section in (*further, flow)],
            "others": [],
        }
    return {
        "name": result.analysis.data.table.name,
        "positive": f"{result.analysis.data.table.title(result.analysis.roles.label)} = {result.positive}{result.by}",
        "first": result.scores[0],
        "prevalence": result.request.assumptions.prevalence,
        "expected": tables.expected_text(result, result.scores[0]),
        "origin": origin_text(result),
        "test": result.test and test_answer(result),
        "heading": accuracy.title,
        "contingency": accuracy.tables[0],
        "main": tables.score_table(result, result.scores[0], (*tables.main_metrics(result), *CURVE_KEYS)),
        "picture": _picture(report.pictures(accuracy)[0]),
        "notes": result.notes,
        "sections": [_section_part(report, section) for section in (*further, flow)],
        "others": [
            *_in_parts(tables.estimate_table(result, tables.every_figure(result))),
            *_in_parts(tables.expected_table(result, tables.every_figure(result))),
        ],
    }


def _live_part(report: Report) -> dict[str, Any]:
    result = report.evaluation
    assert result
    if view := study_view(result.analysis):
        data = view.payload(result, True) | {"serial": 0, "message": "", "lists_rows": False}
        return {"script": bundle.script(view.module), "mount": "mount", "data": data, "invitation": view.invitation}
    return {
        "script": bundle.script("panel/panel.js"),
        "mount": "mountPanel",
        "data": report_panel(result, report.settings.with_times),
        "invitation": "Drag the point, the line or the slider.",
    }


def _comparison_part(comparison: "FittedMethods", report: Report) -> dict[str, Any]:
    from rarity_core.comparison.one_answer import answer_of  # these load scikit-learn
    from rarity_core.figures.comparison import roc_space
    from rarity_core.live.space_payload import space_payload
    from rarity_core.report.comparison_tables import confusion_table, judged_table, risk_table, summary_table

    data = comparison.protocol.dataset
    in_view = comparison if data.classes is None else comparison.for_class(data.labels.code)
    is_recalibrated = any(result.before_recalibration for result in comparison.fitted)
    return {
        "name": comparison.protocol.dataset.table.name,
        "verdict": answer_of(comparison, report.judge, report.search),
        "summary": summary_table(comparison),
        "question": judged_table(comparison, report.judge),
        "risks": risk_table(comparison) if is_recalibrated else pd.DataFrame(),
        "confusions": []
        if in_view is comparison
        else [(each.name, confusion_table(each)) for each in comparison.fitted],
        "positive": f"{data.roles.label} = {data.labels.positive}",
        "space": space_payload(in_view),
        "picture": _embedded(still(roc_space(comparison), _SPACE_STYLE)),
        "notes": comparison.notes,
    }


def _search_part(search: "SearchResult") -> dict[str, Any]:
    from rarity_core.report.comparison_tables import SCREENING_CAVEAT, screening_table  # loads scikit-learn

    return {
        "name": search.protocol.dataset.table.name,
        "verdict": search.verdict,
        "caveat": SCREENING_CAVEAT,
        "table": screening_table(search),
        "notes": search.notes,
    }


def render(report: Report) -> str:
    versions = [f"rarity-lab {VERSION}", *(f"{name} {version(name)}" for name in _LIBRARIES)]
    return _TEMPLATES.get_template("report.html").render(
        scores=report.evaluation and _evaluation_part(report),
        study=report.comparison and _comparison_part(report.comparison, report),
        search=report.search and _search_part(report.search),
        left_out=report.left_out,
        methods=report.methods,
        references=report.references,
        commands=report.commands,
        versions=", ".join(versions),
        live=report.evaluation and _live_part(report),
        space_script=bundle.script("space/space.js"),
        styles=bundle.styles(),
    )
