"""A screen of markers in one picture."""

import numpy as np
import plotly.graph_objects as go

from rarity_core.figures.most_drawn import MOST_DOTS
from rarity_core.figures.theme import literal, new_figure
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.markers.screen import DISCOVERY_RATE, Screen
from rarity_core.palette import GUIDE, OUTCOMES

_SMALLEST_P = 1e-300


def volcano(screen: Screen, intervals: Intervals) -> go.Figure:
    """Each marker's evidence against its AUC. Of many dots, the first stay, and an even share of the others."""
    table = screen.table(intervals).dropna(subset="p")
    table["x"] = table["auc"].where(table["direction"] == "higher", 1 - table["auc"])
    table["y"] = -np.log10(table["p"].clip(lower=_SMALLEST_P))
    is_found = table["q"] <= DISCOVERY_RATE
    figure = new_figure("AUC (under 0.5: lower in the positive class)", "−log10 p", height=380)
    kinds = (
        (table[~is_found], f"q > {DISCOVERY_RATE}", {"color": GUIDE, "symbol": "circle", "size": 4}),
        (table[is_found], f"q ≤ {DISCOVERY_RATE}", {"color": OUTCOMES["fn"], "symbol": "diamond", "size": 7}),
    )
    for rows, name, marker in kinds:
        if not len(rows):
            continue
        first = np.arange(min(len(rows), MOST_DOTS // 2))
        shown = rows.iloc[np.union1d(first, np.linspace(0, len(rows) - 1, MOST_DOTS // 2).astype(int))]
        figure.add_scatter(
            x=shown["x"],
            y=shown["y"],
            name=f"{name} ({len(rows):,})",
            mode="markers",
            marker=marker,
            hovertext=list(map(literal, shown["marker"])),
            hovertemplate="%{hovertext}: AUC %{x:.3f}<extra></extra>",
        )
    reach = min(0.52, float(np.abs(screen.aucs - 0.5).max()) + 0.04)
    figure.update_xaxes(range=[0.5 - reach, 0.5 + reach])
    figure.update_yaxes(range=[0, 1.08 * max([1.0, *table["y"]])])
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "bottom"}  # clear of the dots
    return figure.update_layout(showlegend=True, legend=legend)
