"""Segments cut by the Kolmogorov-Smirnov statistic, each with its own resampled logistic regression."""

from itertools import product

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from rarity_core.estimators.shared.base import Estimator, Mask, Matrix, Random, RiskClassifier
from rarity_core.estimators.shared.tuning import inner_folds
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import MAX_SEED, Note

Segment = tuple[tuple[int, float, bool], ...]  # for each cut: its feature, its value, and whether the rows lie above
Resampling = tuple[float, float]  # the rare share to reach, and how much of the way is oversampling
_UNTOUCHED = (0.0, 0.0)
_RESAMPLINGS = tuple(product((0.1, 0.2, 0.3, 0.4, 0.5), (1.0, 0.5, 0.0)))


def ks_split(x: Matrix, is_rare: Mask) -> tuple[float, int, float]:
    """The largest gap between the classes' cumulative distributions, with its feature and its cut."""
    best_gap = 0.0
    best_feature = 0
    best_cut = 0.0
    for feature, column in enumerate(x.T):
        values, places = np.unique(column, return_inverse=True)
        rare = np.bincount(places[is_rare], minlength=len(values)).cumsum()
        common = np.bincount(places[~is_rare], minlength=len(values)).cumsum()
        gaps = np.abs(rare / rare[-1] - common / common[-1])
        place = gaps.argmax()
        if gaps[place] > best_gap:
            best_gap = float(gaps[place])
            best_feature = feature
            best_cut = float(values[place : place + 2].mean())
    return best_gap, best_feature, best_cut


class KSSegments(RiskClassifier):
    """A logistic regression in each segment of a Kolmogorov-Smirnov tree, in the style of Gong and Huang (2012).

    The regressions use the features that the tree used. Resampling is chosen by F1 on three folds, and its effect on
    the odds is then undone.

    Parameters
    ----------
    depth : int, default=2
        The most cuts that lead to a segment.
    min_rows : int, default=10
        The rows of each class that a segment needs to be split or to get its own model. Otherwise a model of all the
        rows serves it.
    random_state : int or None, default=None
        Seeds the resampling and the inner folds.

    Attributes
    ----------
    segments_ : list of tuple
        Each segment's conditions, as (feature, cut, whether the segment lies above the cut).
    estimators_ : list of LogisticRegression
        The model of each segment.
    features_ : list of int
        The columns that the models use: those of the cuts, or all of them if there is no cut.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    def __init__(self, depth: int = 2, min_rows: int = 10, random_state: int | None = None):
        self.depth = depth
        self.min_rows = min_rows
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self.segments_ = self._grow(x, is_rare, ())
        cut_features = {feature for segment in self.segments_ for feature, _, _ in segment}
        if cut_features:
            self.features_ = sorted(cut_features)
        else:
            self.features_ = list(range(x.shape[1]))
        used = x[:, self.features_]
        overall, _ = _regression(used, is_rare, _UNTOUCHED, rng)
        self.estimators_ = []
        for segment in self.segments_:
            rows = _within(x, segment)
            groups = None if self._groups is None else np.asarray(self._groups)[rows]
            if self._is_large(is_rare[rows]):
                resampling = _best_resampling(used[rows], is_rare[rows], groups, rng)
                model, inflation = _regression(used[rows], is_rare[rows], resampling, rng)
                model.intercept_ -= inflation
                self.estimators_.append(model)
            else:
                self.estimators_.append(overall)
        if all(model is overall for model in self.estimators_):
            text = f"had no segment with {self.min_rows} rows of each class, so was one plain logistic regression"
            self.notes_.append(Note("no_segments", text))

    def _is_large(self, is_rare: Mask) -> bool:
        return bool(min(is_rare.sum(), (~is_rare).sum()) >= max(1, self.min_rows))

    def _grow(self, x: Matrix, is_rare: Mask, segment: Segment) -> list[Segment]:
        rows = _within(x, segment)
        if len(segment) >= self.depth or not self._is_large(is_rare[rows]):
            return [segment]
        gap, feature, cut = ks_split(x[rows], is_rare[rows])
        if gap == 0:
            return [segment]
        below = (*segment, (feature, cut, False))
        above = (*segment, (feature, cut, True))
        return self._grow(x, is_rare, below) + self._grow(x, is_rare, above)

    def _risk(self, x: Matrix) -> Floats:
        logits = np.empty(len(x))
        used = x[:, self.features_]
        for segment, model in zip(self.segments_, self.estimators_, strict=True):
            rows = _within(x, segment)
            if rows.any():
                logits[rows] = model.decision_function(used[rows])
        return expit(logits)


def _within(x: Matrix, segment: Segment) -> Mask:
    rows = np.ones(len(x), dtype=bool)
    for feature, cut, above in segment:
        rows &= (x[:, feature] > cut) == above
    return rows


def _regression(x: Matrix, is_rare: Mask, resampling: Resampling, rng: Random) -> tuple[Estimator, float]:
    """A model of the resampled rows, and by how much the resampling raised the log odds."""
    share, oversampling = resampling
    rare = np.flatnonzero(is_rare)
    common = np.flatnonzero(~is_rare)
    growth = max(1, share / (1 - share) * len(common) / len(rare))
    n_rare = round(len(rare) * growth**oversampling)
    n_common = round(len(common) / growth ** (1 - oversampling))
    repeated_rare = np.resize(rng.permutation(rare), n_rare)
    sampled_common = rng.permutation(common)[:n_common]
    rows = np.concatenate((repeated_rare, sampled_common))
    model = LogisticRegression(max_iter=1000).fit(x[rows], is_rare[rows])
    return model, logit(is_rare[rows].mean()) - logit(is_rare.mean())


def _best_resampling(x: Matrix, is_rare: Mask, groups: Floats | None, rng: Random) -> Resampling:
    resamplings = [_UNTOUCHED] + [
        (share, oversampling) for share, oversampling in _RESAMPLINGS if share > is_rare.mean()
    ]
    units = np.arange(len(x)) if groups is None else groups
    fewest_units = min(len(np.unique(units[is_rare])), len(np.unique(units[~is_rare])))
    if len(resamplings) == 1 or fewest_units < 2:
        return _UNTOUCHED
    flagged = np.zeros((len(resamplings), len(x)), dtype=bool)
    for train, test in inner_folds(is_rare, folds=3, seed=int(rng.integers(MAX_SEED)), groups=groups):
        if len(test) > 0 and 0 < is_rare[train].mean() < 1:  # groups can leave a fold empty or with one class
            for place, resampling in enumerate(resamplings):
                model, _ = _regression(x[train], is_rare[train], resampling, rng)
                flagged[place, test] = model.predict(x[test])
    f1 = 2 * (flagged & is_rare).sum(axis=1) / (flagged.sum(axis=1) + is_rare.sum())
    return resamplings[int(f1.argmax())]
