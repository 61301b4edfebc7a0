"""Cells that are not plain numbers, in a column of numbers: words, limits, and a point that may mark thousands."""

from collections.abc import Iterator

from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.orders import words_among_numbers
from rarity_core.data.table import Refusal
from rarity_core.messages import quoted

WORD = "word_among_numbers"
DECIMAL_MARK = "decimal_mark"
LIMITS = "overlapping_limits"
MAY_BE_A_RESULT = {"none", "nil", "-", "--", "–", "—"}  # of the words that count as missing among numbers


def _numeric_columns(used: InUse) -> list[str]:
    roles = used.roles
    return [*used.measured, *(name for name in (roles.amount, roles.count, roles.weight) if name)]


def words_in_numbers(used: InUse) -> Iterator[Doubt]:
    """A score can rank a word below every number. A model, and a sum, need a number for it."""
    for column in _numeric_columns(used):
        if not used.table.looks_numeric(column) or used.table.scale(column).is_ordinal:
            continue
        is_refused = used.numbers(column) is None
        only_ranks = column in used.roles.scores and column not in (*used.terms, used.roles.amount)
        for word in words_among_numbers(used.table, column):
            # An amount that is missing counts as zero, or gets a question of its own.
            if not is_refused and (word.lower() not in MAY_BE_A_RESULT or column not in used.measured):
                continue
            answers = [Answer.of("It is zero", "source.reading.zero", (word,))]
            if only_ranks:
                answers = [Answer.of("It is the lowest value", "source.reading.lowest", (word,))]
            if only_ranks and is_refused:
                answers.append(Answer.of("It is the highest value", "source.reading.highest", (word,)))
            answers.append(Answer.of("It is a missing result", "source.reading.missing_in", ((column, word),)))
            yield Doubt(WORD, column, f"{quoted(column)} holds {quoted(word)} among its numbers.", tuple(answers))


def decimal_marks(used: InUse) -> Iterator[Doubt]:
    """One answer settles every column, so only the first is asked about."""
    for column in _numeric_columns(used):
        refusal = used.table.text_as_numbers.get(column)
        if isinstance(refusal, Refusal) and refusal.needs_decimal_mark:
            point = Answer.of("A point marks decimals", "source.reading.decimal", ".")
            comma = Answer.of("A point marks thousands, and a comma decimals", "source.reading.decimal", ",")
            as_written = point if used.table.reading.separator == "," else None
            yield Doubt(DECIMAL_MARK, column, refusal.message, (comma, point), as_written=as_written)
            return


def overlapping_limits(used: InUse) -> Iterator[Doubt]:
    """Such as "<5" beside a measurement of 3. The other answer is to mend the file, as the refusal says."""
    for column in used.measured:
        refusal = used.table.text_as_numbers.get(column)
        if isinstance(refusal, Refusal) and refusal.needs_rank_limits:
            answer = Answer.of("Rank them beyond every measurement", "source.reading.rank_limits", True)
            yield Doubt(LIMITS, column, refusal.message, (answer,))
            return
