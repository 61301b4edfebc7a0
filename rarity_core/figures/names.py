"""Names on a chart's lines, in place of a legend."""

import plotly.graph_objects as go

_GAP = 0.055  # between two names, as a share of the height
_LETTER = 7  # pixels


def _apart(heights: list[float]) -> list[float]:
    """Rising heights, each moved up until it clears the one below, and then down until all are under 1."""
    placed: list[float] = []
    for height in heights:
        placed.append(max(height, placed[-1] + _GAP) if placed else height)
    return [min(height, 1 - _GAP * (len(placed) - 1 - place)) for place, height in enumerate(placed)]


def with_names_at_ends(figure: go.Figure) -> go.Figure:
    """For axes from 0 to 1. The names stand in the right margin, each with a hairline to the end of its line."""
    lines = sorted(figure.data, key=lambda line: line.y[-1])
    for line, height in zip(lines, _apart([line.y[-1] for line in lines]), strict=True):
        colour = line.line.color
        hairline = {"color": colour, "width": 1, "dash": "1px,3px"}
        figure.add_shape(type="line", x0=line.x[-1], y0=line.y[-1], x1=1.02, y1=height, line=hairline)
        place = {"xref": "paper", "x": 1, "xanchor": "left", "y": height, "yanchor": "middle"}
        figure.add_annotation(text=line.name, font={"color": colour, "weight": 600}, showarrow=False, **place)
    return figure.update_layout(showlegend=False, margin_r=_LETTER * max(len(line.name) for line in lines) + 10)
