"""The choices of what goes into a report."""

import streamlit as st

from rarity_core.inference.operating_point import Cutoff
from rarity_core.project.open_project import OpenProject
from rarity_core.ui import text, widgets
from rarity_core.ui.heading import save_button
from rarity_core.ui.source import project_title
from rarity_core.ui.workspace import Workspace, has_comparison, has_scores


def choose_project(space: Workspace) -> OpenProject:
    """The latest, unless the Threshold and Resampling pages show two and the visitor picks the other."""
    shown = [space.current(), space.latest(has_scores), space.latest(has_comparison)]
    has_own = any(each and each.has_own_data for each in shown)
    projects = {each.key: each for each in shown if each and (each.has_own_data or not has_own or each is shown[0])}
    if len(projects) == 1:
        return space.current()
    titles = {key: project_title(each) for key, each in projects.items()}
    keys = list(projects)
    key = st.selectbox(
        "Report on", keys, format_func=titles.__getitem__, **widgets.remembered("reported", keys[0], keys)
    )
    return projects[key]


def _threshold_choices(opened: OpenProject) -> None:
    point = opened.point()
    if point.origin == "rule":
        st.checkbox(
            "Add whether the cut-off will hold, by bootstrap", **widgets.editing(opened, "report.with_stability")
        )
    elif point.origin in ("direct", "prespecified"):

        def state(is_prespecified: bool) -> None:
            opened.set_cutoff(Cutoff(opened.point().threshold, "prespecified" if is_prespecified else "direct"))

        keywords = widgets.bound(f"prespecified-{opened.key}", point.origin == "prespecified", state)
        st.checkbox("This threshold was fixed before I saw these data", **keywords)
    if opened.project.second_file:
        st.checkbox("Add its test on the second file", **widgets.editing(opened, "report.with_second_file"))


def choose_parts(opened: OpenProject) -> None:
    settings = opened.project.report
    has_both = has_scores(opened) and has_comparison(opened)
    if has_both or not (settings.with_threshold and settings.with_comparison):
        with st.container(horizontal=True):
            st.checkbox("The threshold", **widgets.editing(opened, "report.with_threshold"))
            st.checkbox("The resampling comparison", **widgets.editing(opened, "report.with_comparison"))
    if has_scores(opened) and settings.with_threshold:
        _threshold_choices(opened)


def show_saving(opened: OpenProject) -> None:
    st.subheader("The project", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        place = st.container(width="content")
        without_data = st.checkbox("Leave the data out", **widgets.remembered("without data", False))
        with place:
            save_button(opened, with_data=not without_data)
    if without_data:
        text.caption(
            "It holds your choices and each comparison's held-out scores, and asks for the file when you open it."
        )
    else:
        text.caption("It holds your data, your choices and finished comparisons. Open it on the Data page.")
