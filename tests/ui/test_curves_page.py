"""Head to head and Combine markers, as a visitor uses them."""

import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.formula.api import logit
from statsmodels.stats.contingency_tables import mcnemar

from tests.helpers import figures_in, project_on, with_cutoffs
from tests.study.studies import patients


def test_head_to_head_at_each_way_of_matching(dashboard):
    frame = patients()
    frame["b"] += np.arange(len(frame)) / 1e5  # no ties, so that it can match exactly
    by_a = frame.a >= 0.5
    is_ill = frame.y == 1
    visit = dashboard(with_cutoffs(project_on(frame, scores=["a", "b"]), a=0.5, b=2.0))
    visit.go_to("curves", **{"curves tab": "Head to head", "open-Intervals, cases and non-inferiority": True})
    thresholds = {
        "own": 2.0,
        "alerts": frame.b.nlargest(by_a.sum()).min(),
        "sensitivity": frame.b[is_ill].nlargest(by_a[is_ill].sum()).min(),
    }
    for match, threshold in thresholds.items():
        visit.enter("How to compare", match)
        by_b = frame.b >= threshold
        for name, side, sign in (("Positives", is_ill, 1), ("Negatives", ~is_ill, -1)):
            only_a, only_b = (side & by_a & ~by_b).sum(), (side & by_b & ~by_a).sum()
            shown = [figures_in(cell)[0] for cell in list(visit.tables[0][name].values())[1:]]
            p = mcnemar([[0, only_a], [only_b, 0]]).pvalue
            assert shown == pytest.approx([only_a, only_b, sign * (only_a - only_b) / side.sum(), p], abs=0.00051)
        assert len(visit.app.dataframe[0].value) == (by_a != by_b).sum()


def test_markers_are_combined_tested_against_a_smaller_model_and_removed(dashboard):
    frame = patients()
    smaller, larger = (logit(formula, frame).fit(disp=0) for formula in ("y ~ a", "y ~ sex + a + np.log(b)"))
    opened = project_on(frame, scores=["a"])
    visit = dashboard(opened)
    visit.go_to("curves", **{"curves tab": "Markers"})
    visit.enter("Columns to combine", ["a"])
    visit.press("Add as a score")
    visit.enter("Columns to combine", ["a", "b", "sex"])
    visit.enter("Take the logarithm of", ["b"])
    visit.enter("Name", "All three")
    visit.press("Add as a score")

    first, nested, _, model = visit.answers
    assert first == "The further columns in All three add to Model 1."
    assert model.startswith("All three has an AUC of ")
    assert f"and {roc_auc_score(frame.y, larger.predict()):.3f} before that" in model
    assert nested.startswith("The further columns in All three add to Model 1.")
    assert f"χ² = {2 * (larger.llf - smaller.llf):.2f} with 2 df" in nested
    aucs, benefits, _, terms = visit.tables
    assert figures_in(aucs["All three"]["AUC"])[0] == pytest.approx(roc_auc_score(frame.y, larger.predict()), abs=5e-4)
    for shown, term in (("a", "a"), ("log(b)", "np.log(b)"), ("sex: male against female", "sex[T.male]")):
        expected = [larger.params[term], *larger.conf_int().loc[term]]
        assert figures_in(terms[shown]["Coefficient (95% interval)"]) == pytest.approx(expected, abs=0.00051)
        assert figures_in(terms[shown]["Odds ratio (95% interval)"]) == pytest.approx(np.exp(expected), abs=0.00051)
    treated = frame.y[larger.predict() >= 0.2]
    benefit = (treated.sum() - (1 - treated).sum() * 0.2 / 0.8) / len(frame)
    assert float(benefits["All three"]["20%"]) == pytest.approx(100 * benefit, abs=0.051)

    visit.app.button("remove-model-0").click()
    visit.run()
    assert [model.name for model in opened.project.combined] == ["All three"]
    assert "Model 1" not in visit.text


def test_the_markers_tab_leaves_the_headings_of_features_as_they_were(dashboard):
    visit = dashboard(project_on(patients(), scores=["a"]))
    visit.go_to("curves", **{"curves tab": "Markers"})
    visit.go_to("data", **{"shows features": True})
    assert visit.roles["b"] == "Feature: number"


def test_a_model_that_cannot_be_fitted_is_refused_and_changes_nothing(dashboard):
    opened = project_on(patients(), scores=["a"])
    visit = dashboard(opened)
    visit.go_to("curves", **{"curves tab": "Markers"})
    before = opened.project
    visit.press("Add as a score")
    assert visit.errors == ["Choose the columns to combine first."]
    visit.enter("Columns to combine", ["a", "b"])
    visit.enter("Take the logarithm of", ["a"])
    visit.press("Add as a score")
    assert re.search('"a".*logarithm|logarithm.*"a"', visit.errors[0])
    assert opened.project == before and visit.widget("Columns to combine").value == ["a", "b"]
