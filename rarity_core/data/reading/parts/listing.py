"""Which files of a folder are the table's parts, in what order, and what their subfolders say of their rows."""

import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from rarity_core.messages import InputError, listed, quoted

_NO_VALUE = ("__HIVE_DEFAULT_PARTITION__", "NULL", "")  # DuckDB writes NULL
_NOT_DATA = re.compile(r"\..*|_[^=]*|.*\.crc|.*_\$folder\$|Thumbs\.db|desktop\.ini", re.DOTALL)
_DELTA_COMMIT = re.compile(r"(.*/)?_delta_log/[0-9]+\.json")
_VERSIONED = {"Iceberg": re.compile(r"(.*/)?metadata/.*\.metadata\.json"), "Hudi": re.compile(r"(.*/)?\.hoodie/.*")}
_EXPORT = "Write the table's current rows to a new folder, as plain Parquet, and open that."


@dataclass(frozen=True)
class Part:
    name: str  # its path within the folder, with "/"
    partition: tuple[tuple[str, str | None], ...]  # a column and its value, for each subfolder such as "day=3"


def folder_parts(folder: Path) -> list[Part]:
    """The parts of a folder on disk. Each is at `folder / part.name`, and may be empty."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot open {quoted(error.filename, 200)}: {error.strerror}.")

    names = []
    visited = set()
    for place, _, files in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(place)) in visited:
            raise InputError(f"A link leads to {quoted(real, 200)} a second time, so its rows would count twice.")
        visited.add(real)
        names += [Path(place, file).relative_to(folder).as_posix() for file in files]
    return parts_among(names, lambda name: (folder / name).read_bytes())


def parts_among(names: Iterable[str], read: Callable[[str], bytes]) -> list[Part]:
    """From the path of every file in a folder or a zip. The order is by name, with part 2 before part 10."""
    names = sorted(names, key=_natural_order)
    for kind, pattern in _VERSIONED.items():
        if found := next(filter(pattern.fullmatch, names), None):
            raise InputError(
                f"This is a table of Apache {kind} ({quoted(found)}), which keeps replaced and deleted rows among its "
                f"files. {_EXPORT}"
            )
    parts = [Part(name, _partition(name)) for name in names if not any(map(_NOT_DATA.fullmatch, name.split("/")))]
    if not parts:
        unfinished = any("_temporary" in name.split("/") for name in names)
        advice = "The job that writes it has not finished." if unfinished else "Check the path."
        raise InputError(f"The folder holds no Parquet or CSV parts. {advice}")
    if any("_delta_log" in name.split("/") for name in names):
        _check_delta_log(parts, list(filter(_DELTA_COMMIT.fullmatch, names)), read)
    for part in parts:
        if _layout(part) != _layout(parts[0]):
            raise InputError(
                f"{listed((parts[0].name, part.name))} lie in different kinds of subfolder, so they are not parts of "
                "one table. Open the folder of one table, whose subfolders are all named like day=3."
            )
    return parts


def _natural_order(name: str) -> tuple[list[str | int], str]:
    pieces = re.split("([0-9]+)", name)
    return [int(piece) if place % 2 else piece for place, piece in enumerate(pieces)], name


def _partition(name: str) -> tuple[tuple[str, str | None], ...]:
    pairs = (folder.split("=", 1) for folder in name.split("/")[:-1] if "=" in folder)
    return tuple((unquote(key), None if value in _NO_VALUE else unquote(value)) for key, value in pairs)


def _layout(part: Part) -> list[str]:
    return ["".join(folder.partition("=")[:2]) for folder in part.name.split("/")[:-1]]


def _check_delta_log(parts: list[Part], commits: list[str], read: Callable[[str], bytes]) -> None:
    """A Delta table can be read as a folder only if its files are exactly those of its current version."""
    current: set[str] = set()
    for commit in commits:
        root = commit.rpartition("_delta_log/")[0]
        try:
            actions = [json.loads(line) for line in read(commit).splitlines() if line.strip()]
            current -= {root + unquote(each["remove"]["path"]) for each in actions if each.get("remove")}
            added = [each["add"] for each in actions if each.get("add")]
            current |= {root + unquote(each["path"]) for each in added if not each.get("deletionVector")}
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            raise InputError(f"The Delta table's log {quoted(commit)} cannot be read. {_EXPORT}") from None
    if strays := sorted(current.symmetric_difference(part.name for part in parts)):
        state = "is missing" if strays[0] in current else "may hold rows that were replaced or deleted"
        raise InputError(f"This is a Delta table, and by its log the part {quoted(strays[0], 200)} {state}. {_EXPORT}")
