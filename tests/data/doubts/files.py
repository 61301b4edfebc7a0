"""A small table for each kind of doubt."""

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE

from tests.helpers import blobs


def scored(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) < rows // 3).astype(int)
    return pd.DataFrame({"y": y, "s": (10 + 2 * y + 2 * rng.normal(size=rows)).round(2)})


def with_cells(frame, column, value, rows=slice(0, 6)):
    cells = frame[column].astype(object if isinstance(value, str) else float).copy()
    cells.iloc[rows] = value
    return frame.assign(**{column: cells})


def pending():
    return with_cells(scored().assign(y=lambda frame: frame.y.map({0: "no", 1: "yes"})), "y", "Pending")


def weighted():
    return scored().assign(survey_weight=np.random.default_rng(0).integers(1, 30, 120))


def reviewed(rows=2000):
    """Every row from 13 up has a label, and one in ten of the others."""
    frame = scored(rows)
    return frame.assign(y=frame.y.where((frame.s >= 13) | (np.arange(rows) % 10 == 0)))


def split():
    return scored().assign(split=np.where(np.arange(120) < 80, "train", "test"))


def stacked():
    frame = scored()
    return pd.concat([frame.assign(model="forest"), frame.assign(model="tree", s=frame.s[::-1].to_numpy())])


def amounts():
    frame = scored()
    return with_cells(frame.assign(amount=np.arange(120.0)), "amount", np.nan, np.flatnonzero(frame.y)[:3])


def followed():
    return scored().assign(follow_up_months=np.random.default_rng(0).integers(1, 90, 120))


def oversampled():
    frame = blobs(features=5, gap=0)
    x, y = SMOTE(random_state=0).fit_resample(frame.drop(columns="y"), frame.y)
    return x.round(4).assign(y=y)


def serial():
    frame = blobs().sort_values("y")
    return frame.assign(accession=np.random.default_rng(0).integers(2, 40, 200).cumsum()).sample(frac=1, random_state=0)


# For each: the code, the table, and the keywords beside the label "y".
OF_SCORES = {
    "pending": ("unsure_label", pending, {"positive": "yes"}),
    "9 beside 0 and 1": ("unsure_label", lambda: with_cells(scored(), "y", 9), {"positive": 1}),
    "a misspelt class": (
        "unsure_label",
        lambda: with_cells(scored().assign(y=lambda f: f.y.map({0: "benign", 1: "malignant"})), "y", "malignnat"),
        {"positive": "malignant"},
    ),
    "no positive class": ("positive_class", lambda: scored().assign(y=lambda f: f.y.map({0: "a", 1: "b"})), {}),
    "999": ("suspected_missing_code", lambda: with_cells(scored(), "s", 999), {}),
    "-99 once": ("suspected_missing_code", lambda: with_cells(scored(), "s", -99, [5]), {}),
    "Nil": ("word_among_numbers", lambda: with_cells(scored(), "s", "Nil"), {}),
    "Undetermined": ("word_among_numbers", lambda: with_cells(scored(), "s", "Undetermined"), {}),
    "weights": ("undeclared_weights", weighted, {}),
    "counts": (
        "undeclared_counts",
        lambda: pd.DataFrame({"y": [0, 1] * 3, "s": [1, 1, 2, 2, 3, 3], "Hastalar": [40, 2, 9, 8, 3, 30]}),
        {},
    ),
    "an audit": ("partly_labelled", reviewed, {}),
    "a repeated ID": ("repeated_ids", lambda: scored().assign(id=np.arange(120) // 2), {}),
    "training rows": ("training_rows", split, {}),
    "seeds without an ID": (
        "repeated_runs",
        lambda: pd.concat([scored().assign(seed=1), scored(seed=1).assign(seed=2)]),
        {"run": "seed"},
    ),
    "readers": (
        "reader_study",
        lambda: pd.concat(scored().assign(reader=each, case=range(120), s=lambda f: f.s + f.case % 3) for each in "ab"),
        {},
    ),
    "two models": ("stacked_predictions", stacked, {}),
    "follow-up": ("follow_up_time", followed, {}),
    "small per cents": ("risk_scale", lambda: scored().assign(pct=lambda f: f.s / 20), {"risk": "pct"}),
    "no amount": ("empty_amount", amounts, {"amount": "amount"}),
}
OF_FEATURES = {
    "the outcome in words": ("suspected_leak", lambda: blobs().assign(end=lambda f: f.y.map({0: "a", 1: "b"})), {}),
    "a gap that tells": ("suspected_leak", lambda: blobs().assign(days=lambda f: f.x0.where(f.y == 1)), {}),
    "a serial number": ("suspected_leak", serial, {}),
    "SMOTE's rows": ("synthetic_rows", oversampled, {}),
    "999 in a feature": ("suspected_missing_code", lambda: with_cells(blobs(), "x1", 999), {}),
}
