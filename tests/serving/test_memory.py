"""The memory budget: a container's limit, from made-up files of control groups, and the work that is refused."""

import math
from types import SimpleNamespace

import pytest

from rarity_core import container
from rarity_core.data import limits
from rarity_core.data.terms import Combination, Term
from rarity_core.parallel.pool import InProcess, Workers
from rarity_core.project.description import ComparisonSettings
from rarity_core.project.tables.shaping import joined_part
from rarity_core.serving.budget import Budget
from tests.helpers import blobs, csv_file, project_on

GB = 10**9
VERSION_2 = {
    "proc/self/cgroup": "0::/pod/app\n",
    "sys/fs/cgroup/pod/memory.max": f"{2 * GB}\n",
    "sys/fs/cgroup/pod/memory.stat": f"anon {GB // 2}\nfile {GB}\nshmem {GB // 4}\n",
    "sys/fs/cgroup/pod/app/memory.max": "max\n",
}
# In a container of version 1, the group is named as on the host, but is mounted at the top.
VERSION_1 = {
    "proc/self/cgroup": "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n0::/\n",
    "sys/fs/cgroup/memory/memory.limit_in_bytes": f"{GB}\n",
    "sys/fs/cgroup/memory/memory.stat": f"rss 1\ntotal_cache {GB // 2}\ntotal_rss {GB // 4}\n",
}
UNLIMITED = VERSION_1 | {"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n"}


@pytest.mark.parametrize(
    ("files", "limit", "left"),
    [
        (VERSION_2, 2 * GB, 1.25 * GB),
        (VERSION_1, GB, 0.75 * GB),
        (UNLIMITED, math.inf, math.inf),
        ({}, math.inf, math.inf),
    ],
)
def test_the_budget_ends_where_the_container_does(tmp_path, monkeypatch, files, limit, left):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(container, "ROOT", tmp_path)
    visitors = SimpleNamespace(bytes_in_use=lambda: GB, bytes_for_fits=lambda: 0)
    assert container.memory_limit() == limit
    assert Budget(lambda: 8 * GB, visitors).free() == min(left, 7 * GB)


def combine(opened):
    opened.set("combined", (Combination("both", (Term("x0"), Term("x1"))),))
    opened.set("columns.scores", ("both",))
    opened.prepared()


def join(opened):
    other = csv_file(blobs(100, 900).assign(id=range(1_000)).set_axis(["a", "b", "c", "d", "id"], axis=1))
    opened.join("other.csv", other, "id")
    with pytest.MonkeyPatch.context() as patch:  # the other file has been read already
        patch.setattr(limits, "free_memory", lambda: math.inf)
        joined_part(other, opened.project.source.join, opened.project.source.reading)
    opened.file_table()


@pytest.mark.parametrize(
    ("work", "name"),
    [
        (lambda opened: opened.analysis(), "Sorting the scores"),
        (lambda opened: opened.dataset(), "Preparing the features"),
        (combine, "Combining these columns"),
        (join, "Joining the files"),
    ],
)
def test_work_is_refused_while_the_server_is_full_and_done_later(monkeypatch, work, name):
    opened = project_on(blobs(100, 900).assign(id=range(1_000)), scores=["x0", "x1"])
    opened.file_table()
    monkeypatch.setattr(limits, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(limits, "free_memory", lambda: 50_000)
    with pytest.raises(limits.NoMemoryError, match=f"{name} needs about"):
        work(opened)
    monkeypatch.setattr(limits, "free_memory", lambda: GB)
    work(opened)


def test_a_comparison_needs_room_in_each_process_and_its_refusal_keeps_the_results(monkeypatch):
    opened = project_on(blobs(100, 900))
    opened.set("comparison", ComparisonSettings(methods=("class_weight",), repeats=1))
    monkeypatch.setattr(limits, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(limits, "free_memory", lambda: 500_000)  # a process takes 3,000 cells of 48 bytes
    comparisons = opened.comparisons
    comparisons.start(opened.project, InProcess(2))
    for start in (comparisons.start, comparisons.start_search, comparisons.start_rate_study):
        with pytest.raises(limits.NoMemoryError, match="Fitting the models"):
            start(opened.project, InProcess(4))
    assert comparisons.answer(opened.project)


def test_a_small_container_gets_one_process(monkeypatch):
    monkeypatch.setattr("rarity_core.parallel.pool.cpu_count", lambda: 8)
    monkeypatch.setattr(container, "memory_limit", lambda: GB / 2)
    assert (Workers().count, Workers(3).count) == (1, 3)
