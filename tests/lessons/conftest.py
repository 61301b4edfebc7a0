import json
from pathlib import Path

import pytest

from rarity_core.lessons.course import course, solutions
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
