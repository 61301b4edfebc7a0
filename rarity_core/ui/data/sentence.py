"""The one sentence that says what will be evaluated."""

from rarity_core.data.dataset import Dataset
from rarity_core.data.follow_up.clock import time_text
from rarity_core.data.follow_up.outcomes import unit_of
from rarity_core.data.labels import positive_text
from rarity_core.evaluation.analysis import Analysis
from rarity_core.messages import abridged, counted, joined, quoted
from rarity_core.ui.data.draft import Draft
from rarity_core.ui.data.filters import conditions_text

_LONGEST_NAME = 40


def _name(name: str) -> str:
    return quoted(name, _LONGEST_NAME)


def _target(draft: Draft) -> str:
    names = (draft.columns.label, positive_text(draft.columns.positive))
    return " = ".join(abridged(name, _LONGEST_NAME) for name in names)


def _rows(draft: Draft) -> str:
    where = draft.opened.project.rows.where
    return f", in the rows with {conditions_text(where)}" if where else ""


def about_scores(draft: Draft, analysis: Analysis) -> str:
    columns = draft.columns
    names = [_name(ranking.name) for ranking in analysis.rankings]
    scores = joined(names) if len(names) <= 3 else counted(len(names), "score")
    if columns.label_scores:
        task = f"each of {counted(len(columns.label_scores), 'label')} is found by its own score"
    elif columns.class_scores:
        task = f"the scores tell apart the {len(columns.class_scores)} classes of {_name(columns.label)}"
    elif columns.stages:
        task = f"{scores} tells apart the {len(columns.stages)} stages of {_name(columns.label)}"
    else:
        task = f"{scores} {'finds' if len(names) == 1 else 'find'} {_target(draft)}"
    if columns.time and columns.horizon:
        task += f" by {time_text(columns.horizon, unit_of(columns))}"
    if columns.segment:
        task += f", with thresholds by {_name(columns.segment)}"
    return f"You will see how well {task}{_rows(draft)}."


def about_features(draft: Draft, dataset: Dataset) -> str:
    target = _target(draft) if dataset.classes is None else f"every class of {_name(draft.columns.label)}"
    return f"You will compare ways to predict {target} from {counted(len(dataset.features), 'feature')}{_rows(draft)}."
