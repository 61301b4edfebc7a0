"""The fold that holds all that most tables do not need."""

from collections.abc import Callable

import streamlit as st

from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.messages import InputError
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.filters import choose_filters
from rarity_core.ui.data.labels_elsewhere import offer_layouts
from rarity_core.ui.data.many_labels import change_pairs, choose_label_roles, may_have_many_labels
from rarity_core.ui.data.names import choose_names
from rarity_core.ui.data.ratings import choose_orders
from rarity_core.ui.data.readers import choose_layout, may_have_readers
from rarity_core.ui.data.risk_model import choose_risk_model
from rarity_core.ui.data.roles import choose_roles
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.session.browser_tab import workspace

_ROLES = "More columns"
_FILTERS = "Filter rows"
_LABELS = "Many labels"


def open_roles(draft: Draft) -> None:
    views = workspace().views
    views[f"options-{draft.opened.key}"] = True
    views[f"option-{draft.opened.key}"] = _ROLES


def _parts(draft: Draft, is_for_scores: bool) -> dict[str, Callable[[Draft], None]]:
    source = draft.source
    if draft.columns.label_scores:
        return {
            _LABELS: change_pairs,
            _ROLES: choose_label_roles,
            _FILTERS: choose_filters,
            "Names and units": choose_names,
        }
    parts: dict[str, Callable[[Draft], None]] = {}
    if draft.table() is not None:
        if is_for_scores:
            parts[_ROLES] = choose_roles
        parts["Risk model"] = choose_risk_model
        parts[_FILTERS] = choose_filters
        if is_for_scores:
            parts["Names and units"] = choose_names
        if is_for_scores and may_have_many_labels(draft):
            parts[_LABELS] = change_pairs
        if is_for_scores and may_have_readers(draft):
            parts["Readers"] = choose_layout
    parts["Ratings in words"] = choose_orders
    if source.sample is None and not (source.join and source.classes):
        parts["Labels elsewhere"] = offer_layouts
    return parts


def show_options(draft: Draft, is_for_scores: bool) -> None:
    key = draft.opened.key
    has_roles = is_for_scores and any(getattr(draft.columns, role) for role in OPTIONAL_ROLES)
    if has_roles and not draft.source.classes:
        workspace().views.setdefault(f"options-{key}", True)
    topics = "risk models and filters"
    if is_for_scores:
        topics = f"groups, amounts, dates, follow-up, segments, {topics}"
    if draft.columns.label_scores:
        topics = "the labels, groups, weights and filters"
    fold = st.expander(f"More options: {topics}", **widgets.remembered(f"options-{key}", False))
    if not fold.open:
        return
    parts = _parts(draft, is_for_scores)
    names = list(parts)
    with fold:
        keywords = widgets.remembered(f"option-{key}", names[0], names)
        chosen = st.segmented_control("Options", names, required=True, label_visibility="collapsed", **keywords)
        try:
            parts[chosen or names[0]](draft)
        except InputError as error:
            text.error(str(error))
