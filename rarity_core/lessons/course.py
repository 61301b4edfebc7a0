"""The lessons, in the order of a class."""

from rarity_core.lessons import disagreement, rarity, remedies, roc, smote, tables

_ORDER = (
    tables.ACCURACY,
    tables.OUTCOMES,
    roc.CURVE,
    roc.SPACE,
    tables.PREVALENCE,
    disagreement.LESSON,
    rarity.LESSON,
    smote.LESSON,
    remedies.THRESHOLD,
    remedies.LEAK,
)
LESSONS = {lesson.key: lesson for lesson in _ORDER}
