"""A table of features: how it is trained on, and in what way its class is rare."""

from dataclasses import replace

import streamlit as st

from rarity_core.comparison.inspection.profile import Profile, profile_of
from rarity_core.data.columns import is_date
from rarity_core.data.dataset import Dataset, dataset_of
from rarity_core.data.labels import classes_of
from rarity_core.data.rows import split
from rarity_core.messages import counted
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.parts import text, widgets
from rarity_core.ui.parts.dates import ask_date_order


def _choose_gap(draft: Draft, date: str) -> None:
    def change(gap: float | None) -> None:
        draft.set_features(replace(draft.features, gap=gap or None))

    st.number_input(
        "Gap before each test, in days" if is_date(draft.opened.file_table(), date) else "Gap before each test",
        0.0,
        value=None,
        step=1.0,
        format="%g",
        placeholder="None",
        help="Leave out the rows just before each test period, as when a label takes that long to be known.",
        width=260,
        **widgets.bound(f"gap-{draft.opened.key}", draft.features.gap, change),
    )


def choose_training(draft: Draft) -> None:
    """Two classes without a date have nothing to choose."""

    def set_all_classes(is_on: bool) -> None:
        draft.set_features(replace(draft.features, all_classes=is_on))

    if date := draft.features.date:
        _choose_gap(draft, date)
        ask_date_order(draft, date)
    classes = len(classes_of(draft.opened.file_table(), draft.columns.label).names)
    if classes > 2:
        hint = "Otherwise the positive class is set against the rest. Methods for two classes are then skipped."
        keywords = widgets.bound(f"all_classes-{draft.opened.key}", draft.features.all_classes, set_all_classes)
        st.toggle(f"Train on all {classes} classes", help=hint, **keywords)


def dataset(draft: Draft) -> Dataset:
    opened = draft.opened
    table = opened.file_table()
    roles = draft.features.roles(draft.columns.label, draft.columns.positive)
    rows = opened.project.rows
    return opened.cache("dataset", (draft.source, rows, roles), lambda: dataset_of(split(table, rows)[0], roles))


def profile(draft: Draft, dataset: Dataset) -> Profile:
    with st.spinner("Looking at the rare class…"):
        return draft.opened.cache("profile", dataset.digest, lambda: profile_of(dataset))


def _gaps_text(found: Profile) -> str:
    if not found.missing:
        return "No value is missing."
    columns = [f"{name} ({size:,})" for name, size in found.missing.items()]
    if len(columns) > 4:
        columns = [*columns[:4], "…"]
    return f"Gaps in {', '.join(columns)}; filled inside each fold."


def show_profile(found: Profile) -> None:
    shares = " · ".join(f"{size / found.examined:.0%} {kind}" for kind, size in found.neighbourhoods.items())
    grouped = ""
    if found.units < found.rare:
        grouped = f" With groups and copies counted once, there are {found.units:,}."
    sampled = f" From {found.examined:,} of the rare rows." if found.examined < found.rare else ""
    gaps = _gaps_text(found)
    conflicts = f" {counted(found.conflicts, 'row')} occur with both classes." if found.conflicts else ""
    cases = "\n".join(f"{counted(case.rows, 'row')}: {case.trait}." for case in found.rare_cases[:3])
    text.facts(
        (
            (
                f"Rare class: {found.rare_name}",
                f"{found.rare:,} against {found.common:,} (1 : {found.common / found.rare:,.1f})",
                " ".join(found.rarity) + grouped,
            ),
            (
                "Rare rows, by their neighbours",
                shares,
                f"Of a row's {found.neighbours} nearest, under half, at least half, or all differ in class.{sampled}",
            ),
            (
                "Rare cases inside the class",
                counted(len(found.rare_cases), "small cluster") if cases else "None found",
                cases or "Clustering finds no small, distinct group among the rare rows.",
            ),
            (
                "Gaps and duplicates",
                f"{sum(found.missing.values()):,} missing · {counted(found.duplicates, 'duplicate row')}",
                gaps + conflicts,
            ),
        )
    )
