"""Watching background work without holding up the page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.screening.search import Search
from rarity_core.messages import counted
from rarity_core.parallel.pool import Failure, PoolJob
from rarity_core.project.fits.finished import Finished
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import text

_SECONDS_BETWEEN = 0.5


def _bar(job: PoolJob | Search, key: str, what: str) -> Callable[[], object]:
    """A bar with Cancel. It returns what brings the bar up to date."""
    with st.container(horizontal=True, vertical_alignment="center"):
        bar = st.container().empty()
        if st.button("Cancel", key=f"cancel-{key}"):
            job.cancel()

    def update() -> None:
        share, words = job.progress
        bar.progress(share, f"{what}: {words}" if what else words)

    update()
    return update


def watch(job: PoolJob | Search, key: str, what: str, milestone: Callable[[], object] = lambda: None) -> None:
    """For a job that was running when the page read its results.

    The page is drawn again at its end, and whenever `milestone` changes.
    """
    seen = milestone()

    @st.fragment(run_every=_SECONDS_BETWEEN)
    def bar() -> None:
        _bar(job, key, what)
        if job.done or milestone() != seen:
            st.rerun()

    bar()


def wait_for(job: PoolJob | Search, key: str, what: str) -> None:
    """Before a switch to another page. A late tick of the timer in `watch` would bring this page back, empty."""
    if job.done:
        return
    place = st.empty()
    with place:
        update = _bar(job, key, what)
    while not job.wait(_SECONDS_BETWEEN):
        update()
    place.empty()


def job_result(opened: OpenProject, kind: str, job: PoolJob, what: str) -> Any:
    """A one-call job's result, or None after showing why there is none."""
    if not job.wait(1.5):
        watch(job, kind, what)
    elif job.cancelled:
        st.button("Cancelled. Try again", on_click=opened.comparisons.forget_side_job, args=(kind,))
    elif isinstance(job.results[0], Failure):
        text.error(job.results[0].reason)
        st.button("Try again", key=f"again-{kind}", on_click=opened.comparisons.forget_side_job, args=(kind,))
    else:
        return job.results[0]
    return None


def _learner(found: Finished[FittedMethods]) -> str:
    return found.result.protocol.learner_text


def _so_far(running: Finished[FittedMethods]) -> str:
    protocol = running.result.protocol
    if not running.result.fitted:
        return "Comparing"
    return f"First results, from {counted(len(protocol.tests), 'fold')}. The verdict comes at the end. Comparing"


def show_status(opened: OpenProject) -> tuple[Finished[FittedMethods] | None, bool]:
    """Say what the results on the page are. It returns them, and whether they are those of a run that goes on."""
    comparisons = opened.comparisons
    job = comparisons.job("comparison")
    running = comparisons.running()
    if running and job:
        watch(job, "run", _so_far(running), comparisons.running_state)
        return running, True

    shown = comparisons.shown(opened.project)
    if shown is None:
        text.caption("The run was cancelled. Press Run to start again." if job else "Press Run to compare the methods.")
    elif job and job.cancelled and not shown.result.cancelled and not comparisons.is_current(opened.project, shown):
        text.caption(f"Cancelled. These are the earlier results, with the learner {_learner(shown)}.")
    elif not comparisons.is_current(opened.project, shown):
        text.caption(
            f"Your choices have changed. These are the earlier results, with the learner {_learner(shown)}. "
            "Press Run to update them; only what is new is fitted."
        )
    return shown, False
