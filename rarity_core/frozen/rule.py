"""The frozen rule. These classes and their fields are the format of a rule file (docs/rules.md).

A file of any earlier release must open: give a new field a default, and never rename one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import cast

from rarity_core.data.conditions import Condition
from rarity_core.data.doubts.missing_codes import MISSING_CODE
from rarity_core.data.follow_up.clock import TimeUnit
from rarity_core.data.labels import Positive
from rarity_core.data.rows import PerGroup
from rarity_core.data.scores import OPTIONAL_ROLES
from rarity_core.data.table import ReadOptions
from rarity_core.evaluation.classes.choice import ClassChoice
from rarity_core.evaluation.metric import Assumptions
from rarity_core.frozen.decisions import Decision, EachLabel, Label, Threshold
from rarity_core.frozen.reading import Reading
from rarity_core.frozen.scores import Rated, Score
from rarity_core.frozen.stored import Unbounded
from rarity_core.messages import InputError, quoted

_NO_OVERRIDES = ReadOptions()


@dataclass(frozen=True)
class Merging:
    """The rows of a group are one case. With "highest", the columns in `lower` give their lowest value."""

    group: str
    summary: PerGroup
    lower: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    """The columns that a test of the rule needs, and that applying it does not. They are as in `Roles`."""

    label: str
    positive: Positive
    count: str | None = None
    group: str | None = None
    weight: str | None = None
    amount: str | None = None
    date: str | None = None
    audit: str | None = None
    empty_amount: float | None = None
    negative: str | None = None  # the other class, if there was only one
    run: tuple[str, ...] = ()
    time: str | None = None
    time_start: str | None = None
    horizon: float | None = None
    censored: Positive | None = None
    time_unit: TimeUnit | None = None
    reader: str | None = None


@dataclass(frozen=True)
class SeenFile:
    file: str
    digest: str
    sheet: str | None = None


@dataclass(frozen=True)
class AlsoSeen:
    """The test data that were in view when a threshold was set by hand. They are no independent test of it."""

    test_rows: bool = False
    files: tuple[SeenFile, ...] = ()


@dataclass(frozen=True)
class ChosenOn:
    file: str
    digest: str | None  # the SHA-256 of the file's bytes. A DataFrame has none
    rows: int  # with a label and a score
    positives: int
    how: str  # it continues "The threshold was …"
    held_out: tuple[Condition, ...] = ()  # the test rows, which had no part in it unless they were `also_seen`
    assumptions: Assumptions = field(default_factory=Assumptions)
    among_classes: ClassChoice = field(default_factory=ClassChoice)  # only its objective, its costs and its limit
    also_seen: AlsoSeen = field(default_factory=AlsoSeen)


@dataclass(frozen=True)
class Figure:
    metric: str
    value: Unbounded
    low: Unbounded | None = None
    high: Unbounded | None = None


@dataclass(frozen=True)
class Expected:
    """What to expect in new cases. `basis` continues "These figures are …"."""

    basis: str
    level: float
    figures: tuple[Figure, ...]

    def figure(self, metric: str) -> Figure | None:
        return next((each for each in self.figures if each.metric == metric), None)


@dataclass(frozen=True)
class Profile:
    """The scores of the rule's own data, to tell drift by. Shares allow for counts and weights."""

    flagged: float  # of the rows that have a score. Among several classes, it is the share that gets one
    undecided: float  # the share of the rows without a score
    quantiles: tuple[tuple[Unbounded, float], ...]  # rising scores, each with the share that is at or below it
    size: float  # how many independent and equal cases the data are worth
    shares: tuple[float, ...] = ()  # that each class gets, of the rows that have a score
    of_labels: tuple["Profile", ...] = ()

    def __post_init__(self) -> None:
        shares = (self.flagged, self.undecided, *dict(self.quantiles).values(), *self.shares)
        if not all(0 <= share <= 1 for share in shares):
            raise InputError("A share must be from 0 to 1.")
        if not self.size > 0:
            raise InputError("The size must be above 0.")
        if list(self.quantiles) != sorted(self.quantiles):
            raise InputError("The quantiles must rise.")


