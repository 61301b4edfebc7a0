"""From a table with many labels to each label's usable rows, as an ordinary study of that label would have them."""

from dataclasses import dataclass, replace

import numpy as np

from rarity_core.data.labels import Classes, Labels, Positive, classes_of, labels_of, score_values
from rarity_core.data.row_extras import RowExtras, row_extras
from rarity_core.data.scores import Roles, ScoredTable, counts_of, with_real_names
from rarity_core.data.scoring import check_roles, usable_scores
from rarity_core.data.table import NotNumbersError, Table, folded
from rarity_core.messages import InputError, counted, listed, quoted

MAX_LABELS = 200
Pairs = tuple[tuple[str, str], ...]  # a label's column, and that of its score


@dataclass(frozen=True)
class Unjudged:
    """A label that has no curve, and so no threshold. `reason` follows its name in a sentence."""

    label: str
    score: str
    reason: str

    @property
    def text(self) -> str:
        return f"{quoted(self.label)} {self.reason}"


@dataclass(frozen=True, eq=False)
class LabelRows:
    roles: Roles  # with every pair, as the table spells it. Its `scores` are those of the judged labels
    judged: tuple[ScoredTable, ...]
    unjudged: tuple[Unjudged, ...]
    extras: RowExtras  # of all the table's rows


def check_pairs(pairs: Pairs) -> None:
    """It needs no table, so that too many labels are refused before any work."""
    if len(pairs) > MAX_LABELS:
        raise InputError(f"There are {len(pairs):,} labels, and the limit is {MAX_LABELS}. Evaluate them in parts.")
    seen = set()
    for name in (name for pair in pairs for name in pair):
        if not name:
            raise InputError("Name both the label's column and its score's.", {"label_scores": {"LABEL": "COL"}})
        if folded(name) in seen:
            raise InputError(f"Column {quoted(name)} is named twice. Each label needs a column of scores of its own.")
        seen.add(folded(name))


def with_pairs(roles: Roles, pairs: Pairs) -> Roles:
    """`label` is then the first of the labels, and `scores` are all their scores."""
    return replace(roles, label_scores=pairs, label=pairs[0][0], scores=tuple(score for _, score in pairs))


def positive_among(classes: Classes, stated: Positive | None) -> Positive | None:
    """Those of the stated classes that this label has, or else its word for yes."""
    wanted = (stated,) if isinstance(stated, str) else stated or ()
    places = dict.fromkeys(place for name in wanted if (place := classes.find(name)) is not None)
    if found := tuple(classes.names[place] for place in places):
        return found if len(found) > 1 else found[0]
    yes = classes.find("yes")
    return classes.known_positive or (None if yes is None else classes.names[yes])


def roles_of_label(roles: Roles, label: str, score: str, positive: Positive | None) -> Roles:
    """Those of an ordinary study of one label."""
    lower = (score,) if score in roles.lower else ()
    return replace(roles, label_scores=(), label=label, scores=(score,), lower=lower, positive=positive)


def _labels(table: Table, label: str, stated: Positive | None) -> Labels | str:
    """Or the reason why there are not two classes."""
    classes = classes_of(table, label)
    if not classes.names:
        return "has no values"
    if len(classes.names) == 1:
        gaps = int(np.count_nonzero(classes.codes < 0))
        beside = f", beside {counted(gaps, 'empty cell')}" if gaps else ""
        return f"has only the value {listed(classes.names)}{beside}"
    positive = positive_among(classes, stated)
    if positive is None or (isinstance(positive, tuple) and len(positive) == len(classes.names)):
        return f"holds {listed(classes.names)}, and no positive class is named among them"
    return labels_of(table, label, positive)


def _none_judged(unjudged: list[Unjudged]) -> InputError:
    reasons = "; ".join(each.text for each in unjudged[:3])
    text = f"No label can be judged: {reasons}{'; …' if len(unjudged) > 3 else '.'}"
    return InputError(text, "positive") if "no positive class is named" in reasons else InputError(text)


def label_rows(table: Table, roles: Roles) -> LabelRows:
    """A label that cannot be judged is set aside. A column that is absent or cannot be read stops them all."""
    check_pairs(roles.label_scores)
    pairs = tuple((table.real_name(label), table.real_name(score)) for label, score in roles.label_scores)
    roles = replace(with_real_names(table, with_pairs(roles, pairs)), lower=table.real_names(roles.lower))
    check_roles(table, roles)
    if twice := {roles.count, roles.group, roles.weight} & set(dict(pairs)):
        raise InputError(f"Column {quoted(min(map(str, twice)))} has two roles. Give each column one.")
    extras = None
    judged = []
    unjudged = []
    for label, score in pairs:
        labels = _labels(table, label, roles.positive)
        if isinstance(labels, str):
            unjudged.append(Unjudged(label, score, labels))
            continue
        if extras is None:
            extras, notes = row_extras(table, labels, counts_of(table, roles.count), roles.group, roles.weight, None)
        try:
            scores = usable_scores(table, score, labels, score in roles.lower, extras, None)
        except NotNumbersError:
            raise
        except InputError:
            is_empty = np.isnan(score_values(table, score, labels)).all()
            reason = "has no value" if is_empty else "has only one class among the rows with a value"
            unjudged.append(Unjudged(label, score, f"{reason} in {quoted(score)}"))
            continue
        own = roles_of_label(roles, label, score, labels.chosen)
        judged.append(ScoredTable(table, own, labels, (replace(scores, label=table.title(label)),), notes))
    if extras is None or not judged:
        raise _none_judged(unjudged)
    roles = replace(roles, label=judged[0].roles.label, scores=tuple(each.roles.scores[0] for each in judged))
    return LabelRows(roles, tuple(judged), tuple(unjudged), extras)
