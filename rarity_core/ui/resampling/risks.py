"""Whether the methods' risks are right, and the cure if they are not."""

import streamlit as st

from rarity_core import startup
from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.verdict import with_distorted_risks
from rarity_core.figures import comparison as figures
from rarity_core.methods.catalogue import RECALIBRATE
from rarity_core.project.fits.finished import Finished
from rarity_core.project.fits.recipe import comparison_recipe
from rarity_core.project.open_project import OpenProject
from rarity_core.report.comparison_tables import risk_table
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.resampling.classes import one_class
from rarity_core.ui.resampling.method_box import pick_curves, with_results


def _recalibrate(opened: OpenProject, keys: list[str]) -> None:
    chosen = opened.comparisons.method_keys(comparison_recipe(opened.project))
    opened.set("comparison.methods", tuple(dict.fromkeys((*chosen, *keys))))
    opened.comparisons.start(opened.project, startup.workers)


def _offer_the_cure(opened: OpenProject, comparison: FittedMethods) -> None:
    if comparison.protocol.dataset.classes is not None or not comparison.baseline:
        return
    in_need = with_distorted_risks(comparison) or [each for each in comparison.fitted if not each.is_probability]
    curable = [each for each in in_need if not (each.choice.knowledge or each.choice.method.wrapper)]
    known = {result.key for result in comparison.method_results}
    if opened.comparisons.running():
        known.update(opened.comparisons.method_keys(comparison_recipe(opened.project)))
    keys = [RECALIBRATE if each is comparison.baseline else f"{each.key}+{RECALIBRATE}" for each in curable]
    if new := [key for key in keys if key not in known]:
        st.button(
            f"Recalibrate {len(new)} of these models" if len(new) > 1 else "Recalibrate the model that needs it",
            type="primary",
            help="A sigmoid, fitted on rows that no sampler has touched, puts the risks right. The ranking stays.",
            on_click=widgets.attempt,
            args=(_recalibrate, opened, new),
        )


def _first_curves(comparison: FittedMethods, cured: list[str]) -> list[str]:
    """Every recalibrated model, and then as many of the others as have room, those that were recalibrated first."""
    before = [key.removesuffix(f"+{RECALIBRATE}") for key in cured]
    others = [result.key for result in comparison.rivals if result.is_probability]
    room = max(figures.MOST_CURVES - 1, len(cured) + 1)
    return list(dict.fromkeys((*cured, *before, *others)))[:room]


def show_risks(opened: OpenProject, found: Finished[FittedMethods] | None) -> None:
    whole = with_results(found)
    if not whole:
        return
    if not any(result.is_probability for result in whole.fitted):
        text.plain("This learner gives scores, not probabilities. Recalibration turns them into risks.")
        _offer_the_cure(opened, whole)
        return
    comparison = one_class(whole)
    protocol = comparison.protocol
    left, right = st.columns([6, 5], gap="medium")
    with right:
        text.plain(
            f"{protocol.prevalence:.1%} of the tested rows are positive. A model whose mean "
            "risk is far above that overstates risks, and its curve runs under the diagonal."
        )
        text.results(risk_table(comparison))
        _offer_the_cure(opened, whole)
        cured = [result.key for result in comparison.fitted if result.before_recalibration]
        # A choice that was made before a recalibration would hide its result, so it is not kept.
        curves = pick_curves(comparison, f"risk curves with {len(cured)} cured", _first_curves(comparison, cured))
    with left:
        widgets.chart(figures.calibration(comparison, curves), "calibration", "Observed against predicted risk")
