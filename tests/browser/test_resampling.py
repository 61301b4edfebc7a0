import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from scripts.browser import settle
from tests.browser.actions import (
    choose,
    download,
    go_to,
    open_tab,
    type_in,
    type_in_form,
    upload,
    use_as_features,
    verdict,
)
from tests.helpers import blobs, mixed


def compare(page, frame):
    go_to(page, "Data")
    upload(page, "study.csv", frame.to_csv(index=False))
    use_as_features(page)
    page.get_by_text("In what way the class is rare").click()
    expect(page.get_by_text(f"{frame.y.sum()} against")).to_be_visible()
    page.get_by_role("button", name="Compare resampling").click()


def test_from_an_upload_to_a_verdict_to_the_threshold_page_to_new_rows(open_page, address):
    page = open_page(address)
    compare(page, mixed())
    expect(verdict(page)).to_contain_text("moving the threshold")
    scores = pd.read_csv(io.BytesIO(download(page, "Held-out scores")))
    open_tab(page, "Risks")
    page.get_by_role("button", name="Recalibrate").click()
    expect(page.get_by_role("row", name="SMOTE-NC, then Recalibration")).to_contain_text("→")
    open_tab(page, "Rate study")
    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_role("cell", name="500%")).to_be_visible()
    open_tab(page, "ROC space")
    page.locator("[data-method=smotenc]").click()
    page.get_by_role("button", name="Open in Threshold").click()
    expect(page.locator("[data-metric=auc]")).to_have_text(f"{roc_auc_score(scores.y, scores.smotenc):.3f}")

    type_in(page, "Cut-off value", "0.8")
    go_to(page, "Resampling")
    open_tab(page, "What the method did")
    choose(page, "Method", "SMOTE-NC")
    expect(page.get_by_role("tabpanel", name="What the method did")).to_contain_text("Added (140)")
    page.get_by_text("Score new rows").click()
    upload(page, "new.csv", mixed(seed=5).drop(columns="y").to_csv(index=False))
    scored = pd.read_csv(io.BytesIO(download(page, "Scored rows")))
    assert len(scored) == 200 and (scored.predicted == (scored.score >= 0.8)).all()
    assert roc_auc_score(mixed(seed=5).y, scored.score) > 0.75


@pytest.mark.thorough
def test_a_run_outlives_a_page_switch_and_stops_on_cancel(open_page, address):
    page = open_page(address)
    compare(page, blobs(300, 6000))
    expect(verdict(page)).to_be_visible()
    choose(page, "Learner", "Random forest")
    page.get_by_role("button", name="Run", exact=True).click()
    settle(page)
    go_to(page, "Threshold")
    go_to(page, "Resampling")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled. These are the earlier results, with the learner logistic")).to_be_visible()
    expect(verdict(page)).to_contain_text("moving the threshold")
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_enabled()


@pytest.mark.thorough
def test_more_methods_by_search_and_one_s_own_knowledge(open_page, address):
    page = open_page(f"{address}/resampling")
    page.get_by_role("button", name="Methods").click()
    type_in_form(page, "Search by name, author or idea", "hellinger")
    page.get_by_test_id("stPopoverBody").get_by_text("Hellinger").last.click()
    open_tab(page, "Your knowledge")
    for formula, refused in (("mcg * gvv", 1), ("mcg * gvh", 0)):
        page.get_by_label("Features to derive").last.fill(formula)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text('Did you mean "gvh"')).to_have_count(refused)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator("[data-method=knowledge]")).to_be_visible()
    expect(verdict(page)).to_be_visible()
    open_tab(page, "What the method did")
    choose(page, "Method", "Hellinger")
    expect(page.get_by_role("row", name="mcg")).to_contain_text("25 of 25 folds")


@pytest.mark.thorough
def test_new_rows_are_scored_while_a_run_goes_on(open_page, address):
    page = open_page(address)
    compare(page, mixed())
    expect(verdict(page)).to_be_visible()
    open_tab(page, "What the method did")
    choose(page, "Method", "SMOTE-NC")
    page.get_by_text("Score new rows").click()
    choose(page, "Learner", "Random forest")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text("First results")).to_be_visible()
    upload(page, "new.csv", mixed(seed=5).drop(columns="y").to_csv(index=False))
    expect(page.get_by_text("new.csv: the model predicts")).to_be_visible()
    expect(page.get_by_text("SMOTE-NC is trained once more")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()  # or the next test's fits would take turns with these forests
    expect(page.get_by_text("Cancelled.")).to_be_visible()


@pytest.mark.thorough
def test_a_search_s_winner_opens_in_threshold(open_page, address):
    page = open_page(address)
    compare(page, blobs())
    expect(verdict(page)).to_be_visible()
    open_tab(page, "What works on my data?")
    choose(page, "Time to spend", "20 seconds")
    page.get_by_role("button", name="Try every method").click()
    page.get_by_role("button", name=re.compile("Open .+ in Threshold")).first.click()
    expect(page.get_by_role("slider", name="Threshold")).to_be_visible()
    settle(page)
    expect(page.get_by_text("was picked by a search")).to_be_attached()
