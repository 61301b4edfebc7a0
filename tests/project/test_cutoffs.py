"""A cut-off or a pin keeps its word, and remembers which rows it saw."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.data.conditions import Condition
from rarity_core.data.orders import proposed_order
from rarity_core.data.reading import from_frame
from rarity_core.data.scores import Roles
from rarity_core.evaluation.constraint import Constraint
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.thresholds.guarantee import Guarantee
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.live.payload import payload
from rarity_core.live.view import view_of, with_request, with_view
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import Project, Source
from rarity_core.project.open_project import OpenProject
from rarity_core.project.other_data.next_file import on_other_data
from rarity_core.project.saved_cutoffs import Direction, Pin, ScoreCutoff
from rarity_core.project.storage.file import project_bytes, read_project
from rarity_core.project.storage.format_1 import with_recorded_marks
from rarity_core.report.prose import cases
from rarity_core.report.sections import main, validation

GRADES = ("neg", "trace", "1+", "2+", "3+")


def file_of(frame):
    return DataFile(frame.to_csv(index=False).encode())


def opened_on(frame, order=()):
    file = file_of(frame)
    source = Source("study.csv", file.digest, rl.ReadOptions(order={"s": order} if order else ()))
    return OpenProject(Project(source, Roles("y", ("s",))), [file])


def dipsticks(grades=GRADES):
    rng = np.random.default_rng(0)
    places = rng.integers(len(grades), size=200)
    return pd.DataFrame({"y": (rng.random(200) < (places + 1) / 7).astype(int), "s": np.array(grades)[places]})


def type_and_pin(opened, word):
    request = {"score": 0, "threshold": opened.table().number_for("s", word), "pin": True}
    opened.set("decision", with_request(opened.project.decision, opened.analysis(), request))


def shown_words(opened):
    """The cut-off, and the pins."""
    scale = opened.ranking().scores.scale
    view = view_of(opened.analysis(), opened.project.decision)
    return scale.text(view["thresholds"][0]), [scale.text(threshold) for _, threshold in view["pins"]]


def reopened(opened):
    return read_project(io.BytesIO(project_bytes(opened))).open()


@pytest.mark.parametrize(
    "change",
    [
        {"missing": ("trace",)},
        {"missing": ("trace",), "order": {"s": ("neg", "1+", "2+", "3+")}},
        {"order": {"s": ("none", "neg", "trace", "1+", "2+", "3+")}},
        {"order": {"s": GRADES[::-1]}},
    ],
)
def test_a_cutoff_and_a_pin_keep_their_word(change):
    opened = opened_on(dipsticks(), GRADES)
    type_and_pin(opened, "2+")
    opened = reopened(opened)
    opened.set("source.reading", replace(opened.project.source.reading, **change))
    assert shown_words(opened) == ("2+", ["2+"])
    assert opened.evaluation().scores[0].rule == "s ≥ 2+"


def test_they_keep_it_on_other_data_and_under_a_flag(tmp_path):
    fewer = ("neg", "1+", "2+", "3+")
    opened = opened_on(dipsticks(fewer), fewer)
    type_and_pin(opened, "2+")
    (tmp_path / "first.rarity").write_bytes(project_bytes(opened))
    later = dipsticks()
    result = rl.evaluate(tmp_path / "first.rarity", with_data=later, reading=rl.ReadOptions(order={"s": GRADES}))
    assert result.scores[0].counts["tp"] == later.y[later.s.isin(["2+", "3+"])].sum()


def test_a_number_stays_that_number_when_the_column_gains_or_loses_an_order():
    numbers = ("0", "10", "20", "30")
    opened = opened_on(dipsticks(numbers))
    type_and_pin(opened, "20")
    opened.set("source.reading.order", {"s": numbers})
    assert shown_words(opened) == ("20", ["20"])
    type_and_pin(opened, "10")
    opened.set("source.reading.order", ())
    assert shown_words(opened) == ("10", ["20", "10"])


def test_a_cutoff_whose_word_is_gone_is_announced_or_refused():
    opened = opened_on(dipsticks(), GRADES)
    type_and_pin(opened, "trace")
    opened.set("source.reading.missing", ("trace",))
    decision, analysis = opened.project.decision, opened.analysis()
    assert (opened.point().origin, shown_words(opened)[1]) == ("rule", [])
    cutoff, pin = payload(analysis, decision)["lost"]
    assert 'at "trace", which is no longer' in cutoff and "removes 1 pin" in pin
    with pytest.raises(rl.InputError, match='"trace"'):
        decision.require_ratings(analysis.rankings)
    assert payload(analysis, with_view(decision, analysis, view_of(analysis, decision)))["lost"] == []
    opened.set("source.reading.missing", ())
    assert shown_words(opened) == ("trace", ["trace"])


def as_in_format_1(opened, threshold):
    on = Direction("s")
    decision = replace(
        opened.project.decision, cutoffs=(ScoreCutoff(on, Cutoff(threshold)),), pins=(Pin(on, threshold),)
    )
    opened.project = with_recorded_marks(replace(opened.project, decision=decision), list(opened.files.values()))


def test_the_ranks_of_format_1_become_their_words():
    opened = opened_on(dipsticks(), GRADES)
    as_in_format_1(opened, 4.0)
    opened.set("source.reading.missing", ("trace",))
    assert shown_words(opened) == ("2+", ["2+"])


def test_a_value_in_the_order_can_be_declared_missing():
    frame = dipsticks(("none", "999", "mild", "severe"))
    reading = rl.ReadOptions(order={"s": ("none", "999", "mild", "severe")}, missing=["999"])
    score = rl.evaluate(frame, label="y", scores="s", reading=reading, threshold="mild").scores[0]
    assert (score.rows_dropped, score.counts["fn"]) == ((frame.s == "999").sum(), frame.y[frame.s == "none"].sum())
    assert list(score.scale.words.values()) == ["none", "mild", "severe"]


@pytest.mark.parametrize(
    ("order", "left_out"),
    [
        (("none", "mild", "moderate", "severe"), ("999",)),
        (("none", "mild", "severe"), ("9", "-1")),
        (("neg", "trace", "1+", "2+", "3+"), ("99", "88")),
        (("negative", "30", "100", "300"), ()),
        (("neg", "6", "7", "8", "9", "10"), ()),
    ],
)
def test_a_missing_code_is_not_proposed_as_a_grade(order, left_out):
    assert proposed_order(from_frame(pd.DataFrame({"s": [*left_out, *order[::-1]]})), "s") == order


# The rows that were seen


def centres():
    rng = np.random.default_rng(1)
    y = (rng.random(600) < 0.4).astype(int)
    return pd.DataFrame({"y": y, "s": rng.normal(y).round(2), "centre": np.resize(["Leeds", "York", "Hull"], 600)})


def act(opened, step):
    kind, _, value = step.partition(" ")
    decision = opened.project.decision
    if kind in ("where", "test_where"):
        opened.set(f"rows.{kind}", tuple(map(Condition.parse, value.split())))
    elif kind in ("direct", "prespecified"):
        opened.set_cutoff(Cutoff(float(value), kind))
    elif kind == "pin":
        type_and_pin(opened, value)
    elif kind == "guarantee":
        opened.set_cutoff(Cutoff(-1.0, "guarantee", Guarantee(float(value))))
    elif kind == "unmet":
        limits = (Constraint("sensitivity", True, 1), Constraint("specificity", True, 1))
        opened.set("decision", decision.with_rule(opened.analysis(), Criterion("f1", limits), decision.assumptions))
    else:
        opened.set_cutoff(None)


YORK = "test_where centre=York"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["direct 0.5", YORK], "all"),
        ([YORK, "direct 0.5"], None),
        (["direct 0.5", YORK, "direct 0.6"], "all"),
        (["direct 0.5", YORK, "rule"], None),
        (["pin 0.5", "rule", YORK, "direct 0.5"], "all"),
        (["prespecified 0.5", YORK], None),
        ([YORK, "direct 0.5", "test_where centre=Hull"], "all"),
        ([YORK, "direct 0.5", "test_where centre=York,Hull"], "some"),
        ([YORK, "direct 0.5", "test_where", YORK], None),
        ([YORK, "direct 0.5", "test_where", "direct 0.6", YORK], "all"),
        (["where centre=Leeds", "direct 0.5", "where", YORK], None),
        (["where centre!=Hull", "direct 0.5", "where", YORK], "all"),
        (["guarantee 0.9", YORK], None),
        (["guarantee 0.985", YORK], "all"),  # which the other rows are too few for
        (["unmet", YORK], "all"),
    ],
)
def test_every_text_says_whether_the_test_rows_were_seen(steps, expected):
    opened = opened_on(centres())
    for step in steps:
        act(opened, step)
    result = reopened(opened).reported_evaluation()
    assert result.seen_by.get("s") == expected
    texts = (validation.test_answer(result).text, cases.cases_text(result) + cases.test_text(result))
    for text in (*texts, validation.tested_line(result), str(result.to_dict()["test"]["notes"])):
        assert ("test rows had been seen" in text) == bool(expected)
    assert all(("took no part" in text) != bool(expected) for text in texts)
    if expected:
        assert "trust" not in main.accuracy_section(result, "roc").answer.text + repr(result)


def test_what_was_not_recorded_is_not_claimed():
    opened = opened_on(centres())
    act(opened, YORK)
    as_in_format_1(opened, 0.5)
    assert "does not record" in validation.test_answer(opened.reported_evaluation()).detail

    opened = opened_on(centres())
    act(opened, "direct 0.5")
    moved = on_other_data(opened.project, [], "april.csv", file_of(centres().head(300)), False, choose_again=True)
    act(moved, YORK)
    assert moved.reported_evaluation().seen_by == {"s": "unknown"}


def test_a_factor_with_too_many_levels_is_not_taken_for_numbers():
    frame = centres().assign(ward=[f"ward {row % 100}" for row in range(600)])
    with pytest.raises(rl.InputError, match="100 categories"):
        rl.evaluate(frame, label="y", combine="m = s + ward")


def test_a_saved_cutoff_under_later_keywords(tmp_path):
    path = tmp_path / "saved.rarity"
    centres().to_csv(tmp_path / "study.csv", index=False)
    rl.evaluate(tmp_path / "study.csv", label="y", scores="s", threshold=0.5, save=path, all_columns=True)
    result = rl.evaluate(path, test_where="centre=York")
    assert result.seen_by == {"s": "all"}
    assert "--test-seen" in rl.html_report(result)

    reading = rl.ReadOptions(order={"s": GRADES})
    rl.evaluate(dipsticks(), label="y", scores="s", reading=reading, threshold="trace", save=path)
    with pytest.raises(rl.InputError, match="no longer one of its values"):
        rl.evaluate(path, reading=rl.ReadOptions(missing="trace"))


def test_a_model_s_threshold_keeps_its_row_if_the_fit_differs_in_its_last_bits():
    """As when the project was saved by another version, or on another machine."""
    study = {"label": "disease", "positive": "present", "combine": "m = age + max_heart_rate + random_forest"}
    data = rl.load_sample("heart_scored")
    sweep = rl.evaluate(data, **study).analysis.rankings[0].sweep
    value = sweep.threshold(100)
    for threshold, row in ((value + 2e-16, 100), (value - 2e-16, 100), (value + 1e-9, 99)):
        counts = rl.evaluate(data, **study, threshold=threshold).to_dict()["scores"][0]["counts"]
        assert (counts["tp"], counts["fp"]) == (sweep.tp[row], sweep.fp[row])
