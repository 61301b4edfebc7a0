"""Rows that may not be independent cases: a person's visits, repeated predictions, and training rows."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data.columns import is_named_as_id, whole_numbers, words
from rarity_core.data.conditions import Condition
from rarity_core.data.design.runs import REPEAT
from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import classes_of
from rarity_core.data.reading.threads import side_by_side
from rarity_core.data.text_bytes import TextBytes
from rarity_core.messages import InputError, counted, joined, listed, quoted

REPEATED_IDS = "repeated_ids"
STACKED = "stacked_predictions"
TRAINING_ROWS = "training_rows"

_PEOPLE = "patient|participant|person|subject|customer|client|member|user|student|employee|hasta|pa[cz]iente"
NAMES_A_PERSON = re.compile(
    rf"(unique |u)?({_PEOPLE}|pt|pat|subj|cust|card ?holder) ?(id|identifier|code|key|name|number|num|no|nr)"
    "|mrn|(medical record|nhs) (number|no)"
)
PERSON_ALONE = re.compile(_PEOPLE)
UNIT_ALONE = re.compile("case|specimen|sample|animal|mouse|family|household|account|lesion")
# These also name measurements, such as a prothrombin time or a copy number, so the values must be those of an ID too.
MAY_NAME_A_CASE = re.compile(
    r"pt|pid|(full |sur|last )?name|e ?mail|card ?holder|.*(\bno|nr|num|number|nummer|[^a-z]id)"
)
CODE = r"^([A-Za-z]{1,4})[-_ ]?[0-9]{3,}$"  # such as P0042
NOT_A_CASE = re.compile(
    r"\b(site|cent(re|er)|hospital(?! n(o|umber))|clinic|ward|branch|store|shop|merchant"
    "|product|category|country|state|region|city"
    "|channel|campaign|type|class|label|status|model|method|fold|repeat|run|batch|plate|visit|reader|rater|segment"
    "|icd|diagnos|procedure|zip|postal|postcode|sku|item|device|terminal|doctor|provider|agent|flight|lot)"
)
ROW_OF_A_REPEAT = re.compile(r"(row|obs|sample|case)? ?(id|index|idx)|row|instance")
MODEL = re.compile(
    r"(model[lo]?|method|algorithm|classifier|learner|estimator|experiment|wflow|config|(bio)?marker|assay|variable)"
    r"( (name|id|version|type))?"
)
SPLIT_FLAG = re.compile(r"(is|in) (train|training|test)( set)?")
SPLIT = re.compile(r"split|partition|set\b|fold|role")
TRAINING = re.compile(r"\b(train(ing)?|derivation|development|in sample)\b")
TESTING = re.compile(r"\b(test|val|eval|dev\b|hold ?out|held ?out|out of|oo[ts]\b|external)")
_MANY = 20  # different values
_FEWEST_PEOPLE = 5
_SHARE_OF_REPEATS = 0.05  # fewer repeated rows than this are slips, which hardly change a figure
_MOST_PARTS = 50
_MOST_OFFERED = 4
_LEAST_SERIAL = 1000


def _has_repeats(ids: pd.Series, distinct: int) -> bool:
    return ids.count() - distinct >= max(2, _SHARE_OF_REPEATS * ids.count())


def _fewest_distinct(ids: pd.Series) -> int:
    """A lower bound on `nunique`, which takes several times as long on millions of different IDs."""
    ids = ids.dropna() if ids.hasnans else ids
    if isinstance(ids.dtype, pd.StringDtype) and len(ids):
        texts = pa.array(ids)
        chunks = texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]
        values = np.concatenate(side_by_side(lambda chunk: TextBytes.of(chunk).fingerprints(), chunks, len(ids)))
    elif ids.dtype.kind in "iuf":
        values = ids.to_numpy(copy=True)
    else:
        return 0
    values.sort()
    return int(np.count_nonzero(values[1:] != values[:-1])) + bool(len(values))


def _has_values_of_an_id(used: InUse, column: str) -> bool:
    """Codes with one prefix under any heading, or else texts or long numbers under a heading that may be an ID's."""
    cells = used.table.column(column).iloc[:1000].dropna()
    may_be_named = MAY_NAME_A_CASE.fullmatch(words(column)) is not None
    if pd.api.types.is_numeric_dtype(cells):
        numbers = whole_numbers(cells)
        return may_be_named and numbers is not None and bool(numbers.min() >= _LEAST_SERIAL)
    prefixes = cells.astype("str").str.extract(CODE)[0]
    is_coded = not prefixes.hasnans and prefixes.nunique() == 1
    return is_coded or (may_be_named and not used.table.looks_numeric(column))


