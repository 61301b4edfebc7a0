"""Which rows of the file were analysed, and why the others were not."""

from dataclasses import dataclass

import pandas as pd

from rarity_core.figures.flow import Flow
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import Conclusion, counted
from rarity_core.report.prose.cases import size_sentences
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation


@dataclass(frozen=True)
class RowFlow:
    """For the first score. Each step is its words and its number."""

    start: tuple[str, int]
    exclusions: list[tuple[str, int]]  # the words continue "12 rows …"
    analysed: tuple[str, int]
    classes: list[tuple[str, int]]


def flow_of(result: Evaluation) -> RowFlow:
    data = result.analysis.data
    table = data.table
    label = table.title(data.roles.label)
    ranking, score = result.ranked[0]
    unlabelled = int((~data.labels.known).sum())
    unscored = len(table.frame) - unlabelled - len(ranking.scores.values)
    also = " or no count" if data.roles.count else " or no weight" if data.roles.weight else ""
    exclusions = [(each.reason, each.rows) for each in table.exclusions]
    exclusions += [(f"with no {label}", unlabelled), (f"with no {score.name}{also}", unscored)]
    is_stacked = bool(table.made_by("cases"))
    start = f"Filled cells of the two classes in {table.name}" if is_stacked else f"Rows in {table.name}"
    analysed = "Cases analysed, by their counts" if data.roles.count else "Rows analysed"
    if data.has_repeats:
        analysed = "Cases analysed, each once for all its rows"
    return RowFlow(
        start=(start, len(table.frame) + sum(each.rows for each in table.exclusions)),
        exclusions=[(reason, rows) for reason, rows in exclusions if rows],
        analysed=(analysed, score.positives + score.negatives),
        classes=[
            (f"{label} = {data.labels.positive}", score.positives),
            (f"{label} = {data.labels.negative}", score.negatives),
        ],
    )


def _answer(result: Evaluation, flow: RowFlow) -> Conclusion:
    (positive, positives), (negative, negatives) = flow.classes
    roles = result.analysis.roles
    analysed = counted(flow.analysed[1], "case" if roles.count or result.analysis.data.has_repeats else "row")
    has_gaps = not have_same_rows(result.analysis.rankings)
    whose = f" of {result.scores[0].name}" if has_gaps else ""
    headline = f"The analysis{whose} has {analysed}: {positives:,} with {positive}, and {negatives:,} with {negative}."
    sentences = []
    if flow.exclusions:
        parts = "; ".join(f"{counted(rows, 'row')} {reason}" for reason, rows in flow.exclusions)
        sentences.append(f"Of the {counted(flow.start[1], 'row')} at the start, these are not in it: {parts}.")
    if has_gaps:
        sentences += size_sentences(result)[1:]
    return Conclusion(headline, " ".join(sentences))


def flow_section(result: Evaluation) -> Section:
    flow = flow_of(result)
    steps = [
        flow.start,
        *((f"Less: rows {reason}", rows) for reason, rows in flow.exclusions),
        flow.analysed,
        *flow.classes,
    ]
    table = pd.DataFrame([(words, f"{number:,}") for words, number in steps], columns=["Step", "Number"])
    return Section("flow", "Included and excluded rows", _answer(result, flow), (table,), ("flow",))


def flow_boxes(result: Evaluation) -> Flow:
    """The same as a diagram, which goes on to the four cells."""
    flow = flow_of(result)
    tp, fp, fn, tn = result.scores[0].counts.values()
    weighted = "By the weights: " if result.analysis.roles.weight else ""

    def box(words: str, number: int) -> tuple[str, str]:
        return words, f"n = {number:,}"

    positives, negatives = (
        (*box(*step), f"{weighted}{flagged:,.0f} flagged, {others:,.0f} not flagged")
        for step, flagged, others in zip(flow.classes, (tp, fp), (fn, tn), strict=True)
    )
    exclusions = tuple(box(f"Rows {reason}", rows) for reason, rows in flow.exclusions)
    return Flow(box(*flow.start), exclusions, box(*flow.analysed), (positives, negatives))
