"""SQL that reads one cell as the product does, whatever type the database gave its column."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from rarity_core.data.labels import NO, YES, identity
from rarity_core.data.reading.missing import numeric_codes
from rarity_core.data.reading.spellings import is_number
from rarity_core.data.table import folded
from rarity_core.frozen.reading import ERROR_OF_32_BITS, Reading
from rarity_core.frozen.rounding import widened
from rarity_core.messages import InputError, quoted

INFINITY = "9e999"  # SQL has no word for it, and SQLite and DuckDB both read this as such
BREAK = "\ud800"  # a new line of the layout, as against one in a column's name. No text can hold this character
_GAPS = ("", "na", "nan", "-nan")  # DuckDB ranks NaN above every number
_NEARLY_HALF = Fraction(498, 1000)


@dataclass(frozen=True)
class Value:
    """`text` can be worked out, and is not NULL, wherever none of the `gaps` holds. They are tried in their order."""

    text: str
    gaps: tuple[str, ...] = ()


def no_sql(cause: str) -> InputError:
    return InputError(f"This rule cannot be one SQL expression, because {cause}. Export it as .json, and apply that.")


def name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def texts(*words: str) -> str:
    return ", ".join("'" + word.replace("'", "''") + "'" for word in dict.fromkeys(words))


def number(value: float) -> str:
    """With an exponent, without which a database takes it for a DECIMAL."""
    if math.isinf(value):
        return INFINITY if value > 0 else f"-{INFINITY}"
    digits = repr(float(value)).removesuffix(".0")
    if abs(Fraction(digits) - Fraction(value)) > _NEARLY_HALF * Fraction(math.ulp(value)):
        digits = f"{value:.18g}"  # SQLite can misread digits that lie almost halfway between two floats
    return digits if "e" in digits else f"{digits}e0"


def case(branches: Sequence[tuple[str, str]], otherwise: str) -> str:
    if not branches:
        return otherwise
    whens = [f"WHEN {condition} THEN {result}" for condition, result in branches]
    body = BREAK.join(("CASE", *whens, f"ELSE {otherwise}"))
    return body.replace(BREAK, f"{BREAK}  ") + f"{BREAK}END"


def as_text(column: str) -> str:
    return f"CAST({name(column)} AS VARCHAR)"


def _lowered(cell: str, words: Iterable[str]) -> str:
    """SQLite knows the capitals of only A to Z, so those in these words are spelled out."""
    letters = {letter for word in words for letter in word + word.upper() + word.lower() if not letter.isascii()}
    for letter in sorted(letters):
        if (plain := identity(letter)) != letter and not letter.isspace():
            cell = f"REPLACE({cell}, {texts(letter)}, {texts(plain)})"
    return f"LOWER(TRIM({cell}))"


def word_key(column: str, words: Sequence[str]) -> str:
    """The cell without its case, its spare spaces and its full stop."""
    cell = f"REPLACE(REPLACE({as_text(column)}, '\t', ' '), '\u00a0', ' ')"
    if any(" " in identity(word) for word in words):
        cell = f"REPLACE(REPLACE(REPLACE({cell}, '    ', ' '), '  ', ' '), '  ', ' ')"
    key = _lowered(cell, words)
    return key if any(identity(word).endswith(".") for word in words) else f"RTRIM({key}, '.')"


def with_zeros(key: str) -> list[str]:
    """The key and, if it is a number, its forms with more decimals."""
    if not (is_number(key) and key.lstrip("-").replace(".", "").isdigit()):
        return [key]
    start = key if "." in key else f"{key}."
    return [key, *(start + "0" * zeros for zeros in range(1, 4))]


def spellings(word: str, among: Iterable[str]) -> list[str]:
    """What `word_key` makes of it. A database may hold a code as a float or a DECIMAL, and yes as a BOOLEAN."""
    key = identity(word)
    keys = set(map(identity, among))
    found = [key]
    if keys <= YES | NO and len(keys & YES) <= 1 and len(keys & NO) <= 1:
        found += sorted(YES if key in YES else NO)
    return found + with_zeros(key)[1:]


def worded(column: str, values: Mapping[str, float]) -> Value:
    """A column of words, each with its number. Any other word is a gap."""
    key = word_key(column, list(values))
    spelled = {word: spellings(word, values) for word in values}
    known = texts(*(each for word in values for each in spelled[word]))
    *others, last = values
    branches = [(f"{key} IN ({texts(*spelled[word])})", number(values[word])) for word in others]
    return Value(case(branches, number(values[last])), (f"{name(column)} IS NULL OR {key} NOT IN ({known})",))


def numeric(column: str, reading: Reading) -> Value:
    """A column of numbers, as 64-bit floats, so that integers cannot overflow. Text that is no number is a gap."""
    own = reading.column(column)
    if own.first_of_pair:
        raise no_sql(f"each cell of {quoted(column)} holds a list")
    cell = name(column)
    value = f"CAST({cell} AS DOUBLE PRECISION)"
    ends = ((reading.lowest, -math.inf), (reading.highest, math.inf), (reading.zero, 0.0))
    stand_ins = {word: meaning for words, meaning in ends for word in words}
    missing = [word for word in own.missing if not is_number(word)]
    lowered = _lowered(as_text(column), [*missing, *stand_ins])

    special = [(f"{lowered} = {texts(folded(word))}", number(meaning)) for word, meaning in stand_ins.items()]
    for signs, limit in (("<≤", own.below_limit), (">≥", own.above_limit)):
        if limit is not None:
            special.append((f"SUBSTR({lowered}, 1, 1) IN ({texts(*signs)})", number(limit)))
    if own.percent == "signs":
        fraction = f"CAST(TRIM(REPLACE({as_text(column)}, '%', '')) || 'e-2' AS DOUBLE PRECISION)"
        special.append((f"REPLACE({lowered}, '%', '') <> {lowered}", fraction))

    gap_words = [*(word for word in _GAPS if word not in map(folded, stand_ins)), *map(folded, missing)]
    # SQLite casts a word to 0. It also holds integers from 9e15 up more exactly than a float can.
    unusable = f"{cell} <> {value} AND ABS({value}) < 9e15"
    if codes := [each for code in numeric_codes(list(own.missing), ".") for each in widened(code)]:
        unusable += f" OR {value} IN ({', '.join(map(number, codes))})"
    if special:
        unusable = case([*((condition, "0") for condition, _ in special), (unusable, "1")], "0") + " = 1"
    gaps = (f"{cell} IS NULL OR {lowered} IN ({texts(*gap_words)})", unusable)

    read = case(special, value)
    copies = [
        (f"{read} = {number(held)}", f"{number(meant)} /* the same, in 32 bits */") for held, meant in own.read_as
    ]
    read = case(copies, read)
    if own.decimals is not None:
        rounded = f"ROUND({read} * 1e{own.decimals}) / 1e{own.decimals}"
        read = case([(f"ABS({read} - {rounded}) < {number(ERROR_OF_32_BITS)} * ABS({read})", rounded)], read)
    if sure := own.confidence:
        side = worded(sure.predicted, dict.fromkeys(sure.negative, 0.0) | {sure.positive: 1.0})
        return Value(case([(f"{side.text} = 1", read)], f"ROUND({sure.whole} - {read}, 12)"), (*gaps, *side.gaps))
    return Value(read, gaps)
