"""What a bootstrap draws where the rows are not all alike: whole groups, or rows with their weights and amounts."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.sorting import order_by
from rarity_core.interruption import report_step

MOST_UNITS = 1_000  # of each kind
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """The units that hold a positive come first, and are drawn apart from the others.

    Past MOST_UNITS of a kind, they are dealt at random into that many bundles. A bundle's sum varies as its members'
    do, and one large amount still dominates its bundle, so resampling stays right and its cost has a bound.

    With groups or weights the prevalence is itself an estimate. `members` then counts the units of each kind before
    bundling, and the share of each kind varies between resamples as it would between studies.
    """

    of_rows: Rows
    sizes: tuple[int, int]
    members: tuple[int, int] | None = None

    @property
    def count(self) -> int:
        return sum(self.sizes)

    def draws(self, rng: np.random.Generator, resamples: int) -> NDArray[np.float64]:
        """For each resample, how often each unit is drawn."""
        parts = [rng.multinomial(size, np.full(size, 1 / size), resamples) for size in self.sizes if size]
        if self.members and all(self.members):
            total = sum(self.members)
            first = rng.binomial(total, self.members[0] / total, (resamples, 1)).clip(1, total - 1)
            parts = [parts[0] * first / self.members[0], parts[1] * (total - first) / self.members[1]]
        return np.hstack(parts).astype(float)

    def batches(self, seed: int, resamples: int, batch: int = 100) -> Iterator[NDArray[np.float64]]:
        rng = np.random.default_rng(seed)
        for start in range(0, resamples, batch):
            report_step(f"Bootstrap: {start:,} of {resamples:,} resamples")
            yield self.draws(rng, min(batch, resamples - start))


def bootstrap_of(
    labels: NDArray[np.bool_], groups: Rows | None, traits: tuple[NDArray[np.float64], ...], prevalence_varies: bool
) -> Bootstrap:
    """Without groups, rows are told apart by their `traits`, so that their order in the file does not matter."""
    if groups is None:
        members = np.empty(len(labels), dtype=np.intp)
        members[order_by((*traits, labels))] = np.arange(len(labels))
    else:
        members = np.unique(groups, return_inverse=True)[1]
    has_positive = np.bincount(members, labels) > 0
    bundles = np.empty(len(has_positive), dtype=np.intp)
    sizes: list[int] = []
    for kind in (has_positive, ~has_positive):
        count = int(kind.sum())
        size = min(count, MOST_UNITS)
        bundles[kind] = sum(sizes) + np.random.default_rng(0).permutation(count) % max(size, 1)
        sizes.append(size)
    kinds = (int(has_positive.sum()), int((~has_positive).sum()))
    return Bootstrap(bundles[members], (sizes[0], sizes[1]), kinds if prevalence_varies else None)
