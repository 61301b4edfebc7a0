"""The tables of metrics and methods as entries to read, for the Reference page and for the docs."""

import unicodedata
from dataclasses import dataclass

from rarity_core.evaluation.metric import Metric
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.summaries import SUMMARIES, Summary
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.families import FAMILIES
from rarity_core.methods.method import Method
from rarity_core.report.terms import TERMS

SYMBOLS = (
    "P is the number of positives, N that of the negatives, and n their sum. "
    "The Turkish terms are those of Konur's survey."
)
FIDELITIES = (
    'Fidelity: "library" is scikit-learn\'s or imbalanced-learn\'s own code. "Described" is written here from a '
    'description of the paper. "In the style of" is a stand-in for a paper whose details were not available.'
)


def _folded(text: str) -> str:
    """So that "ozgulluk" finds "özgüllük"."""
    spelled_out = text.replace("ı", "i").replace("λ", "lambda")
    unaccented = [unicodedata.normalize("NFD", letter)[0] for letter in spelled_out]
    return "".join(unaccented).casefold()


@dataclass(frozen=True)
class Entry:
    name: str
    key: str
    meaning: str
    fields: dict[str, str]
    members: tuple["Entry", ...] = ()

    def matches(self, query: str) -> bool:
        words = _folded(" ".join((self.name, self.key, self.meaning, *self.fields.values())))
        return all(word in words for word in _folded(query).split())


def _formula(text: str) -> str:
    for code, sign in ((" ** 2", "²"), ("*", "×"), (" - ", " − "), ("sqrt", "√"), ("lam", "λ"), ("log2", "log₂")):
        text = text.replace(code, sign)
    return text


def _filled(fields: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in fields.items() if text}


def _metric_entry(item: Metric | Summary) -> Entry:
    low, high = (f"{end:.3g}".replace("inf", "∞") for end in item.range)
    fields = {
        "Formula": _formula(item.formula),
        "Range": f"{low} to {high}; {getattr(item, 'better', 'higher')} is better",
        "Also called": "; ".join(item.synonyms),
        "In Turkish": item.turkish,
        "When it misleads": item.misleads,
    }
    return Entry(item.name, item.key, item.meaning, _filled(fields))


def metric_entries() -> list[Entry]:
    return [*map(_metric_entry, METRICS.values()), *map(_metric_entry, SUMMARIES)]


def term_entries() -> list[Entry]:
    return [
        Entry(term.name, "", term.meaning, {"Also called": term.synonyms, "When it misleads": term.misleads})
        for term in TERMS
    ]


def _method_entry(method: Method) -> Entry:
    fields = {
        "Source": method.citation,
        "Fidelity": method.fidelity,
        "Chosen here": method.choices,
        "Own learner": method.own_learner,
        "Settings": ", ".join(f"{key} = {value}" for key, value in method.settings({}).items()),
    }
    return Entry(method.name, method.key, method.explanation, _filled(fields))


def family_entries() -> list[Entry]:
    entries = []
    for name, family in FAMILIES.items():
        fields = {"Strength": family.strength, "Weakness": family.weakness, "In Turkish": family.turkish}
        members = tuple(_method_entry(method) for method in METHODS.values() if method.family == name)
        entries.append(Entry(name, key="", meaning="", fields=fields, members=members))
    return entries
