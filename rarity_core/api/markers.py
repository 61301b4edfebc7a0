"""Screening markers from Python."""

from typing import Any, Unpack

from rarity_core.api.keywords import MarkerKeywords
from rarity_core.api.signatures import given_to, table_or_path, with_keywords_of
from rarity_core.options.applying import check_files, opened_with, save_project
from rarity_core.options.screening import screened
from rarity_core.results.screened import MarkerScreen


@with_keywords_of("markers")
def screen_markers(data: Any, **keywords: Unpack[MarkerKeywords]) -> MarkerScreen:
    """Rank every column of numbers by its AUC, with its interval, direction and false-discovery rate.

    `data` is a DataFrame, or the path of a file or a saved project. The keywords mean what the flags of
    `rarity markers` mean.
    """
    data = table_or_path(data)
    given = given_to("markers", keywords)
    check_files(data, given)
    with opened_with(data, "evaluate", given, in_python=True) as opened:
        result = screened(opened, given)
    save_project(opened, given)
    return result
