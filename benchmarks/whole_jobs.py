"""The processor time of commands on smaller files, from their start, beside a script that does the bare sums."""

import json
import re
import resource
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.commands import RARITY, run
from benchmarks.common import SKULLS, simulated

_READ = "import pandas as pd\nfrom sklearn.metrics import roc_auc_score\ndata = pd.read_csv(sys.argv[1])\n"
_WEIGHTED = _READ + "print(roc_auc_score(data.label, data.score, sample_weight=data.weight))"
_CROSS_VALIDATED = f"""{_READ}
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
print(cross_val_score(LogisticRegression(), data.filter(like="x"), data.label, cv=folds, scoring="roc_auc").mean())"""
_BY_DAY = f"""{_READ}
from matplotlib.figure import Figure
alerts = (data.score >= float(sys.argv[2])).groupby(data.date).sum()
figure = Figure()
figure.add_subplot().bar(range(len(alerts)), alerts)
figure.savefig(sys.argv[1] + ".svg")
print(alerts.tolist())"""


def _used() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _timed(code: str, *arguments: str, repeats: int = 1) -> tuple[float, str]:
    """The mean seconds of processor time, and what was printed."""
    before = _used()
    output = run(code, *arguments, repeats=repeats).output
    return (_used() - before) / repeats, output


def _show(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.2f} s | {peer} | {theirs:.2f} s | {ours / theirs:.2f} |", flush=True)


def _small_file(path: str) -> None:
    simulated(*SKULLS).to_csv(path, index=False)
    ours, printed = _timed(RARITY, "evaluate", path, "--label", "label", "--score", "score", repeats=3)
    theirs, _ = _timed("import sklearn.metrics", repeats=3)
    assert "(29 of 358)" in printed
    _show("`rarity evaluate`, 358 rows", ours, "Only importing scikit-learn's metrics", theirs)


def _weighted(path: str) -> None:
    frame = simulated(50_000, 950_000)
    frame.assign(weight=np.random.default_rng(1).uniform(1, 9, len(frame)).round(2)).to_csv(path, index=False)
    flags = ("--label", "label", "--score", "score", "--weight", "weight", "--json")
    ours, printed = _timed(RARITY, "evaluate", path, *flags)
    theirs, auc = _timed(_WEIGHTED, path)
    score = json.loads(printed)["scores"][0]
    assert score["expected"] and np.isclose(score["auc"]["value"], float(auc))
    _show("1,000,000 weighted rows, with what to expect in new cases", ours, "The weighted AUC", theirs)


def _combined(path: str) -> None:
    rng = np.random.default_rng(0)
    labels = (rng.random(30_000) < 0.1).astype(int)
    columns = {f"x{number}": rng.normal(labels / number).round(4) for number in (1, 2, 3)}
    pd.DataFrame({"label": labels, **columns}).to_csv(path, index=False)
    ours, printed = _timed(RARITY, "evaluate", path, "--label", "label", "--combine", "m = x1 + x2 + x3", "--json")
    theirs, auc = _timed(_CROSS_VALIDATED, path)
    assert abs(json.loads(printed)["scores"][0]["expected"]["auc"]["value"] - float(auc)) < 0.001
    _show("`--combine`, 30,000 rows of 3 columns", ours, "Logistic regression, 10 times 10 folds", theirs)


def _periods(path: str) -> None:
    frame = simulated(5_000, 95_000)
    days = np.datetime64("2010-01-01") + np.arange(len(frame)) % 5_000
    frame.assign(date=days).to_csv(path, index=False)
    report = Path(f"{path}.html")
    flags = ("--label", "label", "--score", "score", "--date", "date", "--period", "day", "--threshold", "0.005")
    ours, _ = _timed(RARITY, "report", path, *flags, "--out", str(report))
    theirs, alerts = _timed(_BY_DAY, path, "0.005")
    rows = re.findall(r">\d{4}-\d\d-\d\d</th><td>\d+</td><td>\d+</td><td>(\d+)<", report.read_text("utf-8"))
    assert list(map(int, rows)) == json.loads(alerts)
    _show("A report of 100,000 rows in 5,000 days", ours, "The alerts by `groupby`, and their bar chart", theirs)


def main() -> None:
    print("| Work | Processor time | Peer | Its processor time | Ratio |")
    with tempfile.TemporaryDirectory() as folder:
        for job in (_small_file, _weighted, _combined, _periods):
            job(str(Path(folder) / "rows.csv"))
