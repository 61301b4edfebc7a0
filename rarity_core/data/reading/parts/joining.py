"""Reads a zip of parts as one table."""

import io
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from rarity_core.data import limits
from rarity_core.data.reading import archives
from rarity_core.data.reading.finishing import Parsed
from rarity_core.data.reading.formats import recognise
from rarity_core.data.reading.parts.agreement import ONE_TABLE, named, naming, refuse_copy
from rarity_core.data.reading.parts.listing import Part, parts_among
from rarity_core.data.reading.parts.of_parquet import damage_text, read_parquet_parts
from rarity_core.data.reading.parts.of_text import read_text_parts
from rarity_core.data.table import ReadOptions, folded
from rarity_core.messages import InputError, Note, counted, listed

_FORMAT_NAMES = {"parquet": "Parquet", "csv": "text"}
_BLANK = re.compile(rb"(?:\xef\xbb\xbf)?\s*")


def is_zip_of_parts(content: bytes) -> bool:
    if not content.startswith(archives.ZIP_SIGNATURES) or archives.is_office_zip(content):
        return False
    files = archives.visible_files(archives.members(content))
    return len(files) > 1 or any("=" in each.filename.rpartition("/")[0] for each in files)


def read_parts(content: bytes, options: ReadOptions) -> Parsed:
    contents = _unpacked(content)
    filled = {part: each for part, each in contents.items() if not _BLANK.fullmatch(each)}
    parsed = None
    if filled:
        is_parquet = _common_format(filled) == "parquet"
        parsed, rows = read_parquet_parts(filled) if is_parquet else read_text_parts(filled, options)
    if parsed is None:
        raise InputError(f"No part has any rows ({listed((part.name for part in contents), 3)}).")
    _refuse_copies(parsed.frame, rows, contents)
    text = f"The table is read from {counted(len(rows), 'part')}, starting with {named(next(iter(rows)))}."
    if empty := [part.name for part in contents if part not in rows]:
        text += f" {counted(len(empty), 'other part')} had no rows ({listed(empty, 2)})."
    return replace(parsed, frame=_with_partitions(parsed.frame, rows), notes=(Note("parts", text), *parsed.notes))


def _unpacked(content: bytes) -> dict[Part, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    files = [each for each in archive.infolist() if not each.is_dir()]
    members = {each.filename.replace("\\", "/"): each for each in files}
    if len(members) < len(files):
        raise InputError("The zip holds two files of the same name. Unzip it, and open the folder or one table.")
    parts = parts_among(members, lambda name: archives.member_content(archive, members[name]))
    limits.check_bytes(sum(members[part.name].file_size for part in parts))
    contents = {}
    size = 0
    for part in parts:
        with naming(part):
            contents[part] = archives.unpack(archives.member_content(archive, members[part.name]))
        size += len(contents[part])
        limits.check_bytes(size)
    return contents


def _common_format(contents: dict[Part, bytes]) -> str:
    formats: dict[str, Part] = {}
    for part, content in contents.items():
        with naming(part):
            found = recognise(content).extensions[0]
        if found != "parquet" and part.name.endswith(".parquet"):
            raise InputError(damage_text(part))
        if found not in _FORMAT_NAMES:
            raise InputError(f"{named(part)} is neither Parquet nor CSV, so it cannot be a part. {ONE_TABLE}")
        formats.setdefault(found, part)
    if len(formats) > 1:
        kinds = " and ".join(f"{named(part)} is {_FORMAT_NAMES[found]}" for found, part in formats.items())
        raise InputError(f"The parts are in different formats: {kinds}. {ONE_TABLE}")
    return next(iter(formats))


def _refuse_copies(frame: pd.DataFrame, rows: dict[Part, int], contents: dict[Part, bytes]) -> None:
    originals: dict[object, Part] = {}
    start = 0
    for part, count in rows.items():
        original = originals.setdefault((part.partition, contents[part]), part)
        if original != part:
            refuse_copy(part, original, frame.iloc[start : start + count])
        start += count


def _with_partitions(frame: pd.DataFrame, rows: dict[Part, int]) -> pd.DataFrame:
    """Some writers also keep the column in the parts, and then that one is read."""
    of_rows = np.repeat(np.arange(len(rows)), list(rows.values()))
    for place, (key, _) in enumerate(next(iter(rows)).partition):
        if folded(key) not in map(folded, frame.columns):
            limits.check_shape(len(frame), frame.shape[1] + 1)
            values = pa.array([part.partition[place][1] for part in rows], pa.string())
            frame[key] = pd.arrays.ArrowExtensionArray(values.take(of_rows))
    return frame
