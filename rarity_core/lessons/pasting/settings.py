"""What the page for pasted cells takes from Python, so that neither a spelling nor a metric is written twice."""

import re
from functools import cache
from typing import Any

import pandas as pd

from rarity_core.data import columns, hints, labels
from rarity_core.data.design import counts, runs
from rarity_core.data.doubts import confidence, follow_up, missing_codes, repeats, weights
from rarity_core.data.doubts.spellings import MAY_BE_A_RESULT
from rarity_core.data.readers import hints as reader_hints
from rarity_core.data.reading import extra_rows, from_frame
from rarity_core.data.reading.spellings import MISSING_NUMBER, MISSING_TEXT, NUMBER
from rarity_core.data.scores import Roles
from rarity_core.evaluation import job
from rarity_core.evaluation.analysis import analyse
from rarity_core.live.payload import payload
from rarity_core.project.decision import Decision

MOST_ROWS = 50_000
MOST_CHARACTERS = 4_000_000  # a browser keeps five million for a tab

# The browser reads these too, and ignores case in all of them.
_PATTERNS: dict[str, str | re.Pattern[str]] = {
    "point_number": NUMBER["."].replace("(?i:", "(?:"),
    "comma_number": NUMBER[","].replace("(?i:", "(?:"),
    "summary": extra_rows.SUMMARY,
    "statistic": extra_rows.STATISTIC,
    "id": columns.ID,
    "date": columns.DATE,
    "names_a_person": repeats.NAMES_A_PERSON,
    "person_alone": repeats.PERSON_ALONE,
    "unit_alone": repeats.UNIT_ALONE,
    "may_name_a_case": repeats.MAY_NAME_A_CASE,
    "not_a_case": repeats.NOT_A_CASE,
    "code": repeats.CODE,
    "row_of_a_repeat": repeats.ROW_OF_A_REPEAT,
    "model": repeats.MODEL,
    "split": repeats.SPLIT,
    "split_flag": repeats.SPLIT_FLAG,
    "training": repeats.TRAINING,
    "testing": repeats.TESTING,
    "repeat": runs.REPEAT,
    "reader": reader_hints.READER,
    "case": reader_hints.CASE,
    "confidence": confidence.CONFIDENCE_NAME,
    "predicted": f"{confidence.PREDICTED_NAME.pattern}|{confidence.MAY_BE_PREDICTED.pattern}",
    "count": counts.COUNT,
    "share": counts.SHARE,
    "weight": hints.WEIGHT,
    "plain_weight": hints.PLAIN_WEIGHT,
    "may_flag": weights.MAY_FLAG,
    "follow_up": follow_up.PLAINLY,
    "time_filler": follow_up.FILLER,
    "ending": follow_up.ENDING,
    "event": follow_up.IS_EVENT,
    "may_be_event": follow_up.MAY_BE_EVENT,
    "start_date": follow_up.START_DATE,
    "end_date": follow_up.END_DATE,
    "queue_label": job.QUEUE_LABEL,
}


def _empty_panel() -> dict[str, Any]:
    """The panel's payload for plain rows and default choices. figures/payload.js fills in all that depends on them."""
    table = from_frame(pd.DataFrame({"label": [0, 0, 1, 1], "score": [1, 3, 2, 4]}))
    panel = payload(analyse(table, Roles("label", ("score",))), Decision(), offline=True)
    (score,) = panel["scores"]
    of_rows = ("name", "row", "threshold", "tp", "fp", "at", "axis", "bars", "summaries", "bounds", "notes")
    return panel | {"scores": [score | dict.fromkeys(of_rows)], "point": None, "serial": 0}


@cache
def settings() -> dict[str, Any]:
    return {
        "most_rows": MOST_ROWS,
        "most_characters": MOST_CHARACTERS,
        "patterns": {name: each if isinstance(each, str) else each.pattern for name, each in _PATTERNS.items()},
        "lists": {
            "missing_text": sorted(MISSING_TEXT),
            "missing_number": sorted(MISSING_NUMBER),
            "may_be_a_result": sorted(MAY_BE_A_RESULT),
            "yes": sorted(labels.YES),
            "no": sorted(labels.NO),
            "well": sorted(labels.WELL),
            "codes": missing_codes.CODES,
            "plainest_codes": missing_codes.PLAINEST_CODES,
        },
        "haystack": {"rows": job.MANY_ROWS, "prevalence": job.RARE},
        "panel": _empty_panel(),
    }
