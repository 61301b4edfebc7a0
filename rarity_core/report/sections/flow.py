"""Which rows of the file were analysed, why the others were not, and what the test said of them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarity_core.data.scores import counts_of
from rarity_core.figures.flow_boxes import Flow
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import Conclusion, counted, joined
from rarity_core.report.sections.section import Section, Wording
from rarity_core.report.sizes import analysed_rows, in_groups, outcomes_of, set_names, size_of
from rarity_core.results.evaluation import Evaluation


@dataclass(frozen=True)
class RowFlow:
    """For the first score."""

    noun: str  # what the start and the exclusions count. A record can stand for several cases, or share one
    start: int
    exclusions: list[tuple[str, int]]  # the words continue "12 cases …"
    analysed: int
    classes: list[tuple[str, int]]


def _without_a_score(result: Evaluation) -> str:
    """A model's risk is missing because a predictor is."""
    table, roles = result.analysis.data.table, result.analysis.roles
    score = result.scores[0]
    needed = [table.title(name) for name in getattr(score.scale.formula, "columns", ()) if table.has(name)]
    needed = needed or [score.name]
    needed += ["the count"] if roles.count else ["the weight"] if roles.weight and not roles.audit else []
    return f"with no value for {' or '.join(filter(None, (', '.join(needed[:-1]), needed[-1])))}"


def flow_of(result: Evaluation) -> RowFlow:
    data = result.analysis.data
    table = data.table
    scores = result.analysis.rankings[0].scores
    rows = analysed_rows(scores)
    counts = counts_of(table, data.roles.count)
    sizes = table.row_sizes
    is_in_cases = not (data.has_repeats or data.roles.count or table.made_by("per-group"))
    if counts is not None and not table.exclusions and not np.isnan(counts).any():
        sizes, is_in_cases = counts, True
    unlabelled = int(sizes[~data.labels.known].sum())
    untimed = int((data.labels.known & ~data.follow_up.has_time).sum()) if data.follow_up else 0
    unscored = int(sizes.sum() - unlabelled - untimed - sizes[rows].sum())
    unknown = "not verified" if data.roles.audit else "unknown"
    exclusions = [(each.reason, each.rows) for each in table.exclusions]
    exclusions += [
        (f"with the outcome ({table.title(data.roles.label)}) {unknown}", unlabelled),
        ("with no follow-up time", untimed),
        (_without_a_score(result), unscored),
    ]
    return RowFlow(
        noun="case" if is_in_cases else "reading" if data.roles.reader else "record",
        start=int(sizes.sum()) + sum(each.rows for each in table.exclusions),
        exclusions=[(reason.replace("another row of", "another of"), size) for reason, size in exclusions if size],
        analysed=size_of(scores),
        classes=[(name, size_of(scores, has_it[rows])) for name, has_it in outcomes_of(result).items()],
    )


def _sentences(result: Evaluation, where: str = "") -> list[str]:
    """`where` is such as " in the test set"."""
    flow = flow_of(result)
    classes = joined([f"{size:,} with {name}" for name, size in flow.classes])
    (first, _), *others = result.ranked
    has_gaps = not have_same_rows(result.analysis.rankings)
    whose = f" of {first.name}" if has_gaps else ""
    sentences = [
        f"The analysis{whose}{where} had {counted(flow.analysed, 'case')}{in_groups(result, first.scores)}: {classes}."
    ]
    if flow.exclusions:
        parts = "; ".join(f"{rows:,} {reason}" for reason, rows in flow.exclusions)
        sentences.append(f"Of the {counted(flow.start, flow.noun)} at the start, it left out {parts}.")
    if has_gaps:
        sizes = [
            f"that of {score.name} had {counted(size_of(ranking.scores), 'case')}"
            f"{in_groups(result, ranking.scores)}, {score.positives:,} of them with {flow.classes[0][0]}"
            for ranking, score in others
        ]
        sentences.append(f"T{'; '.join(sizes)[1:]}.")
    return sentences


def flow_section(result: Evaluation) -> Section:
    flow = flow_of(result)
    steps = [
        (f"{flow.noun.capitalize()}s at the start", flow.start),
        *((f"Less: those {reason}", rows) for reason, rows in flow.exclusions),
        ("Cases analysed", flow.analysed),
        *flow.classes,
    ]
    table = pd.DataFrame([(words, f"{number:,}") for words, number in steps], columns=["Step", "Number"])
    sentences = _sentences(result)
    if result.test:
        tested, first = set_names(result)
        sentences = [*_sentences(result, f" in the {first}"), *_sentences(result.test, f" in the {tested}")]
    return Section(
        "flow",
        "Included and excluded rows",
        Conclusion(sentences[0], " ".join(sentences[1:])),
        (table,),
        ("flow", "test_flow") if result.test else ("flow",),
        covers=("flow",),
        paper=Wording("Included cases" if result.request.job == "queue" else "Participants"),
    )


def flow_boxes(result: Evaluation) -> Flow:
    """The same as a diagram, which goes on as STARD's does: by the test's result, and then by the outcome.

    It counts the cases of the sample, without any weights.
    """
    flow = flow_of(result)
    ranking, score = result.ranked[0]
    scores = ranking.scores
    values = scores.followed.cohort.values if scores.followed else scores.values
    is_flagged = replace(scores, values=values).flagged(score.cut)
    names = ("Flagged", "Not flagged") if result.request.job == "queue" else ("Positive result", "Negative result")
    rule = () if score.cut is None else (score.rule,)
    results = (
        (names[0], *rule, f"n = {size_of(scores, is_flagged):,}"),
        (names[1], f"n = {size_of(scores, ~is_flagged):,}"),
    )
    classes = {name: has_it[analysed_rows(scores)] for name, has_it in outcomes_of(result).items()}
    outcomes = tuple(
        tuple(f"{name}: {size_of(scores, side & has_it):,}" for name, has_it in classes.items())
        for side in (is_flagged, ~is_flagged)
    )
    return Flow(
        (f"{flow.noun.capitalize()}s at the start", f"n = {flow.start:,}"),
        tuple((reason[0].upper() + reason[1:], f"n = {rows:,}") for reason, rows in flow.exclusions),
        ("Cases analysed", f"n = {flow.analysed:,}{in_groups(result, scores)}"),
        results,
        outcomes,
    )
