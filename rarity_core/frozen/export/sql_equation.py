"""An equation's tree as SQL."""

from collections.abc import Callable

from rarity_core.data.equations.tree import CERTAIN, COMPARISONS, Node
from rarity_core.frozen.export.sql_cells import INFINITY, Value, number

# For each kind of node: its SQL, and where it has no value.
_FORMS = {
    "-": ("(-{0})", ""),
    "*": ("({0} * {1})", ""),
    "/": ("({0} / {1})", "{1} = 0"),
    "^": ("POWER({0}, {1})", "({0} = 0 AND {1} < 0) OR ({0} < 0 AND {1} <> FLOOR({1}))"),
    "ln": ("LN({0})", "{0} <= 0"),
    "log10": ("(LN({0}) / LN(10e0))", "{0} <= 0"),
    "log2": ("(LN({0}) / LN(2e0))", "{0} <= 0"),
    "sqrt": ("SQRT({0})", "{0} < 0"),
    "exp": ("EXP({0})", ""),
    "abs": ("ABS({0})", ""),
    "min": ("CASE WHEN {0} < {1} THEN {0} ELSE {1} END", ""),
    "max": ("CASE WHEN {0} > {1} THEN {0} ELSE {1} END", ""),
    "logit": (
        f"CASE {{0}} WHEN 0 THEN {number(-CERTAIN)} WHEN 1 THEN {number(CERTAIN)} ELSE LN({{0}}) - LN(1e0 - {{0}}) END",
        "{0} NOT BETWEEN 0 AND 1",
    ),
    **{
        sign: (f"CASE WHEN {{0}} {sign.replace('==', '=').replace('!=', '<>')} {{1}} THEN 1e0 ELSE 0e0 END", "")
        for sign in COMPARISONS
    },
}


def tree_sql(node: Node, leaf: Callable[[Node], Value]) -> Value:
    if node.kind == "number":
        return Value(number(node.number))
    if node.column:
        value = leaf(node)
    else:
        parts = [tree_sql(part, leaf) for part in node.parts]
        texts = [part.text for part in parts]
        gaps = tuple(dict.fromkeys(gap for part in parts for gap in part.gaps))
        if node.kind == "+":
            return Value(f"({' + '.join(texts)})", gaps)
        text, gap = (form.format(*texts) for form in _FORMS[node.kind])
        value = Value(text, (*gaps, gap) if gap else gaps)
    if node.kind in ("column", "exp", "^"):
        return Value(value.text, (*value.gaps, f"ABS({value.text}) = {INFINITY}"))
    return value
