"""Simulated studies with several thresholds, full of ties, gaps and awkward names."""

import numpy as np
import pandas as pd

import rarity_core as rl

NAMES = ["o'k", 'sp"am', "Ünï; -- x", "=1+1"]
CLASS_SCORES = {name: f'p "{place}"' for place, name in enumerate(NAMES)}
LABEL_SCORES = {"it's": "s 0", 'la"w': "s 1", "art": "s 2"}
STAGES = NAMES[:3]


def _with_gaps(values, draw):
    return np.where(draw.random(len(values)) < 0.03, np.nan, values)


def rows(seed, size=240):
    draw = np.random.default_rng(seed)
    truth = draw.integers(0, 4, size)
    odds = np.exp(draw.normal(size=(size, 4)) + 1.2 * np.eye(4)[truth])
    shares = (odds / odds.sum(axis=1, keepdims=True)).round(1)
    stage = draw.integers(0, 3, size)
    place = draw.choice(4, size, p=[0.4, 0.3, 0.27, 0.03])
    ill = (draw.random(size) < 0.4).astype(int)
    frame = {
        "kind": np.array(NAMES)[truth],
        **{column: _with_gaps(shares[:, code], draw) for code, column in enumerate(CLASS_SCORES.values())},
        "stage": np.array(STAGES)[stage],
        "marker": _with_gaps(draw.normal(5 - stage, 0.8).round(1), draw),
        "ill": ill,
        "risk": _with_gaps(draw.normal(ill + 0.7 * place, 1).round(1), draw),
        "the place": np.where(draw.random(size) < 0.03, None, np.array(NAMES, dtype=object)[place]),
        "dose": _with_gaps((0.3 * place + draw.choice([0.4, 0.7], size)).round(1), draw),
        "half": draw.choice(["a", "b"], size),
    }
    for label, column in LABEL_SCORES.items():
        frame[label] = (draw.random(size) < 0.3).astype(int)
        frame[column] = _with_gaps(draw.normal(frame[label], 0.8).round(1), draw)
    return pd.DataFrame(frame)


_CLASSES = {"label": "kind", "class_scores": CLASS_SCORES}
_SEGMENTS = {"label": "ill", "scores": "risk", "optimize": "sensitivity", "at_most": {"flagged": 80}}
STUDIES = {
    "classes": _CLASSES,
    "weights": {**_CLASSES, "class_weights": {NAMES[1]: 3, NAMES[2]: 1.5}, "abstain_below": 0.7},
    "picked weights": {**_CLASSES, "class_rule": "macro_f1"},
    "stages": {"label": "stage", "scores": "marker", "lower": "marker", "stages": STAGES},
    "segments": {**_SEGMENTS, "segment": "the place"},
    "parity": {**_SEGMENTS, "segment": "the place", "parity": {"sensitivity": 0.1}},
    "bands": {**_SEGMENTS, "segment": "dose", "bands": [0.7, 1]},
    "labels": {"label_scores": LABEL_SCORES, "optimize": "f1"},
}


def evaluated(study, data, **keywords):
    return rl.evaluate(data, **STUDIES[study] | keywords)


def cells(values):
    """Rows of plain values, with None for no decision."""
    return [[None if pd.isna(cell) else cell for cell in row] for row in pd.DataFrame(values).astype(object).to_numpy()]


def decided_by(result, frame):
    """What the analysis itself did with each row."""
    if result.classes:
        return cells(result.decisions()["decided"].reindex(frame.index))
    columns = [result.decisions(place)["flagged"].reindex(frame.index) for place in range(len(result.scores))]
    return cells(pd.concat(columns, axis=1).astype("Int8"))


def table_of(result):
    return result.classes.counts.tolist() if result.classes else [score.counts for score in result.scores]
