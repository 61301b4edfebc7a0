"""The words of a flow diagram. They are apart from its drawing, which loads Matplotlib."""

from collections.abc import Callable
from dataclasses import dataclass, replace

Box = tuple[str, ...]  # its lines


@dataclass(frozen=True)
class Flow:
    start: Box
    exclusions: tuple[Box, ...]
    analysed: Box
    results: tuple[Box, ...]  # positive and negative
    outcomes: tuple[Box, ...]  # one below each of those

    @property
    def words(self) -> str:
        boxes = (self.start, *self.exclusions, self.analysed, *self.results, *self.outcomes)
        return "".join(line for box in boxes for line in box)

    def reworded(self, reword: Callable[[str], str]) -> "Flow":
        """The positive result names the cut-off."""
        return replace(self, results=tuple(tuple(map(reword, box)) for box in self.results))
