"""The one feature selector, and those of its measures that train a model."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale
from sklearn.utils import ClassifierTags
from sklearn.utils.validation import check_is_fitted

from rarity_core.estimators.shared import feature_measures
from rarity_core.estimators.shared.base import (
    SCIKIT_LEARN,
    Estimator,
    Mask,
    Matrix,
    Random,
    check_choice,
    generator,
    two_classes,
)
from rarity_core.estimators.shared.tuning import inner_folds, scores_of
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.messages import MAX_SEED, Note

Folds = list[tuple[Rows, Rows]]

MEASURES = (
    "correlation",
    "chi2",
    "odds_ratio",
    "info_gain",
    "relief",
    "signed",
    "fast",
    "dbfs",
    "decomposition",
    "hellinger",
    "wrapper",
    "embedded",
)
RELIEF_ROWS = 2000
SHORTLIST = 20
_PICKED = 2  # added to the score of a column that a search picked, since the others score at most 1


class TopFeatures(SelectorMixin, BaseEstimator):
    """Keeps the columns that score highest on a measure.

    A constant column, and one of the two one-hot columns of a two-level category, add nothing: they get the score
    of no information, are kept last, and do not count towards the half that is kept by default.

    Parameters
    ----------
    measure : str, default="correlation"
        One of "correlation", "chi2", "odds_ratio", "info_gain", "relief", "signed", "fast", "dbfs", "decomposition",
        "hellinger", "wrapper" and "embedded".
    features : int or None, default=None
        How many columns to keep. None keeps half of them, at least one and at most ten.
    bins : int, default=10
        The bins for each column, for "info_gain", "fast" and "hellinger".
    neighbours : int, default=10
        The nearest rows of each class that "relief" compares a row with.
    share : float or None, default=None
        The share of its places that "signed" gives to signs of the rare class. None tunes it on three inner folds.
    estimator : classifier or None, default=None
        Judges the candidates of "wrapper", and the shares that "signed" tries. None is logistic regression.
    random_state : int or None, default=None
        Seeds the inner folds, the rows that "relief" samples, and the models of "decomposition" and "embedded".

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Each column's score. For "wrapper", "signed" and "embedded", only the order of the scores has a meaning.
    support_ : ndarray of bool of shape (n_features,)
        Which columns are kept.
    classes_ : ndarray of shape (2,)
        The class labels.
    notes_ : list of Note
        What a user should know of this fit.
    """

    classes_: Any
    rare_: int

    def __init__(
        self,
        measure: str = "correlation",
        features: int | None = None,
        *,
        bins: int = 10,
        neighbours: int = 10,
        share: float | None = None,
        estimator: Estimator = None,
        random_state: int | None = None,
    ):
        self.measure = measure
        self.features = features
        self.bins = bins
        self.neighbours = neighbours
        self.share = share
        self.estimator = estimator
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`groups` keep rows together in any inner folds."""
        self._check_settings()
        X, y = two_classes(self, X, y)
        is_rare = y == self.classes_[self.rare_]
        useful = _useful(X, is_rare)
        n_useful = int(useful.sum())
        keep = self.features
        if keep is None:
            keep = min(max(n_useful // 2, 1), 10)
        self.notes_: list[Note] = []
        if keep >= n_useful:
            self.notes_.append(Note("nothing_dropped", "kept every feature that varies"))

        no_information = 0.5 if self.measure == "fast" else 0.0
        self.scores_ = np.full(len(useful), no_information)
        if n_useful > 0:
            rng = generator(self.random_state)
            self.scores_[useful] = self._scores(X[:, useful], is_rare, keep=min(keep, n_useful), rng=rng, groups=groups)
        best_first = np.lexsort((-self.scores_, ~useful))
        self.support_ = np.isin(np.arange(len(useful)), best_first[:keep])
        return self

    def _check_settings(self) -> None:
        check_choice("measure", self.measure, MEASURES)
        if self.features is not None:
            _check_whole_number("features", self.features, least=1)
        _check_whole_number("bins", self.bins, least=2)
        _check_whole_number("neighbours", self.neighbours, least=1)
        if self.share is not None and not 0 <= self.share <= 1:
            raise ValueError(f"share must be from 0 to 1, not {self.share!r}.")

    def _scores(self, x: Matrix, is_rare: Mask, keep: int, rng: Random, groups: Any) -> Floats:
        seed = int(rng.integers(MAX_SEED))
        judge = LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator
        match self.measure:
            case "correlation":
                return np.abs(feature_measures.correlation(x, is_rare))
            case "info_gain" | "fast" | "hellinger":
                return getattr(feature_measures, self.measure)(x, is_rare, self.bins)
            case "relief":
                if len(x) > RELIEF_ROWS:
                    self.notes_.append(Note("rows_sampled", f"weighed the features on {RELIEF_ROWS:,} random rows"))
                probes = rng.permutation(len(x))[:RELIEF_ROWS]
                return feature_measures.relief(x, is_rare, self.neighbours, probes)
            case "decomposition":
                return feature_measures.decomposition(x, is_rare, seed)
            case "embedded":
                return _lasso(x, is_rare, seed)
            case "signed":
                signed = feature_measures.correlation(x, is_rare)
                if self.share is None:
                    folds = inner_folds(is_rare, folds=3, seed=seed, groups=groups)
                    highest = _tuned_split(judge, x, is_rare, keep=keep, folds=folds)
                else:
                    highest = round(self.share * keep)
                return np.abs(signed) + _PICKED * _both_ends(signed, highest, keep)
            case "wrapper":
                shortlist = max(SHORTLIST, 2 * keep)
                if x.shape[1] > shortlist and keep > 1:
                    self.notes_.append(
                        Note("shortlisted", f"searched only the {shortlist} columns that did best alone")
                    )
                folds = inner_folds(is_rare, folds=3, seed=seed, groups=groups)
                return _forward(judge, x, is_rare, keep=keep, shortlist=shortlist, folds=folds)
        return getattr(feature_measures, self.measure)(x, is_rare)

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


def _check_whole_number(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def _useful(x: Matrix, is_rare: Mask) -> Mask:
    """Columns that vary. Of two adjacent indicators that mirror each other, the one that marks the rare class."""
    useful = np.ptp(x, axis=0) > 0
    is_one = x == 1
    is_indicator = (is_one | (x == 0)).all(axis=0)
    mirrors_next = is_indicator[:-1] & is_indicator[1:] & (is_one[:, :-1] != is_one[:, 1:]).all(axis=0)
    for first in np.flatnonzero(mirrors_next):
        if not useful[first]:
            continue
        if x[is_rare, first].mean() >= x[~is_rare, first].mean():
            useful[first + 1] = False
        else:
            useful[first] = False
    return useful


def _lasso(x: Matrix, is_rare: Mask, seed: int) -> Floats:
    model = LogisticRegression(C=0.1, solver="liblinear", class_weight="balanced", random_state=seed)
    if SCIKIT_LEARN < (1, 8):  # it would ignore `l1_ratio`
        model.set_params(penalty="l1")
    else:
        model.set_params(l1_ratio=1)
    sizes = np.abs(model.fit(scale(x), is_rare).coef_[0])
    return np.where(sizes > 0, _PICKED + sizes, np.abs(feature_measures.correlation(x, is_rare)))


def _both_ends(signed: Floats, highest: int, keep: int) -> Mask:
    """Marks `keep` columns: so many of the `highest` correlations, and the lowest for the rest."""
    places = np.argsort(np.argsort(-signed, kind="stable"))
    return (places < highest) | (places >= len(signed) - (keep - highest))


def _tuned_split(judge: Estimator, x: Matrix, is_rare: Mask, keep: int, folds: Folds) -> int:
    """How many of the kept columns should be signs of the rare class."""
    rankings = [feature_measures.correlation(x[train], is_rare[train]) for train, _ in folds]

    def best_f1(highest: int) -> float:
        held_out = np.empty(len(x))
        for (train, test), signed in zip(folds, rankings, strict=True):
            kept = x[:, _both_ends(signed, highest, keep)]
            held_out[test] = scores_of(clone(judge).fit(kept[train], is_rare[train]), kept[test])
        # At a learner's own threshold, a rare class's F1 is often 0 for every share.
        precision, recall, _ = precision_recall_curve(is_rare, held_out)
        return np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12))

    # Of equally good splits, the one nearest to what the strongest correlations would give comes first.
    signed = feature_measures.correlation(x, is_rare)
    natural = np.sum(signed[np.argsort(-np.abs(signed))[:keep]] > 0)
    splits = {round(tenths * keep / 10) for tenths in range(11)}
    nearest_first = sorted(splits, key=lambda split: abs(split - natural))
    return max(nearest_first, key=best_f1)


def _forward(judge: Estimator, x: Matrix, is_rare: Mask, keep: int, shortlist: int, folds: Folds) -> Floats:
    """SequentialFeatureSelector's search, with the order of entry that it does not record.

    Columns that were left out follow, by their AUC when last tried.
    """
    scores = np.zeros(x.shape[1])
    waiting = list(range(x.shape[1]))
    chosen: list[int] = []
    for places_left in range(keep, 0, -1):
        for column in waiting:
            tried = x[:, [*chosen, column]]
            aucs = cross_val_score(judge, tried, is_rare, scoring="roc_auc", cv=folds, error_score=0)
            scores[column] = np.nan_to_num(aucs, nan=0.5).mean()
        best, *waiting = sorted(waiting, key=lambda column: -scores[column])[:shortlist]
        chosen.append(best)
        scores[best] = _PICKED + places_left
    return scores
