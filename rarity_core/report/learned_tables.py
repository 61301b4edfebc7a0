"""A method's rules and disjuncts, for reading."""

import math

import numpy as np
import pandas as pd

from rarity_core.comparison.method_result import MethodResult
from rarity_core.estimators.shared.disjuncts import SMALL
from rarity_core.evaluation.metric import number_text


def rule_table(result: MethodResult, fold: int) -> pd.DataFrame:
    data = result.protocol.dataset
    learned = result.fits[fold].learned
    truth = result.truths[fold]
    rules = learned.rules if learned else ()
    rows = []
    for rule in rules:
        is_positive = rule.for_rare == bool(data.rare)
        size = np.sum(truth == is_positive)
        precision = rule.right / rule.covered if rule.covered else math.nan
        rows.append(
            {
                "If": rule.text(data),
                "Then": data.labels.positive if is_positive else data.labels.negative,
                "Rows covered": f"{rule.covered:,} ({rule.covered / len(truth):.1%})",
                "Of that class": f"{rule.right:,} of {size:,}",
                "Precision": number_text(precision),
                "Lift": number_text(precision * len(truth) / size),
            }
        )
    return pd.DataFrame(rows).drop_duplicates()


def disjunct_text(result: MethodResult) -> str:
    """Over all folds."""
    sizes, is_wrong = np.hstack(
        [fit.learned.disjuncts for fit in result.fits if fit.learned and fit.learned.disjuncts is not None]
    )
    is_small = sizes <= SMALL
    if is_wrong.any():
        errors = f"{is_wrong[is_small].sum() / is_wrong.sum():.0%} of the {is_wrong.sum():,.0f} errors"
    else:
        errors = "no error"
    return (
        f"The tree's small disjuncts, leaves with up to {SMALL} training rows, take {is_small.mean():.1%} of the "
        f"held-out rows and make {errors}, over all folds."
    )
