"""Finding, among the finished comparisons, the held-out scores that a project has open."""

from dataclasses import dataclass, replace

import numpy as np

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.comparison.method_result import MethodResult
from rarity_core.comparison.screening.result import SearchResult
from rarity_core.data.table import Table
from rarity_core.project.description import HeldOutScore, Project
from rarity_core.project.fits.finished import Finished
from rarity_core.project.fits.held_out import FIRST_COPY, with_held_out_columns
from rarity_core.project.fits.recipe import Recipe, comparison_recipe


@dataclass(frozen=True)
class OpenScores:
    project: Project
    comparisons: list[Finished[FittedMethods]]
    searches: list[Finished[SearchResult]]

    def _recipe_of(self, score: HeldOutScore) -> Recipe:
        return replace(comparison_recipe(self.project), settings=score.comparison)

    def source_of(self, score: HeldOutScore) -> Finished[FittedMethods] | None:
        """The comparison that these scores come from."""
        recipe = self._recipe_of(score)
        same = (each for each in self.comparisons if each.recipe == recipe)
        return next((each for each in same if score.method in each.result.fitted_by_key), None)

    def sources(self) -> dict[HeldOutScore, FittedMethods]:
        return {score: found.result for score in self.project.held_out if (found := self.source_of(score))}

    def of_model(self, recipe: Recipe, result: MethodResult) -> dict[HeldOutScore, bool]:
        """Those of the same method and learner on the same data, whatever it was compared with.

        Each comes with whether its values are the same too, as they are on the same folds. Those are first.
        """
        found = {}
        learner = result.protocol.learner_text
        for score, comparison in self.sources().items():
            theirs = comparison.fitted_by_key[score.method]
            is_same_model = theirs.choice == result.choice and theirs.protocol.learner_text == learner
            if is_same_model and self._recipe_of(score).has_same_data(recipe):
                found[score] = np.array_equal(theirs.held_out(), result.held_out(), equal_nan=True)
        return dict(sorted(found.items(), key=lambda item: not item[1]))

    def to_open(self, recipe: Recipe, result: MethodResult) -> HeldOutScore:
        """The one that is open already, if it has the same values."""
        for score, has_same_values in self.of_model(recipe, result).items():
            if has_same_values:
                return score
        is_picked = self._search_that_picked(recipe, result.key) is not None
        return HeldOutScore(result.name, result.key, recipe.settings, from_search=is_picked)

    def _search_that_picked(self, recipe: Recipe, key: str) -> SearchResult | None:
        searches = (each.result for each in self.searches if each.recipe.has_same_data(recipe))
        return next((search for search in searches if any(choice.key == key for choice in search.wins)), None)

    def copies_column(self) -> str | None:
        """The column that groups the scores, if their folds kept copies of a row together."""
        has_copies = any(each.protocol.dataset.copies for each in self.sources().values())
        return FIRST_COPY if has_copies else None

    def added_to(self, table: Table) -> Table:
        sources = self.sources()
        searches = {each: self._search_that_picked(self._recipe_of(each), each.method) for each in sources}
        return with_held_out_columns(table, sources, searches)
