"""The pieces of HTML that results show themselves with in a notebook.

Every text is escaped here. No colour is set, so the notebook's own theme holds, light or dark.
"""

from collections.abc import Iterable, Sequence

from rarity_core.reading_order import escape

_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"  # or else a notebook typesets whatever stands between two dollar signs


def html_block(*pieces: str) -> str:
    """The pieces that the other functions here return, as one output."""
    return f'<div class="{_NO_FORMULAS}">{"".join(pieces)}</div>'


def html_paragraph(text: str, lead: str = "") -> str:
    """`lead` comes first, in bold."""
    if lead:
        return f"<p><b>{escape(lead)}</b> {escape(text)}</p>"
    return f"<p>{escape(text)}</p>"


def html_list(texts: Iterable[str]) -> str:
    items = "".join(f"<li>{escape(text)}</li>" for text in texts)
    return f"<ul>{items}</ul>" if items else ""


def html_folded(title: str, piece: str, is_open: bool = False) -> str:
    """A piece that another function here returned, one click away."""
    return f"<details{' open' if is_open else ''}><summary>{escape(title)}</summary>{piece}</details>"


def html_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The first cell of a row names it."""
    head = "".join(f'<th scope="col">{escape(heading)}</th>' for heading in headings)
    body = "".join(map(_row, rows))
    return f'<table style="margin-left: 0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def _row(cells: Sequence[str]) -> str:
    figures = "".join(f"<td>{escape(cell)}</td>" for cell in cells[1:])
    return f'<tr><th scope="row" style="text-align: left">{escape(cells[0])}</th>{figures}</tr>'
