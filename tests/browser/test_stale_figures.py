"""What Python worked out for one prevalence or threshold does not pass for current at another."""

import json

import pytest
from playwright.sync_api import expect
from sklearn.metrics import average_precision_score

import rarity_core as rl
from rarity_core.live import bundle
from rarity_core.live.charts.validation import subgroup_chart
from rarity_core.live.payload import payload, sent_rows
from tests.browser.live_views import mount
from tests.helpers import project_on, with_cutoffs
from tests.study.studies import patients

pytestmark = pytest.mark.thorough
FRAME = patients()
MOUNT_CHART = """async ([source, text]) => {
    const module = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    history.replaceState = () => {};
    module.default({ parentElement: document.querySelector("main"), data: JSON.parse(text), setStateValue() {} });
}"""


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def test_the_legend_drops_its_average_precision_at_another_prevalence(page):
    mount(page, rl.evaluate(FRAME, label="y", scores="a"))
    page.locator(".tabs [value=precision_recall]").click()
    legend = page.locator(".legend")
    observed = f"AP {average_precision_score(FRAME.y, FRAME.a):.3f}"
    expect(legend).to_contain_text(observed)
    page.get_by_role("button", name="another prevalence").click()
    box = page.get_by_role("textbox", name="Prevalence").or_(page.get_by_role("spinbutton", name="Prevalence"))
    box.fill("1")
    box.press("Enter")
    expect(legend).not_to_contain_text("AP")
    box.fill("")
    box.press("Enter")
    expect(legend).to_contain_text(observed)


def test_a_live_chart_tells_of_a_move_that_flags_the_same_rows(page):
    """A sentence names the threshold, and test data can lie between the two."""
    opened = with_cutoffs(project_on(FRAME, scores=["a"]), a=0.45)
    opened.set("decision.assumptions.prevalence", 0.01)
    analysis, decision = opened.analysis(), opened.project.decision
    chart = subgroup_chart(opened.evaluation(subgroup="sex"), sent_rows(analysis, opened.ranking(), decision))
    data = payload(analysis, decision) | {"chart": chart, "figures": [], "has_box": True, "serial": 0}
    page.set_content(f"<!doctype html><style>{bundle.styles()}</style><main></main>")
    page.evaluate(MOUNT_CHART, [bundle.framed("subgroups"), json.dumps(data)])
    expect(page.get_by_role("columnheader", name="PPV")).to_have_text("PPV as observed")
    expect(page.locator(".strip[data-moved]")).to_have_count(0)
    page.get_by_role("slider").press("ArrowRight")
    expect(page.get_by_label("Cut-off value")).to_have_value("0.5")
    expect(page.locator(".strip[data-moved]")).to_have_count(1)
