"""The legend of a still figure: inside the plot where it hides nothing, or else below it."""

from dataclasses import dataclass
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox, ScaledTranslation

from rarity_core.figures.canvas import POINTS_AN_INCH, wrapped
from rarity_core.figures.marks import ManyBars
from rarity_core.project.figure_style import FigureStyle

_CORNERS = ("lower right", "upper right", "lower left", "upper left")
_SHARES_OF_WIDTH = (0.98, 0.75, 0.6)  # a narrower legend has more lines, and may fit under a curve
_SAMPLE = 3.6  # the room beside the words, in type sizes
_LOOK: dict[str, Any] = {
    "handlelength": 2.4,
    "handletextpad": 0.5,
    "labelspacing": 0.35,
    "borderpad": 0.3,
    "borderaxespad": 0.3,
    "edgecolor": "none",
    "framealpha": 0.85,
    "alignment": "left",
}


@dataclass(frozen=True)
class Entries:
    artists: list[Artist]
    names: list[str]
    title: str


def _legend(owner: Axes | Figure, entries: Entries, place: Any, width: float, type_size: float) -> Legend:
    """`width` is in points."""
    names = [wrapped(name, width - _SAMPLE * type_size) for name in entries.names]
    return owner.legend(entries.artists, names, title=wrapped(entries.title, width - type_size), loc=place, **_LOOK)


def _touches(artist: Artist, box: Bbox) -> bool:
    if isinstance(artist, ManyBars):
        corners = artist.get_transform().transform(artist.corners.reshape(-1, 2)).reshape(-1, 4, 2)
        low, high = corners.min(axis=1), corners.max(axis=1)
        overlaps = ((low <= box.max) & (high >= box.min)).all(axis=1)
        return bool((overlaps & (high[:, 1] > low[:, 1])).any())
    if not isinstance(artist, Line2D):
        return bool(artist.get_window_extent().height > 0 and artist.get_window_extent().overlaps(box))
    path = artist.get_transform().transform_path(artist.get_path())
    if box.padded(artist.get_markersize()).count_contains(path.vertices):
        return True
    return artist.get_linestyle() != "None" and path.intersects_bbox(box, filled=False)


def _place_inside(axes: Axes, entries: Entries, data: list[Artist], style: FigureStyle) -> bool:
    plot = axes.get_window_extent()
    width = plot.width / axes.figure.dpi * POINTS_AN_INCH
    for share in _SHARES_OF_WIDTH:
        for corner in _CORNERS:
            legend = _legend(axes, entries, corner, share * width, style.type_size)
            legend.set_in_layout(False)
            box = legend.get_window_extent()
            if box.height < plot.height and not any(_touches(artist, box) for artist in data):
                return True
            legend.remove()
    if style.legend == "inside":
        _legend(axes, entries, "best", width, style.type_size).set_in_layout(False)
    return style.legend == "inside"


def add_legend(canvas: Figure, axes: Axes, entries: Entries, data: list[Artist], style: FigureStyle) -> None:
    """`data` are the marks that it should not hide. A legend below the plot makes the canvas taller."""
    if style.legend == "none" or not entries.names:
        return
    if style.legend != "below" and _place_inside(axes, entries, data, style):
        return
    width, height = canvas.get_size_inches()
    legend = _legend(canvas, entries, "outside lower center", 0.98 * width * POINTS_AN_INCH, style.type_size)
    canvas.set_size_inches(width, height + legend.get_window_extent().height / canvas.dpi + 0.06)
    canvas.draw_without_rendering()  # the layout of a square plot takes a few passes to settle


def add_panel_legend(
    axes: Axes, entries: Entries, data: list[Artist], style: FigureStyle, left: float, below: float
) -> None:
    """For one plot among several. Its ticks and titles reach `left` and `below` it, in inches."""
    if style.legend == "none" or not entries.names:
        return
    if style.legend != "below" and _place_inside(axes, entries, data, style):
        return
    width = (axes.get_window_extent().width / axes.figure.dpi + left) * POINTS_AN_INCH
    corner = axes.transAxes + ScaledTranslation(-0.9 * left, -below, axes.figure.dpi_scale_trans)
    _legend(axes, entries, "upper left", width, style.type_size).set_bbox_to_anchor((0, 0), corner)
