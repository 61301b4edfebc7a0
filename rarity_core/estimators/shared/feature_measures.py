"""How well each column tells the rare class from the common one. Higher is better, and every column must vary."""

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
    rare_above, common_above, rare_below, common_below = _fourfold(x, is_rare)
    above = rare_above + common_above
    below = rare_below + common_below
    rare = rare_above + rare_below
    common = common_above + common_below
    return len(x) * (rare_above * common_below - common_above * rare_below) ** 2 / (above * below * rare * common)


def odds_ratio(x: Matrix, is_rare: Mask) -> Floats:
    """One-sided for a present/absent column. A measurement has no "present" side, so either half may be it."""
    rare_above, common_above, rare_below, common_below = _fourfold(x, is_rare) + 0.5
    log_odds = np.log(rare_above * common_below / (common_above * rare_below))
    is_measurement = ((x > x.min(axis=0)) & (x < x.max(axis=0))).any(axis=0)
    return np.where(is_measurement, np.abs(log_odds), log_odds)


def info_gain(x: Matrix, is_rare: Mask, bins: int) -> Floats:
    tables = _tables(x, is_rare, cut_points(x, bins))
    class_entropy = entropy(tables.sum(axis=2), base=2)
    bin_entropy = entropy(tables.sum(axis=0), base=2, axis=1)
    joint_entropy = entropy(np.hstack(tuple(tables)), base=2, axis=1)
    return class_entropy + bin_entropy - joint_entropy


def hellinger(x: Matrix, is_rare: Mask, bins: int) -> Floats:
    # Bins of equal width, since quantiles would move with the sizes of the classes.
    edges = np.linspace(x.min(axis=0), x.max(axis=0), bins + 1)
    tables = _tables(x, is_rare, cuts=list(edges[1:-1].T))
    rare, common = np.sqrt(tables / tables.sum(axis=2, keepdims=True))
    return np.linalg.norm(rare - common, axis=1)


def _shares_below(values: Floats, thresholds: Floats) -> Floats:
    """The share of the values below each threshold, with 0 before them and 1 after."""
    shares = np.searchsorted(np.sort(values), thresholds) / len(values)
    return np.concatenate(([0], shares, [1]))


def fast(x: Matrix, is_rare: Mask, bins: int) -> Floats:
    """The area under each column's ROC curve, in its better direction, with its bins' means as the thresholds."""
    codes = binned(x, cut_points(x, bins))
    areas = np.empty(x.shape[1])
    for place, column in enumerate(x.T):
        sizes = np.bincount(codes[:, place])
        means = np.bincount(codes[:, place], weights=column) / sizes
        # The mean of equal values can round to just above them.
        largest = np.sort(column)[np.cumsum(sizes) - 1]
        thresholds = np.minimum(means, largest)
        missed = _shares_below(column[is_rare], thresholds)
        cleared = _shares_below(column[~is_rare], thresholds)
        areas[place] = np.trapezoid(cleared, missed)
    return np.maximum(areas, 1 - areas)


def relief(x: Matrix, is_rare: Mask, neighbours: int, probes: Rows) -> Floats:
    """ReliefF, summed over the rows in `probes`."""
    x = minmax_scale(x)
    weights = np.zeros(x.shape[1])
    for label in (True, False):
        pool = x[is_rare == label]
        index = NearestNeighbors(metric="manhattan").fit(pool)
        is_in_pool = is_rare[probes] == label
        own_rows = x[probes[is_in_pool]]
        other_rows = x[probes[~is_in_pool]]
        n_hits = min(neighbours, len(pool) - 1)
        if n_hits and len(own_rows):
            # Among its own class a row first finds itself, or a copy, which adds nothing to the sum.
            weights -= _summed_gaps(own_rows, pool, index, n_hits + 1) / n_hits
        n_misses = min(neighbours, len(pool))
        if n_misses and len(other_rows):
            weights += _summed_gaps(other_rows, pool, index, n_misses) / n_misses
    return weights / len(probes)


def _summed_gaps(rows: Matrix, pool: Matrix, index: NearestNeighbors, n_neighbours: int) -> Floats:
    """For each column, the total distance from the rows to their nearest neighbours in the pool."""
    gaps = np.zeros(rows.shape[1])
    for places in index.kneighbors(rows, n_neighbours, return_distance=False).T:
        gaps += np.abs(rows - pool[places]).sum(axis=0)
    return gaps


def _densities(column: Floats, is_rare: Mask) -> list[Floats]:
    """Each class's share at each point of one grid, the rare class first."""
    values = np.unique(column)
    classes = (column[is_rare], column[~is_rare])
    if len(values) <= _FEW_VALUES:  # kernels of two widths would cross twice at every value
        return [np.bincount(np.searchsorted(values, own), minlength=len(values)) / len(own) for own in classes]
    widths = [max(own.std() * len(own) ** -0.2, 0.05 * column.std()) for own in classes]
    low = values[0] - 3 * max(widths)
    high = values[-1] + 3 * max(widths)
    densities = []
    for own, width in zip(classes, widths, strict=True):
        counts, _ = np.histogram(own, bins=_GRID, range=(low, high))
        densities.append(gaussian_filter1d(counts / len(own), sigma=width * _GRID / (high - low)))
    return densities


def dbfs(x: Matrix, is_rare: Mask) -> Floats:
    """The share of the two classes' densities that does not overlap, over the number of times that they cross."""
    scores = np.empty(x.shape[1])
    for place, column in enumerate(minmax_scale(x).T):
        rare, common = _densities(column, is_rare)
        matters = (rare > 0.05 * rare.max()) | (common > 0.05 * common.max())
        crossings = np.count_nonzero(np.diff((rare > common)[matters]))
        overlap = np.minimum(rare, common).sum()
        scores[place] = (1 - overlap) / max(1, crossings)
    return scores


def decomposition(x: Matrix, is_rare: Mask, seed: int) -> Floats:
    """Fisher's score of the rare class against each cluster of the common one, pooled by the clusters' sizes.

    Clusters are not set against each other: that would reward whichever columns k-means happened to split on.
    """
    x = scale(x)
    rare = x[is_rare]
    common = x[~is_rare]
    wanted = int(np.clip(round(len(common) / len(rare)), 2, 10))
    n_clusters = min(wanted, len(np.unique(common, axis=0)))
    labels = KMeans(n_clusters, random_state=seed).fit_predict(common)
    between = np.zeros(x.shape[1])
    within = np.zeros(x.shape[1])
    for label in np.unique(labels):
        part = common[labels == label]
        between += len(part) * (rare.mean(axis=0) - part.mean(axis=0)) ** 2
        within += len(part) * (rare.var(axis=0) + part.var(axis=0))
    return between / np.maximum(within, 1e-12)
