"""What a section holds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import pandas as pd

from rarity_core.messages import Conclusion, Note

if TYPE_CHECKING:
    import plotly.graph_objects as go

# What a reporting checklist asks for, and a section may give.
Topic = Literal[
    "accuracy",
    "calibration",
    "characteristics",
    "cross_table",
    "flow",
    "follow_up",
    "imbalance",
    "model",
    "net_benefit",
    "predictor_selection",
    "test",
    "updating",
    "variability",
]


@dataclass(frozen=True, eq=False)
class Drawing:
    """A section's own figure, with its whole caption. One that a user can choose is in `figure_kinds.KINDS` instead."""

    figure: "Callable[[], go.Figure]"
    caption: str


@dataclass(frozen=True)
class Wording:
    """A manuscript's words, where a page's would not do: results only, without advice. None keeps the page's."""

    title: str | None = None
    text: str | None = None
    caption: str | None = None
    table_titles: tuple[str, ...] | None = None
    for_authors: str = ""  # the advice, which goes to the notes at the end


@dataclass(frozen=True, eq=False)
class Section:
    """`figures` are keys of `figure_kinds.KINDS`, each drawn from the evaluation. Tables hold finished texts."""

    key: str
    title: str
    answer: Conclusion | None = None
    tables: tuple[pd.DataFrame, ...] = ()
    figures: tuple[str, ...] = ()
    caption: str = ""
    notes: tuple[Note, ...] = ()
    table_titles: tuple[str, ...] = ()  # for a manuscript, where a table must stand by itself
    drawings: tuple[Drawing, ...] = ()  # after the figures
    methods: tuple[str, ...] = ()  # its paragraphs of the Methods. A work in `cite` joins the references
    covers: tuple[Topic, ...] = ()  # the checklist points here for these
    paper: Wording = Wording()
    drawn_before: tuple[str, ...] = ()  # its figures that an earlier section has drawn

    def table_title(self, place: int) -> str:
        return self.table_titles[place] if place < len(self.table_titles) else self.title

    @property
    def shown_tables(self) -> tuple[pd.DataFrame, ...]:
        """Beside its figures. The diagram of the flow says all that its table does."""
        return () if "flow" in self.figures else self.tables

    @property
    def in_paper(self) -> "Section":
        """In a manuscript's words."""
        paper = self.paper
        return replace(
            self,
            title=paper.title or self.title,
            answer=self.answer if paper.text is None else Conclusion(paper.text),
            caption=self.caption if paper.caption is None else paper.caption,
            table_titles=paper.table_titles or self.table_titles,
        )
