"""A project as one `.rarity` file: a zip of JSON, Parquet and the user's own files (docs/projects.md)."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import BinaryIO

import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.limits import unless_refused
from rarity_core.data.samples import samples
from rarity_core.frozen.mapping import NO_MAPPING, FileMapping
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, Note, counted, quoted
from rarity_core.project.data_file import DataFile, ExtractedFile, sample_file
from rarity_core.project.description import Project, Source
from rarity_core.project.frozen_rules import frozen_rules
from rarity_core.project.large.refusals import saving_refusal
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data import next_file
from rarity_core.project.other_data.next_file import DATA_DIFFER
from rarity_core.project.other_data.next_file import on_other_data as on_other_data
from rarity_core.project.other_data.testing import pairing_key
from rarity_core.project.storage import format_1
from rarity_core.project.storage.extract import Contents, Extract
from rarity_core.project.storage.held_data import as_saved, held_data
from rarity_core.project.storage.parquet import from_parquet, to_parquet
from rarity_core.project.storage.second_extract import shared_rows, with_stated_count
from rarity_core.project.tables.in_use import columns_in_use
from rarity_core.project.tables.shaping import own_part
from rarity_core.version import VERSION

FORMAT_VERSION = 2
SUFFIX = ".rarity"
MOST_JSON_BYTES = 100_000_000
MOST_BYTES = 4_000_000_000  # of all members, uncompressed

_FORMAT = "Rarity Lab project"
_DESCRIPTION = "project.json"
_RESULTS = "results/"
_SHARED_ROWS = "second/shared-rows.parquet"
_OF_THIS_OPENING = (DATA_DIFFER, "results_outdated", "kept_as_saved")  # the notices that are not saved
_QUICKLY_PACKED = 50_000_000  # bytes, from which a member is packed fast and not tightly
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    pa.ArrowException,
    ValueError,
    LookupError,
    TypeError,
    RuntimeError,
    EOFError,
    OSError,
)


@dataclass(frozen=True)
class _Extract:
    digest: str  # of the whole file
    member: str
    contents: Contents


@dataclass(frozen=True)
class _Description:
    format: str
    version: int
    made_with: str
    project: Project
    files: dict[str, str]  # the member that holds each whole file, by its digest
    extracts: tuple[_Extract, ...] = ()
    notices: tuple[Note, ...] = ()
    rules: tuple[DecisionRule, ...] = ()  # its scores as they were frozen when it was saved


def _member_name(folder: str, source: Source) -> str:
    return f"{folder}/" + (re.sub(r"[^\w .()-]", "_", source.name).strip(". ")[-100:] or "file")


def _check_sizes(sizes: dict[str, int]) -> None:
    for name, size in sizes.items():
        if name.endswith(".json") and name.startswith((_DESCRIPTION, _RESULTS)):
            limit = MOST_JSON_BYTES
        elif name.startswith(_RESULTS):
            limit = MOST_BYTES
        else:
            limit = limits.MAX_BYTES
        if size > limit:
            raise InputError(f"The project is too large: {quoted(name)} passes the limit of {limit / 1e6:,.0f} MB.")
    if sum(sizes.values()) > MOST_BYTES:
        raise InputError(f"The project is too large: it passes the limit of {MOST_BYTES / 1e6:,.0f} MB, uncompressed.")


def _result_members(opened: OpenProject) -> dict[str, bytes]:
    if not opened.has_comparisons:
        return {}
    from rarity_core.project.storage.stored_results import result_members  # loads scikit-learn

    return result_members(opened.comparisons)


def project_bytes(opened: OpenProject, with_data: bool = True, all_columns: bool = False) -> bytes:
    """`held_text` says which data it holds."""
    from rarity_core.project.storage.json_form import to_json  # slow to import

    if opened.is_large:
        raise saving_refusal()
    opened = as_saved(opened, all_columns)
    members = _result_members(opened)  # first, so that the columns of every stored result are in use
    files = {}
    extracts = []
    for held in held_data(opened, all_columns) if with_data else ():
        if held.is_whole:
            files[held.file.digest] = _member_name(held.folder, held.source)
            members[files[held.file.digest]] = held.file.content
        for number, extract in enumerate(held.extracts(), 1):
            extracts.append(_Extract(held.file.digest, f"{held.folder}/columns-{number}.parquet", extract.contents))
            members[extracts[-1].member] = extract.parquet()
    project = opened.project
    if extracts and project.second_file:
        with unless_refused():  # a second file that cannot be used yet has nothing to record
            project = with_stated_count(opened)
            members[_SHARED_ROWS] = to_parquet(pa.table(dict(shared_rows(opened).items())))
    notices = tuple(note for note in opened.notices if note.code not in _OF_THIS_OPENING)
    description = _Description(
        _FORMAT, FORMAT_VERSION, VERSION, project, files, tuple(extracts), notices, frozen_rules(opened)
    )
    members = {_DESCRIPTION: to_json(description), **members}
    _check_sizes({name: len(content) for name, content in members.items()})

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            level = 1 if len(content) > _QUICKLY_PACKED else 6
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, level)
    return packed.getvalue()


def is_project(name: str, content: bytes) -> bool:
    """By its name, so that a damaged one is called that; or else by what it holds."""
    if name.lower().endswith(SUFFIX):
        return True
    with suppress(*_DAMAGE), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return _DESCRIPTION in archive.namelist()
    return False


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        cause = quoted(error, 160)
        raise InputError(
            f"The project is damaged, or is not a Rarity Lab project ({cause}). Open another copy of it."
        ) from None


def _check_version(content: bytes) -> None:
    head = json.loads(content)
    if head["format"] != _FORMAT or head["version"] < 1:
        raise ValueError("its description has another format")
    if head["version"] > FORMAT_VERSION:
        raise InputError(
            f"The project was saved by a newer Rarity Lab, in format {head['version']}. "
            f"This version, {VERSION}, opens formats up to {FORMAT_VERSION}. Update Rarity Lab to open it."
        )


def _is_shipped(source: Source) -> bool:
    return source.sample in samples() and sample_file(str(source.sample))[0].digest == source.digest


@dataclass(frozen=True, eq=False)
class SavedProject:
    project: Project
    files: list[DataFile] = field(repr=False)
    results: dict[str, bytes] = field(repr=False)
    notices: tuple[Note, ...] = ()
    version: int = FORMAT_VERSION  # of the format that it was saved in
    rules: tuple[DecisionRule, ...] = ()

    @property
    def has_data(self) -> bool:
        return any(file.digest == self.project.source.digest for file in self.files)

    @property
    def lacks_joined_file(self) -> bool:
        join = self.project.source.join
        return join is not None and all(file.digest != join.digest for file in self.files)

    @property
    def awaited_name(self) -> str:
        """Of the next file that it needs."""
        source = self.project.source
        return source.join.name if source.join and self.has_data else source.name

    def with_first_file(self, name: str, file: DataFile) -> "SavedProject":
        """While the joined file is still missing. Only the ID can be checked so far."""
        assert self.project.source.join
        source = replace(self.project.source, name=name, digest=file.digest, sample=None)
        own_part(file, source, source.reading).real_names(self.project.source.join.columns)
        if file.digest == self.project.source.digest:
            return self._with_file(file, source, is_its_own=True)
        saved = self._with_file(file, source, is_its_own=False)
        return replace(saved, project=next_file.for_other_file(saved.project, file))

    def with_joined_file(self, name: str, file: DataFile) -> "SavedProject":
        join = self.project.source.join
        assert join
        source = replace(self.project.source, join=replace(join, name=name, digest=file.digest))
        return self._with_file(file, source, file.digest == join.digest)

    def _with_file(self, file: DataFile, source: Source, is_its_own: bool) -> "SavedProject":
        if is_its_own:
            return replace(self, files=[*self.files, file])
        notices = tuple(note for note in self.notices if note.code == DATA_DIFFER)
        project = self.project
        if not notices:
            try:
                project = next_file.with_frozen_choices(project, self.rules, choose_again=False)
            except next_file.CannotFreezeError:  # the note then says that they are made again
                project = next_file.with_frozen_choices(project, self.rules, choose_again=True)
            notices = (next_file.other_data_note(project, self.awaited_name, had_results=bool(self.results)),)
        return SavedProject(replace(project, source=source), [*self.files, file], {}, notices)

    def open(self) -> OpenProject:
        if not self.has_data:
            raise InputError(
                f"The project was saved without its data. It needs {quoted(self.project.source.name)}, "
                "or a newer file with the same columns.",
                "with_data",
            )
        return self._restored(self.files)

    def frozen_rules(self) -> tuple[DecisionRule, ...]:
        """A project that was saved without them is frozen now, if it has its data."""
        if self.rules or not (self.has_data and self.project.columns.scores):
            return self.rules
        return frozen_rules(self.open())

    def open_on(
        self, name: str, file: DataFile, mapping: FileMapping = NO_MAPPING, choose_again: bool = False
    ) -> OpenProject:
        """On a file that the user supplies. If it is not the project's own, the choices stay and the results go."""
        if file.digest == self.project.source.digest:
            return self._restored(_with_original(self.files, file))
        return on_other_data(
            self.project,
            self.files,
            name,
            file,
            bool(self.results),
            rules=self.frozen_rules(),
            mapping=mapping,
            choose_again=choose_again,
        )

    def _restored(self, files: list[DataFile]) -> OpenProject:
        opened = OpenProject(self.project, files, self.notices)
        join = self.project.source.join
        if join and join.digest not in opened.files:
            return opened
        migrated = format_1.migrate(opened) if self.version == 1 else None
        if not self.results:
            return opened
        from rarity_core.project.storage.stored_results import restore_results  # loads scikit-learn

        with _refusing_damage():
            lost = restore_results(self.results, opened.comparisons, migrated)
        if lost:
            text = f"{counted(lost, 'saved result')} must be run again, because the file now reads in another way."
            opened.add_notice(Note("results_outdated", text))
        return opened


