"""Sentences that hold a name in a right-to-left script, such as Arabic or Hebrew.

A browser or a word processor draws the signs and figures after such a name from right to left too, which turns
"name ≥ -0.25" into "0.25- ≤ name". An unseen mark after the name prevents that. It is added only where text is shown,
so JSON, commands, exports and a copied threshold never hold one. `live/assets/shared/dom.js` does the same.
"""

import html
import re

_MARK = "\N{LEFT-TO-RIGHT MARK}"
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_BEFORE_FIGURES = re.compile(rf"{_MARK}?( [≥≤<>=≠·] |(?:[:,;] | \()(?=[-+−]?\d)| (?=[-+−]\d))")


def in_reading_order(text: str) -> str:
    if not _RIGHT_TO_LEFT.search(text):
        return text
    return _BEFORE_FIGURES.sub(rf"{_MARK}\1", text)


def escape(text: str) -> str:
    """A text as HTML that is to be read."""
    return html.escape(in_reading_order(text))
