"""A saved project holds the columns that its work uses, and nothing of any other."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import xlsxwriter

import rarity_core as rl
from rarity_core.data.conditions import Condition
from rarity_core.data.scores import Roles
from rarity_core.parallel.pool import InProcess
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import ComparisonSettings, Features, Project, SecondFile, Source
from rarity_core.project.open_project import OpenProject
from rarity_core.project.storage.file import project_bytes, read_project
from rarity_core.project.storage.held_data import held_text
from rarity_core.project.storage.json_form import to_json
from rarity_core.ui.data import uploads
from rarity_core.ui.session.workspace import Workspace
from tests.helpers import blobs, csv_file, project_on


def patients(seed=0):
    frame = blobs(seed=seed).round(3)
    numbers = np.arange(len(frame)) + 1000 * seed
    return frame.assign(secret_name=[f"secret {number}" for number in numbers], site=np.where(numbers % 2, "A", "B"))


def everything_in(content):
    """As text: the members' names, what they hold, and the cells and the metadata of those that are Parquet."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    parts = archive.namelist()
    for name in archive.namelist():
        parts.append(archive.read(name).decode("latin-1"))
        if name.endswith(".parquet"):
            parts.append(str(pq.read_table(io.BytesIO(archive.read(name))).to_pydict()))
    return " ".join(parts).lower()


def reopened(opened, **how):
    return read_project(io.BytesIO(project_bytes(opened, **how))).open()


def columns_of(opened):
    return list(opened.file_table().frame.columns)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patients().to_csv("study.csv", index=False)
    return tmp_path


def test_nothing_is_left_of_other_columns_sheets_titles_or_remarks(folder):
    frame = patients()[["secret_name", "x0", "y"]]
    with xlsxwriter.Workbook("study.xlsx") as book:
        book.set_properties({"author": "secret author"})
        sheet = book.add_worksheet("Data")
        sheet.write("A1", "The secret study")
        for row, cells in enumerate([frame.columns, *frame.to_numpy(), ["secret with no result"]], 2):
            sheet.write_row(row, 0, cells)
        sheet.write(len(frame) + 5, 0, "Checked by a secret nurse")
        book.add_worksheet("Secret key").write_column("A1", ["secret heading", "secret cell"])
    before = rl.evaluate("study.xlsx", label="y", scores="x0", save="study.rarity")
    after = rl.evaluate("study.rarity")
    assert "secret" in str(before.notes).lower()
    assert "secret" not in everything_in((folder / "study.rarity").read_bytes())
    assert after.to_dict()["scores"] == before.to_dict()["scores"]
    assert [note.code for note in after.notes] == [note.code for note in before.notes]
    assert 'Sheet "Data" is read.' in [note.text for note in after.notes]
    assert after.analysis.frame.index.tolist() == list(range(4, len(frame) + 5))


def test_the_command_says_which_columns_it_saved_and_saves_all_on_request(folder, rarity):
    command = ["evaluate", "study.csv", "--label", "y", "--score", "x0", "--json", "--save", "study.rarity"]
    status, output, errors = rarity(*command)
    assert status == 0 and json.loads(output)
    assert errors == 'Saved "study.rarity". It holds 2 of the 6 columns of "study.csv": "x0" and "y".\n'
    assert 'the whole of "study.csv"' in rarity(*command, "--all-columns")[2]
    assert zipfile.ZipFile("study.rarity").read("data/study.csv") == (folder / "study.csv").read_bytes()
    assert rarity(*command, "--all-columns", "--without-data")[0] == rarity(*command[:-2], "--all-columns")[0] == 2


def test_every_choice_that_names_a_column_keeps_it(folder):
    rng = np.random.default_rng(0)
    frame = patients().assign(
        person=np.arange(200) // 2,
        sex=rng.choice(["f", "m"], 200),
        age=rng.integers(20, 90, 200),
        grade=rng.choice(["low", "high"], 200),
    )
    frame.to_csv("study.csv", index=False)
    choices = {"group": "PERSON", "where": "age>30", "test_where": "site=B", "subgroup": "sex", "as_is": "all"}
    choices |= {"combine": "both = x1 + x2", "scores": ["both", "x0"], "order": {"grade": ["low", "high"]}}
    before = rl.evaluate("study.csv", label="y", save="study.rarity", **choices)
    assert rl.evaluate("study.rarity").to_dict() == before.to_dict()
    content = (folder / "study.rarity").read_bytes()
    assert set(frame) - set(columns_of(read_project(io.BytesIO(content)).open())) == {"secret_name"}


