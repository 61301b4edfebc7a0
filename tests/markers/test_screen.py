"""A screen's figures against SciPy's, a brute force and `evaluate`, and a pick's in each way in."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, fisher_exact, mannwhitneyu
from sklearn.metrics import roc_auc_score

import rarity_core as rl
from rarity_core.data.reading import from_frame, read_table
from rarity_core.evaluation.proposal import propose_roles
from rarity_core.inference.markers.picked import folds_of


def study(markers=60, rows=60, shift=0.0, seed=0):
    rng = np.random.default_rng(seed)
    ill = np.arange(rows) % 2
    values = rng.normal(size=(rows, markers)).round(2)
    values[:, :2] += shift * np.outer(ill, [1, -1])
    return pd.DataFrame(values, columns=[f"m{place}" for place in range(markers)]).assign(ill=ill)


def untidy(design):
    """With ties and gaps."""
    rng = np.random.default_rng(1)
    frame = study(5, shift=1).round(0)
    frame.loc[rng.random(60) < 0.2, "m1"] = np.nan
    extra = {"group": rng.integers(0, 25, 60), "count": rng.integers(1, 4, 60), "weight": rng.uniform(1, 5, 60)}
    roles = {role: f"its {role}" for role in design}
    return frame.assign(**{column: extra[role] for role, column in roles.items()}), roles


DESIGNS = [(), ("count",), ("group",), ("weight",), ("group", "weight")]


@pytest.mark.parametrize("design", DESIGNS)
def test_a_row_has_the_auc_and_the_interval_of_evaluate(design):
    frame, roles = untidy(design)
    rows = {row.name: row for row in rl.screen_markers(frame, label="ill", as_is="all", **roles).markers}
    score = rl.evaluate(frame, label="ill", scores="m1", lower="m1", threshold=0, as_is="all", **roles).scores[0]
    assert sorted(rows) == ["m0", "m1", "m2", "m3", "m4"]
    assert rows["m1"].direction == "lower"
    assert rows["m1"].auc.to_dict() == pytest.approx(score.auc.to_dict())


@pytest.mark.parametrize("design", DESIGNS)
def test_a_fold_ranks_by_the_other_rows_alone(design):
    frame, roles = untidy(design)
    screen = rl.screen_markers(frame, label="ill", as_is="all", **roles).screen
    units = screen.markers.units
    fold = folds_of(screen, 0)[3]
    aucs = []
    for values in screen.markers.values:
        has = ~np.isnan(values)
        aucs.append(roc_auc_score(units.labels[has], values[has], sample_weight=(units.mass - fold.held)[has]))
    assert list(fold.order) == list(np.argsort(-np.abs(np.array(aucs) - 0.5)))
    assert list(fold.is_lower) == [auc < 0.5 for auc in aucs]


def test_p_and_q_are_scipys():
    frame, _ = untidy(())
    table = rl.screen_markers(frame, label="ill").table()
    sides = [[frame[name][frame.ill == side].dropna() for side in (0, 1)] for name in table.marker]
    p = [mannwhitneyu(*each, use_continuity=False, method="asymptotic").pvalue for each in sides]
    assert list(table.p) == pytest.approx(p)
    assert list(table.q) == pytest.approx(false_discovery_control(p))


def test_a_nearly_constant_marker_gets_no_bolder_p_than_the_exact_one():
    frame = pd.DataFrame({"ill": [1] * 5 + [0] * 95, "rare": [1, 1] + [0] * 98})
    assert rl.screen_markers(frame, label="ill").markers[0].p == pytest.approx(fisher_exact([[2, 3], [0, 95]]).pvalue)


def test_ids_copies_and_constants_are_left_out_and_a_sparse_marker_comes_last():
    frame = study(3).assign(patient_id=range(60), copy=lambda rows: 2 - rows.ill, same=1.5, few=np.nan)
    frame.loc[:3, "few"] = [0.1, 5.1, 0.2, 5.2]
    found = rl.screen_markers(frame, label="ill").to_dict()
    assert sorted(found["left_out"]) == ["copy", "patient_id", "same"]
    assert found["markers"][-1]["name"] == "few"


def test_a_code_in_many_markers_is_one_question():
    frame = study()
    frame.iloc[:4, :20] = 999
    with pytest.raises(rl.InputError, match="20 markers") as stop:
        rl.screen_markers(frame, label="ill")
    assert len(stop.value.doubts) == 1


@pytest.mark.thorough
def test_the_best_of_noise_is_asked_about_and_stays_at_chance_when_reopened(tmp_path):
    frame = study(400)
    panel = rl.screen_markers(frame.sample(frac=1, random_state=1), label="ill", pick=5).panel
    formula = f"best = {' + '.join(panel.markers)}"
    with pytest.raises(rl.InputError, match="screen=True"):
        rl.evaluate(frame, label="ill", combine=formula)
    rl.evaluate(frame, label="ill", combine=formula, screen=True, save=tmp_path / "noise.rarity")
    score = rl.evaluate(tmp_path / "noise.rarity").scores[0]
    assert score.auc.value > 0.85
    assert score.expected["auc"].low < 0.5
    assert score.expected["youden"].value < 0.3
    assert score.expected["auc"] == panel.auc


@pytest.mark.thorough
def test_the_best_marker_opens_in_its_direction_and_is_reported():
    frame = study(shift=2.5).drop(columns="m0")
    result = rl.evaluate(frame, label="ill", screen=True)
    score = result.scores[0]
    assert (score.name, score.direction) == ("m1", "lower")
    assert score.expected["auc"].value == pytest.approx(score.auc.value, abs=0.03)
    page = rl.html_report(result)
    assert "Benjamini" in page
    assert "screen=True" in page


def test_a_project_that_kept_only_its_winners_cannot_be_screened(tmp_path):
    rl.evaluate(study(5), label="ill", scores="m0", threshold=0, save=tmp_path / "one.rarity")
    with pytest.raises(rl.InputError, match="open the whole file"):
        rl.evaluate(tmp_path / "one.rarity", screen=True)


def test_many_scores_are_ranked_and_not_paired():
    result = rl.evaluate(study(11, shift=3), label="ill", scores=[f"m{place}" for place in range(11)], threshold=0)
    assert result.comparisons == ()
    assert [row.name for row in result.ranking][::10] == ["m0", "m1"]


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ",")])
def test_a_wide_file_reads_as_its_values(separator, decimal):
    frame = study(1_050, rows=8)
    frame.iloc[2, 500] = np.nan
    text = frame.assign(m600=list("abababab")).to_csv(index=False, sep=separator, decimal=decimal, na_rep="NA")
    read = read_table(text.encode(), "wide.csv").frame
    np.testing.assert_array_equal(read.drop(columns="m600").to_numpy(float), frame.drop(columns="m600").to_numpy())
    assert list(read["m600"]) == list("abababab")


def test_a_wide_table_with_a_title_row_names_a_mean_and_words_at_its_end():
    frame = study(1_100, 12).assign(**{f"note {place}": "seen" for place in range(25)})
    rows = frame.set_axis([f"p{row}" for row in range(12)]).to_csv(index_label=False)
    table = read_table(f"Study\n\n{rows}Mean{',0.5' * 1_101}{',' * 25}\n".encode(), "wide.csv")
    assert {"title_rows", "row_names", "footer_rows"} <= {note.code for note in table.notes}
    assert list(table.frame.index) == list(range(4, 16))
    assert np.array_equal(table.frame.iloc[:, 1:1_101], frame.iloc[:, :1_100])


def test_the_score_proposed_for_a_wide_table_is_not_picked_by_the_label():
    frame = study(30)
    frame["m7"] += 2 * frame.ill
    assert propose_roles(from_frame(frame), "ill").scores == ("m0",)
    fewer = frame[["ill", *(f"m{place}" for place in range(12))]]
    assert propose_roles(from_frame(fewer), "ill").scores == ("m0", "m1", "m2", "m3", "m4", "m5")
