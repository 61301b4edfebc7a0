"""Runs a native library on a file in a process of its own, which may crash, hang or run out of memory.

The other modules here run in that process. They import nothing of this package, so that it starts quickly.
"""

import json
import os
import pickle
import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from rarity_core.data import limits
from rarity_core.messages import InputError, quoted

# For each module, the library that it needs and the oldest version with which it works.
LIBRARIES = {
    "row_groups": ("pyarrow", "18.1"),
    "sheets": ("python-calamine", "0.11"),
    "variables": ("pyreadstat", "1.3.3"),
}


def call(module: str, content: bytes, memory: int, problems: Mapping[str, str], **arguments: object) -> Any:
    """The result of the module's `load(content, **arguments)`, which may use `memory` bytes beyond its start-up.

    `problems` has the messages for "damaged", "large", "slow" and any other word that `load` returns.
    """
    here = Path(__file__).parent
    request = json.dumps([str(here / f"{module}.py"), 500_000_000 + memory, arguments])
    try:
        done = subprocess.run(
            [sys.executable, "-P", str(here / "child.py")],
            input=request.encode() + b"\n" + content,
            capture_output=True,
            timeout=limits.MAX_OPEN_SECONDS,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # each of NumPy's threads would reserve memory
        )
    except subprocess.TimeoutExpired:
        raise InputError(problems["slow"]) from None
    if done.returncode:
        _check_library(*LIBRARIES[module], was_loaded=bool(done.stdout), errors=done.stderr)
        large = re.search(rb"memory alloc|MemoryError|limit exceeded", done.stderr)
        raise InputError(problems["large" if large else "damaged"])
    answer = pickle.loads(memoryview(done.stdout)[1:])
    if isinstance(answer, str):
        raise InputError(problems[answer], "--encoding NAME" if answer == "encoding" else "")
    return answer


def _check_library(library: str, oldest: str, was_loaded: bool, errors: bytes) -> None:
    """Refuses in the library's name if the failure is not the file's."""
    way_out = f'Run pip install --upgrade "{library}>={oldest}", or save the data as CSV.'
    if not was_loaded:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(
            f"This kind of file is opened by the library {library}, which is missing or does not start: "
            f"{quoted(last_line, 200)}. {way_out}"
        )
    with suppress(metadata.PackageNotFoundError):
        installed = metadata.version(library)
        if _version_numbers(installed) < _version_numbers(oldest):
            raise InputError(
                f"This kind of file is opened by the library {library}, whose version {installed} is too old. {way_out}"
            )


def _version_numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", version)]
