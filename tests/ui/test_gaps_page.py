"""The gaps between subgroups, as a visitor uses them."""

from tests.helpers import project_on, with_cutoffs
from tests.study.test_subgroup_gaps import study


def test_the_page_crosses_two_columns_and_leads_to_separate_thresholds(dashboard):
    opened = with_cutoffs(project_on(study(), scores=["a"]), a=0.5)
    visit = dashboard(opened)
    views = {"open-Gaps and fairness": True, "open-What would a limit on a gap cost?": True}
    visit.go_to("validate", validate="Subgroups", **views, **{"Rate to limit": "Sensitivity"})
    assert visit.answers[1].startswith("With a, the subgroups of sex differ in sensitivity.")
    visit.enter("And by", "centre")
    assert visit.tables[0]["Largest gap"]["Sensitivity"].startswith("0.318 (")
    visit.enter("Split by", "centre")
    assert opened.project.checks.subgroup_columns == ("centre",)
    visit.enter("Split by", "sex")
    visit.press("Limit the gap with separate thresholds")
    assert opened.point().is_by_segment and opened.project.decision.rule.parity[0].key == "sensitivity"
