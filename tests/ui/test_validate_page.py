"""Subgroups, Sample size and Over time, as a visitor uses them."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, fisher_exact
from sklearn.metrics import confusion_matrix, roc_auc_score

from tests.helpers import figures_in, project_on, with_cutoffs
from tests.study.studies import cells, patients, payments

TABLES = {"open-AUCs, counts and p-values": True}


def test_subgroups_by_one_column_and_then_by_another(dashboard):
    frame = patients()
    opened = with_cutoffs(project_on(frame, scores=["a"]), a=0.5)
    visit = dashboard(opened)
    visit.go_to("validate", validate="Subgroups", **TABLES)
    assert visit.widget("Split by").value == "sex"

    for column, test in (("sex", fisher_exact), ("centre", chi2_contingency)):
        visit.enter("Split by", column)
        (table,) = visit.tables
        assert len(table) == frame[column].nunique() + 1
        positives, negatives = [], []
        for name, part in frame.groupby(column):
            tn, fp, fn, tp = confusion_matrix(part.y, part.a >= 0.5).ravel()
            row = table[f"{column}: {name}"]
            assert row["TP / FP / FN / TN"] == f"{tp} / {fp} / {fn} / {tn}"
            shown = [figures_in(row[key])[0] for key in ("AUC", "Sensitivity", "Specificity", "PPV")]
            expected = [roc_auc_score(part.y, part.a), tp / (tp + fn), tn / (tn + fp), tp / (tp + fp)]
            assert shown == pytest.approx(expected, abs=0.00051)
            positives.append([tp, fn])
            negatives.append([tn, fp])
        shown = [float(table["p for a difference"][key]) for key in ("Sensitivity", "Specificity")]
        assert shown == pytest.approx([test(positives).pvalue, test(negatives).pvalue], abs=0.00051)
        assert visit.answers[0].startswith(f"No clear difference between the subgroups of {column} in AUC, ")

    visit.press("Put this in the report")
    visit.go_to("report")
    assert (opened.project.report.with_subgroups, opened.project.checks.subgroup) == (True, "centre")


def test_a_subgroup_in_which_the_score_fails_is_named_and_gaps_get_their_own_row(dashboard):
    frame = patients(600)
    frame["a"] -= 1.1 * frame.y * (frame.sex == "male")
    frame.loc[:19, "sex"] = None
    visit = dashboard(with_cutoffs(project_on(frame, scores=["a"]), a=0.5))
    visit.go_to("validate", validate="Subgroups", **TABLES)
    assert visit.answers[0].startswith("The subgroups of sex differ in the AUC of a")
    assert "specificity" not in visit.answers[0]
    assert sum(figures_in(visit.tables[0]["sex: (missing)"]["TP / FP / FN / TN"])) == 20


def test_the_size_of_the_next_study_for_each_goal(dashboard):
    frame = patients()
    visit = dashboard(with_cutoffs(project_on(frame, scores=["a"]), a=0.5))
    visit.go_to("validate", validate="Sample size")
    of_this_study = round(100 * (frame.a[frame.y == 1] >= 0.5).mean())
    assert visit.widget("Expected sensitivity, %").value == of_this_study

    for label, value in (("Expected sensitivity, %", 90), ("Expected specificity, %", 85), ("Prevalence, %", 20)):
        visit.enter(label, value)
    # Buderer's formula by hand: 1.96² × 0.9 × 0.1 / 0.05² = 138.3 positives, and four negatives for each.
    assert visit.answers[0].startswith("693 cases are needed: 139 positive and 554 negative.")
    visit.enter("Margin, ± points", 10)
    assert visit.answers[0].startswith("174 cases are needed: 35 positive and 139 negative.")
    visit.press("Fill in from this study")
    assert visit.widget("Expected sensitivity, %").value == of_this_study
    assert visit.widget("Margin, ± points").value == 10

    visit.enter("The next study should", "auc")
    for label, value in (("Expected AUC", 0.7313686), ("Power, %", 95), ("Prevalence, %", 100 / 2.7)):
        visit.enter(label, value)
    # For this AUC, power and kappa = 1.7, pROC's power.roc.test gives 29.3 cases and 49.8 controls.
    assert visit.answers[0].startswith("80 cases are needed: 30 positive and 50 negative.")


def queue(frame):
    opened = project_on(frame, scores=["a"])
    opened.set("columns.date", "day")
    opened.set("columns.amount", "amount")
    opened.set("decision.assumptions.cost_fp", 5.0)
    return with_cutoffs(opened, a=0.1)


def test_over_time_by_each_period_and_within_a_capacity(dashboard):
    frame = payments()
    days = pd.to_datetime(frame.day)
    opened = queue(frame)
    visit = dashboard(opened)
    visit.go_to("validate", **{"open-Every period, as a table": True})
    for period in ("day", "month", "week"):
        visit.enter("Show by", period)
        parts = frame.groupby(days.dt.to_period(period[0].upper()))
        for (first, row), (span, part) in zip(visit.tables[0].items(), parts, strict=True):
            tp, fp, fn, _ = cells(part, part.a >= 0.1).values()
            saving = cells(part, part.a >= 0.1, part.amount)["tp"] - 5 * fp
            assert first.startswith(str(span.start_time.date()))
            shown = [figures_in(row[key])[0] for key in ("Cases", "Positives", "Alerts", "Net saving")]
            assert shown == pytest.approx([len(part), tp + fn, tp + fp, saving], abs=0.501)
        assert visit.answers[0].startswith("No clear drift")

    weeks = days.dt.to_period("W")
    excess = (frame.a >= 0.1).groupby(weeks).sum() - 50
    visit.enter("Each", "week")
    visit.enter("Capacity, in reviews", 50)
    over = f"exceeds 50 reviews a week in {(excess > 0).sum()} of 7 weeks, by {excess.clip(0).sum()} alerts in all"
    assert over in visit.answers[1]
    assert [row["Capacity"] == "over" for row in visit.tables[1].values()] == list(excess > 0)

    visit.press("Keep within the capacity")
    assert "stays within 50 reviews a week in all 7 weeks" in visit.answers[1]
    assert 0 < (frame.a >= opened.point().threshold).groupby(weeks).sum().max() <= 50


def test_a_score_that_fades_is_said_to_drift(dashboard):
    frame = payments(4000)
    days = (pd.to_datetime(frame.day) - pd.Timestamp("2025-01-30")).dt.days
    frame["a"] = np.where(frame.y, frame.a * (1 - days / 50), frame.a).round(4)
    visit = dashboard(queue(frame))
    visit.go_to("validate")
    visit.enter("Show by", "day")
    early, late = ((frame.a[(frame.y == 1) & third] >= 0.1).mean() for third in (days < 15, days >= 30))
    assert visit.answers[0].startswith("The results drift over 45 days.")
    assert f"recall fell from {early:.3f} to {late:.3f}" in visit.answers[0]
