"""How often the intervals of the largest gap between subgroups, and of their ratio, hold the truth.

The plain interval beside it is Newcombe's for the two subgroups that happened to lie farthest apart.
"""

import math
import sys
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtr

from rarity_core.data.design.units import Units, sums_by
from rarity_core.evaluation.sweep import Counts
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.gaps import Gap, Rate, gap_of, rates_of

DESIGNS = ("rows", "weights", "patients in one subgroup", "patients in several")
RATES = {"0.7 in all": (0.7, 0.7), "0.01 in all": (0.01, 0.01), "0.5 to 0.8": (0.5, 0.8)}
SIZES = (15, 60, 400)  # the subgroups' units, in turn
_ROWS_OF_A_PATIENT = 3
_WITHIN_A_PATIENT = 0.6  # the correlation of the scores


def study(design: str, truth: np.ndarray, rng: np.random.Generator) -> tuple[Gap, dict[str, Rate]]:
    """Of positives alone, whose true sensitivities are `truth`."""
    places = np.repeat(np.arange(len(truth)), np.resize(SIZES, len(truth)))
    groups = weights = None
    noise = rng.normal(size=len(places))
    if design == "weights":
        weights = rng.choice([1.0, 2.0, 10.0], len(places), p=[0.6, 0.3, 0.1])
    elif design != "rows":
        groups = np.repeat(np.arange(len(places)), _ROWS_OF_A_PATIENT)
        places = places[groups] if design == "patients in one subgroup" else rng.permutation(places[groups])
        own = rng.normal(size=len(groups))
        noise = math.sqrt(_WITHIN_A_PATIENT) * noise[groups] + math.sqrt(1 - _WITHIN_A_PATIENT) * own
    cells = np.where(ndtr(noise) < truth[places], 0, 2)

    def units(rows: np.ndarray) -> Units:
        own_weights, own_groups = (None if each is None else each[rows] for each in (weights, groups))
        return Units(np.ones(rows.sum(), dtype=bool), None, own_weights, own_groups)

    rates = {}
    for place in range(len(truth)):
        its, its_cells = units(places == place), cells[places == place]
        rates[str(place)] = rates_of(Counts(*sums_by(its_cells, its.mass, 4)), its, its_cells, Intervals())[
            "sensitivity"
        ]
    return gap_of("sensitivity", rates, units(places >= 0), places, cells, 0.95), rates


def _plain_holds(gap: Gap, rates: dict[str, Rate], truth: float) -> bool:
    if gap.lowest is None or gap.highest is None:
        return True
    low, high = rates[gap.lowest].estimate, rates[gap.highest].estimate
    down = math.hypot(high.value - high.low, low.high - low.value)
    up = math.hypot(high.high - high.value, low.value - low.low)
    return gap.difference.value - down <= truth <= gap.difference.value + up


def coverage(design: str, subgroups: int, ends: tuple[float, float], studies: int) -> dict[str, float]:
    rng = np.random.default_rng(0)
    truth = np.linspace(*ends, subgroups)
    difference, ratio = ends[1] - ends[0], ends[0] / ends[1]
    held = []
    for _ in range(studies):
        gap, rates = study(design, truth, rng)
        has_ratio = not gap.ratio.is_defined or gap.ratio.low <= ratio <= gap.ratio.high
        held.append(
            (gap.difference.low <= difference <= gap.difference.high, has_ratio, _plain_holds(gap, rates, difference))
        )
    return dict(zip(("gap", "ratio", "plain"), np.mean(held, axis=0).tolist(), strict=True))


def rows(studies: int) -> Iterator[dict[str, object]]:
    for design, subgroups, name in product(DESIGNS, (2, 12), RATES):
        yield {
            "design": design,
            "subgroups": subgroups,
            "rates": name,
            **coverage(design, subgroups, RATES[name], studies),
        }


if __name__ == "__main__":
    print(pd.DataFrame(rows(int(sys.argv[1]) if sys.argv[1:] else 400)).round(3).to_string(index=False))
