import json
from itertools import product
from pathlib import Path

import pytest

from rarity_core.lessons.course import course, solutions
from rarity_core.lessons.prose import values_of
from rarity_core.live import bundle


@pytest.fixture(scope="module")
def player(browser):
    """Calls a function of probe.js."""
    page = browser.new_page()
    page.add_script_tag(
        content=f"window.course = {json.dumps(course())}; window.solutions = {json.dumps(solutions())};"
    )
    page.add_script_tag(content=bundle.script("probe.js", Path(__file__).parent))

    def call(name, *arguments):
        script = "([name, given]) => JSON.stringify(probe[name](...JSON.parse(given)))"
        return json.loads(page.evaluate(script, [name, json.dumps(arguments)]))

    yield call
    page.close()


@pytest.fixture
def screens(player):
    """A step after its prediction, at every combination of the given settings. `...` stands for all of a control's."""

    def at(lesson, step, score=None, **settings):
        settings = {key: values_of(lesson, key) if values is ... else values for key, values in settings.items()}
        start = {"lesson": lesson, "step": step, "guess": 1, "own": bool(score)}
        addresses = [start | dict(zip(settings, chosen, strict=True)) for chosen in product(*settings.values())]
        found = player("screens", addresses, score)
        return [address | screen | screen["values"] for address, screen in zip(addresses, found, strict=True)]

    return at


@pytest.fixture
def pictures(player):
    """Those of one of the `screens`, with the named settings."""
    return lambda screen, *keys: player("pictures", {key: screen[key] for key in ("lesson", "step", "guess", *keys)})
