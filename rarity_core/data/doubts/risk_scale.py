"""Risks that may be fractions or per cent."""

import re
from collections.abc import Iterator

import numpy as np

from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.risks import is_stated_in_percent, stated_risks
from rarity_core.data.scale import plain_number
from rarity_core.messages import counted, quoted

RISK_SCALE = "risk_scale"
_SAYS_PERCENT = re.compile(r"%|per.?cent|pct", re.IGNORECASE)
_MOST_STRAYS = 10


def risk_scales(used: InUse) -> Iterator[Doubt]:
    """The values decide, unless the share of positives or the heading speaks for the other reading."""
    roles = used.roles
    for column in stated_risks(used.table, roles):
        values = used.numbers(column)
        if values is None or is_stated_in_percent(used.table, roles, column):
            continue
        size = roles.count or roles.weight
        mass = used.numbers(size) if size else np.ones(len(values))
        if mass is None or not (rows := used.labels.known & ~np.isnan(values) & (mass > 0)).any():
            continue
        if values[rows].min() < 0 or values[rows].max() > 100:  # it gets a refusal
            continue
        mean = np.average(values[rows], weights=mass[rows])
        observed = np.average(used.labels.is_positive[rows], weights=mass[rows])
        fits_percent = mean > 10 * observed  # halfway between the two readings, as a ratio
        seen = f"Its mean is {mean:.3g}, and {100 * observed:.3g}% of the cases are positive."
        above = values[values > 1]
        has_signs = any(note.code == "percent" for note in (*used.table.notes, *used.table.notes_on([column])))
        if not len(above) and not has_signs and (fits_percent or _SAYS_PERCENT.search(column)):
            answers = (
                Answer.of("Per cent: 0.5 is 0.5%", "columns.risks_in_percent", (column,)),
                Answer.as_is("Fractions: 0.5 is 50%", RISK_SCALE, column),
            )
            yield Doubt(RISK_SCALE, column, f"{quoted(column)} may hold fractions or per cent. {seen}", answers)
        elif len(above) and not fits_percent and len(above) < rows.sum() / 10:
            strays = tuple((column, plain_number(value)) for value in np.unique(above))
            missing = Answer.of("Fractions: values above 1 are missing", "source.reading.missing_in", strays)
            as_is = Answer.as_is("Per cent: 0.5 is 0.5%", RISK_SCALE, column)
            text = f"{quoted(column)} looks like fractions, but is above 1 in {counted(len(above), 'row')}. {seen}"
            yield Doubt(RISK_SCALE, column, text, (missing, as_is) if len(strays) <= _MOST_STRAYS else (as_is,))
