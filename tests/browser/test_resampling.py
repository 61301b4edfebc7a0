import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import roc_auc_score

from scripts.browser import settle
from tests.browser.actions import choose, go_to, open_tab, type_in_form, upload
from tests.helpers import blobs, mixed


def compare(page, frame):
    go_to(page, "Data")
    upload(page, "study.csv", frame.to_csv(index=False))
    open_tab(page, "Features")
    expect(page.get_by_text(f"{frame.y.sum()} against")).to_be_visible()
    page.get_by_role("button", name="Compare resampling").click()


def test_from_an_upload_to_a_verdict_to_the_threshold_page(open_page, address):
    page = open_page(address)
    compare(page, mixed())
    expect(page.locator(".say-answer")).to_contain_text("moving the threshold")
    for tab, words in (
        ("Resample or move", "no clear difference"),
        ("Table", "corrected resampled t"),
        ("Calibration", "Mean predicted risk"),
        ("What the sampler did", "Added (140)"),
        ("Methods", "Chawla"),
    ):
        open_tab(page, tab)
        expect(page.get_by_role("tabpanel", name=tab)).to_contain_text(words)
    open_tab(page, "Rate study")
    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_role("cell", name="500%")).to_be_visible()
    open_tab(page, "Downloads")
    with page.expect_download() as download:
        page.get_by_role("button", name="Held-out scores").click()
    scores = pd.read_csv(download.value.path())
    open_tab(page, "ROC space")
    choose(page, "Show the folds of", "SMOTE-NC")
    page.get_by_role("button", name="Open in Threshold").click()
    expect(page.locator("[data-metric=auc]")).to_have_text(f"{roc_auc_score(scores.y, scores.smotenc):.3f}")


def test_a_run_outlives_a_page_switch_and_stops_on_cancel(open_page, address):
    page = open_page(address)
    compare(page, blobs(300, 6000))
    expect(page.locator(".say-answer")).to_be_visible()
    choose(page, "Learner", "Random forest")
    page.get_by_role("button", name="Run", exact=True).click()
    settle(page)
    go_to(page, "Threshold")
    go_to(page, "Resampling")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled. These are the earlier results, with the learner logistic")).to_be_visible()
    expect(page.locator(".say-answer")).to_contain_text("moving the threshold")
    expect(page.get_by_role("button", name="Run", exact=True)).to_be_enabled()


def test_more_methods_by_search_and_one_s_own_knowledge(open_page, address):
    page = open_page(f"{address}/resampling")
    page.get_by_role("button", name="More methods").click()
    type_in_form(page, "Search by name, author or idea", "hellinger")
    page.get_by_test_id("stPopoverBody").get_by_text("Hellinger").last.click()
    open_tab(page, "Your knowledge")
    for formula, refused in (("mcg * gvv", 1), ("mcg * gvh", 0)):
        page.get_by_label("Features to derive").last.fill(formula)
        page.keyboard.press("Control+Enter")
        expect(page.get_by_text('Did you mean "gvh"')).to_have_count(refused)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_role("cell", name="With your knowledge")).to_be_visible()
    open_tab(page, "What was learned")
    expect(page.get_by_role("row", name="mcg")).to_contain_text("5 of 5 folds")
