"""A first guess at what a table's columns mean, for the user to confirm. It never guesses a direction."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from rarity_core.data.columns import is_date, is_identifier, is_named_as_id, whole_numbers, words
from rarity_core.data.design.counts import likely_count
from rarity_core.data.design.runs import named_as_runs
from rarity_core.data.doubts.follow_up import time_columns
from rarity_core.data.hints import could_be_label, likely_amount, likely_date, likely_weight, named_class_columns
from rarity_core.data.labels import MAX_CLASSES, Positive, classes_of, labels_of
from rarity_core.data.orders import proposed_order, words_among_numbers
from rarity_core.data.scores import OPTIONAL_ROLES, Roles, counts_of
from rarity_core.data.table import Table
from rarity_core.evaluation.analysis import analyse
from rarity_core.messages import InputError
from rarity_core.palette import SERIES

_LABEL = re.compile(
    r"\b(labels?|outcome|class|y|target|status|diagnosis|disease|truth|true|actual|observed|event|gold|fraud|case)\b"
)
_ONLY_LABEL = re.compile(r"\b(labels?|outcome|y|target|diagnosis|disease|truth|true|actual|gold|fraud)\b")
_NOT_LABEL = re.compile(r"pred|\b(hat|sex|gender|fold|split|centre|center|eye|side|laterality|channel)\b")
_EVENT = re.compile(r"dead|death|died|deceased|event|relapsed?|recurrence|progress(ed|ion)")
_SCORE = re.compile(r"score|prob|pred|risk|logit|model|rads\b|\b(p|hat|rating)\b")
# What describes a person or an account, and is seldom the thing that a study tests.
_DESCRIBES = re.compile(
    r"\b(age|sex|gender|bmi|height|weight|weights|wt|year|month|day|hour|zip|postcode|phone|card|account|iban|site"
    r"|cent(re|er)|ward|fold|repeat|seed|visit)\b"
)
_BUSINESS = re.compile(
    r"churn|attrition|fraud|\b(default(ed)?|exited|converted|subscribed|purchased|clicked|spam"
    r"|(customer|cust|account|employee|loan|policy|machine|product) ?id)\b"
)
_CLINICAL = re.compile(r"patient|subject|participant|marker|diagnos|disease|outcome|cancer|\b(mrn|died|death|case)\b")
_LONG_NUMBER = 1e9  # whole numbers from here up are those of cards, accounts and telephones
_MOST_SCORES = 6  # where no column is named like a score
_MOST_TRIED = 40
_MOST_STUDY_COLUMNS = 20
_FEWEST_FEATURES = 5
_ROWS_TO_TRAIN_ON = 1_000
_ROWS_WITH_CATEGORIES = 300
_FEWEST_CATEGORIES = 2


def propose_label(table: Table) -> str:
    frame = table.frame
    if table.reading.format.startswith(("ARFF", "KEEL")) and 1 < frame.iloc[:, -1].nunique() <= 20:
        return str(frame.columns[-1])  # where these formats keep the class

    def merit(name: str) -> tuple[bool, float, bool, bool]:
        few = frame[name].iloc[:50_000].nunique() <= 50 and frame[name].nunique() <= MAX_CLASSES
        classes = len(classes_of(table, name).names) if few else 0
        named = 0.0
        if _LABEL.search(words(name)):
            named += 1
        if _NOT_LABEL.search(words(name)):
            named -= 1.5
        points = 2 * named
        if classes == 2:
            points += 1
        elif classes > 2 and not table.looks_numeric(name):
            points += 0.5
        is_last = name == frame.columns[-1]
        if classes == 1 and named > 0:
            # The user should read that the outcome holds one class, and not get another column in its place.
            return True, 1.75 if _ONLY_LABEL.search(words(name)) else -0.5, is_last, False
        is_yes_or_no = classes == 2 and classes_of(table, name).known_positive is not None
        return 1 < classes <= 20, points, is_last, is_yes_or_no

    return max(frame.columns, key=merit)


def propose_count(table: Table, label: str) -> str | None:
    name = likely_count(table, [label])
    try:
        counts_of(table, name)
    except InputError:  # SPSS's weights can be fractions
        return None
    return name


def _spaced(name: str) -> str:
    """A heading or a class as words between spaces, with digits set apart: "p1" gives " p 1 "."""
    return f" {re.sub(r'(?<=[a-z])(?=[0-9])', ' ', words(name))} "


def _for_the_positive_class(table: Table, candidates: list[str], label: str, positive: str) -> list[str]:
    """Of headings that differ only in a class, such as p_benign and p_malignant, the positive class's comes first.

    The others score other classes, and are left out.
    """
    classes = classes_of(table, label)
    place = classes.find(positive)
    if place is None:
        return candidates
    positive = classes.names[place]
    by_heading = {_spaced(name): name for name in candidates}
    own = []
    of_other_classes = set()
    for heading, name in by_heading.items():
        before, found, after = heading.rpartition(_spaced(positive))
        if not found:
            continue
        headings = (before + _spaced(other) + after for other in classes.names if other != positive)
        siblings = [by_heading[each] for each in headings if each in by_heading and each != heading]
        # Digits also number models and visits, as in model_0 and model_1.
        if siblings and (not positive.lstrip("-").isdigit() or _add_up_to_one(table, [name, *siblings])):
            own.append(name)
            of_other_classes.update(siblings)
    return [*own, *(name for name in candidates if name not in own and name not in of_other_classes)]


def _add_up_to_one(table: Table, names: list[str]) -> bool:
    try:
        sums = np.sum([table.numbers(name)[:1000] for name in names], axis=0)
    except InputError:
        return False
    sums = sums[~np.isnan(sums)]
    return np.allclose(sums, 1, rtol=0.03) or np.allclose(sums, 100, rtol=0.03)


def _holds_results_in_words(table: Table, name: str) -> bool:
    """Ratings that have a plain order, or measurements of which most are a word such as "Undetermined"."""
    if is_identifier(table, name) or is_date(table, name):
        return False
    return len(proposed_order(table, name) or ()) > 2 or bool(words_among_numbers(table, name))


def _could_be_score(table: Table, name: str) -> bool:
    values = whole_numbers(table.column(name)) if name not in table.text_as_numbers else table.text_as_numbers[name]
    is_long = isinstance(values, np.ndarray) and bool(np.nanmin(values) >= _LONG_NUMBER)
    return not (is_long or is_named_as_id(name) or is_identifier(table, name))


def _candidates(table: Table, others: list[str], amount: str | None) -> list[str]:
    numeric = [name for name in others if table.looks_numeric(name)]
    measured = [name for name in numeric if name != amount and _could_be_score(table, name)]
    markers = [name for name in measured if _SCORE.search(words(name)) or not _DESCRIBES.search(words(name))]
    measured = markers or measured
    if any(_SCORE.search(words(name)) for name in measured):
        return measured
    texts = [name for name in others if name not in numeric and (not measured or _SCORE.search(words(name)))]
    worded = [name for name in texts[:_MOST_TRIED] if _holds_results_in_words(table, name)]
    return [*measured, *worded] or numeric


def _follow_up_time(table: Table, label: str, positive: Positive) -> str | None:
    """It tells of the label without being a score. The user is asked about it."""
    try:
        found = time_columns(table, labels_of(table, label, positive), [label])
    except InputError:
        return None
    return found.time if found else None


def _followed_event(table: Table, label: str) -> str | None:
    """The class that is plainly the event of a follow-up study, where it need not be the rarest."""
    events = [name for name in classes_of(table, label).names if _EVENT.fullmatch(words(name))]
    return events[0] if len(events) == 1 and _follow_up_time(table, label, events[0]) else None


def propose_scores(
    table: Table, label: str, positive: Positive, count: str | None, amount: str | None
) -> tuple[str, ...]:
    taken = (label, count, _follow_up_time(table, label, positive))
    others = [name for name in table.frame.columns if name not in taken]
    candidates = _candidates(table, others, amount)
    if isinstance(positive, str):
        candidates = _for_the_positive_class(table, candidates, label, positive)
    if named := [name for name in candidates if _SCORE.search(words(name))]:
        two_valued_last = sorted(named, key=lambda name: table.frame[name].iloc[:50_000].nunique() <= 2)
        return tuple(two_valued_last[: len(SERIES)])  # as many as the dashboard has colours for
    if count and len(others) == 1:
        return tuple(others)  # a test's result in words, in a table of counts
    if not candidates:
        predictions = [name for name in others if "pred" in words(name)]
        return tuple(predictions[:1])
    # The best of many would look good by chance. Only a screen allows for that, so they are taken in the table's order.
    if len(candidates) == 1 or len(candidates) > _MOST_STUDY_COLUMNS:
        return (next((name for name in candidates if table.column(name).nunique() > 2), candidates[0]),)
    markers = (name for name in candidates if _is_marker(table, Roles(label, (name,), positive, count=count)))
    return tuple(islice(markers, _MOST_SCORES)) or (candidates[0],)


def _is_marker(table: Table, roles: Roles) -> bool:
    """A column that separates the classes perfectly is usually the outcome under another name."""
    try:
        sweep = analyse(table, roles).rankings[0].sweep
    except InputError:
        return False
    return len(sweep) > 3 and 0 < sweep.auc < 1


def _is_about_customers(table: Table, label: str) -> bool:
    """Or about accounts, employees or machines, of which nobody studies single markers."""
    named_rows = (name for name in table.frame.columns if is_named_as_id(name))
    return any(_BUSINESS.search(words(name)) for name in (label, *named_rows))


def _has_many_categories(table: Table, free: list[str]) -> bool:
    """Several columns of words can be no scores, though in a clinical study they only describe the patients."""
    if len(table.frame) < _ROWS_WITH_CATEGORIES or any(_CLINICAL.search(words(name)) for name in table.frame.columns):
        return False
    worded = [name for name in free if not table.looks_numeric(name) and not _DESCRIBES.search(words(name))]
    return sum(not is_date(table, name) for name in worded) >= _FEWEST_CATEGORIES


def looks_like_features(table: Table, roles: Roles) -> bool:
    """Whether a table is more likely a data set to train on than a file of scores, or a study of a few markers."""
    if any(_SCORE.search(words(name)) for name in roles.scores):
        return False
    taken = (roles.label, *(getattr(roles, role) for role in OPTIONAL_ROLES))
    free = [name for name in table.frame.columns if name not in taken and not is_identifier(table, name)]
    if not roles.scores:
        return len(free) > 1
    if len(free) > 2 and _is_about_customers(table, roles.label):
        return True
    if len(free) < _FEWEST_FEATURES:
        return False
    is_large = len(free) > _MOST_STUDY_COLUMNS or len(table.frame) >= _ROWS_TO_TRAIN_ON
    return is_large or table.reading.format.startswith(("ARFF", "KEEL")) or _has_many_categories(table, free)


def propose_roles(table: Table, label: str | None = None, positive: Positive | None = None) -> Roles:
    label = table.real_name(label) if label else propose_label(table)
    count = propose_count(table, label)
    try:
        classes = classes_of(table, label)
    except InputError:
        return Roles(label, ())
    if len(classes.names) < 2:
        return Roles(label, ())
    if not positive:
        positive = _followed_event(table, label) or classes.proposed_positive(counts_of(table, count))
    amount = None if count else likely_amount(table, [label])
    roles = Roles(label, propose_scores(table, label, positive, count, amount), positive, count=count, amount=amount)
    if not count and any(_SCORE.search(words(name)) for name in roles.scores):  # a marker's "run" is an assay's
        roles = replace(roles, run=named_as_runs(table, {label, *roles.scores}))
    if amount:  # the user confirms it, so here a plain "weight" needs less evidence than a question does
        taken = [label, amount, *roles.scores]
        roles = replace(roles, weight=likely_weight(table, taken, labels_of(table, label, positive), has_amount=True))
    return replace(roles, date=likely_date(table, [label, *roles.scores], amount is not None))


def first_roles(table: Table) -> Roles:
    """With no label if no column could be one, as when the labels are in another file or each class has a column."""
    label = propose_label(table)
    classes = named_class_columns(table)
    is_one_class = classes and label in (classes.cases, classes.controls) and table.column(label).nunique() > 2
    is_something_else = _NOT_LABEL.search(words(label)) and not _LABEL.search(words(label))
    if is_one_class or is_something_else or not could_be_label(table, label):
        return Roles("", ())
    return propose_roles(table, label)
