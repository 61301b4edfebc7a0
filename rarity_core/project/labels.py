"""What a project with many labels may hold beside them, and its doubts."""

from collections.abc import Iterator
from dataclasses import replace

from rarity_core.data.doubts import classes
from rarity_core.data.doubts.checks import doubts_about, doubts_about_cells
from rarity_core.data.doubts.doubt import Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import classes_of
from rarity_core.data.multilabel.rows import check_pairs, positive_among, roles_of_label
from rarity_core.data.scores import with_real_names
from rarity_core.data.table import Table, folded
from rarity_core.messages import InputError
from rarity_core.project.description import Project
from rarity_core.project.edits import value_at, with_values

NO_PREVALENCE = "an assumed prevalence, since each label has its own"
# The places that must be empty, and what each stands for.
_NOT_WITH_LABELS = {
    "columns.decides_classes": "a decision among several classes",
    "columns.segment": "a threshold for each segment",
    "columns.time": "follow-up time",
    "columns.reader": "a reader study",
    "columns.run": "folds or seeds",
    "columns.audit": "an audit",
    "columns.amount": "amounts",
    "columns.date": "results over time",
    "columns.confidence_in": "the confidence in a predicted class",
    "columns.risks": "the validation of a risk",
    "columns.risks_in_percent": "the validation of a risk",
    "source.classes": "a column for each class",
    "per_group": "one result for each group",
    "combined": "a combined score",
    "calibrated": "a calibrated score",
    "equations": "an equation",
    "held_out": "a comparison's held-out scores",
    "screen.is_on": "a screen of markers",
    "decision.margins": "a margin of non-inferiority",
    "decision.assumptions.prevalence": NO_PREVALENCE,
}
# These would be answered with a role that many labels cannot have.
_NOT_ASKED = (
    "columns.confidence_in",
    "columns.time",
    "columns.reader",
    "columns.run",
    "columns.audit",
    "columns.risks",
)


def refusal(what: str) -> InputError:
    return InputError(f"Many labels cannot go with {what}. Leave that out, or study one label by itself.")


def check_label_study(project: Project) -> None:
    columns = project.columns
    if not columns.label_scores:
        return
    check_pairs(columns.label_scores)
    for place, what in _NOT_WITH_LABELS.items():
        if value_at(project, place):
            raise refusal(what)
    labels, scores = (list(map(folded, names)) for names in zip(*columns.label_scores, strict=True))
    if folded(columns.label) not in labels or list(map(folded, columns.scores)) != scores:
        raise refusal("another label or score")


def without_derived_scores(project: Project) -> Project:
    """For a draft that turns from one label to many."""
    project = with_values(project, {"per_group": None, "screen.is_on": False, "decision.assumptions.prevalence": None})
    return replace(project, combined=(), calibrated=(), equations=(), held_out=(), times_amount=())


def _can_be_asked(doubt: Doubt) -> bool:
    return not any(edit.place.startswith(_NOT_ASKED) for edit in doubt.answers[0].edits)


def label_doubts(table: Table, project: Project) -> Iterator[Doubt]:
    """Each label's classes and score get their checks. Those on the table as a whole are made with the first label."""
    check_label_study(project)
    roles = with_real_names(table, project.columns)
    pairs = [(table.real_name(label), table.real_name(score)) for label, score in roles.label_scores]
    paired = {name for pair in pairs for name in pair}
    set_apart_by = table.real_names(condition.column for condition in project.rows.test_where)
    is_first = True
    for label, score in pairs:
        found = classes_of(table, label)
        positive = positive_among(found, roles.positive)
        own = roles_of_label(roles, label, score, positive)
        used = InUse(table, own, set_apart_by=set_apart_by)
        if positive is None or len(found.names) <= (1 if isinstance(positive, str) else len(positive)):
            continue
        if is_first:
            is_first = False
            others = paired - {label, score, *set_apart_by}
            alone = replace(table, frame=table.frame.loc[:, ~table.frame.columns.isin(others)])
            doubts = doubts_about(replace(used, table=alone))
            yield from (doubt for doubt in doubts if _can_be_asked(doubt))
        else:
            yield from (*classes.unsure_labels(used), *doubts_about_cells(used))
