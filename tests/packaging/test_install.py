"""The product, installed outside the checkout. Its dependencies are those of the running environment."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from rarity_core.data.samples import samples
from rarity_core.paths import APP_ROOT
from rarity_core.ui.shell import PAGES
from scripts.browser import server
from tests.browser.actions import go_to

FILES = ("app.py", "pyproject.toml", "requirements.txt", "README.md", "LICENSE", ".gitignore")
FOLDERS = ("rarity_core", "pages", "sample_data", ".streamlit")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.thorough
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_serves_every_page_and_sample(route, tmp_path, monkeypatch, open_page):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in FOLDERS:
        shutil.copytree(APP_ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(APP_ROOT / name, source)
    if route == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
        target = str(next(source.glob("dist/*.whl")))
    else:
        for words in ("init -q", "add .", "-c user.name=test -c user.email=test@localhost commit -qm copy"):
            run("git", *words.split(), cwd=source)
        target = f"git+{source.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, target)
    shutil.rmtree(source, ignore_errors=True)
    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {"bin", "rarity_core"}

    monkeypatch.setenv("PYTHONPATH", str(site))
    code = "import rarity_core.data.samples as s; print(s.FOLDER, len([x.table() for x in s.samples().values()]))"
    folder, count = run(sys.executable, "-c", code, cwd=tmp_path).rsplit(maxsplit=1)
    assert folder.startswith(str(site) + os.sep) and int(count) == len(samples())
    if route == "git":
        return  # pip builds the same wheel, whose pages the other route opens

    with server(command=(str(site / "bin" / "rarity"), "serve", "--no-browser", "--port"), folder=tmp_path) as address:
        page = open_page(address)
        expect(page.locator("[data-cell=tp]")).to_be_visible()
        assert page.locator(".fill").evaluate("node => getComputedStyle(node).backgroundColor") == "rgb(98, 68, 189)"
        for title in PAGES.values():
            go_to(page, title)
            expect(page.get_by_test_id("stMain").get_by_role("heading").first).to_be_visible()
            expect(page.locator(".say-error, [data-testid=stException]")).to_have_count(0)
