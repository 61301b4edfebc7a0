"""Time and peak memory of `rarity evaluate --json` on a CSV file, beside a script of pandas and scikit-learn."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.common import TEN_MILLION, simulated, timed

# The peak is read from Linux's own record, which unlike getrusage() starts afresh in a new program.
_PEAK = "import atexit, sys; atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr))\n"
_OURS = "from rarity_core.cli import main; main()"
_PEER = """import pandas as pd
from sklearn.metrics import roc_auc_score
data = pd.read_csv(sys.argv[1])
print(roc_auc_score(data.label, data.score))"""


def _run(code: str, *arguments: str) -> tuple[str, float]:
    """What the code prints, and its peak megabytes."""
    done = subprocess.run([sys.executable, "-c", _PEAK + code, *arguments], check=True, capture_output=True, text=True)
    peak_kibibytes = int(done.stderr.split("VmHWM:")[1].split()[0])
    return done.stdout, peak_kibibytes * 1024 / 1e6


def main() -> None:
    for positives, negatives in ((1_000, 999_000), TEN_MILLION):
        with tempfile.TemporaryDirectory() as folder:
            path = str(Path(folder) / "scores.csv")
            pyarrow.csv.write_csv(pa.table(simulated(positives, negatives)), path)
            flags = ("evaluate", path, "--label", "label", "--score", "score", "--json")
            own_time, (own, own_peak) = timed(partial(_run, _OURS, *flags))
            peer_time, (peer, peer_peak) = timed(partial(_run, _PEER, path), 1)
        assert np.isclose(json.loads(own)["scores"][0]["auc"]["value"], float(peer))
        print(
            f"| {positives + negatives:,} | {own_time:.1f} s | {own_peak:,.0f} MB | {peer_time:.1f} s | "
            f"{peer_peak:,.0f} MB |"
        )
