"""The rarity profile, what a sampler did, and the rate study."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from rarity_core.comparison.inspection.profile import profile_of
from rarity_core.comparison.inspection.projection import projection, two_features
from rarity_core.comparison.inspection.resampled import resample_call
from rarity_core.comparison.rate_study import RATES, SAMPLERS, rate_calls, rate_study
from rarity_core.evaluation.curves import joined_area
from rarity_core.figures import sampler as figures
from rarity_core.methods.catalogue import basic_samplers
from rarity_core.methods.choice import choices_of
from rarity_core.parallel.pool import InProcess
from tests.helpers import blobs, mixed, protocol_for


def test_the_profile_of_a_made_up_class():
    rng = np.random.default_rng(0)
    parts = [((0, 0), 1, 400, 0), ((20, 0), 0.5, 60, 1), ((0, 20), 0.2, 8, 1)]
    frame = pd.concat(
        [pd.DataFrame(rng.normal(at, wide, (rows, 2)), columns=["a", "b"]).assign(y=y) for at, wide, rows, y in parts]
    )
    frame = pd.concat([frame, frame.iloc[:3]]).assign(patient_id=rng.permutation(471), site="one")
    dataset = protocol_for(frame).dataset
    found = profile_of(dataset)
    assert (found.rare, found.common, found.duplicates, found.missing) == (68, 403, 3, {})
    assert found.neighbourhoods == {"safe": 68, "borderline": 0, "noise": 0}
    assert [case.rows for case in found.rare_cases] == [8] and found.rarity[0].startswith("Absolute and relative")
    assert dataset.features == ("a", "b")
    assert [note.code for note in dataset.notes] == ["identifier_columns", "constant_columns"]


def test_a_counter_that_restarts_and_skips_is_no_feature():
    counter = np.concatenate([np.delete(np.arange(115), np.arange(0, 115, 8))] * 2)
    assert "patch" not in protocol_for(blobs().assign(patch=counter)).dataset.features


@pytest.mark.parametrize(
    "key", [*(item.key for item in basic_samplers.METHODS if item.key != "smoten"), "racog", "wracog"]
)
def test_resampled_rows_are_marked_and_in_the_user_s_units(key):
    frame = mixed().assign(x1=lambda rows: 5000 + 300 * rows.x1)
    protocol = protocol_for(frame)
    resampled = resample_call(protocol, choices_of([key])[1])()
    rows = resampled.frame(protocol.dataset)
    real = rows[rows.origin != "synthetic"]
    source = frame.iloc[real.source_row - 1]
    assert np.array_equal(real[["x0", "x1", "x2"]], source[["x0", "x1", "x2"]], equal_nan=True)
    assert real.colour.fillna("").tolist() == source.colour.fillna("").tolist()
    assert real.y.astype(int).tolist() == source.y.tolist()
    assert rows.x1.between(3500, 7000).all() and (rows.origin == "original").sum() + len(resampled.removed) == 200
    for plane in (projection(resampled), two_features(resampled, {0: "x0", 1: "x1"}, LogisticRegression())):
        names = [trace.name for trace in figures.after(resampled, plane, 1, ("0", "1")).data]
        assert (f"Added ({(rows.origin != 'original').sum()})" in names) == (rows.origin != "original").any()
        assert len(figures.before(resampled, plane, 1, ("0", "1")).data) >= 2


def test_the_marks_are_the_sampler_s_own():
    protocol = protocol_for(blobs(features=2))
    border, tomek = (resample_call(protocol, choice)() for choice in choices_of(["borderline1", "tomek"])[1:])
    assert sum(map(len, border.marks.values())) == 30
    assert {tuple(end) for end in tomek.links[:, 1]} == {tuple(row) for row in tomek.before.x[tomek.removed]}


def test_the_rate_study_s_first_points_are_a_plain_pipeline_s():
    protocol = protocol_for(blobs(30, 300))
    study = rate_study(protocol, InProcess().submit(rate_calls(protocol, choices_of(["smote"])[1])).results)
    assert study.table.reached.tolist() == list(RATES) and "smote" in SAMPLERS
    x, y, found = protocol.dataset.x, protocol.dataset.y, []
    for test in protocol.tests:
        plain = make_pipeline(StandardScaler(), SMOTE(sampling_strategy={1: 72}, random_state=0), LogisticRegression())
        flagged = plain.fit(np.delete(x, test, axis=0), np.delete(y, test)).predict(x[test])
        found.append(flagged[y[test] == 1].mean())
    assert study.points.query("rate == 200 and kept == 1").test_tpr.item() == pytest.approx(np.mean(found))


def test_the_area_under_joined_points_by_hand():
    assert joined_area(np.array([0.6, 0.2]), np.array([0.9, 0.5])) == pytest.approx(0.05 + 0.28 + 0.38)
