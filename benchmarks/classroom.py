"""Thirty visitors with their own files, who take each step at the same instant. It fails on any mix-up."""

import argparse
import io
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil

from benchmarks.light_visitor import LightVisitor
from scripts.browser import SERVE, server

VISITORS = 30
COMPARING = 3
ROWS = 20_000
_PANEL = "rarity_panel"
_RULE = {"objective": "specificity", "constraints": [{"key": "sensitivity", "at_least": True, "value": 0.9}]}
_BARE_PAGE = Path(__file__).resolve().with_name("bare_classroom.py")
_BARE = (
    *(sys.executable, "-m", "streamlit", "run", str(_BARE_PAGE), "--server.address=127.0.0.1"),
    *("--server.headless=true", "--server.fileWatcherType=none", "--browser.gatherUsageStats=false"),
    *("--logger.hideWelcomeMessage=true", "--server.port"),
)


def _file(number: int) -> bytes:
    rng = np.random.default_rng(number)
    y = np.arange(ROWS) < 500 + number
    columns = {name: (rng.normal(size=ROWS) + y).round(4) for name in ("score", "a", "b")}
    return pd.DataFrame({"label": y.astype(int), **columns}).to_csv(index=False).encode()


class Classroom:
    """Visitors of one server. `waits` has the median wait of each step, and its line of the table is printed."""

    def __init__(self, name: str, address: str) -> None:
        self.name = name
        self.address = address
        self.process = next(child for child in psutil.Process().children() if address.split(":")[2] in child.cmdline())
        self.files = [_file(number) for number in range(VISITORS)]
        self.visitors: dict[int, LightVisitor] = {}
        self.thresholds: dict[int, float] = {}
        self.waits: dict[str, float] = {}

    def _processor_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    def together(self, step: str, act: Callable[[int], float | None], timed: range = range(VISITORS)) -> None:
        """A visitor waits until `act` ends, or until the moment that it returns."""
        used, start = self._processor_seconds(), time.perf_counter()
        with ThreadPoolExecutor(VISITORS) as threads:
            ends = list(threads.map(lambda number: act(number) or time.perf_counter(), range(VISITORS)))
        waits = [ends[number] - start for number in timed]
        self.waits[step] = float(np.median(waits))
        print(
            f"| {self.name} | {step} | {self.waits[step]:.2f} s | {max(waits):.2f} s "
            f"| {time.perf_counter() - start:.2f} s | {self._processor_seconds() - used:.2f} s |",
            flush=True,
        )

    def arrive(self, number: int, page: str = "") -> None:
        self.visitors[number] = LightVisitor(self.address, page)
        self.visitors[number].arrive()

    def upload(self, number: int) -> None:
        self.visitors[number].upload(f"visitor{number}.csv", self.files[number])
        self.visitors[number].settle()


@contextmanager
def _classroom(name: str, command: Sequence[str], folder: Path | None) -> Iterator[Classroom]:
    with server(command=command, folder=folder) as address:
        room = Classroom(name, address)
        yield room
        for visitor in room.visitors.values():
            visitor.leave()
        workers = room.process.children()
    assert not psutil.wait_procs(workers, timeout=10)[1], "A worker outlived the server."


def _open_file(room: Classroom, number: int) -> None:
    visitor = room.visitors[number]
    room.upload(number)
    if number < COMPARING:
        visitor.choose("Features")
    else:
        visitor.press("Explore thresholds")
    visitor.settle()


def _ask_for_a_rule(visitor: LightVisitor) -> dict[str, Any]:
    """It returns the first answer, as soon as that has come."""
    view = visitor.data_of(_PANEL)["view"]
    view |= {"rule": view["rule"] | _RULE, "follows": [True] * len(view["follows"])}
    visitor.tell(_PANEL, message={"serial": 1, "view": view, "request": {}, "cell": None})
    visitor.elements = {}
    visitor.wait_for(lambda: visitor.component(_PANEL))
    return visitor.data_of(_PANEL)


def _act(room: Classroom, number: int) -> float:
    visitor = room.visitors[number]
    if number < COMPARING:
        visitor.press("Compare resampling")
        visitor.settle()
        return time.perf_counter()
    answer = _ask_for_a_rule(visitor)
    answered = time.perf_counter()
    visitor.settle()
    score = answer["scores"][answer["view"]["score"]]
    assert answer["serial"] == 1 and score["name"] == "score" and score["tp"][-1] == 500 + number
    room.thresholds[number] = answer["view"]["thresholds"][answer["view"]["score"]]
    return answered


def _dashboard(name: str, folder: Path | None = None) -> Classroom:
    with _classroom(name, SERVE, folder) as room:
        room.arrive(0, "resampling")  # it loads every library
        room.visitors[0].leave()
        before = room.process.memory_info().rss
        room.together("The first screen", room.arrive)
        for number in range(VISITORS):
            room.visitors[number].leave()
            room.arrive(number, "data")
        room.together("From an upload to its threshold", lambda number: _open_file(room, number))
        room.together("A rule's answer", lambda number: _act(room, number), range(COMPARING, VISITORS))
        for number, visitor in room.visitors.items():
            assert f"visitor{number}.csv" in visitor.text.replace("\\", "") and 'class="say-error' not in visitor.text
        after = room.process.memory_info().rss
        print(f"| {name} | Memory: {before / 1e6:.0f} MB before, and {after / 1e6:.0f} MB with all there | | | | |")
    return room


def _bare_page() -> Classroom:
    def ask(number: int) -> None:
        if number >= COMPARING:
            room.visitors[number].choose("Sensitivity")
            room.visitors[number].settle()
            room.thresholds[number] = float(room.visitors[number].text)

    with _classroom("A bare page", _BARE, _BARE_PAGE.parent) as room:  # a folder without the dashboard's settings
        room.arrive(0)
        room.visitors[0].leave()
        room.together("The first screen", room.arrive)
        room.together("From an upload to its threshold", room.upload)
        room.together("A rule's answer", ask, range(COMPARING, VISITORS))
    return room


def _show_ratios(ours: Classroom, other: Classroom) -> None:
    for number, threshold in ours.thresholds.items():
        rows = pd.read_csv(io.BytesIO(ours.files[number]))
        negatives = rows["score"][rows["label"] == 0]  # thresholds with the same false alarms tie under the rule
        assert (negatives >= threshold).sum() == (negatives >= other.thresholds[number]).sum()
    for step, wait in ours.waits.items():
        print(f"{step}: {wait / other.waits[step]:.2f} of the median wait of {other.name.lower()}")


def main(earlier: Path | None = None) -> None:
    print("| Server | Step | Median wait | Longest wait | Until all is drawn | The server's processor time |")
    ours = _dashboard("Rarity Lab")
    _show_ratios(ours, _dashboard("The other version", earlier) if earlier else _bare_page())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="Another version's source, to measure in place of the bare page.")
    main(parser.parse_args().folder)
