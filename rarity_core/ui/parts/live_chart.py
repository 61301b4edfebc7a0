"""One large chart under the threshold's strip. A drag on either moves the project's threshold."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rarity_core.live import bundle
from rarity_core.live.payload import payload
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.session.browser_tab import workspace
from rarity_core.ui.threshold.panel import exchanged, receive, receive_early

CHOICES = "chart-choices"  # the key of a row of boxes, each 240 px wide, that stands beside the next chart's answer


def can_be_live(opened: OpenProject) -> bool:
    """Whether there is one threshold to drag. Other studies keep a still picture."""
    analysis = opened.analysis()
    return not analysis.classes and not analysis.roles.segment


def show_live_chart(
    opened: OpenProject,
    name: str,
    chart: dict[str, Any],
    figures: Sequence[str] | None = None,
    also_rows: Sequence[int] = (),
    most_rows: int | None = None,
    is_frozen: bool = False,
    has_box: bool = True,
) -> None:
    """Draws `live/assets/charts/<name>.js`, which gets `chart`.

    `figures` are the strip's metrics, if not the job's. `also_rows` and `most_rows` are as for `payload`. A chart
    that `is_frozen` has no strip, and nothing in it moves the threshold. Unless it `has_box`, the cut-off
    cannot be typed.
    """
    space = workspace()
    key = f"live-{name}-{opened.key}"
    decision = opened.project.decision
    data = payload(opened.analysis(), decision, moves_horizon=False, also_rows=also_rows, most_rows=most_rows)
    data |= exchanged(space, key) | {"chart": chart, "figures": figures, "is_frozen": is_frozen}
    data |= {"has_box": has_box, "lists_rows": False}
    component = st.components.v2.component(
        f"rarity_chart_{name}", js=bundle.framed(name), css=bundle.styles(), isolate_styles=False
    )
    with st.container(key=f"live-chart-{name}"):
        component(key=key, data=data, on_message_change=lambda: receive_early(space, opened, key))
    if receive(space, opened, key):  # the first message on a new connection comes without a callback
        st.rerun()


def at_threshold(name: str) -> DeltaGenerator:
    """A container for what holds at the current threshold only. It fades from a move until it is drawn again."""
    return st.container(key=f"at-threshold-{name}")
