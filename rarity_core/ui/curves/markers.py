"""The Curves page's last tab: screening every marker, and combining some."""

import pandas as pd
import streamlit as st

from rarity_core.data.markers import MANY_MARKERS, columns_with_roles, numeric_columns
from rarity_core.data.terms import MOST_TERMS
from rarity_core.figures.screen import volcano
from rarity_core.messages import InputError, quoted
from rarity_core.project.description import Project
from rarity_core.project.edits import with_value
from rarity_core.project.open_project import OpenProject
from rarity_core.project.screening import is_screened, with_marker, with_panel, with_screen
from rarity_core.report.sections.screen import has_gaps, marker_caption, pick_sentences
from rarity_core.results.screened import screen_answer
from rarity_core.ui import shell
from rarity_core.ui.curves.combining import show_combining
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.session.browser_tab import workspace

TITLE = "Markers"
SCREEN = "Screen every marker"
COMBINE = "Combine markers"
BEFOREHAND = "Markers that were chosen beforehand"
_FEWEST = 10  # columns of numbers, for a screen to be offered
_PANEL_SIZE = 5
_HEIGHT = 385  # pixels, of the chart and the table


def _candidates(opened: OpenProject) -> list[str]:
    table = opened.file_table()
    taken = columns_with_roles(opened.project.columns)
    return opened.cache("numeric columns", (table, taken), lambda: numeric_columns(table, taken))


def _change(opened: OpenProject, project: Project) -> None:
    """It is tried on a copy first, so that a refusal changes nothing."""
    trial = opened.copy()
    trial.project = project
    trial.analysis()
    opened.project = project
    opened.cache = trial.cache


def _turn(opened: OpenProject, is_on: bool) -> None:
    _change(opened, with_screen(opened.project, opened.file_table(), is_on))


def _skip(opened: OpenProject, names: list[str]) -> None:
    _change(opened, with_value(opened.project, "screen.skip", tuple(names)))


def _skip_box(opened: OpenProject) -> None:
    skipped = list(opened.project.screen.skip)
    st.multiselect(
        "Chosen beforehand, and so not screened",
        list(dict.fromkeys((*skipped, *_candidates(opened)))),
        select_all=False,
        placeholder="None",
        help="Such as age, or a marker that the study was planned for. A model keeps these in every fold.",
        **widgets.bound(f"skip-{opened.key}", skipped, lambda new: _skip(opened, new)),
    )


def _offer_screen(opened: OpenProject) -> None:
    if opened.project.frozen_now:
        text.plain("These data test a frozen rule. To screen their markers, let the rule choose again first.")
        return
    text.answer(
        "Rank every column of numbers by its AUC.",
        "The best of many looks better than it is, so every later figure will allow for that.",
    )
    _skip_box(opened)
    st.button("Screen the markers", type="primary", on_click=widgets.attempt, args=(_turn, opened, True))


def _chosen_row(opened: OpenProject, frame: pd.DataFrame) -> str | None:
    """The marker that the user has just clicked."""
    number = st.column_config.NumberColumn
    percent = opened.project.decision.intervals.percent
    config = {
        "rank": number("Rank", width=50),
        "marker": st.column_config.TextColumn("Marker"),
        "direction": st.column_config.TextColumn("Direction", help="Whether positives have higher or lower values."),
        "auc": number("AUC", format="%.3f"),
        "low": number("From", format="%.3f", help=f"The {percent} interval of the AUC."),
        "high": number("To", format="%.3f"),
        "p": number("p", format="%.2g"),
        "q": number("q (FDR)", format="%.2g", help="The false-discovery rate."),
    }
    if has_gaps(opened.screen()):
        config |= {"positives": number("Positives", format="%.0f"), "negatives": number("Negatives", format="%.0f")}
    clicks = st.session_state.get("marker clicks", 0)  # a new table has no selection, so Back does not open it again
    event = st.dataframe(
        frame,
        hide_index=True,
        column_order=list(config),
        column_config=config,
        height=_HEIGHT,
        on_select="rerun",
        selection_mode=["single-row", "single-cell"],
        key=f"markers-{opened.key}-{clicks}",
    )
    rows = [*event["selection"]["rows"], *(row for row, _ in event["selection"]["cells"])]
    if not rows:
        return None
    st.session_state["marker clicks"] = clicks + 1
    return str(frame["marker"].iloc[rows[0]])


def _make_panel(opened: OpenProject, key: str) -> None:
    _change(opened, with_panel(opened.project, opened.screen(), st.session_state[key], opened.file_table()))


def _show_chosen_beforehand(opened: OpenProject) -> None:
    _skip_box(opened)
    st.button(
        "My scores were all chosen beforehand: drop the screen", on_click=widgets.attempt, args=(_turn, opened, False)
    )


def _show_screen(opened: OpenProject) -> None:
    if not is_screened(opened.project):
        _offer_screen(opened)
        return
    screen = opened.screen()
    intervals = opened.project.decision.intervals
    answer = screen_answer(screen, intervals)
    text.answer(answer.headline, "Click a row to open that marker.")
    frame = screen.table(intervals)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        widgets.chart(
            volcano(screen, intervals).update_layout(height=_HEIGHT), "screen", "Each marker's AUC and p-value"
        )
    with right:
        name = _chosen_row(opened, frame)
    if name:
        try:
            _change(opened, with_marker(opened.project, screen, name))
        except InputError as error:
            raise InputError(f"{quoted(name)} cannot be opened. {error}") from None
        shell.go_to("threshold")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"panel size-{opened.key}"
        most = min(MOST_TERMS, len(screen))
        st.number_input("Markers in a panel", 1, most, min(_PANEL_SIZE, most), key=key, width=160)
        st.button("Combine the best", type="primary", on_click=widgets.attempt, args=(_make_panel, opened, key))
        downloads.offer_csv("Every marker", "markers.csv", frame)
    for sentence in pick_sentences(opened.evaluation()):
        text.plain(sentence)
    text.caption(" ".join((marker_caption(screen), *(note.text for note in screen.markers.notes))))
    widgets.folded(BEFOREHAND, lambda: _show_chosen_beforehand(opened))


def show_markers(opened: OpenProject) -> None:
    count = len(_candidates(opened))
    is_on = opened.project.screen.is_on
    view = COMBINE
    if is_on or count >= _FEWEST:
        view = widgets.segments(
            "markers view", [SCREEN, COMBINE], SCREEN if is_on or count >= MANY_MARKERS else COMBINE
        )
    if view == SCREEN:
        _show_screen(opened)
    else:
        show_combining(opened)


def open_screen() -> None:
    workspace().views.update({"curves tab": TITLE, "markers view": SCREEN})
    shell.go_to("curves")
