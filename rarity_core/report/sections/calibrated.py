"""A score that was turned into a risk: its mapping, and its losses before and after."""

import pandas as pd

from rarity_core.inference.models.calibrated import FOLDS
from rarity_core.messages import counted
from rarity_core.report.sections.section import Section
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.mappings import Judged, MappingResult, loss_text


def _loss_table(judged: Judged, heading: str) -> pd.DataFrame:
    parts = {"One risk for everyone": judged.constant, "Before": judged.before, "After": judged.after}
    parts["Change from before" if judged.before else "Change from one risk"] = judged.change
    rows = [(name, loss_text(part["brier"]), loss_text(part["log_loss"])) for name, part in parts.items() if part]
    return pd.DataFrame(rows, columns=[heading, "Brier score", "Log loss"])


def calibrated_section(result: Evaluation, found: MappingResult) -> Section:
    judged = {"Cross-fitted": found.cross_fitted}
    if found.test:
        judged = {result.side_names[0]: found.test, **judged}
    sentences = [
        found.description,
        f"Each cross-fitted risk comes from a fit without that case's fold, one of {FOLDS}. "
        f"Intervals are at {result.request.intervals.percent}, and risks are for the prevalence in these data.",
    ]
    if wrong := [
        f"{counted(each.certain_and_wrong, 'case')} ({name.lower()})"
        for name, each in judged.items()
        if each.certain_and_wrong
    ]:
        sentences.append(
            f"The log loss is infinite, since a risk of exactly 0 or 1 was wrong in {' and '.join(wrong)}."
        )
    return Section(
        "calibrated",
        f"{found.score} as a risk",
        found.conclusion,
        tuple(_loss_table(each, name) for name, each in judged.items()),
        ("calibration",),
        " ".join(sentences),
        table_titles=tuple(f"The losses of {found.name}: {name.lower()}" for name in judged),
        covers=("calibration", "updating"),
    )
