"""Which features a selector kept, and how far the folds agree."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from rarity_core.comparison.method_result import MethodResult


@dataclass(frozen=True, eq=False)
class FeatureChoice:
    table: pd.DataFrame  # by feature, the best first: its mean, best and worst rank, and the folds that kept it
    agreement: float  # Jaccard's index of the kept features, as a mean over the pairs of folds


def feature_choice(result: MethodResult) -> FeatureChoice:
    ranks, kept = np.stack([fit.selection for fit in result.fits if fit.selection is not None], axis=1)
    columns = {
        "rank": ranks.mean(axis=0),
        "best": ranks.min(axis=0),
        "worst": ranks.max(axis=0),
        "kept": kept.sum(axis=0),
    }
    table = pd.DataFrame({"feature": result.protocol.dataset.features, **columns}).sort_values("rank", kind="stable")
    overlaps = [np.sum(one & other) / max(1, np.sum(one | other)) for one, other in combinations(kept > 0, 2)]
    return FeatureChoice(table, float(np.mean(overlaps)))
