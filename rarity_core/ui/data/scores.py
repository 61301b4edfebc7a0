"""A table of scores: what its study needs beside the headings, and what there is to say about it."""

from functools import partial

from rarity_core.evaluation.analysis import Analysis
from rarity_core.messages import Note
from rarity_core.ui.data import classes
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.follow_up import choose_follow_up
from rarity_core.ui.data.headings.heading import Card, Choice
from rarity_core.ui.data.headings.of_scores import set_direction
from rarity_core.ui.data.joined_file import JOIN_NOTES
from rarity_core.ui.data.readers import show_layout
from rarity_core.ui.data.segments import choose_segments
from rarity_core.ui.parts.dates import ask_date_order

_PLAINLY_REVERSED = 0.3  # an AUC nearer to 0.5 can be chance, and flipping it would flatter the score


def choose_study(draft: Draft) -> None:
    """An ordinary table of scores has nothing to choose here. It raises InputError while a choice is lacking."""
    classes.choose_kind(draft)
    if draft.columns.stages:
        classes.choose_stages(draft)
    elif classes.is_about_all_classes(draft):
        classes.require_class_columns(draft)
    else:
        show_layout(draft)
        choose_segments(draft)
        choose_follow_up(draft)
        if draft.columns.date:
            ask_date_order(draft, draft.columns.date, "scores")


def _reversed_scores(analysis: Analysis) -> dict[Note, str]:
    """The column of each score that plainly runs the wrong way, by its note."""
    if analysis.classes:
        return {}
    return {
        note: ranking.column
        for ranking in analysis.rankings
        for note in ranking.notes
        if note.code == "auc_below_half" and ranking.auc < _PLAINLY_REVERSED
    }


def flip_cards(draft: Draft, analysis: Analysis) -> list[Card]:
    cards = []
    for note, column in _reversed_scores(analysis).items():
        flip = partial(set_direction, draft, column, column not in draft.columns.lower)
        cards.append(Card(column, note.text, (Choice("Flip direction", flip),), is_question=False))
    return cards


def notes_on(analysis: Analysis) -> list[Note]:
    if analysis.classes:
        return classes.notes_on(analysis)
    with_cure = _reversed_scores(analysis)
    return [note for note in analysis.notes if note.code not in JOIN_NOTES and note not in with_cure]
