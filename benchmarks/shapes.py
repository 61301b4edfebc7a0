"""Simulated data sets with six normal features, three of them shifted in the rare class."""

from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.dataset import Dataset
from rarity_core.lessons.made_up import features_of


@dataclass(frozen=True)
class Shape:
    rare: int
    cases: int
    rows_a_case: int = 1  # more than one makes each case a group of similar rows

    @property
    def text(self) -> str:
        units = "rows" if self.rows_a_case == 1 else f"groups of {self.rows_a_case}"
        return f"{self.rare} in {self.cases:,} {units}"


SHAPES = (Shape(50, 1_500), Shape(15, 300), Shape(400, 4_000), Shape(30, 200, rows_a_case=5))


def drawn(shape: Shape, seed: int, shift: float = 0.9, feature_set: int = 0) -> Dataset:
    """Another `feature_set` gives new features for the same cases."""
    rng = np.random.default_rng([seed, feature_set])
    case = np.arange(shape.cases).repeat(shape.rows_a_case)
    is_rare = case < shape.rare
    x = rng.normal(size=(shape.cases, 6))[case]
    x[is_rare, :3] += shift
    if shape.rows_a_case == 1:
        return features_of(x, is_rare)
    return replace(features_of(x + 0.3 * rng.normal(size=x.shape), is_rare), groups=case)
