"""The options that a second file can have for itself. Each is given as its name and a value, such as "decimal=,"."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rarity_core.data.doubts.doubt import Answer
from rarity_core.data.table import unknown_name
from rarity_core.messages import InputError
from rarity_core.options.kinds import Switch, WrongValueError
from rarity_core.options.option import Option
from rarity_core.options.pair_kinds import Pair
from rarity_core.project.description import Project
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.second_file import second_reading, with_class_columns

_READING = "source.reading."
_COLUMNS = ("label", "positive", "count", "group", "audit", "censored")


def _of_reading(options: Mapping[str, Option]) -> dict[str, Option]:
    """Both files always have the same orders of ratings."""
    return {name: each for name, each in options.items() if each.place.startswith(_READING) and name != "order"}


def _value(option: Option, texts: list[str]) -> Any:
    kind = option.kind
    try:
        if isinstance(kind, Switch):
            return kind.checked({"true": True, "false": False}.get(texts[-1].lower(), texts[-1]))
        return kind.checked(kind.parsed(texts if kind.flag_type == list[str] else texts[-1], option.flag))
    except WrongValueError as error:
        raise InputError(f"The second file's {option.name} {error}.") from None


def write(opened: OpenProject, pairs: tuple[Pair, ...], options: Mapping[str, Option]) -> None:
    """What is not named stays as the file has been read so far."""
    known = {name: options[name] for name in _COLUMNS} | _of_reading(options)
    by_name: dict[str, list[str]] = {}
    for name, text in pairs:
        by_name.setdefault(name.replace("-", "_"), []).append(text)
    classes = [by_name.pop(name, [""])[-1] for name in ("cases", "controls")]
    if any(classes) and not all(classes):
        raise InputError("Name both columns of the second file: that of the cases and that of the controls.")
    for name, texts in by_name.items():
        if name not in known:
            raise unknown_name("option", name, (*known, "cases", "controls"))
        option = known[name]
        value = _value(option, texts)
        if name in _COLUMNS:
            opened.set(f"second_file.{name}", value)
        elif name == "sheet":
            opened.set("second_file.source.reading.sheet", value)
        else:
            reading = second_reading(opened.project, opened.second_data_file())
            value = option.kind.added(getattr(reading, name), value) if option.adds else value
            opened.set("second_file.source.reading", replace(reading, **{name: value}))
            opened.set("second_file.reads_as_first", False)
    if all(classes):
        opened.set("second_file", with_class_columns(opened.project, opened.second_data_file(), *classes))


def pairs_for(answer: Answer, project: Project, options: Mapping[str, Option]) -> tuple[Pair, ...]:
    """Those that give this answer. There are none if it is not about the second file alone."""
    values = {}
    for edit in answer.edits:
        name = edit.place.removeprefix("second_file.")
        if name in _COLUMNS:
            values[name] = edit.value
        elif edit.place == "second_file.source.reading":
            second = project.second_file
            assert second
            before = project.source.reading if second.reads_as_first else second.source.reading
            for name in _of_reading(options):
                old, new = getattr(before, name), getattr(edit.value, name)
                if name != "sheet" and new != old:
                    values[name] = tuple(each for each in new if each not in old) if isinstance(new, tuple) else new
    return tuple((name, word) for name, value in values.items() for word in options[name].kind.words(value))
