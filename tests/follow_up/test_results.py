"""A study with follow-up time in a second file, a saved project and a report."""

import pytest

import rarity_core as rl
from rarity_core.figures.follow_up import incidence_figure
from rarity_core.figures.scores import colour_of
from rarity_core.project.data_file import DataFile
from rarity_core.project.other_data.trying import with_second_file
from rarity_core.project.storage.inputs import open_input
from rarity_core.report.contents import report_of
from rarity_core.report.tables import curve_table
from tests.follow_up.cohorts import cohort_table, evaluated
from tests.report.manuscripts import parts_of


def test_a_saved_project_keeps_its_times_and_tests_a_file_that_is_coded_otherwise(tmp_path):
    path = tmp_path / "study.rarity"
    first = evaluated(cohort_table(), threshold=0, save=path)
    opened = open_input(path, None, will_be_saved=False)
    assert opened.evaluation().scores[0].auc == first.scores[0].auc

    later = cohort_table(seed=1)
    opened.set_second_file("later.csv", DataFile(later.replace({"well": "alive"}).to_csv(index=False).encode()))
    with pytest.raises(rl.InputError, match="which of them is censoring"):
        with_second_file(opened, opened.evaluation())
    opened.set("second_file.censored", "alive")
    assert with_second_file(opened, opened.evaluation()).test.scores[0].auc == evaluated(later).scores[0].auc


def test_a_comparison_asks_before_it_learns_from_the_time(tmp_path):
    evaluated(cohort_table(), threshold=0, save=tmp_path / "study.rarity", all_columns=True)
    with pytest.raises(rl.InputError, match="gives the outcome away"):
        rl.compare(tmp_path / "study.rarity")


def test_the_figure_gives_the_numbers_at_risk():
    frame = cohort_table()
    notes = incidence_figure(evaluated(frame, threshold=0)).layout.annotations
    at_20 = [int(note.text) for note in notes if note.xref == "x" and note.x == 20]
    assert at_20 == [len(frame.query(f"months >= 20 and {side}")) for side in ("a >= 0", "a < 0")]


@pytest.mark.thorough
def test_a_report_names_the_horizon_and_the_methods():
    result = evaluated(cohort_table(200), scores=["a", "m"], combine="m = a + b", subgroup="site", weight="w")
    page = rl.html_report(result)
    for words in ("Risk by 24 months", "censoring is independent", "Aalen OO", "Discrimination over time"):
        assert words in page


def test_the_flagged_have_the_colour_of_their_score():
    result = evaluated(cohort_table(), threshold=0)
    assert incidence_figure(result).data[0].line.color == colour_of(result.analysis.rankings[0])


@pytest.mark.thorough
def test_a_manuscript_explains_its_band_and_asks_how_the_horizon_was_chosen(tmp_path):
    evaluated(cohort_table(), threshold=0, save=tmp_path / "study.rarity")
    parts = parts_of(report_of(open_input(tmp_path / "study.rarity", None, will_be_saved=False)))
    lines = [line for part in parts.values() for line in part]
    assert any(line.startswith("8a |") and "how the horizon was chosen" in line for line in lines)
    assert any("The band is a pointwise 95% confidence interval for the AUC of a" in line for line in lines)


def test_a_scores_own_rows_include_the_censored_as_the_shared_rows_do():
    frame = cohort_table()
    result = evaluated(frame.assign(b=frame.b.mask(frame.index < 5)), scores=["a", "b"])
    assert list(curve_table(result, ("auc",))["Its own rows"]) == [str(len(frame)), str(len(frame) - 5)]
    assert result.comparisons[0].rows == len(frame) - 5
