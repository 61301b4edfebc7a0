"""How many cases a sentence, a table or a figure is about, and what they are called."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarity_core.data.columns import words
from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import counted, joined
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult

_PERSON = re.compile(r"\b(patient|participant|subject|person)|^(pt|pat|pid|mrn)\b")


def set_names(result: Evaluation) -> tuple[str, str]:
    """What a manuscript calls the test, and the cases that the choices were made on."""
    assert result.test
    return ("test set" if result.test.analysis.data.table.part else "external set"), "development set"


def outcomes_of(result: Evaluation) -> dict[str, NDArray[np.bool_]]:
    """What became of the cases, each with its rows in the table. The positive class comes first."""
    data = result.analysis.data
    label = data.table.title(data.roles.label)
    labels, follow_up = data.labels, data.follow_up
    if follow_up is None:
        return {
            f"{label} = {labels.positive}": labels.is_positive,
            f"{label} = {labels.negative}": labels.known & ~labels.is_positive,
        }
    outcomes = {
        f"{label} = {follow_up.event} {follow_up.by}": follow_up.is_case,
        f"a competing event {follow_up.by}": follow_up.is_competing,
        f"no event {follow_up.by}": follow_up.is_control & ~follow_up.is_competing,
        f"censoring before {follow_up.text(follow_up.horizon)}": follow_up.is_censored,
    }
    return {name: rows for name, rows in outcomes.items() if rows.any()}


def analysed_rows(scores: Scores) -> NDArray[np.intp]:
    """Where a score's cases are in the table, with any that were censored before the horizon."""
    return np.flatnonzero(scores.followed.cohort.covered) if scores.followed else scores.rows


def size_of(scores: Scores, among: NDArray[np.bool_] | None = None) -> int:
    """The number of cases in `analysed_rows`, or in those of them that are marked."""
    if scores.followed:
        return len(scores.followed.cohort) if among is None else int(among.sum())
    return scores.cases() if among is None else scores.cases(among)


def group_noun(result: Evaluation) -> str:
    """Empty without groups."""
    group = result.analysis.roles.group
    if not group:
        return ""
    if result.analysis.roles.reader:
        return "case"
    return "patient" if _PERSON.search(words(result.analysis.data.table.title(group))) else "group"


def in_groups(result: Evaluation, scores: Scores) -> str:
    """Such as " from 40 patients", to follow a number of cases."""
    noun = group_noun(result)
    groups = scores.followed.cohort.groups if scores.followed else scores.groups
    if not noun or groups is None or (number := len(np.unique(groups))) == size_of(scores):
        return ""
    return f" from {counted(number, noun)}"


def sizes_text(result: Evaluation, rankings: Sequence[Ranking]) -> str:
    """Such as "362 cases", or with gaps "172 cases for A and 228 cases for B"."""

    def size(ranking: Ranking) -> str:
        return counted(size_of(ranking.scores), "case") + in_groups(result, ranking.scores)

    if len(rankings) == 1 or have_same_rows(rankings):
        return size(rankings[0])
    if len(set(map(size, rankings))) == 1:
        return f"{size(rankings[0])} for each"
    return joined([f"{size(ranking)} for {ranking.name}" for ranking in rankings], 99)


def with_sizes(table: pd.DataFrame, scores: Sequence[ScoreResult]) -> pd.DataFrame:
    """With a first row that gives the cases behind each column of figures."""
    sizes = []
    for score in scores:
        censored = score.follow_up.censored if score.follow_up else 0
        sizes.append(f"{score.positives + score.negatives + censored:,} ({score.positives:,})")
    first = pd.DataFrame([["Cases (with the outcome)", *sizes]], columns=table.columns)
    return pd.concat([first, table], ignore_index=True)
