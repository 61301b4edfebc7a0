"""In what way a data set's smaller class is rare."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.pipeline import Pipeline

from rarity_core.data.dataset import Dataset
from rarity_core.data.design.copies import patterns_of
from rarity_core.estimators.shared.base import Matrix, Target
from rarity_core.estimators.shared.long_tables import QuickNeighbours
from rarity_core.evaluation.sweep import Rows
from rarity_core.methods.pipeline import preparation

FEW_ROWS = 100  # a rule of thumb: under it, rarity is called absolute
SMALL_SHARE = 0.2  # and under this, relative
NEIGHBOURS = 10
MOST_EXAMINED = 1_000
_SMALL_CLUSTER = 0.15
_CLEAR_CLUSTERS = 0.25  # the least silhouette


@dataclass(frozen=True)
class RareCase:
    rows: int
    trait: str


@dataclass(frozen=True)
class Profile:
    rare_name: str
    rare: int
    common: int
    units: int  # groups with a rare row, or else the rare rows
    neighbours: int
    examined: int  # rare rows behind the next two fields
    neighbourhoods: dict[str, int]
    rare_cases: tuple[RareCase, ...]
    missing: dict[str, int]
    duplicates: int
    conflicts: int  # rows whose features also occur with the other class

    @property
    def rarity(self) -> tuple[str, str]:
        few = self.units < FEW_ROWS
        small = self.rare < SMALL_SHARE * (self.rare + self.common)
        if few:
            kind = "Absolute and relative rarity." if small else "Absolute rarity."
            return (
                kind,
                f"With under {FEW_ROWS} rare cases every estimate is rough, and resampling adds no information.",
            )
        if small:
            return "Relative rarity.", "There are enough rare rows to learn from, but they are outnumbered."
        return "No real rarity.", "Both classes are well represented, so expect little from resampling."


def neighbourhoods(x: Matrix, y: Target, rows: Rows, neighbours: int = NEIGHBOURS) -> dict[str, Rows]:
    """Borderline-SMOTE's three kinds of row: under half of the neighbours differ, at least half do, or all do."""
    neighbours = min(neighbours, len(y) - 1)
    nearest = QuickNeighbours(n_neighbors=neighbours + 1).fit(x).kneighbors(x[rows], return_distance=False)[:, 1:]
    others = (y[nearest] != y[rows, None]).sum(axis=1)
    safe = others < neighbours / 2
    noise = others == neighbours
    return {"safe": rows[safe], "borderline": rows[~safe & ~noise], "noise": rows[noise]}


def _trait(dataset: Dataset, inside: Rows, outside: Rows) -> str:
    """The feature that sets a cluster furthest apart from the rest of its class."""
    traits = [(0.0, "no single feature stands out")]
    for name, column in zip(dataset.features, dataset.x.T, strict=True):
        own = column[inside]
        rest = column[outside]
        if name in dataset.categories:
            code = np.bincount(own.astype(int)).argmax()
            gap = 2 * (np.mean(own == code) - np.mean(rest == code))
            traits.append((float(gap), f"{name} is mostly {dataset.categories[name][code] or 'missing'}"))
        elif (spread := np.nanstd([*own, *rest])) > 0 and not np.isnan(own).all() and not np.isnan(rest).all():
            ours = np.nanmedian(own)
            theirs = np.nanmedian(rest)
            traits.append((abs(ours - theirs) / spread, f"{name} is about {ours:,.4g}, against {theirs:,.4g}"))
    return max(traits)[1]


def _rare_cases(dataset: Dataset, x: Matrix, rows: Rows) -> tuple[RareCase, ...]:
    distinct = len(np.unique(x[rows], axis=0))
    tries = [KMeans(count, n_init=3, random_state=0).fit_predict(x[rows]) for count in range(2, min(7, distinct // 3))]
    clarity = [silhouette_score(x[rows], clusters) for clusters in tries]
    if max(clarity, default=0) < _CLEAR_CLUSTERS:
        return ()
    clusters = tries[int(np.argmax(clarity))]
    cases = []
    for cluster, size in enumerate(np.bincount(clusters)):
        if 1 < size < _SMALL_CLUSTER * len(rows):
            trait = _trait(dataset, inside=rows[clusters == cluster], outside=rows[clusters != cluster])
            cases.append(RareCase(int(size), trait))
    return tuple(cases)


def profile_of(dataset: Dataset) -> Profile:
    y = dataset.y
    labels = dataset.labels
    rare = np.flatnonzero(y == dataset.rare)
    examined = np.sort(np.random.default_rng(0).permutation(rare)[:MOST_EXAMINED])
    neighbours = min(NEIGHBOURS, len(rare) - 1)
    with warnings.catch_warnings(action="ignore"):
        x = Pipeline(preparation(len(dataset.numeric), len(dataset.categories))).fit_transform(dataset.x)
        kinds = neighbourhoods(x, y, examined, neighbours)
        cases = _rare_cases(dataset, x, examined)
    patterns = patterns_of(dataset.x)
    sizes = np.bincount(patterns)
    positives = np.bincount(patterns, y)
    gaps = dataset.frame(dataset.x, y).isna().sum()
    return Profile(
        rare_name=labels.positive if dataset.rare else labels.negative,
        rare=len(rare),
        common=len(y) - len(rare),
        units=len(rare) if dataset.groups is None else len(np.unique(dataset.groups[rare])),
        neighbours=neighbours,
        examined=len(examined),
        neighbourhoods={kind: len(rows) for kind, rows in kinds.items()},
        rare_cases=cases,
        missing={str(name): int(count) for name, count in gaps.sort_values(ascending=False).items() if count},
        duplicates=len(y) - len(sizes),
        conflicts=int(sizes[(positives > 0) & (positives < sizes)].sum()),
    )
