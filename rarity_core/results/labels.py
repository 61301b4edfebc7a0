"""A study of many labels: each label's ordinary evaluation, and the totals over them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rarity_core.data.multilabel.rows import Unjudged
from rarity_core.evaluation.analysis import CELLS, Analysis
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.inference.label_totals import LabelCells, Totals, label_cells
from rarity_core.messages import Conclusion, Note, counted, listed
from rarity_core.notebook_html import html_block, html_list, html_paragraph, html_table

if TYPE_CHECKING:
    from rarity_core.results.evaluation import Evaluation
    from rarity_core.results.request import Request
    from rarity_core.results.score_result import ScoreResult

# The figures in the table of labels, by their keys, in the words of this field.
FIGURES = {"ppv": "Precision", "sensitivity": "Recall", "f1": "F1"}
_MOST_NAMED = 8


@dataclass(frozen=True, eq=False)
class LabelResults:
    """`totals` and `expected` have the keys `macro_f1` and `micro_f1`, and the same for `precision` and `recall`."""

    evaluations: tuple["Evaluation", ...] = field(repr=False)  # an ordinary one for each label that can be judged
    analysis: Analysis = field(repr=False)
    request: "Request" = field(repr=False)

    @property
    def scores(self) -> list["ScoreResult"]:
        return [each.scores[0] for each in self.evaluations]

    @property
    def unjudged(self) -> tuple[Unjudged, ...]:
        return self.analysis.unjudged

    def _cells(self, evaluation: "Evaluation") -> LabelCells:
        ranking, score = evaluation.ranked[0]
        return ranking.cache("label cells", score.threshold, lambda: label_cells(ranking.scores, score.threshold))

    def totals_of(self, cells: list[LabelCells]) -> Totals:
        rows = self.analysis.label_rows
        assert rows
        return Totals(cells, rows.extras, len(self.analysis.frame), self.request.intervals)

    @cached_property
    def cells(self) -> list[LabelCells]:
        return [self._cells(each) for each in self.evaluations]

    @cached_property
    def totals(self) -> dict[str, Estimate]:
        return self.totals_of(self.cells).estimates()

    @property
    def macro_f1(self) -> Estimate:
        return self.totals["macro_f1"]

    @property
    def micro_f1(self) -> Estimate:
        return self.totals["micro_f1"]

    @property
    def counts(self) -> dict[str, float]:
        """Added up over the labels, so a row counts once for each."""
        return {cell: sum(score.counts[cell] for score in self.scores) for cell in CELLS}

    @property
    def unforeseeable(self) -> list["ScoreResult"]:
        """The labels whose threshold was chosen here, on too few cases for a resample to show its optimism."""
        return [score for score in self.scores if score.point.is_chosen_here and not score.expected]

    @cached_property
    def expected(self) -> dict[str, Estimate] | None:
        """In new cases, from each label's corrected table. None if no threshold was chosen on these rows."""
        if not any(score.expected for score in self.scores):
            return None
        left_out = self.unforeseeable
        kept = [(score, cells) for score, cells in zip(self.scores, self.cells, strict=True) if score not in left_out]
        corrected = np.array([_corrected_counts(score) for score, _ in kept])
        return self.totals_of([cells for _, cells in kept]).estimates(corrected)

    @property
    def conclusion(self) -> Conclusion:
        headline = (
            f"Over {counted(len(self.scores), 'label')}, macro F1 is {self.macro_f1.text()} "
            f"and micro F1 is {self.micro_f1.text()}."
        )
        if not self.expected:
            return Conclusion(headline)
        chosen = sum(score.point.is_chosen_here for score in self.scores)
        over = ""
        if left_out := self.unforeseeable:
            over = f", over the {counted(len(self.scores) - len(left_out), 'label')} with enough cases to tell"
        return Conclusion(
            headline,
            f"{counted(chosen, 'threshold')} {'was' if chosen == 1 else 'were'} chosen on these rows. In new cases, "
            f"expect a macro F1 of {self.expected['macro_f1'].text()} and a micro F1 of "
            f"{self.expected['micro_f1'].text()}{over}.",
        )

    @property
    def rule_text(self) -> str:
        """How the thresholds came about."""
        following = sum(score.point.follows_rule for score in self.scores)
        others = len(self.scores) - following
        if frozen_on := {score.point.frozen_on for score in self.scores} - {""}:
            fixed = f"frozen on {listed(sorted(frozen_on))}"
        else:
            fixed = "set by hand" if any(score.point.origin == "direct" for score in self.scores) else "fixed"
        if not following:
            return f"The thresholds were {fixed}."
        rule = self.request.rule
        text = f"Each label has its own threshold, for {rule.text}"
        text += f", except for {others:,} {fixed}." if others else "."
        if rule.constraints:
            text += " A limit holds for each label by itself, and not for the total."
        return text

    @property
    def notes(self) -> list[Note]:
        """On the labels that are not in a total, or not as the rule asks."""
        notes = unjudged_notes(self.unjudged)
        if unmet := [score for score in self.scores if score.point.origin == "unmet"]:
            stays = "flag nothing" if all(score.threshold is None for score in unmet) else "stay where they were"
            text = f"No threshold meets the rule for {_names(unmet)}. Such labels {stays}, and count so in the totals."
            notes.append(Note("labels_unmet", text))
        if silent := [score for score in self.scores if not score.counts["tp"] + score.counts["fp"]]:
            text = (
                f"Nothing is flagged for {_names(silent)}. Such a label has a recall and an F1 of 0. "
                "It has no precision, so macro precision is the mean over the others."
            )
            notes.append(Note("labels_silent", text))
        if self.expected and self.unforeseeable:
            text = (
                f"The totals for new cases leave out {_names(self.unforeseeable)}: "
                "a class with a single case or group cannot show what to expect."
            )
            notes.append(Note("labels_unforeseeable", text))
        return notes

    def table(self) -> pd.DataFrame:
        """One row for each label that can be judged, with its threshold, its counts and its main figures."""
        rows = [
            {"label": score.label, "score": score.name, "threshold": score.threshold, **score.counts}
            | {name.lower(): score.metrics[key].value for key, name in FIGURES.items()}
            | {"auc": score.auc.value, "expected_f1": score.expected["f1"].value if score.expected else np.nan}
            for score in self.scores
        ]
        return pd.DataFrame(rows).astype({"threshold": float})

    def totals_table(self) -> pd.DataFrame:
        """As finished texts."""
        parts = {"": self.totals, ", expected in new cases": self.expected}
        rows = [
            [f"{average.capitalize()}{when}", *(found[f"{average}_{name.lower()}"].text() for name in FIGURES.values())]
            for when, found in parts.items()
            if found
            for average in ("macro", "micro")
        ]
        return pd.DataFrame(rows, columns=["Total", *FIGURES.values()])

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {"names": [score.label for score in self.scores], "counts": self.counts}
        found |= {key: estimate.to_dict() for key, estimate in self.totals.items()}
        if self.expected:
            found["expected"] = {key: estimate.to_dict() for key, estimate in self.expected.items()}
        return found | {"unjudged": [asdict(each) for each in self.unjudged]}

    def __repr__(self) -> str:
        lines = [self.conclusion.headline, self.conclusion.detail, self.rule_text, *(note.text for note in self.notes)]
        return "\n  ".join(filter(None, (*lines, "Each label's figures are in .labels.table() and .scores.")))

    def _repr_html_(self) -> str:
        totals = self.totals_table()
        rows = ([each.label, each.rule, *(each.metrics[key].text() for key in FIGURES)] for each in self.scores)
        return html_block(
            html_paragraph(f"{self.conclusion.detail} {self.rule_text}", lead=self.conclusion.headline),
            html_table(list(totals.columns), totals.to_numpy().tolist()),
            html_table(["Label", "Flagged when", *FIGURES.values()], rows),
            html_list(note.text for note in self.notes),
        )


