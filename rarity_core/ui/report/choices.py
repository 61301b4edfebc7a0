"""The choices of what goes into a report."""

import streamlit as st

from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.project.description import CHECKLISTS
from rarity_core.project.large.refusals import report_parts
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.trying import has_test
from rarity_core.project.storage.held_data import can_hold_more
from rarity_core.ui.data.source import project_title
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.heading import all_columns_key, save_button
from rarity_core.ui.session.workspace import Workspace, has_comparison, has_scores
from rarity_core.ui.validate.subgroups import choose_columns, subgroup_columns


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


def _state_prespecified(opened: OpenProject) -> None:
    def state(is_prespecified: bool) -> None:
        opened.set_cutoff(Cutoff(None, "prespecified" if is_prespecified else "direct").at(opened.point().cut))

    keywords = widgets.bound(f"prespecified-{opened.key}", opened.point().origin == "prespecified", state)
    st.checkbox("This threshold was fixed before I saw these data", **keywords)


def _choose_subgroups(opened: OpenProject) -> None:
    columns = subgroup_columns(opened)
    chosen = opened.project.checks.subgroup
    is_wanted = opened.project.report.with_subgroups
    if is_wanted and chosen not in columns and chosen in opened.table().frame:
        columns.append(str(chosen))
    if not (columns or is_wanted):
        return

    def want(is_wanted: bool) -> None:
        opened.set("report.with_subgroups", is_wanted)
        if is_wanted and chosen not in columns:
            opened.set("checks.subgroup", columns[0])

    st.checkbox("Subgroups", **widgets.bound(f"with-subgroups-{opened.key}", is_wanted, want))
    if is_wanted and chosen in columns:
        choose_columns(opened, columns, str(chosen))


def _further_parts(opened: OpenProject) -> None:
    """Each is offered only where it applies, or while it is ticked."""
    project = opened.project
    test = "The result on the test rows" if project.rows.test_where else "The test on the second file"
    is_single = not opened.point().is_by_segment
    parts: tuple[tuple[str, str, bool], ...] = (
        ("with_second_file", test, has_test(opened)),
        (
            "with_stability",
            "Whether the cut-off will hold, by bootstrap",
            opened.point().origin == "rule" and is_single,
        ),
        ("with_guarantee", "A guaranteed sensitivity", is_single),
        ("with_zones", "Thresholds to rule out and rule in", is_single),
        ("with_head_to_head", "Two scores head to head", len(opened.roles().scores) > 1),
        ("with_cutoffs", "The table of every cut-off", is_single),
        ("with_sample_size", "The size of the next study", True),
    )
    is_of_classes = project.columns.decides_classes
    if opened.is_large:
        parts = tuple(part for part in parts if part[0] in report_parts(project))
    for setting, label, applies in parts[:1] if is_of_classes else parts:
        if applies or (getattr(project.report, setting) and setting != "with_second_file"):
            st.checkbox(label, **widgets.editing(opened, f"report.{setting}"))
    if not (is_of_classes or opened.is_large):
        _choose_subgroups(opened)
        text.caption("Their settings are on the Validate and Curves pages.")
    st.selectbox(
        "Checklist in the Word file",
        list(CHECKLISTS),
        format_func=CHECKLISTS.__getitem__,
        **widgets.editing(opened, "report.checklist"),
    )


def _threshold_choices(opened: OpenProject) -> None:
    if not opened.project.columns.decides_classes and opened.point().origin in ("direct", "prespecified"):
        _state_prespecified(opened)
    st.checkbox("Percentages", **widgets.editing(opened, "report.as_percent"))
    widgets.folded("Add more to the report", lambda: _further_parts(opened))


def choose_parts(opened: OpenProject) -> None:
    settings = opened.project.report
    has_both = has_scores(opened) and has_comparison(opened)
    if has_both or not (settings.with_threshold and settings.with_comparison):
        with st.container(horizontal=True):
            st.checkbox("The threshold", **widgets.editing(opened, "report.with_threshold"))
            st.checkbox("The resampling comparison", **widgets.editing(opened, "report.with_comparison"))
    if has_scores(opened) and settings.with_threshold and not opened.project.columns.label_scores:
        _threshold_choices(opened)


def show_saving(opened: OpenProject) -> None:
    if opened.is_large:
        return
    st.subheader("The project", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        place = st.container(width="content")
        without_data = st.checkbox("Leave the data out", **widgets.remembered("without data", False))
        if not without_data and can_hold_more(opened):
            st.checkbox("Keep unused columns too", **widgets.remembered(all_columns_key(opened), False))
        with place:
            held = save_button(opened, with_data=not without_data)
    text.caption(held)
