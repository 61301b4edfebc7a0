"""Running one pass over a large file, here or on workers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from rarity_core.data.large.parts import LargeParts, Share
from rarity_core.interruption import READING, report_step
from rarity_core.messages import InputError, WayOut

if TYPE_CHECKING:
    from rarity_core.parallel.pool import Workers

Result = TypeVar("Result")
_CALLS_FOR_A_WORKER = 4  # at a time, so that few results wait to be added up
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class _Refusal:
    message: str
    ways_out: tuple[WayOut, ...]


def _on_a_worker(read: Callable[[Share, str], object], share: Share) -> object:
    try:
        return read(share, "")
    except InputError as error:
        return _Refusal(str(error), error.ways_out)


def _step(purpose: str, done: int, total: int) -> str:
    return f"{READING} {purpose}: {done / total:.0%}"


def _on_workers(
    shares: list[Share], read: Callable[[Share, str], Any], purpose: str, workers: "Workers"
) -> Iterator[Any]:
    """The workers run a call again if its process dies."""
    from rarity_core.parallel.pool import Failure

    size = _CALLS_FOR_A_WORKER * workers.count
    for start in range(0, len(shares), size):
        calls = {place: partial(_on_a_worker, read, share) for place, share in enumerate(shares[start : start + size])}
        job = workers.submit(calls)
        try:
            while not job.wait(_POLL_SECONDS):
                report_step(_step(purpose, start + len(job.results), len(shares)))
        finally:
            job.cancel()
        for result in (job.results.pop(place) for place in calls):
            if isinstance(result, Failure):
                raise InputError(f"A part of the file could not be counted. {result.reason}")
            if isinstance(result, _Refusal):
                raise InputError(result.message, *result.ways_out)
            yield result


def one_pass(
    parts: LargeParts, read: Callable[[Share, str], Result], purpose: str, workers: "Workers | None"
) -> Iterator[Result]:
    """What `read` gives for each share of the file, in their order. `purpose` continues "Reading the file …"."""
    shares = parts.shares
    if workers:
        yield from _on_workers(shares, read, purpose, workers)
        return
    for done, share in enumerate(shares):
        yield read(share, _step(purpose, done, len(shares)))
