"""The live components in a notebook."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, overload

from rarity_core.live.studies import study_view
from rarity_core.messages import InputError
from rarity_core.results.evaluation import Evaluation

if TYPE_CHECKING:
    from rarity_core.api.widgets import RocSpace, StudyPanel, ThresholdPanel
    from rarity_core.comparison.public_result import ComparisonResult


@overload
def explore(result: Evaluation) -> "ThresholdPanel | StudyPanel": ...


@overload
def explore(result: "ComparisonResult") -> "RocSpace": ...


def explore(result: "Evaluation | ComparisonResult") -> "ThresholdPanel | StudyPanel | RocSpace":
    """The dashboard's live Threshold panel for an evaluation, or its live ROC space for a comparison.

    The panel's `threshold` is the one that is chosen in it, and its `result` is the evaluation there.
    """
    if find_spec("anywidget") is None:
        raise ImportError(
            "The live panel needs anywidget. Run pip install anywidget, "
            "and then reload the notebook's page. plot(result) works without it.",
            name="anywidget",
        )
    from rarity_core.api.widgets import RocSpace, StudyPanel, ThresholdPanel

    if isinstance(result, Evaluation):
        view = study_view(result.analysis)
        return StudyPanel(result, view) if view else ThresholdPanel(result)

    from rarity_core.comparison.public_result import ComparisonResult  # loads scikit-learn

    if not isinstance(result, ComparisonResult):
        raise InputError(f"explore takes the result of evaluate or compare, not a {type(result).__name__}.")
    if not result.comparison.fitted:
        raise InputError("No method could be fitted, so there is nothing to explore. The result's notes say why.")
    data = result.comparison.protocol.dataset
    return RocSpace(result.comparison if data.classes is None else result.comparison.for_class(data.labels.code))
