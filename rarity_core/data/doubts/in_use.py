"""What the checks for doubts are shown: a table, and the columns of it that the work uses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rarity_core.data.dataset import FeatureRoles, feature_kinds
from rarity_core.data.labels import Classes, Labels, classes_of, labels_of
from rarity_core.data.scores import Roles
from rarity_core.data.table import NotNumbersError, Table


@dataclass(frozen=True, eq=False)
class InUse:
    """Columns are spelled as the table spells them. `features` is None unless models are to be trained."""

    table: Table  # the rows that pass the filters
    roles: Roles  # its scores are those that are columns of the table
    terms: tuple[str, ...] = ()  # the columns of numbers that combined scores are made from
    features: FeatureRoles | None = None
    set_apart_by: tuple[str, ...] = ()  # the columns that name test rows or subgroups
    has_own_learner: bool = False
    has_own_folds: bool = False
    merges_groups: bool = False
    known_negative: str | None = None  # the only other class in the data of a frozen rule

    @cached_property
    def classes(self) -> Classes:
        return classes_of(self.table, self.roles.label)

    @cached_property
    def labels(self) -> Labels:
        """While the positive class is an open question, the likeliest one stands in."""
        positive = self.roles.positive or self.classes.proposed_positive()
        return labels_of(self.table, self.roles.label, positive)

    @cached_property
    def feature_kinds(self) -> dict[str, str]:
        return feature_kinds(self.table, self.features) if self.features else {}

    @property
    def measured(self) -> list[str]:
        """The columns whose values are taken as measurements."""
        numeric_features = [name for name, kind in self.feature_kinds.items() if kind == "number"]
        return list(dict.fromkeys((*self.roles.scores, *self.terms, *numeric_features)))

    @property
    def taken(self) -> set[str]:
        """The columns that the user has given a role, or has left out."""
        roles = self.roles
        named = [roles.label, *roles.scores, *self.terms, roles.count, roles.group, roles.weight, roles.amount]
        if self.features:
            named += [*self.features.drop, *self.features.numeric, *self.features.categorical]
        return {name for name in (*named, roles.date, roles.time, roles.time_start, roles.reader, *roles.run) if name}

    def numbers(self, column: str) -> NDArray[np.float64] | None:
        """None if the column cannot be read as numbers."""
        try:
            return self.table.numbers(column)
        except NotNumbersError:
            return None
