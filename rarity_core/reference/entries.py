"""The glossary and the tables of metrics and methods, as entries to read."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rarity_core.evaluation.metric import Metric
from rarity_core.evaluation.metrics import METRICS
from rarity_core.evaluation.summaries import SUMMARIES, Summary
from rarity_core.lessons.glossary import Definition, glossary
from rarity_core.methods.families import FAMILIES
from rarity_core.reference.terms import TERMS

if TYPE_CHECKING:
    from rarity_core.methods.method import Method

SYMBOLS = (
    "P is the number of positives, N that of the negatives, and n their sum. "
    "The Turkish terms follow Konur's survey, with other usual names added."
)
FIDELITIES = (
    'Fidelity: "library" is scikit-learn\'s or imbalanced-learn\'s own code. "Described" is written here from a '
    'description of the paper. "In the style of" is a stand-in for a paper whose details were not available.'
)


@dataclass(frozen=True)
class Entry:
    name: str
    key: str
    meaning: str
    fields: dict[str, str]
    members: tuple["Entry", ...] = ()

    @property
    def names(self) -> list[str]:
        """Its own name first, and then all else that it is called."""
        others = [self.name, *(self.fields.get(field, "") for field in ("Also called", "In Turkish", "In libraries"))]
        parts = [part for text in others for part in re.split(r"[;,()]", text)]
        return [self.name, self.key, *parts]


def _formula(text: str) -> str:
    for code, sign in ((" ** 2", "²"), ("*", "×"), (" - ", " − "), ("sqrt", "√"), ("lam", "λ"), ("log2", "log₂")):
        text = text.replace(code, sign)
    return text


def _filled(fields: dict[str, str]) -> dict[str, str]:
    return {name: text for name, text in fields.items() if text}


@cache
def other_names() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("other_names.toml").read_text(encoding="utf-8"))


def _with_other_names(entry: Entry) -> Entry:
    """With those of other_names.toml, and those that the glossary has for the same thing."""
    words, libraries = (other_names()[kind].get(entry.key or entry.name, []) for kind in ("words", "libraries"))
    turkish = []
    for definition in glossary().values():
        if entry.key and definition.same_as == entry.key:
            words = [*definition.synonyms, *words]
            turkish = definition.turkish.split(", ")
    known = {name.strip().casefold() for name in entry.names}
    fields = dict(entry.fields)
    for field, names in (("Also called", words), ("In Turkish", turkish)):
        added = [name for name in names if name.casefold() not in known]
        fields[field] = "; ".join(filter(None, (fields.get(field), *added)))
    return replace(entry, fields=_filled(fields | {"In libraries": "; ".join(libraries)}))


def _basic_entry(definition: Definition) -> Entry:
    fields = {
        "Formula": definition.formula,
        "Also called": "; ".join(definition.synonyms),
        "In Turkish": definition.turkish,
    }
    return _with_other_names(Entry(definition.name, "", definition.meaning, _filled(fields)))


def basic_entries() -> list[Entry]:
    return [_basic_entry(definition) for definition in glossary().values()]


def _metric_entry(item: Metric | Summary) -> Entry:
    low, high = (f"{end:.3g}".replace("inf", "∞") for end in item.range)
    fields = {
        "Formula": _formula(item.formula),
        "Range": f"{low} to {high}; {getattr(item, 'better', 'higher')} is better",
        "Also called": "; ".join(item.synonyms),
        "In Turkish": item.turkish,
        "When it misleads": item.misleads,
    }
    return _with_other_names(Entry(item.name, item.key, item.meaning, _filled(fields)))


def metric_entries() -> list[Entry]:
    return [*map(_metric_entry, METRICS.values()), *map(_metric_entry, SUMMARIES)]


def term_entries() -> list[Entry]:
    entries = [
        Entry(term.name, "", term.meaning, {"Also called": term.synonyms, "When it misleads": term.misleads})
        for term in TERMS
    ]
    return [_with_other_names(entry) for entry in entries]


def _learners_entry() -> Entry:
    from rarity_core.methods.learners import LEARNERS  # loads scikit-learn

    names = "; ".join(f"{learner.name} ({key})" for key, learner in LEARNERS.items())
    meaning = "One learner builds the models of a comparison, so that only the remedies differ."
    return _with_other_names(Entry("Learners in a comparison", "", meaning, {"Choices": names}))


def _method_entry(method: "Method") -> Entry:
    fields = {
        "Source": method.citation,
        "Fidelity": method.fidelity,
        "Chosen here": method.choices,
        "Own learner": method.own_learner,
        "Settings": ", ".join(f"{parameter.key} = {parameter.default_text}" for parameter in method.parameters),
    }
    return _with_other_names(Entry(method.name, method.key, method.explanation, _filled(fields)))


def family_entries() -> list[Entry]:
    from rarity_core.methods.catalogue import METHODS  # loads scikit-learn

    entries = []
    for name, family in FAMILIES.items():
        fields = {"Strength": family.strength, "Weakness": family.weakness, "In Turkish": family.turkish}
        members = tuple(_method_entry(method) for method in METHODS.values() if method.family == name)
        entries.append(Entry(name, key="", meaning="", fields=fields, members=members))
    return entries


def all_entries() -> list[Entry]:
    """Each thing once: a basic term that has a full entry is left to that. A method names its family."""
    full = {term.name for term in TERMS}
    entries = [_basic_entry(each) for each in glossary().values() if not each.same_as and each.name not in full]
    entries += [*metric_entries(), *term_entries(), _learners_entry()]
    for family in family_entries():
        entries.append(replace(family, meaning="A family of methods."))
        entries += [replace(method, fields={"Family": family.name, **method.fields}) for method in family.members]
    return entries
