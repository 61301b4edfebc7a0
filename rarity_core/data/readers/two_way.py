"""The variance of a sum over readings, when the readers and the cases are both drawn at random.

It is Obuchowski and Rockette's (1995): the spread between the readers, plus the covariance that two readers have
because they read the same cases. The degrees of freedom are Hillis's (2007).
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
_NO_VARIANCE = 1e-28


def hillis_df(of_readers: float, of_cases: float, readers: int) -> float:
    """From the two parts of a variance. Readers who do not differ at all leave only the cases, and a normal test."""
    if of_readers < _NO_VARIANCE:
        return math.inf
    return (readers - 1) * ((of_readers + of_cases) / of_readers) ** 2


@dataclass(frozen=True, eq=False)
class TwoWay:
    """Each part has lines whose products with themselves add up to its covariance."""

    of_readers: Floats
    of_cases: Floats

    @property
    def lines(self) -> Floats:
        return np.vstack((self.of_readers, self.of_cases))

    @property
    def df(self) -> float:
        """Of the first column's sum."""
        of_readers, of_cases = (float(part[:, 0] @ part[:, 0]) for part in (self.of_readers, self.of_cases))
        return hillis_df(of_readers, of_cases, len(self.of_readers))


def two_way(terms: Floats, cases: Codes, readers: Codes) -> TwoWay:
    """`terms` have a line for each reading, already weighted, and each column adds up to 0."""
    by_reader, by_case = (
        np.column_stack([np.bincount(codes, column) for column in terms.T]) for codes in (readers, cases)
    )
    by_reader = by_reader[np.bincount(readers) > 0]
    count = len(by_reader)
    correction = count / (count - 1) if count > 1 else math.nan
    shared = np.nan_to_num(correction * (by_case.T @ by_case - terms.T @ terms))
    spreads, axes = np.linalg.eigh(shared)  # a negative covariance between readers is taken to be 0
    return TwoWay(np.asarray(by_reader * math.sqrt(correction), float), (axes * np.sqrt(spreads.clip(0))).T)