def test_a_word_in_a_choice_does_not_keep_the_column_of_that_name():
    opened = project_on(patients(), scores=["x0"])
    opened.set("rows.where", (Condition("site", "=", "A"),))
    opened.set("decision.period", "week")
    words = set(to_json(opened.project).decode().split('"')[1::2]) - {"x0", "y", "site", ""}
    assert {"youden", "week", "A", "roc", "svm"} <= words
    file = csv_file(pd.concat([patients(), pd.DataFrame(0, range(200), sorted(words))], axis=1))
    wide = OpenProject(opened.project, [file])
    wide.set("source.digest", file.digest)
    assert held_text(wide).endswith('columns of "study.csv": "x0", "y" and "site".')


def test_values_can_still_be_read_in_another_way_but_the_layout_cannot(folder):
    (folder / "study.csv").write_text(
        "y;s;grade;other\n1;2.450;high;0,5\n1;3.100;low;1,5\n0;999;low;2,5\n0;1.200;mid;3,5\n1;1.100;mid;4,5\n"
    )
    choices = {"label": "y", "scores": ["s", "grade"], "missing": "999", "order": {"grade": ["low", "mid", "high"]}}
    rl.evaluate("study.csv", save="study.rarity", **choices)
    saved = read_project(io.BytesIO((folder / "study.rarity").read_bytes())).open()
    assert saved.file_table().numbers("s")[0] == 2450  # only the column that is gone shows the decimal comma
    saved.set("source.reading.missing", ())
    saved.set("source.reading.order", (("grade", ("high", "mid", "low")),))
    assert saved.file_table().numbers("s").tolist() == [2450, 3100, 999, 1200, 1100]
    assert saved.file_table().numbers("grade").tolist() == [1, 3, 3, 2, 2]
    assert rl.evaluate("study.rarity", separator=";").scores
    with pytest.raises(rl.InputError, match=r"cannot be read with another .* original file"):
        rl.evaluate("study.rarity", header_row=2)


@pytest.mark.parametrize(
    "command",
    ["evaluate --score x1", "evaluate --subgroup site", "evaluate --where site=A", "evaluate --missing-in x1=9"],
)
def test_asking_for_a_column_that_was_left_out_says_how_to_get_it(folder, rarity, command):
    rl.evaluate("study.csv", label="y", scores="x0", save="study.rarity")
    name, *flags = command.split()
    status, _, errors = rarity(name, "study.rarity", *flags)
    assert status == 2 and "only the columns in use" in " ".join(errors.split()) and "--with-data" in errors
    assert rarity(name, "study.rarity", *flags, "--with-data", "study.csv")[0] == 0


def test_a_comparison_is_not_run_on_the_few_columns_that_happened_to_be_saved():
    opened = reopened(project_on(patients(), scores=["x0"]))
    with pytest.raises(rl.InputError, match="4 columns of the file left out"):
        opened.dataset()


def test_each_stored_comparison_keeps_its_features_and_a_dropped_one_is_gone():
    frame = patients().assign(hidden=np.where(np.arange(200) % 3, "secret a", "secret b"))
    opened = project_on(frame)
    for drop in (("hidden", "x1"), ("hidden", "x1", "x2")):
        opened.set("comparison", ComparisonSettings(Features(drop=drop), methods=(), repeats=1))
        opened.comparisons.start(opened.project, InProcess())
    content = project_bytes(opened)
    saved = read_project(io.BytesIO(content))
    assert "secret" not in everything_in(content) and columns_of(saved.open()) == ["x0", "x2", "y", "site"]
    for later in (saved.open(), saved.open_on("copy.csv", csv_file(frame))):
        assert not later.notices
        for after, before in zip(later.comparisons.finished, opened.comparisons.finished, strict=True):
            assert after.recipe == before.recipe and after.result.table().equals(before.result.table())
            assert after.result.protocol.dataset.features == before.result.protocol.dataset.features
    assert columns_of(later) == list(frame)


