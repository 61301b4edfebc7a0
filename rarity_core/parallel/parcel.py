"""Sending a worker what a user has defined, perhaps in a notebook, so that a failure to send it fails one fit."""

import sys
from typing import Any

import cloudpickle


class Parcel:
    """It is packed at once, and any error comes to the sender. It is opened inside the worker's call."""

    def __init__(self, value: object) -> None:
        self._content = cloudpickle.dumps(value)
        self._paths = list(sys.path)

    def open(self) -> Any:
        sys.path += [path for path in self._paths if path not in sys.path]  # the user's modules lie there
        return cloudpickle.loads(self._content)
