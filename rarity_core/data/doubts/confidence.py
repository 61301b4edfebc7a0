"""A score that is the confidence in whichever class was predicted, as PyCaret and Weka save it."""

import re
from collections.abc import Iterator

import numpy as np

from rarity_core.data.columns import words
from rarity_core.data.doubts.doubt import Answer, Doubt
from rarity_core.data.doubts.in_use import InUse
from rarity_core.data.probabilities import predicted_sides, whole_of
from rarity_core.messages import quoted

CONFIDENCE = "confidence_score"
CONFIDENCE_NAME = re.compile(r"score|prob|[ck]onf|predict|certain|softmax|\b(p|pred)\b")
PREDICTED_NAME = re.compile(r"pred|hat\b")
MAY_BE_PREDICTED = re.compile(r"label|[ck]lass|vorhersage|decision|output|guess")
_LEAST_AGREEMENT = 0.75


def _predicted_column(used: InUse, score: str) -> str | None:
    """Such a score is never under 1 / classes, and it is high for sure negatives too."""
    values = used.numbers(score)
    labels = used.labels
    if values is None or np.isnan(values).all() or not CONFIDENCE_NAME.search(words(score)):
        return None
    whole = whole_of(values)
    if np.nanmax(values) > whole or np.nanmin(values) < whole / len(labels.classes.names) - 0.005 * whole:
        return None
    for other in used.table.frame.columns:
        sides = None if other in (score, used.roles.label) else predicted_sides(used.table, other, labels)
        if sides is None:
            continue
        says_positive, says_negative = (side & ~np.isnan(values) for side in sides)
        if not says_negative.any():
            continue
        is_negative = labels.known & ~labels.is_positive
        agreement = (says_positive[labels.is_positive].mean() + says_negative[is_negative].mean()) / 2
        is_named = PREDICTED_NAME.search(words(other)) or MAY_BE_PREDICTED.search(words(other))
        is_its_threshold = says_positive.any() and values[says_negative].max() < values[says_positive].min()
        if (is_named or agreement >= _LEAST_AGREEMENT) and not is_its_threshold:
            return str(other)
    return None


def confidence_scores(used: InUse) -> Iterator[Doubt]:
    for score in used.roles.scores:
        predicted = None if score in dict(used.roles.confidence_in) else _predicted_column(used, score)
        if predicted is None:
            continue
        seen = (
            f"{quoted(score)} looks like the confidence in the predicted class, {quoted(predicted)}: "
            "it is high for sure negatives as well as for sure positives."
        )
        as_is = Answer.as_is("It is a score for the positive class", CONFIDENCE, score)
        if len(used.classes.names) > 2:
            advice = f"With more than two classes, export the probability of {quoted(used.labels.positive)} instead."
            yield Doubt(CONFIDENCE, score, f"{seen} {advice}", (as_is,))
            continue
        convert = Answer.of(
            "Turn it into the positive class's probability", "columns.confidence_in", ((score, predicted),)
        )
        is_clear = PREDICTED_NAME.search(words(predicted)) is not None
        yield Doubt(CONFIDENCE, score, seen, (convert, as_is), seen if is_clear else "")
