"""Plotly's traces as Matplotlib's marks, in colour or in greys. It knows the marks that this package uses."""

import html
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.path import Path

from rarity_core.figures.theme import GUIDE_RANK, SYMBOLS
from rarity_core.palette import GUIDE, SERIES
from rarity_core.project.figure_style import FigureStyle

_MARKERS = dict(zip(SYMBOLS, "osD^vpPX", strict=True)) | {"star": "*"}
_DASHES = {"dot": ":", "dash": "--", "dashdot": "-."}
_STEPS = {"hv": "steps-post", "vh": "steps-pre"}
_LINE_STYLES = ("-", (0, (4, 1.6)), (0, (1, 1.3)), (0, (5, 1.4, 1, 1.4)), (0, (9, 2)), (0, (5, 1.3, 1, 1.3, 1, 1.3)))
_INKS = ("#000000", "#777777", "#444444", "#999999", "#222222")
_BARS = (("#404040", ""), ("#c8c8c8", ""), ("#ffffff", "/////"), ("#888888", ""))
_GREY_GUIDE = "#9a9a9a"
_MOST_SEPARATE_BARS = 200  # Matplotlib takes milliseconds over each


def is_guide(trace: Any) -> bool:
    return trace.legendrank == GUIDE_RANK


def is_band(trace: Any) -> bool:
    return trace.type == "scatter" and bool(trace.fill)


def _values(data: Any) -> Any:
    values = np.asarray(data)
    return values if values.dtype.kind == "U" else values.astype(float)


class ManyBars(PolyCollection):
    """Bars as one shape. `corners` has the four of each bar."""

    def __init__(self, x: Any, heights: Any, width: Any, bases: Any, **look: Any) -> None:
        super().__init__([], **look)
        left, right = x - width / 2, x + width / 2
        bottom = np.zeros(len(x)) + bases
        top = bottom + np.nan_to_num(heights)
        self.corners = np.array([(left, bottom), (right, bottom), (right, top), (left, top)]).transpose(2, 0, 1)
        outline = Path.make_compound_path_from_polys(self.corners)
        codes: Any = outline.codes
        self.set_verts_and_codes([np.asarray(outline.vertices)], [codes])
        self.sticky_edges.y.append(bottom.min())


class Pen:
    """Draws one trace after another. Without colour, line styles and symbols tell them apart."""

    def __init__(self, axes: Axes, style: FigureStyle) -> None:
        self.axes = axes
        self.is_grey = style.greyscale
        self.scale = style.type_size / 8
        self.curves = 0
        self.bars = 0
        self.grey_places: set[int] = set()
        self.inks: dict[str, str] = {}  # a point takes the ink of the curve that has its colour

    def draw(self, trace: Any) -> Artist:
        x = _values(trace.x)
        y = _values(trace.y)
        if trace.type == "bar":
            return self._bar(trace, x, y)
        if is_band(trace):
            colour = "#666666" if self.is_grey else trace.fillcolor
            return self.axes.fill(x, y, color=colour, alpha=trace.opacity, linewidth=0)[0]
        if "text" in trace.mode:
            for place, text in enumerate(trace.text):
                self.axes.annotate(html.unescape(text), (x[place], y[place]), (5, -10), textcoords="offset points")
        return self._line(trace, x, y)

    def _bar(self, trace: Any, x: Any, y: Any) -> Artist:
        look: dict[str, Any] = {"facecolor": trace.marker.color}
        if self.is_grey:
            grey, hatch = _BARS[self.bars % len(_BARS)]
            look = {"facecolor": grey, "hatch": hatch, "edgecolor": "black", "linewidth": 0.3}
        self.bars += 1
        if len(x) > _MOST_SEPARATE_BARS:
            bases = 0 if trace.base is None else _values(trace.base)
            bars = ManyBars(x, y, 0.8 if trace.width is None else _values(trace.width), bases, **look)
            self.axes.add_collection(bars)
            self.axes.autoscale_view()
            return bars
        return self.axes.bar(x, y, trace.width, bottom=trace.base, **look)[0]

    def _grey_place(self, colour: str) -> int:
        """A line's style follows its colour, so that a score keeps it in every figure."""
        place = SERIES.index(colour) if colour in SERIES else 0
        while place in self.grey_places:
            place += 1
        self.grey_places.add(place)
        return place

    def _colour_and_dashes(self, trace: Any) -> tuple[str, Any]:
        colour = trace.line.color or trace.marker.color
        dashes: Any = _DASHES.get(trace.line.dash, "-") if "lines" in trace.mode else ""
        if is_guide(trace):
            return (_GREY_GUIDE if self.is_grey else colour), dashes
        if dashes and trace.showlegend is not False:
            place = self.curves
            self.curves += 1
            if self.is_grey:
                place = self._grey_place(colour)
                self.inks[colour] = _INKS[place // len(_LINE_STYLES) % len(_INKS)]
                dashes = _LINE_STYLES[place % len(_LINE_STYLES)]
            elif not trace.line.dash:  # the colours repeat
                dashes = _LINE_STYLES[place // len(SERIES) % len(_LINE_STYLES)]
        if self.is_grey:
            colour = self.inks.get(colour, _GREY_GUIDE if colour == GUIDE else _INKS[0])
        return colour, dashes

    def _line(self, trace: Any, x: Any, y: Any) -> Artist:
        colour, dashes = self._colour_and_dashes(trace)
        symbol = trace.marker.symbol or "circle"
        return self.axes.plot(
            x,
            y,
            color=colour,
            alpha=trace.opacity,
            linestyle=dashes,
            linewidth=0.58 * self.scale * (trace.line.width or 2),
            drawstyle=_STEPS.get(trace.line.shape, "default"),
            marker=_MARKERS[symbol.removesuffix("-open")] if "markers" in trace.mode else "",
            markersize=0.42 * self.scale * np.max(trace.marker.size or 7),
            markerfacecolor="none" if symbol.endswith("-open") else colour,
            zorder=1.5 if is_guide(trace) else 2 if dashes else 3,
        )[0]
