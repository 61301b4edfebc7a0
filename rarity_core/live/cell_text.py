"""How a cell of the contingency table is written: its cases, its money and its rows."""

import math

import numpy as np

from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.segments import Cut
from rarity_core.evaluation.analysis import CELLS, Analysis, Ranking
from rarity_core.evaluation.metric import fixed_text
from rarity_core.evaluation.sweep import Sweep, money_of
from rarity_core.inference.intervals.table import cells_of
from rarity_core.messages import counted

_MOST_DECIMALS = 12
_LARGE_SUM = 1_000


def case_decimals(ranking: Ranking) -> int:
    """0 for whole cases. With fractional weights, enough to show two digits of a typical weight."""
    weights = ranking.scores.weights
    labels = ranking.scores.labels

    def find() -> int:
        if weights is None or (weights == weights.round()).all():
            return 0
        if ranking.scores.readers:
            return 1
        typical = min(np.median(weights[labels]), np.median(weights[~labels]))
        return min(max(1, 1 - math.floor(math.log10(typical))), _MOST_DECIMALS)

    return ranking.cache("case decimals", None, find)


def amount_decimals(sweep: Sweep) -> int:
    """Cents matter only where the positives' amounts are small in all."""
    assert sweep.caught is not None
    return 0 if sweep.caught[-1] >= _LARGE_SUM else 2


def cell_text(analysis: Analysis, ranking: Ranking, cut: Cut, cell: str) -> str:
    data = analysis.data
    scores = ranking.scores
    inside = cells_of(scores, cut) == list(CELLS).index(cell)
    rows = counted(np.count_nonzero(inside), "row")
    cases = float(getattr(ranking.counts_at(cut), cell))
    if scores.readers:
        readings = counted(np.count_nonzero(inside), "reading")
        size = f"{readings}, or {fixed_text(cases, case_decimals(ranking))} cases for the mean reader"
    elif scores.weights is not None:
        size = f"{rows}, weighted to {fixed_text(cases, case_decimals(ranking))} {'case' if cases == 1 else 'cases'}"
    elif scores.counts is not None:
        size = f"{counted(cases, 'case')}, counted in {rows}"
    else:
        size = counted(cases, "case")
    if amount := data.roles.amount:
        money = fixed_text(money_of(scores)[inside].sum(), amount_decimals(ranking.sweep))
        size += f", worth {money} {data.table.scale(amount).unit}".rstrip()
    actual = data.labels.positive if cell in ("tp", "fn") else data.labels.negative
    if data.follow_up:
        actual = f"{'' if cell in ('tp', 'fn') else 'not '}{data.follow_up.event} {data.follow_up.by}"
    decided = "flagged" if cell in ("tp", "fp") else "not flagged"
    return f"{size}: {data.table.title(data.roles.label)} = {actual}, and {decided} by the rule {ranking.rule(cut)}."


def leading_columns(analysis: Analysis, ranking: Ranking) -> list[str]:
    """Those that have a role, for the left of a list of rows."""
    roles = analysis.roles
    optional = [getattr(roles, role) for role in OPTIONAL_ROLES]
    return list(dict.fromkeys([ranking.column, roles.label, *filter(None, optional)]))
