"""A Plotly figure redrawn by Matplotlib, which needs no browser. It knows the marks that this package uses."""

import html
import io
import threading
import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
import plotly.graph_objects as go
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rarity_core.figures.fonts import fonts_for
from rarity_core.figures.theme import SYMBOLS

_MARKERS = dict(zip(SYMBOLS, "osD^vpPX", strict=True)) | {"star": "*"}
_DASHES = {"dot": ":", "dash": "--", "dashdot": "-."}
_STEPS = {"hv": "steps-post", "vh": "steps-pre"}
_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "rarity", "font.size": 9}
_STYLED = threading.Lock()  # Matplotlib's settings are global


def _values(data: Any) -> Any:
    values = np.asarray(data)
    return values if values.dtype.kind == "U" else values.astype(float)


def _draw(axes: Axes, trace: Any) -> Artist:
    x = _values(trace.x)
    y = _values(trace.y)
    marker = trace.marker
    if trace.type == "bar":
        return axes.bar(x, y, trace.width, color=marker.color, bottom=trace.base)[0]
    if trace.fill:
        return axes.fill(x, y, color=trace.fillcolor, alpha=trace.opacity, linewidth=0)[0]
    colour = trace.line.color or marker.color
    symbol = marker.symbol or "circle"
    if "text" in trace.mode:
        for place, text in enumerate(trace.text):
            axes.annotate(html.unescape(text), (x[place], y[place]), (5, -10), textcoords="offset points")
    return axes.plot(
        x,
        y,
        color=colour,
        alpha=trace.opacity,
        linestyle=_DASHES.get(trace.line.dash, "-") if "lines" in trace.mode else "",
        linewidth=0.7 * (trace.line.width or 2),
        drawstyle=_STEPS.get(trace.line.shape, "default"),
        marker=_MARKERS[symbol.removesuffix("-open")] if "markers" in trace.mode else "",
        markersize=0.6 * np.max(marker.size or 7),
        markerfacecolor="none" if symbol.endswith("-open") else colour,
    )[0]


def _set_axis(axes: Axes, name: str, given: Any) -> None:
    axis = getattr(axes, f"{name}axis")
    axes.set(**{f"{name}label": html.unescape(given.title.text or "")})
    if given.type == "log":
        getattr(axes, f"set_{name}scale")("log", nonpositive="mask")
        axis.set_major_formatter("{x:g}")
    if given.tickvals is not None:
        axis.set_ticks(given.tickvals, [html.unescape(text) for text in given.ticktext])
    if given.showticklabels is False:
        axis.set_ticks([])
    if given.range is not None:
        limits = np.power(10.0, given.range) if given.type == "log" else given.range
        axes.set(**{f"{name}lim": limits})


def words_of(figure: go.Figure) -> str:
    """Every text of the figure that can hold a user's words."""
    texts = [figure.layout.xaxis.title.text, figure.layout.yaxis.title.text, *(trace.name for trace in figure.data)]
    return html.unescape("".join(filter(None, texts)))


def still(figure: go.Figure, kind: str) -> bytes:
    """`kind` is "svg" or "png". A PNG has 300 dots an inch."""
    layout = figure.layout
    content = io.BytesIO()
    families = fonts_for(words_of(figure)).families
    # Whoever offers a PNG asks `fonts_for` which letters are missing. An SVG holds text, which its viewer draws.
    with _STYLED, mpl.rc_context(_STYLE | {"font.family": families}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        canvas = Figure((4.2 if layout.yaxis.scaleanchor else 5.6, layout.height / 105))
        axes = canvas.add_subplot(aspect="equal" if layout.yaxis.scaleanchor else "auto", axisbelow=True)
        drawn = [(trace, _draw(axes, trace)) for trace in figure.data]
        for shape in layout.shapes:
            axes.axvline(shape.x0, color=shape.line.color, linewidth=1.2)
        _set_axis(axes, "x", layout.xaxis)
        _set_axis(axes, "y", layout.yaxis)
        axes.grid(color="#e6e8ec", linewidth=0.6)
        axes.spines[["top", "right"]].set_visible(False)
        drawn.sort(key=lambda pair: pair[0].legendrank or 0)
        artists = []
        names = []
        for trace, artist in drawn:
            if trace.name and trace.showlegend is not False:
                artists.append(artist)
                names.append(html.unescape(trace.name))
        if names and layout.showlegend is not False:
            title = layout.legend.title.text
            axes.legend(artists, names, title=title, loc="center left", bbox_to_anchor=(1.02, 0.5), frameon=False)
        plain = dict.fromkeys(("Creator", "Date", "Format", "Type") if kind == "svg" else ("Software",))
        canvas.savefig(content, format=kind, dpi=300, bbox_inches="tight", metadata=plain)
    return content.getvalue()
