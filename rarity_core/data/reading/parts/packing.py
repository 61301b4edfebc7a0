"""A folder's parts as one zip, so that whatever takes a file's bytes takes a folder too."""

import io
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from rarity_core.data import limits
from rarity_core.data.reading.parts.listing import Part, folder_parts, parts_among
from rarity_core.messages import InputError, quoted


def packed_folder(folder: Path) -> bytes:
    """A folder that is too large is refused before it is read."""
    parts = folder_parts(folder)
    limits.check_bytes(sum((folder / part.name).stat().st_size for part in parts))
    if odd := next((part for part in parts if not (folder / part.name).is_file()), None):
        raise InputError(f"The part {quoted(odd.name, 200)} is not an ordinary file. Move it out of the folder.")
    return _packed(parts, lambda name: (folder / name).read_bytes())


def packed_files(files: Sequence[tuple[str, bytes]]) -> bytes:
    """Of files that were uploaded together, each with its name."""
    contents = dict(files)
    if len(contents) < len(files):
        raise InputError("Two of the files have the same name. Upload a zip of their folder, which keeps subfolders.")
    return _packed(parts_among(contents, contents.__getitem__), contents.__getitem__)


def _packed(parts: list[Part], read: Callable[[str], bytes]) -> bytes:
    """The same parts always give the same bytes, and so the same digest: the zip holds no time and no system."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for part in parts:
            archive.writestr(_member(part.name), read(part.name))
        archive.writestr(_member("_SUCCESS"), b"")  # it tells a folder of one part from a zipped file
    return content.getvalue()


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name.encode(errors="replace").decode())
    member.create_system = 0
    return member
