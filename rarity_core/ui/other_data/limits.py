"""A gate without code: limits and margins on another file, their verdict, and the command that repeats it."""

from functools import partial

import streamlit as st

from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.deployment.rival import Margin
from rarity_core.deployment.second_file import RULE_FILE, acting_checks, check_command, limits_of, project_verdict
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.metrics import METRICS
from rarity_core.frozen.file import rule_json
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import quoted
from rarity_core.project.description import Checks
from rarity_core.project.doubts import give_answer
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.overlap import NEW_ONLY
from rarity_core.project.other_data.second_doubts import for_second
from rarity_core.report import tables
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.other_data.named_limits import choose_named_limits
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import ask
from rarity_core.ui.session.browser_tab import workspace

_USUAL = {"queue": ("sensitivity", "ppv", "fpr")}
_OF_A_TEST = ("sensitivity", "specificity", "ppv")
_WITH_MARGIN = ("auc", "sensitivity", "specificity")
_JUDGED_BY = {False: "The estimate", True: "Its whole interval"}


def _set_limit(opened: OpenProject, key: str, value: float | None) -> None:
    limits = {each.key: each for each in opened.project.checks.limits}
    if value is None:
        limits.pop(key, None)
    else:
        limits[key] = Constraint(key, METRICS[key].better == "higher", value)
    opened.set("checks.limits", tuple(limits.values()))


def _choose_metrics(opened: OpenProject, test: Evaluation) -> None:
    values = {each.key: each.value for each in opened.project.checks.limits}
    added: list[str] = workspace().views.setdefault("more limits", [])
    keys = list(dict.fromkeys((*_USUAL.get(test.request.job, _OF_A_TEST), *added, *values)))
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


def _choose_limits(opened: OpenProject, rule: DecisionRule, test: Evaluation) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if rule.decision.has_one_outcome:
            _choose_metrics(opened, test)
        choose_named_limits(opened, test)
        by_bound = widgets.editing(opened, "checks.by_bound")
        st.selectbox("What must meet them", list(_JUDGED_BY), format_func=_JUDGED_BY.__getitem__, width=200, **by_bound)


def _set_margin(opened: OpenProject, key: str, value: float | None) -> None:
    margins = dict(opened.project.checks.margins)
    if value is None:
        margins.pop(key, None)
    else:
        margins[key] = Margin.of(key, value).value
    opened.set("checks.margins", tuple(margins.items()))


def _other_scores(test: Evaluation) -> list[str]:
    table = test.analysis.data.table
    roles = test.analysis.roles
    taken = {test.scores[0].column, roles.label, *(getattr(roles, role) for role in OPTIONAL_ROLES)}
    return [name for name in table.frame.select_dtypes("number").columns if name not in taken]


def _choose_rival(opened: OpenProject, test: Evaluation) -> None:
    checks = opened.project.checks
    columns = list(dict.fromkeys(filter(None, (*_other_scores(test), checks.against))))
    if not columns:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "No worse than",
            columns,
            None,
            placeholder="Another score",
            width=200,
            help="A paired non-inferiority test. The other score is cut to raise as many alerts as the rule does.",
            **widgets.editing(opened, "checks.against"),
        )
        if not checks.against:
            return
        margins = dict(checks.margins)
        for key in _WITH_MARGIN:
            keywords = widgets.bound(f"margin-{key}-{opened.key}", margins.get(key), partial(_set_margin, opened, key))
            label = f"{tables.title_of(key, test)}, worse by at most"
            st.number_input(label, value=None, step=0.01, format="%g", placeholder="No margin", width=200, **keywords)
        st.checkbox("Its low values mean positive", **widgets.editing(opened, "checks.against_is_lower"))


def has_demands(checks: Checks, rule: DecisionRule) -> bool:
    checks = acting_checks(checks, rule)
    return bool(limits_of(checks) or (checks.against and checks.margins))


def show_limits(opened: OpenProject, rule: DecisionRule, test: Evaluation) -> None:
    _choose_limits(opened, rule, test)
    if rule.decision.has_one_outcome:
        _choose_rival(opened, test)
    project = opened.project
    if rule.decision.has_one_outcome and project.checks.against and not project.checks.margins:
        text.plain(f"Type by how much the rule may be worse than {quoted(project.checks.against)}, such as 0.02.")
        return
    if not has_demands(project.checks, rule):
        text.caption("Type the limits that the rule must meet in this file, such as 0.8. They stay for the next file.")
        return
    try:
        verdict = project_verdict(opened, rule, test)
    except OpenDoubtsError as error:
        table = test.analysis.data.table
        doubts = [for_second(doubt, table, project) if project.second_file else doubt for doubt in error.doubts]
        ask(doubts, partial(give_answer, opened))
        return
    text.verdict(verdict.passed, verdict.answer.headline, verdict.answer.detail)
    text.results(verdict.table(), text_columns=5, is_snug=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.code(check_command(rule, project, test), None, wrap_lines=True)
        widgets.download(f"Download {RULE_FILE}", RULE_FILE, lambda: rule_json(rule).encode())
    words = "This command repeats the check in a script or in CI, and exits with status 1 if it fails."
    if any(note.code == NEW_ONLY for note in test.notes):
        words += " It tests every row of the file, also those that were left out here."
    text.caption(words)
