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
        self.two_valued = np.flatnonzero(((x == x.min(axis=0)) | (x == x.max(axis=0))).all(axis=0))
        self.errors: int | None = None

    def step(self, weights: Floats, credit: Floats) -> Step:
        self.errors = int((credit == 0).sum())
        return super().step(weights, credit)

    def sample(self, weights: Floats, rng: Random) -> Sample:
        if self.errors is None:
            return super().sample(weights, rng)
        hard, (common, rare) = np.argsort(-weights, kind="stable")[: self.errors], np.bincount(self.y)
        common_seeds = hard[self.y[hard] == 0][: common // rare]
        rare_seeds = hard[self.y[hard] == 1][: common * len(common_seeds) // rare]
        spawned = [self._spawn(seeds, weights, rng) for seeds in (common_seeds, rare_seeds) if len(seeds)]
        x, y, weights = map(np.concatenate, zip((self.x, self.y, weights), *spawned, strict=True))
        return x, y, weights / (2 * np.bincount(y, weights)[y])

    def _spawn(self, seeds: Target, weights: Floats, rng: Random) -> Sample:
        label = self.y[seeds[0]]
        kin = self.x[self.y == label]
        each = min(len(kin), max(1, self.max_rows // len(seeds)))
        if each < len(kin):
            self.notes.append(Note("rows_capped", "reached its limit on new rows, so fewer shared the same weight,"))
        count = each * len(seeds)
        x = rng.normal(kin.mean(axis=0), kin.std(axis=0), (count, kin.shape[1]))
        x[:, self.two_valued] = kin[rng.integers(len(kin), size=(count, len(self.two_valued))), self.two_valued]
        return x, np.full(count, label), np.repeat(weights[seeds] / each, each)


class DataBoostIM(TwoClassBooster, RiskClassifier):
    """AdaBoost.M1 in which the hard rows of both classes spawn new ones. Depth-3 trees by default.

    Choices made here: a class gets about `max_rows` new rows a round at most, and a two-valued column is nominal.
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
