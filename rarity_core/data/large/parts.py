"""A large file's parts on disk, and the stretches of them that are read one at a time."""

import filecmp
import hashlib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from lzma import LZMAError
from pathlib import Path

import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading.parquet import PROBLEMS
from rarity_core.data.reading.parts.agreement import ONE_TABLE, named
from rarity_core.data.reading.parts.listing import Part, folder_parts
from rarity_core.data.reading.parts.of_parquet import damage_text
from rarity_core.data.reading.pieces import unpacking
from rarity_core.messages import InputError, quoted

SHARE_ROWS = 8_000_000  # about so many are one worker's call
READ_ERRORS = (OSError, EOFError, zlib.error, LZMAError, pa.ArrowException)
_PARQUET = b"PAR1"
_BLOCK = 1 << 20  # bytes
_MOST_UNPACKED = 1_000  # bytes, from one byte of a compressed file
_SMALLEST_COPY = 10_000  # bytes; smaller parts can be equal by chance


@dataclass(frozen=True)
class Stretch:
    """Some row groups of a Parquet file, or a whole text file."""

    path: Path
    part: Part | None  # None for a file that is in no folder of parts
    stamp: tuple[int, int]  # the file's size and the time of its last change
    rows: int  # for text, an estimate
    row_groups: tuple[int, ...] | None = None
    first_row: int = 1

    def require_unchanged(self) -> None:
        if _stamp(self.path) != self.stamp:
            raise InputError(f"{quoted(self.path, 200)} has changed since it was opened. Open it again.")


Share = tuple[Stretch, ...]


@dataclass(frozen=True)
class LargeParts:
    stretches: tuple[Stretch, ...]

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.stretches)

    @property
    def digest(self) -> str:
        """Of the parts' names, sizes and times, since reading all their bytes would take another pass."""
        listing = [((each.part or each.path).name, each.stamp) for each in self.stretches]
        return hashlib.sha256(repr(listing).encode()).hexdigest()

    @property
    def shares(self) -> list[Share]:
        """They do not depend on the workers, so sums are always added up in the same order."""
        shares: list[list[Stretch]] = []
        rows = SHARE_ROWS
        for stretch in self.stretches:
            if rows + stretch.rows > SHARE_ROWS or not shares:
                shares.append([])
                rows = 0
            shares[-1].append(stretch)
            rows += stretch.rows
        return list(map(tuple, shares))


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_PARQUET)) == _PARQUET


def _parquet_stretches(path: Path, part: Part | None) -> Iterator[tuple[Stretch, int, int]]:
    """Each row group, with its cells and its bytes."""
    import pyarrow.parquet as pq

    footer = pq.read_metadata(path)
    first_row = 1
    for place in range(footer.num_row_groups):
        group = footer.row_group(place)
        if group.num_rows:
            stretch = Stretch(path, part, _stamp(path), group.num_rows, (place,), first_row)
            yield stretch, group.num_rows * footer.num_columns, group.total_byte_size
        first_row += group.num_rows


def _is_past_limits(rows: int, cells: int, size: int) -> bool:
    return rows > limits.MAX_ROWS or cells > limits.MAX_CELLS or size > limits.MAX_BYTES


def _is_long_text(paths: list[Path]) -> bool:
    """It reads only until a limit is passed."""
    on_disk = sum(path.stat().st_size for path in paths)
    if on_disk > limits.MAX_BYTES or on_disk * _MOST_UNPACKED < limits.MAX_ROWS:
        return on_disk > limits.MAX_BYTES
    rows = cells = size = 0
    for path in paths:
        with unpacking(path)() as stream:
            heading = stream.readline(limits.MAX_LINE)
            width = 1 + max(map(heading.count, b",;\t|"))
            while block := stream.read(_BLOCK):
                lines = block.count(b"\n")
                rows, cells, size = rows + lines, cells + lines * width, size + len(block)
                if _is_past_limits(rows, cells, size):
                    return True
    return False


def _text_stretch(path: Path, part: Part | None) -> Stretch:
    with unpacking(path)() as stream:
        start = stream.read(_BLOCK // 16)
    stamp = _stamp(path)
    return Stretch(path, part, stamp, stamp[0] * (1 + start.count(b"\n")) // (1 + len(start)))


def _refuse_copies(files: dict[Path, Part | None]) -> None:
    alike: dict[object, list[Path]] = {}
    for path, part in files.items():
        size = path.stat().st_size
        if part is None or size < _SMALLEST_COPY:
            continue
        with path.open("rb") as stream:
            stream.seek(size // 2)
            earlier = alike.setdefault((part.partition, size, stream.read(256)), [])
        for other in earlier:
            if (original := files[other]) and filecmp.cmp(path, other, shallow=False):
                raise InputError(
                    f"The part {named(part)} is a copy of {named(original)}, so its rows would count twice. Remove one."
                )
        earlier.append(path)


def _stretches(files: dict[Path, Part | None]) -> list[Stretch]:
    """None at all, unless they are past the limits."""
    is_parquet = {path: _is_parquet(path) for path in files}
    typed = [path for path in files if is_parquet[path]]
    texts = [path for path in files if not is_parquet[path]]
    found: list[tuple[Stretch, int, int]] = []
    damaged = []
    for path in typed:
        try:
            found += _parquet_stretches(path, files[path])
        except READ_ERRORS:
            damaged.append(files[path])
    rows = sum(stretch.rows for stretch, _, _ in found)
    size = max(sum(size for _, _, size in found), sum(path.stat().st_size for path in typed))
    if not (_is_past_limits(rows, sum(cells for _, cells, _ in found), size) or _is_long_text(texts)):
        return []
    if damaged:
        raise InputError(damage_text(damaged[0]) if damaged[0] else PROBLEMS["damaged"])
    if typed and texts:
        names = f"{quoted(typed[0].name, 200)} is Parquet, and {quoted(texts[0].name, 200)} is not"
        raise InputError(f"The parts are in different formats: {names}. {ONE_TABLE}")
    _refuse_copies(files)
    return [stretch for stretch, _, _ in found] or [_text_stretch(path, files[path]) for path in texts]


def large_parts(path: Path) -> LargeParts | None:
    """Of a folder or a Parquet file that is too large to be read whole. Anything else is left to the usual reader."""
    path = path.absolute()
    try:
        files: dict[Path, Part | None] = {}
        if path.is_dir():
            files = {path / part.name: part for part in folder_parts(path)}
        elif path.suffix.lower() != ".csv" and path.is_file() and _is_parquet(path):
            files = {path: None}
        if not all(each.is_file() for each in files):
            return None
        stretches = _stretches({each: part for each, part in files.items() if each.stat().st_size})
    except READ_ERRORS:
        return None
    return LargeParts(tuple(stretches)) if stretches else None
