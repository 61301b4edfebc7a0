"""Colours that colour-blind readers can tell apart, on light and dark pages (after Okabe and Ito)."""

# Right decisions are cool and errors warm.
OUTCOMES = {"tp": "#1b7fc4", "fn": "#d55e00", "fp": "#e6a100", "tn": "#8b9bab"}
SERIES = ("#7c5cd6", "#009e73", "#cc79a7", "#56b4e9", "#b8860b", "#1b7fc4", "#d55e00", "#7f9b3a")
MANY_SERIES = (*SERIES, "#e0457b", "#00a3a3", "#a0714f", "#e6a100", "#5c6bc0", "#b052c0")  # each with a symbol too
GUIDE = "#8a929c"


def series_colour(place: int) -> str:
    return SERIES[place % len(SERIES)]
