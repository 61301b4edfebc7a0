"""The result of one decision among several classes."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rarity_core.data.classes.rows import ClassRows, Codes
from rarity_core.data.design.units import Floats
from rarity_core.data.scale import plain_number
from rarity_core.data.table import Table
from rarity_core.evaluation.classes.choice import OBJECTIVES, ClassChoice
from rarity_core.evaluation.classes.coverage import coverage_curve
from rarity_core.evaluation.classes.deciders import ABSTAINED, Decider, HighestScore, StageCutoffs
from rarity_core.evaluation.classes.picking import acting, decider_of
from rarity_core.evaluation.classes.table import rows_in_cell
from rarity_core.evaluation.rules import rule_text
from rarity_core.inference.classes.areas import areas_of
from rarity_core.inference.classes.estimates import Decided
from rarity_core.inference.classes.expected import figures_by_hand, held_out_table, is_cross_validated
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.messages import InputError, Note, joined, listed
from rarity_core.notebook_html import html_block, html_paragraph, html_table

NAMES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy (macro recall)",
    "macro_precision": "Macro precision",
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1, precision and recall",
    "coverage": "Coverage",
    "cost": "Cost per case",
    "auc": "AUC (Hand and Till)",
    "macro_auc": "Macro AUC, each class against the rest",
    "vus": "Volume under the surface",
}
NO_DECISION = "No decision"
Estimates = dict[str, Estimate]


def _as_json(estimates: Estimates) -> dict[str, Any]:
    return {key: estimate.to_dict() for key, estimate in estimates.items()}


@dataclass(frozen=True, eq=False)
class ClassResult:
    """docs/thresholds.md says which members are public. Its parts are worked out when they are first asked for."""

    rows_used: ClassRows
    choice: ClassChoice  # only what acts
    decider: Decider
    intervals: Intervals
    source: Table
    input_index: "pd.Index[Any] | None" = field(default=None)

    @property
    def names(self) -> tuple[str, ...]:
        return self.rows_used.names

    @cached_property
    def _decided(self) -> Decided:
        return Decided(self.rows_used, self.decider.decide(self.rows_used.values), self.choice, self.intervals)

    @property
    def counts(self) -> Floats:
        """A row for each true class, and a column for each decided class and then for no decision."""
        return self._decided.table

    @property
    def decided(self) -> Codes:
        """The class of each row that was used, or -1 for no decision."""
        return self._decided.decided

    @property
    def can_abstain(self) -> bool:
        return isinstance(self.decider, HighestScore) and self.decider.abstain_below is not None

    @cached_property
    def totals(self) -> Estimates:
        areas = {key: each.estimate(self.intervals) for key, each in areas_of(self.rows_used).totals.items()}
        return self._decided.totals(self._decided.figures(self.counts)) | areas

    @cached_property
    def of_classes(self) -> tuple[Estimates, ...]:
        """A stage's `auc` is against the stage before it."""
        return tuple(
            self._decided.of_class(code, self.counts)
            | {"auc": auc.estimate(self.intervals) if auc else Estimate(np.nan)}
            for code, auc in enumerate(areas_of(self.rows_used).of_classes)
        )

    @property
    def is_set_by_eye(self) -> bool:
        return self.choice.chosen_here and (isinstance(self.decider, StageCutoffs) or self.decider.has_weights)

    @property
    def _held_out(self) -> Floats | None:
        return held_out_table(self.rows_used, self.choice, self.intervals.seed) if self.choice.objective else None

    @property
    def awaits_folds(self) -> bool:
        """Whether `expected` has yet to cross-validate, which among many classes takes far longer than the rest."""
        is_chosen = bool(self.choice.objective) or self.is_set_by_eye
        return is_chosen and not is_cross_validated(self.rows_used, self.choice, self.intervals.seed)

    @cached_property
    def expected(self) -> Estimates | None:
        """The totals in new cases, if the weights or cut-offs were chosen on these rows."""
        figures = figures_by_hand(self._decided) if self.is_set_by_eye else None
        if self._held_out is not None:
            figures = self._decided.figures(self._held_out)
        return None if figures is None else self._decided.totals(figures)

    @cached_property
    def expected_of_classes(self) -> tuple[Estimates, ...]:
        """Empty unless a rule chose."""
        table = self._held_out
        return () if table is None else tuple(self._decided.of_class(code, table) for code in range(len(table)))

    def stage_rule(self, cutoff: float | None) -> str:
        design = self.rows_used.design
        return rule_text(design.name, design.lower, cutoff, design.scale)

    @property
    def rule_text(self) -> str:
        """How a case is decided, as sentences."""
        decider = self.decider
        if isinstance(decider, StageCutoffs):
            steps = zip(self.names[:0:-1], decider.cutoffs[::-1], (None, *decider.cutoffs[:0:-1]), strict=True)
            parts = [f"{name} if {self.stage_rule(at)}" for name, at, later in steps if at is not None and at != later]
            return f"The stage is {', otherwise '.join((*parts, self.names[0]))}."
        text = "The class with the highest score is decided"
        if decider.has_weights:
            pairs = zip(self.names, decider.weights, strict=True)
            weights = [f"{name} × {plain_number(weight)}" for name, weight in pairs if weight != 1]
            text += f", after the weights {joined(weights, 99)}"
        if decider.abstain_below is None:
            return f"{text}."
        unweighted = ", before the weights," if decider.has_weights else ""
        level = plain_number(decider.abstain_below)
        return f"{text}. There is no decision if the highest score{unweighted} is under {level}."

    @property
    def origin_text(self) -> str:
        """Where the weights or cut-offs came from. It is empty if there are none."""
        choice = self.choice
        what = "cut-offs" if self.rows_used.are_stages else "weights"
        if choice.objective is None:
            return f"The {what} were set by looking at these cases." if self.is_set_by_eye else ""
        if choice.picks_abstention:
            what += ", and where to abstain,"
        limit = f", with at least {100 * choice.min_coverage:g}% decided" if choice.min_coverage else ""
        text = f"The {what} were chosen on these cases for {OBJECTIVES[choice.objective]}{limit}"
        return f"{text}." if self.rows_used.are_stages else f"{text}, by a local search that can miss better ones."

    @property
    def level_text(self) -> str:
        """What is not corrected for, if the score below which to abstain was set by hand."""
        if not self.can_abstain or self.choice.picks_abstention:
            return ""
        if self.choice.chosen_here and not self.is_set_by_eye:
            return "Where to abstain was set by looking at these cases, and no figure is corrected for that."
        return "If where to abstain was set by looking at these cases, no figure is corrected for that."

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = list(self.rows_used.notes)
        given = self.counts[:, :-1].sum(axis=0)
        if given.any() and (never := [name for name, cases in zip(self.names, given, strict=True) if not cases]):
            text = f"No case is decided as {listed(never)}. Macro precision is the mean over the other classes."
            notes.append(Note("class_never_decided", text))
        is_lost = (self.counts[:, :-1].sum(axis=1) == 0) & (self.rows_used.sizes > 0)
        if given.any() and is_lost.any():
            lost = listed(name for name, flag in zip(self.names, is_lost, strict=True) if flag)
            text = f"Every case of {lost} is left undecided. Balanced accuracy is the mean recall of the other classes."
            notes.append(Note("class_undecided", text))
        aucs = [each["auc"].value for each in self.of_classes if each["auc"].is_defined]
        if aucs and np.mean(aucs) < 0.5 and self.rows_used.are_stages:
            side = "higher" if self.rows_used.design.lower else "lower"
            text = (
                f"Here {side} values go with the later stages. Flip the score's direction, or check the stages' order."
            )
            notes.append(Note("auc_below_half", text))
        elif low := [name for name, each in zip(self.names, self.of_classes, strict=True) if each["auc"].high < 0.5]:
            way_out = (
                "Check the stages' order." if self.rows_used.are_stages else "Check which column is for which class."
            )
            notes.append(Note("auc_below_half", f"The AUC of {listed(low)} is under 0.5. {way_out}"))
        return tuple(notes)

    def _numbers(self) -> Any:
        """Whole, unless the rows have weights."""
        return self.counts if self.rows_used.units.weights is not None else self.counts.round().astype(np.int64)

    def confusion(self) -> pd.DataFrame:
        """A row for each true class, and a column for each decided one. A last column counts any abstentions."""
        index, columns = pd.Index(self.names, name="true"), pd.Index([*self.names, NO_DECISION], name="decided")
        frame = pd.DataFrame(self._numbers(), index, columns)
        return frame if self.can_abstain else frame.iloc[:, :-1]

    def table(self) -> pd.DataFrame:
        """One row for each class and metric, and then the totals, whose class is missing."""
        parts = (*zip(self.names, self.of_classes, strict=True), (None, self.totals))
        return pd.DataFrame(
            {"class": name, "metric": key, **asdict(each)} for name, found in parts for key, each in found.items()
        )

    def coverage(self) -> pd.DataFrame:
        """The accuracy and the coverage at each score below which one could abstain."""
        if isinstance(self.decider, StageCutoffs):
            raise InputError("Cut-offs for stages decide every case, so they have no curve of coverage.")
        return pd.DataFrame(coverage_curve(self.rows_used, self.decider.weights)._asdict())

    def _indexed(self, frame: pd.DataFrame, places: Codes) -> pd.DataFrame:
        index = self.source.frame.index[places]
        return frame.set_axis(index if self.input_index is None else self.input_index[index - 1])

    def rows(self, true: object, decided: object | None) -> pd.DataFrame:
        """The rows of one cell, with the highest score first. `decided=None` gives those with no decision."""
        used = self.rows_used
        given = ABSTAINED if decided is None else used.code_of(str(decided))
        places = rows_in_cell(used, self.decided, used.code_of(str(true)), given)
        return self._indexed(self.source.cells(places), places)

    def decisions(self) -> pd.DataFrame:
        """Each row that was used, with its true class and its decided one, which is missing where there is none."""
        codes = {"true": self.rows_used.truth, "decided": self.decided}
        columns = {key: pd.Categorical.from_codes(each, pd.Index(self.names)) for key, each in codes.items()}
        return self._indexed(pd.DataFrame(columns), self.rows_used.places)

    def to_dict(self) -> dict[str, Any]:
        numbers = self._numbers()
        found: dict[str, Any] = {
            "names": list(self.names),
            "columns": list(self.rows_used.columns),
            "rule": self.choice.objective,
            "confusion": numbers[:, :-1].tolist(),
            "abstained": numbers[:, -1].sum().item(),
            "rows_dropped": self.rows_used.rows_dropped,
            **_as_json(self.totals),
            "per_class": [
                {"name": name, "cases": row.sum().item(), "abstained": row[-1].item(), **_as_json(estimates)}
                for name, row, estimates in zip(self.names, numbers, self.of_classes, strict=True)
            ],
        }
        if isinstance(self.decider, StageCutoffs):
            found["cutoffs"] = list(map(json_number, self.decider.cutoffs))
            found["direction"] = "lower" if self.decider.lower else "higher"
        else:
            found |= {"weights": list(self.decider.weights), "abstain_below": self.decider.abstain_below}
        if self.expected:
            found["expected"] = _as_json(self.expected)
        for entry, estimates in zip(found["per_class"], self.expected_of_classes, strict=False):
            entry["expected"] = _as_json(estimates)
        return found

    def _main_lines(self) -> list[str]:
        keys = ["accuracy", "balanced_accuracy", "macro_f1", *["coverage"] * self.can_abstain, "cost", "auc", "vus"]
        expected = {key: f"; in new cases {each.text()}" for key, each in (self.expected or {}).items()}
        return [f"{NAMES[key]}: {self.totals[key].text()}{expected.get(key, '')}" for key in keys if key in self.totals]

    def __repr__(self) -> str:
        rule = f"{self.rule_text} {self.origin_text}".strip()
        return "\n".join((rule, self.confusion().to_string(), *self._main_lines(), *(each.text for each in self.notes)))

    def _repr_html_(self) -> str:
        frame = self.confusion()
        cells = (
            [name, *(f"{each:,.6g}" if each % 1 else f"{each:,.0f}" for each in row)]
            for name, *row in frame.itertuples()
        )
        return html_block(
            html_paragraph(self.origin_text, lead=self.rule_text),
            html_table(["True, by decided class", *frame.columns], cells),
            *map(html_paragraph, (*self._main_lines(), *(each.text for each in self.notes))),
        )


def class_result(rows: ClassRows, choice: ClassChoice, intervals: Intervals, source: Table) -> ClassResult:
    """`source` is the table that the rows lie in."""
    choice = acting(rows, choice)
    return rows.cache(
        "result",
        (choice, intervals),
        lambda: ClassResult(rows, choice, decider_of(rows, choice), intervals, source),
        keep=2,
    )
