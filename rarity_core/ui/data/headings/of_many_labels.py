"""The headings of a table with many labels, each with its own score."""

from functools import partial

from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import number_text
from rarity_core.ui.data import many_labels
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings import of_roles
from rarity_core.ui.data.headings.heading import LABEL, UNUSED, Choice, Heading
from rarity_core.ui.data.headings.of_scores import HIGH, LOW, set_direction
from rarity_core.ui.data.headings.payload import Contrast


def contrasts(draft: Draft, analysis: Analysis | None) -> dict[str, Contrast]:
    """A label and its score are drawn by that label's classes."""
    positives = {own.roles.label: own.data.labels.chosen for own in analysis.of_labels} if analysis else {}
    return {name: (pair[0], positives.get(pair[0])) for pair in draft.columns.label_scores for name in pair}


def _paired_heading(draft: Draft, analysis: Analysis | None, column: str, label: str) -> Heading:
    judged = zip(analysis.of_labels, analysis.rankings, strict=True) if analysis else ()
    own, ranking = next(((each, ranking) for each, ranking in judged if each.roles.label == label), (None, None))
    hint = "The label and its score are both left out."
    unused = Choice(UNUSED, partial(many_labels.leave_out, draft, label), hint=hint)
    if column == label:
        role = f"Label: {own.data.labels.positive} is positive" if own else "Label"
        remark = "Not judged" if analysis and not own else ""
        return Heading(role, "label", (Choice(LABEL, None, True, "Each label has its own score."), unused), remark)
    is_lower = column in draft.columns.lower
    choices = (
        Choice(HIGH, partial(set_direction, draft, column, False), not is_lower),
        Choice(LOW, partial(set_direction, draft, column, True), is_lower),
        unused,
    )
    role = f"Score of {label}: low is positive" if is_lower else f"Score of {label}"
    return Heading(role, "score", choices, f"AUC {number_text(ranking.auc)}" if ranking else "")


def many_labels_heading(draft: Draft, analysis: Analysis | None, column: str) -> Heading:
    for label, score in draft.columns.label_scores:
        if column in (label, score):
            return _paired_heading(draft, analysis, column, label)
    choices = [
        Choice(LABEL if column == label else f"Score of {label}", partial(many_labels.set_pair, draft, label, score))
        for label, score in many_labels.named_pairs(draft)
        if column in (label, score)
    ]
    choices += of_roles.role_choices(draft, column, among=("group", "weight", "count"))
    held = [choice.text for choice in choices if choice.is_on]
    choices.append(of_roles.unused_choice(draft, column, is_on=not held))
    return Heading(held[0], "other", tuple(choices)) if held else Heading(UNUSED, "unused", tuple(choices))
