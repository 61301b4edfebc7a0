"""Scores on the rows that they share. Each score keeps its own rows, so whatever combines two must start here."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.scores import Scores
from rarity_core.evaluation.analysis import Ranking


def shared_mask(rankings: Sequence[Ranking]) -> NDArray[np.bool_]:
    masks = [ranking.scores.covered for ranking in rankings if ranking.scores.covered is not None]
    return np.logical_and.reduce(masks)


def have_same_rows(rankings: Sequence[Ranking]) -> bool:
    first = rankings[0].scores.covered
    assert first is not None
    return all(np.array_equal(first, np.asarray(other.scores.covered)) for other in rankings[1:])


def case_count(scores: Scores) -> int:
    return scores.cases()


def sample_size(scores: Scores) -> int:
    """The n that a score's figures rest on. With follow-up, it includes those who were censored before the horizon."""
    return len(scores.followed.cohort) if scores.followed else case_count(scores)


def has_both_classes(scores: Scores) -> bool:
    """With follow-up, the negatives are known only if someone was followed up to the horizon."""
    if scores.followed and not scores.followed.cohort.reaches_horizon:
        return False
    return bool(scores.labels.any() and not scores.labels.all())


def on_shared_rows(rankings: Sequence[Ranking]) -> list[Ranking]:
    """Each score on the rows that all of them have. A score that loses no row is returned as it is, already sorted.

    The shared rows may lack a class: check with `has_both_classes` before using a sweep.
    """
    if have_same_rows(rankings):
        return list(rankings)
    shared = shared_mask(rankings)
    parts = []
    for ranking in rankings:
        scores = ranking.scores.among(shared)
        if scores is ranking.scores:
            parts.append(ranking)
        else:
            kept = shared & np.asarray(ranking.scores.kept)
            parts.append(Ranking(replace(scores, kept=kept), place=ranking.place))
    return parts
