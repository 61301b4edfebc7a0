"""The rule that a job opens at, and the figures and words that it shows unasked."""

import pytest
from sklearn.metrics import precision_recall_curve, roc_curve

import rarity_core as rl
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.job import in_words_of
from rarity_core.evaluation.rules import Criterion
from rarity_core.live.view import view_of, with_view
from rarity_core.report.prose.thresholds import origin_text
from tests.helpers import project_on
from tests.study.studies import evaluated, payments

FRAME = payments(400)
RARE = FRAME.drop(FRAME.index[FRAME.y == 1][15:])


def highest_f1(frame):
    precision, recall, thresholds = precision_recall_curve(frame.y, frame.a)
    return thresholds[(2 * precision * recall / (precision + recall + 1e-300))[:-1].argmax()]


def highest_j(frame):
    fpr, tpr, thresholds = roc_curve(frame.y, frame.a, drop_intermediate=False)
    return thresholds[(tpr - fpr).argmax()]


@pytest.mark.parametrize(
    ("frame", "options", "best"),
    [
        (FRAME, {"amount": "amount"}, highest_f1),
        (FRAME, {"view": "queue"}, highest_f1),
        (RARE, {"date": "day"}, highest_f1),
        (RARE, {}, highest_j),
        (FRAME, {"date": "day"}, highest_j),
    ],
)
def test_only_a_diagnostic_test_opens_at_youden_s_j(frame, options, best):
    assert highest_f1(frame) != highest_j(frame)
    assert evaluated(frame, **options).scores[0].threshold == best(frame)


def test_a_queue_under_a_limit_gets_the_best_that_the_limit_allows():
    fpr, tpr, thresholds = roc_curve(FRAME.y, FRAME.a, drop_intermediate=False)
    assert evaluated(FRAME, view="queue", at_least={"recall": 0.3}).scores[0].counts["fp"] == round(
        fpr[tpr >= 0.3][0] * (FRAME.y == 0).sum()
    )
    most = max(FRAME.y[FRAME.a >= each].sum() for each in thresholds if (FRAME.a >= each).sum() <= 300)
    assert evaluated(FRAME, view="queue", at_most={"flagged": 300}).scores[0].counts["tp"] == most


@pytest.mark.parametrize(
    ("job", "other", "best", "words"),
    [("queue", "diagnostic", highest_f1, "highest F1"), ("diagnostic", "queue", highest_j, "highest Youden's J")],
)
def test_a_limit_that_cannot_be_met_leaves_the_job_s_own_threshold(job, other, best, words):
    opened = project_on(FRAME, scores=["a"])
    opened.set("decision.job", job)
    opened.set("decision.rule", Criterion("ppv", (Constraint("sensitivity", True, 1), Constraint("ppv", True, 1))))
    result = opened.evaluation()
    assert (opened.point().origin, opened.point().threshold) == ("unmet", best(FRAME))
    assert result.scores[0].threshold == best(FRAME) and f"is the one with the {words}" in origin_text(result)

    analysis, decision = opened.analysis(), opened.project.decision
    opened.set("decision", with_view(decision, analysis, view_of(analysis, decision) | {"job": other}))
    assert opened.point().threshold == best(FRAME)


def test_a_saved_project_keeps_its_threshold_when_it_counts_as_a_queue(tmp_path):
    evaluated(RARE, date="day", optimize="youden", save=tmp_path / "old.rarity")
    assert rl.evaluate(tmp_path / "old.rarity").scores[0].threshold == highest_j(RARE)


def test_the_command_answers_first_and_shows_no_cost_until_one_is_given(rarity, tmp_path):
    FRAME.to_csv(tmp_path / "p.csv", index=False)

    def printed(*flags):
        return rarity("evaluate", tmp_path / "p.csv", "--label", "y", "--score", "a", "--threshold", "0.2", *flags)[1]

    clinic, queue = printed(), printed("--amount", "amount")
    found = FRAME.y[FRAME.a >= 0.2].sum()
    assert clinic.startswith(f"a ≥ 0.2 flags {found} of {FRAME.y.sum()} positive cases")
    assert not any(word in clinic.lower() for word in ("recall", "precision", "cost", "saving", "mcc"))
    assert not any(word in queue for word in ("ensitivity", "PPV", "Total cost", "Net saving", "MCC"))
    assert "Net saving" in printed("--amount", "amount", "--cost-fp", "5")
    assert "mcc" in printed("--all-metrics")


def test_a_result_speaks_its_job_s_words_and_folds_the_rest():
    result = evaluated(FRAME, amount="amount")
    shown, folded = result._repr_html_().split("<details>")
    assert "Recall" in shown and "MCC" in folded and "MCC" not in shown and "Net saving" not in shown
    assert "recall" in repr(result) and "sensitivity" not in repr(result)
    assert "mcc=" in repr(evaluated(FRAME, all_metrics=True))


def test_a_user_s_own_names_are_not_reworded():
    text = '"sensitivity": insulin sensitivity ≥ 2 has a sensitivity of 0.5.'
    assert in_words_of("queue", text, ["insulin sensitivity"]) == text.replace("a sensitivity", "a recall")
