"""The label's heading, which sets the positive class, and the choice that makes another column the label."""

from functools import partial

from rarity_core.data.labels import classes_of, positive_text
from rarity_core.messages import InputError
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.heading import LABEL, UNUSED, Choice, Heading
from rarity_core.ui.data.label import positives_of

_ELSEWHERE = "For another label, use that column's heading."


def _switch_class(draft: Draft, names: tuple[str, ...], name: str) -> None:
    chosen = set(positives_of(draft)) ^ {name}
    draft.set_positive(tuple(each for each in names if each in chosen))


def _class_choices(draft: Draft) -> tuple[Choice, ...]:
    table = draft.opened.file_table()
    label = draft.columns.label
    try:
        names = draft.opened.cache("class names", (table, label), lambda: classes_of(table, label).names)
    except InputError:
        return ()
    chosen = positives_of(draft)
    has_several = len(names) > 2
    hint = "The class that you want to find, such as the disease or the fraud."
    if has_several:
        hint = "The classes that you want to find. All the others are negative."
    return tuple(
        Choice(
            name,
            partial(_switch_class, draft, names, name) if has_several else partial(draft.set_positive, name),
            name in chosen,
            f"{hint} {_ELSEWHERE}",
            is_switch=has_several,
            section="Positive class",
        )
        for name in names
    )


def label_heading(draft: Draft, has_positive: bool = True) -> Heading:
    positive = positive_text(draft.columns.positive or None)
    role = f"Label: {positive} is positive" if has_positive and positive else "Label"
    if draft.source.classes:
        return Heading(role, "label")
    choices = _class_choices(draft) if has_positive else ()
    return Heading(role, "label", choices or (Choice(LABEL, None, True, _ELSEWHERE),))


def label_choices(draft: Draft, column: str) -> list[Choice]:
    """Only a column of the file can be the label, and none can if each class has its own column."""
    if draft.source.classes or column not in draft.opened.file_table().frame.columns:
        return []
    return [Choice(LABEL, partial(draft.set_label, column), hint="What each case really is, such as ill or healthy.")]


def heading_without_label(draft: Draft, column: str) -> Heading:
    """The label comes before every other role."""
    return Heading(UNUSED, "unused", tuple(label_choices(draft, column)))
