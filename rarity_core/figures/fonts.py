"""The installed fonts that can draw a user's words. Matplotlib's own font has no Chinese, Japanese or Korean."""

from dataclasses import dataclass
from functools import lru_cache

from matplotlib import font_manager

_OWN_FAMILY = "DejaVu Sans"


@dataclass(frozen=True)
class Fonts:
    families: list[str]  # in the order in which to try them
    missing: str  # the letters that no installed font has


def _lacking(path: str, letters: set[str]) -> set[str]:
    font = font_manager.get_font(path)
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


@lru_cache(maxsize=1)
def _other_fonts() -> dict[str, str]:
    """A file for each family. Matplotlib's "Last Resort" font is passed over: it draws a box for any letter."""
    usable = (font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400)
    return {font.name: font.fname for font in usable if not font.name.startswith("Last Resort")}


def fonts_for(words: str) -> Fonts:
    families = [_OWN_FAMILY]
    letters = {letter for letter in words if not letter.isspace()}
    missing = _lacking(font_manager.findfont(_OWN_FAMILY), letters)
    for family, path in sorted(_other_fonts().items()):
        if not missing:
            break
        still_missing = _lacking(path, missing)
        if still_missing != missing:
            families.append(family)
            missing = still_missing
    return Fonts(families, "".join(sorted(missing)))
