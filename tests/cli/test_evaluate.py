import json
import subprocess
import sys

import pytest

import rarity_core as rl
from rarity_core.data.samples import FOLDER

FAWCETT = ("evaluate", FOLDER / "fawcett_2006.csv", "--label", "class", "--score", "score")


def test_json_gives_the_figures_of_fawcett_s_paper_and_of_the_api(rarity):
    status, out, _ = rarity(*FAWCETT, "--positive", "p", "--optimize", "accuracy", "--json")
    printed = json.loads(out)
    score = printed["scores"][0]
    assert (status, score["threshold"], score["metrics"]["accuracy"]["value"]) == (0, 0.54, 0.7)
    frame = rl.load_sample("fawcett_2006")
    assert printed == rl.evaluate(frame, label="class", scores="score", positive="p", optimize="accuracy").to_dict()


def test_json_is_strict(rarity):
    _, out, _ = rarity(*FAWCETT, "--positive", "p", "--threshold", "0.9", "--json")
    assert json.loads(out, parse_constant=pytest.fail)["scores"][0]["metrics"]["lr_positive"]["value"] == "inf"
    _, out, _ = rarity(*FAWCETT, "--positive", "p", "--threshold", "inf", "--json")
    assert json.loads(out, parse_constant=pytest.fail)["scores"][0]["metrics"]["ppv"]["value"] is None


def test_the_table_shows_the_rule_and_keeps_users_text(rarity, tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("y,[bold]x\n[red]a,1\nb,2\nb,3\n")
    options = ("--label", "y", "--positive", "[red]a", "--score", "[bold]x", "--lower", "[bold]x")
    status, out, _ = rarity("evaluate", path, *options)
    assert status == 0 and "[bold]x ≤ 1" in out and out.count("[red]a") == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (FAWCETT, "--positive"),
        ((*FAWCETT, "--positive", "p", "--score", "scor"), 'Did you mean "score"'),
        (("evaluate", "nowhere.csv", "--label", "y", "--score", "s"), "nowhere.csv"),
        (("serve", "--label", "y"), "no file"),
    ],
)
def test_bad_input_exits_with_status_2_and_one_message(rarity, arguments, words):
    status, out, error = rarity(*arguments)
    assert (status, out) == (2, "") and words in error


def test_evaluating_a_small_file_loads_no_heavy_library_and_no_other_command(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("label,score\n" + "".join(f"{int(row % 7 > 4)},{row % 7 + row / 50}\n" for row in range(300)))
    code = "import atexit, sys; from rarity_core.cli import main; atexit.register(lambda: print(*sys.modules)); main()"
    command = [sys.executable, "-c", code, "evaluate", path, "--label", "label", "--score", "score"]
    printed, _, last_line = subprocess.check_output(command, encoding="utf-8").rstrip().rpartition("\n")
    loaded = set(last_line.split())
    assert "Expected in new cases" in printed and "pandas" in loaded
    libraries = {"scipy", "sklearn", "matplotlib", "plotly", "streamlit", "joblib", "jinja2", "xlsxwriter"}
    own = {f"rarity_core.{name}" for name in ("api", "methods", "deployment", "lessons", "cli.serve", "cli.compare")}
    assert not loaded & (libraries | own)
