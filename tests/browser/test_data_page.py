import io
import re
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from rarity_core.paths import APP_ROOT
from scripts.browser import server, settle
from scripts.layout import layout_faults, resize
from tests.browser.actions import (
    cells,
    choose,
    explore,
    go_to,
    heading,
    reload,
    set_role,
    slider,
    threshold,
    type_in,
    upload,
)
from tests.data.doubts.files import pending, with_cells

CSV = "id,outcome,marker\na,Poor,9\nb,Poor,7\nc,Good,8\nd,Good,3\ne,Good,2\n"


@pytest.mark.parametrize("name", ["study.csv", pytest.param("study.xlsx", marks=pytest.mark.thorough)])
def test_a_clear_file_takes_one_click(open_page, address, name):
    workbook = io.BytesIO()
    pd.read_csv(io.StringIO(CSV)).to_excel(workbook, index=False)
    page = open_page(address)
    explore(page, name, CSV if name.endswith("csv") else workbook.getvalue())
    assert (threshold(page), cells(page)) == (7, {"tp": 2, "fp": 1, "fn": 0, "tn": 2})
    assert "sample" not in page.url


@pytest.mark.thorough
def test_a_failed_upload_says_why_and_keeps_the_analysis(open_page, address):
    page = open_page(address)
    explore(page, "study.csv", CSV)
    go_to(page, "Data")
    upload(page, "empty.csv", "label,score\n")
    expect(page.get_by_role("alert")).to_contain_text("rows")
    upload(page, "words.csv", "label,score\n1,0.9\n0,pending\n0,0.1\n1,0.4\n")
    expect(page.get_by_text('holds "pending"')).to_be_visible()
    go_to(page, "Threshold")
    assert cells(page) == {"tp": 2, "fp": 1, "fn": 0, "tn": 2}


@pytest.mark.thorough
def test_a_reversed_score_flips_on_one_click(open_page, address):
    page = open_page(address)
    explore(page, "low.csv", "label,score\n1,1\n1,3\n0,2\n0,4\n0,5\n")
    expect(page.locator("[data-metric=auc]")).to_have_text("0.167")
    page.get_by_role("button", name="Flip direction").click()
    expect(page.locator("[data-metric=auc]")).to_have_text("0.833")
    expect(slider(page)).to_have_attribute("aria-valuetext", "score ≤ 3: 3 rows flagged")


@pytest.mark.thorough
def test_a_page_s_own_url_works_on_a_cold_server(open_page):
    command = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port")
    with server(command=command, folder=APP_ROOT) as cold:
        page = open_page(f"{cold}/data")
        expect(page.get_by_role("table")).to_have_count(1)
        choose(page, "Or try a sample", "CT ratings")
        page.get_by_role("button", name="Explore thresholds").click()
        expect(page.locator("[data-metric=auc]")).to_have_text("0.893")


@pytest.mark.thorough
def test_the_preview_keeps_every_digit_and_a_new_score_keeps_the_work(open_page, address):
    page = open_page(address)
    explore(page, "ids.csv", "mrn,label,score,age\n7112337,1,0.30000000000000004,5\n1001,0,1.2e-19,6\n5,0,0.2,1\n")
    type_in(page, "Cut-off value", "0.1")
    go_to(page, "Data")
    for digits in ("7112337", "1001", "0.30000000000000004", "1.2e-19"):
        expect(page.get_by_role("cell", name=digits, exact=True)).to_have_count(1)
    set_role(page, "age", "Score: high is positive")
    page.get_by_role("button", name="Explore thresholds").click()
    expect(page.get_by_label("Active score")).to_have_value("score")
    assert threshold(page) == 0.1


@pytest.mark.thorough
def test_another_sheet_and_pasted_cells(open_page, address):
    workbook = io.BytesIO()
    with pd.ExcelWriter(workbook) as writer:
        pd.DataFrame({"label": [0, 1], "score": [1, 2]}).to_excel(writer, sheet_name="Pilot", index=False)
        pd.read_csv(io.StringIO(CSV)).to_excel(writer, sheet_name="Main", index=False)
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "two.xlsx", workbook.getvalue())
    choose(page, "Sheet", "Main")
    expect(page.get_by_text("two.xlsx: 3 columns, 5 rows")).to_be_visible()
    page.get_by_role("button", name="Paste cells").click()
    page.get_by_label("Cells copied").fill("ill\trisk\nyes\t0,8\nno\t0,3\nno\t0,9\n")
    page.get_by_role("button", name="Use these cells").click()
    expect(heading(page, "risk")).to_contain_text("AUC 0.500")


