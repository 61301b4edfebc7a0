"""A local server and a browser to drive it, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

SERVE = (sys.executable, "-c", "from rarity_core.cli import main; main()", "serve", "--no-browser", "--port")


def find_chromium() -> str | None:
    """The headless shell comes first, since it opens a page in half the time."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Without a screen, the graphics card would be emulated, which is slower than drawing without one.
        yield playwright.chromium.launch(executable_path=find_chromium(), args=["--disable-gpu"])


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until_listening(process: subprocess.Popen[bytes], port: int) -> None:
    for _ in range(1200):
        with socket.socket() as probe:
            if process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)


@contextmanager
def server(
    *arguments: str, command: Sequence[str] = SERVE, folder: Path | None = None, port: int | None = None
) -> Iterator[str]:
    """Start `command`, whose last word is its flag for the port, and give the server's address."""
    port = port or free_port()
    process = subprocess.Popen([*command, str(port), *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    try:
        wait_until_listening(process, port)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait(30)


def settle(page: Page) -> None:
    """Wait until the page has nothing left to send, the server has answered its last message, and that is drawn.

    The page must belong to a `new_visitor`.
    """
    page.wait_for_function("settled()")


def arrive(page: Page) -> None:
    """Wait for a page that has just been loaded."""
    page.get_by_test_id("stTopNavLink").first.wait_for()
    settle(page)


def new_visitor(
    browser: Browser, dark: bool = False, touch: bool = False, any_certificate: bool = False
) -> BrowserContext:
    context = browser.new_context(
        viewport={"width": 1366, "height": 768},
        color_scheme="dark" if dark else "light",
        has_touch=touch,
        ignore_https_errors=any_certificate,
    )
    context.set_default_timeout(60_000)
    context.add_init_script(path=Path(__file__).with_name("settled.js"))
    return context


def visit(browser: Browser, address: str, dark: bool = False, touch: bool = False) -> Page:
    page = new_visitor(browser, dark, touch).new_page()
    page.goto(address)
    arrive(page)
    return page
