"""What a section holds."""

from dataclasses import dataclass

import pandas as pd

from rarity_core.messages import Answer, Note


@dataclass(frozen=True, eq=False)
class Section:
    """`figures` are keys of `figures.curves.FIGURES`, each drawn from the evaluation. Tables hold finished texts."""

    key: str
    title: str
    answer: Answer | None = None
    tables: tuple[pd.DataFrame, ...] = ()
    figures: tuple[str, ...] = ()
    caption: str = ""
    notes: tuple[Note, ...] = ()
    table_titles: tuple[str, ...] = ()  # for a manuscript, where a table must stand by itself
