"""Work outlives a reload, a lost connection and the server."""

import io
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from rarity_core.project.storage.file import read_project
from rarity_core.ui.session.keeper import Keeper
from rarity_core.ui.session.privacy import Visit
from scripts.browser import arrive, free_port, server, settle
from tests.browser.actions import (
    cells,
    download,
    explore,
    go_to,
    reload,
    slider,
    threshold,
    type_in,
    upload,
    use_as_features,
    verdict,
)
from tests.helpers import blobs, comes_true, rare_scores

STUDY = blobs(40, 260).rename(columns={"x0": "score", "y": "label"})
# Lets a test cut the page's connection, and keep it cut.
LINE = """
window.line = { isDown: false, sockets: [] };
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(line.isDown ? url.replace("stream", "nothing") : url, protocols);
    line.sockets.push(this);
  }
};
"""


def telling_of(owner, method):
    """The command for a server that makes the file "happened" in its folder whenever this method has run."""
    code = f"""
import pathlib
from rarity_core.cli import main
from {owner.__module__} import {owner.__name__} as owner
def told(*arguments, method=owner.{method}):
    method(*arguments)
    pathlib.Path("happened").touch()
owner.{method} = told
main()
"""
    return (sys.executable, "-c", code, "serve", "--no-browser", "--port")


def on_screen(page):
    go_to(page, "Threshold")
    slider(page).wait_for()
    shown = [threshold(page), cells(page), page.get_by_label("Sensitivity ≥").input_value()]
    shown.append(page.get_by_role("table", name="Pinned points").inner_text())
    go_to(page, "Resampling")
    expect(verdict(page)).to_be_visible()
    settle(page)
    return [*shown, verdict(page).inner_text(), page.locator("[data-method]").all_inner_texts()]


@pytest.mark.thorough
def test_upload_pin_compare_reload_disconnect_save_restart_and_reopen(open_page, monkeypatch, tmp_path):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "2")
    port = free_port()
    with server(command=telling_of(Visit, "close"), folder=tmp_path, port=port) as address:
        page = open_page(address)
        page.add_init_script(LINE)
        explore(page, "study.csv", STUDY.to_csv(index=False))
        page.get_by_label("Pick for me").select_option("Sensitivity at least…")
        type_in(page, "Sensitivity ≥", "0.85")
        page.get_by_role("button", name="Pin point").click()
        type_in(page, "Cut-off value", "0.5")
        go_to(page, "Data")
        use_as_features(page)
        page.get_by_role("button", name="Compare resampling").click()
        page.wait_for_url("**/resampling")
        reload(page)  # while it runs
        before = on_screen(page)
        assert before[0] == 0.5 and before[2] == "0.85"
        reload(page)
        assert on_screen(page) == before and page.url == f"{address}/resampling"

        go_to(page, "Threshold")
        (tmp_path / "happened").unlink()  # at the reloads
        page.evaluate("line.isDown = true; line.sockets.forEach((socket) => socket.close())")
        assert comes_true((tmp_path / "happened").exists)  # Streamlit's own session has ended
        page.evaluate("line.isDown = false")
        settle(page)
        slider(page).press("ArrowRight")
        settle(page)
        after = on_screen(page)
        assert after[0] == STUDY.score[STUDY.score > 0.5].min()
        assert [after[2], *after[4:]] == [before[2], *before[4:]]
        saved = download(page, "Save project")

    with server("--jobs", "1", port=port):
        expect(page.get_by_text("The server has restarted")).to_be_visible()
        kept = page.evaluate("JSON.stringify([sessionStorage, localStorage])")
        assert "study.csv" in kept and sum(str(value) in kept for value in STUDY.score) == 2  # the cut-off and the pin
        upload(page, "other.csv", STUDY[1:].to_csv(index=False))
        expect(page.get_by_role("alert")).to_contain_text("is not the file that you worked on")
        upload(page, "study.csv", STUDY.to_csv(index=False))
        expect(page.get_by_text("Your choices are back")).to_be_visible()
        expect(page.locator("[data-method]")).to_have_count(len(after[-1]))
        expect(page.get_by_role("progressbar")).to_be_hidden()
        assert on_screen(page) == after

        go_to(page, "Data")
        page.get_by_role("button", name="Clear my data").click()
        with page.expect_navigation():
            page.get_by_role("button", name="Yes, clear everything").click()
        arrive(page)
        assert "study.csv" not in page.evaluate("JSON.stringify(sessionStorage)")
        upload(page, "study.rarity", saved[:-40])
        expect(page.get_by_text("The project is damaged")).to_be_visible()
        upload(page, "study.rarity", saved)
        expect(page.get_by_text("is open, on every page")).to_be_visible()
        assert on_screen(page) == after


