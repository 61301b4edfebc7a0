"""A file that is still on the disk, so that a command need not hold its bytes beside its table."""

import hashlib
from pathlib import Path

from rarity_core.data.reading import read_table
from rarity_core.data.table import Table
from rarity_core.messages import InputError, quoted
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Source

WORTH_FREEING = 20_000_000  # bytes


class DiskFile(DataFile):
    """Unless it `keeps_content`, the bytes are freed as soon as they are split into cells, and read again if needed."""

    def __init__(self, path: Path, content: bytes) -> None:
        super().__init__(content)
        self._path = path
        self.keeps_content = True

    @property
    def content(self) -> bytes:
        return self._content or self._read_again()

    @content.setter
    def content(self, content: bytes) -> None:
        self._content = content

    def _read_again(self) -> bytes:
        try:
            content = self._path.read_bytes()
        except OSError:
            content = b""
        if hashlib.sha256(content).hexdigest() != self.digest:
            raise InputError(f"{quoted(self._path, 200)} changed while it was being read. Run the command again.")
        return content

    def _handed_over(self) -> bytes:
        content = self.content
        if not self.keeps_content:
            self._content = b""
        return content

    def _read(self, source: Source) -> Table:
        return read_table(self._handed_over(), source.name, source.reading, self.digest)
