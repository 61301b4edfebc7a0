"""The product, installed outside the checkout. Its dependencies are those of the running environment."""

import os
import shutil
import sys

import pytest

from rarity_core.data.samples import samples
from scripts.browser import server
from tests.packaging.copies import check_every_page, packaged, run


@pytest.mark.thorough
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_serves_every_page_and_sample(route, tmp_path, monkeypatch, open_page):
    source, site = tmp_path / "source", tmp_path / "site"
    target = packaged(route, source)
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
        check_every_page(open_page(address))
