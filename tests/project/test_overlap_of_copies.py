"""Files that list a case several times match by chance far more often, yet their shared cases must be found."""

import numpy as np
import pandas as pd

from rarity_core.data.reading import from_frame
from rarity_core.project.other_data.overlap import same_rows


def cases(seed, digits):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"y": random.integers(0, 2, 200), "a": random.normal(size=200).round(digits)})
    return frame.loc[frame.index.repeat(random.integers(1, 4, 200))]


def shared(first, second):
    return len(same_rows(from_frame(first), from_frame(second), ("y", "y"), {"a": "a"}))


def test_shared_cases_are_found_among_copies():
    first = cases(0, 6)
    assert shared(first, pd.concat([first.loc[:59], cases(1, 6)])) == len(first.loc[:59])


def test_rounded_scores_that_match_by_chance_are_no_shared_cases():
    assert not any(shared(cases(seed, digits), cases(seed + 50, digits)) for seed in range(5) for digits in (1, 2))
