"""Figures and reports of results, and the samples to try them on."""

from importlib import import_module
from typing import TYPE_CHECKING

import pandas as pd

from rarity_core.data.samples import sample
from rarity_core.inference.results import Evaluation
from rarity_core.messages import InputError, listed, quoted

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from rarity_core.comparison.public_result import ComparisonResult


def load_sample(key: str) -> pd.DataFrame:
    """One of the data sets that ship with the product, such as "heart_scored"."""
    return sample(key).table().frame.reset_index(drop=True)


def html_report(
    result: "Evaluation | ComparisonResult", comparison: "ComparisonResult | None" = None, *, prespecified: bool = False
) -> str:
    """A self-contained HTML page. `prespecified` says that the threshold was fixed before these data were seen."""
    from rarity_core.report import contents
    from rarity_core.report.page import render

    if not isinstance(result, Evaluation):
        return render(contents.Report(None, result.comparison, judge=result.judge))
    if prespecified:
        result = contents.prespecified(result)
    if comparison is None:
        return render(contents.Report(result))
    return render(contents.Report(result, comparison.comparison, judge=comparison.judge))


def plot(result: "Evaluation | ComparisonResult", kind: str = "roc") -> "go.Figure":
    """A Plotly figure of a result."""
    module = "curves" if isinstance(result, Evaluation) else "comparison"
    figures = import_module(f"rarity_core.figures.{module}").FIGURES  # slow to import
    if kind not in figures:
        raise InputError(f"There is no figure {quoted(kind)}. The figures are {listed(figures, 20)}.")
    return figures[kind](result if isinstance(result, Evaluation) else result.comparison)
