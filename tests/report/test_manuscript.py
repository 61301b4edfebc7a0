"""The Word file as a reviewer reads it: its numbers, its words, its panels and its checklist."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import rarity_core as rl
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.project.description import HeldOutScore, ReportSettings
from rarity_core.project.figure_style import FigureStyle
from rarity_core.project.storage.inputs import open_input
from rarity_core.report.contents import Report, report_of
from rarity_core.report.manuscript.checklist import checklist_table, guideline_for
from rarity_core.report.manuscript.checklist_items import STARD, TRIPOD
from rarity_core.report.manuscript.text import manuscript_methods, manuscript_sections
from rarity_core.report.manuscript.vocabulary import Vocabulary
from rarity_core.report.numbers import column_of
from tests.helpers import csv_file, project_on
from tests.report.manuscripts import parts_of
from tests.study.studies import evaluated, patients

STUDY = patients(180)
GAPS = STUDY.assign(b=STUDY.b.mask(STUDY.index % 6 == 0))
OWN, TEST = GAPS[GAPS.centre != "west"], GAPS[GAPS.centre == "west"]
APP_WORDS = r"(?i)\b(rows?|flag\w*|alerts?|alarms?|trust|you|your|do not compare|columns in|file)\b|\.csv"


@pytest.fixture(scope="module")
def result():
    options = {"combine": "m = log(b) + a", "test_where": "centre=west", "match": "alerts", "subgroup": "sex"}
    return evaluated(GAPS, ["m", "a"], **options)


def results_text(report):
    texts = []
    for section in manuscript_sections(report):
        texts += [section.title, section.answer.text if section.answer else "", section.caption, *section.table_titles]
        texts += [table.to_csv() for table in section.shown_tables]
        texts += [picture.caption for picture in report.pictures(section)]
    return "\n".join(texts)


def test_with_gaps_a_caption_gives_each_score_its_own_cases(result):
    report = Report(result)
    for kind, rows in (("roc", OWN), ("test_roc", TEST)):
        assert f"({rows.b.count()} cases for m and {len(rows)} cases for a)" in report.picture(kind).caption
    assert f"(the {OWN.b.count()} cases that have every score)" in report.picture("hull").caption
    (test,) = (section for section in report.sections if section.key == "test")
    complete = TEST.dropna()
    assert list(test.tables[2].iloc[0, 1:]) == [f"{len(each)} ({each.y.sum()})" for each in (complete, TEST)]


def test_the_results_hold_no_advice_and_none_of_the_dashboard_s_words(result):
    settings = ReportSettings(with_zones=True, with_sample_size=True, with_guarantee=True)
    assert not re.findall(APP_WORDS, results_text(Report(result, settings=settings)))


def test_a_second_file_is_not_named_and_long_cut_offs_are_shortened_to_the_same_cases():
    first, later = (each.assign(a=1 / (1 + np.exp(-each.a - each.b / 7))) for each in (STUDY, patients(150, seed=1)))
    opened = project_on(first, "y", "1", ["a"])
    opened.set_second_file("later.csv", csv_file(later))
    report = report_of(opened)
    text = results_text(report) + " ".join(manuscript_methods(report))
    assert ".csv" not in text and "external set" in text
    (shown,) = set(re.findall(r"a ≥ (0\.\d+)", text))
    assert len(shown) < 9
    for rows in (first, later):
        assert (rows.a >= float(shown)).equals(rows.a >= report.evaluation.scores[0].threshold - 1e-15)


def test_the_user_s_own_words_are_never_changed():
    frame = STUDY.rename(columns={"a": "rows flagged"})
    vocabulary = Vocabulary(evaluated(frame, "rows flagged", threshold=0.5))
    assert vocabulary.text("Rows with rows flagged, on 9 rows") == "Cases with rows flagged, on 9 cases"


def test_the_methods_describe_only_what_the_word_file_gives(result):
    report = Report(result, is_manuscript=True)
    text = " ".join(manuscript_methods(report))
    assert "on log(b) and a," in text and "A band around" in text
    assert not re.search("average precision|break-even|odds ratio", text)
    without_band = replace(report, settings=ReportSettings(style=FigureStyle(band=False)))
    assert "A band around" not in " ".join(without_band.methods)


def test_a_score_keeps_its_colour_in_every_figure():
    opened = project_on(STUDY, "y", "1", ["a", "b"])
    opened.set_second_file("later.csv", csv_file(patients(90, seed=1)))
    opened.set("decision.active", "b")
    opened.set("checks.subgroup", "sex")
    opened.set("report.with_subgroups", True)
    report = report_of(opened)

    def colour(kind, name):
        return next(trace.line.color for trace in report.picture(kind).figure.data if trace.name.startswith(name))

    assert colour("roc", "b (") != colour("roc", "a (") == colour("test_roc", "a (")
    for kind, name in (("test_roc", "b ("), ("test", "External"), ("test", "Development"), ("subgroups", "sex")):
        assert colour(kind, name) == colour("roc", "b (")


def test_three_figures_share_one_file_as_wide_as_a_page(result, tmp_path):
    caption = rl.save_figure(result, tmp_path / "figure.svg", panels=["calibration", "decision"])
    svg = (tmp_path / "figure.svg").read_text()
    assert re.findall(r"\(([A-C])\) The (\w+)", caption) == [("A", "ROC"), ("B", "calibration"), ("C", "decision")]
    assert re.findall(r">([A-Z])</text>", svg) == ["A", "B", "C"] and "Net benefit" in svg
    assert float(re.search(r'width="([\d.]+)pt"', svg)[1]) == pytest.approx(170 / 25.4 * 72, abs=0.01)
    for kind, words in (("flow", "by itself"), ("saving", "no figure")):
        with pytest.raises(rl.InputError, match=words):
            rl.save_figure(result, tmp_path / "figure.svg", panels=kind)


def test_the_checklists_have_the_guidelines_numbers():
    def numbers(last, parts):
        return [f"{item}{part}" for item in range(1, last + 1) for part in "abcdefg"[: parts.get(item, 0)] or [""]]

    assert [item.number for item in STARD.items] == numbers(30, {10: 2, 12: 2, 13: 2, 21: 2})
    parts = {3: 3, 5: 2, 6: 3, 8: 3, 9: 3, 12: 7, 18: 6, 20: 3, 23: 2, 27: 3}
    assert [item.number for item in TRIPOD.items] == numbers(27, parts) and len(TRIPOD.items) == 52


def test_the_checklist_suits_the_study_and_claims_nothing_that_is_absent(result):
    marker = evaluated(STUDY, threshold=0.5)
    assert [guideline_for(each, [], "auto") for each in (marker, result)] == [STARD, TRIPOD]
    assert guideline_for(evaluated(STUDY, threshold=0.5, view="queue"), [], "auto") is None
    table = checklist_table(STARD, marker, {"flow": ["Figure 1"]}, True).set_index("Item")
    assert table.loc["19", "Where it is"] == "Figure 1"
    assert list(table.loc["17"].iloc[1:]) == list(table.loc["20"].iloc[1:]) == ["", "All of it"]


@pytest.mark.thorough
def test_the_checklist_points_to_the_right_tables_and_panels(result):
    settings = ReportSettings(style=FigureStyle(dpi=150)).with_panels(("calibration", "decision"))
    parts = parts_of(Report(result, settings=settings))
    where = {line.split(" | ")[0]: line.split(" | ")[2] for line in parts["TRIPOD+AI checklist"] if " | " in line}
    (model,) = (line for line in parts["Results"] if line.startswith(f"{where['22']}. "))
    assert "coefficients and odds ratios of m" in model
    assert where["20a"] == "Figures 1 and 2" and "Figure 3C" in where["23a"]


def test_what_is_left_of_a_converged_fit_gets_no_decimals():
    assert column_of([Estimate(1 - 6e-11, 0.89, 1.118)]) == ["1.000 (0.890 to 1.118)"]


def test_a_second_file_whose_label_has_another_name_is_said_to_be_left_out():
    opened = project_on(STUDY, "y", "1", ["a"])
    opened.set_second_file("later.csv", csv_file(patients(90, seed=1).rename(columns={"y": "outcome"})))
    assert any("under another name" in sentence for sentence in report_of(opened).left_out)


@pytest.mark.thorough
def test_a_comparison_of_remedies_has_a_word_file_and_its_held_out_scores_a_short_cut_off():
    opened = open_input(Path(__file__).parents[2] / "sample_data" / "yeast_me2.rarity", None, will_be_saved=False)
    opened.set("report.with_threshold", False)
    assert any(line.startswith("SMOTE | 0.8") for line in parts_of(report_of(opened))["Results"])
    opened.set("held_out", (HeldOutScore("SMOTE", "smote", opened.project.comparison),))
    opened.set("columns", replace(opened.project.columns, scores=("SMOTE",), lower=()))
    (score,) = opened.evaluation().scores
    values = opened.table().numbers("SMOTE")
    assert len(score.threshold_label) < 9
    assert np.array_equal(values >= float(score.threshold_label), values >= score.threshold)
