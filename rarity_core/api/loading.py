"""Opening a saved rule from Python."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from rarity_core.project import rules

if TYPE_CHECKING:
    from rarity_core.frozen.export.classifier import RuleClassifier


def load_rule(path: str | PathLike[str], score: str | None = None) -> "RuleClassifier":
    """The rule of a `.json` rule file or of a project, as a scikit-learn classifier for raw rows.

    `score` chooses among a project's scores.
    """
    from rarity_core.frozen.export.classifier import RuleClassifier

    return RuleClassifier(rules.load_rule(Path(path), score))
