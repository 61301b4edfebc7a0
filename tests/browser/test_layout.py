"""No text overlaps other text or is clipped, from a phone to a projector."""

import pytest
from playwright.sync_api import expect

import rarity_core as rl
from scripts.browser import settle
from scripts.layout import first_screen, layout_faults, resize
from tests.browser import live_views
from tests.report.test_names import NAME, evaluated

WIDTHS = (1920, 920, 620, 390)  # 920 and 620 are the tightest with three columns and with two
# For each sentence with the rule: whether its letters stand from left to right as the name, the sign, "-" and "0".
IN_ORDER = """(name) => {
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const found = [];
    while (texts.nextNode()) {
        const node = texts.currentNode;
        const rule = node.data.match(new RegExp(`${name}.? ≥ -0`));
        if (!rule || !node.parentElement.checkVisibility()) continue;
        const end = rule.index + rule[0].length;
        const lefts = [rule.index, end - 4, end - 2, end - 1].map((place) => {
            const range = new Range();
            range.setStart(node, place);
            range.setEnd(node, place + 1);
            return range.getBoundingClientRect().left;
        });
        found.push(lefts.every((left, place) => place === 0 || left > lefts[place - 1]));
    }
    return found;
}"""
FAULTY = """
<body style="font: 16px sans-serif">
<p>Plain words, <b>bold</b> ones and 12.5 <button>Press</button>
  <input size="2" value="1500000"> <button hidden>Unseen</button></p>
<svg width="200" height="60"><text x="10" y="20">one</text><text x="20" y="22">two</text>
  <text x="180" y="50">beyond</text></svg>
<div style="width: 30px; overflow: hidden; text-overflow: ellipsis">Untitled</div>
<div style="width: 30px; overflow: hidden; text-overflow: ellipsis" title="Titled">Titled</div>
<div style="width: 30px; overflow: auto">Scrolling</div>
<details><summary>Closed</summary><p style="margin-top: -1em">Folded</p></details>
<div><template shadowrootmode="open"><button style="width: 30px">1,234,567</button></template></div>
<p style="margin: 2000px 0 0 1360px">Far</p>
"""


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1366, "height": 768}) as opened:
        yield opened
        assert not opened.page_errors()


def faults_by_width(page, widths=WIDTHS):
    found = {}
    for width in widths:
        resize(page, width)
        if faults := layout_faults(page):
            found[width] = faults
    return found


def test_each_kind_of_fault_is_found(page):
    page.set_content(FAULTY)
    scrolling, *faults = layout_faults(page)
    assert scrolling.startswith("the page scrolls sideways")
    assert faults == [
        '"one" overlaps "two"',
        '"beyond" is clipped',
        '"Untitled" is clipped',
        '"1,234,567" spills out of its box',
        '"Far" leaves the window',
        '"1500000" is clipped',
    ]
    assert first_screen(page) == (4, 13)


@pytest.mark.parametrize(
    "view", [live_views.millions, *(pytest.param(view, marks=pytest.mark.thorough) for view in live_views.OTHER_VIEWS)]
)
def test_a_live_view_fits_every_width(page, view, in_process):
    live_views.mount(page, view())
    page.locator("details.all-metrics").evaluate_all("(all) => all.forEach((details) => (details.open = true))")
    assert faults_by_width(page) == {}


@pytest.mark.thorough
def test_roc_space_gives_every_name_in_full(page, in_process):
    live_views.mount(page, live_views.comparison())
    expect(page.locator(".point-name", has_text="Random undersampling, also recalibrated")).to_have_count(1)
    assert faults_by_width(page) == {}
    assert page.locator(".ranking span").evaluate_all("(all) => all.every((one) => one.scrollWidth <= one.clientWidth)")


@pytest.mark.thorough
def test_a_panel_that_does_not_fit_is_found(page):
    live_views.mount(page, live_views.millions())
    page.add_style_tag(content="[data-cell] { font-size: 20px !important }")
    found = faults_by_width(page, (1920, 390))
    assert list(found) == [390]
    assert '"1,949,616" overlaps "11,210,292"' in found[390]


@pytest.mark.thorough
def test_the_report_fits_every_width(page, tmp_path):
    rl.save_report(live_views.millions(), tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.locator("[data-cell=tp]").wait_for()
    assert faults_by_width(page, (1024, 390)) == {}


@pytest.mark.thorough
def test_the_dashboard_fits_every_width(open_page, address):
    page = open_page(f"{address}/?sample=payments")
    page.locator("[data-cell=tp]").wait_for()
    for width in (1920, 1024, 390):
        resize(page, width)
        settle(page)
        assert layout_faults(page) == []
        table, cards = (page.locator(part).bounding_box() for part in (".contingency table", ".headline"))
        assert table["y"] + table["height"] <= cards["y"]

    for name in ("Curves", "Reference"):  # the menu closes after each choice
        page.get_by_test_id("stExpandSidebarButton").click()
        page.get_by_test_id("stSidebarNavLink").filter(has_text=name).click()
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
        settle(page)
        assert page.url.endswith(name.lower())


def test_a_notebooks_panel_says_when_python_does_not_answer(page):
    page.clock.install()
    live_views.mount(page, rl.evaluate([0, 1, 0, 1], [1, 2, 3, 4]))
    notice = page.get_by_text("Python has not answered")
    slider = page.get_by_role("slider", name="Threshold")
    slider.press("Home")
    page.clock.run_for(1000)
    page.evaluate("answer()")
    page.clock.run_for(10_000)
    expect(notice).to_have_count(0)
    slider.press("End")
    page.clock.run_for(10_000)
    expect(notice).to_be_visible()
    page.evaluate("answer()")
    expect(notice).to_have_count(0)


@pytest.mark.thorough
def test_a_rule_reads_from_left_to_right_after_a_right_to_left_name(page, tmp_path):
    rl.save_report(evaluated(NAME), tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("button", name="Pin point").click()
    expect(page.locator(".pins")).to_contain_text(NAME)
    assert set(page.evaluate(IN_ORDER, NAME)) == {True}
    assert page.get_by_label("Cut-off value").input_value() == "-0.25"
    page.set_content(f"<main>{NAME} ≥ -0.25</main>")
    assert page.evaluate(IN_ORDER, NAME) == [False]
