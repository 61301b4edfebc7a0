"""The lessons' words and controls, which are written in the files of text/.

Links outlive releases. So a lesson's key, the order of its steps, and its controls' keys and values are never changed.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "text"


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


@cache
def front_page() -> dict[str, Any]:
    return _read(FOLDER / "course.toml")


@cache
def lessons() -> dict[str, dict[str, Any]]:
    """By key, in the order of the course. The file 02-table.toml holds the second lesson, whose key is "table"."""
    found = {}
    for number, path in enumerate(sorted(FOLDER.glob("[0-9]*.toml")), 1):
        key = path.stem.partition("-")[2]
        lesson = _read(path)
        shared = {part: front_page()[part] | lesson.get(part, {}) for part in ("labels", "controls")}
        found[key] = lesson | shared | {"key": key, "number": number}
    return found


def values_of(lesson: str, control: str) -> list[Any]:
    return lessons()[lesson]["controls"][control]["values"]
