"""Rarity Lab's Python API. Only the names here are public; see docs/api.md."""

from rarity_core.api.comparing import compare
from rarity_core.api.evaluating import evaluate
from rarity_core.api.showing import html_report, load_sample, plot
from rarity_core.data.table import ReadOptions
from rarity_core.messages import InputError

__all__ = ["InputError", "ReadOptions", "compare", "evaluate", "html_report", "load_sample", "plot"]
