"""A journal's words in place of the dashboard's, and cut-offs without needless digits. The user's own words stay."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from rarity_core.data.scale import Computed, plain_number
from rarity_core.results.evaluation import Evaluation

_OF_EVERY_STUDY = {
    "test rows": "test set",
    "other rows": "development set",
    "second file": "external set",
    "first file": "development set",
    "the further columns": "the further predictors",
}
# An analyst's queue does have alerts and flags.
_OF_A_DIAGNOSIS = {
    "equal alerts": "an equal number of positive results",
    "false alarms": "false positives",
    "false alarm": "false positive",
    "not flagged": "negative result",
    "share flagged": "test-positive rate",
    "shares flagged": "test-positive rates",
    "flagged case": "positive result",
    "flagged cases": "positive results",
    "cases flagged": "positive results",
    "rows flagged": "positive results",
    "risk from which you would act": "threshold probability",
    "your costs and prevalence": "the assumed costs and prevalence",
}
_LONG_NUMBER = r"(?<![\w.])-?\d+\.\d{9,}(?:e[-+]?\d+)?"


def _own_words(result: Evaluation) -> Iterator[str]:
    """All that a report can quote of the user's table."""
    data = result.analysis.data
    table = data.table
    yield from (table.part, *map(str, table.frame.columns), *data.labels.classes.names)
    yield from (value for _, value in table.steps)
    yield from (value.rpartition("=")[2] for _, value in table.steps)
    for scale in table.scales.values():
        yield from (scale.title, scale.unit, *scale.words.values())
    for score in result.scores:
        yield score.name
        for found in (score.subgroups, *score.subgroups.alone) if score.subgroups else ():
            yield from (group.name for group in found.groups)
    for model in result.request.models:
        yield from (level for levels in model.coding.levels.values() for level in levels)
    if result.test:
        yield from _own_words(result.test)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    result: Evaluation
    row: str = "case"  # what a row of the table is called
    kept: tuple[str, ...] = ()  # more of the user's words

    @cached_property
    def _terms(self) -> dict[str, str]:
        terms = _OF_EVERY_STUDY | {"rows": f"{self.row}s", "row": self.row}
        return terms if self.result.request.job == "queue" else terms | _OF_A_DIAGNOSIS

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        terms = rf"\b(?i:{'|'.join(sorted(self._terms, key=len, reverse=True))})\b"
        own = {word for word in (*_own_words(self.result), *self.kept) if re.search(f"{terms}|{_LONG_NUMBER}", word)}
        kept = "|".join(map(re.escape, sorted(own, key=len, reverse=True))) or "(?!)"
        return re.compile(f"(?:{kept})|(?P<term>{terms})|(?P<number>{_LONG_NUMBER})")

    def _shortened(self, text: str) -> str:
        """A score's value, with the fewest digits that classify every case alike, also those of a test."""
        value = float(text)
        result = self.result
        for ranking, score in result.ranked:
            values = ranking.scores.values
            if result.test and score.column in result.tested:
                tested = result.test.analysis.rankings[result.tested.index(score.column)]
                values = np.concatenate((values, tested.scores.values))
            if value == score.single_threshold or (values == value).any():
                return plain_number(Computed(values, ranking.scores.lower).shortened(value))
        return text

    def _replacement(self, match: re.Match[str]) -> str:
        if match["number"]:
            return self._shortened(match["number"])
        if not match["term"]:
            return match[0]
        new = self._terms[match["term"].lower()]
        return new[0].upper() + new[1:] if match["term"][0].isupper() else new

    def text(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)

    def table(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.map(lambda cell: self.text(str(cell))).rename(columns=lambda name: self.text(str(name)))
        if self.result.request.job == "queue":
            return frame
        return frame.replace("Flagged", "Positive result").rename(columns={"Flagged": "Positive result"})
