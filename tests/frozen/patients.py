"""Made-up patients, and the ways from them to a rule's decisions."""

import numpy as np
import pandas as pd

import rarity_core as rl
from rarity_core.data.reading import read_table
from rarity_core.frozen.applying import apply_rule
from rarity_core.frozen.file import read_rule, rule_json
from rarity_core.frozen.freezing import freeze
from rarity_core.project.data_file import DataFile

GRADES = ["low", "medium", "high"]


def patients(seed=0, rows=150):
    draw = np.random.default_rng(seed)
    ill = draw.random(rows) < 0.35
    return pd.DataFrame(
        {
            "ill": np.where(ill, "yes", "no"),
            "crp": np.exp(draw.normal(2.5 + ill, 0.8)).round(1),
            "albumin": draw.normal(40 - 4 * ill, 4).round(1),
            "risk": (1 / (1 + np.exp(-draw.normal(2 * ill - 1, 1)))).round(3),
            "sex": draw.choice(["F", "M"], rows),
            "grade": np.array(GRADES)[draw.normal(0.6 + ill, 0.7).round().clip(0, 2).astype(int)],
            "amount": draw.integers(20, 900, rows),
        }
    )


def csv_of(frame):
    return DataFile(frame.to_csv(index=False).encode())


def rule_of(frame, **keywords):
    """As it comes back from its file."""
    return read_rule(rule_json(freeze(rl.evaluate(frame, label="ill", **keywords))))


def applied(rule, frame):
    return apply_rule(rule, read_table(csv_of(frame).content, "new.csv", rule.read_options(frame.columns)))[0]


def decisions(rule, **columns):
    flagged = applied(rule, pd.DataFrame(columns).assign(filler="x")).decided
    return [None if np.isnan(each) else int(each) for each in flagged]


def counts_of(flagged, is_positive):
    flagged, is_positive = np.asarray(flagged, bool), np.asarray(is_positive, bool)
    cells = {"tp": (True, True), "fp": (True, False), "fn": (False, True), "tn": (False, False)}
    return {key: int(((flagged == a) & (is_positive == b)).sum()) for key, (a, b) in cells.items()}
