"""Pasted cells give what Python gives for the same rows, or a refusal that names the cause."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.data.doubts.checks import CHECKS
from rarity_core.lessons.own import own_score
from rarity_core.lessons.pasting.settings import MOST_ROWS, settings
from rarity_core.live import bundle
from rarity_core.live.of_result import report_panel
from tests.data.doubts.files import OF_SCORES, scored, with_cells

LABELS = [("1", "0"), ("Yes", "No"), ("malignant", "benign"), ("fraud", "genuine"), ("TRUE", "FALSE"), ("2", "1")]
SHAPES = [
    lambda z: z.round(2),
    lambda z: (z + 4).round().clip(1, 7),  # ratings, with many ties
    lambda z: np.exp(2 * z).round(4),
    lambda z: 1 / (1 + np.exp(-4 * z)),
]


@pytest.fixture(scope="module")
def pasted(browser):
    page = browser.new_page()
    page.add_script_tag(content=f"window.settings = {json.dumps(settings())};")
    page.add_script_tag(content=bundle.script("pasting_probe.js", Path(__file__).parent))

    def read(text, **chosen):
        return json.loads(page.evaluate("(given) => JSON.stringify(pasted(...given))", [text, chosen]))

    yield read
    page.close()


def cells(frame, **how):
    return frame.to_csv(**{"sep": "\t", "index": False, "lineterminator": "\r\n"} | how)


def leaves(value, path=""):
    if isinstance(value, dict | list | tuple) and value:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {name: leaf for key, each in items for name, leaf in leaves(each, f"{path}/{key}").items()}
    return {path: value}


def differences(ours, theirs, slack):
    pairs = {path: (ours.get(path, "absent"), theirs.get(path, "absent")) for path in ours | theirs}
    return {
        path: (a, b)
        for path, (a, b) in pairs.items()
        if a != b and not (type(a) in (int, float) and type(b) in (int, float) and abs(a - b) < slack)
    }


def assert_is_pythons(found, result):
    """The whole payload, so that a key which Python comes to fill from the data cannot keep the empty panel's value."""
    wanted = json.loads(json.dumps(report_panel(result)))
    for key, bounds in wanted["point"]["bounds"].items():
        if bounds:
            assert np.allclose(np.array(found["bounds"][key], float), np.array(bounds, float), rtol=1e-7), key
    panels = (found["panel"], wanted)
    for panel in panels:
        panel |= {"point": panel["point"]["row"], "expected": None, "notes": None}
        panel["scores"][0] |= {"notes": None, "shortened": None}
    assert found["panel"].pop("metrics") == wanted.pop("metrics")
    drawn = [leaves([panel["scores"][0].pop(key) for key in ("at", "axis", "bars")]) for panel in panels]
    assert not differences(*map(leaves, panels), 1e-9)
    assert not differences(*drawn, 1e-5)


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(6, 48))]
)
def test_random_tables_give_pythons_panel(pasted, seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.choice([14, 60, 250]))
    positive, negative = LABELS[seed % len(LABELS)]
    is_ill = rng.permutation(np.arange(rows) < max(5, rows * rng.uniform(0.05, 0.6)))
    lower = bool(rng.integers(2))
    values = SHAPES[rng.integers(len(SHAPES))](rng.normal(size=rows) + is_ill * rng.uniform(0, 3) * (-1) ** lower)
    frame = pd.DataFrame({"remark": 'a "b";\nc', "y": np.where(is_ill, positive, negative), "s": values})
    frame.loc[rng.choice(rows, 1 + rows // 30), "y"] = None
    frame.loc[rng.choice(rows, 1 + rows // 30), "s"] = None
    separator, mark = [("\t", ","), ("\t", "."), (";", ","), (",", ".")][seed % 4]
    text = cells(frame, sep=separator, decimal=mark, na_rep=rng.choice(["", "NA", "#N/A"]))

    found = pasted(text, positive=positive, lower=lower)
    result = rl.evaluate(frame, label="y", scores="s", positive=positive, lower=["s"] * lower)

    assert found["gaps"].startswith(f"{rows - len(frame.dropna())} row")
    own = own_score(result.analysis.rankings[0])
    assert found["lesson"]["usual"] == own["usual"]
    assert set(zip(own["tp"], own["fp"], strict=True)) <= set(zip(*map(found["lesson"].get, ("tp", "fp")), strict=True))
    assert_is_pythons(found, result)


SMALL = "y\ts\nyes\t{}\nno\t{}\nyes\t{}\nno\t{}\nno\t{}\n"
READ_ALIKE = {
    "limits": SMALL.format(">1000", "<0.01", "3.5", "0.02", "<0.01"),
    "per cents": SMALL.format("57,1%", "0", "29%", "35%", "7%"),
    "thousands": SMALL.format("1,234.5", "310", "2,450", "1 100.25", "−7e-1"),
    "spellings": "y\ts\nYes\t9.5\nY\t6\n1\t4\nyes \t7\nNo\t5\nFALSE\t2\nNo\t6\n",
    "no spread": SMALL.format(4, 1, 3, 2, 2),
    "one value": SMALL.format(4, 4, 4, 4, 4),
}


@pytest.mark.parametrize("text", READ_ALIKE.values(), ids=READ_ALIKE)
def test_cells_are_read_as_from_a_file(pasted, tmp_path, text):
    file = tmp_path / "cells.tsv"
    file.write_text(text, "utf-8")
    assert_is_pythons(pasted(text), rl.evaluate(file, label="y", scores="s"))


def test_quotes_blank_rows_and_headings(pasted):
    text = '\ufeff\t"Marker\r\n(ng/mL)"\tnote\r\n1\t0,5\t"say ""no"""\r\n\t\t\r\n0\t2\t5" disk\r\n1\t3\r\n'
    wanted = {"Column 1": ["1", "0", "1"], "Marker (ng/mL)": ["0,5", "2", "3"], "note": ['say "no"', '5" disk', ""]}
    assert pasted(text)["columns"] == wanted
    for first in ("yes\t0.5", "yes\t", "\t0.5", "pending\t0.5", "yes\tUndetermined"):
        assert list(pasted(f"{first}\nno\t1\nyes\t2\nno\t3")["columns"]) == ["Column 1", "Column 2"], first


def test_the_proposed_columns(pasted):
    frame = scored().rename(columns={"y": "sepsis", "s": "crp"})
    frame = pd.DataFrame({"id": range(120), "sex": ["m", "f"] * 60, "age": np.arange(120) % 50 + 20, **frame})
    panel = pasted(cells(frame))["panel"]
    assert (panel["label"], panel["positive"], panel["scores"][0]["name"]) == ("sepsis", "1", "crp")


CAUSES = {
    "unsure_label": "more than two classes",
    "suspected_missing_code": "stands for a missing value",
    "word_among_numbers": "in row 2, which",
    "undeclared_weights": "sampling weights",
    "undeclared_counts": "table of counts",
    "partly_labelled": "bias",
    "repeated_ids": "not independent",
    "training_rows": "training rows",
    "repeated_runs": "listed once for each",
    "reader_study": "several readers",
    "stacked_predictions": "listed once for each",
    "follow_up_time": "follow-up time",
}
# The page always shows the positive class, and has neither risks, amounts nor features.
NEVER_ASKED = {"positive_class", "risk_scale", "empty_amount", "suspected_leak", "synthetic_rows", "copied_rows"}
IN_THE_NEXT_TEST = {"decimal_mark", "overlapping_limits", "confidence_score"}


def test_whatever_python_asks_about_is_refused(pasted):
    assert set(CHECKS) == {*CAUSES, *NEVER_ASKED, *IN_THE_NEXT_TEST}
    for name, (code, table, _) in OF_SCORES.items():
        if code not in NEVER_ASKED:
            assert CAUSES[code] in pasted(cells(table()), label="y", score="s").get("refusal", ""), name


def confidence():
    frame = scored()
    sureness = (0.5 + (frame.s - 11).abs() / 20).round(4)
    return pd.DataFrame({"y": frame.y, "prediction_label": (frame.s > 11) * 1, "prediction_score": sureness})


REFUSED = {
    "thousands": [SMALL.format("1,234", 310, 95, "2,450", 7), SMALL.format("1.234", "0,5", 95, 12, 7)],
    "mixes decimal": [SMALL.format("1.5", "0,5", 95, 12, 7)],
    "a limit whose place": [SMALL.format("<5", 3, 9, 12, 7), SMALL.format("≥12", 3, 9, 12, 7)],
    "percent sign": [SMALL.format("5%", 3, 9, 12, 7)],
    "not a number": [SMALL.format(*each) for each in (("01.Mai", 3, 9, 12, 7), ["high", "low"] * 3, ["4 mg"] * 5)],
    "too large": [SMALL.format("Inf", 3, 9, 12, 7), SMALL.format("1e999", 3, 9, 12, 7)],
    "holds 0 in": [cells(with_cells(scored().assign(s=lambda frame: frame.s + 130), "s", 0))],
    "confidence": [cells(confidence())],
    "“patient_id” repeats": [cells(scored().assign(patient_id=np.arange(120) // 40))],
    "“Column 3” repeats": [cells(scored().assign(x=[f"P{row // 2:03}" for row in range(120)]), header=False)],
    "table of counts": [
        "y\ts\tn\n1\t1\t90\n1\t0\t10\n0\t1\t20\n0\t0\t80",
        "disease\ttest\tcount\nyes\tpos\t90\nyes\tneg\t10\nno\tpos\t20\nno\tneg\t80",
        "\till\twell\npositive\t90\t20\nnegative\t10\t80",
        "rating\tcases\tcontrols\n1\t3\t33\n2\t2\t6\n3\t2\t6\n4\t11\t11\n5\t33\t2",
    ],
    "summary": ["name\ty\ts\na\t1\t3\nb\t0\t1\nc\t1\t2\nd\t0\t2\nTotal\t1\t8", SMALL.format(*range(5)) + "Mean\t2"],
    "repeats the headings": [SMALL.format(*range(5)) * 2],
    "only one class": ["y\ts\nx\t1\n\t2\nx\t3"],
    "class or a missing value": ["y\ts\n1\t1\n-\t2\n1\t3\n-\t1"],
    "too many": ["1\t2\n" * (MOST_ROWS + 1)],
    "one column": ["0.5\n0.7"],
    "decimal comma": ["0,53\n1,25\n0,7\n1,1"],
    "3 cells": ["y,s\n1,0,53\n0,0,2"],
    "quotation mark": ['y\ts\tnote\n1\t5\t"\n0\t4\t"\n1\t3\t\n0\t2\t\n0\t1\t'],
}


def test_what_is_not_certain_is_refused_with_its_cause(pasted):
    for cause, texts in REFUSED.items():
        for text in texts:
            assert cause in pasted(text).get("refusal", ""), text[:100]


def test_a_clean_table_is_not_stopped(pasted):
    rng = np.random.default_rng(0)
    frame = scored()
    beside = {
        "patient_id": [f"P{row:03}" for row in range(120)],
        "site_id": rng.integers(1, 5, 120),
        "weight": rng.integers(50, 110, 120),
        "N": rng.integers(0, 4, 120),
        "fold": np.arange(120) % 5,
        "count": rng.integers(100, 400, 120),
    }
    ends_at_999 = frame.assign(s=(frame.s * 70).round().clip(upper=999))
    labelled_at_random = frame.assign(y=frame.y.where(rng.random(120) > 0.3))
    for table in (frame.assign(**beside), frame.assign(N=beside["N"]), ends_at_999, labelled_at_random):
        assert "refusal" not in pasted(cells(table), label="y", score="s")
