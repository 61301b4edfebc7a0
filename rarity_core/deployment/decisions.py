"""What came of applying a rule: how many rows got each decision."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.deployment.drift import Drift
from rarity_core.evaluation.metric import percent_text
from rarity_core.evaluation.sweep import Floats
from rarity_core.frozen.decisions import BySegment, EachLabel
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import Conclusion, Note, counted, joined, listed, quoted


@dataclass(frozen=True)
class Decisions:
    """docs/api.md says which members are public. What a kind of rule does not have is None."""

    rule: str
    rows: int
    flagged: int | None  # for many labels, the rows with any of them
    undecided: int  # for many labels, the rows that lack a decision for any of them
    columns: tuple[str, ...]  # the headings of the decisions
    score_column: str | None  # and of the score, if it was computed
    drift: Drift
    notes: tuple[Note, ...]
    classes: dict[str, int] | None = None  # the rows that got each
    abstained: int | None = None  # they are among the `undecided`
    labels: dict[str, int] | None = None  # the rows that are flagged for each
    new_segment: int | None = None  # rows that got the shared threshold, since the rule does not know their segment
    no_segment: int | None = None  # or since they have none
    table: pd.DataFrame | None = field(default=None, repr=False, compare=False)

    @property
    def column(self) -> str:
        return self.columns[0]

    def _decided(self) -> str:
        rows = counted(self.rows, "row")
        if self.classes is not None:
            sizes = sorted(self.classes.items(), key=lambda each: -each[1])
            each = joined([f"{size:,} {quoted(name)}" for name, size in sizes if size], 6)
            return f"decides {self.rows - self.undecided:,} of {rows}{': ' * bool(each)}{each}."
        assert self.flagged is not None
        text = f"flags {self.flagged:,} of {rows} ({percent_text(self.flagged / self.rows)})"
        return f"{text}, with {counted(sum(self.labels.values()), 'label')} in all." if self.labels else f"{text}."

    @property
    def answer(self) -> Conclusion:
        sentences = [f"{self.rule} {self._decided()}"]
        if self.abstained:
            sentences.append(f"It abstains on {counted(self.abstained, 'row')}.")
        if without := self.undecided - (self.abstained or 0):
            which = " for one label or more" if self.labels else ""
            sentences.append(f"{counted(without, 'more row' if self.abstained else 'row')} got no decision{which}.")
        return Conclusion(" ".join(sentences), self.drift.text)

    @property
    def legend(self) -> str:
        """What the new columns hold."""
        if len(self.columns) > 1:
            return f"The new columns, such as {quoted(self.column)}, hold 1 or 0."
        return f"The new column {quoted(self.column)} holds {'the class' if self.classes else '1 or 0'}."

    def to_dict(self) -> dict[str, Any]:
        """What `rarity apply --json` prints."""
        names = ["rule", "rows", "flagged", "undecided", "column", "score_column"]
        of_kind = ("classes", "abstained", "labels", "new_segment", "no_segment")
        names += [name for name in of_kind if getattr(self, name) is not None]
        plain = {name: getattr(self, name) for name in names} | ({"columns": list(self.columns)} if self.labels else {})
        return plain | {"drift": self.drift.to_dict(), "notes": [asdict(note) for note in self.notes]}


def stranger_notes(column: str, strangers: Counter[str | None]) -> list[Note]:
    """On the rows whose segment is new, or missing."""
    notes = []
    if new := {name: size for name, size in strangers.most_common() if name is not None}:
        rows = counted(sum(new.values()), "row")
        text = f"The rule does not know {listed(new, 4)} in {quoted(column)}, so {rows} got the shared threshold."
        notes.append(Note("new_segments", text))
    if missing := strangers[None]:
        text = f"{counted(missing, 'row')} without a value in {quoted(column)} got the shared threshold."
        notes.append(Note("no_segment", text))
    return notes


class Counting:
    """The decisions of any number of pieces."""

    def __init__(self, rule: DecisionRule) -> None:
        self._rule = rule
        self._totals: Counter[str] = Counter()
        self._each = np.zeros(len(rule.decision.answers or rule.headings), dtype=int)  # by class, or by label
        self.strangers: Counter[str | None] = Counter()

    def add(self, scores: Floats, decided: Floats) -> None:
        """Both have a column for each of the rule's parts."""
        lacking = np.isnan(decided)
        self._totals.update(
            rows=len(decided),
            flagged=int((decided == 1).any(axis=1).sum()),
            undecided=int(lacking.any(axis=1).sum()),
            abstained=int((lacking & ~np.isnan(scores)).sum()),
        )
        if self._rule.decision.answers:
            self._each += np.bincount(decided[~lacking].astype(int), minlength=len(self._each))
        else:
            self._each += (decided == 1).sum(axis=0)

    def result(
        self, columns: tuple[str, ...], score_column: str | None, drift: Drift, notes: tuple[Note, ...]
    ) -> Decisions:
        rule, totals = self._rule, self._totals
        decision = rule.decision
        of_kind: dict[str, Any] = {}
        if decision.answers:
            of_kind["classes"] = dict(zip(decision.answers, self._each.tolist(), strict=True))
            of_kind["abstained"] = totals["abstained"]
        elif isinstance(decision, EachLabel):
            of_kind["labels"] = dict(zip(rule.label_columns, self._each.tolist(), strict=True))
        elif isinstance(decision, BySegment):
            of_kind["no_segment"] = self.strangers[None]
            of_kind["new_segment"] = self.strangers.total() - self.strangers[None]
            notes = (*stranger_notes(decision.column, self.strangers), *notes)
        flagged = None if decision.answers else totals["flagged"]
        counts = (totals["rows"], flagged, totals["undecided"])
        return Decisions(rule.text, *counts, columns, score_column, drift, notes, **of_kind)
