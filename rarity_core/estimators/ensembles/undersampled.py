"""Ensembles whose members each see every rare row and as many common ones."""

from abc import ABC, abstractmethod

import numpy as np
from sklearn.ensemble import AdaBoostClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils import _safe_indexing

from rarity_core.estimators.shared.base import (
    Estimator,
    FitError,
    MarginClassifier,
    Mask,
    Matrix,
    PassesRowsOn,
    Random,
    RiskClassifier,
    seeded,
)
from rarity_core.evaluation.sweep import Floats, Rows
from rarity_core.messages import Note


class _Undersampled(ABC):
    """`samples_` holds each member's training rows, and `pools_` the common rows that it drew from."""

    members: int

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.members < 1:
            raise ValueError("members must be at least 1.")
        rare, pool = np.flatnonzero(is_rare), np.flatnonzero(~is_rare)
        self.estimators_: list[Estimator] = []
        self.samples_: list[Rows] = []
        self.pools_: list[Rows] = []
        for _ in range(self.members):
            self.pools_.append(pool)
            self.samples_.append(np.concatenate((rare, rng.choice(pool, len(rare), replace=False))))
            pool = self._add_member(x, is_rare, self.samples_[-1], pool, rng)

    @abstractmethod
    def _add_member(self, x: Matrix, is_rare: Mask, sample: Rows, pool: Rows, rng: Random) -> Rows:
        """Fit one member on the sample, and return the pool for the next."""


class UndersampledEnsemble(_Undersampled, PassesRowsOn, MarginClassifier):
    """The mean margin of learners fitted to independent balanced draws. Around an SVM, Kang and Cho's EUS SVMs."""

    def __init__(self, estimator: Estimator, members: int = 10, random_state: int | None = None):
        self.estimator = estimator
        self.members = members
        self.random_state = random_state

    def _add_member(self, x: Matrix, is_rare: Mask, sample: Rows, pool: Rows, rng: Random) -> Rows:
        self.estimators_.append(seeded(self.estimator, rng).fit(_safe_indexing(x, sample), is_rare[sample]))
        return pool

    def _margin(self, x: Matrix) -> Floats:
        if hasattr(self.estimators_[0], "decision_function"):
            return np.mean([member.decision_function(x) for member in self.estimators_], axis=0)
        return np.mean([member.predict_proba(x)[:, 1] for member in self.estimators_], axis=0) - 0.5


class BalanceCascade(_Undersampled, MarginClassifier):
    """Stages of boosted stumps, each of which drops the easiest common rows from the pool (Liu, Wu and Zhou 2009).

    The pool is cut by rank, so that ties cannot empty it. `thresholds_` holds the votes at which each stage cut it,
    or 0 if the stage dropped nothing. They play no part in a decision: a row is called rare when it wins more than half
    of the summed weights of all the stumps.
    """

    def __init__(self, members: int = 4, rounds: int = 10, random_state: int | None = None):
        self.members = members
        self.rounds = rounds
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        if self.members < 2:
            raise ValueError("A cascade needs at least 2 members.")
        self.thresholds_: list[float] = []
        super()._fit(x, is_rare, rng)
        if not self.estimators_:
            raise FitError("No feature separated the classes at all, so boosting could not start.")
        if len(self.estimators_) < self.members:
            self.notes_.append(Note("stage_skipped", "skipped a stage whose rows no feature could separate"))

    def _add_member(self, x: Matrix, is_rare: Mask, sample: Rows, pool: Rows, rng: Random) -> Rows:
        stage = seeded(AdaBoostClassifier(n_estimators=self.rounds), rng)
        try:
            self.estimators_.append(stage.fit(x[sample], is_rare[sample]))
        except ValueError as error:
            if "worse than random" not in str(error):
                raise
            return pool
        share = (is_rare.sum() / (~is_rare).sum()) ** (1 / (self.members - 1))
        kept, votes = max(1, round(len(pool) * share)), _votes(stage, x[pool])
        order = np.lexsort((rng.random(len(pool)), -votes))
        self.thresholds_.append(votes[order[kept - 1 : kept + 1]].mean() if kept < len(pool) else 0.0)
        return pool[order[: max(kept, is_rare.sum())]]

    def _margin(self, x: Matrix) -> Floats:
        return np.sum([_votes(stage, x) for stage in self.estimators_], axis=0)


def _votes(stage: Estimator, x: Matrix) -> Floats:
    """The sum of alpha * h(x). scikit-learn doubles both alpha and h, and divides by the total weight."""
    return stage.decision_function(x) * stage.estimator_weights_.sum() / 4


class ConstraintProjectionEnsemble(_Undersampled, RiskClassifier):
    """Each member learns in its own projection, which draws pairs of one class together and pushes mixed pairs apart.

    In the style of Guo, Zhou and Wu (2019), with the projection of Zhang et al. (2008), on standardised features.
    """

    def __init__(self, estimator: Estimator, members: int = 20, pairs: int = 200, random_state: int | None = None):
        self.estimator = estimator
        self.members = members
        self.pairs = pairs
        self.random_state = random_state

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self.scaler_ = StandardScaler().fit(x)
        self.projections_: list[Matrix] = []
        super()._fit(self.scaler_.transform(x), is_rare, rng)

    def _add_member(self, x: Matrix, is_rare: Mask, sample: Rows, pool: Rows, rng: Random) -> Rows:
        rare = x[is_rare]
        projection = _projection(np.stack((rare, x[rng.choice(pool, len(rare), replace=False)])), self.pairs, rng)
        self.projections_.append(projection)
        self.estimators_.append(seeded(self.estimator, rng).fit(x[sample] @ projection, is_rare[sample]))
        return pool

    def _risk(self, x: Matrix) -> Floats:
        x, members = self.scaler_.transform(x), zip(self.estimators_, self.projections_, strict=True)
        return np.mean([member.predict_proba(x @ projection)[:, 1] for member, projection in members], axis=0)


def _projection(classes: Matrix, pairs: int, rng: Random) -> Matrix:
    """From two equally large classes, stacked: the directions in which mixed pairs differ most, best first."""
    size = classes.shape[1]
    side, first = rng.integers(2, size=pairs), rng.integers(size, size=pairs)
    another = (first + rng.integers(1, max(size, 2), size=pairs)) % size
    must = classes[side, first] - classes[side, another]
    cannot = classes[side, first] - classes[1 - side, rng.integers(size, size=pairs)]
    apart, together = cannot.T @ cannot, must.T @ must
    balance = np.trace(apart) / np.trace(together) if must.any() else 0
    values, vectors = np.linalg.eigh(apart - balance * together)
    # Directions in which nothing varies have eigenvalues of rounding error, with either sign.
    kept = max(1, np.sum(values > 1e-10 * np.trace(apart)))
    return vectors[:, ::-1][:, :kept]
