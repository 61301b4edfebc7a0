"""Rarity Lab's Python API. Only the names here are public; see docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

from rarity_core.api.comparing import compare, search
from rarity_core.api.evaluating import evaluate
from rarity_core.api.exploring import explore
from rarity_core.api.loading import load_rule
from rarity_core.api.markers import screen_markers
from rarity_core.api.rules import apply_rule, check_rule
from rarity_core.api.showing import html_report, load_sample, plot, save_figure, save_report
from rarity_core.data.table import ReadOptions
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.sample_size import sample_size
from rarity_core.messages import InputError, Note
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult
from rarity_core.results.screened import MarkerScreen
from rarity_core.version import VERSION

if TYPE_CHECKING:
    from rarity_core.comparison.public_result import ComparisonResult, SearchOutcome
    from rarity_core.comparison.verdict import Verdict
    from rarity_core.frozen.export.classifier import RuleClassifier

__version__ = VERSION

__all__ = [
    "ComparisonResult",
    "Estimate",
    "Evaluation",
    "InputError",
    "MarkerScreen",
    "Note",
    "ReadOptions",
    "RuleClassifier",
    "ScoreResult",
    "SearchOutcome",
    "Verdict",
    "__version__",
    "apply_rule",
    "check_rule",
    "compare",
    "evaluate",
    "explore",
    "html_report",
    "load_rule",
    "load_sample",
    "plot",
    "sample_size",
    "save_figure",
    "save_report",
    "screen_markers",
    "search",
]

# These modules load scikit-learn, so each waits until its name is used.
_LAZY = {
    "SearchOutcome": "rarity_core.comparison.public_result",
    "ComparisonResult": "rarity_core.comparison.public_result",
    "RuleClassifier": "rarity_core.frozen.export.classifier",
    "Verdict": "rarity_core.comparison.verdict",
}


def __getattr__(name: str) -> type:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
