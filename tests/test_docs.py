import json
import re
import shlex
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from typer.main import get_command

import rarity_core as rl
from rarity_core.cli import app_of
from rarity_core.data.doubts.checks import CODES
from rarity_core.paths import APP_ROOT
from rarity_core.reference.entries import metric_entries
from scripts import write_reference
from tests.helpers import rare_scores

PAGES = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs").glob("*.md"))]
MADE_UP_FILES = {"march.csv", "april.csv", "new.csv", "data.csv", "payments/"}
FLAGS_OF_OTHERS = {"--help", "--version", "--server.address", "--server.baseUrlPath", "--from", "--spec"}
MEMBERS_OF_A_PROJECT = {"data/", "second/", "joined/"}


def commands_on(page):
    """The indented commands that end by themselves and need only the samples."""
    lines = re.findall(r"^    rarity ((?!serve).+)", page.read_text("utf-8").replace("\\\n", ""), re.MULTILINE)
    return [words for words in map(shlex.split, lines) if MADE_UP_FILES.isdisjoint(words)]


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_the_examples_run_and_print(page, capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)), {})
    assert capsys.readouterr().out


@pytest.mark.thorough
@pytest.mark.parametrize("page", [page for page in PAGES if commands_on(page)], ids=lambda p: p.name)
def test_the_commands_run(page, rarity, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words in commands_on(page):
        status, _, error = rarity(*(APP_ROOT / word if word.startswith("sample_data/") else word for word in words))
        assert not status, error


def test_links_lead_to_a_file_and_a_heading():
    broken = []
    for page in [*PAGES, APP_ROOT / "CHANGELOG.md"]:
        prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
        for name, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken


def test_the_flags_that_are_named_exist():
    parameters = [parameter for command in get_command(app_of()).commands.values() for parameter in command.params]
    flags = {flag for parameter in parameters for flag in (*parameter.opts, *parameter.secondary_opts)}
    for page in PAGES:
        named = set(re.findall(r"--[a-z]+(?:[-.]\w+)*", page.read_text("utf-8")))
        assert not named - flags - FLAGS_OF_OTHERS, page.name


def test_the_source_files_that_are_named_exist():
    """A page may leave out the first folders of a path."""
    folders = ("rarity_core", "pages", "scripts", "tests", "benchmarks", "sample_data")
    paths = [*APP_ROOT.iterdir(), *(path for folder in folders for path in (APP_ROOT / folder).rglob("*"))]
    known = [path.as_posix() + ("/" if path.is_dir() else "") for path in paths]
    for page in PAGES:
        named = set(re.findall(r"`([\w/]+(?:/|\.(?:py|js|css|toml|txt|R)))`", page.read_text("utf-8")))
        missing = [name for name in named - MEMBERS_OF_A_PROJECT if not any(p.endswith(f"/{name}") for p in known)]
        assert not missing, page.name


def test_every_question_s_code_is_explained():
    page = (APP_ROOT / "docs" / "questions.md").read_text("utf-8")
    assert not [code for code in CODES if f"`{code}`" not in page]


def test_the_reference_pages_are_current_and_complete():
    for path, text in write_reference.pages().items():
        assert path.read_text("utf-8") == text, "Run python -m scripts.write_reference"
    assert all("When it misleads" in entry.fields for entry in metric_entries())


def test_the_documented_query_s_output_gives_the_full_table_s_results(rarity, tmp_path):
    labels, scores = rare_scores(5000, 0.02)
    full = pd.DataFrame({"label": labels.astype(int), "score": scores.round(3)})
    full.loc[:9, "score"] = None
    query = re.search(r"```sql\n(.*?)```", (APP_ROOT / "docs" / "analysts.md").read_text("utf-8"), re.DOTALL)[1]
    with closing(sqlite3.connect(":memory:")) as database:
        full.to_sql("predictions", database)
        pd.read_sql(query, database).to_csv(tmp_path / "counts.csv", index=False)
    flags = ("--label", "label", "--score", "score", "--count", "count", "--json")
    printed = rarity("evaluate", tmp_path / "counts.csv", *flags)[1]
    assert json.loads(printed)["scores"] == rl.evaluate(full, label="label", scores="score").to_dict()["scores"]


def test_the_documented_ci_step_passes_on_later_rows_and_fails_on_broken_ones(rarity, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = APP_ROOT / "docs" / "analysts.md"
    export = next(words for words in commands_on(page) if "--export" in words)
    rarity(*(APP_ROOT / word if word.startswith("sample_data/") else word for word in export))
    step = re.search(r"run: >\s+rarity (.*?) >>", page.read_text("utf-8"), re.DOTALL)[1].split()
    later = pd.read_csv(APP_ROOT / "sample_data" / "payments.csv").query("date >= '2025-03-01'")
    scores = later["challenger_score"]
    for column, status in ((scores, 0), (scores.sample(frac=1, random_state=0).to_numpy(), 1), (100 * scores, 1)):
        later.assign(challenger_score=column).to_csv("april.csv", index=False)
        assert rarity(*step)[0] == status
