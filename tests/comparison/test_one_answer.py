"""The search's sentences, and those that explain why a comparison and a search differ."""

from dataclasses import replace

import pytest

from rarity_core.comparison.judge import Judge
from rarity_core.comparison.one_answer import answer_of
from rarity_core.comparison.screening.result import Confirmation, SearchResult
from rarity_core.comparison.verdict import verdict_of
from rarity_core.methods.choice import choices_of
from rarity_core.report.comparison_tables import screening_table, search_frame
from tests.comparison.test_verdict import Study
from tests.helpers import given_scores


def searched(winners, strength, untreated=1, own_noise=0.05, **plan):
    study = Study(folds=3, **plan)
    tried = study.comparison(none=study.scores(1), **{key: study.scores(1) for key in ("adasyn", *winners)})
    protocol = replace(study.protocol, tests=study.protocol.tests[: len(winners)])
    confirmation = Confirmation(
        tuple(choices_of([key])[-1] for key in winners),
        given_scores(protocol, winners[0], study.scores(strength, own_noise)),
        given_scores(protocol, "threshold_moving", study.scores(untreated)),
    )
    return SearchResult(study.protocol, tried.method_results, confirmation, 1, 60)


def compared(strength):
    study = Study()
    return study.comparison(none=study.scores(1), smote=study.scores(strength))


@pytest.mark.parametrize(
    ("winners", "strength", "finding", "headline"),
    [
        (["smote"], 2, "helped", "SMOTE helps."),
        (["smote", "tomek", "smote"], 2, "helped", "Choosing a method helps, though no single one stands out."),
        (["fsvm_cil"], 2, "helped", " did better, but with another learner."),
        (["smote"], 1, "no_gain", "The search found no gain worth having."),
    ],
)
def test_the_search_s_headlines(winners, strength, finding, headline):
    verdict = searched(winners, strength).verdict
    assert verdict.finding == finding and verdict.headline.endswith(headline)
    assert "rows that took no part in the choice" in verdict.reason


def test_a_search_that_cannot_tell_says_why():
    verdict = searched(["smote"], 1.2, own_noise=0.7, positives=30).verdict
    assert verdict.headline == "The search cannot tell whether any method beats moving the threshold."
    assert verdict.more[0] == "SMOTE was the best of 2 methods on the other rows."
    assert verdict.more[-1].endswith("rare cases, in place of 30, to settle it.")
    assert "not clearly better than chance" in searched(["smote"], 0, untreated=-1).verdict.detail
    assert replace(searched(["smote"], 1), confirmation=None).verdict.headline == "There is no answer."


def test_the_table_and_the_download_put_the_winners_first_and_say_so():
    found = searched(["tomek", "smote", "smote"], 2)
    assert "chose among 3 methods: SMOTE twice and Tomek links once." in found.verdict.detail
    assert screening_table(found).Outcome.tolist()[:2] == ["Won 2 of 3", "Won 1 of 3"]
    frame = search_frame(found).set_index("method")
    assert frame.remark["answer"].startswith(found.verdict.headline)
    assert frame.auc_gain_low["the choice"] == found.confirmation.difference.low


@pytest.mark.parametrize(("strength", "words"), [(2, "found a gain too."), (1, "confirmed no gain either.")])
def test_where_they_agree_the_verdict_stands(strength, words):
    comparison = compared(strength)
    answer = answer_of(comparison, Judge(), searched(["smote"], strength))
    assert answer.headline == verdict_of(comparison).headline and answer.more[-1].endswith(words)


def test_a_winner_that_was_not_compared_is_in_the_headline():
    answer = answer_of(compared(1), Judge(), searched(["fsvm_cil"], 2))
    assert answer.headline.startswith("No method here clearly helps, but the search found a gain with ")
    assert "does not hold" in answer.reason and "own learner" in answer.reason
    assert answer_of(compared(2), Judge(), searched(["tomek"], 2)).reason.endswith("a gain with Tomek links too.")


def test_a_winner_that_the_comparison_does_not_confirm_is_unproven():
    answer = answer_of(compared(1), Judge(), searched(["smote"], 2))
    assert answer.headline == "The search found a gain with SMOTE, but this comparison does not confirm it."
    assert answer.reason.endswith("take the gain as unproven.")


def test_a_search_that_missed_a_gain_is_explained_in_view():
    answer = answer_of(compared(2), Judge(), searched(["smote"], 1))
    assert answer.finding == "helped" and answer.reason.startswith("The search confirmed no gain: it trains on fewer")
    assert answer.reason.endswith("It also judges by the AUC alone.") and "trust the search" in answer.more[1]


@pytest.mark.parametrize(
    ("other", "words"), [({"learner": "tree"}, "another learner, decision tree"), ({"positives": 150}, "other columns")]
)
def test_a_search_of_something_else_is_called_that(other, words):
    assert f"The search used {words}" in answer_of(compared(1), Judge(), searched(["smote"], 2, **other)).reason
