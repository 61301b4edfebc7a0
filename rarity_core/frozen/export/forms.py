"""The files that a rule can be exported as."""

from collections.abc import Callable
from pathlib import Path

from rarity_core.files import check_outputs, write_file
from rarity_core.frozen.export.sentence import rule_sentence
from rarity_core.frozen.export.sql import rule_sql
from rarity_core.frozen.file import rule_json
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, quoted

_BY_ENDING: dict[str, Callable[[DecisionRule], str]] = {".json": rule_json, ".sql": rule_sql, ".txt": rule_sentence}


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in _BY_ENDING:
        raise InputError(
            f"A rule's file must end in .json, .sql or .txt: {quoted(path, 200)}.", {"export": "rule.json"}
        )


def export_rule(rule: DecisionRule, *paths: Path) -> None:
    """Each in the form that its ending names. If the rule cannot take one of those, nothing is written."""
    for path in paths:
        check_ending(path)
    check_outputs(paths, ())
    texts = [_BY_ENDING[path.suffix.lower()](rule) for path in paths]
    for path, text in zip(paths, texts, strict=True):
        write_file(path, text.encode())
