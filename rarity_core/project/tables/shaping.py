"""From a project's files to one table: reading, joining and stacking."""

from collections.abc import Mapping
from dataclasses import replace

from rarity_core.data import limits
from rarity_core.data.joining import joined_table
from rarity_core.data.readers.layouts import Readings, by_reader_and_case
from rarity_core.data.reshaping import stacked
from rarity_core.data.table import ReadOptions, Table, folded
from rarity_core.messages import InputError, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Join, Source


def own_part(file: DataFile, source: Source, reading: ReadOptions) -> Table:
    """Of two joined files: this one, read without the missing values of columns that lie in the other."""
    table = file.table(replace(source, reading=replace(reading, missing_in=())))
    names = set(map(folded, table.frame.columns))
    own = tuple(pair for pair in reading.missing_in if folded(pair[0]) in names)
    return file.table(replace(source, reading=replace(reading, missing_in=own)))


def joined_part(file: DataFile, join: Join, reading: ReadOptions) -> Table:
    """The other file. `reading` is the first file's, of which only what concerns the values applies."""
    reading = replace(reading, sheet=join.sheet, separator=None, encoding=None, decimal=None, header_row=None)
    return own_part(file, Source(join.name, join.digest), reading)


def _shaped(files: Mapping[str, DataFile], source: Source) -> Table:
    file = files[source.digest]
    if source.join is None:
        table = file.table(source)
    else:
        join = source.join
        if join.digest not in files:
            raise InputError(f"The project was saved without {quoted(join.name)}. Join that file again.", "join")
        other = joined_part(files[join.digest], join, source.reading)
        own = own_part(file, source, source.reading)
        limits.check_memory(len(own.frame) * len(other.frame.columns) * limits.MEMORY_FOR_A_CELL, "Joining the files")
        table = joined_table(own, other, join.columns, join.unmatched)
        table = replace(table, options=source.reading)
    return stacked(table, source.classes) if source.classes else by_reader_and_case(table, source.readings)


def shaped_table(files: Mapping[str, DataFile], source: Source) -> Table:
    """The file's table, with any joined columns, and with a column for each class stacked into one."""
    file = files[source.digest]
    if source.join is None and source.classes is None and not source.readings.rating_columns:
        return file.table(source)
    joined = source.join and files.get(source.join.digest)  # the whole file can take the place of its saved columns
    return file.shapes("shaped", (source, joined), lambda: _shaped(files, source), keep=2)


def unshaped_table(files: Mapping[str, DataFile], source: Source) -> Table:
    """With the files' own columns."""
    return shaped_table(files, replace(source, classes=None, readings=Readings()))
