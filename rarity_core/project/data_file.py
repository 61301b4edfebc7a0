"""The bytes of a user's file, with the tables that they have been read as."""

import copy
import hashlib
import io
from dataclasses import replace
from functools import cache

import pandas as pd
import pyarrow as pa

from rarity_core.cache import Cache
from rarity_core.data.limits import NoMemoryError
from rarity_core.data.reading import Cells, finish, frame_cells, from_frame, read_cells, read_table
from rarity_core.data.samples import FOLDER, sample
from rarity_core.data.table import ReadOptions, Table, needs_original, require_saved
from rarity_core.messages import InputError, WayOut, quoted
from rarity_core.project.description import Source
from rarity_core.project.storage.extract import Extract


class DataFile:
    """`is_saved_whole` and `extracts` say what a saved project already holds of it, which saving again keeps."""

    def __init__(self, content: bytes, is_saved_whole: bool = False) -> None:
        self.content = content
        self.is_saved_whole = is_saved_whole
        self.extracts: tuple[Extract, ...] = ()
        # As a second file: the rows that it shares with each first one, as found before columns were left out.
        self.shared_rows: dict[str, pd.DataFrame] = {}
        self.digest = hashlib.sha256(content).hexdigest()
        self._tables = Cache()
        self.shapes = Cache()  # tables that are made from its own

    def in_place_of(self, saved: "DataFile") -> "DataFile":
        """The original, for a project that was saved with all or some of it."""
        original = copy.copy(self)
        original.is_saved_whole = saved.is_saved_whole
        original.extracts = saved.extracts
        original.shared_rows = saved.shared_rows
        return original

    def cells(self, options: ReadOptions) -> Cells:
        return read_cells(self.content, options)

    def table(self, source: Source) -> Table:
        """A refusal is remembered too, so that a bad file is not read again for every click."""
        found = self._tables("table", (source.name, source.reading), lambda: self._table_or_refusal(source), keep=2)
        if isinstance(found, Table):
            return found
        raise InputError(*found)

    def _table_or_refusal(self, source: Source) -> Table | tuple[str, *tuple[WayOut, ...]]:
        try:
            return self._read(source)
        except NoMemoryError:
            raise
        except InputError as error:
            return str(error), *error.ways_out

    def _read(self, source: Source) -> Table:
        table = read_table(self.content, source.name, source.reading, self.digest)
        if source.sample:
            return replace(table, file=f"{FOLDER.name}/{source.sample}.csv")
        return table


class ExtractedFile(DataFile):
    """Only those columns of a file that a saved project holds. It goes by the digest of the whole file."""

    def __init__(self, digest: str, extracts: tuple[Extract, ...]) -> None:
        super().__init__(b"")
        self.digest = digest
        self.extracts = extracts

    def _read(self, source: Source) -> Table:
        options = source.reading
        extract = next((each for each in self.extracts if each.contents.answers(options)), None)
        if extract is None:
            raise needs_original(
                f"The project holds only the columns in use of {quoted(source.name)}, so it cannot be read with "
                "another sheet, separator, encoding or row of headings, or with other rows shown."
            )
        contents = extract.contents
        if contents.left_out:
            for column, _ in options.missing_in:
                require_saved(column, contents.names)
        digest = hashlib.sha256(repr((self.digest, options, contents.names)).encode()).hexdigest()
        return replace(finish(extract.cells, source.name, options, digest), left_out=contents.left_out)


class FrameFile(DataFile):
    """A DataFrame in place of a file. It has bytes, as Parquet, only if they are needed for saving or checking."""

    def __init__(self, frame: pd.DataFrame, with_content: bool) -> None:
        super().__init__(_parquet(frame) if with_content else b"")
        self._frame = frame

    def cells(self, options: ReadOptions) -> Cells:
        return frame_cells(self._frame)

    def _read(self, source: Source) -> Table:
        return from_frame(self._frame, source.name, source.reading)


def _parquet(frame: pd.DataFrame) -> bytes:
    """A column of Python objects can mix numbers and words, which Parquet cannot, so it is saved as text."""
    mixed = [name for name, dtype in frame.dtypes.items() if pd.api.types.is_object_dtype(dtype)]
    content = io.BytesIO()
    try:
        frame.astype(dict.fromkeys(mixed, "str")).rename(columns=str).to_parquet(content, index=False)
    except (ValueError, pa.ArrowException) as error:
        raise InputError(f"This DataFrame cannot be saved in a project: {error}") from None
    return content.getvalue()


@cache
def sample_file(key: str) -> tuple[Source, DataFile]:
    """Samples are small and public, so every visitor shares them."""
    chosen = sample(key)
    file = DataFile((FOLDER / f"{chosen.key}.csv").read_bytes())
    return Source(chosen.title, file.digest, ReadOptions(), chosen.key), file
