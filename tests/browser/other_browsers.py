"""Dragging, uploading, pasting, the report and the course, in Firefox and WebKit. Run it with `make test-browsers`.

Playwright drives only its own builds of these browsers, so this file uses Selenium.
Its name keeps it out of `make test`.
"""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from sklearn.metrics import roc_auc_score

from rarity_core.lessons.prose import lessons
from rarity_core.paths import APP_ROOT

SAMPLES = APP_ROOT / "sample_data"
HEART = pd.read_csv(SAMPLES / "heart_scored.csv")
CELLS = ("tp", "fp", "fn", "tn")
COLLECT_ERRORS = "window.errors = []; addEventListener('error', (event) => errors.push(event.message));"
SOURCE_BOX = """const box = document.createElement("textarea");
box.value = arguments[0];
document.body.prepend(box);
return box;"""


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail(f"{names[0]} is not on the PATH. To leave a browser out, add ARGS='-k firefox' or '-k webkit'.")
    return path


def start_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def start_webkit():
    if "DISPLAY" not in os.environ:
        pytest.fail("WebKit needs a screen. Without one, run: xvfb-run -a make test-browsers")
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(program("WebKitWebDriver")))


class Tab:
    """What a visitor does, and reads off the screen."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        self.driver.get(url)
        self.driver.execute_script(COLLECT_ERRORS)

    def wait_for(self, condition):
        wait = WebDriverWait(self.driver, 60, 0.1, ignored_exceptions=[StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def find(self, selector, text=""):
        def first():
            found = self.driver.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in found if text in each.get_property("textContent")), None)

        return self.wait_for(first)

    def settle(self):
        self.find("[data-test-script-state=notRunning]")

    def cells(self):
        return {cell: int(self.find(f"[data-cell={cell}]").text.replace(",", "")) for cell in CELLS}

    def threshold(self):
        return float(self.find("[aria-label='Cut-off value']").get_property("value"))

    def paste(self, text, selector):
        """By way of the clipboard, from a box that stands in for a spreadsheet."""
        source = self.driver.execute_script(SOURCE_BOX, text)
        source.click()
        self.press_with_control("ac")
        self.driver.execute_script("arguments[0].remove()", source)
        self.find(selector).click()
        self.press_with_control("v")

    def press_with_control(self, letters):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(letters).key_up(Keys.CONTROL).perform()

    @contextmanager
    def holding(self, selector):
        """Presses the mouse on an element's centre, and gives a function that moves it to a share of the width."""
        element = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)

        def moved_to(share):
            # Near the top, where a ROC curve runs from left to right. Offsets count from the element's centre.
            offsets = round((share - 0.5) * element.rect["width"]), round(-0.35 * element.rect["height"])
            return ActionChains(self.driver, duration=50).move_to_element_with_offset(element, *offsets)

        ActionChains(self.driver).click_and_hold(element).perform()
        try:
            yield lambda share: moved_to(share).perform()
        finally:
            ActionChains(self.driver).release().perform()


@pytest.fixture(scope="module", params=[start_firefox, start_webkit], ids=["firefox", "webkit"])
def driver(request):
    with request.param() as running:
        running.set_window_size(1366, 850)
        yield running


@pytest.fixture
def tab(driver, request):
    """The test fails if the page's script raises. With SCREENSHOTS set to a folder, its last screen is saved there."""
    yield Tab(driver)
    if folder := os.environ.get("SCREENSHOTS"):
        driver.save_screenshot(Path(folder) / f"{request.node.name}.png")
    assert driver.execute_script("return window.errors") == []


def counted(is_positive, scores, threshold):
    is_flagged = scores >= threshold
    parts = (is_positive & is_flagged, ~is_positive & is_flagged, is_positive & ~is_flagged, ~is_positive & ~is_flagged)
    return {cell: part.sum() for cell, part in zip(CELLS, parts, strict=True)}


def assert_table_follows_drags(tab, is_positive, scores):
    for surface in (".rl .slider", ".curve .surface", ".distribution .surface"):
        with tab.holding(surface) as move_to:
            for share in (0.4, 0.6, 0.8):
                before = tab.threshold()
                move_to(share)
                tab.wait_for(lambda before=before: tab.threshold() != before)
                assert tab.cells() == counted(is_positive, scores, tab.threshold())


def test_a_dragged_threshold_is_counted_and_outlives_a_reload(tab, address):
    tab.open(f"{address}/?sample=heart_scored")
    tab.find(".rl .slider")
    tab.settle()
    assert_table_follows_drags(tab, HEART.disease == "present", HEART.logistic_model)
    dragged_to = tab.threshold()
    tab.wait_for(lambda: f"threshold={dragged_to}" in tab.driver.current_url)
    assert tab.driver.execute_script("return window.errors") == []
    tab.open(tab.driver.current_url)
    assert tab.threshold() == dragged_to


def test_an_uploaded_file_is_counted(tab, address, tmp_path):
    random = np.random.default_rng(0)
    is_ill = random.random(1500) < 0.1
    table = pd.DataFrame({"ill": is_ill.astype(int), "marker": random.normal(5 + 1.5 * is_ill).round(2)})
    table.to_csv(tmp_path / "clinic.csv", index=False)
    tab.open(f"{address}/data")
    tab.find("input[type=file]").send_keys(str(tmp_path / "clinic.csv"))
    tab.find("p", "clinic.csv: ")
    tab.settle()
    tab.find("button", "Explore thresholds").click()
    tab.find(".rl .legend", "marker")
    tab.settle()
    assert_table_follows_drags(tab, table.ill == 1, table.marker)


