"""What a recipe asks for: its data set, its folds and its methods."""

from collections.abc import Mapping
from dataclasses import replace

from rarity_core.cache import Cache
from rarity_core.comparison.protocol import Plan, Protocol, default_repeats
from rarity_core.data.dataset import Dataset
from rarity_core.data.limits import NoMemoryError
from rarity_core.data.rows import split
from rarity_core.messages import InputError, Note
from rarity_core.methods.catalogue import METHODS, default_keys
from rarity_core.methods.choice import MethodChoice, choices_of, parts_of
from rarity_core.methods.knowledge import knowledge_of
from rarity_core.project.data_file import DataFile
from rarity_core.project.description import ComparisonSettings
from rarity_core.project.fits.own_parts import OwnParts
from rarity_core.project.fits.recipe import Recipe
from rarity_core.project.tables.shaping import shaped_table


def settings_for(keys: tuple[str, ...], settings: ComparisonSettings) -> dict[str, object]:
    """The settings of methods that are not chosen stay in the project, and do not act."""
    chosen = {part.key for key in keys for part in parts_of(key)}
    return {name: value for name, value in settings.settings if "." not in name or name.partition(".")[0] in chosen}


class Planner:
    def __init__(self, files: dict[str, DataFile], notices: tuple[Note, ...] = ()) -> None:
        self.own = OwnParts()  # set before any other use
        self.files = files
        self._notices = notices
        self._cache = Cache()

    def set_notices(self, notices: tuple[Note, ...]) -> None:
        """For the data sets that are made from now on."""
        self._notices = notices
        self._cache.forget("dataset")

    def dataset(self, recipe: Recipe) -> Dataset:
        roles = recipe.settings.features.roles(recipe.label, recipe.positive)

        def make() -> Dataset:
            table, _ = split(shaped_table(self.files, recipe.source), recipe.rows)
            return self.own.dataset(replace(table, notes=(*self._notices, *table.notes)), roles)

        return self._cache("dataset", (recipe.source, recipe.rows, roles), make, keep=2)

    def _plan(self, recipe: Recipe) -> Plan:
        settings = recipe.settings
        repeats = default_repeats(self.dataset(recipe)) if settings.repeats is None else settings.repeats
        if settings.features.date or self.own.cv is not None:
            repeats = min(repeats, 1)
        return Plan(settings.learner, settings.folds, repeats, settings.seed, settings.tune)

    def protocol(self, recipe: Recipe) -> Protocol:
        dataset = self.dataset(recipe)
        plan = self._plan(recipe)
        return self._cache("protocol", (dataset, plan), lambda: self.own.protocol(dataset, plan), keep=2)

    def method_keys(self, recipe: Recipe) -> tuple[str, ...]:
        if recipe.settings.methods is None:
            return default_keys(self.dataset(recipe), self.own.learner is not None)
        return recipe.settings.methods

    def choices(self, recipe: Recipe) -> tuple[MethodChoice, ...]:
        settings = recipe.settings
        keys = self.method_keys(recipe)
        knowledge = knowledge_of(self.dataset(recipe), settings.derive, settings.rises, settings.falls)
        ours = tuple(key for key in keys if key not in self.own.methods)
        return choices_of(self.own.choices(keys), settings_for(ours, settings), knowledge)

    def check_settings(self, recipe: Recipe, given: Mapping[str, object], is_search: bool) -> None:
        """A setting that was just given must belong to a method that will run."""
        choices_of(METHODS if is_search else self.own.choices(self.method_keys(recipe)), given)

    def _asks_the_same(self, one: Recipe, other: Recipe) -> bool:
        """Two recipes can differ only in form, as when one spells out a default."""
        if one == other:
            return True
        if not one.has_same_data(other):
            return False
        try:
            return self._plan(one) == self._plan(other) and self.choices(one) == self.choices(other)
        except NoMemoryError:
            raise
        except InputError:
            return False
