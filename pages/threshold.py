"""Home: move a threshold and watch everything follow."""

import streamlit as st

from rarity_core.live.studies import study_view
from rarity_core.ui import shell
from rarity_core.ui.other_data.frozen import show_frozen_state
from rarity_core.ui.parts.doubts import require_answers
from rarity_core.ui.parts.heading import show_scored_heading
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.threshold.cell_rows import show_cell_rows
from rarity_core.ui.threshold.classes import show_classes
from rarity_core.ui.threshold.labels import show_labels
from rarity_core.ui.threshold.panel import expected_can_wait, find_expected, follow_address, show_panel
from rarity_core.ui.threshold.picked import show_pick
from rarity_core.ui.threshold.segments import show_segments
from rarity_core.ui.threshold.study import show_study
from rarity_core.ui.validate.holding import show_expectation

shell.guard()
space = workspace()
follow_address(space)
if space.views.pop("confirm first", False):
    shell.go_to("data")
opened = space.scored()
require_answers(opened)
with st.container():
    show_scored_heading(opened, of_all_labels=True)
    show_frozen_state(opened)
    show_pick(opened)
view = study_view(opened.analysis())
if opened.project.columns.label_scores:
    show_labels(space, opened)
elif view and opened.analysis().classes:
    show_classes(space, opened, view)
elif view and opened.analysis().roles.segment:
    show_segments(space, opened)
elif view:
    show_study(space, opened, view)
else:
    awaits_expected = expected_can_wait(opened)
    show_panel(space, opened, awaits_expected)
    if awaits_expected:
        find_expected(opened)
    show_expectation(opened)
    if cell := st.session_state.pop("cell", None):
        show_cell_rows(opened, cell)
    elif awaits_expected:
        st.rerun()
