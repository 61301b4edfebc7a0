"""The rows of a file with their decisions, and whether they have drifted."""

from pathlib import PurePath

import streamlit as st

from rarity_core.cache import Cache
from rarity_core.deployment.applying import Applying, FileChoices
from rarity_core.deployment.decisions import Decisions
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import Note
from rarity_core.project.data_file import DataFile
from rarity_core.ui.parts import downloads, text

_FORMATS = {".xlsx": "XLSX", ".parquet": "Parquet"}  # any other file comes back as CSV


def show_decisions(
    rule: DecisionRule, name: str, file: DataFile, choices: FileChoices, cache: Cache, is_answer: bool = True
) -> None:
    """`is_answer` is False below a test, which is then the page's answer."""

    def applying() -> Applying:
        return Applying(rule, file.content, name, choices)

    def decide() -> Decisions:
        run = applying()
        for _ in run.added():
            pass
        return run.result

    result = cache("decisions", (rule, file.digest, choices), decide)
    answer = result.answer
    has_drifted = result.drift.drifted
    if is_answer:
        text.answer(answer.headline, "" if has_drifted else answer.detail)
    if has_drifted:
        text.notes([Note("drift", answer.detail)])
    if is_answer:
        text.notes(result.notes, most=2)

    path = PurePath(name)
    suffix = path.suffix.lower() if path.suffix.lower() in _FORMATS else ".csv"
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.offer_pieces(
            f"Rows with decisions ({_FORMATS.get(suffix, 'CSV')})",
            f"{path.stem}-decisions{suffix}",
            len(file.content),
            lambda: applying().content(suffix),
            primary=is_answer,
        )
        if is_answer:
            text.caption(f"Your cells are unchanged. {result.legend}")
        else:
            text.caption(answer.headline if has_drifted else answer.text)
