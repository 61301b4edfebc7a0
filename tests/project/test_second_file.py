import io

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project, Source
from rarity_core.project.open_project import OpenProject
from rarity_core.report.contents import report_of
from rarity_core.report.page import render
from tests.helpers import blobs, csv_file, project_on

FIRST = blobs(seed=0).assign(site=1)
LATER = blobs(seed=1).assign(site=999)


def test_it_is_read_with_the_first_one_s_options_even_those_set_later():
    later = LATER.astype({"x0": object})
    later.loc[:19, "x0"] = 999
    later.loc[20, "x0"] = "<-9"
    opened = project_on(FIRST, scores=["x0"])
    opened.set_second_file("later.csv", csv_file(later.drop(columns="x1")))
    opened.set("source.reading", ReadOptions(missing_in=(("x0", "999"), ("x1", "5")), rank_limits=True))

    score = opened.reported_evaluation().test.scores[0]
    kept = LATER.iloc[20:].assign(x0=LATER.x0.mask(LATER.index == 20, -99))
    assert score.rows_dropped == 20
    assert score.auc.value == pytest.approx(roc_auc_score(kept.y, kept.x0))


def test_a_file_that_repeats_the_first_one_s_rows_is_never_the_result_to_trust():
    opened = project_on(FIRST, scores=["x0"])
    opened.set_second_file("later.csv", csv_file(LATER))
    assert "the result to trust" in render(report_of(opened))
    opened.set_second_file("overlap.csv", csv_file(pd.concat([FIRST.iloc[::2], LATER])))
    page = render(report_of(opened))
    assert "may not be a fair test" in page and "the result to trust" not in page


def test_its_test_stays_when_a_score_is_added_or_another_is_active():
    opened = project_on(FIRST, scores=["x0"])
    opened.set_second_file("later.csv", csv_file(LATER.rename(columns={"x0": "new name"})))
    opened.set("second_file.scores", (("x0", "new name"),))
    opened.set("columns.scores", ("x0", "x1"))
    opened.set("decision.active", "x1")

    result = opened.reported_evaluation()
    assert result.tested == ("x1", "x0")
    for own, tested, column in zip(result.scores, result.test.scores, ("x1", "x0"), strict=True):
        assert tested.counts["tp"] == ((LATER[column] >= own.threshold) & (LATER.y == 1)).sum()


def test_a_workbook_is_never_validated_on_itself():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        FIRST.to_excel(writer, sheet_name="Development", index=False)
        LATER.to_excel(writer, sheet_name="Validation", index=False)
    file = DataFile(content.getvalue())
    opened = OpenProject(Project(Source("study.xlsx", file.digest), Roles("y", ("x0",))), [file])
    opened.set_second_file("study.xlsx", file)
    assert opened.reported_evaluation().test.scores[0].auc.value == pytest.approx(roc_auc_score(LATER.y, LATER.x0))

    opened.set("second_file.source.reading.sheet", "Development")
    result = opened.reported_evaluation()
    assert result.test is None and "same rows as the first file" in result.notes[-1].text
