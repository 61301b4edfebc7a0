"""Opening what a command or a function is given, be it a DataFrame, a file, a folder of parts or a project."""

import io
from pathlib import Path

import pandas as pd

from rarity_core.data import limits
from rarity_core.data.large.parts import large_parts
from rarity_core.data.reading.parts.packing import packed_folder
from rarity_core.data.scores import Roles
from rarity_core.frozen.mapping import NO_MAPPING, FileMapping
from rarity_core.messages import InputError, quoted
from rarity_core.project.data_file import DataFile, FrameFile
from rarity_core.project.description import Project, Source
from rarity_core.project.disk_file import WORTH_FREEING, DiskFile
from rarity_core.project.large.file import LargeFile
from rarity_core.project.open_project import OpenProject
from rarity_core.project.storage.file import SUFFIX, SavedProject, is_project, read_project

Data = pd.DataFrame | Path
FRAME_NAME = "data"  # what a project calls a DataFrame


def _read_path(path: Path) -> DataFile | SavedProject:
    """A file that is too large is refused before it is read."""
    try:
        if path.is_dir():
            return DataFile(packed_folder(path))
        if not path.is_file():  # a pipe has no size, so read only enough to see that it is too large
            with path.open("rb") as stream:
                content = stream.read(limits.MAX_BYTES + 1)
            limits.check_bytes(len(content))
        elif path.suffix.lower() == SUFFIX:
            with path.open("rb") as stream:
                return read_project(stream)
        else:
            limits.check_bytes(path.stat().st_size)
            content = path.read_bytes()
    except OSError as error:
        culprit = quoted(error.filename or path, 200)
        raise InputError(f"Cannot open {culprit}: {error.strerror}. Check the path.") from None
    if is_project(path.name, content):
        return read_project(io.BytesIO(content))
    can_be_read_again = path.is_file() and not path.resolve().is_relative_to("/dev")
    return DiskFile(path, content) if can_be_read_again and len(content) >= WORTH_FREEING else DataFile(content)


def read_input(
    data: Data, with_content: bool = True, may_be_large: bool = False
) -> tuple[str, DataFile | SavedProject]:
    """With its name, in which a byte that is not UTF-8 becomes a question mark."""
    if isinstance(data, pd.DataFrame):
        return FRAME_NAME, FrameFile(data, with_content)
    name = (data.name or data.resolve().name).encode(errors="replace").decode()
    if may_be_large and (parts := large_parts(data)):
        return name, LargeFile(parts)
    return name, _read_path(data)


def open_input(
    data: Data,
    with_data: Data | None,
    will_be_saved: bool,
    mapping: FileMapping = NO_MAPPING,
    choose_again: bool = False,
    may_be_large: bool = False,
) -> OpenProject:
    name, found = read_input(data, will_be_saved, may_be_large)
    if isinstance(found, DataFile):
        if with_data is not None:
            raise InputError(f"Other data are for a project, and {quoted(name)} is not one.")
        return OpenProject(Project(Source(name, found.digest), Roles("", ())), [found])
    if with_data is None:
        return found.open()
    name, file = read_input(with_data, may_be_large=may_be_large)
    if not isinstance(file, DataFile):
        raise InputError(f"{quoted(name)} is a project too. Give a file of data.", "with_data")
    return found.open_on(name, file, mapping, choose_again)
