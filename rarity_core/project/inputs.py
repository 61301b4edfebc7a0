"""Opening what a command or a function is given, be it a DataFrame, a file or a project, and saving the project."""

import io
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import pandas as pd

from rarity_core.data import limits
from rarity_core.data.labels import Positive
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions
from rarity_core.files import check_outputs, write_file
from rarity_core.messages import InputError, quoted
from rarity_core.project.data_file import DataFile, FrameFile
from rarity_core.project.description import Project, Source
from rarity_core.project.edits import with_changes
from rarity_core.project.file import SUFFIX, SavedProject, is_project, project_bytes, read_project
from rarity_core.project.open_project import OpenProject

Data = pd.DataFrame | str | PathLike[str]


def _read_path(path: Path) -> DataFile | SavedProject:
    """A file that is too large is refused before it is read."""
    try:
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
        raise InputError(f"Cannot open {quoted(path, 200)}: {error.strerror}. Check the path.") from None
    return read_project(io.BytesIO(content)) if is_project(path.name, content) else DataFile(content)


def _positive(given: object) -> Positive:
    if not isinstance(given, list | tuple | set):
        return str(given)
    names = tuple(map(str, sorted(given, key=str) if isinstance(given, set) else given))
    return names[0] if len(names) == 1 else names


@dataclass(frozen=True)
class Input:
    """What to open, and where to save it."""

    data: Data
    label: str | None = None
    positive: object = None
    reading: ReadOptions | None = None
    with_data: Data | None = None
    save: str | PathLike[str] | None = None
    without_data: bool = False
    join: Data | None = None
    on: str | None = None

    def check_outputs(self, *outputs: Path | None) -> None:
        """Call before the work. A project may be saved over itself, unless that would take its data away."""
        if self.without_data and self.save is None:
            raise InputError("Leaving out the data is for a project that is saved.", f"--save FILE{SUFFIX}")
        inputs = [Path(each) for each in (self.data, self.with_data, self.join) if isinstance(each, str | PathLike)]
        check_outputs(outputs, inputs)
        if self.save is None:
            return
        if Path(self.save).suffix.lower() != SUFFIX:
            raise InputError(
                f"A project's name must end in {SUFFIX}: {quoted(self.save, 200)}.", f"--save FILE{SUFFIX}"
            )
        keeps_its_data = self.with_data is None and not self.without_data
        protected = [path for path in inputs if path.suffix.lower() != SUFFIX or not keeps_its_data]
        check_outputs([*outputs, Path(self.save)], protected)

    def _read(self, data: Data) -> tuple[str, DataFile | SavedProject]:
        if isinstance(data, pd.DataFrame):
            return "data", FrameFile(data, with_content=self.save is not None or data is not self.data)
        return Path(data).name, _read_path(Path(data))

    def _open(self) -> OpenProject:
        name, found = self._read(self.data)
        if isinstance(found, DataFile):
            if self.with_data is not None:
                raise InputError(f"Other data are for a project, and {quoted(name)} is not one.")
            return OpenProject(Project(Source(name, found.digest), Roles("", ())), [found])
        if self.with_data is None:
            return found.open()
        name, file = self._read(self.with_data)
        if not isinstance(file, DataFile):
            raise InputError(f"{quoted(name)} is a project too. Give a file of data.", "--with-data FILE")
        return found.open_on(name, file)

    def open(self) -> OpenProject:
        opened = self._open()
        project = opened.project
        if self.reading:
            opened.set("source.reading", with_changes(project.source.reading, ReadOptions(), self.reading))
        if self.label is not None and str(self.label).casefold() != project.columns.label.casefold():
            opened.set("columns", replace(project.columns, label=str(self.label), positive=None))
        elif self.label is not None:
            opened.set("columns.label", str(self.label))
        if self.positive is not None:
            opened.set("columns.positive", _positive(self.positive))
        self._join(opened)
        for column, _ in self.reading.order if self.reading else ():
            opened.file_table().real_name(column)
        return opened

    def _join(self, opened: OpenProject) -> None:
        earlier = opened.project.source.join
        on = self.on or (earlier.on if earlier else None)
        if (self.join is None and self.on is not None and earlier is None) or (self.join is not None and on is None):
            raise InputError("A join needs both the other file and the column with the IDs.", "--join FILE --on COL")
        if self.join is not None and on is not None:
            name, file = self._read(self.join)
            if not isinstance(file, DataFile):
                raise InputError(f"{quoted(name)} is a project. Join a file of data.", "--join FILE")
            opened.join(name, file, on)
        elif earlier and on:
            opened.set("source.join.on", on)

    def save_project(self, opened: OpenProject) -> None:
        if self.save is not None:
            write_file(Path(self.save), project_bytes(opened, with_data=not self.without_data))
