import html
import io
import re
import shlex
import zipfile

import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.comparison.public_result import ComparisonResult
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.options.spelling import shell_word
from rarity_core.report.contents import Report, report_of
from rarity_core.report.page import render
from rarity_core.report.spreadsheet import xlsx_bytes
from rarity_core.report.workbook import manuscript_tables
from tests.helpers import blobs, compared, csv_file, project_on

HOSTILE = "=1+1 </script><img src=x> $\\frac$"
HEART = rl.load_sample("heart_scored").assign(secret="row-level text")


@pytest.fixture(scope="module")
def result():
    frame = HEART.rename(columns={"logistic_model": HOSTILE})
    return rl.evaluate(frame, label="disease", positive="present", scores=[HOSTILE, "random_forest"], max_fpr=0.2)


@pytest.mark.parametrize(
    "flags",
    [
        "--optimize cost --cost-fn 9.5 --at-most flagged=50 --prevalence 0.1 --stability --missing 999",
        "--score age --threshold 0.3 --threshold rule --optimize specificity --at-least sensitivity=0.8",
        "--score age --lower age --threshold 0.3 --threshold none --prespecified --interval exact --level 0.9",
    ],
)
def test_the_report_s_own_command_reproduces_it(rarity, tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    HEART.to_csv("my study.csv", index=False)
    roles = "--label disease --positive present --score logistic_model"
    assert rarity("report", "my study.csv", *f"{roles} {flags} --out first.html".split())[0] == 0
    first = (tmp_path / "first.html").read_text("utf-8")
    assert rarity(*shlex.split(html.unescape(re.search("<pre>rarity (.*)</pre>", first)[1])))[0] == 0
    assert (tmp_path / "report.html").read_text("utf-8") == first
    assert ("was prespecified" in first) == ("--prespecified" in flags)
    assert ("PPV at 10% prevalence" in first) == ("--prevalence" in flags)
    assert "row-level text" not in first


def test_a_rule_s_threshold_is_never_called_prespecified(result):
    with pytest.raises(rl.InputError, match="not prespecified"):
        rl.html_report(result, prespecified=True)


def test_users_text_stays_text_and_a_comparison_is_included(result):
    page = rl.html_report(result, ComparisonResult(compared(blobs(), ["smote"], {"neighbours": 3})))
    assert "<img src=x" not in page and page.count("</script>") == 2
    assert "moving the threshold" in page
    sheets = zipfile.ZipFile(
        io.BytesIO(xlsx_bytes(manuscript_tables(Report(result)) | {"x": pd.DataFrame({"a": ["{=1}"]})}))
    )
    assert not any(b"<f" in sheets.read(name) for name in sheets.namelist() if "worksheets/" in name)


def test_a_second_file_is_reported_at_the_first_one_s_threshold():
    later = HEART.iloc[200:]
    opened = project_on(HEART.iloc[:200], "disease", "present", ["logistic_model"])
    opened.set_cutoff(Cutoff(0.4))
    opened.set_second_file("later.csv", csv_file(later))
    report = report_of(opened)
    ill = later[later.disease == "present"]
    sheet = manuscript_tables(report)["Second file"].set_index("logistic_model (95% interval)")
    assert sheet["Second file"]["Sensitivity"].startswith(f"{(ill.logistic_model >= 0.4).mean():.3f}")
    (paragraph,) = (text for text in report.methods if "applied, unchanged, to an external set" in text)
    assert f"{len(ill)} with disease = present" in report.sections[0].answer.text and paragraph in html.unescape(
        render(report)
    )


def test_each_score_s_threshold_is_credited_to_what_chose_it():
    opened = project_on(HEART, "disease", "present", ["logistic_model", "random_forest"])
    opened.set_cutoff(Cutoff(0.4))
    text = " ".join(report_of(opened).methods)
    assert "The threshold for logistic_model was set directly" in text
    assert "The threshold for random_forest was chosen on these data, as the one with the highest Youden" in text


def test_a_score_that_misses_the_limits_stays_in_the_report_and_in_holm_s_family():
    names = ["logistic_model", "random_forest", "age"]
    opened = project_on(HEART, "disease", "present", names)
    limits = (Constraint("sensitivity", True, 0.7), Constraint("specificity", True, 0.7))
    decision = opened.project.decision
    opened.set("decision", decision.with_rule(opened.analysis(), Criterion("youden", limits), decision.assumptions))
    report = report_of(opened)

    unlimited = rl.evaluate(HEART, label="disease", positive="present", scores=names)
    assert report.evaluation.comparisons == unlimited.comparisons
    assert [note.text.split(":")[0] for note in report.evaluation.notes if note.code == "limits_unmet"] == ['"age"']
    assert "The threshold for age is the one with the highest Youden's J" in html.unescape(render(report))


def test_a_report_says_what_it_left_out():
    frame = HEART.assign(random_forest=HEART.random_forest.mask(HEART.index < 7))
    opened = project_on(frame.iloc[:200], "disease", "present", ["logistic_model", "random_forest"])
    opened.set_second_file("later.csv", csv_file(frame.iloc[200:].drop(columns="random_forest")))
    page = render(report_of(opened))
    assert "That of random_forest had 193 cases" in page and "has no values of random_forest" in page

    opened.set("report.with_second_file", False)
    report = report_of(opened)
    assert "later.csv&#34; was left out by choice" in render(report)
    assert "left out by choice" in " ".join(manuscript_tables(report)["Notes"].Notes)


@pytest.mark.parametrize("word", ["my study.csv", "it's", "a&b", "<0.01", "x=≥ 2", "plain"])
def test_a_printed_word_needs_no_single_quotes(word):
    printed = shell_word(word)
    assert shlex.split(printed) == [word]
    assert printed in (word, f'"{word}"')
