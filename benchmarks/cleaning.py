"""The cleaning samplers on 62 positives in 59,788 rows of 10 features, beside imbalanced-learn, on one thread."""

from functools import partial

import numpy as np
from imblearn import combine, under_sampling
from threadpoolctl import threadpool_limits

from benchmarks.common import PUBCHEM, show, timed
from rarity_core.comparison.folds import protocol_of
from rarity_core.comparison.protocol import Plan
from rarity_core.lessons.made_up import features_of
from rarity_core.methods.choice import choices_of

PEERS = {
    "tomek": under_sampling.TomekLinks(),
    "one_sided": under_sampling.OneSidedSelection(random_state=0),
    "smote_tomek": combine.SMOTETomek(random_state=0),
    "smote_enn": combine.SMOTEENN(
        random_state=0, enn=under_sampling.EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")
    ),
}


def main() -> None:
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([1, 0], PUBCHEM))
    x = rng.normal(size=(len(y), 10)) + 0.5 * y[:, None]
    context = protocol_of(features_of(x, y), Plan()).context()
    with threadpool_limits(1):
        for key, peer in PEERS.items():
            sampler = choices_of([key])[1].pipeline(context)["remedy"]
            own_time, own = timed(partial(sampler.fit_resample, x, y))
            peer_time, theirs = timed(partial(peer.fit_resample, x, y), 1)
            assert np.array_equal(own[0], theirs[0])
            show(f"`{key}`", own_time, "imbalanced-learn", peer_time)
