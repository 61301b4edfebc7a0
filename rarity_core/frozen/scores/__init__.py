"""The kinds of score that a rule can hold. Each is one class, listed in `Score`, and they nest.

A score is NaN wherever it cannot be worked out. The fields are the format of a rule file (docs/rules.md).
"""

from rarity_core.frozen.scores.columns import Measured, Predicted, Rated
from rarity_core.frozen.scores.models import CategoryTerm, Equation, Logistic, NumberTerm, Variable
from rarity_core.frozen.scores.nested import CalibratedRisk, IsotonicRisk, PlattRisk, Score, TimesAmount

__all__ = [
    "CalibratedRisk",
    "CategoryTerm",
    "Equation",
    "IsotonicRisk",
    "Logistic",
    "Measured",
    "NumberTerm",
    "PlattRisk",
    "Predicted",
    "Rated",
    "Score",
    "TimesAmount",
    "Variable",
]
