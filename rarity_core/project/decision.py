"""Where to cut: the rule and its limits, costs and prevalence, each score's own threshold, and the pins."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from rarity_core.data.ratings import rating_at
from rarity_core.data.time.calendars import Period
from rarity_core.evaluation.analysis import Analysis, Ranking
from rarity_core.evaluation.capacity import Capacity, Within
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.job import Curve, Job, proposed_job
from rarity_core.evaluation.metric import Assumptions
from rarity_core.evaluation.rules import Criterion
from rarity_core.frozen.rule import SeenFile
from rarity_core.inference.intervals.settings import Intervals
from rarity_core.inference.tests.non_inferiority import check_margin
from rarity_core.inference.thresholds.operating_point import Cutoff, OperatingPoint, operating_point
from rarity_core.messages import InputError, Note, counted, listed, quoted
from rarity_core.project.saved_cutoffs import (
    Direction,
    Mark,
    Pin,
    ScoreCutoff,
    Tuning,
    is_lost,
    threshold_now,
    views_of,
    word_of,
)

MAX_PINS = 6
_WITHOUT_LIMITS = ("youden", "corner_distance", "break_even")


@dataclass(frozen=True)
class Decision:
    """A score without a cut-off follows the rule.

    Cut-offs and pins stay while their score is flipped or left out, and act again when it comes back.
    """

    rule: Criterion = field(default_factory=Criterion)
    assumptions: Assumptions = field(default_factory=Assumptions)
    intervals: Intervals = field(default_factory=Intervals)
    max_fpr: float | None = None
    active: str | None = None  # the score in view; the first, unless one is named
    cutoffs: tuple[ScoreCutoff, ...] = ()
    pins: tuple[Pin, ...] = ()
    curve: Curve | None = None  # None stands for the one that the job opens with
    job: Job | None = None  # None stands for the one that the data suggest
    period: Period | None = None  # by which results are shown; None stands for the capacity's, or one that suits
    capacity: int | None = None  # reviews in each `capacity_period`
    capacity_period: Period | None = None  # None stands for `period`, and takes its value once there is a capacity
    test_seen: bool = False  # the user says that the cut-offs were set after the test rows had been seen
    margins: tuple[tuple[str, float], ...] = ()  # by how much the score in view may be worse than the others
    classes: ClassChoice = field(default_factory=ClassChoice)  # it acts if all the classes are decided at once
    tunings: tuple[Tuning, ...] = ()

    def __post_init__(self) -> None:
        for metric, margin in self.margins:
            if metric not in ("auc", "sensitivity", "specificity"):
                text = f"A margin is for auc, sensitivity or specificity, not {quoted(metric)}."
                raise InputError(text, {"margins": {"auc": 0.05}})
            check_margin(margin, 1)
        if self.max_fpr is not None and not 0 < self.max_fpr <= 1:
            raise InputError("The partial AUC needs a false-positive rate above 0, up to 1.", {"max_fpr": 0.1})
        if self.capacity is not None and not (self.capacity >= 1 and float(self.capacity).is_integer()):
            raise InputError("The capacity is a whole number of reviews, from 1 up.", {"capacity": 100})
        if self.capacity and not self.capacity_period:
            object.__setattr__(self, "capacity_period", self.period)
        limit = None
        if self.rule.within_capacity and self.capacity and self.capacity_period:
            limit = Capacity(self.capacity, self.capacity_period)
        if limit != self.rule.capacity:
            object.__setattr__(self, "rule", replace(self.rule, capacity=limit))

    def period_of_capacity(self, analysis: Analysis) -> Period | None:
        """That of the capacity, or of one that is typed next. None without dates."""
        calendars = analysis.calendars
        if calendars is None:
            return None
        return self.capacity_period or self.period or calendars.proposed_period

    def with_settled_capacity(self, analysis: Analysis) -> "Decision":
        """A capacity stays one for the period that it was given for, whatever dates or view come later."""
        if self.capacity is None or self.capacity_period:
            return self
        return replace(self, capacity_period=self.period_of_capacity(analysis))

    def with_capacity(self, reviews: int | None, period: Period | None) -> "Decision":
        """A rule that keeps within the capacity follows it, and loses that limit when the capacity goes."""
        rule = self.rule if reviews else replace(self.rule, within_capacity=None)
        return replace(self, rule=rule, capacity=reviews, capacity_period=period)

    def within_capacity(self, analysis: Analysis, within: Within) -> "Decision":
        """The score in view follows the rule, at the best that the capacity allows."""
        rule = self.rule
        objective = rule.objective
        if analysis.roles.amount or self.assumptions.has_costs:
            objective = objective if rule.is_by_cost else "net_saving"
        elif objective in _WITHOUT_LIMITS:
            objective = "sensitivity"
        others = tuple(limit for limit in rule.constraints if limit.key != "flagged")
        rule = Criterion(objective, others, within, parity=rule.parity)
        settled = self.with_settled_capacity(analysis)
        return settled.with_rule(analysis, rule, self.assumptions, also=(self.active_ranking(analysis),))

    def job_of(self, analysis: Analysis) -> Job:
        return self.job or proposed_job(analysis)

    def with_job(self, analysis: Analysis, job: Job) -> "Decision":
        """No threshold moves, not even one that stands in for a rule that cannot be met."""
        changed = replace(self, job=job)
        for ranking in analysis.rankings:
            before = self.point_of(analysis, ranking)
            if before.cut != changed.point_of(analysis, ranking).cut:
                changed = changed.with_cutoff(ranking, Cutoff(None, "kept").at(before.cut))
        return changed

    def active_place(self, analysis: Analysis) -> int:
        names = analysis.roles.scores
        return names.index(self.active) if self.active in names else 0

    def active_ranking(self, analysis: Analysis) -> Ranking:
        return analysis.rankings[self.active_place(analysis)]

    def saved_cutoff(self, ranking: Ranking) -> ScoreCutoff | None:
        return next((each for each in self.cutoffs if each.on == Direction.of(ranking)), None)

    def cutoff_of(self, ranking: Ranking) -> Cutoff | None:
        """A score that no longer has the rating of its cut-off follows the rule. A guarantee is found again."""
        saved = self.saved_cutoff(ranking)
        if saved is None or (saved.cutoff.frozen_on and ranking.scores.scale.left_out):
            return None  # a model that has been fitted again is not the one that the threshold was frozen for
        if saved.cutoff.segments:  # they wait while the segments are other ones
            return saved.cutoff if saved.cutoff.segments.is_for(ranking.scores.segments) else None
        if is_lost(saved, ranking):
            return replace(saved.cutoff, threshold=None, frozen_on="") if saved.cutoff.guarantee else None
        return replace(saved.cutoff, threshold=threshold_now(saved, ranking))

    def point_of(self, analysis: Analysis, ranking: Ranking) -> OperatingPoint:
        return operating_point(ranking, self.rule, self.cutoff_of(ranking), self.assumptions, self.job_of(analysis))

    def files_seen(self, ranking: Ranking) -> tuple[SeenFile, ...]:
        """The second files that were in view when the score's threshold was set."""
        saved = self.saved_cutoff(ranking)
        views = saved.seen if saved else ()
        return tuple(SeenFile(view.file, view.digest, view.sheet) for view in views if view.digest)

    def _pins_on(self, ranking: Ranking) -> list[Pin]:
        return [pin for pin in self.pins if pin.on == Direction.of(ranking)]

    def pinned(self, ranking: Ranking) -> list[float | None]:
        return [threshold_now(pin, ranking) for pin in self._pins_on(ranking) if not is_lost(pin, ranking)]

    def shown_pins(self, analysis: Analysis) -> list[Pin]:
        """Each with only its direction and its present threshold."""
        rankings = {Direction.of(ranking): ranking for ranking in analysis.rankings}
        pins = [(pin, rankings[pin.on]) for pin in self.pins if pin.on in rankings]
        return [Pin(pin.on, threshold_now(pin, ranking)) for pin, ranking in pins if not is_lost(pin, ranking)]

    def _lost_cutoff(self, ranking: Ranking) -> str:
        """That the rating of a fixed cut-off is gone, if it is."""
        saved = self.saved_cutoff(ranking)
        if not (saved and is_lost(saved, ranking)):
            return ""
        if not (saved.cutoff.frozen_on or saved.cutoff.origin in ("direct", "prespecified")):
            return ""
        word = quoted(word_of(saved))
        return f"The cut-off of {quoted(ranking.name)} was at {word}, which is no longer one of its values."

    def require_ratings(self, rankings: Iterable[Ranking]) -> None:
        """Where nobody watches, a fixed cut-off must not turn into a rule's."""
        for ranking in rankings:
            if lost := self._lost_cutoff(ranking):
                raise InputError(f"{lost} Choose another, or a rule.", "threshold", "optimize")

    def lost_ratings(self, ranking: Ranking) -> list[str]:
        """What has become of a cut-off and of pins whose ratings are gone."""
        sentences = []
        if lost := self._lost_cutoff(ranking):
            sentences.append(f"{lost} So the rule picks its threshold.")
        if words := [word_of(pin) for pin in self._pins_on(ranking) if is_lost(pin, ranking)]:
            pins = counted(len(words), "pin")
            sentences.append(f"{quoted(ranking.name)} no longer has {listed(words)}, which removes {pins}.")
        return sentences

    def hidden_pin_notes(self, ranking: Ranking) -> list[Note]:
        flipped = Direction(ranking.column, not ranking.scores.lower)
        hidden = sum(pin.on == flipped for pin in self.pins)
        if not hidden:
            return []
        text = f"{quoted(ranking.name)} has {counted(hidden, 'pin')} for its other direction. Flip it back to see them."
        return [Note("pins_hidden", text)]

    def with_cutoff(self, ranking: Ranking, cutoff: Cutoff | None) -> "Decision":
        """None lets the score follow the rule again."""
        saved = self.saved_cutoff(ranking)
        others = tuple(each for each in self.cutoffs if each is not saved)
        if cutoff is None:
            return replace(self, cutoffs=others) if saved else self
        if cutoff == self.cutoff_of(ranking):
            return self
        rating = rating_at(ranking.scores.scale, cutoff.threshold)
        earlier: list[Mark] = [*filter(None, [saved]), *self._pins_at(ranking, cutoff.threshold)]
        views = views_of(ranking, earlier)
        if saved is None or cutoff.cut != saved.cutoff.cut:
            views += tuple(each.view for each in self.tunings if each.on.score == ranking.column)
        new = ScoreCutoff(Direction.of(ranking), cutoff, rating, tuple(dict.fromkeys(views)))
        return replace(self, cutoffs=(*others, new))

    def _pins_at(self, ranking: Ranking, threshold: float | None) -> list[Pin]:
        return [pin for pin in self._pins_on(ranking) if threshold_now(pin, ranking) == threshold]

    def _recorded_pin(self, ranking: Ranking, threshold: float | None) -> Pin:
        if same := self._pins_at(ranking, threshold):
            return same[0]
        earlier: list[Mark] = [*filter(None, [self.saved_cutoff(ranking)])]
        rating = rating_at(ranking.scores.scale, threshold)
        return Pin(Direction.of(ranking), threshold, rating, views_of(ranking, earlier))

    def with_pins(self, analysis: Analysis, pins: list[Pin]) -> "Decision":
        """These in place of the pins on the analysis's scores."""
        rankings = {Direction.of(ranking): ranking for ranking in analysis.rankings}
        shown = self.shown_pins(analysis)
        hidden = [pin for pin in self.pins if pin.on not in rankings]
        if pins == shown and len(hidden) + len(shown) == len(self.pins):
            return self
        recorded = [self._recorded_pin(rankings[pin.on], pin.threshold) for pin in pins[: max(MAX_PINS, len(shown))]]
        return replace(self, pins=(*hidden, *recorded))

    def with_rule(
        self, analysis: Analysis, rule: Criterion, assumptions: Assumptions, also: tuple[Ranking, ...] = ()
    ) -> "Decision":
        """A new rule for the scores that follow one, and `also` for these. Where it finds no threshold, none moves."""
        changed = replace(self, rule=rule, assumptions=assumptions)
        for ranking in analysis.rankings:
            before = self.point_of(analysis, ranking)
            if not before.follows_rule and ranking not in also:
                continue
            if ranking.problem(changed.rule, assumptions):
                changed = changed.with_cutoff(ranking, Cutoff(None, "kept").at(before.cut))
            else:
                changed = changed.with_cutoff(ranking, None)
        return changed
