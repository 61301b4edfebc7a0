"""Checking a draft's columns for the job in hand: what can be evaluated, or what must be settled first."""

from dataclasses import dataclass, field
from functools import partial

from rarity_core import startup
from rarity_core.data.dataset import Dataset
from rarity_core.data.doubts.doubt import Doubt, OpenDoubtsError
from rarity_core.data.table import NotNumbersError, Table
from rarity_core.evaluation.analysis import Analysis
from rarity_core.messages import InputError
from rarity_core.project.doubts import doubts_taken_as_is
from rarity_core.project.tables.in_use import derived_names
from rarity_core.ui.data import classes, labels_elsewhere, ratings, scores
from rarity_core.ui.data.answers import ask_here, card_of, open_questions
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.headings.heading import UNUSED
from rarity_core.ui.data.headings.of_features import feature_heading, feature_roles
from rarity_core.ui.data.headings.of_label import heading_without_label
from rarity_core.ui.data.headings.of_many_labels import contrasts, many_labels_heading
from rarity_core.ui.data.headings.of_scores import score_heading
from rarity_core.ui.data.headings.payload import Headings, columns_in_use
from rarity_core.ui.data.label import settle_positive
from rarity_core.ui.parts import text


@dataclass
class Checked:
    """It has an analysis or a data set only if no question is open, and nothing was refused."""

    questions: list[Doubt] = field(default_factory=list)
    analysis: Analysis | None = None
    dataset: Dataset | None = None
    as_is: list[Doubt] = field(default_factory=list)  # the doubts that the user has answered with "as is"


def _look_for_doubts(draft: Draft, checked: Checked, for_training: bool) -> None:
    checked.questions = open_questions(draft, for_training)
    checked.as_is = doubts_taken_as_is(draft.opened, draft.features if for_training else None)


def _check_features(draft: Draft, checked: Checked) -> None:
    from rarity_core.ui.data import features  # loads scikit-learn

    startup.workers.start()
    try:
        _look_for_doubts(draft, checked, for_training=True)
    finally:
        features.choose_training(draft)  # a clearly right answer may have changed what it shows
    if not checked.questions:
        checked.dataset = features.dataset(draft)


def _check_scores(draft: Draft, checked: Checked) -> None:
    if not draft.columns.label_scores:
        scores.choose_study(draft)
    _look_for_doubts(draft, checked, for_training=False)
    if not checked.questions:
        checked.analysis = draft.opened.whole_analysis()


def _check_label(draft: Draft, for_training: bool) -> None:
    if draft.source.classes:
        labels_elsewhere.choose_class_columns(draft)
        draft.opened.all_rows()  # it refuses two columns that cannot be stacked
    elif not draft.columns.label_scores:
        settle_positive(draft, for_training or not classes.is_about_all_classes(draft))


def check_columns(draft: Draft, table: Table, for_training: bool) -> Checked:
    """It shows a refusal with its cure, and any question that is about no column of `table`."""
    checked = Checked()
    try:
        _check_label(draft, for_training)
        if for_training:
            _check_features(draft, checked)
        else:
            _check_scores(draft, checked)
    except OpenDoubtsError as error:
        checked.questions = list(error.doubts)
    except NotNumbersError as error:
        checked.questions = ratings.offer_cure(draft, error)
    except InputError as error:
        text.error(str(error))
    ask_here(draft, [doubt for doubt in checked.questions if doubt.column not in table.frame.columns])
    return checked


def headings_of(draft: Draft, checked: Checked, for_training: bool) -> Headings:
    columns = draft.columns
    cards = [card_of(draft, doubt) for doubt in checked.questions]
    if draft.table() is None:
        return Headings(cards=cards)
    if not columns.label:
        return Headings(partial(heading_without_label, draft))
    if columns.label_scores:
        heading = partial(many_labels_heading, draft, checked.analysis)
        return Headings(heading, columns_in_use(draft), cards=cards, contrast=contrasts(draft, checked.analysis).get)
    has_positive = for_training or not classes.is_about_all_classes(draft)
    contrast = (columns.label, columns.positive if has_positive else None)
    if for_training:
        roles = feature_roles(draft)
        apart = filter(None, (draft.features.group, draft.features.date))
        first = [columns.label, *apart, *(name for name, role in roles.items() if role != UNUSED)]
        return Headings(partial(feature_heading, draft, roles), first, cards=cards, contrast=lambda _: contrast)
    if checked.analysis:
        cards += scores.flip_cards(draft, checked.analysis)
    return Headings(
        partial(score_heading, draft, checked.analysis),
        columns_in_use(draft),
        derived_names(draft.opened.project),
        cards,
        lambda _: contrast,
    )
