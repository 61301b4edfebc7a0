"""The collections in a result, whose members are looked up by the names that people use."""

from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from rarity_core.data.table import name_among
from rarity_core.evaluation.metric_names import metric_key
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.messages import InputError, listed, quoted
from rarity_core.results import showing

if TYPE_CHECKING:
    from rarity_core.results.score_result import ScoreResult


class MetricEstimates(dict[str, Estimate]):
    """The metrics at a threshold. Each is also found by a synonym, such as "recall"."""

    def __missing__(self, name: str) -> Estimate:
        if name not in self:
            raise KeyError(f"There is no metric {quoted(name)} at a threshold. The metrics are {', '.join(self)}.")
        return self[metric_key(name)]

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and super().__contains__(metric_key(name))

    def get(self, name: str, default: Any = None, /) -> Any:
        return super().get(metric_key(name), default)

    def __repr__(self) -> str:
        return showing.metrics_text(self)

    def _repr_html_(self) -> str:
        return showing.metrics_html(self)


class ScoreResults(tuple["ScoreResult", ...]):
    """The results of the scores, by place or by name."""

    @overload
    def __getitem__(self, key: SupportsIndex | str, /) -> "ScoreResult": ...

    @overload
    def __getitem__(self, key: slice, /) -> tuple["ScoreResult", ...]: ...

    def __getitem__(self, key: SupportsIndex | str | slice, /) -> "ScoreResult | tuple[ScoreResult, ...]":
        if not isinstance(key, str):
            return super().__getitem__(key)
        by_name = {name: score for score in self for name in (score.label, score.column) if name}
        by_name |= {score.name: score for score in self}
        try:
            return by_name[name_among(key, by_name, {})]
        except InputError:
            raise KeyError(f"There is no score {quoted(key)}. The scores are {listed(by_name, 20)}.") from None

    def __contains__(self, wanted: object) -> bool:
        return any(wanted in (score, score.name, score.column, score.label or score.name) for score in self)

    def __repr__(self) -> str:
        return showing.scores_text(self)

    def _repr_html_(self) -> str:
        return showing.scores_html(self)
