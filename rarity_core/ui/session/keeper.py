"""Keeps each browser tab's workspace in memory, across reloads and lost connections, for a limited time."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol
from uuid import uuid4

from rarity_core.serving.sizes import Sizes, sizes_in
from rarity_core.ui.session.workspace import Workspace

RELOAD_SECONDS = 60  # for so long, work stays even if it passes the memory by itself
_MOST_KEPT = 2_000  # workspaces of visitors who have left
_MOST_REASONS = 10_000

Reason = Literal["expired", "memory", "cleared"]


class Connection(Protocol):
    def is_open(self) -> bool: ...

    def end(self) -> None: ...


@dataclass(eq=False)
class Kept:
    """`family` is shared by a tab and its duplicates."""

    workspace: Workspace
    last_seen: float
    family: str = field(default_factory=lambda: uuid4().hex)
    connection: Connection | None = None
    is_gone: bool = False
    sizes_while_away: Sizes | None = None  # so that they are measured once

    @property
    def is_away(self) -> bool:
        return not (self.connection and self.connection.is_open())


def duration_text(minutes: float) -> str:
    if minutes == 24 * 60:
        return "a day"
    return "a minute" if minutes == 1 else f"{minutes:,g} minutes"


class Keeper:
    """A tab's token is its only key. It is a secret that stays in that tab, and never appears in an address."""

    def __init__(self, minutes: float, megabytes: float, clock: Callable[[], float] = time.time) -> None:
        self.minutes = minutes
        self.megabytes = megabytes
        self.server = uuid4().hex  # so that a tab can tell a restart from an expiry
        self._clock = clock
        self._kept: dict[str, Kept] = {}
        self._reasons: dict[str, Reason] = {}
        self._lock = threading.RLock()

    def find(self, token: str) -> Kept | None:
        with self._lock:
            return self._kept.get(token)

    def add(self, token: str, workspace: Workspace) -> Kept:
        with self._lock:
            self._reasons.pop(token, None)
            self._kept[token] = Kept(workspace, self._clock())
            return self._kept[token]

    def duplicate(self, token: str, original: Kept) -> Kept:
        kept = self.add(token, original.workspace.copy())
        kept.family = original.family
        return kept

    def visit(self, kept: Kept, connection: Connection | None) -> None:
        """The tab's earlier connection is ended, since it holds on to whatever it showed."""
        kept.last_seen = self._clock()
        kept.sizes_while_away = None
        if kept.connection and kept.connection is not connection:
            kept.connection.end()
        kept.connection = connection

    def why_gone(self, token: str, server: str) -> str:
        """For a tab whose work is not here: the start of a sentence, or nothing if the user cleared it themselves."""
        if server != self.server:
            return "The server has restarted"
        reason = self._reasons.get(token, "expired")
        if reason == "cleared":
            return ""
        if reason == "memory":
            return "The server needed the memory while you were away"
        return f"You were away for more than {duration_text(self.minutes)}"

    def _drop(self, token: str, reason: Reason) -> None:
        kept = self._kept.pop(token)
        kept.is_gone = True
        kept.workspace.clear()
        if kept.connection and kept.is_away:
            kept.connection.end()
        self._reasons[token] = reason
        if len(self._reasons) > _MOST_REASONS:
            del self._reasons[next(iter(self._reasons))]

    def clear(self, cleared: Kept) -> None:
        """Also the duplicates of its tab that are no longer open."""
        with self._lock:
            for token, kept in list(self._kept.items()):
                if kept is cleared or (kept.family == cleared.family and kept.is_away):
                    self._drop(token, "cleared")

    def _sizes_here(self) -> Sizes:
        with self._lock:
            here = [kept.workspace for kept in self._kept.values() if not kept.is_away]
        return sizes_in(here)

    def bytes_in_use(self) -> int:
        """By the visitors who are here: their files, tables, cached results and finished fits."""
        return sum(self._sizes_here().values())

    def bytes_for_fits(self) -> int:
        """What running jobs may take, also those of visitors who have left."""
        with self._lock:
            stores = {store for kept in self._kept.values() for store in kept.workspace.stores_of_fits()}
        return sum(store.bytes_for_jobs() for store in stores)

    def sweep(self) -> bool:
        """Drop what has expired, and then the longest away until the rest fits the memory. True if any was dropped."""
        with self._lock:
            now = self._clock()
            before = len(self._kept)
            away = []
            for token, kept in self._kept.items():
                if kept.is_away:
                    away.append((token, kept))
                else:
                    kept.last_seen = now

            held = set(self._sizes_here()) if away else set()
            used = 0
            for place, (token, kept) in enumerate(sorted(away, key=lambda pair: -pair[1].last_seen)):
                if kept.sizes_while_away is None:
                    kept.sizes_while_away = sizes_in(kept.workspace)
                its_own = {thing: size for thing, size in kept.sizes_while_away.items() if thing not in held}
                if now - kept.last_seen > 60 * self.minutes:
                    self._drop(token, "expired")
                elif used + sum(its_own.values()) > 1e6 * self.megabytes or place >= _MOST_KEPT:
                    if now - kept.last_seen > RELOAD_SECONDS:
                        self._drop(token, "memory")
                else:
                    used += sum(its_own.values())
                    held.update(its_own)
            return len(self._kept) < before
