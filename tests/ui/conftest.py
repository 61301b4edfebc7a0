"""The dashboard under Streamlit's AppTest, for pages on which nothing is dragged."""

import json
import re
import sys
from html import unescape

import pytest
from streamlit.testing.v1 import AppTest

from rarity_core.data import limits
from rarity_core.paths import APP_ROOT


def _words(html):
    return unescape(re.sub(r"<[^>]+>", "", html)).strip()


def _label(element):
    """Without the escapes that keep Markdown out of it."""
    return re.sub(r"[\\\u2060]", "", getattr(element, "label", ""))


class Dashboard:
    """One visitor. Every step fails if the page raises an error."""

    def __init__(self, opened=None):
        self.app = AppTest.from_file(APP_ROOT / "app.py", default_timeout=60)
        self.run()
        self.workspace = self.app.session_state["kept"].workspace
        if opened:
            self.workspace.add(opened)

    def run(self):
        self.app.run()
        assert not self.app.exception
        assert "Something went wrong" not in self.text

    def go_to(self, page, **views):
        """AppTest cannot click a tab or open a fold, so `views` names those that the workspace remembers as open."""
        self.workspace.views.update(views)
        self.app.switch_page(f"pages/{page}.py")
        self.run()

    def upload(self, name, content, place=0):
        data = content if isinstance(content, bytes) else content.encode()
        self.app.file_uploader[place].set_value((name, data, "text/plain"))
        self.run()

    def widget(self, label):
        (found,) = [each for each in self.app.main if _label(each) == label]
        return found

    @property
    def labels(self):
        return [*filter(None, map(_label, self.app.main)), *self._card_buttons]

    @property
    def columns(self):
        """What the Data page's table has been sent, by the names of the columns in view."""
        sent = [each.proto for each in self.app.get("bidi_component") if each.proto.component_name == "rarity_table"]
        return {column["name"]: column for each in sent for column in json.loads(each.json)["columns"]}

    @property
    def roles(self):
        """What each heading's button says."""
        return {name: column["role"] for name, column in self.columns.items()}

    @property
    def _cards(self):
        return [card for column in self.columns.values() for card in column["cards"]]

    @property
    def _card_buttons(self):
        return {choice["text"]: card["text"] for card in reversed(self._cards) for choice in card["choices"]}

    def choose(self, about, choice):
        """A line of the menu on a column's heading. AppTest cannot click in a component, so this acts for it."""
        self.workspace.draft().offered[about, choice]()
        self.run()

    def open(self, fold):
        """A fold of the Data page, which remembers it for each table."""
        self.workspace.views[f"{fold}-{self.workspace.draft().opened.key}"] = True
        self.run()

    def point(self):
        """The rule and the counts that the Threshold page has been given."""
        score = self.workspace.scored().evaluation().scores[0]
        return score.rule, score.counts

    def enter(self, label, value):
        self.widget(label).set_value(value)
        self.run()

    def press(self, label):
        if label in self._card_buttons:
            self.choose(self._card_buttons[label], label)
        else:
            self.enter(label, True)

    def _html(self, kind):
        return [each.proto.body for each in self.app.get("html") if kind in each.proto.body.partition(">")[0]]

    @property
    def text(self):
        return " ".join((*map(_words, self._html('class="say')), *(card["text"] for card in self._cards)))

    @property
    def answers(self):
        return [_words(each) for each in self._html("say-answer")]

    @property
    def errors(self):
        return [_words(each) for each in self._html("say-error")]

    @property
    def tables(self):
        """Each table of results, as its rows by their first cells. A row is its cells by their headings."""
        found = []
        for html in self._html('class="results'):
            head, *rows = (list(map(_words, re.findall("<t[hd] .*?</t[hd]>", row))) for row in html.split("</tr>")[:-1])
            found.append({row[0]: dict(zip(head, row, strict=True)) for row in rows})
        return found


@pytest.fixture
def dashboard(monkeypatch):
    """Opens the dashboard on a project. What a server changes in its process is put back afterwards."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(limits, "free_memory", limits.free_memory)
    monkeypatch.setattr(limits, "claim_memory", limits.claim_memory)
    return Dashboard
