import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import EditedNearestNeighbours, OneSidedSelection, TomekLinks

from rarity_core.estimators.sampling.cleaning import QuickEditedNeighbours, QuickOneSidedSelection, QuickTomekLinks


@pytest.mark.parametrize("seed", range(24))
def test_the_same_rows_are_kept_as_by_the_library(seed):
    """With ties and copies, either class rare, few and many columns, and after SMOTE."""
    rng = np.random.default_rng(seed)
    y = (rng.random(2600 if seed % 8 == 0 else 300) < (0.1, 0.85)[seed % 5 == 1]).astype(int)
    x = (rng.normal(size=(len(y), (3, 2, 20)[seed % 3])) + y[:, None]).round((5, 0, 1, 5)[seed % 4])
    pairs = [(QuickOneSidedSelection, OneSidedSelection, {"n_seeds_S": 1 + seed % 3, "random_state": seed})]
    if seed % 2 == 0:
        x, y, pairs = *SMOTE(random_state=0).fit_resample(x, y), []
    for classes in ("auto", "all"):
        pairs.append((QuickTomekLinks, TomekLinks, {"sampling_strategy": classes}))
        for vote in ("mode", "all"):
            options = {"sampling_strategy": classes, "kind_sel": vote, "n_neighbors": 1 + seed % 5}
            pairs.append((QuickEditedNeighbours, EditedNearestNeighbours, options))
    for *kinds, options in pairs:
        ours, theirs = (kind(**options) for kind in kinds)
        assert np.array_equal(ours.fit_resample(x, y)[0], theirs.fit_resample(x, y)[0]), (kinds, options)
        assert np.array_equal(ours.sample_indices_, theirs.sample_indices_)
