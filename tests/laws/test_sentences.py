"""Every n in a sentence or a caption is the n of the figure beside it."""

import re

import pytest

from tests.laws.comparing import applies, leaves, without
from tests.laws.study import is_hidden, meets_filter

_WHOLE = r"(?<![\d.,])\d+(?:,\d{3})*"
_NO_COUNT = "(?<!fewer than )(?<!at most )(?<!true positives in )"  # a limit, or the unit of net benefit
_SIZE = re.compile(rf"{_NO_COUNT}({_WHOLE})(?= of \d| (?:\w+ )?(?:rows?|cases?|positives?|negatives?|alerts?)\b)")
_ABOUT_OTHER_ROWS = ("sample_size", "guarantee", "money")  # those that a study would need, or the best threshold flags


def _numbers(texts):
    return {int(text.replace(",", "")) for text in texts}


def _sizes(result):
    """The cells and the margins of each score's table, and the rows of each pair of scores."""
    sizes = {value for path, value in leaves(result).items() if re.search("/(rows|rows_dropped|only_.)$", path)}
    for score in result["scores"]:
        tp, fp, fn, tn = score["counts"].values()
        rows = (score["positives"], score["negatives"], score["positives"] + score["negatives"])
        sizes |= {*rows, tp, fp, fn, tn, tp + fn, fp + tn, tp + fp, fn + tn, tp + fp + fn + tn}
        if followed := score.get("follow_up"):
            sizes.add(followed["cases"] + followed["controls"] + followed["censored"])
    return set(map(round, sizes))


@applies(lambda command, names: command == "report")
def test_a_section_counts_the_rows_of_its_own_tables_or_of_its_result(study, outcome):
    result = outcome["result"]
    strays = []
    for key, section in outcome["sections"].items():
        if key in _ABOUT_OTHER_ROWS:
            continue
        known = _sizes(result["test"] if key == "test" else without(result, "test"))
        known |= _numbers(re.findall(_WHOLE, " ".join(leaves(section["tables"]).values())))
        if diagram := section.get("test_diagram"):
            known |= _sizes(result["test"]) | _numbers(re.findall(_WHOLE, " ".join(leaves(diagram).values())))
        for sentence in f"{section['answer']} {section['caption']}".split(". "):
            if _numbers(_SIZE.findall(sentence)) - known:
                strays.append((key, sentence))
    assert not strays, "\n".join(map(str, strays))


@pytest.mark.thorough
@applies(lambda command, names: command == "compare")
def test_a_comparison_counts_the_rows_that_it_was_given(study, outcome):
    table = study.table
    is_used = table.outcome.notna()
    if "visible_rows" in study.names:
        is_used &= ~is_hidden(table)
    if "where" in study.names:
        is_used &= meets_filter(table)
    if "test_where" in study.names:
        is_used &= table.site != "south"
    assert f" on {is_used.sum()} rows" in outcome["methods"][0]


@applies(lambda command, names: command == "report" and "join" in names)
def test_the_methods_say_what_a_row_without_a_match_had(study, outcome):
    had = '"8" in wbc' if "unmatched" in study.names else "missing values"
    assert f"a row without a match had {had}" in outcome["methods"][0]
