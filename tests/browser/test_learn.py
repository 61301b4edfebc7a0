import os

import pytest
from playwright.sync_api import expect

from rarity_core.lessons.course import offline_page
from rarity_core.paths import APP_ROOT
from scripts.browser import settle
from tests.browser.actions import choose, download, go_to, type_in_form, upload

AXE = APP_ROOT / "node_modules" / "axe-core" / "axe.min.js"
SERIOUS = """async () =>
  (await axe.run([".rl", ".course", ".say", ".results"].filter((own) => document.querySelector(own)).join()))
  .violations.filter((found) => ["serious", "critical"].includes(found.impact))
  .map((found) => `${found.id}: ${found.nodes[0].html.slice(0, 120)}`)"""


def test_a_link_reproduces_the_screen(open_page, address):
    page = open_page(f"{address}/learn?lesson=space&step=4")
    page.locator("[data-handle='3']").focus()
    for _ in range(2):
        page.keyboard.press("ArrowUp")
    box = page.locator("[data-handle='1']").bounding_box()
    expect(page.locator(".readings")).to_contain_text("0.755")  # 0.730, and a tenth more over a base of a quarter
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] - 60, steps=3)
    page.mouse.up()
    expect(page.locator(".readings")).not_to_contain_text("0.755")
    page.get_by_role("button", name="Large type").click()
    page.wait_for_url("**large=1**")
    figures = page.locator(".readings").text_content()
    page.reload()
    expect(page.locator(".large .readings")).to_have_text(figures)


@pytest.mark.thorough
def test_the_download_a_lesson_on_one_s_own_data_and_the_reference(open_page, address):
    page = open_page(f"{address}/learn")
    assert download(page, "Download the course").decode() == offline_page()
    assert download(page, "Download without keys").decode() == offline_page(with_keys=False)
    page.get_by_role("link", name="Start the course").click()
    page.get_by_role("button", name="Try this on my data").click()
    page.wait_for_url("**/data")
    upload(page, "own.csv", "label,score\n1,5\n0,1\n0,2\n0,6\n1,\n")
    page.get_by_role("button", name="Use in the lesson").click()
    page.get_by_role("button", name="50% to 90%").click()
    feedback = "Correct.It is right in 3 of 4 cases, so its accuracy is 75%. But it finds no one."
    expect(page.locator(".feedback")).to_have_text(feedback)
    page.wait_for_url("**guess=2**")
    go_to(page, "Reference")
    type_in_form(page, "Search", "KESINLIGIN geometrik")
    expect(page.locator(".entries code")).to_have_text(["gmrp", "gmrp_negative"])
    page.go_back()
    expect(page.locator(".feedback")).to_have_text(feedback)
    page.get_by_label("Try this on my data").uncheck()
    expect(page.get_by_text("Here are 100 people.")).to_be_visible()


@pytest.mark.thorough
def test_a_lesson_opens_the_right_job_back_returns_to_it_and_a_sample_will_do(open_page, address):
    def try_own_data(job):
        page.get_by_role("button", name="Try this on my data").click()
        expect(page.get_by_role("radio", name=job)).to_be_checked()
        settle(page)

    page = open_page(f"{address}/data")  # where the first sample is now known as scores
    go_to(page, "Learn")
    page.get_by_role("link", name="Rare classes and rare cases").click()
    page.locator("[rel=next]").click()
    try_own_data("Features for resampling")
    page.go_back()
    expect(page.locator(".course h1")).to_have_text("A tree learns boxes")
    page.wait_for_url("**/learn?lesson=rarity&step=2")

    page.get_by_role("link", name="All lessons").click()
    page.locator(".card").first.click()
    try_own_data("Scores for a threshold")
    choose(page, "Or try a sample", "Fawcett")
    page.get_by_role("button", name="Use in the lesson").click()
    expect(page.get_by_text("Your data have 20 cases with a score, and 10 of them")).to_be_visible()


@pytest.mark.thorough
@pytest.mark.parametrize("dark", [False, True])
def test_our_own_markup_has_no_serious_axe_finding(open_page, address, dark):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs axe-core, which `make lint` installs.")
    page = open_page(address, dark=dark)
    lessons = ("table&step=3&guess=1", "table&step=exercises")
    for path in (
        "?sample=heart_scored&cost_fn=5&pin=logistic_model:0.5",
        "reference",
        "learn",
        *(f"learn?lesson={each}" for each in lessons),
    ):
        page.goto(f"{address}/{path}")
        page.locator(".rl svg, .entries, .course").first.wait_for()
        settle(page)
        page.add_script_tag(path=AXE)
        assert page.evaluate(SERIOUS) == [], path
