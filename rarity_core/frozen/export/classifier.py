"""A rule as a scikit-learn classifier. This module loads scikit-learn, so import it only when it is needed."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from rarity_core.data.labels import positive_text
from rarity_core.data.reading import from_frame
from rarity_core.data.reading.headings import heading_text
from rarity_core.data.table import folded, unused_name
from rarity_core.frozen.applying import Applied, apply_rule
from rarity_core.frozen.decisions import EachLabel, HighestClass, Stages, Threshold
from rarity_core.frozen.export.forms import export_rule
from rarity_core.frozen.export.sentence import rule_sentence
from rarity_core.frozen.export.sql import rule_sql
from rarity_core.frozen.freezing import freeze
from rarity_core.frozen.mapping import require_columns
from rarity_core.frozen.reading import Floats
from rarity_core.frozen.rule import DecisionRule
from rarity_core.messages import InputError, counted, listed
from rarity_core.results.evaluation import Evaluation


def _typed(names: tuple[str, ...]) -> tuple[Any, ...]:
    """A rule holds its classes as text."""
    if {name.lower() for name in names} == {"true", "false"}:
        return tuple(name.lower() == "true" for name in names)
    if all(re.fullmatch("0|-?[1-9][0-9]{0,17}", name) for name in names):
        return tuple(map(int, names))
    return names


def _own_labels(rule: DecisionRule) -> tuple[Any, ...]:
    """For each value of `Applied.decided`."""
    if isinstance(rule.decision, EachLabel):
        return 0, 1
    positive = positive_text(rule.outcome.positive)
    return _typed(rule.decision.answers or (rule.outcome.negative or f"not {positive}", positive))


def _gives_risks(classifier: "RuleClassifier") -> bool:
    return classifier.rule.decision.has_one_outcome and classifier.rule.score.is_risk


def _ranks_each_class(classifier: "RuleClassifier") -> bool:
    return not isinstance(classifier.rule.decision, Stages)


class RuleClassifier(ClassifierMixin, BaseEstimator):
    """A frozen rule for raw rows. It needs no fitting, and `fit` changes nothing.

    Parameters
    ----------
    rule : DecisionRule
        From `result.rule()` or `load_rule(path)`.
    labels : tuple or None, default=None
        What `predict` answers for a row that is not flagged, and for one that is. None stands for the data's own
        labels. With one class against several others, those others are called "not" that class. Among
        several classes or stages, give one for each, in the rule's order.
    undecided : object, default="raise"
        What `predict` answers for a row that gets no decision, such as None. "raise" refuses such rows.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. For many labels it has their columns' names, in the order of the columns of `predict`.
    feature_names_in_ : ndarray of str
        The columns that it needs. Any others are ignored.
    threshold_ : float or None
        On the scale of `score_samples`. None flags nothing. Only a rule with one threshold has it.
    """

    def __init__(self, rule: DecisionRule, labels: tuple[Any, ...] | None = None, undecided: object = "raise"):
        self.rule = rule
        self.labels = labels
        self.undecided = undecided

    @property
    def _labels(self) -> NDArray[Any]:
        labels = np.array(_own_labels(self.rule) if self.labels is None else self.labels)
        answers = self.rule.decision.answers
        if labels.shape != (len(answers) or 2,) or len(set(labels.tolist())) < len(labels):
            if answers:
                raise InputError(f"labels takes a different value for each of {listed(answers, 30)}, in that order.")
            raise InputError("labels takes two different values: the negative label, and then the positive one.")
        return labels.astype(object) if labels.dtype.kind == "U" else labels

    @property
    def classes_(self) -> NDArray[Any]:
        return np.array(self.rule.label_columns, dtype=object) if self._is_multilabel else np.sort(self._labels)

    @property
    def _is_multilabel(self) -> bool:
        return isinstance(self.rule.decision, EachLabel)

    @property
    def feature_names_in_(self) -> NDArray[Any]:
        return np.array(self.rule.columns, dtype=object)

    @property
    def n_features_in_(self) -> int:
        return len(self.rule.columns)

    @property
    def threshold_(self) -> float | None:
        if not isinstance(self.rule.decision, Threshold):
            raise AttributeError("This rule has no single threshold. Its numbers are in rule.decision.")
        return self.rule.decision.threshold

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.classifier_tags.multi_class = bool(self.rule.decision.answers)
        tags.classifier_tags.multi_label = self._is_multilabel
        return tags

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"RuleClassifier({self.rule.text})"

    def _named(self, X: Any) -> pd.DataFrame:
        """The rule's columns, under its names for them."""
        rows = X.to_pandas() if hasattr(X, "to_pandas") else X
        needed = self.rule.columns
        frame = pd.DataFrame(rows)
        is_unnamed = not isinstance(rows, pd.DataFrame | dict) and isinstance(frame.columns, pd.RangeIndex)
        if is_unnamed or isinstance(rows, pd.Series):
            if len(needed) > 1 or frame.shape[1] > 1:
                raise InputError(f"The rule finds its columns by name, so give a DataFrame with {listed(needed, 30)}.")
            return pd.DataFrame({needed[0]: frame.iloc[:, 0] if frame.shape[1] else []})
        headings = list(map(heading_text, frame.columns))
        require_columns(needed, headings, "X")
        places = []
        for name in needed:
            alike = [place for place, each in enumerate(headings) if folded(each) == folded(name)]
            alike = [place for place in alike if headings[place] == name] or alike
            if len(alike) > 1:
                raise InputError(f"X has more than one column {listed([name])}. Keep one.")
            places += alike
        return frame.iloc[:, places].set_axis(list(needed), axis=1)

    def _applied(self, X: Any) -> tuple[Applied, ...]:
        frame = self._named(X)
        if not len(frame):
            values = (np.zeros((0, len(part.deciding))) for part in self.rule.parts)
            return tuple(Applied(each, np.zeros(0), np.zeros(0, dtype=bool), ()) for each in values)
        frame = frame.assign(**{unused_name("kept", frame.columns): 0})  # or the reader would drop an empty row
        return apply_rule(self.rule, from_frame(frame, "X", self.rule.read_options(frame.columns)))

    def fit(self, X: Any = None, y: Any = None, **ignored: Any) -> Self:
        """It changes nothing: the rule is frozen."""
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """A label for each row or, for many labels, a column of 1 and 0 for each of them."""
        decided = np.column_stack([each.decided for each in self._applied(X)])
        lacks_one = np.isnan(decided).any(axis=1)
        decided = decided if self._is_multilabel else decided[:, 0]
        is_undecided = np.isnan(decided)
        answers = self._labels[np.nan_to_num(decided).astype(int)]
        if not is_undecided.any():
            return answers
        if isinstance(self.undecided, str) and self.undecided == "raise":
            abstains = getattr(self.rule.decision, "abstain_below", None) is not None
            cause = "as when it abstains" if abstains else "as for a missing value"
            raise InputError(
                f"The rule gives no decision for {counted(lacks_one.sum(), 'row')}, {cause}. The "
                f"first is at position {lacks_one.argmax()}. Leave such rows out, or say what they get, as with "
                "set_params(undecided=None)."
            )
        is_alike = answers.dtype.kind in "biuf" and isinstance(self.undecided, int | float)
        return np.where(is_undecided, np.array(self.undecided, dtype=None if is_alike else object), answers)

    def score_samples(self, X: Any) -> Floats:
        """The score in its own units, a rating as its place from 1 up, and NaN for a row without one.

        Among classes it is the highest score, and many labels have a column each.
        """
        scores = [each.scores for each in self._applied(X)]
        return np.column_stack(scores) if self._is_multilabel else scores[0]

    @property
    def _is_positive_last(self) -> bool:
        return bool(self.classes_[1] == self._labels[1])

    @available_if(_ranks_each_class)  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        """The score, with the sign that makes it rise towards `classes_[1]`. It is not shifted by the threshold.

        Many labels, and more than two classes, have a column for each of `classes_`. A class's score has its weight.
        """
        decision = self.rule.decision
        largest = np.finfo(float).max / 2  # scikit-learn's metrics refuse infinities
        if isinstance(decision, HighestClass):
            weighted = (self._applied(X)[0].values * decision.decider.weights).clip(-largest, largest)
            weighted = weighted[:, np.argsort(self._labels)]
            return weighted if len(decision.classes) > 2 else weighted[:, 1] - weighted[:, 0]
        scores = self.score_samples(X).clip(-largest, largest)
        if isinstance(decision, EachLabel):
            return scores * [-1 if each.decision.lower else 1 for each in decision.labels]
        return scores if self._is_positive_last != decision.lower else -scores

    @available_if(_gives_risks)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Only for a combined model, an equation or a calibrated score."""
        risks = self.score_samples(X)
        return np.column_stack((1 - risks, risks) if self._is_positive_last else (risks, 1 - risks))

    def save(self, path: str | PathLike[str]) -> None:
        """As `.json`, which `load_rule` reads, as `.sql`, or as `.txt`."""
        export_rule(self.rule, Path(path))

    def sql(self) -> str:
        """One expression that gives the class, or 1 or 0, and NULL for no decision. Many labels have one each."""
        return rule_sql(self.rule)

    def sentence(self) -> str:
        """The rule in words, for a protocol."""
        return rule_sentence(self.rule)


def classifier_of(result: Evaluation, score: str | int | None) -> RuleClassifier:
    return RuleClassifier(freeze(result, score))
