"""Whether an AUC, a sensitivity or a specificity is the same in several subgroups.

A variance that is taken at a subgroup's own estimate vanishes as that nears 1, which gives false alarms. So each is
taken at the common value, and scaled by how much that subgroup's units vary. One patient can have rows in several
subgroups, whose estimates then vary together.
"""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.design.units import Mask, Units, sums_by
from rarity_core.data.scores import Scores
from rarity_core.evaluation.sweep import Floats, Sweep
from rarity_core.inference.tests.delong import auc_of_sweep, row_placements
from rarity_core.inference.tests.p_values import f_p, sign_test_p

ShareTest = Literal["none", "fisher", "mcnemar", "simulated", "chi-square", "design"]
_MOST_FOR_EXACT = 100_000  # cases
_LEAST_EXPECTED = 5  # in each cell, for the chi-square law to hold
SIMULATED_TABLES = 10_000


def _wald(values: Floats, variances: Floats, products: Floats, df: float) -> float:
    """The statistic for equal `values`. `products`, with `df` degrees of freedom, gives only their correlations.

    Few units make those look perfect, which would leave the gaps no variance. So they are drawn towards 0.
    """
    spreads = np.sqrt(np.abs(np.diag(products)))
    scales = np.divide(np.sqrt(variances), spreads, out=np.zeros(len(values)), where=spreads > 1e-12)
    covariance = products * np.outer(scales, scales) * max(0, 1 - (len(values) - 1) / df)
    np.fill_diagonal(covariance, variances)
    contrasts = np.diff(np.eye(len(values)), axis=0)
    gaps = contrasts @ values
    return float(gaps @ np.linalg.solve(contrasts @ covariance @ contrasts.T, gaps))


def equal_aucs(scores: Scores, subgroups: list[tuple[Mask, Sweep]]) -> float:
    """The p-value. Each subgroup is its rows and their sweep. One needs two units of each class to take part."""
    units = scores.units
    sides = (scores.labels, ~scores.labels)
    subgroups = [each for each in subgroups if min(units.number(each[0] & side) for side in sides) > 1]
    if len(subgroups) < 2:
        return math.nan
    found = [auc_of_sweep(sweep) for _, sweep in subgroups]
    aucs = np.array([auc.value for auc in found])
    if np.ptp(aucs) < 1e-12:
        return 1.0
    sizes = np.array([auc.sizes for auc in found])
    common = float(np.average(aucs, weights=1 / (1 / sizes).sum(axis=1)))
    variances = np.array([auc.variance_at(common) for auc in found])

    products = np.eye(len(aucs))
    if not units.are_plain:
        places = np.zeros(len(scores.labels), dtype=np.intp)
        terms = np.zeros(len(scores.labels))
        for place, (inside, sweep) in enumerate(subgroups):
            part = scores.part(inside)
            places[inside] = place
            class_sizes = np.where(part.labels, sweep.positives, sweep.negatives)
            terms[inside] = (row_placements(part, sweep) - sweep.auc) / class_sizes
        products = units.cell_products(places, len(aucs), terms)
    df = len(aucs) - 1
    residual_df = variances.sum() ** 2 / (variances**2 / np.maximum(sizes.min(axis=1) - 1, 1)).sum()
    of_units = min(units.in_classes) - 1
    return f_p(_wald(aucs, variances, products, of_units) / df, df, min(residual_df, of_units))


def _pearson(hits: Floats, sizes: Floats) -> Floats:
    share = hits.sum(axis=-1, keepdims=True) / sizes.sum()
    return ((hits - share * sizes) ** 2 / (sizes * share * (1 - share))).sum(axis=-1)


def _of_counts(hits: Floats, sizes: Floats, seed: int) -> tuple[float, ShareTest]:
    """For independent cases."""
    from scipy.stats import fisher_exact

    statistic = float(_pearson(hits, sizes))
    if sizes.sum() < _MOST_FOR_EXACT:
        if len(sizes) == 2:
            return float(fisher_exact(np.array([hits, sizes - hits]).astype(int)).pvalue), "fisher"
        if sizes.min() * min(hits.sum(), (sizes - hits).sum()) / sizes.sum() < _LEAST_EXPECTED:
            rng = np.random.default_rng(seed)
            drawn = rng.multivariate_hypergeometric(sizes.astype(int), int(hits.sum()), SIMULATED_TABLES)
            as_large = np.count_nonzero(_pearson(drawn.astype(float), sizes) >= statistic * (1 - 1e-9))
            return (as_large + 1) / (SIMULATED_TABLES + 1), "simulated"
    return f_p(statistic / (len(sizes) - 1), len(sizes) - 1), "chi-square"


def _products_about(centres: Floats, products: Floats, totals: Floats) -> Floats:
    """Those of the shares, from those of each subgroup's misses and hits."""
    slopes = np.column_stack((-centres, 1 - centres)) / totals[:, None]
    return np.einsum("ia,iajb,jb->ij", slopes, products, slopes)


def _are_pairs(products: Floats, kish: Floats, units: float) -> bool:
    """Whether all units weigh the same, and each has one outcome in each of two subgroups, as a patient's eyes do."""
    overlaps = products.sum(axis=(1, 3))
    is_mixed = products[0, 0, 0, 1] > 0 or products[1, 0, 1, 1] > 0
    return not is_mixed and np.allclose(kish, units, rtol=1e-9) and np.allclose(overlaps / overlaps[0, 0], 1, rtol=1e-9)


def equal_shares(units: Units, places: NDArray[np.integer], is_hit: Mask, seed: int) -> tuple[float, ShareTest]:
    """The p-value, and which test gave it. `places` has each row's subgroup."""
    filled = np.bincount(places) > 0
    count = int(filled.sum())
    if count < 2 or units.number() < 2:
        return math.nan, "none"
    cells = 2 * (filled.cumsum() - 1)[places] + is_hit
    table = sums_by(cells, units.mass, 2 * count).reshape(count, 2)
    if not table.sum(axis=0).all():
        return 1.0, "none"
    totals = table.sum(axis=1)
    if units.are_plain:
        return _of_counts(table[:, 1], totals, seed)

    shares = table[:, 1] / totals
    products = units.cell_products(cells, 2 * count).reshape(count, 2, count, 2)
    overlaps = products.sum(axis=(1, 3))
    kish = totals**2 / np.diag(overlaps)
    if count == 2 and _are_pairs(products, kish, units.number()):
        discordant = (products[0, :, 1, :] * kish[0] / overlaps[0, 0]).round()
        return sign_test_p(discordant[0, 1], discordant[1, 0]), "mcnemar"
    # One more unit that differs wholly steadies the design effect, which is then 1 at a share of 0 or 1.
    own = np.diag(_products_about(shares, products, totals))
    effects = (kish * own + 1 / kish) / (shares * (1 - shares) + 1 / kish)
    sizes = kish / np.maximum(effects, np.average(effects, weights=kish))  # a low one of its own is often chance
    counts = np.array([shares * sizes, sizes])
    if np.count_nonzero(overlaps) == count and np.allclose(counts, counts.round(), rtol=0, atol=1e-6):
        return _of_counts(counts[0].round(), counts[1].round(), seed)  # each unit is as good as one case

    common = float(shares @ sizes / sizes.sum())
    together = _products_about(np.full(count, common), products, totals)
    if count == 2:
        shares = np.array([0, max(0, abs(shares[1] - shares[0]) - (0.5 / sizes).sum())])  # Yates's correction
    statistic = _wald(shares, common * (1 - common) / sizes, together, units.df())
    return f_p(statistic / (count - 1), count - 1, units.df()), "design"
