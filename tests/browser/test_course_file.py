"""The offline course, opened from disk."""

import re

import pytest
from playwright.sync_api import expect

import rarity_core as rl
from rarity_core.lessons.course import offline_page
from rarity_core.lessons.prose import lessons
from tests.browser.actions import download, slider

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "color_scheme": "dark"}
PROJECTOR = {"viewport": {"width": 1366, "height": 768}}


@pytest.fixture
def open_file(browser, tmp_path):
    """The test fails if the page raises an error, or asks for anything but its own file."""
    file = tmp_path / "course.html"
    file.write_text(offline_page(), "utf-8")
    pages = []
    faults = []

    def open_at(address, screen=PROJECTOR, content=None):
        if content:
            file.write_text(content, "utf-8")
        page = browser.new_page(**screen)
        pages.append(page)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))  # a blocked request is reported here
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        page.goto(f"{file.as_uri()}#{address}")
        return page

    yield open_at
    for page in pages:
        page.close()
    assert not faults


def press(page, role, name):
    page.get_by_role(role, name=name, exact=True).press("Enter")


@pytest.mark.parametrize(("screen", "address"), [(PHONE, ""), (PROJECTOR, "large=1")], ids=["phone", "projector"])
def test_every_step_by_keyboard_with_its_picture_in_view(open_file, screen, address):
    page = open_file(address, screen)
    expect(page.locator(".card svg")).to_have_count(len(lessons()))
    press(page, "link", "Start the course")
    for lesson in lessons().values():
        for step in lesson["steps"]:
            assert page.locator("h1").inner_text() == step["title"]
            if "question" in step:
                assert page.locator(".feedback").count() == 0
                page.locator(".options button").first.press("Enter")
                assert page.locator(".feedback").inner_text().startswith(("Correct.", "Not quite."))
            page.locator("[rel=next]").focus()
            picture = page.locator(".exhibit").bounding_box()
            assert -1 <= picture["y"] <= screen["viewport"]["height"] - picture["height"], step["title"]
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), step["title"]
            page.keyboard.press("Enter")
        assert page.locator(".problem").count() == len(lesson["exercises"])
        page.keyboard.press("ArrowRight")
    expect(page.get_by_role("row", name="10. The leak")).to_contain_text("2 of 2")


def test_a_drag_acts_before_its_release_and_a_guess_is_not_marked_against_later_settings(open_file):
    page = open_file("lesson=table&step=3")
    press(page, "button", "No")
    expect(page.locator(".feedback")).to_contain_text("Correct.")
    box = page.get_by_role("slider", name="Distance between the groups").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".feedback")).to_contain_text("With your changes, the answer is now “Yes”.")
    page.mouse.up()
    for _ in range(5):
        slider(page).press("ArrowRight")
    page.wait_for_url("**threshold=1.5**")
    press(page, "button", "false negatives")
    expect(page.get_by_role("dialog")).to_contain_text("False negative")
    page.keyboard.press("Escape")
    press(page, "link", "Next")
    page.go_back()
    expect(slider(page)).to_have_attribute("aria-valuetext", "≥ 1.5")


def test_homework_from_the_table_to_the_summary_and_the_answer_key(open_file):
    def answer(form, text):
        form.get_by_label("Your answer").fill(text)
        form.get_by_label("Your answer").press("Enter")
        return expect(form.locator(".feedback"))

    page = open_file("lesson=table&step=4")
    expect(page.locator(".reading b")).to_have_text(["?", "?", "?"])
    answer(page, "51/60").to_contain_text("Correct.")
    expect(page.locator(".reading b")).to_have_text(["85%", "?", "?"])
    press(page, "button", "Now calculate the specificity")
    expect(page.get_by_label("Your answer")).to_be_focused()
    answer(page, "0.5").to_contain_text("115 / (115 + 25) = 0.821")
    page.locator("[rel=next]").click()
    expect(page.get_by_role("button", name="Try this on my data")).to_be_visible()
    specificity = page.locator(".problem").nth(1)
    answer(specificity, "high").to_contain_text("Type a number")
    answer(specificity, "0.1").to_contain_text("Not quite.")
    answer(specificity, "90%").to_contain_text("450 / 500 = 0.900")
    page.reload()
    press(page, "link", "All lessons")
    press(page, "link", "My summary")
    page.get_by_label("Your name").fill("Çağla <i>")
    saved = download(page, "Save as a file").decode()
    assert "Çağla &lt;i&gt;" in saved
    assert "<td>2.2</td><td>1</td><td>0.1 (wrong)</td><td>90% (correct)</td>" in saved

    page = open_file("page=sheets&of=table")
    page.get_by_label("How many").fill("2")
    expect(page.locator(".blank")).to_have_text([""] * 6)
    page.get_by_label("Show").select_option("keys")
    expect(page.locator(".printed h2")).to_have_text(["Answer key for sheet 1", "Answer key for sheet 2"])
    expect(page.locator(".blank").nth(1)).to_have_text("0.900")


