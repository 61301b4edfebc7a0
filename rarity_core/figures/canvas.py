"""A Matplotlib figure of a physical size, and the files that it is saved as."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from PIL import Image

from rarity_core.figures.fonts import fonts_for
from rarity_core.project.figure_style import FigureStyle

MM_AN_INCH = 25.4
POINTS_AN_INCH = 72
_SETTINGS: dict[str, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "rarity",
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "legend.title_fontsize": "medium",
}
_NO_METADATA = {"svg": ("Creator", "Date", "Format", "Type"), "pdf": ("Creator", "Producer", "CreationDate")}
_STYLED = threading.Lock()  # Matplotlib's settings are global
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the characters that XML, and so an SVG or a Word file, cannot hold."""
    return _CONTROL_CHARACTERS.sub(" ", text)


@contextmanager
def new_canvas(style: FigureStyle, words: str) -> Iterator[Figure]:
    """Draw on it and save it inside this block. `words` are those that its fonts must be able to draw."""
    families = [*fonts_for(words).families, "sans-serif"]  # the last is for an SVG's viewer who lacks the others
    settings: Any = _SETTINGS | {"font.family": families, "font.size": style.type_size}
    # The Report page asks `fonts_for` which letters are missing. An SVG holds text, which its viewer draws.
    with _STYLED, mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()  # a user's own settings, such as a tight bounding box, would change the size
        mpl.rcParams.update(settings)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        warnings.filterwarnings("ignore", "constrained_layout not applied")
        width = style.width / MM_AN_INCH
        canvas = Figure((width, width), dpi=300)
        FigureCanvasAgg(canvas)
        yield canvas


def wrapped(text: str, width: float) -> str:
    """In lines of at most `width` points, in the canvas's type. No letter is lost, so long names still differ."""
    font = FontProperties()

    def fits(line: str) -> bool:
        return text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] <= width

    lines = [""]
    for word in (
        printable(text)
        .replace("(AUC ", "(AUC\0")
        .replace("corrected ", "corrected\0")
        .replace("(1 − ", "(1\0−\0")
        .split()
    ):
        word = word.replace("\0", " ")  # a figure stays with its name
        if lines[-1] and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
            continue
        if lines[-1]:
            lines.append("")
        for piece in [word] if fits(word) else re.findall(r"[^_]+_*|_+", word):
            for part in [piece] if fits(piece) else piece:
                if lines[-1] and not fits(lines[-1] + part):
                    lines.append("")
                lines[-1] += part
    return "\n".join(lines)


def saved(canvas: Figure, style: FigureStyle) -> bytes:
    """A PNG or a TIFF has no transparency, and a single channel if it is grey."""
    content = io.BytesIO()
    if style.format in _NO_METADATA:
        canvas.savefig(content, format=style.format, metadata=dict.fromkeys(_NO_METADATA[style.format]))
        return content.getvalue()
    canvas.set_dpi(style.dpi)
    pixels, size = FigureCanvasAgg(canvas).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombuffer("RGBA", size, pixels, "raw", "RGBA", 0, 1).convert("L" if style.greyscale else "RGB")
    packing = {"compression": "tiff_lzw"} if style.format == "tiff" else {}
    image.save(content, style.format, dpi=(style.dpi, style.dpi), **packing)
    return content.getvalue()