def _is_clearly_an_id(column: str, has_repeat_column: bool) -> bool:
    heading = words(column)
    return bool(NAMES_A_PERSON.fullmatch(heading) or (has_repeat_column and ROW_OF_A_REPEAT.fullmatch(heading)))


def _may_be_an_id(used: InUse, column: str, has_repeat_column: bool) -> bool:
    heading = words(column)
    if _is_clearly_an_id(column, has_repeat_column) or PERSON_ALONE.fullmatch(heading) or UNIT_ALONE.fullmatch(heading):
        return True
    return not NOT_A_CASE.search(heading) and (is_named_as_id(column) or _has_values_of_an_id(used, column))


def _repeating_id(used: InUse, column: str, has_repeat_column: bool) -> Doubt | None:
    if not _may_be_an_id(used, column, has_repeat_column):
        return None
    is_clear = _is_clearly_an_id(column, has_repeat_column)
    is_person = PERSON_ALONE.fullmatch(words(column)) is not None
    try:
        every_id = used.table.ids(column)
    except InputError:  # a spreadsheet has cut their last digits, so equal values say nothing
        return None
    ids = every_id if used.labels.known.all() else every_id[used.labels.known]
    positives = every_id[used.labels.is_positive]
    if not any(_has_repeats(each, _fewest_distinct(each)) for each in (positives, ids)):
        return None
    distinct = ids.nunique()
    if distinct < 2 or not (_has_repeats(ids, distinct) or _has_repeats(positives, positives.nunique())):
        return None
    is_many = distinct >= _MANY or (distinct >= _FEWEST_PEOPLE and distinct**2 >= ids.count())
    if not (is_clear or is_many or (is_person and distinct >= _FEWEST_PEOPLE)):
        return None
    seen = f"{quoted(column)} repeats: {counted(ids.count(), 'row')} have only {distinct:,} different values."
    return _id_doubt(used, column, seen, is_taken=is_clear or (is_person and is_many))


def _id_doubt(used: InUse, column: str, seen: str, is_taken: bool) -> Doubt:
    place = "comparison.features.group" if used.features else "columns.group"
    answers = (
        Answer.of("Rows with the same value belong together", place, column),
        Answer.as_is("Every row is an independent case", REPEATED_IDS, column),
    )
    taken = ""
    if is_taken and not used.has_own_folds:
        effect = "stay in one fold" if used.features else "count as one group in every interval and test"
        taken = f"{seen} The rows with the same value {effect}."
    return Doubt(REPEATED_IDS, column, seen, answers, taken)


def repeated_ids(used: InUse) -> Iterator[Doubt]:
    """A person's ID comes first, since a person holds their own lesions and repeats."""
    if used.roles.group or used.roles.count:
        return
    columns = [name for name in used.table.frame.columns if name not in (used.roles.label, *used.roles.scores)]
    has_repeat_column = any(REPEAT.fullmatch(words(name)) for name in columns)
    doubts = [doubt for name in columns if (doubt := _repeating_id(used, name, has_repeat_column))]
    doubts = [doubt for doubt in doubts if doubt.column not in used.roles.run]
    doubts.sort(key=lambda doubt: ROW_OF_A_REPEAT.fullmatch(words(str(doubt.column))) is not None)
    if doubts:
        yield next((doubt for doubt in doubts if doubt.taken), doubts[0])


def columns_of_many_ids(used: InUse) -> list[str]:
    """Those whose values would be groups, if they were seen to repeat."""
    if used.roles.group or used.roles.count:
        return []
    frame = used.table.frame
    columns = [name for name in frame.columns if name not in (used.roles.label, *used.roles.scores)]
    return [name for name in columns if _may_be_an_id(used, name, False) and frame[name].nunique() >= _MANY]


