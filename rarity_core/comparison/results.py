"""Methods set against the untreated baseline, fold by fold."""

from collections.abc import Callable, Container, Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.comparison.method_result import MEASURES, MethodResult
from rarity_core.comparison.protocol import Protocol
from rarity_core.data.table import unused_name
from rarity_core.evaluation.curves import true_positives_at
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.estimate import json_number
from rarity_core.inference.paired import Difference, corrected_t, holm
from rarity_core.messages import Note, joined
from rarity_core.methods.catalogue import BASELINE

_SAME_MODEL = (BASELINE, "threshold_moving")


@dataclass(frozen=True, eq=False)
class Comparison:
    """The methods that have ended so far, in the order asked for."""

    protocol: Protocol
    method_results: tuple[MethodResult, ...]
    warnings: tuple[Note, ...] = ()
    cancelled: tuple[str, ...] = ()  # the names of the methods that had not ended when the run was cancelled

    @property
    def fitted(self) -> list[MethodResult]:
        return [result for result in self.method_results if result.status == "ok"]

    @property
    def baseline(self) -> MethodResult | None:
        return next((result for result in self.fitted if result.key == BASELINE), None)

    @property
    def rivals(self) -> list[MethodResult]:
        """The methods whose model differs from the untreated one."""
        return [
            item for item in self.fitted if self.baseline and item.key not in _SAME_MODEL and not item.changed_nothing
        ]

    @property
    def notes(self) -> tuple[Note, ...]:
        own = (note for result in self.method_results for note in result.notes)
        brought = joined([item.name for item in self.fitted if item.choice.method.own_learner])
        text = f"With a learner of their own, so that a difference is not the remedy's alone: {brought}."
        learners = [Note("own_learner", text)] if brought else []
        return (
            *self._cancel_notes,
            *self.warnings,
            *self.protocol.dataset.notes,
            *self.protocol.notes,
            *learners,
            *own,
        )

    @property
    def _cancel_notes(self) -> list[Note]:
        if not self.cancelled:
            return []
        ended = f"{len(self.method_results)} of {len(self.method_results) + len(self.cancelled)} methods"
        return [Note("cancelled", f"Cancelled after {ended}. There is no result for {joined(list(self.cancelled))}.")]

    def _paired(
        self,
        method_results: list[MethodResult],
        gaps: Callable[[MethodResult], Floats],
        span: float,
        untested: Container[str] = (),
    ) -> dict[str, Difference]:
        """Holm's family is every method but the `untested` ones, whose difference can never be clear."""
        with np.errstate(invalid="ignore"):
            found = {item.key: corrected_t(gaps(item), self.protocol.folds, (-span, span)) for item in method_results}
        family = [key for key in found if key not in untested]
        adjusted = dict(zip(family, holm([found[key].p for key in family]), strict=True))
        for key, difference in found.items():
            if key in adjusted:
                found[key] = replace(difference, adjusted_p=adjusted[key])
            elif difference.estimate.is_defined:
                found[key] = replace(difference, adjusted_p=1.0)
        return found

    def _repeats_baseline(self, result: MethodResult, key: str) -> bool:
        """Whether this method's measure has to be the untreated model's, so that there is nothing to test."""
        assert self.baseline
        if result.changed_nothing:
            return True
        if key in METRICS:  # these depend on the threshold too, and the other measures on the scores alone
            return False
        if result.key in _SAME_MODEL:
            return True
        folds = zip(result.fits, self.baseline.fits, strict=True)
        return all(np.array_equal(own.scores, untreated.scores) for own, untreated in folds)

    def differences(self, key: str) -> dict[str, Difference]:
        """Each method's measure minus the baseline's."""
        if not (baseline := self.baseline):
            return {}
        low, high = MEASURES[key].range
        methods = self.fitted[1:]
        untested = {item.key for item in methods if self._repeats_baseline(item, key)}
        return self._paired(methods, lambda item: item.per_fold(key) - baseline.per_fold(key), high - low, untested)

    def moved_sensitivity(self, result: MethodResult) -> Floats:
        """By fold, the untreated model's sensitivity with its threshold moved to this method's false alarms.

        Where several thresholds give those false alarms, the one nearest to the method counts. Taking the best would
        pick it on held-out rows, and would make even the untreated model lose to itself.
        """
        assert self.baseline
        folds = zip(self.baseline.sweeps, result.counts.tp, result.counts.fp, strict=True)
        return np.array([np.clip(tp, *true_positives_at(sweep, fp)) / sweep.positives for sweep, tp, fp in folds])

    @cached_property
    def gains(self) -> dict[str, Difference]:
        """The sensitivity that each method adds beyond moving the threshold."""
        return self._paired(self.rivals, lambda item: item.per_fold("sensitivity") - self.moved_sensitivity(item), 1)

    def table(self, keys: Iterable[str] = MEASURES) -> pd.DataFrame:
        """One row for each method and measure, with its difference from the baseline."""
        rows = []
        for key, differences in [*((key, self.differences(key)) for key in keys), ("gain_over_threshold", self.gains)]:
            for result in self.fitted if key in MEASURES else self.rivals:
                row = {
                    "method": result.key,
                    "metric": key,
                    **(asdict(result.estimate(key)) if key in MEASURES else {}),
                }
                if found := differences.get(result.key):
                    value, low, high = asdict(found.estimate).values()
                    row |= {"difference": value, "difference_low": low, "difference_high": high}
                    row |= {"p": found.p, "holm_p": found.adjusted_p}
                rows.append(row)
        return pd.DataFrame(rows)

    def held_out(self) -> pd.DataFrame:
        """Each row's number in the file, class, fold and scores, once for each repeat."""
        protocol, data, parts = self.protocol, self.protocol.dataset, []
        label = unused_name(data.roles.label, ("row", "repeat", "fold", *(result.key for result in self.fitted)))
        for repeat in range(protocol.plan.repeats):
            folds = np.empty(len(data.y), dtype=int)
            for fold in range(protocol.folds):
                folds[protocol.tests[repeat * protocol.folds + fold]] = fold + 1
            classes = np.where(data.y, data.labels.positive, data.labels.negative)
            columns = {"row": data.table.frame.index[data.rows], label: classes, "repeat": repeat + 1, "fold": folds}
            parts.append(pd.DataFrame(columns | {result.key: result.held_out(repeat) for result in self.fitted}))
        return pd.concat(parts, ignore_index=True)

    def to_dict(self) -> dict[str, Any]:
        def paired(found: Difference | None) -> dict[str, Any] | None:
            if found is None:
                return None
            return {**found.estimate.to_dict(), "p": json_number(found.p), "holm_p": json_number(found.adjusted_p)}

        differences = {key: self.differences(key) for key in ("auc", "average_precision", "brier")}
        return {
            "positive": self.protocol.dataset.labels.positive,
            **asdict(replace(self.protocol.plan, folds=self.protocol.folds)),
            "notes": [asdict(note) for note in self.notes],
            "methods": [
                result.to_dict()
                | {"differences": {key: paired(found.get(result.key)) for key, found in differences.items()}}
                | {"gain_over_threshold": paired(self.gains.get(result.key))}
                for result in self.method_results
            ],
        }
