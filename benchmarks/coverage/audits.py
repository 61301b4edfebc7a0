"""Files with labels only for the flagged rows and for an audit, against the truth that all their labels would show."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from benchmarks.coverage.grid import Figure, Outcome, holds, show
from benchmarks.coverage.studies import MEAN_AMOUNT, Marker, Setting
from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.data.scoring import scored_table
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import sweep_of
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at
from rarity_core.inference.tests.delong import auc_estimate
from rarity_core.messages import InputError

_QUEUE = 0.03  # the share of the negatives that is flagged for review
_THRESHOLDS = {"under": 0.1, "at": _QUEUE, "over": 0.005}  # by their false-positive rates
_USUAL = "As plain weights"


@dataclass(frozen=True)
class Audit(Setting):
    """Of two `rates`, the first is for the top fifth of the scores outside the queue."""

    rates: tuple[float, float] = (0.05, 0.05)
    reviewed: float = 1  # of the queue
    by_other_score: bool = False

    def __str__(self) -> str:
        queue = "another score" if self.by_other_score else "the score"
        return f"{super().__str__()}, {self.reviewed:.0%} of a queue by {queue}, audited at {self.rates}"


AUDITS = (
    Audit(200, 9_800, Marker(0.85), sigma=1, rates=(0.1, 0.1)),
    Audit(200, 9_800, Marker(0.85), sigma=1, rates=(0.02, 0.02)),
    Audit(200, 9_800, Marker(0.97), sigma=1, rates=(0.02, 0.02)),  # about half of these audits find no positive
    Audit(200, 9_800, Marker(0.9), sigma=1, reviewed=0.5),
    Audit(200, 9_800, Marker(0.9), sigma=1, rates=(0.2, 0.02)),
    Audit(200, 9_800, Marker(0.9), sigma=1, by_other_score=True),
    Audit(1_000, 9_000, Marker(0.9), sigma=1, rates=(0.1, 0.1)),
)
_errors: dict[Setting, list[tuple[float, float, float]]] = defaultdict(list)


def audits(setting: Setting, rng: np.random.Generator) -> Iterator[Outcome]:
    assert isinstance(setting, Audit)
    whole, other = setting.draw(rng)
    queue = other.values if setting.by_other_score else whole.values
    chances = np.select(
        [queue >= -ndtri(_QUEUE), queue >= ndtri(0.8)], [setting.reviewed, setting.rates[0]], setting.rates[1]
    )
    labels = np.where(rng.random(len(queue)) < chances, whole.labels, np.nan)
    table = from_frame(pd.DataFrame({"y": labels, "s": whole.values, "queue": queue, "amount": whole.amounts}))
    with suppress(InputError):  # a refusal gives no interval
        scores = scored_table(table, Roles("y", ("s",), amount="amount", audit="queue")).scores[0]
        sweeps = (sweep_of(scores), sweep_of(replace(scores, audited=None)))
        held = (holds(auc_estimate(sweep, Intervals()), setting.first.auc) for sweep in sweeps)
        yield Outcome(Figure("AUC", _USUAL), *held)
        for place, alarms in _THRESHOLDS.items():
            threshold = -ndtri(alarms)
            recall = setting.first.rates(threshold)[0]
            found = setting.positives * recall
            truths = {
                "sensitivity": (f"Recall, {place} the review's cut", recall),
                "ppv": ("Precision", found / (found + setting.negatives * alarms)),
                "net_saving": ("Amount caught", found * MEAN_AMOUNT),
            }
            ours, usual = (
                estimates_at(sweep, sweep.row_at(threshold), Assumptions(cost_fp=0), Intervals(), tuple(truths))
                for sweep in sweeps
            )
            for key, (name, truth) in truths.items():
                yield Outcome(Figure(name, _USUAL), holds(ours[key], truth), holds(usual[key], truth))
            if place == "at":
                missed = whole.labels & ~whole.flagged(threshold)
                error = ours["sensitivity"].value - (1 - missed.sum() / whole.labels.sum())
                estimated = sweeps[0].counts(sweeps[0].row_at(threshold)).fn
                _errors[setting].append((error, estimated / missed.sum(), np.sum(labels[missed] == 1)))


def main(runs: int = 600) -> None:
    show(audits, AUDITS, runs, seed=11)
    for setting, errors in _errors.items():
        bias, ratio, found = np.mean(errors, axis=0)
        print(f"{setting}: {found:.1f} misses seen, which weigh {ratio:.2f} of all. Recall is off by {bias:+.3f}.")
