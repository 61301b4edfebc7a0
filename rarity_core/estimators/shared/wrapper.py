"""The base of the classifiers that wrap a learner and change only its threshold, its weights or its shape."""

from typing import Any

from sklearn.base import MetaEstimatorMixin
from sklearn.utils.metaestimators import available_if

from rarity_core.estimators.shared.base import Estimator, Matrix, PassesRowsOn


class Wrapper(MetaEstimatorMixin, PassesRowsOn):
    estimator_: Estimator

    @available_if(lambda self: hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Matrix:
        rows = self._rows(X)
        return self.estimator_.predict_proba(rows)

    def predict(self, X: Any) -> Any:
        rows = self._rows(X)
        return self.estimator_.predict(rows)
