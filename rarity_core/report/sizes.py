"""How many cases a sentence, a table or a figure is about, and what they are called."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rarity_core.data.columns import words
from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import counted, joined
from rarity_core.results.evaluation import Evaluation, ScoreResult

_PERSON = re.compile(r"\b(patient|participant|subject|person)|^(pt|pat|pid|mrn)\b")


def set_names(result: Evaluation) -> tuple[str, str]:
    """What a manuscript calls the test, and the cases that the choices were made on."""
    assert result.test
    return ("test set" if result.test.analysis.data.table.part else "external set"), "development set"


def outcome_names(result: Evaluation) -> tuple[str, str]:
    data = result.analysis.data
    label = data.table.title(data.roles.label)
    return f"{label} = {data.labels.positive}", f"{label} = {data.labels.negative}"


def group_noun(result: Evaluation) -> str:
    """Empty without groups."""
    group = result.analysis.roles.group
    if not group:
        return ""
    return "patient" if _PERSON.search(words(result.analysis.data.table.title(group))) else "group"


def in_groups(result: Evaluation, scores: Scores) -> str:
    """Such as " from 40 patients", to follow a number of cases."""
    noun = group_noun(result)
    if not noun or scores.groups is None:
        return ""
    return f" from {counted(len(np.unique(scores.groups)), noun)}"


def sizes_text(result: Evaluation, rankings: Sequence[Ranking]) -> str:
    """Such as "362 cases", or with gaps "172 cases for A and 228 cases for B"."""

    def size(ranking: Ranking) -> str:
        return counted(ranking.scores.cases(), "case") + in_groups(result, ranking.scores)

    if len(rankings) == 1 or have_same_rows(rankings):
        return size(rankings[0])
    return joined([f"{size(ranking)} for {ranking.name}" for ranking in rankings], 99)


def with_sizes(table: pd.DataFrame, scores: Sequence[ScoreResult]) -> pd.DataFrame:
    """With a first row that gives the cases behind each column of figures."""
    sizes = [f"{score.positives + score.negatives:,} ({score.positives:,})" for score in scores]
    first = pd.DataFrame([["Cases (with the outcome)", *sizes]], columns=table.columns)
    return pd.concat([first, table], ignore_index=True)
