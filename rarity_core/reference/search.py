"""Finding an entry, however its name is typed."""

import re
import unicodedata
from collections.abc import Iterable

from rarity_core.reference.entries import Entry

_SPELLED_OUT = str.maketrans({"ı": "i", "λ": "lambda", "×": "x", "²": "2", "−": "-", "–": "-", "’": "'"})
_SHORT = 3  # so few letters occur by chance inside other words


def _words(text: str) -> list[str]:
    """Without case, accents or punctuation. A sign at a word's end is a word, so that LR+ and LR- differ."""
    letters = unicodedata.normalize("NFD", text.translate(_SPELLED_OUT).casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    plain = re.sub(r"'s\b|'", "", plain)
    plain = re.sub(r"(?<=\w)\+(?![\w])", " plus", plain)
    plain = re.sub(r"(?<=\w)-(?![\w])", " minus", plain)
    plain = re.sub(r"(?<=\w\w\w)iz(?=e|ing|ation)", "is", plain)
    return re.findall(r"[^\W_]+", plain.replace("neighbor", "neighbour"))


def _has_word(words: list[str], wanted: str) -> bool:
    if len(wanted) <= _SHORT:
        return any(word.startswith(wanted) for word in words)
    return wanted.removesuffix("s") in "".join(words)


def _has_all(words: list[str], query: list[str]) -> bool:
    return all(_has_word(words, wanted) for wanted in query)


def _distance(entry: Entry, query: list[str]) -> int | None:
    """0 if the query is the entry's name, 1 if another of its names, 2 if part of one, and 3 if in its text."""
    names = [_words(name) for name in entry.names]
    joined = ["".join(name) for name in names]
    if "".join(query) in joined:
        return 0 if joined[0] == "".join(query) else 1
    if any(_has_all(name, query) for name in names):
        return 2
    if _has_all(_words(" ".join((*entry.names, entry.meaning, *entry.fields.values()))), query):
        return 3
    return None


def found(entries: Iterable[Entry], query: str) -> list[Entry]:
    """The entries that match, the best first. A query without a letter or a digit matches all of them."""
    words = _words(query)
    if not words:
        return list(entries)
    ranked = [(distance, entry) for entry in entries if (distance := _distance(entry, words)) is not None]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]
