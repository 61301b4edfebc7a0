"""What one browser tab has open. It knows nothing of Streamlit, and outlives a reload (see keeper.py)."""

import copy
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from rarity_core import startup
from rarity_core.data.limits import NoMemoryError
from rarity_core.data.samples import sample
from rarity_core.frozen.rule import DecisionRule
from rarity_core.live.address import Query, from_query
from rarity_core.messages import InputError, quoted
from rarity_core.project.description import ComparisonSettings
from rarity_core.project.fits.recipe import comparison_recipe
from rarity_core.project.open_project import OpenProject
from rarity_core.project.storage.example import COMPARED_EXAMPLE, saved_example
from rarity_core.project.storage.file import (
    SavedProject,
)
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.resuming.earlier_work import EarlierWork

if TYPE_CHECKING:
    from rarity_core.project.fits.store import FitStore  # loads scikit-learn

MOST_OPEN = 8
SCORED_EXAMPLE = "heart_scored"
_MOST_LINKS = 2_000


def has_scores(opened: OpenProject) -> bool:
    return bool(opened.roles().scores)


def has_comparison(opened: OpenProject) -> bool:
    return opened.project.comparison is not None


def _sample_project(key: str) -> OpenProject:
    opened = OpenProject.of_sample(key)
    opened.set("report.with_stability", True)
    return opened


def start_unless_slow(opened: OpenProject) -> None:
    from rarity_core.comparison.run import slow_notes  # loads scikit-learn

    comparisons = opened.comparisons
    recipe = comparison_recipe(opened.project)
    running = comparisons.running()
    if comparisons.answer(opened.project) or (running and comparisons.is_current(opened.project, running)):
        return
    protocol = comparisons.protocol(recipe)
    try:
        choices = comparisons.choices(recipe)
    except InputError:  # the user's knowledge names a column that is gone, which the Resampling page will say
        return
    if not slow_notes(protocol, choices):
        with suppress(NoMemoryError):  # the Run button says so
            comparisons.start(opened.project, startup.workers)


