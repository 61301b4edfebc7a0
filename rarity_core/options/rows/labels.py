"""The row of the table for many labels."""

from typing import Any

from rarity_core.data.multilabel.rows import Pairs, check_pairs, with_pairs
from rarity_core.data.table import folded
from rarity_core.messages import InputError, quoted
from rarity_core.options import pair_kinds
from rarity_core.options.option import Given, Option
from rarity_core.project.labels import refusal
from rarity_core.project.open_project import OpenProject

# Each looks further into one threshold or one curve, and has no place in a table of many.
_OF_ONE_LABEL = (
    *("stability", "subgroup", "rival", "match", "guarantee", "rule_out", "rule_in", "next_study", "expect"),
    *("characteristics", "figure", "panels", "curves", "curve_labels", "plot_metrics", "prespecified"),
)


class _LabelPairs(pair_kinds.Pairs):
    def parsed(self, typed: list[str], flag: str) -> Any:
        """A dict would keep only the last score of a label that is named twice."""
        pairs = super().parsed(typed, flag)
        check_pairs(tuple(pairs))
        return pairs


def _label_scores(opened: OpenProject, pairs: Pairs, given: Given) -> None:
    if not pairs:
        opened.set("columns.label_scores", ())
        return
    check_pairs(pairs)
    columns = with_pairs(opened.project.columns, pairs)
    names_other_scores = list(map(folded, given.get("scores", columns.scores))) != list(map(folded, columns.scores))
    if names_other_scores or folded(given.get("label", columns.label)) not in map(folded, dict(pairs)):
        raise InputError("Each label is named together with its score. Leave out the single label and score.")
    opened.set("columns", columns)
    opened.set("decision.active", None)


def refuse_options_of_one_label(opened: OpenProject, given: Given) -> None:
    if opened.project.columns.label_scores:
        for name in (name for name in _OF_ONE_LABEL if given.get(name)):
            raise refusal(f"the option {quoted(name)}, which is about a single label")


# fmt: off
LABEL_OPTIONS = (
    Option("label_scores", _LabelPairs("LABEL=COL"), "columns.label_scores",
           "A yes-or-no label and its column of scores, for each of up to 200 labels. Each gets its own threshold, "
           "and a limit holds for each by itself.", {"outcome": "crp"},
           flag="--label-score", write=_label_scores, see="thresholds.md#many-labels"),
)
# fmt: on
