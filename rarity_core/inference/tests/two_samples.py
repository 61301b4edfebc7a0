"""Two independent samples, of which only shares and effective sizes are known."""

import math


def distance_p(distance: float, size: float, other_size: float) -> float:
    """Kolmogorov and Smirnov's test, from the largest gap between two distribution functions.

    It is cautious if values tie, or if the gap was sought at only some of them.
    """
    from scipy.special import kolmogorov

    return float(kolmogorov(distance * math.sqrt(size * other_size / (size + other_size))))


def shares_p(share: float, size: float, other_share: float, other_size: float) -> float:
    """Two-sided, and close to Fisher's exact test, but the counts need not be whole.

    If the shares are equal, each case of the rarer kind falls into a sample in proportion to its size.
    """
    from scipy.special import betainc

    pooled = (share * size + other_share * other_size) / (size + other_size)
    if pooled > 0.5:
        share, other_share, pooled = 1 - share, 1 - other_share, 1 - pooled
    if share == other_share:
        return 1.0
    (_, fewer, _), (_, more, its_size) = sorted(
        (each, each * cases / (1 - pooled), cases)  # a share varies less than a count of rare events, by this factor
        for each, cases in ((share, size), (other_share, other_size))
    )
    return min(1.0, 2 * float(betainc(more, fewer + 1, its_size / (size + other_size))))
