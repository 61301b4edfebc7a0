"""How long a job still needs, from the calls that have ended."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from statistics import median
from typing import Any

_LEAST_MEASURED = 2  # calls


def duration_text(seconds: float) -> str:
    if seconds < 90:
        return f"{10 * max(1, round(seconds / 10))} seconds"
    if seconds < 7200:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3600:,.0f} hours"


class Forecast:
    """Calls of one kind, such as the folds of one method, take about equally long."""

    def __init__(self, kinds: Mapping[Any, Hashable], guesses: Mapping[Any, float]) -> None:
        """`kinds` gives each call's kind, and `guesses` the seconds that are expected of one call of each kind."""
        self._kinds = kinds
        self._guesses = guesses
        self._unfinished = Counter(kinds.values())
        self._measured: defaultdict[Hashable, list[float]] = defaultdict(list)

    def record(self, key: Hashable, seconds: float) -> None:
        self._unfinished[self._kinds[key]] -= 1
        self._measured[self._kinds[key]].append(seconds)

    def seconds_left(self) -> float | None:
        """On one processor. The guesses are corrected by how wrong they were for the kinds that have been measured."""
        if sum(map(len, self._measured.values())) < _LEAST_MEASURED:
            return None
        known = {kind: median(times) for kind, times in self._measured.items()}
        correction = sum(known.values()) / sum(self._guesses[kind] for kind in known)
        return sum(
            count * known.get(kind, correction * self._guesses[kind]) for kind, count in self._unfinished.items()
        )
