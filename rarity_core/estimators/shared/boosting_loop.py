"""The one boosting loop, the rule that each variant overrides, and the base of the boosting classifiers.

Classes are numbered from 0. In the rules for two classes, 1 is the rare one. A booster's `estimator` is any classifier
that takes `sample_weight`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from rarity_core.estimators.shared.base import Estimator, Mask, Matrix, Random, Target, seeded
from rarity_core.evaluation.sweep import Floats
from rarity_core.messages import Note

Sample = tuple[Matrix, Target, Floats]  # rows, their classes and their weights
Step = tuple[Floats, Floats]  # the strength of a member's vote for each class, and a factor for each row's weight
TINY = 1e-10


def vote_strength(right: Any, wrong: Any) -> Floats:
    return np.asarray(0.5 * np.log((right + TINY) / (wrong + TINY)))


def _outputs(member: Estimator, x: Matrix, classes: int, soft: bool) -> Matrix:
    """What the member gives to each class: its probability if `soft`, or else 1 for the class that it predicts."""
    if soft:
        return member.predict_proba(x)
    return np.eye(classes)[member.predict(x)]


class BoostingRule:
    """AdaBoost.M1. A variant overrides the first weights, the sample that a member sees, or the step after it."""

    soft = False  # whether members vote with their probabilities
    redraws = False  # whether a member that is no better than chance is only discarded, and boosting goes on

    def __init__(self, x: Matrix, y: Target):
        self.x = x
        self.y = y
        self.classes = int(y.max()) + 1
        self.notes: list[Note] = []

    def start(self) -> Floats:
        return np.ones(len(self.y))

    def sample(self, weights: Floats, rng: Random) -> Sample:
        return self.x, self.y, weights

    def step(self, weights: Floats, credit: Floats) -> Step:
        """`credit` is what the member gave to each row's true class: 0 or 1, unless the rule is soft."""
        alpha = vote_strength(right=weights @ credit, wrong=weights @ (1 - credit))
        return np.full(self.classes, alpha), np.exp(alpha * (1 - 2 * credit))


@dataclass(frozen=True, eq=False)
class Committee:
    members: list[Estimator]
    strengths: Matrix  # members by classes
    soft: bool

    def votes(self, x: Matrix) -> Matrix:
        total = np.zeros((len(x), self.strengths.shape[1]))
        for member, strengths in zip(self.members, self.strengths, strict=True):
            total += _outputs(member, x, len(strengths), self.soft) * strengths
        return total

    def shares(self, x: Matrix) -> Matrix:
        votes = self.votes(x) + TINY
        return votes / votes.sum(axis=1, keepdims=True)


def boost(rule: BoostingRule, learner: Estimator, rounds: int, rng: Random) -> Committee:
    """Stops early at a member that makes no error or is no better than chance, and says so in the rule's notes."""
    if rounds < 1:
        raise ValueError(f"rounds must be at least 1, not {rounds}.")
    members: list[Estimator] = []
    strengths = []
    weights = rule.start()
    rows = np.arange(len(rule.y))
    for rounds_left in reversed(range(rounds)):
        weights = weights / weights.sum()
        x, y, shares = rule.sample(weights, rng)
        # A mean weight of 1 leaves a penalised learner as strongly penalised as it is unboosted.
        member = seeded(learner, rng).fit(x, y, sample_weight=shares * len(y))
        credit = _outputs(member, rule.x, rule.classes, rule.soft)[rows, rule.y]
        strength, factors = rule.step(weights, credit)
        if strength.min() < -TINY or strength.max() < TINY:
            if rule.redraws and (members or rounds_left > 0):
                continue
            if not members:
                rule.notes.append(Note("not_boosted", "kept one unboosted member, which was wrong half the time"))
                return Committee([member], np.ones((1, rule.classes)), rule.soft)
            rule.notes.append(Note("stopped_early", "stopped early, at a round that was no better than chance,"))
            break
        members.append(member)
        strengths.append(strength.clip(0))
        if rounds_left > 0 and credit.min() == 1:
            rule.notes.append(Note("stopped_perfect", "stopped early, at a round that made no training error,"))
            break
        weights = weights * factors
    return Committee(members, np.array(strengths), rule.soft)


class Booster:
    estimator: Estimator
    rounds: int
    _depth = 3  # of the trees, when no estimator is given

    def _learner(self) -> Estimator:
        if self.estimator is None:
            return DecisionTreeClassifier(max_depth=self._depth)
        return self.estimator

    def _boost(self, rule: BoostingRule, rng: Random) -> None:
        self.committee_ = boost(rule, self._learner(), self.rounds, rng)
        self.notes_ = list(dict.fromkeys(rule.notes))


class TwoClassBooster(Booster, ABC):
    @abstractmethod
    def _rule(self, x: Matrix, y: Target) -> BoostingRule: ...

    def _fit(self, x: Matrix, is_rare: Mask, rng: Random) -> None:
        self._boost(self._rule(x, is_rare.astype(np.int64)), rng)

    def _margin(self, x: Matrix) -> Floats:
        votes = self.committee_.votes(x)
        return votes[:, 1] - votes[:, 0]

    def _risk(self, x: Matrix) -> Floats:
        return self.committee_.shares(x)[:, 1]
