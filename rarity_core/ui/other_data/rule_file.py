"""A rule that comes without its data, from a rule file or a saved project, on the table of the Data page."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from rarity_core.data.doubts.doubt import OpenDoubtsError
from rarity_core.data.orders import new_rating_doubt
from rarity_core.deployment.applying import FileChoices
from rarity_core.frozen.mapping import FileMapping, mapped
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Rated
from rarity_core.messages import listed, quoted
from rarity_core.project.other_data.next_file import open_rule_on
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.other_data import mapping
from rarity_core.ui.other_data.decisions import show_decisions
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.doubts import ask
from rarity_core.ui.session.workspace import Workspace


def match_table(space: Workspace, draft: Draft, names: Sequence[str]) -> tuple[FileMapping, list[str]]:
    """It returns what the user has said, and the names that still have no column."""
    key = f"renamed-{draft.source.digest}"
    headings = list(draft.own_table().frame.columns)
    pairs = tuple(pair for pair in space.views.get(key, ()) if pair[0] in names and pair[1] in headings)
    chosen = FileMapping(pairs, orders=draft.source.reading.order)

    def change(name: str, column: str | None) -> None:
        space.views[key] = mapping.renamed(space.views.get(key, ()), name, column)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        mapping.choose_columns(key, names, headings, chosen, change)
    return chosen, mapping.lacking(names, headings, chosen)


def show_rule_on_table(draft: Draft, rule: DecisionRule, chosen: FileMapping) -> None:
    """The table has every column that a decision needs."""
    headings = list(draft.own_table().frame.columns)
    here = mapped(rule, chosen, headings)
    source = draft.source
    table = draft.opened.file.table(replace(source, reading=here.read_options(headings, source.reading)))
    score = here.score
    if isinstance(score, Rated) and (doubt := new_rating_doubt(table, score.column, score.column)):
        ask([doubt], draft.give_answer)
        return
    known = tuple(pair for pair in chosen.columns if pair[0] in rule.columns)
    choices = FileChoices(source.reading, replace(chosen, columns=known), draft.opened.project.as_is)
    try:
        show_decisions(rule, source.name, draft.opened.file, choices, draft.opened.cache)
    except OpenDoubtsError as error:
        ask(error.doubts, draft.give_answer)


def _test(space: Workspace, rule: DecisionRule, chosen: FileMapping) -> None:
    draft = space.draft()
    opened = open_rule_on(rule, draft.source.name, draft.opened.file, chosen, draft.source.reading)
    space.rule = None
    space.begin(Draft(opened, has_rule=True))


def show_rule_file(space: Workspace, rule: DecisionRule) -> None:
    draft = space.draft()
    with st.container(horizontal=True, vertical_alignment="center"):
        text.subject(rule.text, f"was chosen on {quoted(rule.chosen_on.file)}.")
        st.button("Do not use this rule", on_click=setattr, args=(space, "rule", None))
    headings = list(draft.own_table().frame.columns)
    if draft.source.sample and mapping.lacking(rule.columns, headings, FileMapping()):
        text.answer("Now upload the rows to apply it to.", f"They need {listed(rule.columns)}, and no label.")
        return
    chosen, absent = match_table(space, draft, (*rule.columns, *rule.label_columns))
    if needed := [name for name in absent if name in rule.columns]:
        text.answer(f"The rule needs {listed(needed)}.", "Choose the column above, or upload another file.")
        return
    show_rule_on_table(draft, rule, chosen)
    if not absent:
        st.button("Test the rule on these labels", on_click=widgets.attempt, args=(_test, space, rule, chosen))
