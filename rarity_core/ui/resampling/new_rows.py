"""Scoring a file of new, unlabelled rows with one method."""

from dataclasses import replace

import streamlit as st

from rarity_core import startup
from rarity_core.comparison import final
from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.method_result import MethodResult
from rarity_core.data.table import ReadOptions, folded
from rarity_core.evaluation.rules import threshold_text
from rarity_core.messages import counted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Source
from rarity_core.project.fits.finished import Finished
from rarity_core.project.open_project import OpenProject
from rarity_core.ui.parts import downloads, inbox, text, widgets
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


def _source(name: str, file: DataFile, trained: ReadOptions) -> Source:
    """With the training file's codes for missing values. A file that cannot be read is refused here."""
    reading = replace(trained, sheet=None, separator=None, encoding=None, header_row=None, missing_in=())
    columns = {folded(column) for column in file.table(Source(name, file.digest, reading)).frame.columns}
    missing_in = tuple((column, value) for column, value in trained.missing_in if folded(column) in columns)
    return Source(name, file.digest, replace(reading, missing_in=missing_in))


def show_new_rows(opened: OpenProject, found: Finished[FittedMethods], result: MethodResult) -> None:
    def take(name: str, content: bytes) -> None:
        file = DataFile(content)
        opened.new_rows = (_source(name, file, found.recipe.source.reading), file)

    protocol = result.protocol
    data = protocol.dataset
    text.plain(f"{result.name} is trained once more, on all {len(data.y):,} rows, and then scores each new row.")
    inbox.uploader(
        "A file with the same features. It needs no label.", "new-rows", lambda *got: widgets.attempt(take, *got)
    )
    if opened.new_rows is None:
        return
    source, file = opened.new_rows
    table = file.table(source)
    notes = final.new_row_notes(data, table)
    threshold = _threshold(opened, found, result)
    key = (data.digest, replace(protocol.plan, repeats=1), result.choice, source, threshold)
    job = opened.comparisons.side_job(
        "new rows", key, startup.workers, lambda: {0: final.scoring_call(protocol, result.choice, table, threshold)}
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
