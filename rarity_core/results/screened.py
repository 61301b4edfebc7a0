"""What a screen of markers returns, and the sentences that head it and a ranked table of scores."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from rarity_core.evaluation.metric import number_text
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.markers.expected import picked_of
from rarity_core.inference.markers.picked import fold_count, repeat_count
from rarity_core.inference.markers.screen import DISCOVERY_RATE, MarkerRow, Screen
from rarity_core.messages import Conclusion, Note, counted, joined
from rarity_core.notebook_html import html_block, html_paragraph, html_table

if TYPE_CHECKING:
    from rarity_core.results.evaluation import Evaluation

_MOST_SHOWN = 10


def screen_answer(screen: Screen, intervals: Intervals) -> Conclusion:
    rows = screen.rows(intervals)
    found = sum(row.q <= DISCOVERY_RATE for row in rows)
    best = rows[0]
    verb = "differs" if found <= 1 else "differ"
    return Conclusion(
        f"{f'{found:,}' if found else 'None'} of {counted(len(rows), 'marker')} {verb} between the classes, at a "
        f"false-discovery rate of {DISCOVERY_RATE:.0%}.",
        f"The first is {best.name}, which is {best.direction} in the positive class, with an AUC of "
        f"{best.auc.text()} in these data.",
    )


def ranked_answer(result: "Evaluation") -> Conclusion:
    first, *others = result.ranking
    if any(row.is_picked for row in result.ranking):
        return Conclusion(
            f"{first.name} has the highest AUC, {first.auc.text()}{', cross-validated' if first.is_picked else ''}.",
            "The scores are not tested against each other, because these data picked markers for them.",
        )
    behind = sum(row.p < 1 - result.request.intervals.level for row in others)
    fitted = " before any correction for optimism" if any(score.expected_auc for score in result.scores) else ""
    return Conclusion(
        f"{first.name} has the highest AUC of the {len(result.ranking):,} scores{fitted}, {first.auc.text()}.",
        f"It differs clearly from {f'{behind:,}' if behind else 'none'} of the other {len(others):,}.",
    )


@dataclass(frozen=True)
class Panel:
    name: str
    markers: tuple[str, ...]
    auc: Estimate  # cross-validated, with the screen repeated in every fold
    apparent_auc: float
    shares_kept: tuple[float, ...]  # for each marker, of the folds that picked it too
    folds: int
    repeats: int

    @property
    def text(self) -> str:
        return (
            f"{self.name} ({joined(list(self.markers), 8)}) has a cross-validated AUC of {self.auc.text()}, against "
            f"{number_text(self.apparent_auc)} in the data that picked it."
        )

    def to_dict(self) -> dict[str, Any]:
        lists = {"markers": list(self.markers), "shares_kept": list(self.shares_kept)}
        return vars(self) | lists | {"auc": self.auc.to_dict()}


def panels_of(result: "Evaluation") -> list[Panel]:
    """The models among the scores that have terms from the screen."""
    panels = []
    for ranking, score in result.ranked:
        picked = picked_of(ranking)
        if picked and picked.is_model and score.expected_auc:
            screen = picked.screen
            markers = tuple(screen.markers.names[screen.order[rank]] for rank in picked.ranks)
            protocol = (fold_count(screen.markers.units), repeat_count(screen))
            shares = tuple(picked.shares_kept.tolist())
            panels.append(Panel(score.name, markers, score.expected_auc, score.auc.value, shares, *protocol))
    return panels


@dataclass(frozen=True, eq=False)
class MarkerScreen:
    """`markers` has the best first. `evaluation` is that of the panel, if one was picked."""

    positive: str
    notes: tuple[Note, ...]
    screen: Screen = field(repr=False)
    intervals: Intervals = field(repr=False)
    evaluation: "Evaluation | None" = None

    @property
    def markers(self) -> tuple[MarkerRow, ...]:
        return self.screen.rows(self.intervals)

    @property
    def panel(self) -> Panel | None:
        return next(iter(panels_of(self.evaluation)), None) if self.evaluation else None

    def table(self) -> pd.DataFrame:
        """One row for each marker, the best first."""
        return self.screen.table(self.intervals)

    def to_dict(self) -> dict[str, Any]:
        """What `rarity markers --json` prints."""
        return {
            "positive": self.positive,
            "level": self.intervals.level,
            "notes": [asdict(note) for note in self.notes],
            "markers": [row.to_dict() for row in self.markers],
            "left_out": [name for names in self.screen.markers.left_out.values() for name in names],
            "panel": self.panel.to_dict() if self.panel else None,
        }

    def __repr__(self) -> str:
        return f"{screen_answer(self.screen, self.intervals).text} {self.panel.text if self.panel else ''}".strip()

    def _repr_html_(self) -> str:
        rows = ([row.name, row.direction, row.auc.text(), f"{row.q:.2g}"] for row in self.markers[:_MOST_SHOWN])
        return html_block(html_paragraph(repr(self)), html_table(["Marker", "Direction", "AUC", "q"], rows))
