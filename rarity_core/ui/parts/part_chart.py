"""A live chart of some parts of the cases, such as subgroups or periods."""

from collections.abc import Callable, Sequence
from typing import Any

from rarity_core.evaluation.sweep import Rows
from rarity_core.live.charts.parts import fine_stops, most_stops
from rarity_core.live.payload import sent_rows
from rarity_core.project.open_project import OpenProject
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts.live_chart import show_live_chart


def show_part_chart(
    opened: OpenProject,
    name: str,
    result: Evaluation,
    chart_of: Callable[[Evaluation, Rows], dict[str, Any]],
    parts: int,
    figures: Sequence[str] = (),
    is_frozen: bool | None = None,
) -> None:
    """Unless `is_frozen` says otherwise, it is frozen if the rule is, since all these cases are then a test of it."""
    ranking = opened.ranking()
    most = most_stops(parts, len(ranking.scores.values))
    fine = fine_stops(ranking) if most else []
    stops = sent_rows(opened.analysis(), ranking, opened.project.decision, also_rows=fine, most_rows=most)
    if is_frozen is None:
        is_frozen = bool(opened.point().frozen_on)
    show_live_chart(opened, name, chart_of(result, stops), figures, fine, most, is_frozen=is_frozen)
