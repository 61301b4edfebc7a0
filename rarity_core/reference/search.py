"""Finding an entry, however its name is typed."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from rarity_core.reference.entries import Entry

_SPELLED_OUT = str.maketrans({"ı": "i", "λ": "lambda", "β": "beta", "×": "x", "²": "2", "−": "-", "–": "-", "’": "'"})
_SHORT = 3  # so few letters occur by chance inside other words
_CLOSE = 0.84  # how alike a mistyped name is to the right one, at least
_IN_CODE = re.compile(r"^\s*(?:\w+::|(?:\w{4,}\.)*)(?P<name>[A-Za-z_][\w.]*)\s*(?:\(.*)?$")
_F_BETA = re.compile(r"f[ _-]?(?!1(?![\d.,]))\d+([.,]\d+)?([ _-]?(score|measure))?", re.IGNORECASE)
_FILLERS = {"what", "is", "the", "a", "an", "of", "score", "index", "metric", "method", "test", "statistic", "value"}


@lru_cache(maxsize=4096)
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


def _matches(entries: list[Entry], words: list[str]) -> list[Entry]:
    ranked = [(distance, entry) for entry in entries if (distance := _distance(entry, words)) is not None]
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def found(entries: Iterable[Entry], query: str) -> list[Entry]:
    """The entries that match, the best first. A query without a letter or a digit matches all of them."""
    entries = list(entries)
    words = _words("F-beta" if _F_BETA.fullmatch(query.strip()) else query)
    if not words:
        return entries
    matches = _matches(entries, words)
    if not matches and (code := _IN_CODE.match(query)):  # as in sklearn.metrics.f1_score(y, flags)
        matches = _matches(entries, _words(code["name"]) or words)
    return matches


def nearly_found(entries: list[Entry], query: str) -> list[Entry]:
    """For a query that finds nothing: what it finds without words such as "score", or with its spelling mended."""
    words = [word for word in _words(query) if word not in _FILLERS]
    if not words:
        return []
    if matches := _matches(entries, words):
        return matches
    names = {"".join(_words(name)) for entry in entries for name in entry.names}
    closest = get_close_matches("".join(words), sorted(names), n=1, cutoff=_CLOSE)
    return _matches(entries, closest) if closest else []
