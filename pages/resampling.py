"""Did resampling help, or would moving the threshold have done the same?"""

import streamlit as st

from rarity_core import startup
from rarity_core.comparison.one_answer import answer_of
from rarity_core.ui import shell
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import require_answers
from rarity_core.ui.parts.heading import show_compared_heading
from rarity_core.ui.resampling.controls import run_or_warn, show_controls
from rarity_core.ui.resampling.method import show_method
from rarity_core.ui.resampling.opening import open_when_ready
from rarity_core.ui.resampling.progress import show_status
from rarity_core.ui.resampling.rates import show_rate_study
from rarity_core.ui.resampling.results import show_results
from rarity_core.ui.resampling.risks import show_risks
from rarity_core.ui.resampling.screening import show_search
from rarity_core.ui.session.browser_tab import workspace

shell.guard()
startup.workers.start()
space = workspace()
opened = space.compared()
require_answers(opened, for_training=True)
with st.container():
    show_compared_heading(opened, extra=lambda: show_controls(opened))
    run_or_warn(opened)
    open_when_ready(space, opened)
    found, is_running = show_status(opened)
    if found:
        if not is_running:
            search = opened.comparisons.search(opened.project)
            answer = answer_of(found.result, opened.project.judge, search.result if search else None)
            text.answer(answer.headline, answer.reason, answer.more)
        text.notes(found.result.main_notes, most=1)

widgets.tabs(
    "resampling",
    {
        "ROC space": lambda: show_results(space, opened, found),
        "Risks": lambda: show_risks(opened, found),
        "What the method did": lambda: show_method(opened, found, is_running),
        "What works on my data?": lambda: show_search(space, opened),
        "Rate study": lambda: show_rate_study(opened),
    },
)
