"""Each exercise is solved here from the numbers in its printed text, as a student would."""

import hashlib
import re

import numpy as np
import pytest
from scipy.special import expit, logit
from sklearn import metrics

from rarity_core.lessons.prose import lessons

SHEETS = [*range(1, 21), 999]


def numbers_in(text):
    found = re.findall(r"(?<![\w.])(\d+(?:,\d{3})*(?:\.\d+)?)(%?)", text)
    return [float(digits.replace(",", "")) / (100 if percent else 1) for digits, percent in found]


def scored(metric, tp, fp, fn, tn, **options):
    return metric([1, 0, 1, 0], [1, 1, 0, 0], sample_weight=[tp, fp, fn, tn], **options)


def flagging(metric, tp, ill, fp, healthy, **options):
    return scored(metric, tp, fp, ill - tp, healthy - fp, **options)


def share_flagged(*numbers):
    return np.mean(np.array(numbers[:-1]) >= numbers[-1])


def bayes(sensitivity, specificity, prevalence, _):
    odds = prevalence / (1 - prevalence) * sensitivity / (1 - specificity)
    return odds / (1 + odds)


def youden(*counts):
    return flagging(metrics.balanced_accuracy_score, *counts, adjusted=True)


def best_youden(*scores):
    fpr, sensitivity, _ = metrics.roc_curve([1] * 4 + [0] * 5, scores)
    return max(sensitivity - fpr)


SOLVERS = {
    "lazyAccuracy": lambda everyone, ill: flagging(metrics.accuracy_score, 0, ill, 0, everyone - ill),
    "accuracy": lambda ill, healthy, tp, fp: flagging(metrics.accuracy_score, tp, ill, fp, healthy),
    "balancedAccuracy": lambda tp, ill, tn, well: flagging(metrics.balanced_accuracy_score, tp, ill, well - tn, well),
    "sensitivityFromScores": share_flagged,
    "specificity": lambda *cells: scored(metrics.recall_score, *cells, pos_label=0),
    "precision": lambda *cells: scored(metrics.precision_score, *cells),
    "fprFromScores": share_flagged,
    "aucFromScores": lambda *scores: metrics.roc_auc_score([1, 1, 1, 0, 0, 0, 0], scores),
    "invertedFpr": lambda tp, ill, fp, healthy: 1 - fp / healthy,
    "areaOfPoint": lambda fpr, sensitivity, *_: metrics.auc([0, fpr, 1], [0, sensitivity, 1]),
    "falseAlarms": lambda people, prevalence, specificity: people * (1 - prevalence) * (1 - specificity),
    "precisionAtPrevalence": bayes,
    "f1": lambda *cells: scored(metrics.f1_score, *cells),
    "youden": youden,
    "lowerCost": lambda alarm, miss, *errors: min(np.reshape(errors, (2, 2)) @ [miss, alarm]),
    "rowsNeeded": lambda share, part, wanted: wanted / share / part,
    "errorsOfSmall": lambda large, large_rate, small, rate: 1 / (1 + large * large_rate / (small * rate)),
    "newRow": lambda row, other, way: np.interp(way, [0, 1], [row, other]),
    "rowsToAdd": lambda rare, common, ratio: common / ratio - rare,
    "realGain": lambda positives, usual, treated, alarms, moved, _: treated / positives - moved / positives,
    "shareAfterUndersampling": lambda rare, common, kept: rare / (rare + kept * common),
    "artificialInTest": lambda rare, common: (common - rare) / common,
    "addedToTraining": lambda rare, common: 0.8 * (common - rare),
    "casesByHorizon": lambda *months: sum(month <= months[-1] for month in months[:-1]),
    "weightedCases": lambda everyone, left, events: everyone * events / (everyone - left),
    "positiveRatio": lambda *counts: flagging(metrics.class_likelihood_ratios, *counts)[0],
    "negativeRatio": lambda found, left: flagging(metrics.class_likelihood_ratios, found, 1, 1 - left, 1)[1],
    "chanceAfter": lambda before, ratio: expit(logit(before) + np.log(ratio)),
    "bestYouden": best_youden,
    "flattery": lambda *counts: youden(*counts[:4]) - youden(*counts[4:]),
}


@pytest.mark.parametrize("lesson", lessons())
def test_the_answer_and_the_solution_follow_from_the_text(player, lesson):
    problems = player("problems", lesson, SHEETS)
    assert len(problems) / len(SHEETS) in (2, 3)
    assert len({problem["text"] for problem in problems}) > 0.75 * len(problems)
    for problem in problems:
        expected = SOLVERS[problem["draw"]](*numbers_in(problem["text"]))
        assert problem["answer"] == pytest.approx(expected), problem
        [bold] = re.findall(r"\*\*(.+?)\*\*", problem["solution"][-1])
        assert numbers_in(bold) == pytest.approx([expected], abs=0.000501), problem
        assert "{" not in " ".join(problem["solution"])


def test_a_printed_sheet_keeps_its_numbers(player):
    scores, table, _ = player("problems", "table", [1])
    assert numbers_in(scores["text"]) == [74, 30, 21, 33, 92, 33]
    assert numbers_in(table["text"]) == [18, 50, 2, 450]


def test_every_printed_key_of_the_first_eleven_lessons_keeps_its_figures(player):
    problems = [each for lesson in list(lessons())[:11] for each in player("problems", lesson, SHEETS)]
    words = "\n".join(" ".join((each["text"], *each["solution"])) for each in problems)
    figures = str(numbers_in(words))  # so that a sentence can still be corrected
    assert hashlib.sha256(figures.encode()).hexdigest()[:16] == "16c34ab4c0714f24"


@pytest.mark.parametrize("lesson", lessons())
def test_an_unsolved_problem_holds_only_the_numbers_that_it_prints(player, lesson):
    for problem in player("unsolved", lesson):
        printed = re.findall(r"{(\w+)", problem["text"] + problem["ask"])
        assert set(problem["values"]) == set(["tp", "fp", "fn", "tn"] if problem.get("has_matrix") else printed)
        assert not {"answer", "solution"} & set(problem)


@pytest.mark.parametrize(
    ("kind", "answer", "verdict", "typed"),
    [
        ("share", 0.75, "correct", ["0.75", "0,75", ".750", "75%", "%75", "75", "3/4", " = 0.752 "]),
        ("share", 0.75, "wrong", ["0.25", "0.76", "7.5", "0.75%", "-0.75", "4/3"]),
        ("share", 0.75, "unclear", ["", "high", "3/0", "1/2/3"]),
        ("share", 0.034, "rough", ["0.03", "4%"]),
        ("count", 1200, "correct", ["1200", "1,200", "1.200", "1 200"]),
        ("count", 1200, "wrong", ["1201", "120"]),
        ("number", 47.6, "correct", ["47.6", "47,6"]),
    ],
)
def test_an_answer_is_read_as_students_type_it(player, kind, answer, verdict, typed):
    assert {text: player("verdictOf", text, {"kind": kind, "answer": answer}) for text in typed} == dict.fromkeys(
        typed, verdict
    )
