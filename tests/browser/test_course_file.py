"""The offline course, opened from disk."""

import pytest
from playwright.sync_api import expect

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

    def open_at(address, screen=PROJECTOR):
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
    answer(page, "0.5").to_contain_text("115 / (115 + 25) = 0.821")
    page.locator("[rel=next]").click()
    expect(page.get_by_text("you need the Rarity Lab app")).to_be_visible()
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
