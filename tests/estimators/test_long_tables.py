import numpy as np
import pytest
from imblearn.over_sampling import ADASYN, BorderlineSMOTE
from sklearn.impute import SimpleImputer

from rarity_core.estimators.shared import long_tables
from rarity_core.estimators.shared.long_tables import QuickMedianImputer, QuickNeighbours
from tests.helpers import blobs


@pytest.mark.parametrize("rows", [1, 40, 41])
def test_gaps_are_filled_as_by_the_library(rows):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, 5))
    x[rng.random(x.shape) < [0, 0.2, 0.5, 0.9, 1]] = np.nan
    ours, theirs = (kind(strategy="median", keep_empty_features=True) for kind in (QuickMedianImputer, SimpleImputer))
    assert np.array_equal(ours.fit_transform(x), theirs.fit_transform(x))


@pytest.mark.parametrize(("sampler", "argument"), [(ADASYN, "n_neighbors"), (BorderlineSMOTE, "m_neighbors")])
def test_samplers_make_the_same_rows_with_the_quick_search(monkeypatch, sampler, argument):
    monkeypatch.setattr(long_tables, "LONG", 500)
    frame = blobs(60, 940)
    x, y = frame.drop(columns="y").to_numpy(), frame.y.to_numpy()
    assert QuickNeighbours().fit(x).tree_ is not None
    ours = sampler(random_state=0, **{argument: QuickNeighbours(n_neighbors=8)}).fit_resample(x, y)
    theirs = sampler(random_state=0, **{argument: 7}).fit_resample(x, y)
    assert len(ours[0]) > 1_500 and np.array_equal(ours[0], theirs[0])