def test_a_live_chart_follows_a_drag_and_moves_the_one_threshold(tab, address):
    tab.open(f"{address}/?sample=heart_scored")
    tab.find(".rl .slider")
    tab.settle()
    tab.find("a", "Curves").click()
    tab.find(".plot .surface .handle")
    tab.settle()
    with tab.holding(".plot .surface") as move_to:
        for share in (0.4, 0.6, 0.8):
            before = tab.threshold()
            move_to(share)
            tab.wait_for(lambda before=before: tab.threshold() != before)
            assert tab.cells() == counted(HEART.disease == "present", HEART.logistic_model, tab.threshold())
    dragged_to = tab.threshold()
    tab.find("[role=tab]", "Every cut-off").click()
    tab.find(".say-answer", f"logistic_model ≥ {dragged_to:g} has")
    assert tab.find(".cutoff-table [aria-current] th").get_property("textContent") == f"≥ {dragged_to:g}"


def test_a_role_is_set_on_a_heading(tab, address, tmp_path):
    random = np.random.default_rng(1)
    is_ill = random.random(400) < 0.3
    table = pd.DataFrame({"ill": is_ill.astype(int), "level": random.normal(5 - 1.5 * is_ill).round(2)})
    table.to_csv(tmp_path / "ward.csv", index=False)
    tab.open(f"{address}/data")
    tab.find("input[type=file]").send_keys(str(tmp_path / "ward.csv"))
    tab.find("[data-column=level] button")
    for direction in ("high", "low"):
        tab.settle()
        tab.find("[data-column=level] button").click()
        tab.find("[role=menuitemradio]", f"Score: {direction} is positive").click()
        tab.find("[data-column=level] button", direction)
    tab.settle()
    tab.find("button", "Explore thresholds").click()
    tab.find(".rl .legend", "level")
    assert tab.cells() == counted(table.ill == 1, -table.level, -tab.threshold())


def test_the_table_of_roc_space_follows_a_dragged_rate(tab, address):
    classes = pd.read_csv(SAMPLES / "yeast_me2.csv").iloc[:, -1]
    positives, negatives = sorted(classes.value_counts())
    tab.open(f"{address}/resampling")
    slider = tab.find(".space .slider")
    tab.settle()

    def rate():
        return float(slider.get_attribute("aria-valuenow"))

    with tab.holding(".space .surface") as move_to:
        for share in (0.7, 0.5, 0.3):
            before = rate()
            move_to(share)
            tab.wait_for(lambda before=before: rate() != before)
            cells = tab.cells()
            assert (cells["tp"] + cells["fn"], cells["fp"] + cells["tn"]) == (positives, negatives)
            assert cells["fp"] == pytest.approx(negatives * rate(), abs=0.501)


def test_the_report_is_dragged_with_no_server(tab, rarity, tmp_path):
    report = tmp_path / "report.html"
    columns = ("--label", "disease", "--positive", "present", "--score", "logistic_model")
    rarity("report", SAMPLES / "heart_scored.csv", *columns, "--out", report)
    tab.open(report.as_uri())
    assert_table_follows_drags(tab, HEART.disease == "present", HEART.logistic_model)


def test_the_exported_course_shows_every_step_and_follows_a_drag(tab, rarity, tmp_path):
    course = tmp_path / "course.html"
    rarity("lessons", "--out", course)
    tab.open(course.as_uri())
    for key, lesson in lessons().items():
        for number, step in enumerate(lesson["steps"], start=1):
            tab.driver.execute_script("location.hash = arguments[0]", f"lesson={key}&step={number}")
            tab.find("h1", step["title"])
            assert tab.find(".exhibit").rect["height"] > 200, step["title"]

    fawcett = pd.read_csv(SAMPLES / "fawcett_2006.csv")
    tab.driver.execute_script("location.hash = 'lesson=curve&step=1'")
    tab.find("h1", "One person at a time")
    slider = tab.find("input[type=range]")
    with tab.holding("input[type=range]") as move_to:
        first = slider.get_attribute("aria-valuetext")
        move_to(0.3)
        tab.wait_for(lambda: slider.get_attribute("aria-valuetext") != first)
    slider.send_keys(Keys.ARROW_LEFT)
    threshold = float(slider.get_attribute("aria-valuetext").removeprefix("≥"))
    expected = counted(fawcett["class"] == "p", fawcett.score, threshold)
    assert tab.find(".term").value_of_css_property("text-decoration-line") == "underline"
    words = tab.find(".course").text
    assert f"{expected['tp']} of 10 ill people flagged" in words
    assert f"{expected['fp']} of 10 healthy people flagged" in words


def test_cells_pasted_into_the_offline_file_open_the_panel(tab, rarity, tmp_path):
    course = tmp_path / "course.html"
    rarity("lessons", "--out", course)
    tab.open(course.as_uri())
    tab.find("a", "Explore your own data").click()
    cells = HEART[["disease", "logistic_model"]].to_csv(sep="\t", decimal=",", index=False)
    tab.paste(cells, "#pasted")
    tab.find(".preview", f"{len(HEART)} rows")
    tab.find("button", "Explore thresholds").click()
    tab.find("h1", f"an AUC of {roc_auc_score(HEART.disease == 'present', HEART.logistic_model):.3f}")
    assert_table_follows_drags(tab, HEART.disease == "present", HEART.logistic_model)
