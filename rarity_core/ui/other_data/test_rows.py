"""Testing on rows of this file that are held out."""

from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from rarity_core.data.conditions import Condition
from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.evaluation.classes.choice import OBJECTIVES
from rarity_core.project.doubts import give_answer
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.second_doubts import without_answers_on_test
from rarity_core.project.other_data.trying import with_its_test
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.other_data.tested import is_unfrozen, show_tested
from rarity_core.ui.parts import text
from rarity_core.ui.parts.conditions import edit_conditions
from rarity_core.ui.parts.doubts import ask

_CLASS_RULE = "balanced_accuracy"


def _hold_out(opened: OpenProject, conditions: tuple[Condition, ...]) -> None:
    """It is tried on a copy first, so that a condition that cannot work changes nothing."""
    trial = opened.copy()
    trial.set("rows.test_where", conditions)
    trial.project = without_answers_on_test(trial.project)
    if conditions:
        with suppress(OpenDoubtsError):  # they are asked in place of the result
            with_its_test(trial, trial.evaluation_of_first())
    opened.project = trial.project
    opened.cache = trial.cache


def _choose_again(opened: OpenProject, result: Evaluation) -> None:
    if result.classes:
        choice = opened.project.decision.classes
        opened.set("decision.classes", choice.with_objective(_CLASS_RULE))
        return
    for ranking, score in result.ranked:
        if score.column in result.seen_by:
            opened.set("decision", opened.project.decision.with_cutoff(ranking, None))
    opened.set("decision.test_seen", False)


def show_test_rows(opened: OpenProject, line: DeltaGenerator) -> None:
    """Once rows are held out, their conditions stand in `line`."""
    conditions = opened.project.rows.test_where
    if not conditions:
        text.plain(
            "Hold out another centre, or the cases after a date. A rule then picks its threshold, and every model is "
            "fitted, on the other rows alone. A threshold that you set by hand stays where it is."
        )
    with line if conditions else st.container():
        change = partial(_hold_out, opened)
        edit_conditions(f"test-{opened.key}", opened.all_rows(), conditions, change, "Hold out", opened.roles())
    if not conditions:
        return
    try:
        result = with_its_test(opened, opened.whole_evaluation())
    except OpenDoubtsError as error:
        ask(error.doubts, partial(give_answer, opened))
        return
    if result.seen_by and not is_unfrozen(opened, result):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Choose again on the other rows", on_click=_choose_again, args=(opened, result))
            aim = OBJECTIVES[_CLASS_RULE] if result.classes else result.request.rule.text
            text.caption(f"The rule then looks for {aim}.")
    show_tested(opened, result)
