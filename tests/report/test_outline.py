"""The Report page names the bootstrap of the choice, and leaves its resamples to the download."""

from dataclasses import replace

from rarity_core.inference.thresholds import stability
from rarity_core.project.open_project import OpenProject
from rarity_core.report.contents import report_of


def opened():
    project = OpenProject.of_sample("cohort")
    project.set("report.with_stability", True)
    return project


def words(report):
    return report.methods, report.commands, report.left_out, [section.title for section in report.sections]


def test_an_outline_draws_no_resample_and_becomes_the_same_report(monkeypatch):
    whole = report_of(opened())
    with monkeypatch.context() as patch:
        patch.setattr(stability, "_spread", None)  # every bootstrap of a choice ends by calling it
        outline = report_of(opened(), is_outline=True)
        assert words(outline) == words(whole)

    downloaded = replace(outline, is_outline=False)
    own, expected = (next(part for part in each.sections if part.key == "stability") for each in (downloaded, whole))
    assert "1,000 resamples" in own.answer.text
    assert own.answer == expected.answer and own.tables[0].equals(expected.tables[0])
