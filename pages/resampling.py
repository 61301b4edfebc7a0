"""Did resampling help, or would moving the threshold have done the same?"""

from collections.abc import Callable

import streamlit as st

from rarity_core import startup
from rarity_core.comparison.verdict import verdict_of
from rarity_core.ui import shell, text, widgets
from rarity_core.ui.browser_tab import workspace
from rarity_core.ui.heading import show_compared_heading
from rarity_core.ui.resampling import results
from rarity_core.ui.resampling.controls import show_controls
from rarity_core.ui.resampling.learned import explainable, show_learned
from rarity_core.ui.resampling.progress import show_status
from rarity_core.ui.resampling.rates import show_rate_study
from rarity_core.ui.resampling.sampler import show_sampler
from rarity_core.ui.resampling.screening import WHAT_WORKS, search_button, show_screening

shell.guard()
startup.workers.start()
space = workspace()
opened = space.compared()
with st.container():
    show_compared_heading(opened, extra=lambda: search_button(space, opened))
with st.container():
    show_controls(opened)

views: dict[str, Callable[[], None]] = {WHAT_WORKS: lambda: show_screening(opened)}
with st.container():
    found, is_running = show_status(opened)
    if found and space.views.get("resampling") != WHAT_WORKS:  # which has an answer and notes of its own
        if not is_running:
            verdict = verdict_of(found.result)
            text.answer(verdict.headline, verdict.detail)
        text.notes(found.result.notes, most=3)
if found and found.result.fitted:
    shown = found
    comparison = found.result
    views = {
        "ROC space": lambda: results.show_space(space, opened, shown),
        "Resample or move the threshold?": lambda: results.show_key_question(comparison),
        "Table": lambda: results.show_table(comparison),
        "Calibration": lambda: results.show_calibration(comparison),
        "What the sampler did": lambda: show_sampler(opened, comparison),
        **({"What was learned": lambda: show_learned(comparison)} if explainable(comparison) else {}),
        "Rate study": lambda: show_rate_study(opened),
        **views,
        "Methods": lambda: results.show_methods(comparison),
        "Downloads": lambda: results.show_downloads(comparison),
    }
if len(views) > 1 or not is_running or space.views.get("resampling") == WHAT_WORKS:
    widgets.tabs("resampling", views)
