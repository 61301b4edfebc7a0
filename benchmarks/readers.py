"""The size and the coverage of a reader study's tests, and the power at the sample size for two AUCs."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Floats
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at
from rarity_core.inference.sample_size import size_for_two_aucs
from rarity_core.inference.tests.delong import auc_estimate, compare_scores

STUDIES = 400
_INTERVALS = Intervals()
_NORMAL = NormalDist()


@dataclass(frozen=True)
class RoeMetz:
    """Roe and Metz's (1997) model of ratings, with equal modalities. In each class the cases' variances add up to 1."""

    readers: int = 5
    cases: int = 50  # in each class
    shift: float = 1.5
    of_reader: float = 0.03  # and as much again for a reader in one modality
    of_case: tuple[float, float, float, float] = (0.3, 0.3, 0.2, 0.2)  # alone, with modality, with reader, and the rest
    missing: float = 0  # the share of readings

    @property
    def auc(self) -> float:
        return _NORMAL.cdf(self.shift / (2 + 4 * self.of_reader) ** 0.5)

    @property
    def sensitivity(self) -> float:
        """At a threshold of half the shift."""
        return _NORMAL.cdf(self.shift / 2 / (1 + 2 * self.of_reader) ** 0.5)

    def ratings(self, rng: np.random.Generator) -> Floats:
        """By modality, reader, class and case."""
        r, n = self.readers, self.cases
        shapes = ((1, r, 2, 1), (2, r, 2, 1), (1, 1, 2, n), (2, 1, 2, n), (1, r, 2, n), (2, r, 2, n))
        variances = (self.of_reader, self.of_reader, *self.of_case)
        ratings = np.zeros((2, r, 2, n)) + self.shift * np.arange(2)[:, None]
        for shape, variance in zip(shapes, variances, strict=True):
            ratings += rng.normal(0, variance**0.5, shape)
        return ratings

    def table(self, rng: np.random.Generator) -> pd.DataFrame:
        first, second = self.ratings(rng).reshape(2, -1)
        reader, case = np.divmod(np.arange(len(first)), 2 * self.cases)
        table = pd.DataFrame({"reader": reader, "case": case, "truth": case // self.cases, "a": first, "b": second})
        return table[rng.random(len(table)) >= self.missing]


def _read(table: pd.DataFrame, name: str, values: Floats, stands_alone: bool = False) -> Ranking:
    scores = Scores(
        name,
        values,
        table.truth.to_numpy() == 1,
        kept=np.ones(len(table), bool),
        groups=table.case.to_numpy(),
        readers=tuple(map(str, range(table.reader.max() + 1))),
        stands_alone=stands_alone,
    )
    return Ranking(scores.with_repeats(table.reader.to_numpy()))


def _one_study(model: RoeMetz, rng: np.random.Generator) -> list[bool]:
    table = model.table(rng)
    a, b = (_read(table, name, table[name].to_numpy()) for name in "ab")
    own = rng.normal(size=2 * model.cases)[table.case] + 2**0.5 * _NORMAL.inv_cdf(model.auc) * table.truth.to_numpy()
    fixed = [
        Ranking(
            Scores(each.name, each.scores.values, each.scores.labels, kept=each.scores.kept, groups=each.scores.groups)
        )
        for each in (a, b)
    ]
    pairs = ((a, b), (a, _read(table, "model", own, stands_alone=True)), tuple(fixed))
    auc = auc_estimate(a.sweep, _INTERVALS)
    row = a.sweep.row_at(model.shift / 2)
    share = estimates_at(a.sweep, row, Assumptions(), _INTERVALS, ("sensitivity",))["sensitivity"]
    return [
        *(compare_scores(pair, _INTERVALS)[0].p < 0.05 for pair in pairs),
        auc.low <= model.auc <= auc.high,
        share.low <= model.sensitivity <= share.high,
    ]


def power_at_size(auc: float, against: float, correlation: float, margin: float, studies: int) -> tuple[int, float]:
    """The size for 80% power at a prevalence of 30%, and how often a study of that size succeeds."""
    rng = np.random.default_rng(0)
    size = size_for_two_aucs(auc, against, correlation, 0.3, margin, power=0.8)
    labels = np.arange(size.total) < size.positives
    shifts = [2**0.5 * _NORMAL.inv_cdf(each) for each in (auc, against)]
    successes = 0
    for _ in range(studies):
        values = rng.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], size.total).T
        pair = tuple(
            Ranking(Scores(str(shift), each + shift * labels, labels, kept=np.ones(size.total, bool)))
            for each, shift in zip(values, shifts, strict=True)
        )
        successes += compare_scores(pair, _INTERVALS)[0].difference.low > -margin
    return size.total, successes / studies


def main() -> None:
    models = {
        "5 readers, 50 + 50 cases": RoeMetz(),
        "3 readers, 25 + 25 cases": RoeMetz(3, 25),
        "5 readers who differ little": RoeMetz(of_reader=0.0055),
        "5 readers, a high AUC": RoeMetz(shift=2.5, of_reader=0.056),
        "5 readers, 30% of readings missing": RoeMetz(missing=0.3),
    }
    for name, model in models.items():
        rng = np.random.default_rng(0)
        rates = np.mean([_one_study(model, rng) for _ in range(STUDIES)], axis=0)
        print(f"| {name} | {model.auc:.2f} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)
    for plan in ((0.85, 0.8, 0.5, 0.0), (0.9, 0.8, 0.3, 0.0), (0.85, 0.85, 0.6, 0.05), (0.8, 0.75, 0.0, 0.05)):
        total, power = power_at_size(*plan, STUDIES)
        print(f"| {' | '.join(map(str, plan))} | {total} | {power:.1%} |", flush=True)
