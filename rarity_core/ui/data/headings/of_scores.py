"""The headings of a table of scores."""

from dataclasses import replace
from functools import partial

from rarity_core.data.terms import times_amount_name
from rarity_core.evaluation.analysis import Analysis
from rarity_core.evaluation.metric import number_text
from rarity_core.inference.shared_rows import have_same_rows, sample_size
from rarity_core.messages import InputError
from rarity_core.project.description import MAX_SCORES
from rarity_core.project.edits import flipped, with_times_amount
from rarity_core.ui.data import classes
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings import of_roles
from rarity_core.ui.data.headings.heading import UNUSED, Choice, Heading
from rarity_core.ui.data.headings.of_label import label_choices, label_heading

HIGH = "Score: high is positive"
LOW = "Score: low is positive"
RISK = "Score: a predicted risk"
_SCORE_HINT = "A test result, a rating or a model's output: anything that ranks the cases."


def set_direction(draft: Draft, column: str, is_lower: bool) -> None:
    if is_lower != (column in draft.columns.lower):
        draft.opened.project = flipped(draft.opened.project, column)


def _make_score(draft: Draft, column: str, is_lower: bool = False, is_risk: bool = False) -> None:
    scores = draft.columns.scores
    if column not in scores:
        if len(scores) >= MAX_SCORES:
            raise InputError(f'At most {MAX_SCORES} columns can be scores. Set one of them to "{UNUSED}" first.')
        draft.set_scores([column] if draft.columns.stages else [*scores, column])
    set_direction(draft, column, is_lower)
    of_roles.set_risk(draft, column, is_risk)


def _score_choices(draft: Draft, column: str) -> list[Choice]:
    columns = draft.columns
    table = draft.opened.all_rows()
    is_score = column in columns.scores
    is_lower = is_score and column in columns.lower
    is_risk = is_score and column in columns.risks and not is_lower
    high, low = ("Score: high is a later stage", "Score: low is a later stage") if columns.stages else (HIGH, LOW)
    choices = [
        Choice(high, partial(_make_score, draft, column), is_score and not (is_lower or is_risk), _SCORE_HINT),
        Choice(low, partial(_make_score, draft, column, is_lower=True), is_lower, _SCORE_HINT),
    ]
    if is_risk or (not columns.stages and column in table.frame.columns and table.looks_numeric(column)):
        hint = "A chance from 0 to 1, or in per cent. Its calibration is then checked too."
        choices.append(Choice(RISK, partial(_make_score, draft, column, is_risk=True), is_risk, hint, is_rare=True))
    return choices


def _class_choices(draft: Draft, column: str) -> list[Choice]:
    table = draft.opened.all_rows()
    chosen = classes.columns_of_classes(draft)
    if column not in chosen.values() and not (column in table.frame.columns and table.looks_numeric(column)):
        return []
    hint = "Each class has its own column of scores, and the highest decides."
    return [
        Choice(f"Score of {name}", partial(classes.set_class_of, draft, column, name), own == column, hint)
        for name, own in chosen.items()
    ]


def _switch_times_amount(draft: Draft, column: str) -> None:
    project = draft.opened.project
    in_use = [name for name in project.times_amount if times_amount_name(name) in draft.columns.scores]
    wanted = [name for name in in_use if name != column] if column in in_use else [*in_use, column]
    draft.opened.project = with_times_amount(project, wanted)


def _times_amount_choices(draft: Draft, column: str, analysis: Analysis | None) -> list[Choice]:
    """For a probability, where there is an amount."""
    products = set(map(times_amount_name, draft.opened.project.times_amount))
    if not draft.columns.amount or column in (*products, draft.columns.amount):
        return []
    is_on = times_amount_name(column) in products.intersection(draft.columns.scores)
    own = [each.scores for each in analysis.rankings if each.column == column] if analysis else []
    if not (is_on or any(not each.lower and each.values.min() >= 0 and each.values.max() <= 1 for each in own)):
        return []
    hint = "A probability times the amount is the expected loss. Reviewing by it can save more money."
    return [Choice("Add score × amount", partial(_switch_times_amount, draft, column), is_on, hint, is_switch=True)]


def _leaving_its_class(draft: Draft, column: str, choice: Choice) -> Choice:
    def act() -> None:
        if choice.act:
            choice.act()
        classes.set_class_of(draft, column, None)

    return replace(choice, act=choice.act and act)


def _remark(draft: Draft, column: str, analysis: Analysis | None) -> str:
    parts = []
    for ranking in analysis.rankings if analysis and not analysis.classes else ():
        if ranking.column != column:
            continue
        auc = f"{'Mean ' if ranking.sweep.of_readers else ''}AUC {number_text(ranking.sweep.auc)}"
        if analysis and not have_same_rows(analysis.rankings):
            auc += f" on {sample_size(ranking.scores):,} {'cases' if ranking.scores.readers else 'rows'}"
        parts.append(auc)
    if order := draft.source.reading.order_of(column):
        parts.append(" < ".join(order))
    if column == draft.columns.group and draft.opened.project.per_group:
        parts.append("One result for each")
    return " · ".join(parts)


def score_heading(draft: Draft, analysis: Analysis | None, column: str) -> Heading:
    """`analysis` is None while the choices cannot be used."""
    columns = draft.columns
    has_classes = classes.is_about_all_classes(draft)
    if column == columns.label:
        return label_heading(draft, has_positive=not has_classes)
    if draft.source.classes and column == columns.count:
        return Heading(of_roles.ROLE_NAMES["count"], "other")
    if columns.group is None and column == draft.opened.roles().group:
        return Heading(of_roles.ROLE_NAMES["group"], "other")  # the copies that a comparison kept together
    is_by_class = has_classes and not columns.stages
    scores = _class_choices(draft, column) if is_by_class else _score_choices(draft, column)
    roles = of_roles.role_choices(draft, column)
    audit = of_roles.audit_choices(draft, column)
    held = [choice.text for choice in (*scores, *roles, *audit) if choice.is_on]
    roles.append(of_roles.unused_choice(draft, column, is_on=not held))
    is_score = any(choice.is_on for choice in scores)
    if is_by_class and is_score:
        roles = [_leaving_its_class(draft, column, choice) for choice in roles]
    choices = [*label_choices(draft, column), *scores, *roles, *_times_amount_choices(draft, column, analysis), *audit]
    if column == columns.group:
        choices += of_roles.per_group_choices(draft)
    remark = _remark(draft, column, analysis)
    if not held:
        return Heading(UNUSED, "unused", tuple(choices), remark)
    return Heading(" + ".join(held), "score" if is_score else "other", tuple(choices), remark)
