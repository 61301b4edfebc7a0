"""The real server, as `streamlit run app.py` starts it on 127.0.0.1."""

import json
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from rarity_core.paths import APP_ROOT
from scripts.browser import server

# Whatever would reach for another host is written down, and then fails before anything is sent.
RECORDED = """
import sys

def record(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if "127.0.0.1" not in repr(arguments[1] if event in ("socket.connect", "socket.sendto") else arguments[0]):
            with open({log!r}, "a") as log:
                print(event, arguments, file=log)
            raise OSError("recorded, and not sent")

sys.addaudithook(record)
import typer
typer.launch = lambda url: open({opened!r}, "w").write(url)
from streamlit.web.cli import main
main()
"""
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


class Running:
    def __init__(self, address, folder):
        self.address = address
        self.folder = folder
        self.cookie = self.ask("/?token=s3cret").getheader("Set-Cookie").partition(";")[0]

    def ask(self, path, method="GET", **headers):
        with closing(HTTPConnection(urlsplit(self.address).netloc, timeout=60)) as connection:
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
            response.text = response.read().decode(errors="replace")
            return response


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "attempts").touch()
    code = RECORDED.format(log=str(folder / "attempts"), opened=str(folder / "opened"))
    (folder / "secrets.toml").write_text('RARITY_TOKEN = "s3cret"')
    flags = ("--server.headless=false", f"--secrets.files={folder / 'secrets.toml'}", "--server.port")
    command = (sys.executable, "-c", code, "run", "app.py", *flags)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "*")  # a proxy on this machine would hide an attempt, and pass it on
        patch.setenv("RARITY_PUBLIC_URL", "https://lab.test")
        with server(command=command, folder=APP_ROOT) as address:
            patch.undo()
            yield Running(address, folder)


@pytest.mark.parametrize(
    ("method", "path"),
    [
        ("GET", "/"),
        ("GET", "/data"),
        ("GET", "/favicon.png"),
        ("GET", "/media/report.html"),
        ("GET", "/_stcore/health"),
        ("GET", "/_stcore/metrics"),
        ("POST", "/_stcore/agent/interact"),
        ("PUT", "/_stcore/upload_file/session/file"),
    ],
)
def test_nothing_is_served_without_the_token(running, method, path):
    refused = running.ask(path, method)
    assert refused.status in (401, 403) and "needs its link" in refused.text
    assert "needs its link" not in running.ask(path, method, Cookie=running.cookie).text


def test_a_socket_needs_the_token_and_its_own_origin_and_no_other_host_is_asked(running):
    def status(**headers):
        return running.ask("/_stcore/stream", **SOCKET, **headers).status

    assert status(Origin=running.address) == 403
    assert status(Origin=running.address, Cookie=running.cookie) == 101
    assert status(Origin="https://lab.test", Cookie=running.cookie) == 101  # from a proxy that changes the Host
    assert status(Origin="https://foreign.test", Cookie=running.cookie) == 403
    assert status(Origin="http://foreign.test", Host="foreign.test", Cookie=running.cookie) == 403
    assert (running.folder / "attempts").read_text() == ""


def test_no_foreign_frame_is_trusted(running):
    assert json.loads(running.ask("/_stcore/host-config", Cookie=running.cookie).text)["allowedOrigins"] == []
    assert running.ask("/", Cookie=running.cookie).getheader("Content-Security-Policy") == "frame-ancestors 'self'"


def test_the_browser_is_opened_with_the_token(running):
    assert (running.folder / "opened").read_text() == f"{running.address}/?token=s3cret"
