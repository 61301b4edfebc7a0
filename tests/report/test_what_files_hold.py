"""What the Report page and docs/reports.md say that each file holds of the user's rows."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import rarity_core as rl
from rarity_core.report.row_files import FILES

ROWS = 120
RANDOM = np.random.default_rng(1)
CASES = pd.DataFrame(
    {
        "name": [f"Person-{row}" for row in range(ROWS)],
        "patient": [f"Record-{row // 2}" for row in range(ROWS)],
        "ill": np.arange(ROWS) // 2 % 3 == 0,
        "marker": RANDOM.normal(size=ROWS),
        "other": RANDOM.normal(size=ROWS),
    }
).assign(marker=lambda frame: frame.marker + frame.ill)


@pytest.fixture(scope="module")
def result():
    return rl.evaluate(CASES, label="ill", scores=["marker", "other"], group="patient", match="own")


def values_in(text):
    return sum(repr(value) in text for value in CASES.marker.tolist())


def test_the_report_holds_every_score_and_no_other_column(result):
    page = rl.html_report(result)
    assert values_in(page) == ROWS and "Person-" not in page and "Record-" not in page


@pytest.mark.parametrize("name", ["paper.docx", "tables.xlsx"])
def test_a_manuscript_holds_only_cut_offs(result, tmp_path, name):
    rl.save_report(result, tmp_path / name)
    with zipfile.ZipFile(tmp_path / name) as archive:
        text = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
    assert name.endswith("xlsx") <= values_in(text) <= 2  # the cut-off unless it is rounded, and any that a note names
    assert "Person-" not in text and "Record-" not in text
    if name.endswith("xlsx"):  # as text, of which a spreadsheet keeps every digit
        sheet = CalamineWorkbook.from_path(tmp_path / name).get_sheet_by_name("Main estimates")
        assert f"marker ≥ {result.scores[0].threshold!r}" in sheet.to_python()[0]


def test_the_files_of_rows_hold_every_column(result):
    for kind in FILES.keys() - {"segments"}:
        columns = set(pd.read_csv(io.BytesIO(FILES[kind](result).content())).columns)
        assert columns & set(CASES) == (set() if kind == "thresholds" else set(CASES))
