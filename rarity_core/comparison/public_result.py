"""What the API offers of a comparison. docs/api.md says which members are public."""

from typing import Any

import pandas as pd

from rarity_core.comparison.judge import Judge
from rarity_core.comparison.results import Comparison
from rarity_core.comparison.verdict import verdict_of
from rarity_core.messages import Note


class ComparisonResult:
    """`every_repeat` says that the user asked for the repeats, and so expects each row once for each."""

    def __init__(self, comparison: Comparison, judge: Judge | None = None, every_repeat: bool = True) -> None:
        self.comparison = comparison
        self.judge = judge or Judge()
        self.verdict = verdict_of(comparison, self.judge)
        self.notes: tuple[Note, ...] = comparison.notes
        self._every_repeat = every_repeat

    def table(self) -> pd.DataFrame:
        return self.comparison.table()

    def held_out(self) -> pd.DataFrame:
        return self.comparison.held_out(self._every_repeat)

    def to_dict(self) -> dict[str, Any]:
        """What `rarity compare --json` prints."""
        return {"verdict": self.verdict.to_dict(), "judge": self.judge.metric, **self.comparison.to_dict()}
