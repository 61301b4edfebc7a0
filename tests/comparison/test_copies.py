"""Copies of a row stay in one fold. Rows that only coincide are left alone."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from rarity_core.report.script import script_archive
from tests.helpers import blobs, compared, protocol_for


def oversampled(features=3, decimals=3):
    """Pure noise, with each of 20 rare rows six times."""
    frame = blobs(20, 120, features, gap=0).round(decimals)
    return frame.loc[frame.index.repeat(np.where(frame.y, 6, 1))]


def folds_of_each_row(frame, protocol):
    folds = np.empty(len(frame), dtype=int)
    for fold, test in enumerate(protocol.tests):
        folds[test] = fold
    return pd.Series(folds, frame.index)


@pytest.mark.parametrize(("features", "decimals"), [(1, 8), (2, 3), (6, 1)])
def test_copies_share_a_fold_and_are_counted(features, decimals):
    frame = oversampled(features, decimals)
    protocol = protocol_for(frame)
    assert folds_of_each_row(frame, protocol).groupby(level=0).nunique().max() == 1
    assert protocol.dataset.notes[0].text.startswith("100 of the 240 rows are exact copies")
    assert "copies" in protocol.text


def test_copies_join_the_groups_that_they_span():
    frame = blobs(40, 160).assign(ward=np.arange(200) // 2)
    frame = pd.concat([frame, frame[frame.y == 1].assign(ward=np.arange(100, 140))])
    folds = folds_of_each_row(frame, protocol_for(frame, group="ward"))
    assert folds.groupby(level=0).nunique().max() == folds.groupby(frame.ward.to_numpy()).nunique().max() == 1


@pytest.mark.parametrize("seed", range(5))
def test_rows_that_coincide_are_not_copies(seed):
    rng = np.random.default_rng(seed)
    answers = pd.DataFrame(rng.integers(0, 4, (600, 5))).add_prefix("q")
    age = rng.integers(20, 80, 600)
    tables = (
        answers,
        pd.get_dummies(answers.astype(str), dtype=int),
        pd.DataFrame(rng.random((600, 15)) < 0.1),
        pd.DataFrame({"age": age, "months": 12 * age, "sex": rng.choice(["F", "M"], 600)}),
        pd.DataFrame(rng.normal(size=(600, 4)) * (rng.random((600, 1)) < 0.6)),
        pd.DataFrame({"marker": rng.lognormal(size=600).round(2)}),
    )
    for table in tables:
        assert protocol_for(table.assign(y=rng.random(600) < 0.15)).dataset.groups is None


def test_copied_noise_scores_as_noise_here_and_in_the_script(tmp_path):
    result = compared(oversampled(), [], learner="tree").method_results[0]
    auc = result.estimate("auc").value
    assert 0.3 < auc < 0.7
    zipfile.ZipFile(io.BytesIO(script_archive(result))).extractall(tmp_path)
    printed = subprocess.run([sys.executable, tmp_path / "pipeline.py"], capture_output=True, text=True, check=True)
    assert printed.stdout.startswith(f"AUC {auc:.6f}")
