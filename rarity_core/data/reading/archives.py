"""Unpacks gzip, bzip2, xz and a zip of one file, within the size limit."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from rarity_core.data import limits
from rarity_core.messages import InputError, counted, listed

ARCHIVE_EXTENSIONS = ("gz", "bz2", "xz", "zip")
ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_OFFICE_MEMBERS = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}


def unpack(content: bytes) -> bytes:
    """The file inside an archive. Anything else, a workbook included, comes back as it is."""
    with _refusing_damage():
        if content.startswith(b"\x1f\x8b"):
            return _read(gzip.open(io.BytesIO(content)))
        if re.match(rb"BZh[1-9](1AY&SY|\x17rE8P)", content):
            return _read(bz2.open(io.BytesIO(content)))
        if content.startswith(b"\xfd7zXZ\x00"):
            return _read(lzma.open(io.BytesIO(content)))
        if content.startswith(ZIP_SIGNATURES) and not is_office_zip(content):
            archive = zipfile.ZipFile(io.BytesIO(content))
            return member_content(archive, _only_file(archive))
    return content


def is_office_zip(content: bytes) -> bool:
    return content.startswith(ZIP_SIGNATURES) and any(each.filename in _OFFICE_MEMBERS for each in members(content))


def members(content: bytes) -> list[zipfile.ZipInfo]:
    with _refusing_damage():
        return zipfile.ZipFile(io.BytesIO(content)).infolist()


def visible_files(listing: list[zipfile.ZipInfo]) -> list[zipfile.ZipInfo]:
    """macOS adds hidden files to every zip that it makes."""
    return [each for each in listing if not (each.is_dir() or PurePosixPath(each.filename).name[:1] == ".")]


def member_content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise InputError("The zip is protected by a password. Unzip it and open the table inside.")
    limits.check_bytes(member.file_size)
    with _refusing_damage():
        return _read(archive.open(member))


def _only_file(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = visible_files(archive.infolist())
    if len(files) != 1:
        names = f" ({listed(each.filename for each in files)})" if files else ""
        raise InputError(f"The zip holds {counted(len(files), 'file')}{names}. Unzip it and open one table.")
    return files[0]


def _read(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    unpacked = io.BytesIO()
    with stream:
        while block := stream.read(1 << 20):
            limits.check_bytes(unpacked.tell() + len(block))
            unpacked.write(block)
    return unpacked.getvalue()


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, OverflowError, zipfile.BadZipFile, zlib.error, lzma.LZMAError):
        raise InputError("The workbook or archive is damaged or incomplete. Save or download it again.") from None
