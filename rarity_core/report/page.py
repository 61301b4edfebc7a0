"""The report: one HTML file that needs nothing else."""

import base64
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd
import plotly.graph_objects as go

from rarity_core.figures import scores as figures
from rarity_core.figures.still import still
from rarity_core.inference.leader import auc_answer
from rarity_core.inference.results import CURVE_KEYS, Evaluation
from rarity_core.live import bundle
from rarity_core.live.of_result import report_panel
from rarity_core.report import tables
from rarity_core.report.contents import Report
from rarity_core.report.methods_text import origin_text
from rarity_core.version import VERSION

if TYPE_CHECKING:
    from rarity_core.comparison.results import Comparison
    from rarity_core.comparison.screening.result import SearchResult

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
)
_SCORES_ACROSS = 3
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn")


def _picture(figure: go.Figure) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(still(figure, 'svg')).decode()}"


def _in_parts(frame: pd.DataFrame) -> list[pd.DataFrame]:
    """A table with a column for each score, as tables that are narrow enough to print."""
    starts = range(1, len(frame.columns), _SCORES_ACROSS)
    return [frame.iloc[:, [0, *range(start, min(start + _SCORES_ACROSS, len(frame.columns)))]] for start in starts]


def _test_part(result: Evaluation) -> dict[str, Any] | None:
    test = result.test
    if test is None:
        return None
    every_score = tables.estimate_table(test, (*tables.MAIN_METRICS, "auc"))
    return {
        "name": test.analysis.data.table.name,
        "beside": tables.second_file_table(result),
        "contingency": tables.contingency_table(test, test.scores[0]),
        "every_score": _in_parts(every_score) if len(test.scores) > 1 else [],
        "notes": test.notes,
    }


def _stability_part(result: Evaluation) -> dict[str, Any] | None:
    stability = result.scores[0].stability
    if stability is None:
        return None
    return {"answer": tables.stability_answer(stability, result), "table": tables.stability_table(stability, result)}


def _evaluation_part(result: Evaluation) -> dict[str, Any]:
    first = result.scores[0]
    return {
        "name": result.analysis.data.table.name,
        "positive": f"{result.analysis.roles.label} = {result.positive}",
        "first": first,
        "prevalence": result.request.assumptions.prevalence,
        "origin": origin_text(result),
        "contingency": tables.contingency_table(result, first),
        "main": tables.estimate_table(result, (*tables.MAIN_METRICS, *CURVE_KEYS)).iloc[:, :2],
        "others": _in_parts(tables.estimate_table(result)),
        "leader": auc_answer(result),
        "pairs": tables.pair_table(result),
        "calibration": _in_parts(tables.calibration_table(result)),
        "stability": _stability_part(result),
        "test": _test_part(result),
        "picture": _picture(figures.roc(result)),
        "notes": result.notes,
        "panel": report_panel(result),
    }


def _comparison_part(comparison: "Comparison", report: Report) -> dict[str, Any]:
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
        "picture": _picture(roc_space(comparison)),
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
        scores=report.evaluation and _evaluation_part(report.evaluation),
        study=report.comparison and _comparison_part(report.comparison, report),
        search=report.search and _search_part(report.search),
        left_out=report.left_out,
        methods=report.methods,
        commands=report.commands,
        versions=", ".join(versions),
        script=bundle.script("panel.js"),
        space_script=bundle.script("space.js"),
        styles=bundle.styles(),
    )
