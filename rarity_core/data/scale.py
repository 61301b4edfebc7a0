"""How a column's numbers are shown: its display name, its unit, and the words that some of them stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def plain_number(value: float) -> str:
    """With all its digits, so that it selects exactly the same rows when it is copied."""
    return repr(float(value)).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Scale:
    title: str = ""  # in place of the column's heading
    unit: str = ""
    words: Mapping[float, str] = field(default_factory=dict)
    is_ordinal: bool = False  # its numbers are only the ranks of its words
    corrected_auc: float | None = None  # for the risks of a model that was fitted on these same rows

    def text(self, value: float) -> str:
        if value in self.words:
            return self.words[value]
        return f"{plain_number(value)} {self.unit}".strip()


PLAIN = Scale()