def unjudged_notes(unjudged: tuple[Unjudged, ...]) -> list[Note]:
    """Every such label is named, and the first few with their reasons."""
    if not unjudged:
        return []
    reasons = "; ".join(each.text for each in unjudged[:_MOST_NAMED])
    if rest := unjudged[_MOST_NAMED:]:
        reasons += f"; and also {listed([each.label for each in rest], len(rest))}"
    return [Note("labels_unjudged", f"Not judged, and in no total: {reasons}.")]


def _names(scores: list["ScoreResult"]) -> str:
    return listed([score.label for score in scores], _MOST_NAMED)


def _corrected_counts(score: "ScoreResult") -> list[float]:
    tp, fp, fn, tn = score.counts.values()
    if not score.expected:
        return [tp, fp, fn]
    found = score.expected["sensitivity"].value * (tp + fn)
    return [found, (1 - score.expected["specificity"].value) * (fp + tn), tp + fn - found]


def label_notes(results: LabelResults) -> tuple[Note, ...]:
    """Those on the totals come first. A label's own say whose they are, and those on the whole table come once."""
    notes = results.notes
    for each in results.evaluations:
        data = each.analysis.data
        for note in (note for note in each.notes if note.code != "limits_unmet"):
            is_named = note in data.notes or f'"{each.scores[0].name}"' in note.text
            notes.append(note if is_named else replace(note, text=f'"{each.scores[0].label}": {note.text}'))
    return tuple(dict.fromkeys(notes))


def fewer_notes(notes: Iterable[Note], most: int = 3) -> list[Note]:
    """The first few of each kind, since two hundred labels can each have the same note."""
    notes = list(notes)
    sizes = Counter(note.code for note in notes)
    seen: Counter[str] = Counter()
    kept = []
    for note in notes:
        seen[note.code] += 1
        if seen[note.code] == most and sizes[note.code] > most:
            more = counted(sizes[note.code] - most, "more such note")
            kept.append(replace(note, text=f"{note.text} ({more}, on other labels, not shown.)"))
        elif seen[note.code] <= most:
            kept.append(note)
    return kept