@pytest.mark.thorough
def test_the_report_page_says_which_columns_are_saved_and_the_original_file_brings_the_others(open_page, address):
    page = open_page(address)
    content = STUDY.assign(name=[f"person {number}" for number in STUDY.index]).to_csv(index=False)
    explore(page, "study.csv", content)
    go_to(page, "Report")
    expect(page.get_by_text('It holds 2 of the 5 columns of "study.csv": "score" and "label".')).to_be_visible()
    saved = download(page, "Save project")
    page.get_by_text("Keep unused columns too").click()
    assert read_project(io.BytesIO(download(page, "Save project"))).open().file.content == content.encode()

    other = open_page(f"{address}/data")
    upload(other, "study.rarity", saved)
    expect(other.get_by_text("study.csv: 2 columns")).to_be_visible()
    upload(other, "study.csv", content)
    expect(other.get_by_text("study.csv: 5 columns")).to_be_visible()


@pytest.mark.thorough
def test_back_a_copy_of_the_tab_and_another_tab(open_page, address):
    page = open_page(address)
    explore(page, "study.csv", STUDY.to_csv(index=False))
    type_in(page, "Cut-off value", "0.5")
    page.go_back()
    page.go_back()  # to the sample's address
    expect(page.get_by_label("Cut-off value")).to_have_value("0.5")

    with page.expect_popup() as opened:
        page.evaluate("open(location.href)")  # like "Duplicate", it copies the tab's storage
    copy = opened.value
    arrive(copy)
    type_in(copy, "Cut-off value", "0.7")
    reload(page)
    assert (threshold(page), threshold(copy)) == (0.5, 0.7)

    other = page.context.new_page()
    other.goto(page.url)
    expect(other.get_by_role("heading", level=1)).to_contain_text("a sample")


@pytest.mark.thorough
def test_work_that_has_expired_can_be_put_off_and_brought_back(open_page, tmp_path):
    with server("--keep", "0.01", command=telling_of(Keeper, "_drop"), folder=tmp_path) as address:
        page = open_page(address)
        explore(page, "study.csv", STUDY.to_csv(index=False))
        slider(page).press("PageUp")
        dragged = threshold(page)
        page.wait_for_function("text => sessionStorage['rarity-choices'].includes(text)", arg=str(dragged))
        page.goto("about:blank")
        assert comes_true((tmp_path / "happened").exists)
        page.goto(f"{address}/curves")
        expect(page.get_by_text("You were away for more than")).to_be_visible()
        page.get_by_role("button", name="Not now").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("a sample")
        go_to(page, "Data")
        page.get_by_role("button", name="Bring them back").click()
        expect(page.get_by_text("Go on where you left off")).to_be_visible()
        upload(page, "study.csv", STUDY.to_csv(index=False))
        go_to(page, "Threshold")
        expect(page.get_by_label("Cut-off value")).to_have_value(str(dragged))


@pytest.mark.thorough
def test_what_is_typed_applies_without_enter(open_page, address):
    labels, scores = rare_scores(20_000, 0.05)
    page = open_page(address)
    explore(page, "long.csv", pd.DataFrame({"label": labels, "score": scores}).to_csv(index=False))
    ordered = np.sort(scores)[::-1]
    page.get_by_label("Rows to flag").fill("12345")
    page.get_by_role("button", name="Pin point").click()
    expect(page.get_by_role("table", name="Pinned points").get_by_role("row").last).to_contain_text(
        str(ordered[12_344])
    )
    page.get_by_label("Rows to flag").fill("7777")
    page.locator("[data-cell=tp]").click()
    expect(page.get_by_role("dialog")).to_contain_text(str(ordered[7_776]))

    page.goto(f"{address}/resampling")
    expect(verdict(page)).to_be_visible()
    page.get_by_role("button", name="Methods").click()
    page.get_by_role("button", name="Tomek links", exact=True).click()
    expect(page.get_by_role("button", name="Tomek links ✕")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Folds", exact=True).fill("3")
    page.get_by_role("button", name="Run", exact=True).click()
    settle(page)
    page.get_by_text("Every metric").click()
    expect(page.get_by_text("3 stratified folds, repeated 5 times")).to_be_visible()
    expect(page.locator("[data-method=tomek]")).to_be_visible()
