"""A diagram of the cases that were included and excluded, by the test's result and by their outcome."""

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from rarity_core.figures.canvas import POINTS_AN_INCH, new_canvas, saved, wrapped
from rarity_core.figures.flow_boxes import Box, Flow
from rarity_core.project.figure_style import FigureStyle


class _Sheet:
    """Places are in points, from the top left corner."""

    def __init__(self, axes: Axes, type_size: float) -> None:
        self.axes = axes
        self.type_size = type_size

    def _text(self, lines: Box, width: float) -> str:
        return "\n".join(wrapped(line, width - self.type_size) for line in lines)

    def height(self, lines: Box, width: float) -> float:
        return self.type_size * (1.25 * len(self._text(lines, width).splitlines()) + 0.9)

    def box(self, lines: Box, left: float, right: float, top: float, height: float = 0) -> float:
        """It returns where the box ends."""
        height = height or self.height(lines, right - left)
        text = self._text(lines, right - left)
        self.axes.add_patch(Rectangle((left, top), right - left, height, fill=False, linewidth=0.7))
        self.axes.text((left + right) / 2, top + height / 2, text, ha="center", va="center", linespacing=1.25)
        return top + height

    def arrow(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        look = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}
        self.axes.annotate("", end, start, arrowprops=look)


def flow_diagram(flow: Flow, style: FigureStyle) -> bytes:
    with new_canvas(style, flow.words) as canvas:
        width = canvas.get_figwidth() * POINTS_AN_INCH
        axes = canvas.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        sheet = _Sheet(axes, style.type_size)
        gap = 1.6 * style.type_size
        left, right = 1, width - 1
        stem = width * (0.25 if flow.exclusions else 0.5)

        end_of_start = bottom = sheet.box(flow.start, left, right, 1)
        for box in flow.exclusions:
            top = bottom + gap / 2
            bottom = sheet.box(box, 0.35 * width, right, top)
            sheet.arrow((stem, (top + bottom) / 2), (0.35 * width, (top + bottom) / 2))
        sheet.arrow((stem, end_of_start), (stem, bottom + gap))
        bottom = sheet.box(flow.analysed, left, right, bottom + gap)

        halves = ((left, 0.485 * width), (0.515 * width, right))
        for boxes in (flow.results, flow.outcomes):
            tallest = max(sheet.height(box, halves[0][1] - left) for box in boxes)
            for box, sides in zip(boxes, halves, strict=True):
                middle = sum(sides) / 2
                sheet.arrow((middle, bottom), (middle, bottom + gap))
                sheet.box(box, *sides, bottom + gap, tallest)
            bottom += gap + tallest
        height = bottom + 1
        axes.set(xlim=(0, width), ylim=(height, 0))
        canvas.set_size_inches(width / POINTS_AN_INCH, height / POINTS_AN_INCH)
        return saved(canvas, style)