class Workspace:
    """Each page shows the latest project that has what the page needs. Opening another one closes none."""

    def __init__(self) -> None:
        self.projects: list[OpenProject] = []  # the latest first
        self.needs_data: SavedProject | None = None  # a project that was saved without its data
        self.rule: DecisionRule | None = None  # from a rule file, for the table on the Data page
        self.earlier = EarlierWork()  # from before the server lost it
        self.views: dict[str, Any] = {}  # open tabs and the like, which are not part of any project
        self.notice = ""  # shown on every page until it is dismissed
        self._drafts: list[Draft] = []  # the one on the Data page is the last
        self._links: dict[str, str] = {}  # the addresses that this tab has shown, each with its project's key

    @classmethod
    def on_opening(cls) -> "Workspace":
        """For a new visitor, with the file that the server was started on."""
        space = cls()
        if startup.opening and startup.opening.is_confirmed:
            space.add(startup.opening.project.copy(shares_jobs=False))
        elif startup.opening:
            space.begin(Draft(startup.opening.project.copy(shares_jobs=False), has_rule=startup.opening.has_rule))
            space.views["confirm first"] = True
        return space

    def copy(self) -> "Workspace":
        """For a duplicated tab."""
        other = copy.copy(self)
        other.projects = [opened.copy() for opened in self.projects]
        other.earlier = copy.copy(self.earlier)
        other.views = dict(self.views)
        other._links = dict(self._links)
        copies: dict[OpenProject | None, OpenProject] = dict(zip(self.projects, other.projects, strict=True))
        other._drafts = [draft.copy(copies.get(draft.base)) for draft in self._drafts]
        return other

    def everything(self) -> list[OpenProject]:
        return [*self.projects, *(draft.opened for draft in self._drafts)]

    def stores_of_fits(self) -> list["FitStore"]:
        return [opened.comparisons for opened in self.everything() if opened.has_comparisons]

    def clear(self) -> None:
        """A job ends when the last project that shares it has gone."""
        self.projects = []
        self.needs_data = None
        self.rule = None
        self.earlier = EarlierWork()
        self.views = {}
        self._drafts = []

    @property
    def has_own_data(self) -> bool:
        is_waiting = self.needs_data is not None or self.rule is not None or bool(self.earlier.waiting)
        return is_waiting or any(opened.has_own_data for opened in self.everything())

    # Projects

    @staticmethod
    def example(key: str, is_compared: bool) -> OpenProject:
        opened = _sample_project(key)
        if is_compared:
            opened.set("columns.scores", ())
            opened.set("comparison", ComparisonSettings())
        return opened

    def latest(self, has_part: Callable[[OpenProject], bool]) -> OpenProject | None:
        return next(filter(has_part, self.projects), None)

    def scored(self) -> OpenProject:
        """The project on the Threshold and Curves pages."""
        opened = self.latest(has_scores)
        if opened is None:
            opened = self.example(SCORED_EXAMPLE, is_compared=False)
            self.projects.append(opened)
        return opened

    def compared(self) -> OpenProject:
        """The project on the Resampling page."""
        opened = self.latest(has_comparison)
        if opened is None:
            opened = self.example(COMPARED_EXAMPLE, is_compared=True)
            opened.comparisons.finished = list(saved_example().comparisons.finished)
            self.projects.append(opened)
            start_unless_slow(opened)
        return opened

    def current(self) -> OpenProject:
        return self.projects[0] if self.projects else self.scored()

    def add(self, opened: OpenProject) -> None:
        """Make it the latest. Past the limit the oldest sample is closed, or else the oldest project, with a notice."""
        self.projects = [opened, *(each for each in self.projects if each is not opened)]
        self.views.pop("reported", None)
        if len(self.projects) <= MOST_OPEN:
            return
        samples = [each for each in self.projects[1:] if not each.has_own_data]
        closed = (samples or self.projects)[-1]
        self.projects.remove(closed)
        if closed.has_own_data:
            name = quoted(closed.project.source.name)
            self.notice = f"At most {MOST_OPEN} projects stay open, so the oldest was closed: {name}."

    def switch_to(self, opened: OpenProject) -> None:
        self.add(opened)
        self.rule = None
        self.begin(Draft.of_project(opened))

    # Links

    def remember_link(self, query: Query, opened: OpenProject) -> None:
        self._links[urlencode(query, doseq=True)] = opened.key
        if len(self._links) > _MOST_LINKS:
            del self._links[next(iter(self._links))]

    def follow_link(self, query: Query, is_asked_for: bool) -> None:
        """An address that this tab showed earlier, as after Back, leads to that work as it is now.

        Only an address that the user has just entered, or one that is new here, opens what it describes.
        """
        key = self._links.get(urlencode(query, doseq=True))
        if key is None or is_asked_for:
            linked = from_query(query)
            linked.set("report.with_stability", True)
            if "rule" not in query:
                linked.choose_opening_rule()
            same = [each for each in self.projects if each.project == linked.project]
            self.add(same[0] if same else linked)
            self.remember_link(query, self.projects[0])
            return
        earlier = next((each for each in self.projects if each.key == key), None)
        if earlier and earlier is not self.scored() and not self.scored().has_own_data:
            self.add(earlier)

    # The Data page

    def draft(self) -> Draft:
        """It follows what is chosen for its project on the other pages."""
        if not self._drafts:
            self.begin(Draft.of_project(self.current()))
        self._drafts[-1].follow_base()
        return self._drafts[-1]

    def waiting_draft(self) -> Draft | None:
        return self.draft() if self._drafts and self._drafts[-1].is_waiting else None

    def begin(self, draft: Draft) -> None:
        """One earlier draft stays, so that a wrong file can be discarded."""
        worth_keeping = [each for each in self._drafts if each.is_waiting and each.furthest_table() is not None]
        self._drafts = [*worth_keeping[-1:], draft]

    def discard_draft(self) -> None:
        self._drafts = self._drafts[:-1]

    def end_draft(self, confirmed: OpenProject) -> None:
        """A new table that was put aside to edit an open project goes on waiting."""
        *earlier, draft = self._drafts
        self._drafts = [each for each in earlier if draft.base and each.base is None]
        if confirmed.has_own_data:
            self.notice = ""
        self.add(confirmed)

    def edit_columns_of(self, opened: OpenProject) -> None:
        if not self.waiting_draft():
            self.begin(Draft.of_project(opened))

    def choose_sample(self, key: str) -> None:
        earlier = self.latest(lambda each: each.project.source.sample == sample(key).key)
        self.begin(Draft.of_project(earlier) if earlier else Draft(_sample_project(key)))
