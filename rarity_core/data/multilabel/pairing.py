"""Which columns are labels and their scores, going by their names: `sport` and `p_sport`, or `y_3` and `s_3`."""

import re
from collections import Counter, defaultdict

import pandas as pd

from rarity_core.data.labels import NO, YES, identity
from rarity_core.data.multilabel.rows import MAX_LABELS, Pairs
from rarity_core.data.table import Table

_OF_LABELS = frozenset(("y", "true", "truth", "label", "labels", "is", "has", "actual", "target", "gt", "gold", "tag"))
_OF_SCORES = frozenset(
    ("s", "p", "y", "score", "scores", "pr", "prob", "probs", "proba", "probability", "pred", "predicted")
) | {"prediction", "hat", "yhat", "logit", "logits", "conf", "confidence", "risk", "model", "output"}
_YES_OR_NO = YES | NO | {"-1"}
_ROWS_SEEN = 2_000
_MOST_SPELLINGS = 8

Words = tuple[str, ...]


def _words(name: str) -> Words:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def _stems(name: str, marks: frozenset[str]) -> list[tuple[Words, Words]]:
    """Each way to read the name as a stem with up to two of these words before or after it, and those words."""
    words = _words(name)
    found = []
    for before, after in ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2), (1, 1)):
        end = len(words) - after
        around = (*words[:before], *words[end:])
        if before < end and marks.issuperset(around):
            found.append((words[before:end], around))
    return found


def _is_yes_or_no(values: pd.Series) -> bool:
    """A few other values, such as "unknown", get their question later."""
    sizes = values.value_counts()
    if len(sizes) > _MOST_SPELLINGS:
        return False
    known = sum(size for value, size in sizes.items() if identity(value) in _YES_OR_NO)
    return bool(known >= 0.9 * sizes.sum())


def yes_or_no_columns(table: Table) -> list[str]:
    """Going by the first rows of the first columns."""
    top = table.frame.iloc[:_ROWS_SEEN, : 2 * MAX_LABELS]
    return [name for name in top.columns if _is_yes_or_no(top[name])]


def proposed_pairs(table: Table) -> Pairs:
    """In the labels' order. There are none unless two labels have a score, since one pair is an ordinary study."""
    top = table.frame.iloc[:_ROWS_SEEN]
    by_stem = defaultdict(list)
    for name in top.columns:
        for stem, around in _stems(name, _OF_SCORES):
            by_stem[stem].append((name, around))
    found: dict[str, list[tuple[str, Words]]] = {}
    for label in top.columns:
        matches = [each for stem, _ in _stems(label, _OF_LABELS) for each in by_stem[stem] if each[0] != label]
        if matches and _is_yes_or_no(top[label]):
            scores = [each for each in matches if table.looks_numeric(each[0]) and top[each[0]].nunique() > 2]
            found[label] = scores
    uses = Counter(around for scores in found.values() for _, around in scores)
    pairs: dict[str, str] = {}
    for label, scores in found.items():
        if free := [each for each in scores if each[0] not in (*pairs.values(), *found)]:
            pairs[label] = max(free, key=lambda each: uses[each[1]])[0]  # of two models, the same for every label
    return tuple(pairs.items()) if len(pairs) > 1 else ()
