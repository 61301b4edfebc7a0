"""A threshold for each of many labels, and the totals over them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_recall_curve, precision_score, recall_score

import rarity_core as rl
from rarity_core.data.multilabel.pairing import proposed_pairs
from rarity_core.data.reading import from_frame
from rarity_core.messages import InputError
from tests.labels.studies import NAMES, PAIRS, news

SCORES = list(PAIRS.values())


def evaluated(table, **keywords):
    return rl.evaluate(table, label_scores=PAIRS, **keywords)


def numbers(estimates):
    return [number for each in estimates.values() for number in (each.value, each.low, each.high)]


@pytest.mark.parametrize("is_weighted", [False, True])
def test_totals_are_those_of_scikit_learn(is_weighted):
    table = news().assign(w=np.tile([1, 2.5, 4], 80))
    weights = table["w"] if is_weighted else None
    result = evaluated(table, weight="w" if is_weighted else None, as_is="all")
    flagged = table[SCORES].to_numpy() >= [score.threshold for score in result.scores]
    for key, peer in {"f1": f1_score, "precision": precision_score, "recall": recall_score}.items():
        for average in ("macro", "micro"):
            wanted = peer(table[list(NAMES)], flagged, average=average, sample_weight=weights)
            assert result.labels.totals[f"{average}_{key}"].value == pytest.approx(wanted)
    precision, recall, _ = precision_recall_curve(table["law"], table["p_law"], sample_weight=weights)
    best = (2 * precision * recall / (precision + recall + 1e-15)).max()
    assert result.scores["law"].metrics["f1"].value == pytest.approx(best)
    assert result.labels.expected["macro_f1"].value < result.labels.macro_f1.value


def test_a_label_with_gaps_and_words_has_its_ordinary_result():
    table = news()
    table["law"] = table["law"].map({1: "Yes", 0: "no"}).mask(table.index < 20)
    alone = rl.evaluate(table[["law", "p_law"]], label="law", scores="p_law", optimize="f1")
    assert evaluated(table).scores[1].to_dict() == {"label": "law"} | alone.scores[0].to_dict()


def test_the_interval_agrees_with_a_bootstrap_of_whole_rows():
    table = news(1500)
    total = evaluated(table, threshold=1).labels.macro_f1
    truth, flagged = table[list(NAMES)].to_numpy(), table[SCORES].to_numpy() >= 1
    drawn = np.random.default_rng(0).multinomial(1500, np.full(1500, 1 / 1500), 1000)
    draws = (2 * drawn @ (truth * flagged) / (drawn @ (truth + flagged))).mean(axis=1)
    assert [total.low, total.high] == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.005)


def test_copies_of_a_label_or_of_a_groups_rows_narrow_no_interval():
    table = news().assign(patient=range(240))
    one = rl.evaluate(table, label_scores={"law": "p_law"}, threshold=1).labels
    twice = rl.evaluate(table[["law", "law"]].to_numpy(), table[["p_law", "p_law"]].to_numpy(), threshold=1).labels
    assert numbers(twice.totals) == pytest.approx(numbers(one.totals))
    repeated = evaluated(pd.concat([table] * 3, ignore_index=True), group="patient", threshold=1).labels
    assert numbers(repeated.totals) == pytest.approx(numbers(evaluated(table, threshold=1).labels.totals))
    assert repeated.expected is None


def test_a_count_equals_repeated_rows_in_any_order():
    table = news().assign(n=np.tile([1, 2, 3], 80))
    rows = table.loc[table.index.repeat(table["n"])].drop(columns="n").sample(frac=1, random_state=0)
    counted = evaluated(table, count="n", threshold=1).labels.totals
    assert numbers(counted) == pytest.approx(numbers(evaluated(rows, threshold=1, as_is="all").labels.totals))


@pytest.mark.parametrize("column", [{"sport": 0}, {"sport": np.nan}, {"p_sport": np.nan}])
def test_a_label_that_cannot_be_judged_is_named_and_in_no_total(column):
    result = evaluated(news().assign(**column), threshold=[0, 1, 1.5])
    others = rl.evaluate(news(), label_scores={"law": "p_law", "art": "p_art"}, threshold=[1, 1.5])
    assert result.labels.totals == others.labels.totals
    assert [each["label"] for each in result.to_dict()["labels"]["unjudged"]] == ["sport"]
    assert '"sport"' in result.notes[0].text


def test_a_limit_is_for_each_label_and_one_that_misses_it_flags_nothing():
    result = evaluated(news(), optimize="recall", at_most={"flagged": 30})
    assert all(20 < score.metrics["flagged"].value <= 30 for score in result.scores)
    assert "for each label by itself" in result.labels.rule_text
    result = evaluated(news().assign(p_art=1.0), optimize="recall", at_least={"precision": 0.6})
    assert [score.threshold is None for score in result.scores] == [False, False, True]
    assert result.notes[0].code == "labels_unmet"


def test_matrices_and_frames_give_the_tables_result():
    table = news()
    labels, scores = table[list(NAMES)], table[SCORES]
    wanted = evaluated(table, threshold=1).labels.totals
    by_name = scores.set_axis(NAMES, axis=1).iloc[:, ::-1]
    each = [np.column_stack([-scores[name], scores[name]]) for name in SCORES]
    for pair in (
        (labels.to_numpy(), scores.to_numpy()),
        (labels, scores.iloc[:, ::-1]),
        (labels, by_name),
        (labels, each),
    ):
        assert rl.evaluate(*pair, threshold=1).labels.totals == wanted
    assert rl.evaluate(labels, -scores, threshold=-1, lower=True).labels.totals == wanted


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"label_scores": {f"l{n}": f"s{n}" for n in range(201)}}, "limit is 200"),
        ({"label_scores": {"law": "p_law", "art": "p_law"}}, "named twice"),
        ({"label_scores": PAIRS, "prevalence": 0.1}, "assumed prevalence"),
        ({"label_scores": PAIRS, "scores": "p_law"}, "Leave out the single"),
        ({"label_scores": PAIRS, "stability": True}, "single label"),
    ],
)
def test_refusals(keywords, words):
    with pytest.raises(InputError, match=words):
        rl.evaluate(news(), **keywords)


def test_a_third_value_in_a_later_label_gets_its_question():
    table = news().astype({"art": object})
    table.loc[:9, "art"] = "pending"
    with pytest.raises(InputError, match="pending"):
        evaluated(table)
    assert evaluated(table, missing_in={"art": "pending"}).scores["art"].rows_dropped == 10


@pytest.mark.parametrize(("label", "score"), [("{}", "{} score"), ("y_true_{}", "y_pred_{}"), ("is_{}", "prob.{}")])
def test_pairs_are_proposed_by_their_names(label, score):
    pairs = tuple((label.format(name), score.format(name)) for name in NAMES)
    table = news().set_axis([*dict(pairs), *dict(pairs).values()], axis=1)
    assert proposed_pairs(from_frame(table)) == pairs
    assert proposed_pairs(from_frame(table.iloc[:, :4])) == ()


@pytest.mark.thorough
def test_a_saved_project_keeps_the_thresholds_and_the_report_names_every_label(tmp_path):
    result = evaluated(news().assign(art=0), threshold=["rule", 0.5, 1], save=tmp_path / "news.rarity")
    assert rl.evaluate(tmp_path / "news.rarity").to_dict()["labels"] == result.to_dict()["labels"]
    for name in ("report.html", "report.docx", "report.xlsx"):
        rl.save_report(result, tmp_path / name)
    assert result.labels.macro_f1.text() in (tmp_path / "report.html").read_text()
    sheet = pd.read_excel(tmp_path / "report.xlsx", "Labels", engine="calamine")
    assert sheet["Flagged when"].tolist() == [result.scores[0].rule, "p_law ≥ 0.5", "not judged"]
