import json
import re
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.paths import APP_ROOT
from rarity_core.reference.entries import metric_entries
from scripts import write_reference
from tests.helpers import rare_scores

PAGES = [APP_ROOT / "README.md", *sorted((APP_ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=lambda p: p.name
)
def test_the_examples_run_and_print(page, capsys):
    exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)), {})
    assert capsys.readouterr().out


def test_links_lead_somewhere():
    for page in PAGES:
        prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
        for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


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
