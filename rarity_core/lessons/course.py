"""The course as the browser gets it. The Learn page and the offline file run the same player on the same data."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path
from statistics import NormalDist
from typing import Any

import jinja2

from rarity_core.data.samples import sample
from rarity_core.evaluation.metrics import METRICS
from rarity_core.lessons.glossary import glossary
from rarity_core.lessons.pasting.settings import settings
from rarity_core.lessons.prose import front_page, lessons
from rarity_core.live import bundle
from rarity_core.palette import GUIDE, OUTCOMES, SERIES
from rarity_core.version import VERSION

_HERE = Path(__file__).parent
PLAYER = _HERE / "player"
FITTED_FILE = _HERE / "fitted.json"


def _fawcett() -> list[tuple[float, bool]]:
    table = sample("fawcett_2006").table()
    return list(zip(table.numbers("score").tolist(), (table.frame["class"] == "p").tolist(), strict=True))


def _screening() -> dict[str, Any]:
    """The sweep of an ideal test, with 90% sensitivity and 90% specificity at its usual threshold."""
    usual = 1.25
    spread = usual / NormalDist().inv_cdf(0.9)
    thresholds = [step / 20 for step in range(100, -41, -1)]
    size = 10**9

    def flagged(mean: float) -> list[int]:
        scores = NormalDist(mean, spread)
        return [0, *(round(size * (1 - scores.cdf(threshold))) for threshold in thresholds), size]

    return {"threshold": [None, *thresholds, -9], "tp": flagged(2 * usual), "fp": flagged(0), "usual": usual}


@cache
def solutions() -> dict[str, list[str]]:
    """The words of each exercise's worked solution. They travel apart from the course, which students get."""
    return {each["draw"]: each["solution"] for lesson in lessons().values() for each in lesson["exercises"]}


def _without_solutions(lesson: dict[str, Any]) -> dict[str, Any]:
    exercises = [{key: each[key] for key in each if key != "solution"} for each in lesson["exercises"]]
    return lesson | {"exercises": exercises}


@cache
def course() -> dict[str, Any]:
    return front_page() | {
        "version": VERSION,
        "lessons": [_without_solutions(lesson) for lesson in lessons().values()],
        "glossary": {key: asdict(term) for key, term in glossary().items()},
        "metrics": {
            key: {
                "tree": each.tree,
                "uses_prevalence": each.uses_prevalence,
                "better": each.better,
                "meaning": each.meaning,
            }
            for key, each in METRICS.items()
        },
        "fawcett": _fawcett(),
        "screening": _screening(),
        "fitted": json.loads(FITTED_FILE.read_text(encoding="utf-8")),
    }


def script(entry: str) -> str:
    return bundle.script(entry, PLAYER)


@cache
def styles() -> str:
    colours = OUTCOMES | {"violet": SERIES[0], "green": SERIES[1], "pink": SERIES[2], "guide": GUIDE}
    variables = "".join(f"--{name}: {colour}; " for name, colour in colours.items())
    sheets = (path.read_text(encoding="utf-8") for path in sorted((PLAYER / "styles").glob("*.css")))
    return f".course {{ {variables}}}\n" + "".join(sheets)


@cache
def offline_page(with_keys: bool = True) -> str:
    """All lessons with their exercises, and the page for pasted cells, as one HTML file, which makes no request."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # and keys stay in their order
    keys = {"solutions": solutions(), "script": script("offline_keys.js")} if with_keys else None
    all_styles = styles() + bundle.styles() + (_HERE / "pasting" / "pasting.css").read_text(encoding="utf-8")
    return templates.get_template("course.html").render(
        course=course(), keys=keys, pasting=settings(), script=script("offline.js"), styles=all_styles
    )
