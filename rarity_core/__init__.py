"""Rarity Lab's Python API. Only the names here are public; see docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from rarity_core.version import VERSION

if TYPE_CHECKING:
    from rarity_core.api.comparing import compare, search
    from rarity_core.api.evaluating import evaluate
    from rarity_core.api.exploring import explore
    from rarity_core.api.loading import load_rule
    from rarity_core.api.markers import screen_markers
    from rarity_core.api.rules import apply_rule, check_rule
    from rarity_core.api.showing import html_report, load_sample, plot, save_figure, save_report
    from rarity_core.comparison.public_result import ComparisonResult, SearchOutcome
    from rarity_core.comparison.verdict import Verdict
    from rarity_core.data.table import ReadOptions
    from rarity_core.frozen.export.classifier import RuleClassifier
    from rarity_core.inference.intervals.estimate import Estimate
    from rarity_core.inference.sample_size import sample_size
    from rarity_core.messages import InputError, Note
    from rarity_core.results.evaluation import Evaluation
    from rarity_core.results.score_result import ScoreResult
    from rarity_core.results.screened import MarkerScreen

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

# Each module waits until its name is used, so that a command or a worker loads only what it needs.
_MODULES = {
    "ComparisonResult": "comparison.public_result",
    "Estimate": "inference.intervals.estimate",
    "Evaluation": "results.evaluation",
    "InputError": "messages",
    "MarkerScreen": "results.screened",
    "Note": "messages",
    "ReadOptions": "data.table",
    "RuleClassifier": "frozen.export.classifier",
    "ScoreResult": "results.score_result",
    "SearchOutcome": "comparison.public_result",
    "Verdict": "comparison.verdict",
    "apply_rule": "api.rules",
    "check_rule": "api.rules",
    "compare": "api.comparing",
    "evaluate": "api.evaluating",
    "explore": "api.exploring",
    "html_report": "api.showing",
    "load_rule": "api.loading",
    "load_sample": "api.showing",
    "plot": "api.showing",
    "sample_size": "inference.sample_size",
    "save_figure": "api.showing",
    "save_report": "api.showing",
    "screen_markers": "api.markers",
    "search": "api.comparing",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"rarity_core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})
