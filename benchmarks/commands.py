"""Running a command in a new process, for its time and its peak memory."""

import subprocess
import sys
import time
from dataclasses import dataclass

# The peak is read from Linux's own record, which unlike getrusage() starts afresh in a new program.
_PEAK = "import atexit, sys; atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr))\n"
RARITY = "from rarity_core.cli import main; main()"


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    megabytes: float

    @property
    def cells(self) -> str:
        return f"{self.seconds:.1f} s | {self.megabytes:,.0f} MB"


def _run_once(code: str, arguments: tuple[str, ...]) -> Finished:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _PEAK + code, *arguments], check=True, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    peak_kibibytes = int(done.stderr.split("VmHWM:")[1].split()[0])
    return Finished(done.stdout, seconds, peak_kibibytes * 1024 / 1e6)


def run(code: str, *arguments: str, repeats: int = 3) -> Finished:
    """The run with the median time."""
    runs = sorted((_run_once(code, arguments) for _ in range(repeats)), key=lambda each: each.seconds)
    return runs[repeats // 2]


def bare_streamlit(script: str) -> tuple[str, ...]:
    """The command for a peer's page. Its last word is the flag for the port."""
    flags = ("--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
    return (sys.executable, "-m", "streamlit", "run", script, *flags, "--server.port")
