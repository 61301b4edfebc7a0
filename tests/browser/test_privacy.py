import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from rarity_core.ui.shell import PAGES
from scripts.browser import server, settle
from tests.browser.actions import cells, explore, go_to, open_tab, type_in, upload, use_as_features, verdict
from tests.helpers import blobs, comes_true

# A server that reports how many uploaded tables and files it holds, and whether an upload went to disk.
# A garbage collection cannot free an object while it is being counted, so a lock keeps the two apart.
WATCHED = """
import gc, pathlib, tempfile, threading, time
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from rarity_core.cli import main
from rarity_core.data.table import Table
tempfile.SpooledTemporaryFile.rollover = lambda self: pathlib.Path("spooled").touch()
KINDS = (Table, UploadedFileRec)
counting, collect = threading.RLock(), gc.collect
def collect_between_counts(*arguments):
    with counting:
        return collect(*arguments)
gc.collect = collect_between_counts
def report():
    while True:
        with counting:
            held = sum(type(item) in KINDS and item.name == "own.csv" for item in gc.get_referrers(*KINDS))
        pathlib.Path("held").write_text(str(held))
        time.sleep(0.5)
threading.Thread(target=report, daemon=True).start()
main()
"""
SELDOM_SWEPT = """
from rarity_core.cli import main
from rarity_core.ui.session import privacy
privacy.SWEEP_SECONDS = 3600
main()
"""
CHANGED = """
from streamlit.runtime import Runtime
from rarity_core.cli import main
del Runtime.get_app_session
main()
"""


@pytest.mark.thorough
def test_users_text_stays_text_and_no_request_leaves_the_server(open_page, address):
    def hostile(word):
        return f"![{word}](/planted.png) <img src=/planted.png> **{word}** $x$"

    frame = blobs(features=2).rename(columns={"x0": hostile("score"), "x1": hostile("risk"), "y": hostile("label")})
    frame[hostile("site")] = np.where(frame.index % 2, hostile("a"), hostile("b"))
    frame[hostile("label")] = np.where(frame[hostile("label")], hostile("ill"), hostile("well"))
    page, asked = open_page(address), []
    page.context.on("request", lambda request: asked.append(request.url))
    page.reload()

    def check():
        assert not page.locator("img[src*=planted], .katex, .say-error").count()

    explore(page, "**study**.csv", frame.to_csv(index=False))
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"**study**.csv · positive: {hostile('label')}")
    go_to(page, "Data")
    use_as_features(page)
    page.get_by_role("button", name="Compare resampling").click()
    expect(verdict(page)).to_be_visible()
    for title in PAGES.values():
        go_to(page, title)
        check()
        for tab in page.get_by_role("tab").all():
            tab.click()
            settle(page)
            check()
    assert len(asked) > 20
    assert [url for url in asked if "planted" in url or not url.startswith((address, "data:", "blob:"))] == []


@pytest.mark.thorough
def test_two_visitors_and_one_changed_label_in_sixty_thousand(open_page, address):
    frame = pd.DataFrame({"label": np.arange(60_000) % 10 == 0, "score": np.arange(60_000) % 7 + 0.5})
    changed = frame.assign(label=frame.label | (frame.index == 31_415))
    first, second = open_page(address), open_page(address)
    explore(first, "same.csv", frame.to_csv(index=False))
    expect(second.get_by_role("heading", level=1)).to_contain_text("Heart disease")
    explore(second, "same.csv", changed.to_csv(index=False))
    for page, positives in ((first, 6000), (second, 6001)):
        type_in(page, "Cut-off value", "0")
        assert cells(page)["tp"] == positives
    explore(first, "same.csv", changed.to_csv(index=False))
    assert cells(first)["tp"] + cells(first)["fn"] == 6001


@pytest.mark.thorough
def test_an_upload_stays_off_the_disk_and_is_freed_on_clearing_and_on_leaving(open_page, tmp_path, monkeypatch, capfd):
    def comes_to(is_held):
        return comes_true(lambda: (text := (tmp_path / "held").read_text()) and (text != "0") == is_held)

    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "4")
    content = blobs(2000, 28_000).to_csv(index=False)
    with server(
        command=(sys.executable, "-c", WATCHED, "serve", "--keep=0.05", "--no-browser", "--port"), folder=tmp_path
    ) as own:
        page = open_page(own)
        go_to(page, "Validate")
        open_tab(page, "Test on other data")
        upload(page, "own.csv", "disease,logistic_model\npresent,0.9\nabsent,0.02\n")
        page.get_by_text("In the 2 cases of own.csv").first.wait_for()
        assert comes_to(True)
        page.get_by_role("button", name="Remove this file").click()
        assert comes_to(False)
        explore(page, "own.csv", content)
        assert comes_to(True)
        go_to(page, "Data")
        page.get_by_role("button", name="Clear my data").click()
        page.get_by_role("button", name="Yes, clear everything").click()
        assert comes_to(False)
        explore(page, "own.csv", content)
        assert comes_to(True)
        page.close()
        assert comes_to(False)
    assert len(content) > 2**20 and not (tmp_path / "spooled").exists()
    assert "clean-up is off" not in capfd.readouterr().err


@pytest.mark.thorough
def test_a_download_leaves_its_address_when_its_visitor_has_left(open_page, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "2")
    with server(command=(sys.executable, "-c", SELDOM_SWEPT, "serve", "--no-browser", "--port")) as own:
        page = open_page(own)
        go_to(page, "Report")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the report").click()
        url = download.value.url
        requests = page.context.request
        assert requests.get(url).ok
        page.close()
        assert comes_true(lambda: requests.get(url).status == 404)


@pytest.mark.thorough
def test_the_pages_work_without_an_internal(open_page, capfd):
    with server(command=(sys.executable, "-c", CHANGED, "serve", "--no-browser", "--port")) as own:
        page = open_page(own)
        explore(page, "own.csv", blobs().to_csv(index=False))
        go_to(page, "Data")
        page.get_by_role("button", name="Clear my data").click()
        page.get_by_role("button", name="Yes, clear everything").click()
        expect(page.get_by_role("button", name="Clear my data")).to_have_count(0)
        go_to(page, "Threshold")
        expect(page.get_by_role("heading", level=1)).to_contain_text("Heart disease")
    assert capfd.readouterr().err.count("this clean-up is off") == 1
