"""The doubts about a screen: cells that recur among its markers, and a model that plainly comes from one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rarity_core.cache import Cache
from rarity_core.data.doubts import missing_codes, spellings
from rarity_core.data.doubts.checks import PICKED
from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.limits import NoMemoryError
from rarity_core.data.markers import MANY_MARKERS, columns_with_roles, numeric_columns, values_of
from rarity_core.data.rows import split
from rarity_core.data.scale import plain_number
from rarity_core.data.table import Refusal, Table
from rarity_core.messages import InputError, counted, joined, listed, quoted
from rarity_core.project.description import Project
from rarity_core.project.screening import is_screened, not_markers, screen_of
from rarity_core.project.tables.in_use import combinations_in_use

_MOST_NAMED = 10  # columns in one answer; with more, it is for every column
_SHARE_BY_CHANCE = 0.01  # of thousands of markers, some end at 99 or at -1


def _codes(table: Table, names: list[str]) -> Iterator[Doubt]:
    """One doubt for each code, however many markers hold it."""
    values = values_of(table, names)
    holders = defaultdict(list)
    for place in np.flatnonzero(missing_codes.may_hold_codes(values)):
        finite = values[place][np.isfinite(values[place])]
        for code in missing_codes.codes_in(finite):
            is_plain = abs(code) >= 99 and np.count_nonzero(finite == code) > 1 and bool((finite % 1).any())
            holders[code].append((names[place], is_plain))
    for code, found in holders.items():
        if len(found) < _SHARE_BY_CHANCE * len(names):
            found = [pair for pair in found if pair[1]]
        if not (columns := [name for name, _ in found]):
            continue
        text = plain_number(code)
        missing = Answer.of("They are missing", "source.reading.missing_in", tuple((name, text) for name in columns))
        if len(columns) > _MOST_NAMED:
            missing = Answer.of("They are missing, in every column", "source.reading.missing", (text,))
        seen = f"{text} stands apart from the other values in {counted(len(columns), 'marker')}: {listed(columns, 4)}."
        kept = Answer.as_is("They are measurements", missing_codes.MISSING_CODE, text)
        yield Doubt(missing_codes.MISSING_CODE, text, seen, (missing, kept))


def _words(used: InUse, names: list[str]) -> Iterator[Doubt]:
    """About the first marker that cannot be read. The answers are for all of them."""
    first = replace(used, roles=replace(used.roles, scores=tuple(names[:1])), terms=())
    yield from spellings.decimal_marks(first)
    yield from spellings.overlapping_limits(first)
    for doubt in spellings.words_in_numbers(first):
        *answers, missing = doubt.answers
        if len(names) > 1:
            word = missing.edits[0].value[0][1]  # type: ignore[index]
            missing = Answer.of(f"{missing.text}, in every column", "source.reading.missing", (word,))
        yield replace(doubt, answers=(*answers, missing))


def _about_cells(table: Table, project: Project, used: InUse) -> list[Doubt]:
    named = (*columns_with_roles(used.roles), *not_markers(project), *used.measured)
    taken = set(table.real_names(filter(table.has, named)))
    refused = [
        name
        for name, found in table.text_as_numbers.items()
        if isinstance(found, Refusal) and found.mostly_numbers and name not in taken
    ]
    names = [name for name in numeric_columns(table, taken) if not table.scale(name).is_ordinal]
    return [*_words(replace(used, table=table), refused), *_codes(table, names)]


def _about_picks(table: Table, project: Project, cache: Cache) -> Iterator[Doubt]:
    """Terms are plainly the top of a file if half of them, and two at least, are in its best hundredth or so."""
    for combination in combinations_in_use(project):
        columns = {term.column for term in combination.terms}
        if len(columns) < 2 or table.frame.shape[1] < MANY_MARKERS:
            continue
        try:
            screen = screen_of(split(table, project.rows)[0], project, cache)
        except NoMemoryError:
            raise
        except InputError:  # these data cannot be screened here, or get their own refusal later
            return
        reach = min(max(2 * len(columns), len(screen) // 100), len(screen) // 5)
        ranks = sorted(screen.rank_of[name] + 1 for name in columns if screen.rank_of.get(name, reach) < reach)
        if len(screen) >= MANY_MARKERS and len(ranks) >= max(2, len(columns) / 2):
            seen = (
                f"{quoted(combination.name)} holds the markers that rank {joined(list(map(str, ranks)), 8)} by AUC "
                f"among the file's {len(screen):,}. The best of so many look good even if they are noise."
            )
            answers = (
                Answer.of("They were picked from these data", "screen.is_on", True),
                Answer.as_is("They were chosen beforehand", PICKED, combination.name),
            )
            yield Doubt(PICKED, combination.name, seen, answers)


def screen_doubts(whole: Table, kept: Table, project: Project, used: InUse, cache: Cache) -> list[Doubt]:
    """`kept` holds the rows of `whole` that pass the filters."""
    if is_screened(project):
        return _about_cells(kept, project, used)
    return list(_about_picks(whole, project, cache))
