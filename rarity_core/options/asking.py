"""Open doubts as a message, in which each answer is written as the flags or the keywords that give it."""

from collections.abc import Iterable

from rarity_core.data.doubts.doubt import Answer, Doubt, Edit
from rarity_core.options import second_file
from rarity_core.options.option import Given
from rarity_core.options.spelling import as_flags, as_keywords, flags_for, keywords_for
from rarity_core.options.table import options_of
from rarity_core.project.description import Project
from rarity_core.project.edits import value_at


def _whole_value(edit: Edit, project: Project, command: str, given: Given, in_python: bool) -> object:
    """An answer's value, with the earlier ones that would be lost if it were written alone.

    A flag can be repeated, but a keyword cannot. Most options replace what a saved project holds.
    """
    option = next((each for each in options_of(command).values() if each.place == edit.place), None)
    if option is None or not edit.adds:
        return edit.value
    if option.name in given and not in_python:
        return edit.value
    earlier = given.get(option.name, ()) if option.adds else value_at(project, edit.place)
    return option.kind.added(earlier or (), edit.value)


def _spelled(answer: Answer, project: Project, command: str, given: Given, in_python: bool) -> str:
    options = options_of(command)
    if pairs := second_file.pairs_for(answer, project, options):
        if in_python:
            return "".join(keywords_for({"second": (*given.get("second", ()), *pairs)}, command))
        return " ".join(flags_for({"second": pairs}, command))
    parts = []
    for edit in answer.edits:
        value = _whole_value(edit, project, command, given, in_python)
        parts += [as_keywords(edit.place, value, command)] if in_python else as_flags(edit.place, value, command)
    text = (", " if in_python else " ").join(parts)
    if any(edit.place == "source.classes" for edit in answer.edits):
        text += "  (in place of the label and the scores)"
    return text


def questions(doubts: Iterable[Doubt], project: Project, command: str, given: Given, in_python: bool) -> str:
    paragraphs = []
    for doubt in doubts:
        width = max((len(answer.text) for answer in doubt.answers), default=0) + 1
        lines = [
            f"  {answer.text + ':':{width}}   {_spelled(answer, project, command, given, in_python)}"
            for answer in doubt.answers
        ]
        paragraphs.append("\n".join((doubt.seen, *lines)))
    return "\n\n".join(paragraphs)
