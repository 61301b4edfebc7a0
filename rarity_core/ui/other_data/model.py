"""Scoring the other file with a compared method, which is trained once more on all the rows."""

from dataclasses import replace

import streamlit as st

from rarity_core import startup
from rarity_core.comparison import final
from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.method_result import MethodResult
from rarity_core.data.table import Table
from rarity_core.evaluation.rules import threshold_text
from rarity_core.messages import counted
from rarity_core.project.fits.finished import Finished
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.other_data import second_file
from rarity_core.ui.parts import downloads, text, widgets
from rarity_core.ui.resampling.progress import job_result

_PREVIEW_ROWS = 100


def _threshold(opened: OpenProject, found: Finished[FittedMethods], result: MethodResult) -> float | None:
    """None stands for the method's own."""
    chosen = opened.chosen_threshold(found.recipe, result)
    if chosen is None or result.protocol.dataset.classes is not None:
        return None
    options = {True: f"The one on the Threshold page, {threshold_text(chosen)}", False: "The method's own"}
    keywords = widgets.remembered("uses chosen threshold", True)
    is_chosen = st.radio("Threshold", list(options), format_func=options.__getitem__, horizontal=True, **keywords)
    return chosen if is_chosen else None


def show_scored_rows(opened: OpenProject, table: Table, found: Finished[FittedMethods], result: MethodResult) -> None:
    protocol = result.protocol
    data = protocol.dataset
    with st.container(horizontal=True, vertical_alignment="bottom"):
        second_file.match_columns(opened, table, data.features)
    second_file.require_columns(opened, table, data.features)
    text.plain(f"{result.name} is trained once more, on all {len(data.y):,} rows, and then scores each new row.")
    second = second_file.second_of(opened)
    features = final.new_features(data, table, second.mapping(opened.project.columns).heading)
    notes = [*table.notes, *final.new_row_notes(data, features)]
    threshold = _threshold(opened, found, result)
    key = (data.digest, replace(protocol.plan, repeats=1), result.choice, second, table.options, threshold)
    job = opened.comparisons.side_job(
        "new rows", key, startup.workers, lambda: {0: final.scoring_call(protocol, result.choice, features, threshold)}
    )
    if not (scored := job_result(opened, "new rows", job, "Training")):
        return
    used, columns = scored
    if used is None:
        text.answer(f"{table.name}: each of {counted(len(columns), 'row')} has its likeliest class.")
    else:
        flagged = columns["predicted"] == data.labels.positive
        rule = "≥" if flagged[columns["score"] == used].all() else ">"
        text.answer(
            f"{table.name}: the model predicts {data.roles.label} = {data.labels.positive} "
            f"for {flagged.sum():,} of {counted(len(columns), 'row')}.",
            f"It does so where score {rule} {threshold_text(used)}.",
        )
    text.notes(notes)
    frame = final.with_scores(table, columns)
    downloads.offer_csv("Scored rows", "scored.csv", frame, primary=True)
    added = list(frame.columns[len(table.frame.columns) :])
    text.table(frame[[*added, *table.frame.columns]].head(_PREVIEW_ROWS), numbered=True, height=260)
