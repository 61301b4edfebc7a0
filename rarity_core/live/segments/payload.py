"""Everything that the browser needs to redraw the segments by itself."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from rarity_core.data.segments import Cut
from rarity_core.evaluation.analysis import Ranking
from rarity_core.evaluation.curves import outline_rows
from rarity_core.evaluation.parity import PARITY_KEYS
from rarity_core.evaluation.sweep import Floats, Rows, Sweep
from rarity_core.inference.intervals.estimate import json_number
from rarity_core.live.cell_text import amount_decimals
from rarity_core.live.of_result import decision_of
from rarity_core.live.payload import bounds_of, common_part, score_words, series_of
from rarity_core.live.segments.drags import Budgets, Gaps, budgets_of, gaps_of
from rarity_core.live.segments.tiles import Tile, tiles_of
from rarity_core.live.workload import load_at, worked_periods
from rarity_core.messages import Conclusion, Note, quoted
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult

_OUTLINE = 2_400  # the detail of all the small curves together
_NEAR_BEST = Note(
    "drag_near_best",
    "Searching in full for every position of a slider would take too long, so a drag can show totals a little short "
    "of the best.",
)


def _with_amounts(ranking: Ranking, tile: Tile) -> Sweep:
    """A part's sweep lacks the rows that the amounts of its false positives come from."""
    part = tile.part
    if ranking.scores.amounts is None:
        return part.sweep
    keep = 2 * len(ranking.parts.members)
    return ranking.cache(
        "tile", part.members, lambda: replace(part.sweep, design=ranking.scores.at(part.rows)), keep=keep
    )


def _segment(ranking: Ranking, tile: Tile, cut: Cut, used: Rows, detail: int) -> tuple[dict[str, Any], Rows]:
    """With the index of each used row among those that are sent. The first is the one at the cut."""
    sweep = _with_amounts(ranking, tile)
    # The row after a typed threshold is what shows the browser that no score lies between.
    rows = np.unique(np.concatenate((used, [used[0] + 1], outline_rows(sweep, detail))).clip(0, len(sweep) - 1))
    series = series_of(sweep, rows, ranking.scores, [tile.threshold(cut)])
    return series | {"title": tile.title, "members": tile.part.members}, np.searchsorted(rows, used)


def _pooled(ranking: Ranking, alerts: Floats) -> dict[str, Any]:
    """One threshold for all rows: its curve, and its exact row for each number of alerts."""
    sweep = ranking.sweep
    flagged = ranking.cache("flagged", None, lambda: sweep.tp + sweep.fp)
    within = np.searchsorted(flagged, alerts * (1 + 1e-12), "right") - 1
    rows = np.unique(np.concatenate((within, within + 1, outline_rows(sweep, 100))).clip(0, len(sweep) - 1))
    found: dict[str, Any] = score_words(ranking) | series_of(sweep, rows, ranking.scores, []) | {"notes": []}
    return found | ({"amount_decimals": amount_decimals(sweep)} if sweep.caught is not None else {})


def _verdict(ranking: Ranking, score: ScoreResult, column: str) -> Conclusion:
    point = score.point
    if score.segment_choice:
        return score.segment_choice.in_new_cases
    if point.frozen_on:
        return Conclusion(f"These thresholds were chosen on {quoted(point.frozen_on)}.", "Moving them chooses anew.")
    if point.origin == "unmet":
        return Conclusion("No thresholds meet the rule.", "The figures are for the ones that are shown.")
    if not ranking.is_segmented:
        return Conclusion(
            f"Every {column} has the same threshold.",
            f"To differ, two segments each need {ranking.parts.segments.fewest:,} positives and as many negatives.",
        )
    fixed = (
        "These thresholds were set by hand."
        if point.is_by_segment
        else f"Every {column} has the threshold that was set before."
    )
    return Conclusion(fixed, "The rule and its limits do not act until you let the rule pick again.")


def _notes(result: Evaluation, ranking: Ranking, drags: list[Budgets | Gaps], offline: bool) -> list[Note]:
    """A report has the evaluation's own notes above the view."""
    others = tuple(quoted(each.name) for each in result.analysis.rankings if each is not ranking)
    notes = [note for note in result.notes if note.code != "limits_unmet" and not note.text.startswith(others)]
    notes = [] if offline else notes
    if not all(drag.is_exact for drag in drags):
        more = "" if offline else " The full search follows when you let go."
        notes.append(replace(_NEAR_BEST, text=_NEAR_BEST.text + more))
    return notes


def payload(result: Evaluation, offline: bool) -> dict[str, Any]:
    """Of the first score, unless a notebook's panel has since been turned to another."""
    analysis = result.analysis
    decision = replace(decision_of(result), active=result.project.decision.active if result.project else None)
    ranking, score = result.ranked[decision.active_place(analysis)]
    rule, assumptions, cut = decision.rule, decision.assumptions, score.cut
    budgets = budgets_of(ranking, rule, assumptions)
    gaps = gaps_of(ranking, rule, assumptions)
    choices = np.vstack((budgets.choices, gaps.choices, gaps.unlimited)) if gaps else budgets.choices

    tiles = tiles_of(ranking, cut)
    used = [np.append(tile.part.sweep.row_at(tile.threshold(cut)), tile.rows_in(choices)) for tile in tiles]
    detail = max(_OUTLINE // (4 * len(tiles)), 12)
    segments, indices = zip(
        *(_segment(ranking, tile, cut, rows, detail) for tile, rows in zip(tiles, used, strict=True)), strict=True
    )
    present, *listed = np.column_stack(indices).tolist()
    alerts = np.sum(
        [tile.part.sweep.tp[rows] + tile.part.sweep.fp[rows] for tile, rows in zip(tiles, used, strict=True)], axis=0
    )
    of_budgets, of_gaps = listed[: len(budgets.choices)], listed[len(budgets.choices) :]

    column = analysis.data.table.title(ranking.parts.segments.column) + (" band" if analysis.roles.bands else "")
    common = common_part(analysis, decision, score.expected)
    follows = score.point.follows_rule
    view = {
        "score": 0,
        "active": ranking.column,
        "follows": [follows],
        "own": None if follows else [json_number(tile.threshold(cut)) for tile in tiles],
        "tiles": [None if tile.part.is_shared else tile.part.members[0] for tile in tiles],
    }
    return common | {
        "view": common["view"] | view,
        "segment": column,
        "names": [(each.column, each.name) for each in sorted(analysis.rankings, key=lambda each: each.place)],
        "scores": [_pooled(ranking, alerts) | {"worked": worked_periods(analysis, decision, ranking, offline)}],
        "segments": segments,
        "choice": present,
        "frontier": {
            "rule": asdict(budgets.rule),
            "stops": budgets.stops,
            "bend": ranking.sweep.positives / 4,
            "alerts": budgets.alerts.tolist(),
            "until": [json_number(alerts) for alerts in budgets.until.tolist()],
            "choices": of_budgets,
        },
        "gaps": gaps and {"gaps": gaps.gaps, "choices": of_gaps[:-1], "unlimited": of_gaps[-1]},
        "gap_keys": PARITY_KEYS,
        "verdict": None if offline else asdict(_verdict(ranking, score, column)),
        "point": {
            "bounds": bounds_of(score.metrics),
            "notes": [asdict(note) for note in _notes(result, ranking, [budgets, *filter(None, [gaps])], offline)],
            "problem": score.point.problem,
            **load_at(analysis, decision, ranking, cut),
        },
    }
