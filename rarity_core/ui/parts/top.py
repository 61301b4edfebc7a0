"""The first line of a tab: its answer, with the one choice that it depends on beside it."""

from collections.abc import Iterable

import streamlit as st

from rarity_core.messages import Conclusion
from rarity_core.ui.parts import text
from rarity_core.ui.parts.live_chart import at_threshold


class Top:
    """The choice is made first, in `with top.side:`, and the answer still stands before it."""

    def __init__(self, name: str) -> None:
        with st.container(horizontal=True, vertical_alignment="center", key=f"top-{name}"):
            self._main = at_threshold(name)
            self.side = st.container(horizontal=True, vertical_alignment="bottom", width="content")

    def answer(self, answer: Conclusion, more: Iterable[str] = ()) -> None:
        with self._main:
            text.answer(answer.headline, answer.detail, more)
