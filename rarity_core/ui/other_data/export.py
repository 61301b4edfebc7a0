"""Taking the rule away: as SQL, as a sentence, as a file, and in Python."""

from functools import partial

import streamlit as st

from rarity_core.frozen.decisions import EachLabel
from rarity_core.frozen.export.sentence import rule_sentence
from rarity_core.frozen.export.sql import rule_sql
from rarity_core.frozen.file import rule_json
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError
from rarity_core.project.frozen_rules import frozen_rule
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import text, widgets

_PYTHON = 'from rarity_core import load_rule\n\n{} = load_rule("rule.json").predict(rows)'
_MOST_LINES = 9
_MOST_SHOWN = 50_000  # characters


def rule_in_view(opened: OpenProject) -> DecisionRule:
    return opened.cache("rule in view", (opened.analysis(), opened.project), lambda: frozen_rule(opened))


def _offer_text(name: str, content: str, language: str | None) -> None:
    is_long = content.count("\n") + len(content) // 80 > _MOST_LINES
    if len(content) > _MOST_SHOWN:  # a part of it could be copied for the whole
        text.plain(f"It has {len(content):,} characters, which is too many to show.")
    else:
        st.code(content.strip(), language, wrap_lines=True, height=240 if is_long else "content")
    widgets.download(f"Download {name}", name, content.encode, key=f"export-{name}")


def _sql(rule: DecisionRule) -> None:
    if isinstance(rule.decision, EachLabel):
        text.caption("A column for each label, for a SELECT. Each gives 1 or 0, and NULL for a row without its score.")
    elif rule.decision.answers:
        text.caption("One expression for a SELECT or a WHERE. It gives the class, and NULL for no decision.")
    else:
        text.caption("One expression for a SELECT or a WHERE. It gives 1 or 0, and NULL for a row without a score.")
    _offer_text("rule.sql", rule_sql(rule), "sql")


def _sentence(rule: DecisionRule) -> None:
    _offer_text("rule.txt", rule_sentence(rule), None)


def _file(rule: DecisionRule) -> None:
    text.caption('For "rarity apply" and "rarity check", or to upload on the Data page in place of a project.')
    _offer_text("rule.json", rule_json(rule), "json")


def _python(rule: DecisionRule) -> None:
    text.caption("A scikit-learn classifier. Give it a DataFrame of rows as they stand in your file.")
    st.code(_PYTHON.format("predicted" if rule.decision.answers else "flagged"), "python")
    widgets.download("Download rule.json", "rule.json", lambda: rule_json(rule).encode(), key="export-python")


def _show_export(opened: OpenProject) -> None:
    forms = {"SQL": _sql, "For a protocol": _sentence, "Rule file": _file, "Python": _python}
    try:
        rule = rule_in_view(opened)
        text.subject(rule.text)
        forms[widgets.segments("export as", list(forms))](rule)
    except InputError as error:
        text.error(str(error))


def offer_export(opened: OpenProject) -> None:
    widgets.popover("Export the rule", partial(_show_export, opened), width=640)
