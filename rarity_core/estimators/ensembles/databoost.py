"""DataBoost-IM: boosting in which the hard rows give rise to new ones."""

import numpy as np

from rarity_core.estimators.shared.base import Estimator, Matrix, Random, RiskClassifier, Target
from rarity_core.estimators.shared.boosting_loop import BoostingRule, Sample, Step, TwoClassBooster
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note


class DataBoostRule(BoostingRule):
    def __init__(self, x: Matrix, y: Target, max_rows: int):
        super().__init__(x, y)
        self.max_rows = max_rows
        is_extreme = (x == x.min(axis=0)) | (x == x.max(axis=0))
        self.two_valued = np.flatnonzero(is_extreme.all(axis=0))
        self.errors: int | None = None

    def step(self, weights: Floats, credit: Floats) -> Step:
        self.errors = int((credit == 0).sum())
        return super().step(weights, credit)

    def sample(self, weights: Floats, rng: Random) -> Sample:
        if self.errors is None:
            return super().sample(weights, rng)
        hard = np.argsort(-weights, kind="stable")[: self.errors]
        n_common, n_rare = np.bincount(self.y)
        common_seeds = hard[self.y[hard] == 0][: n_common // n_rare]
        rare_seeds = hard[self.y[hard] == 1][: n_common * len(common_seeds) // n_rare]
        parts = [(self.x, self.y, weights)]
        for seeds in (common_seeds, rare_seeds):
            if len(seeds):
                parts.append(self._spawn(seeds, weights, rng))
        x, y, weights = map(np.concatenate, zip(*parts, strict=True))
        class_totals = np.bincount(y, weights=weights)
        return x, y, weights / (2 * class_totals[y])

    def _spawn(self, seeds: Target, weights: Floats, rng: Random) -> Sample:
        """New rows like those of the seeds' class. Each seed's new rows share its weight."""
        label = self.y[seeds[0]]
        class_rows = self.x[self.y == label]
        per_seed = min(len(class_rows), max(1, self.max_rows // len(seeds)))
        if per_seed < len(class_rows):
            self.notes.append(Note("rows_capped", "reached its limit on new rows, so fewer shared the same weight,"))
        count = per_seed * len(seeds)
        x = rng.normal(class_rows.mean(axis=0), class_rows.std(axis=0), size=(count, class_rows.shape[1]))
        donors = rng.integers(len(class_rows), size=(count, len(self.two_valued)))
        x[:, self.two_valued] = class_rows[donors, self.two_valued]
        return x, np.full(count, label), np.repeat(weights[seeds] / per_seed, per_seed)


class DataBoostIM(TwoClassBooster, RiskClassifier):
    """AdaBoost.M1 in which the hard rows of both classes spawn new ones.

    Choices made here: a class gets about `max_rows` new rows a round at most, and a two-valued column is nominal.

    Parameters
    ----------
    estimator : classifier or None, default=None
        The learner of each round, whose `fit` must take `sample_weight`. None is a tree of depth 3.
    rounds : int, default=10
        The most members. Boosting stops early at one that makes no error or is no better than chance.
    max_rows : int, default=10000
        The most new rows of one class in a round, except that each hard row that is chosen spawns at least one.
    random_state : int, RandomState instance or None, default=None
        Seeds the new rows and the members.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The class labels.
    rare_ : int
        The smaller class's place in `classes_`.
    committee_ : Committee
        The fitted `members`, and the `strengths` of their votes for the common class and for the rare one.
    notes_ : list of Note
        What a user should know about this fit.
    """

    def __init__(
        self, estimator: Estimator = None, rounds: int = 10, max_rows: int = 10_000, random_state: int | None = None
    ):
        self.estimator = estimator
        self.rounds = rounds
        self.max_rows = max_rows
        self.random_state = random_state

    def _rule(self, x: Matrix, y: Target) -> BoostingRule:
        return DataBoostRule(x, y, self.max_rows)
