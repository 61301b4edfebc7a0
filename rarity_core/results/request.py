"""What an evaluation is asked for."""

from dataclasses import dataclass, field

from rarity_core.data.time.calendars import Period
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.job import Curve, Figures, Job, costs_are_given, in_words_of, leading_figures
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.markers.screen import Screen
from rarity_core.inference.models.calibrated import Calibrated
from rarity_core.inference.models.combined import Model
from rarity_core.inference.models.refits import Fit
from rarity_core.inference.tests.head_to_head import Match
from rarity_core.inference.thresholds.operating_point import Cutoff
from rarity_core.inference.thresholds.optimism import Choice


@dataclass(frozen=True)
class Request:
    """How to evaluate an analysis. `cutoffs` has a place for each score, and None where that score follows the rule."""

    cutoffs: tuple[Cutoff | None, ...]
    rule: Criterion = field(default_factory=Criterion)
    assumptions: Assumptions = field(default_factory=Assumptions)
    intervals: Intervals = field(default_factory=Intervals)
    max_fpr: float | None = None
    stability: bool = False
    models: tuple[Model, ...] = ()  # those that were fitted on the analysis's own rows
    mappings: tuple[Calibrated, ...] = ()  # the same, from a score to a risk
    screen: Screen | None = None  # of the markers in those rows
    period: Period | None = None  # None stands for the capacity's, or one that suits the dates
    capacity: int | None = None  # reviews in each `capacity_period`
    capacity_period: Period | None = None  # None stands for `period`
    subgroup: str | None = None
    crossed_with: str | None = None
    rival: str | None = None  # the score to set against the first, head to head
    match: Match | None = None  # None asks for no such comparison
    margins: tuple[tuple[str, float], ...] = ()  # of non-inferiority, by metric
    classes: ClassChoice = field(default_factory=ClassChoice)  # it acts if the analysis decides among all its classes
    lists_cutoffs: bool = False
    saves_memory: bool = False  # for a result that is printed once, and never drawn
    defers_resamples: bool = False  # for a page that names the bootstrap of the choice, and shows none of its figures
    job: Job = "diagnostic"  # this and the next two are for the words alone
    as_percent: bool = False
    all_metrics: bool = False
    curve: Curve | None = None  # the one that the live panel opens with

    @property
    def choice(self) -> Choice:
        return Choice(self.rule, self.assumptions)

    @property
    def has_costs(self) -> bool:
        """No cost or saving is shown unasked until this holds."""
        return costs_are_given(self.rule, self.assumptions)

    @property
    def figures(self) -> Figures:
        return leading_figures(self.job, self.has_costs)

    @property
    def rule_text(self) -> str:
        return in_words_of(self.job, self.rule.text)

    @property
    def fits(self) -> tuple[Fit, ...]:
        return (*self.models, *self.mappings)
