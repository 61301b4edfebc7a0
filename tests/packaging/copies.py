"""The product as users get it: a wheel, or a git repository."""

import shutil
import subprocess
import sys

from playwright.sync_api import expect

from rarity_core.paths import APP_ROOT
from rarity_core.ui.shell import PAGES
from tests.browser.actions import go_to

FILES = ("app.py", "pyproject.toml", "requirements.txt", "README.md", "LICENSE", ".gitignore")
FOLDERS = ("rarity_core", "pages", "sample_data", ".streamlit")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def packaged(route, source):
    """Copies the checkout to the folder `source`, and gives what to tell an installer."""
    for name in FOLDERS:
        shutil.copytree(APP_ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(APP_ROOT / name, source)
    if route == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
        return str(next(source.glob("dist/*.whl")))
    for words in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm copy"):
        run("git", *words.split(), cwd=source)
    return f"git+{source.as_uri()}"


def check_every_page(page):
    expect(page.locator("[data-cell=tp]")).to_be_visible()
    assert page.locator(".fill").evaluate("node => getComputedStyle(node).backgroundColor") == "rgb(98, 68, 189)"
    for title in PAGES.values():
        go_to(page, title)
        expect(page.get_by_test_id("stMain").get_by_role("heading").first).to_be_visible()
        expect(page.locator(".say-error, [data-testid=stException]")).to_have_count(0)
