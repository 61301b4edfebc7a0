"""The job that a user is doing. It sets the words, the figures that come first, and the rule until one is chosen."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from rarity_core.data.columns import words
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion
from rarity_core.evaluation.summaries import SUMMARIES
from rarity_core.messages import Note

Job = Literal["diagnostic", "queue"]
Curve = Literal["roc", "log_roc", "precision_recall", "saving"]
JOBS: dict[Job, str] = {"diagnostic": "Diagnostic test", "queue": "Alert queue"}
QUEUE_NAMES = {"flagged": "Alerts", "ppv": "Precision", "sensitivity": "Recall"}
# What each job says in place of the other's words.
OWN_WORDS: dict[Job, dict[str, str]] = {
    "diagnostic": {"recall": "sensitivity", "precision": "PPV"},
    "queue": {"sensitivity": "recall", "PPV": "precision"},
}
COST_KEYS = ("cost", "net_saving")
QUEUE_LABEL = re.compile(r"fraud|chargeback|launder|spam|abuse|intrusion|attack|churn|\b(alert|sar|default|click)\b")
MANY_ROWS = 20_000
RARE = 0.02
_RARE_WITH_DATES = 0.05


@dataclass(frozen=True)
class Figures:
    """What every way in shows unasked, by key: four figures that lead, and a few more."""

    job: Job
    headline: tuple[str, ...]
    further: tuple[str, ...]

    @property
    def keys(self) -> tuple[str, ...]:
        return (*self.headline, *self.further)

    def name(self, key: str) -> str:
        if self.job == "queue" and key in QUEUE_NAMES:
            return QUEUE_NAMES[key]
        return METRICS[key].name if key in METRICS else next(each.name for each in SUMMARIES if each.key == key)

    def phrase(self, key: str) -> str:
        """A metric's name inside a sentence."""
        return self.name(key).lower() if self.job == "queue" and key in QUEUE_NAMES else METRICS[key].phrase


def leading_figures(job: Job = "diagnostic", has_costs: bool = False) -> Figures:
    if job == "diagnostic":
        further = ("lr_positive", "lr_negative", "cost" if has_costs else "youden", "auc")
        return Figures(job, ("sensitivity", "specificity", "ppv", "npv"), further)
    if has_costs:
        return Figures(job, ("flagged", "ppv", "sensitivity", "net_saving"), ("fpr", "f1", "average_precision", "auc"))
    return Figures(job, ("flagged", "ppv", "sensitivity", "f1"), ("fpr", "average_precision", "auc"))


def costs_are_given(rule: Criterion, assumptions: Assumptions) -> bool:
    """Amounts alone are not enough, since they do not say what a false alarm costs."""
    return assumptions.has_costs or rule.is_by_cost or any(limit.key in COST_KEYS for limit in rule.constraints)


def in_words_of(job: Job, text: str, names: Iterable[str] = ()) -> str:
    """The text with the job's word for each metric. The user's `names`, and whatever is quoted, stay as they are."""
    own = OWN_WORDS[job]
    kept = [rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True)]
    pattern = "|".join(('"[^"]*"', *kept, "average precision", "precision-recall", rf"\b({'|'.join(own)})\b"))
    return re.sub(pattern, lambda found: own[found[1]] if found[1] else found[0], text)


def notes_in_words_of(job: Job, notes: Iterable[Note], analysis: Analysis) -> list[Note]:
    names = [ranking.name for ranking in analysis.rankings]
    return [replace(note, text=in_words_of(job, note.text, names)) for note in notes]


def proposed_job(analysis: Analysis) -> Job:
    """A queue has amounts, a label that is named like one, or a rare class with dates or among very many rows."""
    labels = analysis.data.labels
    sweep = analysis.rankings[0].sweep
    is_named = QUEUE_LABEL.search(words(f"{labels.classes.column} {labels.positive}")) is not None
    is_haystack = sweep.positives + sweep.negatives >= MANY_ROWS and sweep.prevalence < RARE
    is_stream = bool(analysis.roles.date) and not analysis.roles.time and sweep.prevalence < _RARE_WITH_DATES
    return "queue" if analysis.roles.amount or is_named or is_haystack or is_stream else "diagnostic"


def opening_objective(job: Job, rule: Criterion, assumptions: Assumptions) -> str:
    """What a rule with these limits looks for, if nobody has said. On a rare class, Youden's J floods a queue."""
    if job == "diagnostic":
        return "youden"
    if assumptions.has_costs:
        return "cost"
    limited = {limit.key for limit in rule.constraints if limit.is_demand}
    if limited and limited <= {"flagged", "ppv", "fpr", "specificity"}:
        return "sensitivity"  # as many finds as the workload allows
    if limited and limited <= {"sensitivity", "fnr"}:
        return "specificity"  # as few false alarms as those finds allow
    return "f1"


def stand_in_rule(job: Job, assumptions: Assumptions) -> Criterion:
    """What picks the threshold that is shown while none meets a rule's limits."""
    return Criterion(opening_objective(job, Criterion(), assumptions))
