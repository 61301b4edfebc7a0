"""Each sentence of the methods must be true of what was done."""

import re

import numpy as np
import pytest
from sklearn.metrics import roc_curve

from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.report.contents import Report, report_of
from rarity_core.report.prose.citations import WORKS
from tests.helpers import project_on
from tests.study.studies import evaluated, lesions, patients, payments

STUDY = patients(120)
GAPS = STUDY.assign(a=STUDY.a.mask(STUDY.index < 5))
WEIGHTED = STUDY.assign(w=np.where(STUDY.y, 1, 7.5))
IMPOSSIBLE = Criterion("youden", (Constraint("sensitivity", True, 0.99), Constraint("specificity", True, 0.99)))


@pytest.mark.parametrize(
    ("frame", "options", "said", "not_said"),
    [
        (
            STUDY,
            {},
            ["highest Youden's J", "Wilson's method", "Newcombe's", "DeLong's variance", "No row had to be excluded"],
            ["Holm", "paired test", "groups", "weights", "cost", "prevalence", "varied", "risks"],
        ),
        (STUDY, {"interval": "exact", "level": 0.9}, ["Clopper", "at 90%"], ["Wilson", "95%"]),
        (STUDY, {"auc_interval": "delong"}, ["Wald intervals, from DeLong"], ["Newcombe 2006"]),
        (STUDY, {"threshold": 0.5}, ["a ≥ 0.5", "set directly"], ["Youden"]),
        (STUDY, {"lower": "a", "threshold": 0.5}, ["a ≤ 0.5", "lower values"], ["≥"]),
        (STUDY, {"optimize": "cost", "cost_fn": 4}, ["lowest total cost", "a miss 4"], ["Youden", "lower in new"]),
        (STUDY, {"prevalence": 0.02}, ["assume 2%", "predictive values among them"], []),
        (GAPS, {"scores": ["a", "b"]}, ["on the rows that have it", "DeLong's paired test"], ["No row had", "Holm"]),
        (STUDY, {"subgroup": "sex"}, ["Fisher's exact test"], ["chi-square"]),
        (STUDY, {"subgroup": "centre"}, ["by Pearson's statistic", "random tables"], ["Fisher"]),
        (
            lesions().assign(side=lambda rows: np.where(rows.index % 2, "left", "right")),
            {"subgroup": "side", "group": "patient"},
            ["effective sample sizes", "rows in several subgroups"],
            ["Fisher"],
        ),
        (STUDY, {"where": "sex=male", "test_where": "centre=west"}, ["Only rows with sex = male", "held out"], []),
        (
            STUDY,
            {"scores": ["m", "a"], "combine": "m = a + log(b) + sex"},
            ["on a, log(b) and sex", "against female", "likelihood ratio test", "corrected for optimism"],
            ["DeLong's paired test"],
        ),
        (
            lesions(),
            {"scores": ["a", "b"], "group": "patient", "match": "own"},
            ["50 such groups", "Obuchowski's variance", "allow for the groups", "score forms"],
            ["DeLong's variance", "exact test", "by moving"],
        ),
        (lesions(), {"group": "patient", "per_group": "mean"}, ["merged into one case", "DeLong's"], ["Obuchowski"]),
        (
            WEIGHTED,
            {"weight": "w", "prevalence": 0.1},
            ["sampling weights in w", "Korn and Graubard"],
            ["cases as fixed"],
        ),
        (
            payments(500),
            {"amount": "amount", "date": "day", "period": "week", "capacity": 9, "cost_fp": 3},
            ["cost 3, and a miss its row's amount", "Fenton", "each week", "9 most suspect", "weeks scattered"],
            [],
        ),
        (payments(300, days=20), {"date": "day", "period": "month"}, ["linear trend"], ["scattered", "amount"]),
    ],
)
def test_the_methods_name_what_was_done_and_nothing_else(frame, options, said, not_said):
    report = Report(evaluated(frame, **options))
    text = " ".join(report.methods)
    assert [words for words in said if words not in text] == []
    assert [words for words in not_said if words in text] == []
    cited = set(re.findall(r"\(([A-Z][^()]* \d{4})\)", text))
    assert sorted(report.references) == sorted(WORKS[work] for work in cited)


def test_a_fallback_to_youden_s_j_is_called_that():
    opened = project_on(STUDY, scores=["b"])
    opened.set("decision.rule", IMPOSSIBLE)
    report = report_of(opened)
    fpr, tpr, thresholds = roc_curve(STUDY.y, STUDY.b)
    assert report.evaluation.scores[0].threshold == thresholds[np.argmax(tpr - fpr)]
    text = " ".join(report.methods)
    assert "is the one with the highest Youden's J" in text and "no threshold meets it" in text
    assert "earlier choice" not in text


def test_a_threshold_that_stays_while_the_limits_fail_is_an_earlier_choice():
    opened = project_on(STUDY, scores=["b"])
    opened.set("decision.rule", IMPOSSIBLE)
    opened.set_cutoff(Cutoff(5.0, "kept"))
    text = " ".join(report_of(opened).methods)
    assert "b ≥ 5" in text and "kept from an earlier choice" in text and "is the one with" not in text
