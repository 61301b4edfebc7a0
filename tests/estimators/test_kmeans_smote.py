"""K-means SMOTE on clusters that lie so far apart that the answer can be worked by hand."""

import numpy as np
import pytest

from rarity_core.estimators import SmallClusterSMOTE
from rarity_core.estimators.shared.base import FitError


def islands(*clusters):
    """One feature. A cluster is the places of its rare rows and a number of common rows, which lie on the first."""
    x = []
    y = []
    for rare, common in clusters:
        x += [*rare, *[rare[0]] * common]
        y += [1] * len(rare) + [0] * common
    return np.array(x, dtype=float)[:, None], np.array(y)


def test_small_clusters_share_the_new_rows_by_their_sparsity():
    # Mean distance over rows is 1 / 2 in the first cluster and 4 / 3 in the second, so 55 rows go 15 to 40.
    # The third has one rare row, and the fourth is poorer in rare rows than the whole.
    x, y = islands(([0, 1], 2), ([1000, 1003, 1006], 2), ([2000], 1), ([3000, 3001], 58))
    sampler = SmallClusterSMOTE(clusters=4, random_state=0)
    after, labels = sampler.fit_resample(x, y)
    new = after[len(x) :, 0]
    assert np.bincount(labels).tolist() == [63, 63] and (after[: len(x)] == x).all()
    assert np.sum((new > 0) & (new < 1)) == 15
    assert np.sum((new > 1000) & (new < 1006)) == 40
    assert [note.code for note in sampler.notes_] == ["neighbours_reduced"]


def test_it_refuses_rather_than_run_plain_smote_and_its_advice_works():
    x, y = islands(([0], 1), ([1000, 1001], 40))
    with pytest.raises(FitError, match="Lower the enrichment"):
        SmallClusterSMOTE(clusters=2, random_state=0).fit_resample(x, y)
    _, labels = SmallClusterSMOTE(clusters=2, enrichment=0, random_state=0).fit_resample(x, y)
    assert np.bincount(labels).tolist() == [41, 41]
