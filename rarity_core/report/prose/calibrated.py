"""How scores were turned into risks."""

import math

from rarity_core.inference.models.calibrated import FOLDS, Calibrated
from rarity_core.inference.models.risk_mapping import Platt
from rarity_core.inference.shared_rows import case_count
from rarity_core.messages import counted
from rarity_core.report.prose.citations import cite
from rarity_core.results.evaluation import Evaluation


def _mapping_sentence(fitted: Calibrated, result: Evaluation) -> str:
    table = result.analysis.data.table
    source = table.title(fitted.source)
    if isinstance(fitted.mapping, Platt):
        scale = f"the log-odds of {source}" if fitted.mapping.on_log_odds else f"{source} on its own scale"
        method = f"Platt's method{cite('Platt 1999')}, applied to {scale}"
    else:
        method = f"isotonic regression on {source}{cite('Zadrozny and Elkan 2002')}, with straight lines between levels"
    weighted = " with their weights" if fitted.rows.weights is not None else ""
    rows = counted(case_count(fitted.rows), "case")
    sentence = f"{table.title(fitted.name)} is the risk from {method}, fitted to {rows}{weighted}."
    if math.inf in abs(fitted.rows.values):
        sentence += " A value that ranks but has no size was put one average step beyond the others."
    return sentence


def calibrated_text(result: Evaluation) -> str:
    mappings = result.request.mappings
    if not mappings:
        return ""
    whole = ", which kept each group whole" if result.analysis.roles.group else ""
    refitted = "The model and the mapping were" if any(each.model for each in mappings) else "The mapping was"
    sentences = [
        *(_mapping_sentence(each, result) for each in mappings),
        f"These risks were judged by cross-fitting in {FOLDS} random folds{whole}. {refitted} fitted without each "
        f"fold in turn, and the Brier score{cite('Brier 1950')}, log loss, calibration and net benefit come from the "
        "risks in the fold that was left out. The change in a loss has a paired t interval.",
        "The corrected AUC is that of the score itself, plus the mapping's mean change to it within a fold.",
    ]
    return " ".join(sentences)
