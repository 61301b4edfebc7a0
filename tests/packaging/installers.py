"""The manual's commands for uvx and pipx. Run it with `make test-installers`.

They download every requirement, so this file's name keeps it out of `make test`.
"""

import os
import re
import sys
from pathlib import Path

import pytest

from rarity_core.paths import APP_ROOT
from rarity_core.version import VERSION
from scripts.browser import server
from tests.packaging.copies import check_every_page, packaged, run

MANUAL = (APP_ROOT / "docs" / "serving.md").read_text("utf-8")
COMMANDS = re.findall(r"^(uvx --from|pipx run --spec) (\S+) rarity$", MANUAL, re.MULTILINE)


def test_the_manual_has_both_tools_and_both_routes():
    assert len(COMMANDS) == 4


@pytest.mark.parametrize(("tool", "example"), COMMANDS)
def test_one_command_opens_the_dashboard(tool, example, tmp_path, monkeypatch, open_page):
    target = packaged("git" if example.startswith("git+") else "wheel", tmp_path / "source")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PIPX_HOME", str(tmp_path / "pipx"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    command = (*tool.split(), target, "rarity")
    assert run(*command, "--version", cwd=tmp_path).strip() == VERSION
    with server(command=(*command, "--no-browser", "--port"), folder=tmp_path) as address:
        check_every_page(open_page(address))
