"""How well each column tells the rare class from the common one. Higher is better, and every column must vary."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.stats import entropy
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import minmax_scale, scale

from rarity_core.estimators.shared.base import Mask, Matrix
from rarity_core.estimators.shared.bins import binned, cut_points
from rarity_core.evaluation.sweep import Floats, Rows

_GRID = 256
_FEW_VALUES = 10


def _tables(x: Matrix, is_rare: Mask, cuts: list[Floats]) -> Floats:
    """Counts by class (the rare one first), column and bin."""
    width = max(map(len, cuts)) + 1
    cells = binned(x, cuts) + width * np.arange(len(cuts))
    counts = [np.bincount(cells[rows].ravel(), minlength=width * len(cuts)) for rows in (is_rare, ~is_rare)]
    return np.reshape(counts, (2, -1, width)).astype(float)


def _fourfold(x: Matrix, is_rare: Mask) -> Floats:
    """Rare and common rows above the median, then rare and common rows below it."""
    tables = _tables(x, is_rare, cut_points(x, 2))
    return np.concatenate((tables[..., 1], tables[..., 0]))


def correlation(x: Matrix, is_rare: Mask) -> Floats:
    """Pearson's r, with its sign. This one allows constant columns, and gives them 0."""
    return scale(is_rare.astype(float)) @ scale(minmax_scale(x)) / len(x)


def chi2(x: Matrix, is_rare: Mask) -> Floats:
    a, b, c, d = _fourfold(x, is_rare)
    return len(x) * (a * d - b * c) ** 2 / ((a + b) * (c + d) * (a + c) * (b + d))


def odds_ratio(x: Matrix, is_rare: Mask) -> Floats:
    """One-sided for a present/absent column. A measurement has no "present" side, so either half may be it."""
    a, b, c, d = _fourfold(x, is_rare) + 0.5
    logs = np.log(a * d / (b * c))
    return np.where(((x > x.min(axis=0)) & (x < x.max(axis=0))).any(axis=0), np.abs(logs), logs)


def info_gain(x: Matrix, is_rare: Mask, bins: int) -> Floats:
    tables = _tables(x, is_rare, cut_points(x, bins))
    of_class, of_bin = entropy(tables.sum(axis=2), base=2), entropy(tables.sum(axis=0), base=2, axis=1)
    return of_class + of_bin - entropy(np.hstack(tuple(tables)), base=2, axis=1)


def hellinger(x: Matrix, is_rare: Mask, bins: int) -> Floats:
    # Bins of equal width, since quantiles would move with the sizes of the classes.
    tables = _tables(x, is_rare, list(np.linspace(x.min(axis=0), x.max(axis=0), bins + 1)[1:-1].T))
    rare, common = np.sqrt(tables / tables.sum(axis=2, keepdims=True))
    return np.linalg.norm(rare - common, axis=1)


def fast(x: Matrix, is_rare: Mask, bins: int) -> Floats:
    areas = np.empty(x.shape[1])
    for place, (column, codes) in enumerate(zip(x.T, binned(x, cut_points(x, bins)).T, strict=True)):
        sizes = np.bincount(codes)
        # The mean of equal values can round to just above them.
        means = np.minimum(np.bincount(codes, column) / sizes, np.sort(column)[np.cumsum(sizes) - 1])
        missed, cleared = (
            np.r_[0, np.searchsorted(np.sort(values), means) / len(values), 1]
            for values in (column[is_rare], column[~is_rare])
        )
        areas[place] = np.trapezoid(cleared, missed)
    return np.maximum(areas, 1 - areas)


def relief(x: Matrix, is_rare: Mask, neighbours: int, probes: Rows) -> Floats:
    """ReliefF, summed over the rows in `probes`."""
    x, weights = minmax_scale(x), np.zeros(x.shape[1])
    for label in (True, False):
        pool = x[is_rare == label]
        index = NearestNeighbors(metric="manhattan").fit(pool)
        for is_hit in (True, False):
            rows = x[probes[(is_rare[probes] == label) == is_hit]]
            count = min(neighbours, len(pool) - is_hit)
            if count and len(rows):
                # Among its own class a row first finds itself, or a copy, which adds nothing to the sum.
                nearest = index.kneighbors(rows, count + is_hit, return_distance=False)
                gaps = sum(np.abs(rows - pool[places]).sum(axis=0) for places in nearest.T)
                weights += gaps / (-count if is_hit else count)
    return weights / len(probes)


def _densities(column: Floats, is_rare: Mask) -> Iterator[Floats]:
    """Each class's share at each point of one grid."""
    values, classes = np.unique(column), (column[is_rare], column[~is_rare])
    if len(values) <= _FEW_VALUES:  # kernels of two widths would cross twice at every value
        for own in classes:
            yield np.bincount(np.searchsorted(values, own), minlength=len(values)) / len(own)
        return
    widths = [max(own.std() * len(own) ** -0.2, 0.05 * column.std()) for own in classes]
    low, high = values[0] - 3 * max(widths), values[-1] + 3 * max(widths)
    for own, width in zip(classes, widths, strict=True):
        yield gaussian_filter1d(np.histogram(own, _GRID, (low, high))[0] / len(own), width * _GRID / (high - low))


def dbfs(x: Matrix, is_rare: Mask) -> Floats:
    scores = np.empty(x.shape[1])
    for place, column in enumerate(minmax_scale(x).T):
        rare, common = _densities(column, is_rare)
        matters = (rare > 0.05 * rare.max()) | (common > 0.05 * common.max())
        changes = np.count_nonzero(np.diff((rare > common)[matters]))
        scores[place] = (1 - np.minimum(rare, common).sum()) / max(1, changes)
    return scores


def decomposition(x: Matrix, is_rare: Mask, seed: int) -> Floats:
    """Fisher's score of the rare class against each cluster of the common one, pooled by the clusters' sizes.

    Clusters are not set against each other: that would reward whichever columns k-means happened to split on.
    """
    x = scale(x)
    rare, common = x[is_rare], x[~is_rare]
    clusters = min(int(np.clip(round(len(common) / len(rare)), 2, 10)), len(np.unique(common, axis=0)))
    labels = KMeans(clusters, random_state=seed).fit_predict(common)
    between, within = np.zeros((2, x.shape[1]))
    for part in (common[labels == label] for label in np.unique(labels)):
        between += len(part) * (rare.mean(axis=0) - part.mean(axis=0)) ** 2
        within += len(part) * (rare.var(axis=0) + part.var(axis=0))
    return between / np.maximum(within, 1e-12)
