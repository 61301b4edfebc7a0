"""The files that a rule can be exported as."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from rarity_core.files import check_outputs, write_file
from rarity_core.frozen.export.sentence import rule_sentence
from rarity_core.frozen.export.sql import rule_sql
from rarity_core.frozen.file import rule_json
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, quoted

_BY_ENDING: dict[str, tuple[str, str, Callable[[DecisionRule], str]]] = {
    ".json": ("Rule file", "application/json", rule_json),
    ".sql": ("SQL", "application/sql", rule_sql),
    ".txt": ("Text for a protocol", "text/plain", rule_sentence),
}


@dataclass(frozen=True)
class Form:
    title: str
    file_name: str
    mime: str
    text: str

    @property
    def content(self) -> bytes:
        return self.text.encode()


def _form(rule: DecisionRule, ending: str) -> Form:
    title, mime, written = _BY_ENDING[ending]
    return Form(title, f"rule{ending}", mime, written(rule))


def forms_of(rule: DecisionRule) -> list[Form]:
    """Without SQL if no expression can hold the rule. `rule_sql` then says why."""
    forms = []
    for ending in _BY_ENDING:
        with suppress(InputError):
            forms.append(_form(rule, ending))
    return forms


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
    for path, form in [(path, _form(rule, path.suffix.lower())) for path in paths]:
        write_file(path, form.content)
