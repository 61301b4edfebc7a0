"""How much a crowded figure draws. Captions ask here, since this file does not load Plotly."""

from rarity_core.results.classes import ClassResult

MOST_CURVES = 8
MOST_DOTS = 2_000  # of each kind, in a screen of markers


def drawn_classes(found: ClassResult) -> list[int]:
    """Those with a curve or, of many, those with the lowest AUCs."""
    aucs = {code: each["auc"].value for code, each in enumerate(found.of_classes) if each["auc"].is_defined}
    return sorted(aucs if found.rows_used.are_stages else sorted(aucs, key=aucs.__getitem__)[:MOST_CURVES])