def _with_original(files: list[DataFile], original: DataFile) -> list[DataFile]:
    saved = next((file for file in files if file.digest == original.digest), original)
    return [*(file for file in files if file is not saved), original.in_place_of(saved)]


def with_all_columns(opened: OpenProject, original: DataFile) -> OpenProject:
    """An open project that holds only some columns of this file, with the file itself and with all its results."""
    files = _with_original(list(opened.files.values()), original)
    return SavedProject(opened.project, files, _result_members(opened), opened.notices).open()


def needed_columns(project: Project) -> list[str]:
    """Those that any other file for this project must have, unless a joined file brings them."""
    return columns_in_use(project)


def _read_file(archive: zipfile.ZipFile, description: _Description, digest: str) -> DataFile | None:
    if digest in description.files:
        file = DataFile(archive.read(description.files[digest]), is_saved_whole=True)
        if file.digest != digest:
            raise ValueError("its data are not those that it describes")
        return file
    stored = {each.member: each.contents for each in description.extracts if each.digest == digest}
    extracts = tuple(Extract.of_parquet(contents, archive.read(member)) for member, contents in stored.items())
    return ExtractedFile(digest, extracts) if extracts else None


def _read_shared_rows(archive: zipfile.ZipFile, project: Project) -> dict[str, pd.DataFrame]:
    if _SHARED_ROWS not in archive.namelist():
        return {}
    pairs = from_parquet(archive.read(_SHARED_ROWS)).select(["first", "second"])
    return {pairing_key(project): pairs.to_pandas(ignore_metadata=True)}


def read_project(content: BinaryIO) -> SavedProject:
    """Sizes are checked before anything is unpacked, and nothing is written to disk."""
    from rarity_core.project.storage.json_form import from_json  # slow to import

    with _refusing_damage(), zipfile.ZipFile(content) as archive:
        _check_sizes({member.filename: member.file_size for member in archive.infolist()})
        text = archive.read(_DESCRIPTION)
        _check_version(text)
        description = from_json(_Description, text)
        project = description.project
        digests = dict.fromkeys(source.digest for source in project.sources.values())
        files = [file for digest in digests if (file := _read_file(archive, description, digest))]
        for file in files:
            if project.second_file and file.digest == project.second_file.source.digest:
                file.shared_rows = _read_shared_rows(archive, project)
        results = {name: archive.read(name) for name in archive.namelist() if name.startswith(_RESULTS)}
    if _is_shipped(project.source):
        files.append(sample_file(str(project.source.sample))[1])
    elif project.source.sample:
        project = replace(project, source=replace(project.source, sample=None))
    if description.version == 1:
        project = format_1.with_recorded_marks(project, files)
    return SavedProject(project, files, results, description.notices, description.version, description.rules)
