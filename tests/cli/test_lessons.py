import json
import re

from rarity_core.lessons.course import PLAYER, solutions


def test_the_course_is_one_small_file(rarity, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert rarity("lessons")[:2] == (0, "Wrote course.html\n")
    [file] = tmp_path.iterdir()
    assert "Why accuracy misleads" in file.read_text("utf-8")
    assert file.stat().st_size < 10_000_000


def test_the_students_copy_holds_neither_the_solutions_nor_the_code_that_works_them_out(rarity, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rarity("lessons")
    assert "anyone who has the full course" in rarity("lessons", "--students")[1]
    full, students = ((tmp_path / name).read_text("utf-8") for name in ("course.html", "course-students.html"))
    code = [line for line in (PLAYER / "solutions.js").read_text("utf-8").splitlines() if "answer:" in line]
    assert len(code) > 10
    assert all(line in full and line not in students for line in code)

    def data_in(page):
        return str(
            [json.loads(text) for text in re.findall(r'<script type="application/json".*?>(.*?)</script>', page)]
        )

    data, students_data = data_in(full), data_in(students)
    assert all(str(lines) in data and str(lines) not in students_data for lines in solutions().values())


def test_a_path_that_cannot_be_written_is_refused(rarity, tmp_path):
    for path, cause in ((tmp_path, "it is a folder"), (tmp_path / "missing" / "course.html", "there is no folder")):
        status, _, error = rarity("lessons", "--out", path)
        assert status == 2
        assert cause in error
    assert not list(tmp_path.iterdir())
