"""Whether predicted probabilities can be taken at their word, and what acting on them is worth."""

import re

import numpy as np
import pandas as pd

from rarity_core.data.columns import words
from rarity_core.data.scores import Scores
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.sweep import Floats, Sweep

_HEADING_OF_RISK = re.compile(r"\b(risks?|prob[as]?|probabilit(y|ies)|pred(icted|iction)?|[py] ?hat)\d*\b|^p (?!val)")


def is_probability(sweep: Sweep) -> bool:
    """Whether a score can be read as one, for a user who asks to see its calibration or its net benefit."""
    if sweep.scale.spans:  # a pool's score is not the mean of its risks
        return False
    if sweep.scale.risk_out_of:
        return not sweep.lower
    return (
        not (sweep.lower or sweep.scale.unit)
        and (len(sweep) > 3 or bool(sweep.scale.calibrated_from))
        and sweep.thresholds[-1] >= 0
        and sweep.thresholds[1] <= 1
    )


def is_stated_risk(scores: Scores) -> bool:
    """By the user, or by the formula that made it."""
    return bool(scores.scale.risk_out_of or getattr(scores.scale.formula, "is_risk", False))


def is_risk(scores: Scores, sweep: Sweep) -> bool:
    """Whether a score is known to be a predicted risk. Only such a score is calibrated without being asked for."""
    from_model = scores.scale.corrected_auc is not None or scores.scale.is_held_out_risk
    is_named = any(_HEADING_OF_RISK.search(words(name)) for name in (scores.name, scores.column))
    return is_probability(sweep) and (is_stated_risk(scores) or from_model or is_named)


def reliability(sweep: Sweep, groups: int = 10) -> pd.DataFrame:
    """Predicted and observed risk in groups of rows, from the lowest risks up. Equal scores stay together.

    Groups are sized half by their rows and half by their predicted risk, so that a rare class is not all in one.
    """
    rows = np.diff(sweep.tp + sweep.fp)
    risk = rows * sweep.thresholds[1:]
    size = rows / rows.sum() + risk / max(risk.sum(), 1e-300)
    group = ((size.cumsum() - size / 2) / size.sum() * groups).astype(int)
    sums = pd.DataFrame({"rows": rows, "positives": np.diff(sweep.tp), "risk": risk})
    sums = sums.groupby(-group).sum().reset_index(drop=True)
    return sums.assign(predicted=sums.pop("risk") / sums.rows, observed=sums.positives / sums.rows)


def information(given: Floats, prior: float) -> Floats:
    """Kononenko and Bratko's bits for a case whose true class has this prior and was given this probability."""
    with np.errstate(divide="ignore"):
        return np.where(given >= prior, np.log2(given / prior), np.log2((1 - prior) / (1 - given)))


def net_benefit(sweep: Sweep, risks: Floats, assumptions: Assumptions) -> Floats:
    """Vickers and Elkin's true positives for each case, net of false alarms, when acting from each risk on."""
    rows = np.array([sweep.row_at(risk) for risk in risks])
    tp, fp, fn, tn = assumptions.weighted(sweep.counts(rows))
    return (tp - fp * risks / (1 - risks)) / (tp + fp + fn + tn)
