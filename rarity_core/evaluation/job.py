"""The job that a user is doing. It sets words and what is shown first, and changes no number."""

import re
from typing import Literal

from rarity_core.data.columns import words
from rarity_core.evaluation.analysis import Analysis

Job = Literal["diagnostic", "queue"]
Curve = Literal["roc", "log_roc", "precision_recall", "saving"]
JOBS: dict[str, str] = {"diagnostic": "Diagnostic test", "queue": "Alert queue"}
HEADLINE_KEYS = {
    "diagnostic": ("sensitivity", "specificity", "ppv", "npv"),
    "queue": ("flagged", "ppv", "sensitivity", "net_saving"),
}
QUEUE_NAMES = {"flagged": "Alerts", "ppv": "Precision", "sensitivity": "Recall"}
_QUEUE_LABEL = re.compile(r"fraud|chargeback|launder|spam|abuse|intrusion|attack|churn|\b(alert|sar|default|click)\b")
_MANY_ROWS = 20_000
_RARE = 0.02


def proposed_job(analysis: Analysis) -> Job:
    """A queue, if there are amounts, if the label is named like one, or if a rare class hides among very many rows."""
    labels = analysis.data.labels
    sweep = analysis.rankings[0].sweep
    is_named = _QUEUE_LABEL.search(words(f"{labels.classes.column} {labels.positive}")) is not None
    is_haystack = sweep.positives + sweep.negatives >= _MANY_ROWS and sweep.prevalence < _RARE
    return "queue" if analysis.roles.amount or is_named or is_haystack else "diagnostic"
