"""Follow-up time on the Data, Curves and Report pages."""

import pandas as pd
import pytest

from rarity_core.data.samples import FOLDER
from rarity_core.project.open_project import OpenProject

COHORT = pd.read_csv(FOLDER / "cohort.csv")


def uploaded(dashboard, frame):
    visitor = dashboard()
    visitor.go_to("data")
    visitor.upload("study.csv", frame.to_csv(index=False))
    return visitor


def test_a_time_is_asked_about_and_can_be_taken_back(dashboard):
    visitor = uploaded(dashboard, COHORT)
    assert "Horizon" not in visitor.labels
    [answer] = [label for label in visitor.labels if label.startswith("Count the events by a horizon")]
    visitor.press(answer)
    visitor.enter("Horizon", 5.0)
    draft = visitor.workspace.draft()
    assert (draft.columns.positive, draft.columns.time, draft.columns.censored) == ("relapse", "years", ("censored",))
    assert "AUC 0.739" in visitor.columns["gene_score"]["remark"]
    visitor.enter("Censored means", [])
    assert "Censored means" in visitor.errors[0]
    visitor.choose("years", "Not used")
    assert (draft.columns.horizon, draft.columns.censored) == (None, None)
    assert "Time does not matter" in visitor.labels


@pytest.mark.thorough
def test_two_dates_get_a_horizon_that_follows_the_unit(dashboard):
    start = pd.Timestamp("2010-01-01") + pd.to_timedelta(COHORT.patient, "D")
    end = start + pd.to_timedelta((COHORT.years * 365.25).round(), "D")
    visitor = uploaded(dashboard, COHORT[["blood_marker", "outcome"]].assign(came=start, went=end))
    for each in visitor.columns["outcome"]["choices"]:
        if each["isOn"] != (each["text"] == "relapse"):
            visitor.choose("outcome", each["text"])
    visitor.choose("went", "Follow-up time")
    assert "holds dates" in visitor.errors[0]
    visitor.choose("came", "Start of follow-up")
    assert visitor.widget("Horizon").value in (1096, 1826)  # three or five years, on either side of the median
    visitor.enter("Horizon", 1826.0)
    visitor.enter("Unit of time", "years")
    assert visitor.widget("Horizon").value == 5
    assert "AUC 0.69" in visitor.columns["blood_marker"]["remark"]


@pytest.mark.thorough
def test_curves_show_the_auc_and_the_risk_over_time(dashboard):
    visitor = dashboard(OpenProject.of_sample("cohort"))
    visitor.go_to("curves", curve="AUC over time")
    assert "Uno's concordance of blood_marker" in visitor.answers[-1]
    visitor.go_to("curves", curve="Risk over time")
    assert "The risk of the event by 5 years" in visitor.answers[-1]


@pytest.mark.thorough
def test_the_report_page_says_when_the_file_holds_times(dashboard):
    visitor = dashboard(OpenProject.of_sample("cohort"))
    visitor.go_to("report")
    assert "their follow-up time and outcome" not in visitor.text
    visitor.press("Let readers drag the horizon. This adds each patient's follow-up time")
    assert "their follow-up time and outcome" in visitor.text
