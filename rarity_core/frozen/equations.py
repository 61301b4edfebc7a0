"""From a typed equation to a score, checked against its table."""

import re
from dataclasses import replace

import numpy as np

from rarity_core.data.equations.parsing import parsed
from rarity_core.data.equations.tree import Node, constant, log_odds_in, text_of
from rarity_core.data.labels import YES, classes_of, identity
from rarity_core.data.table import Table, unused_name
from rarity_core.frozen.scores import Equation, Variable
from rarity_core.messages import InputError, counted, listed, quoted

EXAMPLE = "m = -6.1 + 0.05*age + 0.7*log(crp)"
_UNNAMED = "Published model"
_MOST_LEVELS = 50
_NAMES_LOG_ODDS = re.compile(r"(logit|log.?odds|ln|log)\b.*", re.IGNORECASE)


def _name_and_start(text: str) -> tuple[str, int]:
    """What stands before the first "=", unless that belongs to a condition."""
    name, equals, rest = text.partition("=")
    in_condition = rest.startswith("=") or name.endswith(("<", ">", "!")) or name.count("(") > name.count(")")
    if not equals or in_condition or re.match(r"\s*[-−–+]?\s*[\d.]+\s*[-−–+*×]\s*[\d.(]", name):
        return "", 0
    return "" if _NAMES_LOG_ODDS.fullmatch(name.strip()) else " ".join(name.split()), len(name) + 1


def _log_odds(tree: Node) -> Node:
    if inner := log_odds_in(tree):
        return inner
    is_sum = tree.kind in ("+", "logit")
    if not is_sum and any(node.kind == "exp" for node in tree.nodes()):
        raise InputError(
            "This equation seems to give a risk or odds, in a form that is not known here. Type only the log-odds: "
            "the intercept plus the terms.",
            {"equation": EXAMPLE},
        )
    return tree


def _with_yes_as_one(node: Node, table: Table) -> Node:
    """A column of yes and no, or of true and false, counts as 1 and 0."""
    if node.kind == "column" and not table.looks_numeric(node.column):
        yes = classes_of(table, node.column).known_positive
        return Node("is", column=node.column, word=yes) if yes and identity(yes) in YES else node
    return replace(node, parts=tuple(_with_yes_as_one(part, table) for part in node.parts))


def _variable(table: Table, column: str, uses: list[Node]) -> Variable:
    is_in_words = not table.looks_numeric(column) or table.scale(column).is_ordinal
    words = [node.word for node in uses if node.kind != "column"]
    if not (words or is_in_words):
        return Variable(column, column)
    classes = classes_of(table, column)
    if not classes.names:
        raise InputError(f"{quoted(column)} is empty, so the equation gives no risk.")
    if len(words) < len(uses):
        example = text_of(Node("is", column=column, word=classes.names[0]))
        raise InputError(
            f"{quoted(column)} holds categories ({listed(classes.names)}), so it cannot count as a number in the "
            f"equation. Say which one counts as 1, as in {example}."
        )
    if len(classes.names) > _MOST_LEVELS:
        raise InputError(f"{quoted(column)} has more than {_MOST_LEVELS} values, which is too many for categories.")
    if absent := [word for word in words if classes.find(word) is None]:
        raise InputError(
            f"The equation asks for {quoted(absent[0])} in {quoted(column)}, whose values are "
            f"{listed(classes.names, 20)}. Write it as the file does, or leave out a term that no case has."
        )
    return Variable(column, column, tuple(classes.names))


def _as_spelled(node: Node, table: Table) -> Node:
    """With each word as the file has it, which may be "1" for "yes"."""
    if node.word:
        classes = classes_of(table, node.column)
        return Node(node.kind, column=node.column, word=classes.names[classes.find(node.word) or 0])
    return replace(node, parts=tuple(_as_spelled(part, table) for part in node.parts))


def equation_of(text: str, table: Table, name: str = "") -> Equation:
    """`name` is for an equation that is typed without one."""
    own_name, start = _name_and_start(text)
    name = own_name or name or unused_name(_UNNAMED, table.headings)
    if table.has(name):
        raise InputError(f"The table already has a column {quoted(name)}. Give the equation another name.")
    tree = _with_yes_as_one(_log_odds(parsed(text, list(table.frame.columns), start)), table)
    uses: dict[str, list[Node]] = {}
    for node in (node for node in tree.nodes() if node.column):
        uses.setdefault(node.column, []).append(node)
    if not uses:
        raise InputError("The equation names no column, so every case would get one risk.", {"equation": EXAMPLE})
    variables = tuple(_variable(table, column, nodes) for column, nodes in uses.items())
    return Equation(name, text_of(_as_spelled(tree, table)), variables)


def require_risks(equation: Equation, table: Table) -> None:
    """Every row with its cells filled must get a risk, since those that do not would not be missing at random."""
    _, faults, _ = equation.worked_out(table)
    if not faults:
        return
    node, is_fault = faults[0]
    rows = np.flatnonzero(np.broadcast_to(is_fault, len(table.frame)))
    columns = dict.fromkeys(each.column for each in node.nodes() if each.kind == "column")
    cells = " and ".join(
        f"{quoted(name)} is {table.scale(name).text(table.numbers(name)[rows[0]])}" for name in columns
    )
    others = f", nor in {counted(len(rows) - 1, 'other row')}" if len(rows) > 1 else ""
    cure = "Correct those cells, mark their value as missing, or filter the rows out."
    if node.kind in ("ln", "log10", "log2"):
        held = text_of(Node(node.kind, (Node("max", (node.parts[0], constant(0.5))),)))
        cure = f"Only a number above 0 has a logarithm. {cure} If the paper sets a floor, write it as in {held}."
    raise InputError(
        f"In the equation {quoted(equation.name)}, {text_of(node)} has no value in row {table.frame.index[rows[0]]}"
        f"{f', where {cells}' if cells else ''}{others}. {cure}"
    )
