"""One method: what it is, what it did to the data or learned from them, and a script that repeats it."""

import streamlit as st

from rarity_core.comparison.method_result import MethodResult
from rarity_core.comparison.results import Comparison
from rarity_core.project.comparisons import Finished
from rarity_core.project.open_project import OpenProject
from rarity_core.report.reference import FIDELITIES
from rarity_core.report.script import script_archive
from rarity_core.ui import text, widgets
from rarity_core.ui.resampling.learned import show_learned
from rarity_core.ui.resampling.results import pick_method, with_results
from rarity_core.ui.resampling.sampler import show_sampler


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
    sentences.append(f"Fidelity: {method.fidelity}. {FIDELITIES}")
    text.caption(" ".join(sentences))


def show_method(opened: OpenProject, found: Finished[Comparison] | None) -> None:
    comparison = with_results(found)
    if not comparison:
        return
    samplers_first = sorted(comparison.fitted, key=lambda result: not result.choice.method.resamples)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        result = pick_method(samplers_first, "Method", "explained")
    text.plain(_explanation(result))
    if result.choice.method.resamples:
        show_sampler(opened, result, row)
    show_learned(result, comparison.baseline, row)
    _source(result)
    hint = "A Python script with its data, which gives this method's results in scikit-learn."
    widgets.download("Script and its data (ZIP)", f"{result.key}.zip", lambda: script_archive(result), hint=hint)
