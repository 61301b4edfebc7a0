"""Reader studies and screens of markers need tables of their own. They too give one result in every way in."""

import shlex

import pytest

from tests.laws.comparing import assert_same
from tests.laws.ways_in import flags_of, in_python, of_command_line
from tests.markers.test_screen import study as markers
from tests.readers.test_reader_study import ROLES, as_stacked, as_wide
from tests.readers.test_reader_study import study as readings

_COLUMNS = {name: [f"reader{reader}_{name}" for reader in range(4)] for name in "ab"}
STUDIES = {
    "long": (lambda: readings(0.1), ROLES | {"scores": ["a", "b", "model"]}),
    "stacked": (lambda: as_stacked(readings(0.1)), ROLES | {"modality": "modality", "rating": "rating"}),
    "wide": (lambda: as_wide(readings(0.1)), {"label": "truth", "readings": _COLUMNS}),
    "picked": (lambda: markers(30, shift=1), {"label": "ill", "pick": 2, "skip": "m5"}),
    "screened": (lambda: markers(30, shift=1), {"label": "ill", "screen": True, "scores": "m1", "lower": "m1"}),
}


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name == "wide" else pytest.mark.thorough) for name in STUDIES]
)
def test_the_command_line_the_printed_command_and_a_reopened_project_agree_with_python(name, rarity):
    make, keywords = STUDIES[name]
    make().to_csv("study.csv", index=False)
    expected = in_python("report", "study.csv", keywords)
    assert {"readers", "screen"} & set(expected["sections"])

    flags = flags_of("report", keywords | {"save": "study.rarity"})
    assert_same(of_command_line(rarity, "report", "study.csv", *flags), expected)
    assert_same(of_command_line(rarity, *shlex.split(expected["commands"][0])[1:]), expected)
    assert_same(of_command_line(rarity, "evaluate", "study.rarity")["result"], expected["result"])
