"""One method: what it is, what it did to the data or learned from them, and a script that repeats it."""

from functools import partial

import streamlit as st

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.method_result import MethodResult
from rarity_core.project.fits.finished import Finished
from rarity_core.project.open_project import OpenProject
from rarity_core.reference.entries import FIDELITIES
from rarity_core.report.script import script_archive, script_data
from rarity_core.ui.other_data.model import show_scored_rows
from rarity_core.ui.other_data.second_file import show_file
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.resampling.learned import show_learned
from rarity_core.ui.resampling.method_box import pick_method, with_results
from rarity_core.ui.resampling.sampler import show_sampler

_INVITATION = "A file with the same features. It needs no label."


def _explanation(result: MethodResult) -> str:
    method = result.choice.method
    sentences = [method.explanation]
    if method.own_learner:
        sentences.append(f"It trains {method.own_learner}, not the chosen learner.")
    rows = result.trained_on
    sentences.append(
        f"In a fold it trained on {rows['positives']:,.0f} positives and {rows['negatives']:,.0f} negatives."
    )
    return " ".join(sentences)


def _source(result: MethodResult) -> None:
    method = result.choice.method
    sentences = []
    if method.citation:
        sentences.append(f"Source: {method.citation.rstrip('.')}.")
    if settings := ", ".join(f"{name} {value or '–'}" for name, value in result.choice.settings.items()):
        sentences.append(f"Settings: {settings}.")
    if method.choices:
        sentences.append(f"Chosen here: {method.choices}")
    sentences.append(f'This method is "{method.fidelity}". {FIDELITIES}')
    text.caption(" ".join(sentences))


def _take_away(opened: OpenProject, found: Finished[FittedMethods], result: MethodResult) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.offer_zip(
            "Script and its data", f"{result.key}.zip", script_data(result), partial(script_archive, result)
        )
        text.caption("The script repeats these results in Python, saves the model, and says what must be installed.")
    show_file(opened, _INVITATION, lambda table: show_scored_rows(opened, table, found, result))


def show_method(opened: OpenProject, found: Finished[FittedMethods] | None, is_running: bool) -> None:
    """During a run the box also offers the methods that are still to come, so that its choice does not change."""
    comparison = with_results(found)
    if not (found and comparison):
        return
    choices = [result.choice for result in comparison.fitted]
    if is_running:
        without_result = [result.choice for result in comparison.method_results if result.status != "ok"]
        choices = [choice for choice in opened.comparisons.choices(found.recipe) if choice not in without_result]
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        key = pick_method(sorted(choices, key=lambda choice: not choice.method.resamples), "Method", "explained")
    result = comparison.fitted_by_key.get(key)
    if result is None:
        text.plain("This method is still being fitted.")
        return
    text.plain(_explanation(result))
    widgets.folded("Score new rows, or take the model away", lambda: _take_away(opened, found, result))
    if result.choice.method.resamples:
        show_sampler(opened, result, row)
    show_learned(result, comparison.baseline, row)
    _source(result)
