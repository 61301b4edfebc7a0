"""A frozen rule gives each row the decision that the evaluation gave it, and none where it cannot know."""

import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import rarity_core as rl
from rarity_core.frozen.file import read_rule, rule_json
from rarity_core.frozen.freezing import freeze
from rarity_core.frozen.mapping import FileMapping, mapped
from rarity_core.project.other_data.next_file import open_rule_on
from rarity_core.project.rules import evaluate_rule
from tests.frozen.patients import GRADES, applied, counts_of, csv_of, decisions, patients, rule_of

MODEL = {"combine": "m = log(crp) + albumin + sex"}
RATING = {"scores": "grade", "order": {"grade": GRADES}}


def with_confidence(frame):
    says_ill = frame.risk >= 0.5
    return frame.assign(said=np.where(says_ill, "yes", "no"), sure=frame.risk.where(says_ill, 1 - frame.risk).round(3))


@pytest.mark.parametrize(
    "keywords",
    [
        {"scores": "crp", "where": "sex=F"},
        {"scores": "albumin", "lower": "albumin"},
        RATING,
        MODEL,
        {"scores": "said"},
        {"scores": "sure", "confidence_in": {"sure": "said"}},
        {**MODEL, "scores": "m × amount", "times_amount": "m", "amount": "amount"},
    ],
    ids=str,
)
def test_on_its_own_rows_a_rule_gives_the_evaluation_s_table(keywords):
    frame = with_confidence(patients())
    result = rl.evaluate(frame, label="ill", **keywords)
    rule = read_rule(rule_json(freeze(result)))
    flagged = applied(rule, frame.drop(columns="ill")).decided
    known = ~np.isnan(flagged)
    assert counts_of(flagged[known], frame.ill[known] == "yes") == result.scores[0].counts
    assert evaluate_rule(open_rule_on(rule, "own.csv", csv_of(frame))).scores[0].counts == result.scores[0].counts


def test_a_model_s_risks_are_those_of_scikit_learn():
    def terms(frame):
        return np.column_stack((np.log(frame.crp), frame.albumin, frame.sex == "M"))

    first, later = patients(), patients(1)
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(terms(first), first.ill)
    assert applied(rule_of(first, **MODEL), later).scores == pytest.approx(peer.predict_proba(terms(later))[:, 1])


def test_what_cannot_be_scored_gets_no_decision():
    model = rule_of(patients(), **MODEL, missing_in={"crp": "999"})
    crp = [500, None, 999, 0, 500, 1]
    assert decisions(model, crp=crp, albumin=35, sex=[*"MMMMXF"]) == [1, None, None, None, None, 0]
    rating = rule_of(patients(), **RATING, threshold="medium")
    assert decisions(rating, grade=["LOW", "medium", "high", "odd", None]) == [0, 1, 1, None, None]
    loss = rule_of(patients(), scores="risk × amount", times_amount="risk", amount="amount", threshold=100)
    assert decisions(loss, risk=0.5, amount=[200, 199, None]) == [1, 0, None]
    women = rule_of(patients(), scores="crp", where="sex=F", threshold=20)
    assert decisions(women, crp=30, sex=["F", "M", None]) == [1, None, None]


@pytest.mark.parametrize(
    ("threshold", "expected"), [(math.inf, [0, 0, 1, None]), (-math.inf, [1, 1, 1, None]), ("none", [0, 0, 0, None])]
)
def test_thresholds_at_the_ends(threshold, expected):
    rule = rule_of(patients(), scores="crp", threshold=threshold)
    assert decisions(rule, crp=[-math.inf, 5, math.inf, None]) == expected


def test_a_limit_stands_for_what_it_did_in_the_rule_s_own_data():
    first = patients()
    first["crp"] = first.crp.astype(str).where(first.crp >= 7, "<7")
    rule = rule_of(first, combine="m = log(crp)")
    later = patients(1, 3).assign(crp=["<2", "3.5", "40"])
    scores = applied(rule, later).scores
    assert scores[0] == scores[1] < scores[2]


def test_percentages_keep_their_scale():
    first = patients().assign(risk=lambda frame: (100 * frame.risk).round(1))
    assert decisions(rule_of(first, scores="risk", threshold=57), risk=["57%", "56.9%"]) == [1, 0]
    signed = rule_of(first.assign(risk=first.risk.astype(str) + "%"), scores="risk", threshold=0.57)
    assert decisions(signed, risk=["57%", "56.9%"]) == decisions(signed, risk=[0.57, 0.569]) == [1, 0]
    with pytest.raises(rl.InputError, match="made on percentages"):
        decisions(signed, risk=[57, 56.9])


@pytest.mark.parametrize(("summary", "expected"), [("highest", [1, 1, 0, 1]), ("mean", [0, 0, 0, 0])])
def test_the_rows_of_a_group_share_its_decision(summary, expected):
    first = patients().assign(patient=np.arange(150) // 2)
    rule = rule_of(first, scores="crp", group="patient", per_group=summary, threshold=20)
    assert decisions(rule, patient=[7, 7, 3, 7], crp=[30, 2, 10, None]) == expected


def test_a_mapping_renames_columns_and_places_new_words():
    rule = rule_of(patients(), **RATING, threshold="medium")
    order = ("low", "lowish", "medium", "high", "top")
    there = mapped(rule, FileMapping((("grade", "level"),), orders=(("grade", order),)))
    assert decisions(there, level=order) == [0, 0, 1, 1, 1]
    with pytest.raises(rl.InputError, match="keep the rule's own words in their order"):
        mapped(rule, FileMapping(orders=(("grade", order[::-1]),)))
    with pytest.raises(rl.InputError, match='no column "grade"'):
        decisions(rule, level=order)


def test_a_test_of_a_rule_asks_about_doubtful_cells():
    later = patients(1)
    later.loc[:8, "albumin"] = 999
    rule = rule_of(patients(), scores="albumin", lower="albumin")
    with pytest.raises(rl.InputError) as refusal:
        evaluate_rule(open_rule_on(rule, "later.csv", csv_of(later)))
    assert [doubt.code for doubt in refusal.value.doubts] == ["suspected_missing_code"]
