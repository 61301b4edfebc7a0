"""Methods set against the untreated baseline, fold by fold."""

from collections.abc import Callable, Container
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.cache import Cache
from rarity_core.comparison.differences import Gap, gain_over_threshold, measure_gap, paired_difference, per_fold_gaps
from rarity_core.comparison.method_result import MethodResult, measures_of
from rarity_core.comparison.protocol import Protocol
from rarity_core.data.dataset import MOST_CLASSES
from rarity_core.data.table import unused_name
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.inference.tests.fold_means import Difference, holm
from rarity_core.messages import Note, joined
from rarity_core.methods.catalogue import BASELINE, RECALIBRATE

_SAME_SCORES = {BASELINE, "threshold_moving"}
_SAME_RANKING = {*_SAME_SCORES, RECALIBRATE}
_OF_THE_RISKS = ("brier", "mean_risk")


def _has_only(result: MethodResult, keys: set[str]) -> bool:
    return not result.choice.own and set(result.key.split("+")) <= keys


@dataclass(frozen=True, eq=False)
class FittedMethods:
    """The methods that have ended so far, in the order asked for."""

    protocol: Protocol
    method_results: tuple[MethodResult, ...]
    cancelled: str = ""  # for a run that was cancelled: how far it came, in words
    cache: Cache = field(default_factory=Cache, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"cache": Cache()}

    @property
    def fitted(self) -> list[MethodResult]:
        return [result for result in self.method_results if result.status == "ok"]

    @property
    def fitted_by_key(self) -> dict[str, MethodResult]:
        return {result.key: result for result in self.fitted}

    @property
    def has_failures(self) -> bool:
        return any(result.status == "failed" for result in self.method_results)

    @property
    def has_own_objects(self) -> bool:
        """Whether the user gave a learner, a method or a splitter in Python, which no command can name."""
        protocol = self.protocol
        return bool(protocol.own_learner or protocol.splitter or any(each.choice.own for each in self.method_results))

    @property
    def baseline(self) -> MethodResult | None:
        return self.fitted_by_key.get(BASELINE)

    @property
    def rivals(self) -> list[MethodResult]:
        """The methods whose model differs from the untreated one. A recalibrated twin is not another method."""
        if not self.baseline:
            return []
        keys = {result.key for result in self.fitted}
        return [
            result
            for result in self.fitted
            if not (_has_only(result, _SAME_RANKING) or result.changed_nothing)
            and not (result.choice.method.wrapper and result.key.removesuffix(f"+{RECALIBRATE}") in keys)
        ]

    @property
    def main_notes(self) -> tuple[Note, ...]:
        """What a reader must know before trusting the results, or looking for one that is not there."""
        notes = [Note("cancelled", self.cancelled)] if self.cancelled else []
        notes += [note for result in self.method_results if result.status != "ok" for note in result.notes]
        return (*notes, *self.protocol.dataset.notes, *self.protocol.notes)

    @property
    def method_notes(self) -> tuple[Note, ...]:
        """How the methods that have a result went."""
        notes = []
        if brought := joined([result.name for result in self.fitted if result.choice.method.own_learner]):
            text = f"With a learner of their own, so that a difference is not the remedy's alone: {brought}."
            notes.append(Note("own_learner", text))
        return (*notes, *(note for result in self.fitted for note in result.notes))

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.main_notes, *self.method_notes)

    def paired(
        self,
        methods: list[MethodResult],
        gap_of: Callable[[MethodResult], Gap],
        span: float,
        untested: Container[str] = (),
    ) -> dict[str, Difference]:
        """Holm's family is every method but the `untested` ones, whose difference can never be clear."""
        assert self.baseline
        found = {result.key: paired_difference(result, self.baseline, gap_of(result), span) for result in methods}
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
        if key in METRICS or key == "g_mean":  # these depend on the threshold too, and the others on the scores alone
            return False
        if _has_only(result, _SAME_SCORES) or (key not in _OF_THE_RISKS and result not in self.rivals):
            return True
        folds = zip(result.fits, self.baseline.fits, strict=True)
        return all(np.array_equal(own.scores, untreated.scores) for own, untreated in folds)

    def differences(self, key: str) -> dict[str, Difference]:
        """Each method's measure minus the baseline's."""
        if not self.baseline:
            return {}
        low, high = measures_of(self.protocol)[key].range
        methods = [result for result in self.fitted if result is not self.baseline]

        def test() -> dict[str, Difference]:
            untested = {result.key for result in methods if self._repeats_baseline(result, key)}
            return self.paired(methods, lambda _: measure_gap(key), high - low, untested)

        return self.cache(f"differences in {key}", None, test)

    def moved_sensitivity(self, result: MethodResult) -> Floats:
        """By fold, the untreated model's sensitivity with its threshold moved to this method's false alarms."""
        assert self.baseline
        return per_fold_gaps(result, self.baseline, lambda own, untreated: untreated.sensitivity_moved_to(own))

    @cached_property
    def gains(self) -> dict[str, Difference]:
        """The sensitivity that each method adds beyond moving the threshold."""
        return self.paired(self.rivals, lambda _: gain_over_threshold, span=1) if self.baseline else {}

    def _table_row(self, result: MethodResult, key: str, difference: Difference | None) -> dict[str, Any]:
        row: dict[str, Any] = {"method": result.key, "metric": key}
        if key != "gain_over_threshold":
            row |= asdict(result.estimate(key))
        if difference:
            estimate = difference.estimate
            row |= {"difference": estimate.value, "difference_low": estimate.low, "difference_high": estimate.high}
            row |= {"p": difference.p, "holm_p": difference.adjusted_p}
        return row

    def table(self) -> pd.DataFrame:
        """One row for each method and measure, with its difference from the baseline and its learner."""
        rows = []
        for key in measures_of(self.protocol):
            rows += [self._table_row(result, key, self.differences(key).get(result.key)) for result in self.fitted]
        rows += [self._table_row(result, "gain_over_threshold", self.gains[result.key]) for result in self.rivals]
        learners = {result.key: result.choice.method.own_learner or self.protocol.learner.key for result in self.fitted}
        return pd.DataFrame(rows).assign(learner=[learners[row["method"]] for row in rows])

    def for_class(self, code: int) -> "FittedMethods":
        """Of a comparison on every class: the same fits, for this class against the rest."""

        def make() -> FittedMethods:
            data = self.protocol.dataset
            y = (data.target == code).astype(np.int64)
            alone = replace(data, labels=replace(data.labels, code=code), y=y, classes=None)
            protocol = replace(self.protocol, dataset=alone, one_class_splits=())
            return FittedMethods(protocol, tuple(result.for_class(protocol) for result in self.fitted))

        return self.cache("class", code, make, keep=MOST_CLASSES)

    def _score_columns(self, repeat: int) -> dict[str, Floats]:
        data = self.protocol.dataset
        if data.classes is None:
            return {result.key: result.held_out(repeat) for result in self.fitted}
        names = data.labels.classes.names
        return {
            f"{result.key}: {name}": result.held_out(repeat, code)
            for result in self.fitted
            for code, name in enumerate(names)
        }

    def held_out(self, repeat: int = 0) -> pd.DataFrame:
        """Each row that this repeat tests: its number in the file, its IDs, its class, its fold and its scores."""
        protocol = self.protocol
        data = protocol.dataset
        label = unused_name(data.roles.label, ("row", "repeat", "fold", *(result.key for result in self.fitted)))
        names = (data.labels.negative, data.labels.positive) if data.classes is None else data.labels.classes.names
        folds = np.zeros(len(data.y), dtype=int)
        splits = protocol.splits
        for fold in protocol.folds_of_repeat(repeat):
            folds[splits[fold][1]] = fold - protocol.rounds[repeat][0] + 1
        columns = {"row": data.table.frame.index[data.rows], label: np.array(names)[data.target]}
        frame = pd.DataFrame(columns | {"repeat": repeat + 1, "fold": folds} | self._score_columns(repeat))
        for place, (name, cells) in enumerate(data.ids(data.rows).items(), 1):
            frame.insert(place, unused_name(str(name), frame.columns), cells.array)
        return frame[folds > 0].reset_index(drop=True)

    def to_dict(self) -> dict[str, Any]:
        def paired(found: Difference | None) -> dict[str, Any] | None:
            if found is None:
                return None
            return {**found.estimate.to_dict(), "p": json_number(found.p), "holm_p": json_number(found.adjusted_p)}

        differences = {key: self.differences(key) for key in ("auc", "average_precision", "brier")}
        data = self.protocol.dataset
        classes = {}
        if data.classes is not None:
            differences["g_mean"] = self.differences("g_mean")
            classes["classes"] = list(data.labels.classes.names)
        return {
            "positive": data.labels.positive,
            "group": data.roles.group,
            **classes,
            **asdict(self.protocol.plan),
            "learner": self.protocol.learner.key,
            "folds": self.protocol.folds,
            "notes": [asdict(note) for note in self.notes],
            "methods": [
                result.to_dict()
                | {"differences": {key: paired(found.get(result.key)) for key, found in differences.items()}}
                | {"gain_over_threshold": paired(self.gains.get(result.key))}
                for result in self.method_results
            ],
        }
