"""A rule as SQL: one expression for each decision, which is NULL for no decision."""

import re

from rarity_core.data.conditions import Condition
from rarity_core.data.labels import identity
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.reading.spellings import MISSING_TEXT
from rarity_core.frozen.decisions import EachLabel
from rarity_core.frozen.export.sql_cells import (
    BREAK,
    as_text,
    case,
    name,
    no_sql,
    number,
    numeric,
    spellings,
    texts,
    word_key,
    worded,
)
from rarity_core.frozen.export.sql_decisions import decision_sql
from rarity_core.frozen.mapping import with_columns_renamed
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import (
    Rated,
)
from rarity_core.messages import quoted

_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?")
_ANY_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+.*")


def _as_number(text: str) -> float | None:
    try:
        return float(f"{text[:-1].strip()}e-2" if text.endswith("%") else text)
    except ValueError:
        return None


def _outside(condition: Condition, rule: DecisionRule) -> tuple[str, ...]:
    """The gaps for the rows that a filter leaves out."""
    column, sign, wanted = condition.column, condition.sign.replace("!=", "<>"), condition.value
    own = rule.reading.column(column)
    order = next((each.words for each in rule.scores if isinstance(each, Rated) and each.column == column), own.order)
    keys = list(map(identity, order))
    bound = _as_number(wanted)
    is_year = column == rule.outcome.date and re.fullmatch(r"\d{4}", wanted)
    if _ISO_DATE.fullmatch(wanted) or is_year:
        day = as_text(column)
        start = f"SUBSTR({day}, 1, {len(wanted)})"
        return (f"{name(column)} IS NULL OR {day} NOT LIKE '____-__%' OR NOT ({start} {sign} {texts(wanted)})",)
    if identity(wanted) in keys:
        value = worded(column, {word: place for place, word in enumerate(order)})
        return (*value.gaps, f"NOT ({value.text} {sign} {keys.index(identity(wanted))})")
    if bound is not None and not (sign == "=" and bound.is_integer()):  # a whole number may be a code among words
        value = numeric(column, rule.reading)
        return (*value.gaps, f"NOT ({value.text} {sign} {number(bound)})")
    if sign not in ("=", "<>") or _ANY_DATE.fullmatch(wanted):
        raise no_sql(f"of its filter {quoted(condition.typed)}. A date must be written as 2025-03-14 there")
    words = [wanted, *(part.strip() for part in wanted.split(","))]
    key = word_key(column, [*words, *own.missing])
    named = texts(*(each for word in words for each in spellings(word, words)))
    if sign == "=":
        return (f"{name(column)} IS NULL OR {key} NOT IN ({named})",)
    gaps = [each for word in (*sorted(MISSING_TEXT), *own.missing) for each in spellings(word, MISSING_TEXT)]
    return (f"{name(column)} IS NULL OR {key} IN ({named}, {texts(*gaps)})",)


def _as_written(rule: DecisionRule) -> DecisionRule:
    """With its columns' headings as their file has them, unless they have been renamed since."""
    written = {heading_text(each.heading): each.heading for each in rule.reading.columns if each.heading}
    return with_columns_renamed(rule, lambda column: written.get(column, column))


def rule_sql(rule: DecisionRule) -> str:
    """It has no final semicolon, and no comment holds a user's text, so it can stand anywhere in a query."""
    if rule.per_group:
        raise no_sql(f"it merges the rows of each {quoted(rule.per_group.group)}")
    rule = _as_written(rule)
    outside = [gap for condition in rule.where for gap in _outside(condition, rule)]
    expressions = []
    for part in rule.parts:
        cases = decision_sql(part.decision, part)
        gaps = ((gap, "NULL") for gap in dict.fromkeys((*outside, *cases.gaps)))
        expressions.append(case([*gaps, *cases.branches], cases.otherwise))
    if isinstance(rule.decision, EachLabel):
        expressions = [f"{each} AS {name(heading)}" for each, heading in zip(expressions, rule.headings, strict=True)]
    return ",\n".join(expressions).replace(BREAK, "\n") + "\n"
