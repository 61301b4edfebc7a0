"""Doubts about the label: classes that stand for not knowing, slips of the pen, and rows that a label file lacks."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher

from rarity_core.data.doubts.doubt import Answer, Doubt, Edit
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.labels import NO, YES, identity, is_unsure
from rarity_core.data.reading.spellings import MISSING_TEXT
from rarity_core.messages import counted, joined, listed, quoted

UNSURE = "unsure_label"
POSITIVE = "positive_class"
UNMATCHED = "unmatched_rows"
_MOST_CLASSES_OFFERED = 3
_MOST_GRADES = 6  # beside more, a 9 is one of them


def _is_code(key: str, keys: list[str]) -> bool:
    """Such as 9 beside 0 and 1, where 2 would be a further grade."""
    if not re.fullmatch("-[0-9]+|8+|9+|9+[78]", key) or len(keys) > _MOST_GRADES:
        return False
    return key.startswith("-") or str(int(key) - 1) not in keys


def _letters(key: str) -> str:
    """Without accents, and without what stands between words. A sign at the end, as in "HER2-", stays."""
    return re.sub(r"[\u0300-\u036f]|[\s._-](?=.)", "", unicodedata.normalize("NFD", key))


def _is_slip(key: str, positive: str) -> bool:
    """Whether a class looks like the positive one, typed another way."""
    key = _letters(key)
    positive = _letters(positive)
    if not key[:1].isalpha() or key[0] != positive[:1]:
        return False
    if key == positive:
        return True
    if len(positive) < 4 or re.fullmatch("[ivx]+[abc]?", positive):  # such as the blood group AB, or stage IIIb
        return False
    if key == positive[0] and positive.isalpha():
        return True
    is_one_word = key.isalpha() and positive.isalpha() and abs(len(key) - len(positive)) <= 1
    return is_one_word and key[:-1] != positive[:-1] and SequenceMatcher(None, key, positive).ratio() >= 0.8


def _censored(used: InUse) -> tuple[str, ...]:
    censored = used.roles.censored or ()
    return (censored,) if isinstance(censored, str) else censored


def _unsure_classes(used: InUse) -> list[str]:
    """Among those that would count as negative."""
    classes = used.classes
    keys = [identity(name) for name in classes.names]
    sizes = dict(zip(keys, classes.sizes(), strict=True))
    positives = [identity(name) for name in used.labels.positives]
    has_yes_and_no = (
        bool(YES.intersection(positives)) and len(YES.intersection(keys)) == len(NO.intersection(keys)) == 1
    )
    is_pair_and_strays = sum(size > 1 for size in sizes.values()) == 2 and len(used.table.frame) > 5 * len(keys)
    known = identity(used.known_negative) if used.known_negative else None
    has_known = known in keys or (known in NO and bool(NO.intersection(keys)))
    censored = [identity(name) for name in _censored(used)]
    found = []
    for name, key in zip(classes.names, keys, strict=True):
        if key in positives or key in NO or key == known or key in censored:
            continue
        is_grade = key.isdigit() and all(each.isdigit() for each in positives)
        is_third = has_yes_and_no and not is_grade and len(keys) <= _MOST_GRADES
        is_stray = is_pair_and_strays and sizes[key] == 1 and not is_grade
        is_slip = any(_is_slip(key, positive) for positive in positives)
        is_odd = (is_third or is_stray) and not used.roles.time  # with follow-up, it is a competing event
        if has_known or is_unsure(key) or _is_code(key, keys) or is_odd or is_slip:
            found.append(name)
    return found if len(found) + len(positives) < len(keys) else []


def unsure_labels(used: InUse) -> Iterator[Doubt]:
    if len(used.classes.names) < 3:
        return
    names = _unsure_classes(used)
    if not names:
        return
    label = used.roles.label
    sizes = dict(zip(used.classes.names, used.classes.sizes(), strict=True))
    found = joined([f"{quoted(name)} in {counted(sizes[name], 'row')}" for name in names], 6)
    others = listed(name for name in used.classes.names if name not in names)
    seen = f"{quoted(label)} holds {found}, beside {others}."
    answers = [
        Answer.of("Their class is not known", "source.reading.missing_in", tuple((label, each) for each in names))
    ]
    if used.roles.time:
        rest = [name for name in used.classes.names if name not in (*names, *used.labels.positives)]
        if censored := _censored(used) or (rest if len(rest) == 1 else ()):
            answers.append(Answer.of("They are censored", "columns.censored", (*censored, *names)))
        answers.append(Answer.of("They are positive", "columns.positive", (*used.labels.positives, *names)))
        answers.append(Answer.as_is("They are other endings", UNSURE, label))
    elif not (used.features and used.features.all_classes):
        answers.append(Answer.of("They are positive", "columns.positive", (*used.labels.positives, *names)))
        answers.append(Answer.as_is("They are negative", UNSURE, label))
    else:
        answers.append(Answer.as_is("They are classes", UNSURE, label))
    is_clear = all(name.lower() in MISSING_TEXT for name in names)
    yield Doubt(UNSURE, label, seen, tuple(answers), f"In {quoted(label)}, {found} counts as missing." * is_clear)


def positive_class(used: InUse) -> Iterator[Doubt]:
    """Among more classes than a question can offer, the label's own refusal lists them."""
    classes = used.classes
    if used.roles.positive or classes.known_positive:
        return
    unsure = _unsure_classes(used) if len(classes.names) > 2 else []
    names = [name for name in classes.names if name not in unsure]
    keys = set(map(identity, names))
    if len(names) > _MOST_CLASSES_OFFERED or (len(names) == 2 and keys & YES and keys & NO):
        return
    seen = f"Say which class of {quoted(classes.column)} is positive: {listed(names)}."
    answers = tuple(Answer.of(f"{quoted(name, 30)} is positive", "columns.positive", name) for name in names)
    yield Doubt(POSITIVE, classes.column, seen, answers)


def unmatched_rows(used: InUse) -> Iterator[Doubt]:
    """A joined file that lists only the cases, such as the confirmed frauds."""
    classes = used.classes
    lacking = int((classes.codes < 0).sum())
    if len(classes.names) != 1 or not lacking or all(note.code != "join_unmatched" for note in used.table.notes):
        return
    (name,) = classes.names
    opposites = {"1": "0", "true": "false", "yes": "no", "y": "n", "positive": "negative"}
    negative = opposites.get(identity(name), f"not {name}")
    seen = f"The joined file lists only rows with {quoted(name)} in {quoted(classes.column)}, and lacks {lacking:,}."
    edits = (Edit("source.join.unmatched", ((classes.column, negative),)), Edit("columns.positive", name))
    yield Doubt(UNMATCHED, classes.column, seen, (Answer("The rows that it lacks are negative", edits),))
