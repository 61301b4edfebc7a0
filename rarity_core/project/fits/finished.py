"""Finished results, and which of them are kept. Lists of them have the latest first."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

from rarity_core.comparison.fitted_methods import FittedMethods
from rarity_core.project.fits.recipe import Recipe

MOST_KEPT = 6  # finished results of each kind, besides those whose held-out scores are in use
MOST_KEPT_SCORES = 50_000_000  # in the comparisons before the latest
BYTES_A_SCORE = 9

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Finished(Generic[Result]):
    recipe: Recipe
    result: Result


def score_count(comparison: FittedMethods) -> int:
    return sum(
        len(fit.scores) * (1 + len(fit.class_scores))
        for method_result in comparison.method_results
        for fit in method_result.fits
    )


def with_latest(earlier: list[Finished[Result]], new: Finished[Result]) -> list[Finished[Result]]:
    return [new, *(each for each in earlier if each.recipe != new.recipe)][:MOST_KEPT]


def matching_or_latest(results: list[Finished[Result]], recipe: Recipe) -> Finished[Result] | None:
    related = [each for each in results if each.recipe.has_same_class(recipe)]
    matching = [each for each in related if each.recipe == recipe]
    return next(iter(matching or related), None)


Comparisons = list[Finished[FittedMethods]]


def with_comparison(earlier: Comparisons, new: Finished[FittedMethods]) -> Comparisons:
    """A cancelled one never takes the place of a whole one."""
    if not new.result.cancelled:
        return [new, *(each for each in earlier if each.recipe != new.recipe)]
    if not new.result.method_results:
        return earlier
    return [new, *(each for each in earlier if each.recipe != new.recipe or not each.result.cancelled)]


def without_old(comparisons: Comparisons, in_use: Collection[FittedMethods]) -> Comparisons:
    latest_whole = next((each for each in comparisons if not each.result.cancelled), None)
    kept = []
    scores = 0
    for place, each in enumerate(comparisons):
        scores += score_count(each.result)
        if each is latest_whole or each.result in in_use or (place < MOST_KEPT and scores <= MOST_KEPT_SCORES):
            kept.append(each)
    return kept
