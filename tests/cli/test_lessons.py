def test_the_course_is_one_small_file(rarity, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert rarity("lessons")[:2] == (0, "Wrote course.html\n")
    [file] = tmp_path.iterdir()
    assert "Why accuracy misleads" in file.read_text("utf-8")
    assert file.stat().st_size < 10_000_000


def test_a_path_that_cannot_be_written_is_refused(rarity, tmp_path):
    for path, cause in ((tmp_path, "it is a folder"), (tmp_path / "missing" / "course.html", "there is no folder")):
        status, _, error = rarity("lessons", "--out", path)
        assert status == 2
        assert cause in error
    assert not list(tmp_path.iterdir())
