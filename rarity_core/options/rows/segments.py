"""The rows of the table for a threshold in each segment."""

from typing import Any

from rarity_core.data.segments import FEWEST
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.evaluation.parity import Parity
from rarity_core.options import kinds
from rarity_core.options.kinds import Whole, WrongValueError
from rarity_core.options.option import Given, Need, Option
from rarity_core.options.pair_kinds import Numbers, Pair
from rarity_core.project.open_project import OpenProject

_SEE = "thresholds.md#segments-under-one-budget"
_SEGMENT = Need("columns.segment", "Bands, a smallest segment and a limit on a gap need the column of segments.")
_SHARE_FLAGGED = ("share_flagged", "flagged_share", "selection_rate")


class Edges(kinds.Texts):
    """Numbers, repeated or with commas between them."""

    annotation = "float | Sequence[float]"

    def checked(self, value: Any) -> tuple[Any, ...]:
        items = [value] if isinstance(value, str) or not hasattr(value, "__iter__") else list(value)
        try:
            return tuple(float(word) for item in items for word in str(item).split(","))
        except ValueError:
            raise WrongValueError("numbers, such as 40,65", value) from None

    def words(self, value: Any) -> list[str]:
        return [",".join(repr(edge).removesuffix(".0") for edge in value)]

    def literal(self, value: Any) -> object:
        return list(value)


def _segment(opened: OpenProject, name: str, given: Given) -> None:
    if name.casefold() != (opened.project.columns.segment or "").casefold():
        opened.set("columns.bands", ())
    opened.set("columns.segment", name)


def _parity(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    """A limit replaces an earlier one on the same metric."""
    new = [Parity("flagged" if name.lower() in _SHARE_FLAGGED else metric_key(name), gap) for name, gap in pairs]
    by_key = {each.key: each for each in (*opened.project.decision.rule.parity, *new)}
    opened.set("decision.rule.parity", tuple(by_key.values()))


# fmt: off
SEGMENT_OPTIONS = (
    Option("segment", kinds.NameOrValues("COL"), "columns.segment",
           "Give each value of this column its own threshold. The rule and its limits apply to the total.", "site",
           write=_segment, see=_SEE),
    Option("bands", Edges("A,B"), "columns.bands",
           "Cut a numeric segment column at these values. Each is the first of its band.", [50], needs=_SEGMENT),
    Option("min_segment", Whole("N"), "columns.min_segment",
           f"A segment with fewer positives or negatives shares a threshold. The default is {FEWEST}.", 30,
           needs=_SEGMENT),
    Option("parity", Numbers("METRIC=GAP"), "decision.rule.parity",
           "No two segments differ by more than this in `sensitivity`, `specificity`, `fpr`, `fnr`, `ppv`, `npv` or "
           "the share `flagged`.", {"sensitivity": 0.05}, needs=_SEGMENT, write=_parity,
           read=lambda limits: tuple((each.key, each.gap) for each in limits)),
)
# fmt: on
