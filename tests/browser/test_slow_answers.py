"""A visitor goes on clicking while the server's answer is still on its way."""

import pytest
from playwright.sync_api import expect

from scripts.browser import settle
from tests.browser.actions import download, explore, go_to, reload

CSV = "id,outcome,marker\na,Poor,9\nb,Poor,7\nc,Good,8\nd,Good,3\ne,Good,2\n"


class SlowLine:
    """From the next upload on, it holds the server's messages back. It tells the page when one has these words."""

    def __init__(self, page, words):
        self.page = page
        self.words = words
        self.held = None
        page.route_web_socket("**/_stcore/stream", self._connect)
        page.on("request", self._hold_at_upload)

    def _connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(self._pass_on)

    def _hold_at_upload(self, request):
        if request.method == "PUT":
            self.held = []

    def _pass_on(self, message):
        if self.held is None:
            self.socket.send(message)
            return
        self.held.append(message)
        if self.words in message:
            self.page.evaluate("window.isAnswered = true")

    def release(self):
        while self.held:
            self.socket.send(self.held.pop(0))
        self.held = None


@pytest.mark.thorough
def test_a_click_while_a_project_opens_does_not_bring_the_sample_back(open_page, address):
    author = open_page(address)
    explore(author, "study.csv", CSV)
    project = {"name": "study.rarity", "mimeType": "application/zip", "buffer": download(author, "Save project")}

    page = open_page(address)
    line = SlowLine(page, b"study.csv:")
    reload(page)
    go_to(page, "Data")
    page.locator("input[type=file]").first.set_input_files(project)
    page.wait_for_function("window.isAnswered")
    page.get_by_role("radio", name="Features for resampling").click()
    line.release()
    settle(page)
    expect(page.get_by_text("study.csv: 2 columns")).to_be_visible()
    expect(page.get_by_role("combobox", name="Or go back to earlier work")).to_have_count(0)
