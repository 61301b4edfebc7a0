"""A gate without code: limits on the test of another file, their verdict, and the command that repeats it."""

from functools import partial

import streamlit as st

from rarity_core.deployment.checking import verdict_on
from rarity_core.deployment.limits import Limit
from rarity_core.deployment.second_file import RULE_FILE, check_command
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metrics import METRICS
from rarity_core.frozen.file import rule_json
from rarity_core.frozen.rule import DecisionRule
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.overlap import NEW_ONLY
from rarity_core.report import tables
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace

_USUAL = {"queue": ("sensitivity", "ppv", "fpr")}
_OF_A_TEST = ("sensitivity", "specificity", "ppv")
_JUDGED_BY = {False: "The estimate", True: "Its whole interval"}


def _set_limit(opened: OpenProject, key: str, value: float | None) -> None:
    limits = {each.key: each for each in opened.project.checks.limits}
    if value is None:
        limits.pop(key, None)
    else:
        limits[key] = Constraint(key, METRICS[key].better == "higher", value)
    opened.set("checks.limits", tuple(limits.values()))


def _choose_limits(opened: OpenProject, test: Evaluation) -> None:
    values = {each.key: each.value for each in opened.project.checks.limits}
    added: list[str] = workspace().views.setdefault("more limits", [])
    keys = list(dict.fromkeys((*_USUAL.get(test.request.job, _OF_A_TEST), *added, *values)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for key in keys:
            side = "at least" if METRICS[key].better == "higher" else "at most"
            keywords = widgets.bound(f"limit-{key}-{opened.key}", values.get(key), partial(_set_limit, opened, key))
            label = f"{tables.title_of(key, test)}, {side}"
            st.number_input(label, value=None, step=0.01, format="%g", placeholder="No limit", width=200, **keywords)
        st.selectbox(
            "Another metric",
            [key for key in METRICS if key not in keys and key in test.scores[0].metrics],
            None,
            format_func=lambda key: tables.title_of(key, test),
            placeholder="Add one",
            width=200,
            **widgets.bound(f"another limit-{len(keys)}", None, added.append),
        )
        by_bound = widgets.editing(opened, "checks.by_bound")
        st.selectbox("What must meet them", list(_JUDGED_BY), format_func=_JUDGED_BY.__getitem__, width=200, **by_bound)


def show_limits(opened: OpenProject, rule: DecisionRule, test: Evaluation) -> None:
    _choose_limits(opened, test)
    project = opened.project
    checks = project.checks
    if not checks.limits:
        text.caption("Type the limits that the rule must meet in this file, such as 0.8. They stay for the next file.")
        return
    assert project.second_file
    limits = tuple(Limit(each.key, each.at_least, each.value) for each in checks.limits)
    by = "bound" if checks.by_bound else "estimate"
    verdict = verdict_on(rule, test, limits, by, digest=project.second_file.source.digest)
    text.verdict(verdict.passed, verdict.answer.headline, verdict.answer.detail)
    text.results(verdict.table(), text_columns=5, is_snug=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.code(check_command(rule, project, test), None, wrap_lines=True)
        widgets.download(f"Download {RULE_FILE}", RULE_FILE, lambda: rule_json(rule).encode())
    words = "This command repeats the check in a script or in CI, and exits with status 1 if it fails."
    if any(note.code == NEW_ONLY for note in test.notes):
        words += " It tests every row of the file, also those that were left out here."
    text.caption(words)
