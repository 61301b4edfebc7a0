"""Typing a published equation, and telling which scores could be predicted risks."""

import streamlit as st

from rarity_core.evaluation.analysis import Analysis
from rarity_core.frozen.equations import EXAMPLE, equation_of
from rarity_core.messages import InputError
from rarity_core.project.edits import with_score, with_value
from rarity_core.project.risk_models import with_equation, without_equation
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace

_HELP = (
    "The log-odds, as the paper prints them, with your columns' names. `log` and `ln` are both the natural "
    "logarithm. You can also use `log10`, `sqrt`, `exp`, `min`, `max`, powers such as `(age - 60)^2`, and conditions "
    'such as `(sex == "male")` or `(age >= 65)`.'
)


def possible_risks(analysis: Analysis) -> list[str]:
    """The scores from the file whose values lie from 0 to 100."""
    found = []
    for scores in (ranking.scores for ranking in analysis.rankings):
        is_plain = not (scores.lower or scores.scale.formula or scores.scale.is_ordinal or scores.scale.is_held_out)
        if is_plain and scores.values.min() >= 0 and scores.values.max() <= 100:
            found.append(scores.column)
    return found


def _chosen_scores(draft: Draft) -> tuple[str, ...]:
    """Scores that were only proposed make way for a risk model, since they may be no more than its predictors."""
    scores = draft.columns.scores
    return scores if draft.base or scores != draft.unedited.columns.scores else ()


def _add(draft: Draft, key: str) -> None:
    views = workspace().views
    views[key] = st.session_state[key]
    opened = draft.opened
    try:
        equation = equation_of(views[key], opened.all_rows())
        project = with_value(opened.project, "columns.scores", _chosen_scores(draft))
        opened.project = with_score(with_equation(project, equation), equation.name)
    except InputError as error:
        views[f"{key}-error"] = str(error)
    else:
        views[key] = ""
        views["shows scores"] = True
        views.pop(f"{key}-error", None)


def _take_out(draft: Draft, name: str, key: str, typed: str) -> None:
    """Its text goes back into the box, so that a slip loses nothing."""
    draft.opened.project = without_equation(draft.opened.project, name)
    workspace().views[key] = typed
    draft.fill_in()


def choose_equation(draft: Draft) -> None:
    key = f"equation-{draft.opened.key}"
    st.text_area(
        "A published equation, for the log-odds",
        placeholder=EXAMPLE,
        height=68,
        help=_HELP,
        **widgets.remembered(key, ""),
    )
    if error := workspace().views.get(f"{key}-error"):
        text.error(error)
    st.button("Add the equation", on_click=_add, args=(draft, key))
    for place, equation in enumerate(draft.opened.project.equations):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.caption(f"Read as {equation.typed}")
            arguments = (draft, equation.name, key, equation.typed)
            st.button("Edit or remove", key=f"{key}-{place}", type="tertiary", on_click=_take_out, args=arguments)
