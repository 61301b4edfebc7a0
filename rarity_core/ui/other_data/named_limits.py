"""Limits on the totals of many classes or labels, on one class, label or segment, and on gaps between segments."""

from functools import partial

import streamlit as st

from rarity_core.deployment.figures import OF_PARTS, parts_of, title_of, totals_of
from rarity_core.deployment.limits import EACH, GAP, Limit
from rarity_core.evaluation.parity import Parity
from rarity_core.project.open_project import OpenProject
from rarity_core.results.evaluation import Evaluation
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace

_GAPS = ("sensitivity", "fpr", "ppv", "flagged")


def _titles(test: Evaluation) -> dict[str, str]:
    """Of the figures on offer, by the names that `--at-least` takes."""
    noun, parts = parts_of(test)
    if test.classes or test.labels:
        titles = {key: title_of(key, test) for key in totals_of(test)}
    else:
        titles = {key + GAP: f"Gap in {Parity(key, 0).phrase}" for key in _GAPS}
    for name, who in ((EACH, f"each {noun}"), *((name, name) for name in parts)):
        titles |= {f"{key}:{name}": f"{title} of {who}" for key, title in OF_PARTS.items()}
    return titles


def _usual(test: Evaluation) -> list[str]:
    if not (test.classes or test.labels):
        return [f"sensitivity{GAP}", f"sensitivity:{EACH}"]
    abstains = bool(test.classes and test.classes.can_abstain)
    return ["macro_f1", "coverage" if abstains else "accuracy" if test.classes else "micro_f1", f"sensitivity:{EACH}"]


def _is_floor(name: str) -> bool:
    key = name.partition(":")[0]
    return not (key.endswith(GAP) or key == "cost")


def _set_limit(opened: OpenProject, name: str, value: float | None) -> None:
    limits = [each for each in opened.project.checks.named_limits if each[0] != name]
    if value is not None:
        Limit.named(name, _is_floor(name), value)  # checks the range
        limits.append((name, _is_floor(name), value))
    opened.set("checks.named_limits", tuple(limits))


def choose_named_limits(opened: OpenProject, test: Evaluation) -> None:
    """A limit that was set for another kind of study keeps its box, so that it can be cleared."""
    values = {name: value for name, _, value in opened.project.checks.named_limits}
    has_parts = bool(parts_of(test)[1])
    titles = _titles(test) if has_parts else {}
    added: list[str] = workspace().views.setdefault("more named limits", [])
    names = list(dict.fromkeys((*(name for name in (*_usual(test), *added) if name in titles), *values)))
    for name in names:
        keywords = widgets.bound(f"limit-{name}-{opened.key}", values.get(name), partial(_set_limit, opened, name))
        label = f"{text.label(titles.get(name, name))}, {'at least' if _is_floor(name) else 'at most'}"
        st.number_input(label, value=None, step=0.01, format="%g", placeholder="No limit", width=200, **keywords)
    if has_parts:
        st.selectbox(
            "Another figure" if test.classes or test.labels else "Another, by segment",
            [name for name in titles if name not in names],
            None,
            format_func=titles.__getitem__,
            placeholder="Add one",
            width=200,
            **widgets.bound(f"another named limit-{len(names)}", None, added.append),
        )
