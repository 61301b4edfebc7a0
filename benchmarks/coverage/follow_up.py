"""Studies with follow-up time, against the truth in a large cohort that nobody leaves."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.evaluation.analysis import Analysis, analyse
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.follow_up.concordance import concordance_of
from rarity_core.inference.follow_up.incidence import sides_of
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.intervals.table import estimates_at
from rarity_core.inference.score_pairs import pairs_of
from rarity_core.inference.tests.delong import auc_estimate
from rarity_core.inference.thresholds.optimism import Choice, expected_estimates, optimism_of
from rarity_core.messages import InputError

_ROLES = Roles("status", ("a", "b"), "1", time="time", horizon=1.0, censored="0")
_KEYS = ("sensitivity", "specificity", "ppv", "npv", "youden")
_THRESHOLD = 0.5
_INTERVALS = Intervals()


@dataclass(frozen=True)
class Study:
    """Times are exponential, with these rates. That of the event is for a score of 0."""

    rows: int
    event: float
    effect: float  # of the first score, on the logarithm of the event's rate
    censoring: float
    competing: float = 1e-9

    def draw(self, rng: np.random.Generator, rows: int, censoring: float) -> Analysis:
        first, noise = rng.normal(size=(2, rows))
        rates = [np.full(rows, censoring), self.event * np.exp(self.effect * first), np.full(rows, self.competing)]
        times = rng.exponential(1 / np.array(rates))
        status = times.argmin(axis=0)
        status[times.min(axis=0) > 2] = 0
        columns = {"time": times.min(axis=0).clip(max=2), "status": status, "a": first, "b": 0.7 * (first + noise)}
        return analyse(from_frame(pd.DataFrame(columns)), _ROLES)


STUDIES = (
    Study(100, 0.3, 1, 0.5),
    Study(300, 0.3, 1, 0.3),
    Study(300, 0.3, 1, 1.5),
    Study(300, 0.2, 2, 0.7, competing=0.3),
    Study(1_000, 0.03, 1, 0.7, competing=0.1),
)


def _fixed_figures(analysis: Analysis) -> Iterator[tuple[str, Estimate]]:
    ranking = analysis.rankings[0]
    sweep = ranking.sweep
    yield "AUC", auc_estimate(sweep, _INTERVALS)
    yield "Uno's concordance", concordance_of(ranking.scores, _INTERVALS)
    (pair,) = pairs_of(analysis, [None, None], (), _INTERVALS)
    assert pair.concordance
    yield "Difference in AUC", pair.difference
    yield "Difference in concordance", pair.concordance.estimate
    yield "Risk of the flagged", sides_of(ranking.scores, _THRESHOLD, _INTERVALS)[0].risk
    yield from estimates_at(sweep, sweep.row_at(_THRESHOLD), Assumptions(), _INTERVALS, _KEYS).items()


def _expected_figures(analysis: Analysis, whole: Analysis) -> Iterator[tuple[str, Estimate, float]]:
    """At the threshold with the highest Youden's J, with what that threshold does in the large cohort."""
    ranking, truth = analysis.rankings[0], whole.rankings[0].sweep
    choice = Choice(Criterion(), Assumptions())
    row = int(ranking.optima(*choice)[0])
    optimism = optimism_of(ranking.sweep, row, choice, None, _INTERVALS)
    counts = truth.counts(truth.row_at(ranking.sweep.threshold(row)))
    for key, estimate in expected_estimates(ranking.sweep, row, optimism, Assumptions(), _INTERVALS, _KEYS).items():
        yield f"expected {key}", estimate, float(METRICS[key](counts, Assumptions()))


def main(runs: int = 500) -> None:
    rng = np.random.default_rng(26)
    held: dict[str, dict[Study, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for study in STUDIES:
        whole = study.draw(rng, 200_000, censoring=1e-9)
        truths = {name: estimate.value for name, estimate in _fixed_figures(whole)}
        for _ in range(runs):
            with suppress(InputError):  # a refusal gives no interval
                analysis = study.draw(rng, study.rows, study.censoring)
                figures = [(name, estimate, truths[name]) for name, estimate in _fixed_figures(analysis)]
                for name, estimate, truth in (*figures, *_expected_figures(analysis, whole)):
                    held[name][study].append(estimate.low <= truth <= estimate.high)
    print(*STUDIES, sep="\n")
    for name, by_study in held.items():
        shares = [np.mean(each) for each in by_study.values()]
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} | {np.mean(shares):.1%} |")
