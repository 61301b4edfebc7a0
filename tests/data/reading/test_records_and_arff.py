import json
import os
import random
from contextlib import suppress

import pytest

from rarity_core.data.reading import read_table
from rarity_core.messages import InputError

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
EXPECTED = {"label": ["it's, 5 %", "None", "None"], "risk score": [1.234, 0.30000000000000004, "gap"]}
RECORDS = [
    {"label": "it's, 5 %", "risk score": 1.234},
    {"risk score": 0.1 + 0.2, "label": "None"},
    {"label": "None", "risk score": "NA"},
]
LINES = "\n".join(map(json.dumps, RECORDS))
HEAD = "% A remark\n@RELATION r\n@attribute label {None, 'it\\'s, 5 %'}\n@attribute 'risk score' NUMERIC\n@data\n"
FORMS = {
    "JSON Lines": LINES,
    "JSON array": json.dumps(RECORDS, indent=2),
    "JSON among remarks": f"```json\n// exported\n{json.dumps(RECORDS)}\n```\n",
    "ARFF": HEAD + "'it\\'s, 5 %', 1.234 % it's a remark\n\n% another\nNone\t0.30000000000000004\nNone,?\n",
    "sparse ARFF": HEAD + '{0 "it\'s, 5 %", 1 1.234}\n{1 0.30000000000000004}\n{1 ?}',
    "KEEL": "@relation r\r\n@attribute label{None,x}\r\n@attribute risk score real[0.0,2.0]\r\n@inputs risk score\r\n"
    '@outputs label\r\n@data\r\n"it\'s, 5 %", 1.234\r\nNone, 0.30000000000000004\r\nNone, <null>\r\n',
}


def cells_of(text, encoding="utf-8"):
    return read_table(text.encode(encoding), "data").frame.astype(object).fillna("gap").to_dict("list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_form(form, encoding):
    assert cells_of(FORMS[form], encoding) == EXPECTED


def test_records_that_differ_and_nest():
    text = '{"id": 12345678901234567891, "a": {"b": true}, "v": null}\n\n{"late": -Infinity, "v": [1, 2]}\n'
    table = read_table(text.encode(), "data")
    assert table.frame.astype(object).fillna("gap").to_dict("index") == {
        1: {"id": "12345678901234567891", "a.b": "True", "late": "gap"},
        3: {"id": "gap", "a.b": "gap", "late": float("-inf")},
    }
    assert [note.code for note in table.notes] == ["nested_columns"]


@pytest.mark.parametrize("heading", ["[18F]FDG", "{x}", "PAR1", "BMI", "% fat", "@data"])
def test_heading_is_not_taken_for_a_signature(heading):
    assert cells_of(f"{heading},y\n0.5,1\n") == {heading: [0.5], "y": [1]}


REFUSALS = {
    "cut record": (LINES[:-4], "line 3 is not valid JSON"),
    "cut array": (json.dumps(RECORDS)[:-1], "never closed"),
    "columns in one object": ('{"y": {"0": 1}, "x": {"0": 2}}', "single object"),
    "arrays for rows": ("[[1, 2], [3, 4]]", "in place of a record"),
    "repeated key": (LINES + '\n{"a": 1, "a": 2}', 'Row 4 has the name "a" twice'),
    "deep": ('{"a":' * 100_000, "too deeply"),
    "no data line": (HEAD.replace("@data", ""), "no line @data"),
    "no rows": (HEAD, "no rows"),
    "relational": ("@relation r\n@attribute bag relational\n", "Line 2 is not a numeric"),
    "short row": (HEAD + "None,1\nNone\n", "Row 7 has 1 value"),
    "open quote": (HEAD + "'None,1\n", "Row 6 has an open quotation mark"),
    "sparse index": (HEAD + "{2 1}\n", "faulty index"),
    "weight": (HEAD + "None,1,{5}\n", "weight"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusal_names_its_cause(case):
    text, cause = REFUSALS[case]
    with pytest.raises(InputError, match=cause):
        cells_of(text)


def test_random_tables_come_back_exactly():
    rng = random.Random(0)
    for _ in range(ROUNDS // 5):
        words = ["w" + "".join(rng.choices("ab ,'\"\\%{}[]\n", k=5)) + "w" for _ in range(rng.randint(2, 30))]
        scores = [rng.gauss(0, 1) * 10.0 ** rng.randint(-30, 30) for _ in words]
        records = [{"label": word, "risk score": score} for word, score in zip(words, scores, strict=True)]
        arff = HEAD + "".join(
            rng.choice(["{!r},{}\n", "{!r} , {} %'\r\n", "{{0 {!r}, 1 {}}}\n"]).format(*each.values())
            for each in records
        )
        for text in (arff, json.dumps(records, indent=rng.choice([None, 1])), "\n".join(map(json.dumps, records))):
            assert cells_of(text) == {"label": words, "risk score": scores}, text


@pytest.mark.thorough
@pytest.mark.parametrize("form", FORMS)
def test_mutated_file_is_read_or_refused(form):
    rng = random.Random(form)
    pieces = [*"{}[],:'\"\\% \t\r\n\0é", "", "", "@data\n", "@attribute ", "null", "1e999", "\\ud800", "9" * 30]
    for _ in range(ROUNDS):
        text = FORMS[form]
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 0, 1, 8]) :]
        with suppress(InputError):
            assert all(cells_of(text).values()), text
