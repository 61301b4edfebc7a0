"""A Plotly figure redrawn for print by Matplotlib, which needs no browser."""

import html
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator, PercentFormatter

from rarity_core.figures.canvas import POINTS_AN_INCH, new_canvas, printable, saved, wrapped
from rarity_core.figures.legend import Entries, add_legend
from rarity_core.figures.marks import Pen, is_band, is_guide
from rarity_core.figures.theme import POINT, UNDER_AXIS, literal
from rarity_core.project.figure_style import FigureStyle

_WIDE_PLOT = 590  # the width in pixels that goes with the height of a plot that is not square
_SHARE_RANGE = (-0.02, 1.02)
_ROOM_FOR_FIFTHS = 17  # type sizes; a shorter axis has ticks only at its ends and its middle


def _plain(text: str | None) -> str:
    return printable(html.unescape((text or "").replace("<br>", " ")))


def words_of(figure: go.Figure) -> str:
    """Every text of the figure that can hold a user's words."""
    layout = figure.layout
    texts = [layout.xaxis.title.text, layout.yaxis.title.text, layout.legend.title.text, *(layout.xaxis.ticktext or ())]
    texts += layout.yaxis.ticktext or ()
    return "".join(map(_plain, (*texts, *(trace.name for trace in figure.data))))


def is_square(figure: go.Figure) -> bool:
    return bool(figure.layout.yaxis.scaleanchor)


def _set_axis(axes: Axes, name: str, given: Any, length: float, type_size: float, as_percent: bool) -> None:
    """`length` is the room for its title, in points."""
    axis = getattr(axes, f"{name}axis")
    axis.set_label_text(wrapped(_plain(given.title.text), length))
    if given.type == "log":
        getattr(axes, f"set_{name}scale")("log", nonpositive="mask")
        axis.set_major_formatter("{x:,.10g}")
    elif given.range == _SHARE_RANGE:
        axis.set_major_locator(MultipleLocator(0.2 if length > _ROOM_FOR_FIFTHS * type_size else 0.5))
        if as_percent:
            axis.set_major_formatter(PercentFormatter(1))
    if given.tickvals is not None:
        axis.set_ticks(given.tickvals, [_plain(text) for text in given.ticktext])
    if given.showticklabels is False:
        axis.set_ticks([])
    if given.range is not None:
        limits = np.power(10.0, given.range) if given.type == "log" else given.range
        axes.set(**{f"{name}lim": limits})
    if given.type != "log" and given.tickvals is None and max(map(abs, axis.get_view_interval())) >= 1000:
        axis.set_major_formatter("{x:,.0f}")


def slant_crowded_ticks(axes: Axes) -> None:
    boxes = [label.get_window_extent().padded(4) for label in axes.get_xticklabels() if label.get_text()]
    if any(left.overlaps(right) for left, right in pairwise(boxes)):
        for label in axes.get_xticklabels():
            label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")


def _is_listed(trace: Any) -> bool:
    """The legend is short. A caption explains the band, the points and the line of chance."""
    is_explained = is_band(trace) or trace.meta == POINT or trace.name == "Chance"
    return bool(trace.name) and trace.showlegend is not False and not is_explained


def _write_under_axis(axes: Axes, figure: go.Figure, type_size: float) -> None:
    """A table of numbers at risk, below the title of the axis."""
    for note in figure.layout.annotations:
        if (note.name or "").startswith(UNDER_AXIS):
            drop = type_size * (4.2 + 1.35 * int(note.name.removeprefix(UNDER_AXIS)))
            across, side = ("data", "center") if note.xref == "x" else ("axes fraction", "left")
            place = ((note.x, 0), (0, -drop), (across, "axes fraction"), "offset points")
            axes.annotate(_plain(note.text), *place, ha=side, va="top")


def draw_plot(
    axes: Axes, figure: go.Figure, room: tuple[float, float], style: FigureStyle, as_percent: bool
) -> tuple[Entries, list[Artist]]:
    """`room` is for the titles of the axes, in points. It returns the legend, and the marks that it should not hide."""
    layout = figure.layout
    pen = Pen(axes, style)
    traces = [
        each for each in figure.data if (style.band or not is_band(each)) and (style.points or each.meta != POINT)
    ]
    drawn = [(trace, pen.draw(trace)) for trace in traces]
    data: list[Artist] = [artist for trace, artist in drawn if not (is_guide(trace) or is_band(trace))]
    data += [bar for bars in axes.containers for bar in bars]
    for shape in layout.shapes:
        data.append(axes.axvline(shape.x0, color="black" if style.greyscale else shape.line.color, linewidth=1))

    _set_axis(axes, "x", layout.xaxis, room[0], style.type_size, as_percent)
    _set_axis(axes, "y", layout.yaxis, room[1], style.type_size, as_percent)
    _write_under_axis(axes, figure, style.type_size)
    axes.grid(color="#e8e8e8", linewidth=0.5)
    axes.spines[["top", "right"]].set_visible(False)

    listed = [pair for pair in drawn if _is_listed(pair[0]) and layout.showlegend is not False]
    listed.sort(key=lambda pair: pair[0].legendrank or 0)
    names = [_plain(trace.name) for trace, _ in listed]
    return Entries([artist for _, artist in listed], names, _plain(layout.legend.title.text)), data


def _draw(canvas: Figure, figure: go.Figure, style: FigureStyle, as_percent: bool) -> None:
    width = canvas.get_figwidth()
    height = 0.97 * width
    if not is_square(figure):
        height = min(width, max(width * figure.layout.height / _WIDE_PLOT, 20 * style.type_size / POINTS_AN_INCH))
    canvas.set_size_inches(width, height)
    canvas.set_layout_engine("constrained")
    axes = canvas.add_subplot(axisbelow=True, box_aspect=1 if is_square(figure) else None)
    margin = 4.5 * style.type_size
    room = (width * POINTS_AN_INCH - margin, height * POINTS_AN_INCH - margin)
    entries, data = draw_plot(axes, figure, room, style, as_percent)
    canvas.draw_without_rendering()
    slant_crowded_ticks(axes)
    canvas.draw_without_rendering()
    add_legend(canvas, axes, entries, data, style)


def reworded(figure: go.Figure, reword: Callable[[str], str]) -> go.Figure:
    """The same figure, with other words in its legend and the titles of its axes."""
    layout = figure.layout
    for title in (layout.xaxis.title, layout.yaxis.title, layout.legend.title):
        title.text = title.text and literal(reword(_plain(title.text)))
    for trace in figure.data:
        trace.name = trace.name and literal(reword(_plain(trace.name)))
        if trace.type == "scatter" and trace.mode == "text":  # a heading within the plot
            trace.text = [literal(reword(_plain(text))) for text in trace.text]
    return figure


def still(figure: go.Figure, style: FigureStyle, as_percent: bool = False) -> bytes:
    """The file, in the style's format and exactly as wide as the style says."""
    with new_canvas(style, words_of(figure)) as canvas:
        _draw(canvas, figure, style, as_percent)
        return saved(canvas, style)
