"""The fold that holds what is not one column's role, and what most tables do not need."""

from collections.abc import Callable

import streamlit as st

from rarity_core.messages import InputError
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.filters import choose_filters
from rarity_core.ui.data.labels_elsewhere import offer_layouts
from rarity_core.ui.data.many_labels import add_pair, may_have_many_labels
from rarity_core.ui.data.names import choose_names
from rarity_core.ui.data.ratings import choose_orders
from rarity_core.ui.data.readers import choose_layout, may_have_readers
from rarity_core.ui.data.risk_model import choose_equation
from rarity_core.ui.parts import text, widgets


def _parts(draft: Draft, is_for_scores: bool) -> dict[str, Callable[[Draft], None]]:
    source = draft.source
    parts: dict[str, Callable[[Draft], None]] = {}
    if draft.table() is not None:
        parts["Filter rows"] = choose_filters
        if is_for_scores:
            parts["Names and units"] = choose_names
        if draft.columns.label_scores:
            return parts | {"Add a label": add_pair}
        parts["Risk equation"] = choose_equation
        if is_for_scores and may_have_many_labels(draft):
            parts["Many labels"] = add_pair
        if is_for_scores and may_have_readers(draft):
            parts["Readers"] = choose_layout
    parts["Ratings in words"] = choose_orders
    if source.sample is None and not (source.join and source.classes):
        parts["Labels elsewhere"] = offer_layouts
    return parts


def show_options(draft: Draft, is_for_scores: bool) -> None:
    key = draft.opened.key
    fold = st.expander("More options", **widgets.remembered(f"options-{key}", False))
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
