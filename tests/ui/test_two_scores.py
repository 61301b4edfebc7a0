"""A margin on Curves, and the size of a study of two AUCs on Validate."""

import pytest

import rarity_core as rl
from tests.helpers import project_on
from tests.study.studies import patients


@pytest.mark.thorough
def test_a_margin_comes_and_goes(dashboard):
    visit = dashboard(project_on(patients(), scores=["a", "b"]))
    visit.go_to("curves", **{"open-Tests and partial AUC": True})
    visit.enter("Non-inferiority margin, in AUC", 0.5)
    assert visit.widget("The new score").value == "a"
    visit.enter("The new score", "b")
    assert visit.widget("Non-inferiority margin, in AUC").value == 0.5
    visit.enter("Non-inferiority margin, in AUC", None)
    assert visit.widget("Non-inferiority margin, in AUC").value is None


def test_the_size_for_two_aucs_is_that_of_the_function(dashboard):
    visit = dashboard(project_on(patients(), scores=["a", "b"]))
    visit.go_to("validate", validate="Sample size")
    visit.enter("The next study should", "paired")
    typed = {"Expected AUC": 0.8, "The other score's AUC": 0.8, "Non-inferiority margin": 0.05, "Correlation": 0.6}
    for label, value in (typed | {"Prevalence, %": 30}).items():
        visit.enter(label, value)
    expected = rl.sample_size(prevalence=0.3, auc=0.8, against=0.8, margin=0.05, correlation=0.6)
    assert visit.answers[0].startswith(expected.answer.headline)
