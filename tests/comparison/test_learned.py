import operator
import re

import numpy as np
import pytest

from rarity_core.figures.learned import labels_used
from rarity_core.report.learned_tables import disjunct_text, rule_table
from tests.helpers import blobs, compared, mixed

SIGNS = {">": operator.gt, "≥": operator.ge, "<": operator.lt, "≤": operator.le, "=": operator.eq}


def rows_meeting(text, frame):
    """Reads a printed rule as a person would."""
    met = np.ones(len(frame), dtype=bool)
    for clause in text.split(" and "):
        if found := re.fullmatch(r"(\w+) is (not |neither )?(.+)", clause):
            met &= frame[found[1]].fillna("missing").isin(re.split(" n?or ", found[3])) != bool(found[2])
        elif found := re.fullmatch(r"(\S+) (.) (\w+) (.) (\S+)", clause):
            met &= SIGNS[found[2]](float(found[1]), frame[found[3]]) & SIGNS[found[4]](frame[found[3]], float(found[5]))
        else:
            name, sign, bound = clause.split()
            met &= SIGNS[sign](frame[name], float(bound))
    return met


@pytest.mark.parametrize(
    "key", ["none", "select_chi2", "smote", "ripper", "pnrule", "brute", "eprc", "egis_chc", "specific_bias"]
)
@pytest.mark.parametrize("sizes", [(90, 310), (310, 90)], ids=["rare positives", "rare negatives"])
def test_printed_rules_select_the_rows_that_they_are_credited_with(key, sizes):
    frame = mixed(positives=sizes[0], negatives=sizes[1], gap=2).assign(
        x0=lambda rows: (5000 + 300 * rows.x0.fillna(0)).round(),
        x1=lambda rows: (2 * rows.x1).round() / 2,
        smoker=lambda rows: 1 * (rows.x2 > 0.5),
        ward=lambda rows: (rows.x2 + rows.x1).round().clip(-2, 2).map(dict(enumerate("abcde", -2))),
    )
    result = compared(frame, [key], learner="tree", folds=2).method_results[-1]
    held_out, table = frame.iloc[result.protocol.tests[1]], rule_table(result, 1)
    assert len(table)
    for rule in table.to_dict("records"):
        assert rule["If"].count("ward") <= 1 and "e-" not in rule["If"]
        met, is_class = rows_meeting(rule["If"], held_out), held_out.y == int(rule["Then"])
        assert rule["Rows covered"].startswith(f"{met.sum()} (")
        assert rule["Of that class"] == f"{(met & is_class).sum()} of {is_class.sum()}"
        assert not met.any() or float(rule["Lift"]) == pytest.approx(is_class[met].mean() / is_class.mean(), abs=0.001)
    if key == "none":  # a tree's listed leaves are exactly where it decides for the rare class
        listed = np.any([rows_meeting(text, held_out) for text in table["If"]], axis=0)
        assert (listed == (result.fits[1].flagged == (sizes[0] < sizes[1]))).all()
        assert f"of the {int((result.counts.fp + result.counts.fn).sum())} errors" in disjunct_text(result)


def test_an_active_learner_s_curve_ends_at_its_auc():
    baseline, result = compared(blobs(40, 360, gap=2.5), ["active_svm"], folds=2).method_results
    ends = [trace.y[-1] for trace in labels_used(result, baseline).data[:2]]
    assert ends == pytest.approx(result.per_fold("auc"))
