"""Which rows of the file were analysed, and why the others were not."""

from dataclasses import dataclass

import pandas as pd

from rarity_core.inference.results import Evaluation
from rarity_core.report.sections.section import Section


@dataclass(frozen=True)
class FlowStep:
    text: str
    count: float
    is_exclusion: bool = False


def flow_of(result: Evaluation) -> list[FlowStep]:
    """For the first score, down to the four cells."""
    table = result.analysis.data.table
    labels = result.analysis.data.labels
    ranking, score = result.ranked[0]
    steps = [FlowStep(f"Rows in {table.name}", len(table.frame) + sum(each.rows for each in table.exclusions))]
    for each in table.exclusions:
        steps.append(FlowStep(f"Rows {each.reason}", each.rows, is_exclusion=True))
    unlabelled = int((~labels.known).sum())
    unscored = len(table.frame) - unlabelled - len(ranking.scores.values)
    roles = result.analysis.roles
    also = " or no count" if roles.count else " or no weight" if roles.weight else ""
    for text, rows in ((f"no {table.title(roles.label)}", unlabelled), (f"no {score.name}{also}", unscored)):
        if rows:
            steps.append(FlowStep(f"Rows with {text}", rows, is_exclusion=True))
    analysed = "Cases analysed, by their counts" if roles.count else "Rows analysed"
    return [
        *steps,
        FlowStep(analysed, score.positives + score.negatives),
        FlowStep(f"{table.title(roles.label)} = {labels.positive}", score.positives),
        FlowStep(f"{table.title(roles.label)} = {labels.negative}", score.negatives),
    ]


def flow_section(result: Evaluation) -> Section:
    rows = [(step.text, f"{'− ' if step.is_exclusion else ''}{step.count:,.0f}") for step in flow_of(result)]
    return Section("flow", "Included and excluded rows", tables=(pd.DataFrame(rows, columns=["Step", "Number"]),))
