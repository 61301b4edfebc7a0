import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.parallel.pool import InProcess, Workers
from rarity_core.project.description import ComparisonSettings
from rarity_core.project.storage import file as project_file
from rarity_core.project.storage.file import project_bytes, read_project
from rarity_core.report.contents import report_of
from rarity_core.report.learned_tables import disjunct_text, rule_table
from rarity_core.report.page import render
from tests.helpers import blobs, mixed, project_on

FLAGS = "--label y --score x0 --score x1 --lower x1 --optimize cost --cost-fn 4 --at-most flagged=60 --stability"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blobs().to_csv("study.csv", index=False)
    return tmp_path


@pytest.fixture
def printed(rarity):
    def run(command):
        status, output, errors = rarity(*command.split(), "--json")
        assert status == 0, errors
        return json.loads(output)

    return run


def forbid_fitting(monkeypatch):
    monkeypatch.setattr(Workers, "submit", lambda *_: pytest.fail("something was fitted again"))


def test_a_project_gives_the_output_that_it_was_saved_with(folder, printed, monkeypatch):
    evaluated = printed(f"evaluate study.csv {FLAGS} --save study.rarity")
    flags = "--with-data study.csv --method smote --set neighbours=3 --jobs 1"
    compared = printed(f"compare study.rarity {flags} --save compared.rarity")
    (folder / "compared.rarity").replace("study.rarity")
    (folder / "study.csv").unlink()
    forbid_fitting(monkeypatch)
    assert printed("evaluate study.rarity") == evaluated == rl.evaluate("study.rarity").to_dict()
    assert printed("compare study.rarity") == compared == rl.compare("study.rarity").to_dict()


def test_flags_override_only_what_they_name(folder, printed):
    printed(f"evaluate study.csv {FLAGS} --save study.rarity")
    assert printed("evaluate study.rarity --cost-fn 1") == printed(
        f"evaluate study.csv {FLAGS.replace('fn 4', 'fn 1')}"
    )
    fixed = printed("evaluate study.rarity --score x1 --threshold 0.2")["scores"]
    assert [(score["name"], score["direction"], score["threshold"]) for score in fixed] == [("x1", "lower", 0.2)]


def test_without_the_data_it_asks_for_the_file_and_checks_it(folder, printed, rarity):
    evaluated = printed(f"evaluate study.csv {FLAGS} --save study.rarity --without-data")
    assert zipfile.ZipFile("study.rarity").namelist() == ["project.json"]
    status, _, errors = rarity("evaluate", "study.rarity")
    assert status == 2 and '"study.csv"' in errors and "--with-data" in errors
    assert printed("evaluate study.rarity --with-data study.csv") == evaluated

    blobs(seed=5).to_csv("next.csv", index=False)
    later = printed("evaluate study.rarity --with-data next.csv --choose-again")
    assert later["scores"] == printed(f"evaluate next.csv {FLAGS}")["scores"]
    assert later["notes"][0]["code"] == "data_differ"

    blobs().drop(columns="x1").to_csv("other.csv", index=False)
    status, _, errors = rarity("evaluate", "study.rarity", "--with-data", "other.csv")
    assert status == 2 and '"x1"' in errors


@pytest.mark.parametrize(
    "command",
    [
        "evaluate study.csv --label y --score x0 --save study.csv",
        "evaluate study.rarity --save study.rarity --without-data",
        "evaluate study.rarity --with-data study.csv --save study.rarity",
        "report study.rarity --out study.rarity",
    ],
)
def test_saving_never_takes_the_user_s_data_away(folder, printed, rarity, command):
    printed("evaluate study.csv --label y --score x0 --save study.rarity")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert rarity(*command.split())[0] == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_dataframe_is_saved_with_its_values_and_types(tmp_path, monkeypatch):
    frame = mixed().assign(code=pd.Categorical(np.arange(200) % 3), small=np.float32(np.arange(200) % 7 / 10))
    evaluated = rl.evaluate(frame, label="y", scores="small", threshold=0.3, save=tmp_path / "a.rarity")
    compared = rl.compare(frame, label="y", methods="class_weight", jobs=1, save=tmp_path / "b.rarity")
    assert rl.evaluate(tmp_path / "a.rarity").to_dict() == evaluated.to_dict()
    assert rl.compare(tmp_path / "b.rarity", seed=1, jobs=1).to_dict() == (
        rl.compare(frame, label="y", methods="class_weight", seed=1, jobs=1).to_dict()
    )
    forbid_fitting(monkeypatch)
    assert rl.compare(tmp_path / "b.rarity").to_dict() == compared.to_dict()


