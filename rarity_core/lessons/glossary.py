"""The basic terms and their definitions, which are written in glossary.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Definition:
    key: str
    name: str
    meaning: str
    formula: str = ""  # for reading only
    synonyms: tuple[str, ...] = ()
    turkish: str = ""
    same_as: str = ""  # the key of the metric, summary or method that has a full entry in Reference


@cache
def glossary() -> dict[str, Definition]:
    """By key, in the order of the file: from the simplest terms to those that build on them."""
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        key: Definition(key=key, **entry | {"synonyms": tuple(entry.get("synonyms", ()))})
        for key, entry in entries.items()
    }
