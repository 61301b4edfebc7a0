from functools import cache

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.data.reading.pieces import text, typed
from rarity_core.frozen.file import rule_json
from rarity_core.frozen.freezing import freeze


def month(seed, rows=2000, shift=0.0):
    rng = np.random.default_rng(seed)
    y = (rng.random(rows) < 0.1).astype(int)
    signal = rng.normal(2 * y + shift)
    return pd.DataFrame({"y": y, "score": signal.round(4), "old": (signal + rng.normal(0, 1.2, rows)).round(4)})


@cache
def _usual_rule():
    return rule_json(freeze(rl.evaluate(month(0), label="y", scores="score", threshold=1.5)))


@pytest.fixture
def months():
    return month


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """With rule.json, which flags score ≥ 1.5."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rule.json").write_text(_usual_rule(), "utf-8")
    return tmp_path


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(text, "PIECE_SIZE", 8000)
    monkeypatch.setattr(typed, "PIECE_CELLS", 2000)
