"""A project's frozen choices on next month's file, and on a second file."""

import io
import json
import shlex
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import rarity_core as rl
from rarity_core.frozen.freezing import freeze
from rarity_core.project.data_file import DataFile
from rarity_core.project.other_data.next_file import set_choosing_again
from rarity_core.project.storage.file import project_bytes, read_project
from rarity_core.project.storage.inputs import open_input
from tests.frozen.patients import GRADES, counts_of, csv_of, patients

FILES = Path(__file__).with_name("files")
APRIL = patients(1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients().to_csv("march.csv", index=False)
    APRIL.to_csv("april.csv", index=False)


def march(**keywords):
    return rl.evaluate("march.csv", label="ill", save="study.rarity", **keywords).scores[0]


def add_second_file(name, file):
    opened = open_input(Path("study.rarity"), None, will_be_saved=True)
    opened.set_second_file(name, file)
    Path("study.rarity").write_bytes(project_bytes(opened, all_columns=True))


def forget_rules():
    """As earlier versions saved it."""
    with zipfile.ZipFile("study.rarity") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    description = json.loads(members["project.json"])
    del description["rules"]
    with zipfile.ZipFile("study.rarity", "w") as archive:
        for name, content in (members | {"project.json": json.dumps(description)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("without_data", [pytest.param(False, marks=pytest.mark.thorough), True])
def test_a_threshold_stays_frozen_until_it_is_chosen_again(rarity, without_data):
    first = march(scores="crp", without_data=without_data)
    later = rl.evaluate("study.rarity", with_data="april.csv").scores[0]
    assert later.counts == counts_of(APRIL.crp >= first.threshold, APRIL.ill == "yes") and later.expected is None
    again = rl.evaluate("study.rarity", with_data="april.csv", choose_again=True).scores[0]
    assert first.threshold != again.threshold == rl.evaluate(APRIL, label="ill", scores="crp").scores[0].threshold
    assert (
        f'Rule: {first.rule}, frozen on "march.csv"'
        in rarity("evaluate", "study.rarity", "--with-data", "april.csv")[1]
    )
    assert "made again here" in rarity("evaluate", "study.rarity", "--with-data", "april.csv", "--choose-again")[1]


def test_a_model_stays_frozen_through_a_save_and_a_change_of_mind():
    first = march(combine="m = crp + albumin", without_data=True)
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    peer.fit(patients()[["crp", "albumin"]], patients().ill)
    expected = counts_of(peer.predict_proba(APRIL[["crp", "albumin"]])[:, 1] >= first.threshold, APRIL.ill == "yes")
    result = rl.evaluate("study.rarity", with_data="april.csv", save="april.rarity")
    assert result.scores[0].counts == expected
    assert freeze(result).chosen_on.file == "march.csv"
    assert "was frozen on other data (march.csv), as was the model" in rl.html_report(result)

    opened = read_project(io.BytesIO(Path("april.rarity").read_bytes())).open()
    assert opened.evaluation().scores[0].counts == expected
    set_choosing_again(opened, True)
    assert (
        opened.evaluation().scores[0].counts
        == rl.evaluate(APRIL, label="ill", combine="m = crp + albumin").scores[0].counts
    )
    set_choosing_again(opened, False)
    assert opened.evaluation().scores[0].counts == expected


@pytest.mark.thorough
def test_a_project_without_stored_rules(rarity):
    first = march(scores="crp")
    forget_rules()
    assert rl.evaluate("study.rarity", with_data="april.csv").scores[0].threshold == first.threshold

    march(scores="crp", threshold=20, without_data=True)
    forget_rules()
    assert rl.evaluate("study.rarity", with_data="april.csv").scores[0].threshold == 20

    march(scores="crp", without_data=True)
    forget_rules()
    status, _, errors = rarity("evaluate", "study.rarity", "--with-data", "april.csv")
    assert status == 2 and "--choose-again" in errors
    assert rl.evaluate("study.rarity", with_data="april.csv", choose_again=True).scores[0].point.origin == "rule"
    assert rl.evaluate("study.rarity", with_data="april.csv", threshold=20).scores[0].threshold == 20


def test_other_headings_and_labels(rarity):
    march(scores="risk × amount", times_amount="risk", amount="amount", missing_in={"risk": "-1"})
    expected = rl.evaluate("study.rarity", with_data=APRIL).scores[0].counts
    other = APRIL.assign(ill=(APRIL.ill == "yes").astype(int)).rename(columns=str.upper)
    assert rl.evaluate("study.rarity", with_data=other).scores[0].counts == expected
    other.rename(columns={"RISK": "p", "ILL": "y"}).to_csv("other.csv", index=False)
    status, _, errors = rarity("evaluate", "study.rarity", "--with-data", "other.csv")
    assert status == 2 and "--renamed" in errors
    result = rl.evaluate("study.rarity", with_data="other.csv", renamed={"risk": "p", "ill": "y"})
    assert result.scores[0].counts == expected


def test_a_class_with_another_name_is_not_guessed():
    patients().replace({"yes": "dead", "no": "alive"}).to_csv("march.csv", index=False)
    march(scores="albumin", positive="alive")
    with pytest.raises(rl.InputError, match="Say which class"):
        rl.evaluate("study.rarity", with_data=APRIL.assign(ill=(APRIL.ill == "yes").astype(int)))


def test_a_calibration_stays_frozen():
    first = march(scores="crp", calibrate={"crp": "platt"}, without_data=True)
    rule = freeze(rl.evaluate("study.rarity", with_data=APRIL.rename(columns={"crp": "c"}), renamed={"crp": "c"}))
    own = freeze(rl.evaluate("march.csv", label="ill", scores="crp", calibrate={"crp": "platt"}))
    assert rule.score.mapping == own.score.mapping and rule.decision.threshold == pytest.approx(first.threshold, 1e-3)


def test_a_model_with_other_terms_does_not_keep_the_frozen_threshold():
    march(combine="m = crp + sex")
    later = rl.evaluate("study.rarity", with_data="april.csv", combine="m = albumin").scores[0]
    assert later.counts == rl.evaluate(APRIL, label="ill", combine="m = albumin").scores[0].counts


def test_a_split_that_the_new_file_lacks_is_dropped():
    first = rl.evaluate(
        patients().assign(month=[2, 3] * 75), label="ill", scores="crp", test_where="month>=3", save="study.rarity"
    )
    later = rl.evaluate("study.rarity", with_data=APRIL.assign(month=4)).scores[0]
    assert later.counts == counts_of(APRIL.crp >= first.scores[0].threshold, APRIL.ill == "yes")


def test_a_file_s_own_order_of_ratings_is_frozen_too():
    ordered = patients().assign(grade=lambda frame: pd.Categorical(frame.grade, GRADES, ordered=True))
    rl.evaluate(ordered, label="ill", scores="grade", threshold="high", save="study.rarity")
    later = rl.evaluate("study.rarity", with_data="april.csv").scores[0]
    assert later.counts == counts_of(APRIL.grade == "high", APRIL.ill == "yes")


def test_a_frozen_rating_that_is_gone_is_not_chosen_again():
    word = march(scores="grade", order={"grade": GRADES}).threshold_label
    with pytest.raises(rl.InputError, match="no longer one of its values"):
        rl.evaluate("study.rarity", with_data="april.csv", missing_in={"grade": word})


@pytest.mark.parametrize("as_second_file", [False, True])
def test_a_new_rating_is_placed_by_the_answer_that_is_printed(rarity, as_second_file):
    order = {"protein": ["negative", "1+", "2+", "3+"]}
    rl.evaluate(FILES / "dip1.csv", label="disease", scores="protein", order=order, threshold="2+", save="study.rarity")
    command = ["evaluate", "study.rarity", "--json"]
    if as_second_file:
        add_second_file("dip2.csv", DataFile((FILES / "dip2.csv").read_bytes()))
    else:
        command += ["--with-data", FILES / "dip2.csv"]
    status, _, errors = rarity(*command)
    assert status == 2
    answer = next(line for line in errors.splitlines() if 'Between "negative" and "1+"' in line)
    found = json.loads(rarity(*command, *shlex.split(answer[answer.index("--order") :]))[1])
    later = pd.read_csv(FILES / "dip2.csv")
    expected = counts_of(later.protein.isin(["2+", "3+"]), later.disease == "yes")
    assert found.get("test", found)["scores"][0]["counts"] == expected


def test_a_model_on_a_second_file_with_other_headings():
    def tested(name, **keywords):
        rl.evaluate(FILES / "study.csv", label="sepsis", combine="m = log(CRP) + albumin + sex", save="study.rarity")
        add_second_file(name, DataFile((FILES / name).read_bytes()))
        return rl.evaluate("study.rarity", **keywords)

    same = tested("external.csv")
    assert same.test.scores[0].rule == same.scores[0].rule and len(same.scores[0].threshold_label) < 8
    renamed = tested("external_renamed.xlsx", renamed={"CRP": "crp_mgL", "sepsis": "Outcome"})
    assert renamed.test.scores[0].counts == same.test.scores[0].counts


@pytest.mark.parametrize("is_first_alike", [False, True])
def test_a_second_file_with_a_column_for_each_class(is_first_alike):
    def side_by_side(frame):
        columns = {"sick": frame.albumin[frame.ill == "yes"], "well": frame.albumin[frame.ill == "no"]}
        return pd.DataFrame({name: column.reset_index(drop=True) for name, column in columns.items()})

    second = {"second": {"cases": "sick", "controls": "well"}}
    if is_first_alike:
        classes = {"cases": "sick", "controls": "well", "lower": "value"}
        rl.evaluate(side_by_side(patients()), **classes, threshold=38, save="study.rarity")
    else:
        march(scores="albumin", lower="albumin", threshold=38)
    add_second_file("wide.csv", csv_of(side_by_side(APRIL)))
    result = rl.evaluate("study.rarity", **({} if is_first_alike else second), save="again.rarity")
    expected = counts_of(APRIL.albumin <= 38, APRIL.ill == "yes")
    assert result.test.scores[0].counts == rl.evaluate("again.rarity").test.scores[0].counts == expected
