"""No command harms a file, and a bad path is refused before the work."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rarity_core as rl
from rarity_core.data import limits
from rarity_core.files import write_file

DATA = "y,score\n1,0.9\n0,0.2\n1,0.6\n0,0.7\n"
REPORT = ("report", "data.csv", "--label", "y", "--score", "score")
COMPARE = ("compare", "data.csv", "--label", "y")
WRITERS = [(*REPORT, "--out"), (*REPORT, "--tables"), (*COMPARE, "--scores-out")]
posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs links, permissions or devices.")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(DATA)
    Path("inner").mkdir()


@pytest.fixture
def no_reading(monkeypatch):
    monkeypatch.setattr("rarity_core.project.data_file.read_table", lambda *_: pytest.fail("The work began."))


@posix_only
@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("spelling", ["data.csv", "inner/../data.csv", "soft.csv", "hard.csv"])
def test_no_output_is_the_input(rarity, no_reading, command, spelling):
    Path("soft.csv").symlink_to("data.csv")
    Path("hard.csv").hardlink_to("data.csv")
    status, _, error = rarity(*command, spelling)
    assert status == 2 and "it is the input file" in error
    assert Path("data.csv").read_text() == DATA


def test_two_outputs_do_not_share_a_path(rarity, no_reading):
    status, _, error = rarity(*REPORT, "--tables", "inner/../report.html")
    assert status == 2 and "another output" in error


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize(
    ("path", "words"), [("nowhere/out", "there is no folder"), ("inner", "it is a folder"), ("x" * 300, "Cannot write")]
)
def test_a_bad_path_is_refused_before_the_work(rarity, no_reading, command, path, words):
    status, _, error = rarity(*command, path)
    assert status == 2 and words in error
    assert {path.name for path in Path().iterdir()} == {"data.csv", "inner"}


def test_a_file_or_folder_that_may_not_be_written_is_refused(rarity, no_reading, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    Path("old.html").touch()
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # real permissions do not bind an administrator
    monkeypatch.setattr(Path, "touch", refuse)
    assert "read-only" in rarity(*REPORT, "--out", "old.html")[2]
    assert "Permission denied" in rarity(*REPORT, "--out", "new.html")[2]


def test_a_failed_write_leaves_the_earlier_output_whole(rarity, monkeypatch):
    def disk_is_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("report.html").write_text("earlier")
    monkeypatch.setattr(os, "fsync", disk_is_full)
    status, _, error = rarity(*REPORT)
    assert status == 2 and "No space left" in error
    assert Path("report.html").read_text() == "earlier"
    assert {path.name for path in Path().iterdir()} == {"data.csv", "inner", "report.html"}


@posix_only
def test_a_link_stays_a_link_and_a_private_file_stays_private():
    target = Path("inner/private")
    target.touch(mode=0o600)
    Path("link").symlink_to(target)
    write_file(Path("link"), b"new")
    assert Path("link").is_symlink() and target.read_bytes() == b"new"
    assert target.stat().st_mode & 0o777 == 0o600


@posix_only
def test_a_pipe_stays_a_pipe():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_file(Path("pipe"), b"new")
    assert os.read(reader, 10) == b"new" and Path("pipe").is_fifo()
    os.close(reader)


@pytest.mark.thorough
@posix_only
def test_a_report_can_go_from_standard_input_to_standard_output():
    command = [sys.executable, "-c", "from rarity_core.cli import main; main()", "report", "/dev/stdin", *REPORT[2:]]
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        subprocess.run([*command, "--out", "/dev/stdout"], input=DATA.encode(), stdout=log, check=True)
    written = Path("log").read_text("utf-8").lower()
    assert written.startswith("earlier\n<!doctype") and written.rstrip().endswith("</html>")


def test_a_file_that_is_too_large_is_not_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    monkeypatch.setattr(Path, "open", lambda *_, **__: pytest.fail("The file was opened."))
    with pytest.raises(rl.InputError, match="more than the limit"):
        rl.evaluate("data.csv", label="y", scores="score")
