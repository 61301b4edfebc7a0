"""The report: one HTML file that needs nothing else."""

import base64
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import plotly.graph_objects as go

from rarity_core.figures import scores as figures
from rarity_core.figures.still import still
from rarity_core.inference.results import CURVE_KEYS, Evaluation
from rarity_core.live import bundle
from rarity_core.live.payload import payload
from rarity_core.live.view import View
from rarity_core.report import tables
from rarity_core.report.contents import Report
from rarity_core.version import VERSION

if TYPE_CHECKING:
    from rarity_core.comparison.results import Comparison

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
)
_LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "imbalanced-learn")


def _picture(figure: go.Figure) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(still(figure, 'svg')).decode()}"


def _evaluation_part(result: Evaluation, report: Report) -> dict[str, Any]:
    request, first = result._request, result.scores[0]
    thresholds = tuple(score.threshold for score in result.scores)
    view = View(thresholds, conditions=request.conditions, intervals=request.intervals)
    return {
        "name": result._analysis.data.table.name,
        "positive": f"{result._analysis.roles.label} = {result.positive}",
        "first": first,
        "prevalence": request.conditions.prevalence,
        "origin": report.origin,
        "contingency": tables.contingency_table(result, first),
        "main": tables.estimate_table(result, (*tables.MAIN_METRICS, *CURVE_KEYS)).iloc[:, :2],
        "others": tables.estimate_table(result),
        "pairs": tables.pair_table(result),
        "calibration": tables.calibration_table(result),
        "stability": first.stability
        and (
            tables.stability_text(first.stability, request.intervals.percent),
            tables.stability_table(first.stability, request.intervals.percent),
        ),
        "second": (second := report.second)
        and (
            second._analysis.data.table.name,
            tables.second_file_table(result, second),
            tables.contingency_table(second, second.scores[0]),
            second.notes,
        ),
        "picture": _picture(figures.roc(result)),
        "notes": result.notes,
        "panel": payload(result._analysis, view, offline=True) | {"serial": 0},
    }


def _comparison_part(comparison: "Comparison") -> dict[str, Any]:
    from rarity_core.comparison.verdict import verdict_of  # these load scikit-learn
    from rarity_core.figures.comparison import roc_space
    from rarity_core.report.comparison_tables import key_question_table, summary_table

    return {
        "name": comparison.protocol.dataset.table.name,
        "verdict": verdict_of(comparison),
        "summary": summary_table(comparison),
        "question": key_question_table(comparison),
        "picture": _picture(roc_space(comparison)),
        "notes": comparison.notes,
    }


def render(report: Report) -> str:
    return _TEMPLATES.get_template("report.html").render(
        scores=report.evaluation and _evaluation_part(report.evaluation, report),
        study=report.comparison and _comparison_part(report.comparison),
        methods=report.methods,
        commands=report.commands,
        versions=", ".join([f"rarity-lab {VERSION}", *(f"{name} {version(name)}" for name in _LIBRARIES)]),
        script=bundle.script("panel.js"),
        styles=bundle.styles(),
    )