def test_everything_that_was_fitted_comes_back(monkeypatch):
    monkeypatch.setattr("rarity_core.project.fits.store.METHODS", ["smote_enn", "class_weight", "smotenc"])
    opened = project_on(mixed(), scores=["x1"])
    methods = ("select_hellinger", "ripper", "active_discovery", "smoten")
    opened.set("comparison", ComparisonSettings(methods=methods, learner="tree", derive=("x1 * x2",), folds=2))
    opened.set("rate_study.learner", "naive_bayes")
    comparisons = opened.comparisons
    comparisons.start(opened.project, InProcess())
    comparisons.start_search(opened.project, InProcess()).wait()
    comparisons.start_rate_study(opened.project, InProcess())

    reopened = read_project(io.BytesIO(project_bytes(opened))).open()
    assert render(report_of(reopened)) == render(report_of(opened))
    before = comparisons.answer(opened.project).result
    after = reopened.comparisons.answer(reopened.project).result
    assert after.held_out().equals(before.held_out())
    assert disjunct_text(after.fitted[0]) == disjunct_text(before.fitted[0])
    assert rule_table(after.fitted[2], 1).equals(rule_table(before.fitted[2], 1))
    assert np.array_equal(after.fitted[1].fits[0].selection, before.fitted[1].fits[0].selection)
    assert np.array_equal(after.fitted[3].fits[0].learned.progress, before.fitted[3].fits[0].learned.progress)
    assert reopened.comparisons.searches[0].result.to_dict() == comparisons.searches[0].result.to_dict()
    assert reopened.comparisons.rate_studies[0].result.points.equals(comparisons.rate_studies[0].result.points)


def saved_with(change):
    """A project with a comparison, whose members have been changed."""
    opened = project_on(blobs(), scores=["x0"])
    opened.set("comparison", ComparisonSettings(methods=(), repeats=1))
    opened.comparisons.start(opened.project, InProcess())
    archive = zipfile.ZipFile(io.BytesIO(project_bytes(opened, all_columns=True)))
    members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as changed:
        for name, member in members.items():
            changed.writestr(name, member)
    return content


def replacing(name, old, new):
    def change(members):
        assert old in members[name]
        members[name] = members[name].replace(old, new, 1)

    return change


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (replacing("project.json", b'"version": 2', b'"version": 99'), "newer Rarity Lab"),
        (replacing("project.json", b'"cost_fn": 1.0', b'"cost_fn": "dear"'), "damaged.*cost_fn"),
        (replacing("project.json", b'"level": 0.95', b'"level": 7'), "damaged.*level"),
        (replacing("project.json", b"{", b"["), "damaged"),
        (replacing("data/study.csv", b"x0", b"x9"), "damaged.*not those"),
        (replacing("results/results.json", b'"status": "ok"', b'"status": 3'), "damaged"),
        (lambda members: members.update({"results/scores.parquet": members["results/rows.parquet"]}), "damaged"),
        (lambda members: members.pop("results/rows.parquet"), "damaged"),
        (lambda members: members.pop("project.json"), "not a Rarity Lab project"),
    ],
)
def test_a_damaged_or_newer_project_is_refused(change, words):
    with pytest.raises(rl.InputError, match=words):
        read_project(saved_with(change)).open()


@pytest.mark.parametrize("other", [b"PAR1 and no more", blobs().to_parquet()], ids=["no table", "another table"])
def test_damaged_columns_are_refused(other):
    archive = zipfile.ZipFile(io.BytesIO(project_bytes(project_on(blobs(), scores=["x0"]))))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as changed:
        changed.writestr("project.json", archive.read("project.json"))
        changed.writestr("data/columns-1.parquet", other)
    with pytest.raises(rl.InputError, match="damaged"):
        read_project(content)


def test_any_changed_or_missing_byte_gives_the_same_project_or_a_refusal():
    opened = project_on(blobs(), scores=["x0"])
    content = project_bytes(opened, all_columns=True)
    rng = np.random.default_rng(0)
    refused = 0
    for place in [*rng.integers(len(content), size=60), *range(len(content) - 140, len(content))]:
        for damaged in (content[:place], content[:place] + bytes([content[place] ^ 0x55]) + content[place + 1 :]):
            try:
                assert read_project(io.BytesIO(damaged)).open().project == opened.project
            except rl.InputError:
                refused += 1
    assert refused > 250


def test_an_oversized_project_is_refused_before_it_is_unpacked(monkeypatch):
    content = saved_with(lambda members: None)
    monkeypatch.setattr(project_file.limits, "MAX_BYTES", 1_000)
    monkeypatch.setattr(zipfile.ZipFile, "read", lambda *_: pytest.fail("it was unpacked"))
    with pytest.raises(rl.InputError, match="too large"):
        read_project(content)
