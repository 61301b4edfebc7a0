"""One method's held-out predictions, and what follows from them without refitting."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from rarity_core.comparison.fitting import FoldFit
from rarity_core.comparison.protocol import Protocol
from rarity_core.data.scores import Scores
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.sweep import Counts, Floats, Sweep, sweep_of
from rarity_core.inference.estimate import Estimate
from rarity_core.inference.paired import corrected_t
from rarity_core.messages import Note
from rarity_core.methods.choice import MethodChoice

_ALMOST_NONE = 0.1  # rows put in the rare class, for each row that is in it
_MOST = 0.5  # the share of the common rows that is put in the rare class


@dataclass(frozen=True)
class Measure:
    name: str
    better: Literal["higher", "lower", ""] = "higher"
    range: tuple[float, float] = (0, 1)


# Those of the metric table are taken at the model's own decisions.
MEASURES = {
    "auc": Measure("AUC"),
    "average_precision": Measure("Average precision"),
    "break_even": Measure("Break-even point"),
    "brier": Measure("Brier score", "lower"),
    "mean_risk": Measure("Mean predicted risk", ""),
    **{key: Measure(item.name, item.better, item.range) for key, item in METRICS.items() if not item.is_total},
}


@dataclass(frozen=True, eq=False)
class MethodResult:
    choice: MethodChoice
    protocol: Protocol
    status: Literal["ok", "skipped", "failed"]
    reason: str | None = None
    fits: tuple[FoldFit, ...] = ()
    remarks: tuple[Note, ...] = ()  # from the builder; each text continues a sentence that starts with the name

    @property
    def key(self) -> str:
        return self.choice.key

    @property
    def name(self) -> str:
        return self.choice.method.name

    @property
    def is_probability(self) -> bool:
        return all(fit.is_probability for fit in self.fits)

    @cached_property
    def truths(self) -> list[Any]:
        return [self.protocol.dataset.y[test] == 1 for test in self.protocol.tests]

    @cached_property
    def sweeps(self) -> list[Sweep]:
        return [sweep_of(Scores("", fit.scores, truth)) for fit, truth in zip(self.fits, self.truths, strict=True)]

    @cached_property
    def counts(self) -> Counts:
        """Each fold's table at the model's own decisions."""
        cells = [np.bincount(2 * ~fit.flagged + ~y, minlength=4) for fit, y in zip(self.fits, self.truths, strict=True)]
        return Counts(*np.array(cells, dtype=float).T)

    def per_fold(self, key: str) -> Floats:
        if key in METRICS:
            return METRICS[key](self.counts, Assumptions())
        if key in ("brier", "mean_risk"):
            pairs = zip(self.fits, self.truths, strict=True)
            values = [np.mean((fit.scores - y) ** 2 if key == "brier" else fit.scores) for fit, y in pairs]
            return np.array(values) if self.is_probability else np.full(len(values), np.nan)
        return np.array([sweep.auc if key == "auc" else getattr(sweep, key)() for sweep in self.sweeps])

    def estimate(self, key: str) -> Estimate:
        if not self.fits:
            return Estimate(math.nan)
        return corrected_t(self.per_fold(key), self.protocol.folds, MEASURES[key].range).estimate

    @property
    def trained_on(self) -> dict[str, float | None]:
        sizes = np.mean([fit.trained_on for fit in self.fits], axis=0).tolist() if self.fits else [None, None]
        return {"positives": sizes[1], "negatives": sizes[0]}

    def held_out(self, repeat: int = 0) -> Floats:
        """Each row's score from the fold that held it out."""
        scores, folds = np.empty(len(self.protocol.dataset.y)), self.protocol.folds
        for fold in range(repeat * folds, (repeat + 1) * folds):
            scores[self.protocol.tests[fold]] = self.fits[fold].scores
        return scores

    @cached_property
    def _sizes(self) -> tuple[Any, Any]:
        """Rare and common training rows by fold, before and after resampling."""
        rare = self.protocol.dataset.rare
        return np.array(self.protocol.sizes), np.array([fit.trained_on for fit in self.fits])[:, [rare, 1 - rare]]

    @property
    def changed_nothing(self) -> bool:
        """Whether this is a sampler that left every fold as it was, and so is the baseline."""
        is_sampler = self.fits and self.choice.method.resamples and len(self.choice.parts) == 1
        return bool(is_sampler) and np.array_equal(*self._sizes)

    def _sampler_remarks(self) -> list[Note]:
        kind, target = self.choice.method.resamples, self.choice.settings.get("ratio")
        before, after = self._sizes
        idle = (before == after).all(axis=1)
        if idle.any():
            verb, code = ("removed", "no_rows_removed") if kind == "removes" else ("added", "no_rows_added")
            where = "any fold" if idle.all() else f"{idle.sum()} of {len(idle)} folds"
            same = ", so there it is the untreated model" * (len(self.choice.parts) == 1)
            return [Note(code, f"{verb} no rows in {where}{same}.")]
        ratios = after[:, 0] / after[:, 1]
        if target and (np.abs(after[:, 0] - target * after[:, 1]) > np.maximum(1, 0.1 * target * after[:, 1])).any():
            reached = " to ".join(dict.fromkeys(f"{ratio:.2g}" for ratio in (ratios.min(), ratios.max())))
            return [Note("ratio_missed", f"reached {reached} rare rows for each common one, not {target:g}.")]
        if not target and ratios.max() > 2:
            return [Note("class_depleted", f"left as few as {after[:, 1].min():,} of the common rows in a fold.")]
        return []

    @property
    def threshold_remark(self) -> Note | None:
        """A warning if the model's own decisions put almost no rows in the rare class, or most of the common ones."""
        counts = self.counts
        if self.protocol.dataset.rare:
            called_rare = counts.tp + counts.fp
            rare_rows = counts.tp + counts.fn
            found = self.per_fold("sensitivity").mean()
            mistaken = self.per_fold("fpr").mean()
        else:
            called_rare = counts.tn + counts.fn
            rare_rows = counts.tn + counts.fp
            found = self.per_fold("specificity").mean()
            mistaken = 1 - self.per_fold("sensitivity").mean()
        advice = "Judge it by its curve, or move the threshold."
        if not called_rare.any():
            return Note("flags_few", f"puts no row in the rare class at its own threshold. {advice}")
        if called_rare.sum() < _ALMOST_NONE * rare_rows.sum():
            text = f"puts almost no rows in the rare class at its own threshold, and finds {found:.0%} of that class."
            return Note("flags_few", f"{text} {advice}")
        if mistaken > _MOST:
            text = f"puts {mistaken:.0%} of the common rows in the rare class at its own threshold."
            return Note("flags_most", f"{text} {advice}")
        return None

    @property
    def notes(self) -> tuple[Note, ...]:
        if self.status != "ok":
            verb = "was skipped" if self.status == "skipped" else "failed"
            return (Note(f"method_{self.status}", f"{self.name} {verb}. {self.reason}"),)
        remarks = [*self.remarks, *(self._sampler_remarks() if self.choice.method.resamples else ())]
        for note, folds in Counter(note for fit in self.fits for note in fit.remarks).items():
            remarks.append(Note(note.code, f"{note.text} in {folds} of {len(self.fits)} folds."))
        if warning := self.threshold_remark:
            remarks.append(warning)
        return tuple(Note(remark.code, f"{self.name} {remark.text}") for remark in remarks)

    def to_dict(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "status": self.status,
            "reason": self.reason,
            "settings": self.choice.settings,
            "own_learner": self.choice.method.own_learner or None,
            **{key: self.estimate(key).to_dict() for key in ("auc", "average_precision", "brier", "mean_risk")},
            "metrics": {key: self.estimate(key).to_dict() for key in MEASURES if key in METRICS},
            "trained_on": self.trained_on,
        }
