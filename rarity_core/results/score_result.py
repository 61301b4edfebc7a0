"""The result of one score at its threshold."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rarity_core.data.scale import PLAIN, Scale
from rarity_core.data.segments import Cut, SegmentThresholds
from rarity_core.evaluation.job import Figures, leading_figures
from rarity_core.evaluation.metric import number_text
from rarity_core.evaluation.rules import rule_text
from rarity_core.inference.intervals.estimate import Estimate, json_number
from rarity_core.inference.tests.subgroups import Subgroups
from rarity_core.inference.thresholds.across_runs import AcrossRuns
from rarity_core.inference.thresholds.every_cutoff import CutoffRow, Level
from rarity_core.inference.thresholds.operating_point import OperatingPoint
from rarity_core.inference.thresholds.overload import CapacityResult
from rarity_core.inference.thresholds.periods import Periods
from rarity_core.inference.thresholds.stability import Stability
from rarity_core.results import showing
from rarity_core.results.follow_up import FollowUpResult
from rarity_core.results.named import MetricEstimates
from rarity_core.results.readers import ReaderResult
from rarity_core.results.risk_model import RiskValidation
from rarity_core.results.segments import SegmentChoice, SegmentResult

if TYPE_CHECKING:
    pass

CURVE_KEYS = ("auc", "average_precision", "break_even", "partial_auc", "partial_auc_standardised")


@dataclass(frozen=True, eq=False)
class ScoreResult:
    """One score at its threshold. A threshold of None flags nothing."""

    name: str
    direction: str
    positives: int
    negatives: int
    rows_dropped: int
    point: OperatingPoint
    tied_thresholds: tuple[float, ...]
    counts: dict[str, float]  # whole numbers, unless the rows have weights or repeat cases
    metrics: MetricEstimates
    expected: MetricEstimates | None  # in new cases, if the threshold was chosen or a model fitted on these rows
    stability: Stability | None
    auc: Estimate
    average_precision: Estimate
    break_even: Estimate
    partial_auc: Estimate | None = None
    partial_auc_standardised: Estimate | None = None
    column: str = ""  # its heading, where `name` is what it is called on screen
    scale: Scale = PLAIN
    amounts: dict[str, float] | None = None
    periods: Periods | None = None
    capacity: CapacityResult | None = None
    subgroups: Subgroups | None = None
    runs: AcrossRuns | None = None
    follow_up: FollowUpResult | None = None
    levels: tuple[Level, ...] = ()
    cutoffs: tuple[CutoffRow, ...] = ()
    readers: tuple[ReaderResult, ...] = ()
    calibration: RiskValidation | None = None  # for a stated risk, an equation, or a model from other data
    segments: tuple[SegmentResult, ...] = ()  # then the counts and the metrics above are their total's
    segment_choice: SegmentChoice | None = None  # if a rule chose their thresholds
    label: str = ""  # what its label is called, if that is one of many
    figures: Figures = field(default_factory=leading_figures)  # those that it shows of itself

    @property
    def cut(self) -> Cut:
        """One threshold, or those of the segments."""
        return self.point.cut

    @property
    def threshold(self) -> float | None:
        """It refuses if each segment has its own."""
        return self.point.threshold

    @property
    def single_threshold(self) -> float | None:
        """None also if each segment has its own."""
        return None if self.point.is_by_segment else self.threshold

    @property
    def rule(self) -> str:
        return rule_text(self.name, self.direction == "lower", self.cut, self.scale)

    @property
    def rule_and_opposite(self) -> tuple[str, str]:
        """What a table or a figure calls the flagged rows, and the others."""
        if self.threshold is None:
            return "Nobody", "Everyone"
        return self.rule, f"{self.name} {'>' if self.direction == 'lower' else '<'} {self.threshold_label}"

    @property
    def threshold_label(self) -> str | None:
        """The threshold as its word, or with its unit."""
        return None if self.single_threshold is None else self.scale.text(self.single_threshold)

    @property
    def expected_auc(self) -> Estimate | None:
        """For a score from a model that was fitted on these rows."""
        return self.expected.get("auc") if self.expected else None

    @property
    def auc_corrected(self) -> float | None:
        return self.expected_auc.value if self.expected_auc else None

    @property
    def capacity_of_periods(self) -> CapacityResult | None:
        """The capacity, if it is for the very periods that `periods` shows."""
        if self.capacity and self.periods and self.capacity.allowed.period == self.periods.calendar.period:
            return self.capacity
        return None

    def auc_text(self, number: Callable[[float], str] = number_text) -> str:
        if self.expected_auc is None:
            return self.auc.text(number)
        return f"{self.expected_auc.text(number)} corrected for optimism, and {number(self.auc.value)} before that"

    def estimates(self) -> dict[str, Estimate]:
        """The figures of the whole curve, then those at the threshold."""
        return {key: getattr(self, key) for key in CURVE_KEYS if getattr(self, key)} | self.metrics

    def to_dict(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "name": self.name,
            "column": self.column,
            "direction": self.direction,
            "positives": self.positives,
            "negatives": self.negatives,
            "rows_dropped": self.rows_dropped,
            **{key: estimate.to_dict() for key, estimate in self.estimates().items() if key in CURVE_KEYS},
            "threshold": json_number(self.single_threshold),
            "threshold_label": self.threshold_label,
            "tied_thresholds": [json_number(threshold) for threshold in self.tied_thresholds],
            "counts": self.counts,
            "metrics": {key: estimate.to_dict() for key, estimate in self.metrics.items()},
        }
        if self.label:
            found = {"label": self.label} | found
        if self.expected:
            found["expected"] = {key: estimate.to_dict() for key, estimate in self.expected.items()}
        if self.auc_corrected is not None:
            found["auc_corrected"] = json_number(self.auc_corrected)
        if isinstance(self.cut, SegmentThresholds):
            found["shared_threshold"] = json_number(self.cut.shared)
        if self.amounts:
            found["amounts"] = self.amounts
        if self.periods:
            found["periods"] = self.periods.to_list()
            found["trends"] = {trend.key: trend.to_dict() for trend in self.periods.trends}
        for key in ("calibration", "stability", "capacity", "subgroups", "runs", "follow_up", "segment_choice"):
            if part := getattr(self, key):
                found[key] = part.to_dict()
        for key in ("levels", "cutoffs", "readers", "segments"):
            if rows := getattr(self, key):
                found[key] = [row.to_dict() for row in rows]
        return found

    def __repr__(self) -> str:
        return showing.score_text(self)

    def _repr_html_(self) -> str:
        return showing.scores_html([self])
