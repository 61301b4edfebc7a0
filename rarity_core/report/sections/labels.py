"""The sections of a study of many labels: the totals, one table of the labels, and the same for any test."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from rarity_core.evaluation.metric import number_text, total_text
from rarity_core.inference.label_totals import MULTIPLE, MULTIPLES
from rarity_core.inference.thresholds.optimism import RESAMPLES
from rarity_core.messages import Conclusion, counted, joined, quoted
from rarity_core.report.prose.citations import cite
from rarity_core.report.sections.section import Drawing, Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.labels import FIGURES, LabelResults, fewer_notes

if TYPE_CHECKING:
    import plotly.graph_objects as go

AVERAGES = "Macro is the mean over the labels. Micro comes from their counts added up, so common labels count for more."
_EXPECTED = "The expected F1 is that in new cases. The expected totals are corrected further, as errors add up."


def label_table(labels: LabelResults) -> pd.DataFrame:
    """Narrow enough for a page. A label that cannot be judged keeps its place."""
    rows = {}
    for evaluation, score in zip(labels.evaluations, labels.scores, strict=True):
        rows[evaluation.analysis.roles.label] = {
            "Label": score.label,
            "Flagged when": score.rule,
            "Positives": total_text(score.counts["tp"] + score.counts["fn"]),
            "Cases flagged": total_text(score.counts["tp"] + score.counts["fp"]),
            "Precision": number_text(score.metrics["ppv"].value),
            "Recall": number_text(score.metrics["sensitivity"].value),
            "F1": score.metrics["f1"].text(),
            "Expected F1": number_text(score.expected["f1"].value) if score.expected else "–",
        }
    every = (label for label, _ in labels.analysis.roles.label_scores)
    table = pd.DataFrame([rows.get(label, {"Label": label, "Flagged when": "not judged"}) for label in every])
    table = table[list(next(iter(rows.values())))].fillna("–")
    return table if labels.expected else table.drop(columns="Expected F1")


def full_table(labels: LabelResults) -> pd.DataFrame:
    """For a workbook: every count, and the main figures with their intervals."""
    rows = []
    for evaluation, score in zip(labels.evaluations, labels.scores, strict=True):
        row = {"Label": score.label, "Positive class": evaluation.positive, "Flagged when": score.rule}
        row |= {cell.upper(): total_text(count) for cell, count in score.counts.items()}
        row |= {"Rows left out": f"{score.rows_dropped:,}", "AUC": score.auc.text()}
        row["Average precision"] = score.average_precision.text()
        for key, name in (FIGURES | {"specificity": "Specificity"}).items():
            row[name] = score.metrics[key].text()
            if labels.expected:
                row[f"{name}, expected"] = score.expected[key].text() if score.expected else "–"
        rows.append(row)
    return pd.DataFrame(rows)


def _cases_text(result: Evaluation, labels: LabelResults) -> str:
    roles = result.analysis.roles
    table = result.analysis.data.table
    text = (
        f"{counted(len(roles.label_scores), 'yes-or-no label')} were studied in {counted(len(table.frame), 'row')} of "
        f"{quoted(table.name, 200)}, each with a score of its own. The positive class was {result.positive}."
    )
    if project_filters := table.made_by("where"):
        text += f" Only the rows with {joined(project_filters)} were used."
    if roles.count:
        text += f" Each row stood for as many cases as {quoted(roles.count)} gives."
    if roles.weight:
        text += f" Rows had the sampling weights in {quoted(roles.weight)}."
    if any(score.rows_dropped for score in result.scores):
        text += " A row that lacked a label or its score was left out for that label alone."
    if labels.unjudged:
        text += f" {counted(len(labels.unjudged), 'label')} could not be judged, and entered no total."
    return text


def _methods(result: Evaluation, labels: LabelResults) -> tuple[str, ...]:
    intervals = result.request.intervals
    group = result.analysis.roles.group
    together = f"of a row, and all rows with the same {quoted(group)}," if group else "of a row"
    kind = "Wilson's" if intervals.method == "wilson" else "Clopper and Pearson's"
    paragraphs = [
        _cases_text(result, labels),
        labels.rule_text.replace(" has its", " had its").replace(" holds for", " held for"),
        "Macro totals are unweighted means over the labels, and micro totals come from the labels' counts added up. "
        f"Their variances were found by linearisation, with all labels {together} taken together. Their "
        f"{intervals.percent} intervals are {kind} for the effective sample size that gives this variance, in the "
        f"manner of a survey's proportion{cite('Korn and Graubard 1998')}. Each label's own intervals are not "
        "adjusted for the number of labels.",
    ]
    if labels.expected:
        paragraphs.append(
            "Each threshold that was chosen on these data was corrected for optimism by repeating its choice in "
            f"{RESAMPLES} bootstrap resamples{cite('Harrell et al. 1996')}. That finds only part of the optimism, "
            f"so the totals expected in new cases take {MULTIPLE:g} times each correction, and their intervals span "
            f"those for {MULTIPLES[0]:g} to {MULTIPLES[1]:g} times."
        )
    if result.test:
        paragraphs.append(f"The thresholds were then applied unchanged to the {result.side_names[0].lower()}.")
    return tuple(paragraphs)


def _curves(result: Evaluation) -> "go.Figure":
    from rarity_core.figures.labels import label_curves  # loads Plotly

    return label_curves(result)


def curves_drawing(result: Evaluation) -> Drawing:
    caption = f"The ROC curves of the {counted(len(result.scores), 'label')}, each with a point at its threshold."
    return Drawing(partial(_curves, result), caption)


def label_answer(result: Evaluation) -> Conclusion:
    """The totals to trust: those of the test, if there is one."""
    assert result.labels
    if not (result.test and result.test.labels):
        return result.labels.conclusion
    headline = result.test.labels.conclusion.headline.removeprefix("Over ")
    caution = "This is no independent test: see the notes." if result.seen_by else ""
    return Conclusion(f"In the {result.side_names[0].lower()}, over {headline}", caution)


def test_section(result: Evaluation) -> Section:
    assert result.test and result.test.labels
    tested = result.test.labels
    side = result.side_names[0]
    return Section(
        "test",
        side,
        label_answer(result),
        (tested.totals_table(), label_table(tested)),
        notes=tuple(fewer_notes(result.test.notes)),
        table_titles=(f"Totals in the {side.lower()}", f"Each label in the {side.lower()}"),
        covers=("test",),
    )


def label_sections(result: Evaluation) -> list[Section]:
    labels = result.labels
    assert labels
    intervals = f"Intervals are at {result.request.intervals.percent}."
    totals = Section(
        "totals",
        "Totals over the labels",
        labels.conclusion,
        (labels.totals_table(),),
        caption=f"{AVERAGES} {intervals}",
        methods=_methods(result, labels),
        covers=("accuracy",),
    )
    each = Section(
        "labels",
        "Each label",
        Conclusion(labels.rule_text),
        (label_table(labels),),
        caption=_EXPECTED if labels.expected else "",
        drawings=(curves_drawing(result),),
    )
    return [totals, each, *([test_section(result)] if result.test and result.test.labels else [])]