def press(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def confirm(page):
    press(page, "Explore thresholds")
    slider(page).wait_for()
    settle(page)


def option(page, name):
    page.get_by_role("radio", name=name).click()
    settle(page)


@pytest.mark.thorough
def test_a_study_with_ratings_stages_patients_a_filter_and_names(open_page, address):
    rows = ["1,F4,5,a", "1,F3,4b,a", "2,F3,4a,a", "2,F0,4a,a", "3,F0,2,a", "3,F0,3,a", "4,F0,4b,a", "4,F4,2,b"]
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "liver.csv", "\n".join(["patient_id,stage,rating,centre", *rows]))
    set_role(page, "stage", "F4")
    press(page, "Use this order")
    expect(heading(page, "rating")).to_contain_text("2 < 3 < 4a < 4b < 5")
    expect(heading(page, "patient_id")).to_contain_text("Patient or group")
    page.get_by_text("More options").click()
    choose(page, "The rows where", "centre")
    choose(page, "Value", "a")
    press(page, "Keep these")
    expect(page.get_by_text("8 rows, of which the filter keeps 7")).to_be_visible()
    option(page, "Names and units")
    page.get_by_label("Display name 1").fill("LI-RADS")
    page.get_by_label("Display name 1").blur()
    settle(page)
    reload(page)
    confirm(page)
    title = page.get_by_role("heading", level=1)
    expect(title).to_contain_text("stage = F3 or F4 (3 of 7, grouped by patient_id, centre = a)")
    expect(slider(page)).to_have_attribute("aria-valuetext", re.compile("LI-RADS ≥ 4a"))
    assert cells(page) == {"tp": 3, "fp": 2, "fn": 0, "tn": 2}


@pytest.mark.thorough
def test_payments_with_their_labels_in_another_file(open_page, address):
    page = open_page(address)
    go_to(page, "Data")
    rows = ["1,0.9,10,01/02/2025", "2,0.6,900,02/02/2025", "3,0.7,5,03/02/2025", "4,0.1,20,04/02/2025", "5,0.3,7,"]
    upload(page, "scored.csv", "\n".join(["id,score,amount,date", *rows]))
    labels = {"name": "labels.csv", "mimeType": "text/plain", "buffer": b"id,fraud\n4,0\n3,0\n2,1\n1,1\n"}
    page.locator("input[type=file]").nth(1).set_input_files(labels)
    expect(page.get_by_text('1 row of "scored.csv" found no match')).to_be_visible()
    page.get_by_text("Day first").click()
    expect(heading(page, "score")).to_contain_text("AUC 0.750")
    set_role(page, "score", "Add score × amount")
    expect(heading(page, "score × amount")).to_contain_text("AUC 1.000")
    confirm(page)
    assert cells(page) == {"tp": 2, "fp": 1, "fn": 0, "tn": 1}


def test_questions_are_answered_changed_and_remembered(open_page, address):
    frame = with_cells(pending(), "s", 999, slice(10, 14)).assign(patient_id=np.arange(120) // 2)
    page = open_page(address)
    go_to(page, "Data")
    upload(page, "trial.csv", frame.to_csv(index=False))
    expect(page.get_by_text("Question.")).to_have_count(2)
    expect(page.get_by_role("button", name="Explore thresholds")).to_have_count(0)
    press(page, "Their class is not known")
    press(page, "They are measurements")
    expect(heading(page, "patient_id")).to_contain_text("Patient or group")
    page.get_by_role("button", name="Change").last.click()
    press(page, "They are missing")
    confirm(page)
    kept = frame[(frame.y != "Pending") & (frame.s != 999)]
    expect(page.locator("[data-metric=auc]")).to_have_text(f"{roc_auc_score(kept.y == 'yes', kept.s):.3f}")
    reload(page)
    go_to(page, "Data")
    expect(page.get_by_role("button", name="Explore thresholds")).to_be_visible()


@pytest.mark.thorough
def test_a_wide_table_with_hostile_names_works_by_keyboard_and_on_a_phone(open_page, address):
    hostile = '<img src=x onerror="window.isHacked=1"> **' + "long " * 45 + "end"
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 200))).add_prefix("m")
    frame = frame.assign(**{hostile: frame.m0, "ill": ["<b>yes</b>", "no", "no", "no"] * 10, "score": frame.m1})
    page = open_page(f"{address}/data")
    upload(page, "wide.csv", frame.to_csv(index=False))
    page.get_by_label("Find a column").fill("onerror")
    button = page.get_by_role("button", name="Role of <img")
    button.press("Enter")
    for key in ("Home", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(button).to_have_text("Not used")  # passing over a role does not choose it
    page.keyboard.press("Enter")
    expect(button).to_have_text("Score: low is positive")
    expect(button).to_be_focused()
    for width in (1366, 390):
        resize(page, width)
        assert layout_faults(page) == []
        expect(page.get_by_role("button", name="Explore thresholds")).to_be_in_viewport()
    assert page.evaluate("window.isHacked") is None