def test_two_joined_files_keep_their_own_columns_and_the_names_that_the_join_gave(folder):
    frame = patients().assign(id=np.arange(200), target="secret")
    frame[["id", "x0", "target", "secret_name"]].to_csv("scores.csv", index=False)
    frame[["id", "y", "x0"]].assign(x0="secret").rename(columns={"y": "target"}).to_csv("labels.csv", index=False)
    join = {"join": "labels.csv", "on": "id"}
    before = rl.evaluate("scores.csv", label="target (joined)", scores="x0", save="study.rarity", **join)
    assert "secret" not in everything_in((folder / "study.rarity").read_bytes())
    assert rl.evaluate("study.rarity").to_dict()["scores"] == before.to_dict()["scores"]


def test_a_second_file_keeps_the_rows_that_only_unused_columns_showed_to_be_new():
    first, later = (patients(seed).assign(x0=lambda frame: frame.x0.round()) for seed in (0, 1))
    opened = project_on(first, scores=["x0"])
    opened.set_second_file("later.csv", csv_file(pd.concat([first[:120], later]).rename(columns={"x0": "X0"})))
    opened.set("second_file.new_rows_only", True)
    content = project_bytes(opened)
    saved = reopened(read_project(io.BytesIO(content)).open())
    assert "secret" not in everything_in(content)
    assert sum(saved.reported_evaluation().test.scores[0].counts.values()) == len(later)
    assert saved.reported_evaluation().to_dict() == opened.reported_evaluation().to_dict()


def test_a_second_sheet_of_the_same_workbook_with_counts_of_its_own():
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="xlsxwriter") as book:
        patients().to_excel(book, sheet_name="Early", index=False)
        counts = pd.DataFrame({"y": [1, 1, 0, 0], "x0": [3, -3, 3, -3], "count": [40, 10, 5, 45]})
        counts.to_excel(book, sheet_name="Late", index=False)
    file = DataFile(content.getvalue())
    source = Source("study.xlsx", file.digest)
    second = SecondFile(Source("study.xlsx", file.digest, rl.ReadOptions(sheet="Late")))
    opened = OpenProject(Project(source, Roles("y", ("x0",), "1"), second_file=second), [file])
    assert reopened(opened).reported_evaluation().test.scores[0].counts == {"tp": 40, "fn": 10, "fp": 5, "tn": 45}


def test_saving_again_drops_nothing_that_the_project_held():
    frame = patients()
    opened = project_on(frame, scores=["x0", "x1"])
    saved = read_project(io.BytesIO(project_bytes(opened)))
    for later, scores in ((saved.open(), ["x0", "x1"]), (saved.open_on("s.csv", csv_file(frame)), ["x0", "x1", "x2"])):
        later.set("columns.scores", (scores[-1],))
        assert columns_of(reopened(later)) == [*scores, "y"]
    whole = reopened(opened, all_columns=True)
    assert reopened(whole).file.content == opened.file.content
    assert held_text(whole) == 'It holds the whole of "study.csv".'


def test_next_month_s_file_is_read_with_the_original_options(folder):
    for name, seed in (("march.csv", 0), ("april.csv", 1)):
        (folder / name).write_text("a|b|c|d|e|f\n" + patients(seed).to_csv(index=False, sep="|", decimal=","))
    reading = {"header_row": 2, "separator": "|", "decimal": ","}
    rl.evaluate("march.csv", label="y", scores="x0", save="study.rarity", **reading)
    later = rl.evaluate("study.rarity", with_data="april.csv", choose_again=True)
    assert later.to_dict()["scores"] == rl.evaluate(patients(1), label="y", scores="x0").to_dict()["scores"]


def test_the_note_on_an_answer_that_was_taken_comes_back(folder):
    patients().assign(patient_id=np.arange(200) // 2).to_csv("study.csv", index=False)
    before = rl.evaluate("study.csv", label="y", scores="x0", save="study.rarity")
    assert "repeated_ids" in [note.code for note in before.notes]
    assert rl.evaluate("study.rarity").to_dict() == before.to_dict()


def test_in_the_dashboard_the_original_file_completes_the_open_project():
    opened = project_on(patients(), scores=["x0"])
    opened.set("comparison", ComparisonSettings(Features(drop=("x2",)), methods=(), repeats=1))
    opened.comparisons.start(opened.project, InProcess())
    space = Workspace()
    uploads.receive(space, "study.rarity", project_bytes(opened))
    assert "every column" in uploads.receive(space, "renamed.csv", opened.file.content)
    (whole,) = space.projects
    assert whole.project == opened.project and whole.comparisons.answer(whole.project)
    assert columns_of(whole) == list(patients())
