"""Several figures in one file, as panels A, B and C of the same size."""

import math
from collections.abc import Sequence
from string import ascii_uppercase

import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from rarity_core.figures.canvas import MM_AN_INCH, POINTS_AN_INCH, new_canvas, saved
from rarity_core.figures.legend import add_panel_legend
from rarity_core.figures.still import draw_plot, slant_crowded_ticks, words_of
from rarity_core.project.figure_style import FigureStyle

# All in type sizes.
_NARROWEST_PANEL = 19
_USUAL_MARGIN = 4.5  # left of a plot
_RIGHT_MARGIN = 1.2
_ABOVE = 2  # the room for a panel's letter


def panels_across(count: int, style: FigureStyle) -> int:
    """As many as fit, in rows that are as even as they can be."""
    fit = max(1, int(style.width / MM_AN_INCH * POINTS_AN_INCH / (_NARROWEST_PANEL * style.type_size)))
    return math.ceil(count / math.ceil(count / fit))


class _Grid:
    """Lengths are in inches. Each plot is a square."""

    def __init__(self, canvas: Figure, count: int, style: FigureStyle) -> None:
        self.canvas = canvas
        self.em = style.type_size / POINTS_AN_INCH
        self.across = panels_across(count, style)
        self.cell = canvas.get_figwidth() / self.across
        self.plots = [canvas.add_axes((0, 0, 1, 1), axisbelow=True) for _ in range(count)]
        self.margin = _USUAL_MARGIN * self.em

    @property
    def side(self) -> float:
        return max(self.cell - self.margin - _RIGHT_MARGIN * self.em, 0.3 * self.cell)

    def overhang(self, axes: Axes) -> tuple[float, float]:
        """How far its words reach to the left of a plot, and below it."""
        plot, whole = axes.get_window_extent(), axes.get_tightbbox()
        assert whole
        return (plot.x0 - whole.x0) / self.canvas.dpi, (plot.y0 - whole.y0) / self.canvas.dpi

    def arrange(self) -> None:
        """The canvas becomes as tall as its rows need."""
        rows = [self.plots[start : start + self.across] for start in range(0, len(self.plots), self.across)]
        depths = [max(self.overhang(axes)[1] for axes in row) + 0.4 * self.em for row in rows]
        width = self.canvas.get_figwidth()
        top = height = len(rows) * (_ABOVE * self.em + self.side) + sum(depths)
        self.canvas.set_size_inches(width, height)
        for row, depth in zip(rows, depths, strict=True):
            bottom = top - _ABOVE * self.em - self.side
            for place, axes in enumerate(row):
                left = place * self.cell + self.margin
                axes.set_position(
                    Bbox.from_bounds(left / width, bottom / height, self.side / width, self.side / height)
                )
            top = bottom - depth


def panel_figure(figures: Sequence[go.Figure], style: FigureStyle, as_percent: bool = False) -> bytes:
    """The style's width is that of all the panels together."""
    with new_canvas(style, "".join(map(words_of, figures))) as canvas:
        grid = _Grid(canvas, len(figures), style)
        room = (grid.side * POINTS_AN_INCH,) * 2
        pairs = list(zip(grid.plots, figures, strict=True))
        legends = [draw_plot(axes, figure, room, style, as_percent) for axes, figure in pairs]
        grid.arrange()
        grid.margin = max(grid.overhang(axes)[0] for axes in grid.plots) + 0.5 * grid.em
        grid.arrange()
        for letter, axes, (entries, data) in zip(ascii_uppercase, grid.plots, legends, strict=False):
            slant_crowded_ticks(axes)
            add_panel_legend(axes, entries, data, style, grid.margin, grid.overhang(axes)[1])
            offset = (-(grid.margin - 0.5 * grid.em) * POINTS_AN_INCH, 0.5 * style.type_size)
            title = axes.annotate(letter, (0, 1), offset, xycoords="axes fraction", textcoords="offset points")
            title.set(weight="bold", size=1.25 * style.type_size)
        grid.arrange()
        return saved(canvas, style)