@pytest.mark.thorough
def test_the_students_copy_from_the_page_takes_answers_on_one_sheet_and_gives_none(open_file):
    copy = download(open_file(""), "Download without keys").decode()
    assert "SOLUTIONS" in offline_page()
    assert "SOLUTIONS" not in copy
    assert 'id="solutions"' not in copy

    page = open_file("lesson=accuracy&step=exercises&sheet=17", content=copy)
    page.evaluate("location.hash = 'lesson=table&step=exercises'")
    expect(page.get_by_text("Exercise 2.1")).to_be_visible()
    expect(page.get_by_label("Sheet")).to_have_value("17")
    page.get_by_label("Your answer").first.fill("0.123")
    page.keyboard.press("Enter")
    expect(page.locator(".feedback")).to_have_text("Saved: 0.123Hand it in with “My summary”.")
    page.evaluate("location.hash = 'page=sheets&of=table&print=keys'")
    expect(page.locator(".blank")).to_have_text([""] * 3)
    page.evaluate("location.hash = 'page=summary'")
    summary = download(page, "Save as a file").decode()
    assert "<td>2.1</td><td>17</td><td>0.123</td>" in summary

    phone = open_file("", PHONE | {"is_mobile": True}, content=summary)
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


@pytest.mark.thorough
def test_pasted_cells_open_the_panel_and_a_lesson_and_stay_in_the_tab(open_file):
    frame = rl.load_sample("heart_scored")[["disease", "logistic_model"]]
    frame.loc[:2, "logistic_model"] = None
    (wanted,) = rl.evaluate(frame, label="disease", positive="present", scores="logistic_model").to_dict()["scores"]
    text = frame.to_csv(sep="\t", decimal=",", index=False, lineterminator="\n")
    page = open_file("")
    press(page, "link", "Explore your own data")
    box = page.get_by_role("textbox", name="Paste")

    box.fill(f"{text}pending\t0,5")
    press(page, "button", "Explore thresholds")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("“pending” in 1 row.*full Rarity Lab"))
    page.reload()
    expect(box).to_have_value(f"{text}pending\t0,5")

    box.fill(text)
    page.get_by_label("Positive class").select_option("present")
    press(page, "button", "Explore thresholds")
    auc = "{value:.3f} (95% interval {low:.3f} to {high:.3f})".format(**wanted["auc"])
    expect(page.locator("h1")).to_contain_text(f"{auc} in {len(frame) - 3} rows")
    expect(page.locator(".own-answer")).to_contain_text(re.compile("3 rows with no .* left out.*worse in new cases"))
    for cell, count in wanted["counts"].items():
        expect(page.locator(f"[data-cell={cell}]")).to_have_text(f"{count:g}")

    threshold = page.get_by_role("slider", name="Threshold").first
    threshold.press("PageUp")
    moved = threshold.get_attribute("aria-valuetext")
    page.reload()
    expect(threshold).to_have_attribute("aria-valuetext", moved)
    page.go_back()
    expect(box).to_have_value(text)
    page.go_forward()
    expect(threshold).to_have_attribute("aria-valuetext", moved)

    press(page, "link", "Use in a lesson")
    expect(page.get_by_text("The figures are of “logistic_model”")).to_be_visible()
    page.evaluate("location.hash = 'lesson=metrics&step=1&own=1&threshold=0.25'")
    expect(page.locator("[rel=next]")).to_have_attribute("href", "#lesson=metrics&step=2&own=1")
    assert "logistic_model" not in page.evaluate("JSON.stringify(localStorage)")

    page.evaluate("location.hash = 'page=own'")
    press(page, "button", "Clear")
    assert page.evaluate("sessionStorage.length") == 0