@dataclass(frozen=True, kw_only=True)
class DecisionRule:
    """If each class or label has a score of its own, `score` and `outcome` are those of one of them."""

    score: Score
    decision: Decision
    title: str = ""  # the score's display name
    unit: str = ""
    reading: Reading = field(default_factory=Reading)
    where: tuple[Condition, ...] = ()  # a row that does not meet them all gets no decision
    per_group: Merging | None = None
    outcome: Outcome
    chosen_on: ChosenOn
    expected: Expected | None = None
    profile: Profile

    def __post_init__(self) -> None:
        decision = self.decision
        if isinstance(self.score, Rated):
            words = dict(enumerate(self.score.words, 1))
            for cutoff in (each for each in decision.cutoffs if each is not None):
                if cutoff not in words or (isinstance(decision, Threshold) and decision.word != words[int(cutoff)]):
                    name = quoted(self.name)
                    raise InputError(f"The threshold of {name} must be a word of its order, with its place there.")
        labels = decision.labels if isinstance(decision, EachLabel) else ()
        if (len(self.profile.shares), len(self.profile.of_labels)) != (len(decision.answers), len(labels)):
            raise InputError("A rule's profile must have a part for each of its classes or labels.")

    @property
    def parts(self) -> tuple["DecisionRule", ...]:
        """A rule for each decision that a row gets: one for each label, or else only this one."""
        if not isinstance(self.decision, EachLabel):
            return (self,)
        return tuple(
            replace(
                self,
                score=each.score,
                decision=each.decision,
                outcome=replace(self.outcome, label=each.label, positive=each.positive, negative=None),
                profile=profile,
                expected=None,
            )
            for each, profile in zip(self.decision.labels, self.profile.of_labels, strict=True)
        )

    @property
    def headings(self) -> tuple[str, ...]:
        """What a table calls the decision of each of its `parts`."""
        if isinstance(self.decision, EachLabel):
            return tuple(f"flagged_{each.label}" for each in self.decision.labels)
        return ("predicted",) if self.decision.answers else ("flagged",)

    @property
    def name(self) -> str:
        return self.title or self.score.heading

    @property
    def text(self) -> str:
        """Such as "s100b ≥ 0.08"."""
        return self.decision.text(self.name, self.unit)

    @property
    def deciding(self) -> tuple[Score, ...]:
        """The scores that its decision reads."""
        return self.decision.scores or (self.score,)

    @property
    def scores(self) -> tuple[Score, ...]:
        """The same, each after those inside it."""
        return tuple(each for score in self.deciding for each in (*score.parts, score))

    @property
    def score_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for score in self.deciding for name in score.columns))

    @property
    def label_columns(self) -> tuple[str, ...]:
        """Those that a test of it needs."""
        if isinstance(self.decision, EachLabel):
            return tuple(each.label for each in self.decision.labels)
        return (self.outcome.label,)

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that a file needs for its rows to get a decision."""
        sure = (self.reading.column(name).confidence for name in self.score_columns)
        names = [*self.score_columns, *(each.predicted for each in sure if each), *self.decision.columns]
        names += [condition.column for condition in self.where]
        return tuple(dict.fromkeys((*names, *([self.per_group.group] if self.per_group else ()))))

    @property
    def columns_to_test(self) -> tuple[str, ...]:
        """All that a test of it can use."""
        roles = filter(None, (getattr(self.outcome, role, None) for role in OPTIONAL_ROLES))
        return tuple(dict.fromkeys((*self.columns, *self.label_columns, *roles, *self.outcome.run)))

    @property
    def as_is(self) -> tuple[str, ...]:
        """The doubts about its columns that were settled on its own data."""
        return tuple(f"{MISSING_CODE}={each.column}" for each in self.reading.columns if each.has_codelike_values)

    def read_options(self, headings: Iterable[str], own: ReadOptions = _NO_OVERRIDES) -> ReadOptions:
        """How to read a file with these headings. `own` is what the user says of that file, such as its sheet."""
        orders = tuple((each.column, each.words) for each in self.scores if isinstance(each, Rated))
        return self.reading.options(headings, replace(own, order=(*orders, *own.order)))


def with_labels(rule: DecisionRule, parts: list[DecisionRule]) -> DecisionRule:
    """The rule whose `parts` are these, each of which has one threshold."""
    labels = (
        Label(each.outcome.label, each.outcome.positive, each.score, cast(Threshold, each.decision)) for each in parts
    )
    first = parts[0]
    outcome = replace(rule.outcome, label=first.outcome.label, negative=None)
    profile = replace(first.profile, of_labels=tuple(each.profile for each in parts))
    return replace(rule, score=first.score, decision=EachLabel(tuple(labels)), outcome=outcome, profile=profile)
