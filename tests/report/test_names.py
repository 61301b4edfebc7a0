"""Names in a right-to-left script, and names that are very long."""

import json

import docx
import pandas as pd
import pytest

import rarity_core as rl
from rarity_core.figures.theme import literal
from rarity_core.messages import InputError
from rarity_core.reading_order import in_reading_order

NAME = "טרופונין"
MARK = "\N{LEFT-TO-RIGHT MARK}"
FRAME = pd.DataFrame({"ill": [0, 0, 1, 0, 1, 1], "score": [-2, -1, -0.25, 0, 1, 2]})


def evaluated(name, frame=FRAME, **options):
    return rl.evaluate(frame.rename(columns={"score": name}), label="ill", scores=name, threshold=-0.25, **options)


@pytest.mark.parametrize(
    "marked",
    [
        f"{NAME}| ≥ -0.25",
        f"{NAME} 2| ≤ 7",
        f"{NAME}| = 1| (137 of 297)",
        f"{NAME}|: 0.85",
        f"{NAME} (ננוגרם) is best",
        "troponin ≥ -0.25 (137 of 297)",
    ],
)
def test_a_mark_stands_between_a_right_to_left_name_and_its_figures(marked):
    wanted = marked.replace("|", MARK)
    assert in_reading_order(marked.replace("|", "")) == wanted
    assert in_reading_order(wanted) == wanted


@pytest.mark.thorough
def test_the_word_file_has_the_mark_and_json_has_none(tmp_path):
    result = evaluated(NAME)
    assert MARK not in json.dumps(result.to_dict(), ensure_ascii=False)
    rl.save_report(result, tmp_path / "report.docx")
    text = " ".join(paragraph.text for paragraph in docx.Document(tmp_path / "report.docx").paragraphs)
    assert f"{NAME}{MARK} ≥" in text
    assert f"{NAME} ≥" not in text


def test_a_name_past_the_limit_is_refused_only_where_it_would_be_shown():
    long = "x" * 301
    with pytest.raises(InputError, match="has 301 characters, and the limit is 300"):
        evaluated(long)
    with pytest.raises(InputError, match="has 301 characters"):
        evaluated("score", FRAME.assign(ill=FRAME.ill.map({0: long, 1: "yes"})), positive="yes")
    assert evaluated(long[:300]).scores[0].counts["tp"] == 3
    assert evaluated(long, names={long: "short"}).scores[0].rule == "short ≥ -0.25"
    assert evaluated("score", FRAME.assign(**{long: 1})).scores[0].counts["tp"] == 3


def test_a_chart_shortens_any_other_very_long_text():
    shown = literal(f"start {'x' * 2000} end")
    assert len(shown) == 400
    assert shown.startswith("start") and shown.endswith("end")
