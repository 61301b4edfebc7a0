"""Features that all but give the label away."""

import numpy as np

from rarity_core.data.dataset import Dataset
from rarity_core.data.scores import Scores
from rarity_core.evaluation.metric import number_text
from rarity_core.evaluation.sweep import Floats, sweep_of
from rarity_core.messages import Note, quoted
from rarity_core.methods.pipeline import Target

LEAK_AUC = 0.99


def _auc(values: Floats, y: Target) -> float:
    return sweep_of(Scores("", values, y == 1)).auc


def _category_auc(codes: Floats, y: Target) -> float:
    """Each row is scored by the other rows of its category, so that many small categories prove nothing."""
    places = codes.astype(int)
    others = np.bincount(places)[places] - 1
    positives = np.bincount(places, y)[places] - y
    return _auc((positives + y.mean()) / (others + 1), y)


def _number_auc(values: Floats, y: Target) -> float:
    """In either direction, with any gaps ranked at either end: a gap alone can give the label away."""
    gaps = np.isnan(values)
    ends = (-np.inf, np.inf) if gaps.any() else (0,)
    return max(0.5 + abs(_auc(np.where(gaps, end, values), y) - 0.5) for end in ends)


def leak_notes(dataset: Dataset) -> tuple[Note, ...]:
    notes = []
    for name, values in zip(dataset.features, dataset.x.T, strict=True):
        auc_of = _category_auc if name in dataset.categories else _number_auc
        auc = auc_of(values, dataset.y)
        if auc >= LEAK_AUC:
            text = (
                f"{quoted(name)} alone all but gives the label away (AUC {number_text(auc)}). "
                "If it would not be known at the time of the prediction, leave it out."
            )
            notes.append(Note("suspected_leak", text))
    return tuple(notes)