def repeated_among_positives(used: InUse, column: str, ids: pd.Series) -> Doubt | None:
    """For a large file: `used` is its sample, and `ids` are those of all its positives."""
    distinct = ids.nunique()
    if not _has_repeats(ids, distinct):
        return None
    seen = f"{quoted(column)} repeats: {counted(ids.count(), 'positive')} have only {distinct:,} different values."
    return _id_doubt(used, column, seen, is_taken=False)


def keep_only(column: str, value: str) -> Answer:
    return Answer.of(f"Use only {quoted(value, 30)}", "rows.where", (Condition(column, "=", value),))


def _parts_with_the_same_cases(used: InUse, column: str) -> tuple[str, ...]:
    """The column's values, if each has about the same numbers of positives and of negatives."""
    if not 2 <= used.table.column(column).nunique() <= _MOST_PARTS:
        return ()
    parts = classes_of(used.table, column)
    for rows in (used.labels.is_positive, used.labels.known & ~used.labels.is_positive):
        sizes = parts.sizes(rows.astype(np.float64))
        if sizes.min() < 0.95 * sizes.max() or not sizes.min():
            return ()
    return parts.names


def repeats_the_labels(used: InUse, column: str) -> bool:
    """Whether each of the column's values has the same labels in the same order, and that order has no pattern."""
    cells = used.table.column(column)
    is_positive = used.labels.is_positive
    if cells.iloc[:1000].nunique() > _MOST_PARTS:
        return False
    positives = cells[is_positive].value_counts()
    if not 2 <= len(positives) <= _MOST_PARTS or positives.nunique() > 1:
        return False
    first, *others = (np.flatnonzero(is_positive[cells == value]) for value in positives.index)
    return len(np.unique(np.diff(first))) > 3 and all(np.array_equal(first, other) for other in others)


def stacked_predictions(used: InUse) -> Iterator[Doubt]:
    """Several models in long form. Repeats of one model need no question once their cases are groups."""
    if used.features:
        return
    for column in used.table.frame.columns:
        if column in used.taken or column in used.set_apart_by:
            continue
        if not MODEL.fullmatch(words(column)):
            is_repeat = REPEAT.fullmatch(words(column)) or repeats_the_labels(used, column)
            if not is_repeat or used.roles.group or any(repeated_ids(used)):
                continue
        if parts := _parts_with_the_same_cases(used, column):
            seen = f"The same cases seem to be listed once for each value of {quoted(column)}: {listed(parts, 4)}."
            answers = [keep_only(column, part) for part in parts[:_MOST_OFFERED]]
            yield Doubt(STACKED, column, seen, (*answers, Answer.as_is("They are different cases", STACKED, column)))


def _training_value(used: InUse, column: str) -> str | None:
    """What marks the rows that a model was trained on, if this column does that."""
    cells = used.table.column(column)
    flag = SPLIT_FLAG.fullmatch(words(column))
    if not flag and (pd.api.types.is_numeric_dtype(cells) or cells.iloc[:1000].nunique() > _MOST_OFFERED):
        return None
    if not 2 <= cells.nunique() <= _MOST_OFFERED:
        return None
    parts = classes_of(used.table, column)
    if flag and parts.known_positive:
        return next(name for name in parts.names if (name == parts.known_positive) == (flag[2] != "test"))
    training = [name for name in parts.names if TRAINING.search(words(name))]
    has_test = any(TESTING.search(words(name)) for name in parts.names if name not in training)
    return training[0] if training and (has_test or SPLIT.search(words(column))) else None


def training_rows(used: InUse) -> Iterator[Doubt]:
    if used.features:
        return
    for column in used.table.frame.columns:
        if column in used.taken or column in used.set_apart_by:
            continue
        training = _training_value(used, column)
        if training is None:
            continue
        parts = classes_of(used.table, column)
        sizes = dict(zip(parts.names, parts.sizes(), strict=True))
        found = joined([f"{quoted(name)} in {counted(size, 'row')}" for name, size in sizes.items()])
        others = (Condition(column, "!=", training),)
        if len(sizes) == 2:
            others = (Condition(column, "=", next(name for name in sizes if name != training)),)
        answers = (
            Answer.of("Leave the training rows out", "rows.where", others),
            Answer.of("Choose on them, and test on the others", "rows.test_where", others),
            Answer.as_is("No score was fitted on them", TRAINING_ROWS, column),
        )
        yield Doubt(TRAINING_ROWS, column, f"{quoted(column)} marks training rows: it holds {found}.", answers)
