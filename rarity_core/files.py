"""Writing files without ever harming one that the user already has."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rarity_core.messages import InputError, quoted

_STANDARD_OUTPUT = 1  # its file descriptor


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path]) -> None:
    """Call before the work. It refuses a path that cannot be written, or that names an input or another output.

    None stands for an output that was not asked for.
    """
    inputs = list(inputs)
    earlier: list[Path] = []
    for path in outputs:
        if path is None:
            continue
        with _explaining_failure(path):
            if any(_is_same_file(path, other) for other in inputs):
                raise _cannot_write(path, "it is the input file, and your data would be lost")
            if any(_would_be_a_part(path, other) for other in inputs):
                raise _cannot_write(path, "it is in the input folder, where every file is read as a part of the data")
            if any(_is_same_file(path, other) for other in earlier):
                raise _cannot_write(path, "another output goes to the same file")
            _check_writable(path)
        earlier.append(path)


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write beside the file and then replace it, so that a failure leaves an earlier file whole."""
    pieces = [content] if isinstance(content, bytes) else content
    with _explaining_failure(path):
        if is_standard_output(path):
            sys.stdout.flush()
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.flush()
        elif _is_device_or_pipe(path):
            with path.open("wb") as file:
                file.writelines(pieces)
        else:
            _replace(_without_links(path), pieces)


def is_standard_output(path: Path) -> bool:
    """True of /dev/stdout, also when the shell has sent it to a file."""
    try:
        return path.is_symlink() and os.path.samestat(path.stat(), os.fstat(_STANDARD_OUTPUT))
    except OSError:
        return False


def _replace(target: Path, pieces: Iterable[bytes]) -> None:
    draft = _draft_beside(target)
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)  # a private file stays private
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise _cannot_write(path, "it is a folder, and a file's name is needed")
    if path.exists() and not os.access(path, os.W_OK):
        raise _cannot_write(path, "the file is read-only")
    if is_standard_output(path) or _is_device_or_pipe(path):
        return
    target = _without_links(path)
    if not target.parent.is_dir():
        raise _cannot_write(path, f"there is no folder {quoted(target.parent, 200)}")
    draft = _draft_beside(target)  # only trying shows whether the folder takes a new file
    draft.touch(exist_ok=False)
    draft.unlink()


def _is_same_file(first: Path, second: Path) -> bool:
    if first.exists() and second.exists():
        return first.samefile(second)
    # Windows and macOS do not tell "Report" from "report".
    return str(_without_links(first)).casefold() == str(_without_links(second)).casefold()


def _would_be_a_part(path: Path, folder: Path) -> bool:
    return _without_links(folder) in _without_links(path).parents


def _is_device_or_pipe(path: Path) -> bool:
    return path.exists() and not path.is_file()


def _without_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _draft_beside(target: Path) -> Path:
    return target.with_name(f".rarity-{uuid.uuid4().hex}.tmp")


def _cannot_write(path: Path, cause: str) -> InputError:
    return InputError(f"Cannot write {quoted(path, 200)}: {cause}. Choose another path.")


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _cannot_write(path, error.strerror or str(error)) from None
