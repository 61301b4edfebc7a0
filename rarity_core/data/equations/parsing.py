"""From an equation's text to its tree. Whatever could be read in two ways is refused."""

from collections.abc import Collection

from rarity_core.data.equations.tokens import Token, fault_at, tokens_of
from rarity_core.data.equations.tree import COMPARISONS, FUNCTIONS, Node, negated
from rarity_core.data.table import name_among
from rarity_core.messages import InputError, quoted

MOST_CHARACTERS = 5_000
_MOST_DEPTH = 30
_MOST_NESTED_FUNCTIONS = 5
_ALIASES = {"log": "ln", "loge": "ln", "log_e": "ln", "log_10": "log10", "√": "sqrt"}
_OWN_BRACKETS = "a condition needs brackets of its own, as in 0.4*(age > 65) or ((crp/albumin) > 3)."


def _function(token: Token) -> str | None:
    name = _ALIASES.get(token.text.lower(), token.text.lower())
    return name if token.kind in ("name", "column") and name in FUNCTIONS else None


class _Parser:
    def __init__(self, text: str, columns: Collection[str], start: int) -> None:
        self.text = text
        self.columns = columns
        self.tokens = tokens_of(text, columns, start)
        self.place = 0
        self.depth = 0
        self.functions = 0

    def ahead(self, steps: int = 0) -> Token:
        return self.tokens[min(self.place + steps, len(self.tokens) - 1)]

    def sign(self, steps: int = 0) -> str:
        return self.ahead(steps).text if self.ahead(steps).kind == "sign" else ""

    def take(self) -> Token:
        self.place += 1
        return self.ahead(-1)

    def fault(self, problem: str, token: Token | None = None) -> InputError:
        return fault_at(self.text, (token or self.ahead()).place, problem)

    def unexpected(self) -> InputError:
        if self.sign() in COMPARISONS:
            return self.fault(_OWN_BRACKETS)
        if self.sign() == ",":
            return self.fault("write numbers with a decimal point and no commas, as in 0.05.")
        if self.sign() == ")":
            return self.fault("this bracket was never opened.")
        return self.fault("a sign such as + or * is missing.")

    def whole(self) -> Node:
        node = self.sum()
        if self.ahead().kind != "end":
            raise self.unexpected()
        return node

    def sum(self) -> Node:
        terms = [self.term()]
        while self.sign() in ("+", "-"):
            terms.append(self.term())
        return terms[0] if len(terms) == 1 else Node("+", tuple(terms))

    def is_negative(self) -> bool:
        """After taking any signs."""
        minuses = 0
        while self.sign() in ("+", "-"):
            minuses += self.take().text == "-"
        return minuses % 2 == 1

    def term(self) -> Node:
        is_negative = self.is_negative()
        node = self.power()
        while True:
            if self.sign() in ("*", "/"):
                node = Node(self.take().text, (node, self.signed_power()))
            elif self.sign() == "(" or self.ahead().kind in ("column", "name"):
                before = self.ahead(-1)
                if node.kind == "/" or not (before.kind == "number" or before.text == ")"):
                    raise self.fault("a sign such as + or * is missing. Leave out units, such as (years).")
                node = Node("*", (node, self.power()))  # as in "0.05 age"
            else:
                return negated(node) if is_negative else node
            if node.depth > _MOST_DEPTH:
                raise self.fault(f"a term can have at most {_MOST_DEPTH} factors.")

    def signed_power(self) -> Node:
        return negated(self.power()) if self.is_negative() else self.power()

    def power(self) -> Node:
        self.depth += 1
        if self.depth > _MOST_DEPTH:
            raise self.fault(f"brackets and powers can be nested at most {_MOST_DEPTH} deep.")
        if self.ahead().kind == "name" and self.ahead().text == "e" and self.sign(1) == "^":
            self.place += 2
            node = Node("exp", (self.signed_power(),))
        else:
            node = self.atom()
        if self.sign() == "^":
            self.take()
            node = Node("^", (node, self.signed_power()))
        self.depth -= 1
        return node

    def atom(self) -> Node:
        token = self.ahead()
        if token.kind == "number":
            return Node("number", number=float(self.take().text))
        if token.kind == "name" and token.text == "I" and self.sign(1) == "(":
            self.take()
        if self.sign() == "(":
            return self.bracket()
        function = _function(token)
        if function and (token.kind == "name" or self.sign(1) == "("):
            return self.call(function)
        if token.kind == "name" and self.sign(1) == "(":
            raise self.fault(
                f"{quoted(token.text)} is no column and no function. Those are log, {', '.join(FUNCTIONS)}."
            )
        if token.kind in ("column", "name", "word"):
            return self.column()
        raise self.fault("a number, a column or a bracket is missing.")

    def column(self) -> Node:
        token = self.take()
        try:
            column = name_among(token.text, self.columns, {})
        except InputError as error:
            raise self.fault(f"t{str(error)[1:]}", token) from None
        if self.sign() in ("==", "!=") and self.ahead(1).kind in ("word", "name"):
            kind = "is" if self.take().text == "==" else "is not"
            return Node(kind, column=column, word=self.take().text)
        return Node("column", column=column)

    def close(self, opening: Token) -> None:
        if self.ahead().kind == "end":
            raise self.fault("this bracket is not closed.", opening)
        if self.sign() != ")":
            raise self.unexpected()
        self.take()

    def bracket(self) -> Node:
        opening = self.take()
        if self.ahead().kind == "name" and self.ahead().text.lower() == "if":
            self.take()
        start = self.place
        node = self.sum()
        if self.sign() in COMPARISONS:
            end, self.place = self.place, start
            if node.parts and node.kind not in FUNCTIONS and not self.is_one_bracket(end):
                raise self.fault(_OWN_BRACKETS, self.tokens[end])
            self.place = end
            sign = self.take().text
            is_negative = self.is_negative()
            bound = self.power()
            if self.sign() not in (")", ""):
                raise self.fault(f"{_OWN_BRACKETS} A range is (age >= 40)*(age < 60).")
            node = Node(sign, (node, negated(bound) if is_negative else bound))
        self.close(opening)
        return node

    def is_one_bracket(self, end: int) -> bool:
        """Whether the tokens from here to `end` are within one pair of brackets."""
        opened = 0
        for steps in range(end - self.place - 1):
            opened += (self.sign(steps) == "(") - (self.sign(steps) == ")")
            if not opened:
                return False
        return True

    def call(self, function: str) -> Node:
        name = self.take()
        if self.sign() != "(":
            raise self.fault(f"{name.text} needs brackets, as in {name.text}(crp).")
        self.functions += 1
        if self.functions > _MOST_NESTED_FUNCTIONS:
            raise self.fault(f"functions can be nested at most {_MOST_NESTED_FUNCTIONS} deep.", name)
        opening = self.take()
        parts = [self.sum()]
        if function in ("min", "max"):
            if self.sign() != ",":
                raise self.fault(f"{function} takes two values, as in {function}(age, 60).")
            self.take()
            parts.append(self.sum())
        self.close(opening)
        self.functions -= 1
        return Node(function, tuple(parts))


def parsed(text: str, columns: Collection[str], start: int = 0) -> Node:
    """Of the text from `start` on."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"An equation can have at most {MOST_CHARACTERS:,} characters, and this has {len(text):,}.")
    return _Parser(text, columns, start).whole()
