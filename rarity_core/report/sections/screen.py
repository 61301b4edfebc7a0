"""A screen of markers, and many scores in one ranked table."""

from typing import TYPE_CHECKING

import pandas as pd

from rarity_core.evaluation.metric import number_text, p_text, total_text
from rarity_core.figures.most_drawn import MOST_DOTS
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.markers.expected import picked_of
from rarity_core.inference.markers.screen import Screen
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import Conclusion, counted, joined
from rarity_core.report.numbers import column_of
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.screen import pick_text, screen_text
from rarity_core.report.sections.section import Drawing, Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.screened import ranked_answer, screen_answer

if TYPE_CHECKING:
    import plotly.graph_objects as go

MOST_LISTED = 20


def has_gaps(screen: Screen) -> bool:
    cases = screen.wins.positives + screen.wins.negatives
    return bool(cases.min() < (1 - 1e-9) * screen.markers.units.mass.sum())


def marker_table(screen: Screen, intervals: Intervals) -> pd.DataFrame:
    """The first markers."""
    rows = screen.rows(intervals)[:MOST_LISTED]
    columns = {
        "Marker": [row.name for row in rows],
        "In the positive class": [row.direction.capitalize() for row in rows],
        f"AUC ({intervals.percent} interval)": column_of([row.auc for row in rows]),
        "p": [p_text(row.p) for row in rows],
        "q": [p_text(row.q) for row in rows],
    }
    if has_gaps(screen):
        columns["Cases"] = [total_text(row.positives + row.negatives) for row in rows]
    return pd.DataFrame(columns)


def marker_caption(screen: Screen) -> str:
    text = (
        "q is the false-discovery rate among the markers with so small a p-value. "
        "Each AUC and interval here is the marker's own, and does not allow for picking the best."
    )
    if screen.is_sparse.any():
        text += f" Ranked last: {counted(screen.is_sparse.sum(), 'marker')} with values for under half of a class."
    return text


def pick_sentences(result: Evaluation) -> list[str]:
    sentences = []
    for ranking, score in result.ranked:
        if (picked := picked_of(ranking)) and score.expected_auc:
            ranks = joined([f"{rank + 1:,}" for rank in sorted(picked.ranks)], 99)
            place = f"holds the markers ranked {ranks}" if len(picked.ranks) > 1 else f"has the rank {ranks}"
            sentences.append(
                f"{score.name} {place}. With the screen repeated in every fold, its cross-validated AUC is "
                f"{score.expected_auc.text()}, against {number_text(score.auc.value)} in the data that picked it."
            )
    return sentences


def screen_section(result: Evaluation, screen: Screen) -> Section:
    intervals = result.request.intervals
    answer = screen_answer(screen, intervals)
    cases = counted(
        screen.markers.units.mass.sum() if screen.markers.units.counts is not None else len(screen.markers.rows), "case"
    )
    caption = (
        f"The screen of {counted(len(screen), 'marker')} in {'up to ' if has_gaps(screen) else ''}{cases}. Each dot "
        "is a marker, and q is its false-discovery rate."
    )
    if len(screen) > MOST_DOTS // 2:
        caption += " Where the dots overlap, only some are drawn."
    whose = f"The first {MOST_LISTED} of the {len(screen):,}" if len(screen) > MOST_LISTED else "The screened"

    def figure() -> "go.Figure":
        from rarity_core.figures.screen import volcano  # loads Plotly

        return volcano(screen, intervals)

    return Section(
        "screen",
        "The screen of markers",
        Conclusion(answer.headline, " ".join((answer.detail, *pick_sentences(result)))),
        (marker_table(screen, intervals),),
        caption=marker_caption(screen),
        table_titles=(f"{whose} markers, by AUC",),
        drawings=(Drawing(figure, caption),),
        methods=tuple(filter(None, (screen_text(result, screen), pick_text(result, screen)))),
        covers=("predictor_selection",),
    )


def ranked_section(result: Evaluation) -> Section:
    rows = result.ranking
    columns = {
        "Score": [row.name for row in rows],
        f"AUC ({result.request.intervals.percent} interval)": column_of([row.auc for row in rows]),
    }
    caption = ""
    methods: tuple[str, ...] = ()
    if not have_same_rows(result.analysis.rankings):
        columns["Its own cases"] = [f"{row.cases:,}" for row in rows]
    if any(row.is_picked for row in rows):
        columns["This AUC is"] = ["cross-validated" if row.is_picked else "as observed" for row in rows]
    else:
        pairs = len(rows) * (len(rows) - 1) // 2
        columns["p, against the first"] = [p_text(row.p) for row in rows]
        caption = f"Each test is on the cases that both scores have, and is adjusted for all {pairs:,} pairs."
        methods = (
            "The scores were ranked by AUC. Each was compared with the first on the cases that both have, with "
            f"DeLong's variance{cite('DeLong et al. 1988')} and Bonferroni's adjustment for all {pairs:,} pairs.",
        )
    tables = (pd.DataFrame(columns),)
    return Section("ranked", "The scores, ranked by AUC", ranked_answer(result), tables, (), caption, methods=methods)
