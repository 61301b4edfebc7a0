"""The report's main figure as it will be saved, beside its options."""

import base64
import io
from html import escape
from typing import Any

import streamlit as st
from PIL import Image

from rarity_core.figures.canvas import MM_AN_INCH
from rarity_core.figures.fonts import fonts_for
from rarity_core.messages import InputError, Note, quoted
from rarity_core.project.description import MAX_FURTHER_PANELS
from rarity_core.project.figure_style import FORMATS, LEGENDS, TYPE_SIZES, WIDTHS
from rarity_core.project.open_project import OpenProject
from rarity_core.report.contents import Report
from rarity_core.report.figure_kinds import FLOWS, KINDS, available_kinds, curve_columns, panel_kinds
from rarity_core.report.pictures import Picture
from rarity_core.ui.parts import text, widgets

_PREVIEW_PIXELS = 1_000
_RESOLUTIONS = (300, 600, 1200)
_WITH_A_BAND = ("roc", "test_roc")
_WITH_POINTS = ("roc", "test_roc", "log_roc", "precision_recall", "hull", "gain", "lift", "saving")


def _styling(opened: OpenProject, field: str) -> dict[str, Any]:
    return widgets.editing(opened, f"report.style.{field}")


def _choose_curves(opened: OpenProject, picture: Picture) -> None:
    possible = curve_columns(picture.result, picture.kind)
    if len(possible) == 1:
        return

    def show(columns: list[str]) -> None:
        if not columns:
            raise InputError("A figure needs at least one curve.")
        others = [column for column in opened.project.report.style.hidden if column not in possible]
        opened.set("report.style.hidden", (*others, *(column for column in possible if column not in columns)))

    names = {score.column: score.name for score in picture.result.scores}
    keywords = widgets.bound(f"curves-{opened.key}-{possible}", picture.columns, show)
    st.multiselect("Curves", possible, format_func=names.__getitem__, **keywords)


def _type_label(opened: OpenProject, picture: Picture, column: str, number: int) -> None:
    def label(new: str) -> None:
        labels = dict(opened.project.report.style.labels) | {column: new.strip()}
        opened.set("report.style.labels", tuple(pair for pair in labels.items() if pair[1]))

    keywords = widgets.bound(f"label-{opened.key}-{column}", dict(picture.style.labels).get(column, ""), label)
    name = f"Label of curve {number}" if len(picture.columns) > 1 else "Label of the score"
    st.text_input(name, placeholder=picture.result.scores[column].name, **keywords)


def _more_options(opened: OpenProject, picture: Picture) -> None:
    is_of_classes = picture.result.classes is not None
    for number, column in enumerate([] if is_of_classes else picture.columns, 1):
        _type_label(opened, picture, column, number)
    if picture.kind not in FLOWS:
        st.text_input("Title of the horizontal axis", placeholder="The usual one", **_styling(opened, "x_label"))
        st.text_input("Title of the vertical axis", placeholder="The usual one", **_styling(opened, "y_label"))
        st.selectbox("Legend", list(LEGENDS), format_func=LEGENDS.__getitem__, **_styling(opened, "legend"))
    if picture.kind in _WITH_A_BAND and not is_of_classes:
        st.checkbox("Confidence band of the first curve", **_styling(opened, "band"))
    if picture.kind in _WITH_POINTS and not is_of_classes:
        st.checkbox("Mark each threshold", **_styling(opened, "points"))
    resolutions = sorted({*_RESOLUTIONS, picture.style.dpi})
    st.selectbox("Resolution of a PNG or TIFF", resolutions, format_func="{} dpi".format, **_styling(opened, "dpi"))


def _choose_panels(opened: OpenProject, report: Report) -> None:
    assert report.evaluation
    possible = panel_kinds(report.evaluation, report.figure)
    if not possible:
        return

    def choose(kinds: list[str]) -> None:
        opened.set("report", opened.project.report.with_panels(tuple(kinds)))

    st.multiselect(
        "Further panels",
        possible,
        format_func=lambda kind: KINDS[kind].name,
        max_selections=MAX_FURTHER_PANELS,
        placeholder="None",
        **widgets.bound(f"panels-{opened.key}-{possible}", report.panels, choose),
    )


def _size_and_parts(opened: OpenProject, report: Report) -> None:
    left, right = st.columns(2)
    left.number_input("Width, mm", *WIDTHS, step=5.0, format="%g", **_styling(opened, "width"))
    right.number_input("Type size, pt", *TYPE_SIZES, step=1.0, format="%g", **_styling(opened, "type_size"))
    st.checkbox("Greyscale", **_styling(opened, "greyscale"))
    _choose_curves(opened, report.picture())
    _choose_panels(opened, report)


def _options(opened: OpenProject, report: Report) -> None:
    picture = report.picture()

    def choose(kind: str) -> None:
        opened.set("report", opened.project.report.with_figure(kind))

    keywords = widgets.bound(f"figure-{opened.key}", picture.kind, choose)
    st.selectbox("Figure", available_kinds(picture.result), format_func=lambda kind: KINDS[kind].name, **keywords)
    left, right = st.columns(2, vertical_alignment="bottom")
    left.selectbox("Format", FORMATS, format_func=str.upper, **_styling(opened, "format"))
    with right:
        widgets.download("Save figure", f"{picture.kind}.{picture.style.format}", report.main_picture().file)
    widgets.folded("Size, curves and panels", lambda: _size_and_parts(opened, report))
    widgets.folded("Labels and more", lambda: _more_options(opened, picture))


def _preview(opened: OpenProject, report: Report) -> None:
    """The saved file's own drawing, at a resolution for the screen."""
    assert report.evaluation
    picture = report.main_picture()
    style = picture.style
    dpi = max(150, round(_PREVIEW_PIXELS / style.width * MM_AN_INCH))
    key = (opened.project, report.evaluation.analysis)
    content, caption, words = opened.cache(
        "preview", key, lambda: (picture.file("png", dpi), picture.caption, picture.words), keep=4
    )
    height = Image.open(io.BytesIO(content)).height / dpi * MM_AN_INCH
    source = f"data:image/png;base64,{base64.b64encode(content).decode()}"
    st.html(f'<img class="print-preview" src="{source}" alt="{escape(caption)}">')
    resolution = f", {style.dpi} dpi" if style.format in ("png", "tiff") else ""
    text.caption(f"{style.width:g} × {height:.0f} mm{resolution}. {caption}")
    if missing := fonts_for(words).missing:
        note = (
            f"No font on the server has the letters {quoted(missing)}, so the figure shows boxes for them. "
            "Take the SVG, give the curves other labels, or install a font that has them."
        )
        text.notes([Note("missing_letters", note)])


def show_figure(opened: OpenProject, report: Report) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with right:
        _options(opened, report)
    with left:
        try:
            _preview(opened, report)
        except InputError as error:
            text.error(str(error))
