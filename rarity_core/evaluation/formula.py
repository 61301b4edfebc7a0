"""Arithmetic on counts, written once as text and evaluated as a tree, here and in the browser.

A tree is a number, a name, or a tuple of an operator and its operands.
`live/assets/shared/formula.js` reads the same trees.
"""

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

Tree: TypeAlias = "float | str | tuple[Any, ...]"

_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_OPERATORS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "sqrt": np.sqrt,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "abs": np.abs,
    "exp": np.exp,
}


@lru_cache(256)
def parse(text: str) -> Tree:
    return _tree(ast.parse(text, mode="eval").body)


def _tree(node: ast.expr) -> Tree:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return ("-", 0.0, _tree(operand))
        case ast.Name(id=name):
            return name
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _SIGNS:
            return (_SIGNS[type(sign)], _tree(left), _tree(right))
        case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]) if name in _OPERATORS:
            return (name, _tree(argument))
    raise ValueError(f"Not arithmetic: {ast.unparse(node)}")


def compute(tree: Tree, values: Mapping[str, Any]) -> Any:
    """The tree's value. 0/0 is NaN and any other number over 0 is infinite, as in JavaScript."""
    with np.errstate(all="ignore"):
        return _value(tree, values)


def _value(tree: Tree, values: Mapping[str, Any]) -> Any:
    if isinstance(tree, tuple):
        return _OPERATORS[tree[0]](*[_value(operand, values) for operand in tree[1:]])
    return values[tree] if isinstance(tree, str) else tree
