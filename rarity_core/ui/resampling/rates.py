"""The survey's study of oversampling rates, on the user's data."""

import pandas as pd
import streamlit as st

from rarity_core import startup
from rarity_core.comparison.rate_study import LEVELS, RATES, SAMPLERS, slow_rate_notes
from rarity_core.evaluation.metric import number_text
from rarity_core.figures.comparison import rate_curves
from rarity_core.methods.catalogue import METHODS
from rarity_core.methods.learners import LEARNERS, installed_learners
from rarity_core.parallel.pool import PoolJob
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.resampling.progress import watch


def _controls(opened: OpenProject) -> None:
    comparisons = opened.comparisons
    sampler = comparisons.method_keys(comparisons.rate_recipe(opened.project))[0]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keywords = widgets.bound(f"rated-{opened.key}", sampler, lambda new: opened.set("rate_study.sampler", new))
        st.selectbox("Oversampler", SAMPLERS, format_func=lambda key: METHODS[key].name, width=220, **keywords)
        keywords = widgets.editing(opened, "rate_study.learner")
        st.selectbox(
            "With the learner",
            installed_learners(opened.project.rate_study.learner),
            format_func=lambda key: LEARNERS[key].name,
            width=220,
            **keywords,
        )
        is_pressed = st.button("Run the study")
    if is_pressed:
        comparisons.start_rate_study(opened.project, startup.workers)


def show_rate_study(opened: OpenProject) -> None:
    comparisons = opened.comparisons
    left, right = st.columns([6, 5], gap="medium")
    with right:
        _controls(opened)
        asked = comparisons.rate_recipe(opened.project)
        job = comparisons.job("rate study")
        is_running = job is not None and not job.done
        study = comparisons.rate_study(opened.project)
        if study is None or study.recipe != asked:
            text.notes(slow_rate_notes(comparisons.protocol(asked)))
        if study is None:
            with left:
                text.plain(
                    f"How much oversampling is enough? The rare class grows by {', '.join(map(str, RATES))}%, each "
                    f"over {LEVELS} levels of random undersampling. Each pair trains one classifier, which is one "
                    "point in ROC space, and one rate's points join into one curve. This is the protocol of Table 4 "
                    "in Konur's survey."
                )
            return
        protocol = comparisons.protocol(study.recipe)
        if isinstance(job, PoolJob) and is_running:
            watch(job, "rates", "Rate study", lambda: len(job.results) // len(protocol.tests))
        if study.recipe != asked:
            sampler = METHODS[comparisons.method_keys(study.recipe)[0]].name
            text.caption(f"This is the earlier study, of {sampler} with {protocol.learner_text}.")
        found = study.result
        text.notes(found.notes)
        if found.table.empty:
            return
        columns = {"Oversampling": found.table.rate.map("{}%".format)}
        columns |= {
            f"{part.capitalize()} AUC": found.table[f"{part}_auc"].map(number_text) for part in ("training", "test")
        }
        text.results(pd.DataFrame(columns))
        text.caption(
            f"Areas under the joined points, which are means over {protocol.text}. Training figures are on the real "
            "training rows, without synthetic ones."
        )
        downloads.offer_csv("Points", "rate_study.csv", found.points)
    with left:
        parts = ["Test", "Training"]
        keywords = widgets.remembered("rate rows", "Test", parts)
        part = st.segmented_control("Rows", parts, required=True, label_visibility="collapsed", **keywords) or "Test"
        widgets.chart(rate_curves(found, part.lower()).update_layout(height=360), "rates", "A ROC curve for each rate")
