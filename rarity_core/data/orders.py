"""A first guess at the order of a column of ratings, for the user to confirm."""

import re

from rarity_core.data.labels import classes_of
from rarity_core.data.table import Table, folded

MOST_RATINGS = 30
# From low to high. The words of one step mean about the same.
_STEPS = (
    ("-", "–", "neg", "negative", "no", "none", "nil", "absent", "normal", "never", "benign", "non-reactive"),
    ("very low", "definitely normal", "definitely absent", "definitely benign", "very unlikely"),
    ("probably normal", "probably absent", "probably benign", "unlikely", "minimal", "rarely"),
    ("trace", "+/-", "±", "(+)", "weak", "low", "mild", "slight", "scanty"),
    ("equivocal", "indeterminate", "borderline", "questionable", "uncertain", "possible", "sometimes"),
    ("medium", "moderate", "intermediate"),
    ("probably abnormal", "probably present", "probably malignant", "likely", "probable", "suspicious", "often"),
    ("high", "severe", "strong", "marked", "pos", "positive", "yes", "present", "abnormal", "reactive"),
    ("very high", "very severe", "very likely", "definitely abnormal", "definitely present", "definitely malignant"),
    ("malignant", "definite", "critical", "always"),
)
_STEP_OF = {word: step for step, words in enumerate(_STEPS) for word in words}
_BELOW_NUMBERS = 4  # the steps up to "trace" lie under 1+
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def _rank(word: str) -> tuple[int, tuple[float, ...], int, str]:
    """Known low words; then values with numbers, plus signs or Roman numerals, by those; then the other words."""
    text = folded(word)
    if text in _STEP_OF:
        return 0 if _STEP_OF[text] < _BELOW_NUMBERS else 2, (_STEP_OF[text],), 0, ""
    numbers = tuple(float(each.replace(",", ".")) for each in re.findall(r"\d+(?:[.,]\d+)?", text))
    if set(text) == {"+"}:
        numbers = (len(text),)
    roman = re.search(r"\b([ivx]+)[abc]?$", text)
    if not numbers and roman and roman[1] in _ROMAN:
        numbers = (_ROMAN.index(roman[1]) + 1,)
    if not numbers:
        return 3, (), 0, text
    side = -1 if text.startswith(("<", "≤")) else int(text.startswith((">", "≥")))
    return 1, numbers, side, text


def proposed_order(table: Table, column: str) -> tuple[str, ...] | None:
    """From the words alone, and never from the outcome. None if the column has too many values for a rating."""
    if table.column(column).nunique() > MOST_RATINGS:
        return None
    scale = table.scale(column)
    stated = {word: value for value, word in scale.words.items()}
    words = classes_of(table, column).names
    if stated and set(words) <= set(stated):
        return tuple(sorted(words, key=stated.__getitem__))
    return tuple(sorted(words, key=_rank))
