"""The project: one frozen value that holds all that a user has decided.

These classes and their fields are also the format of a saved project (docs/projects.md). Give a new field a default,
and never rename one without a migration, such as that in `storage/format_1.py`.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from rarity_core.comparison.judge import Judge
from rarity_core.data.dataset import FeatureRoles
from rarity_core.data.labels import Positive
from rarity_core.data.markers import ScreenSettings
from rarity_core.data.readers.layouts import Readings
from rarity_core.data.reshaping import ClassColumns
from rarity_core.data.rows import PerGroup, RowChoices
from rarity_core.data.scores import Roles
from rarity_core.data.table import ReadOptions
from rarity_core.data.terms import Combination, MappingMethod
from rarity_core.evaluation.constraint import Constraint
from rarity_core.frozen.mapping import FileMapping
from rarity_core.frozen.rule import DecisionRule
from rarity_core.frozen.scores import Equation
from rarity_core.inference.tests.head_to_head import Match
from rarity_core.inference.thresholds.guarantee import Guarantee
from rarity_core.messages import InputError
from rarity_core.palette import SERIES
from rarity_core.project.decision import Decision
from rarity_core.project.figure_style import FigureStyle

MAX_SCORES = len(SERIES)  # in the dashboard, where each needs a colour
MAX_FURTHER_PANELS = 5
CHECKLISTS = {"auto": "The one that suits the study", "stard": "STARD 2015", "tripod": "TRIPOD+AI", "none": "None"}
_PAGE_WIDTH = 170.0  # millimetres


@dataclass(frozen=True)
class Join:
    """Another file, whose columns are added row for row by the ID `on`, which is one column or several."""

    name: str
    digest: str
    on: str | tuple[str, ...]
    sheet: str | None = None
    unmatched: tuple[tuple[str, str], ...] = ()  # one of its columns, and the value there of the rows that it lacks

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that make up the ID."""
        return (self.on,) if isinstance(self.on, str) else self.on


@dataclass(frozen=True)
class Source:
    """A file, and how it is read. `digest` is the SHA-256 of its bytes."""

    name: str
    digest: str
    reading: ReadOptions = field(default_factory=ReadOptions)
    sample: str | None = None  # its key, if it ships with the product
    join: Join | None = None
    classes: ClassColumns | None = None  # a column for each class, in place of a label
    readings: Readings = field(default_factory=Readings)  # unless readers have a row for each case that they read


@dataclass(frozen=True)
class ColumnName:
    """What a column is called on screen and in a report. Either may be empty."""

    column: str
    name: str = ""
    unit: str = ""


@dataclass(frozen=True)
class SecondFile:
    """Other cases, to test the thresholds on. A column that is not named here has its name from the first file."""

    source: Source
    reads_as_first: bool = True  # or else with its own options. The sheet is always its own
    label: str | None = None
    positive: Positive | None = None
    count: str | None = None  # "" says that it has none
    scores: tuple[tuple[str, str], ...] = ()  # any column of the first file, such as a score, and its name here
    new_rows_only: bool = False  # leave out the rows that the first file has too
    group: str | None = None  # its own, where the first file has none or calls it otherwise
    audit: str | None = None  # the same
    censored: Positive | None = None  # its own values for censoring, if they differ
    classes: tuple[tuple[str, str], ...] = ()  # a class, stage or segment of the first file, and its name here

    def mapping(self, first: Roles) -> FileMapping:
        """New rating words are not in it, since both files always have the same order."""
        label = ((first.label, self.label),) if self.label else ()
        group = ((first.group, self.group),) if first.group and self.group else ()
        return FileMapping((*label, *group, *self.scores), self.positive, classes=self.classes)


@dataclass(frozen=True)
class Features:
    """Every column is a feature, except the label, the group, the date, those dropped, and IDs and constants."""

    drop: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    group: str | None = None
    date: str | None = None  # folds then train on the past
    gap: float | None = None
    all_classes: bool = False

    def roles(self, label: str, positive: Positive | None) -> FeatureRoles:
        return FeatureRoles(label, positive, **asdict(self))


@dataclass(frozen=True)
class ComparisonSettings:
    features: Features = field(default_factory=Features)
    methods: tuple[str, ...] | None = None  # None stands for those that suit the columns
    settings: tuple[tuple[str, int | float | str], ...] = ()  # by name, such as "ratio" or "smote_enn.vote"
    derive: tuple[str, ...] = ()
    rises: tuple[str, ...] = ()
    falls: tuple[str, ...] = ()
    learner: str = "logistic"
    folds: int = 5
    repeats: int | None = None  # None stands for several on small data, and otherwise one
    seed: int = 0
    tune: bool = False


@dataclass(frozen=True)
class SearchSettings:
    """The search takes its features, learner, seed and settings from the comparison."""

    budget: float = 60  # seconds
    is_main: bool = False  # `rarity compare` then gives the search, as with --all


@dataclass(frozen=True)
class RateStudySettings:
    sampler: str | None = None  # None stands for one that suits the columns
    learner: str = "svm"


@dataclass(frozen=True)
class HeldOutScore:
    """A method's held-out scores from a finished comparison, as one more column of the table."""

    name: str
    method: str
    comparison: ComparisonSettings
    from_search: bool = False  # the method was picked among many, on these same rows


@dataclass(frozen=True)
class PublishedResult:
    """A classifier from a paper: TP, FP, FN and TN, or FPR and TPR. It may be only partly typed in."""

    name: str | None = None
    cells: tuple[float | None, float | None, float | None, float | None] = (None, None, None, None)
    rates: tuple[float | None, float | None] = (None, None)


@dataclass(frozen=True)
class NextStudy:
    """What a sample size is for. A figure that is None is taken from this study."""

    goal: Literal["margin", "auc", "paired", "unpaired"] = "margin"  # the last two compare two AUCs
    sensitivity: float | None = None
    specificity: float | None = None
    margin: float = 0.05
    auc: float | None = None
    power: float = 0.9
    prevalence: float | None = None
    against: float | None = None  # the other AUC
    correlation: float | None = None  # of the two scores, within a class
    auc_margin: float | None = None  # of non-inferiority


@dataclass(frozen=True)
class Checks:
    """The choices in the views that test a cut-off and compare scores."""

    guarantee: Guarantee = field(default_factory=Guarantee)
    rule_out_sensitivity: float = 0.95
    rule_in_specificity: float = 0.95
    plotted_metrics: tuple[str, ...] = ("sensitivity", "specificity", "ppv", "npv")
    subgroup: str | None = None
    crossed_with: str | None = None  # a second column of subgroups
    class_columns: tuple[tuple[str, str], ...] = ()  # a class, and its column of probabilities
    published: tuple[PublishedResult, ...] = ()
    rival: str | None = None  # the score to set against the one in view; the next, unless one is named
    match: Match = "alerts"
    next_study: NextStudy = field(default_factory=NextStudy)
    characteristics: tuple[str, ...] | None = None  # of the patients, for a report. None stands for the analysis's own
    limits: tuple[Constraint, ...] = ()  # that the rule must meet in the second file
    named_limits: tuple[tuple[str, bool, float], ...] = ()  # the same, on such as "macro_f1"; True is for a floor
    by_bound: bool = False  # a whole interval must meet them, and not only the estimate
    against: str | None = None  # a column of the second file that the rule must be no worse than
    against_is_lower: bool = False  # its low values mean positive
    margins: tuple[tuple[str, float], ...] = ()  # by how much the rule may be worse, in each metric

    @property
    def subgroup_columns(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.subgroup, self.crossed_with)))


@dataclass(frozen=True)
class ReportSettings:
    with_threshold: bool = True
    with_stability: bool = False  # bootstrap the rule's choice
    with_second_file: bool = True  # or the test rows
    with_guarantee: bool = False
    with_zones: bool = False
    with_subgroups: bool = False
    with_sample_size: bool = False
    with_head_to_head: bool = False
    with_cutoffs: bool = False
    with_times: bool = False  # each row's follow-up time, so that the HTML report's horizon can move
    as_percent: bool = False  # proportions, such as the sensitivity
    all_metrics: bool = False  # in printed text
    with_comparison: bool = True
    figure: str = "roc"  # the report's main figure, which can also be saved by itself
    style: FigureStyle = field(default_factory=FigureStyle)
    panels: tuple[str, ...] = ()  # further figures in the main one's file, as B, C and so on
    with_characteristics: bool = True
    checklist: str = "auto"  # one of `CHECKLISTS`, for the Word file

    def with_panels(self, kinds: tuple[str, ...]) -> "ReportSettings":
        """Panels take the width of a page, unless another width was chosen."""
        kinds = tuple(dict.fromkeys(kinds))
        if len(kinds) > MAX_FURTHER_PANELS:
            raise InputError(f"A figure has room for {MAX_FURTHER_PANELS} further panels.", "panels")
        usual = {False: FigureStyle().width, True: _PAGE_WIDTH}
        width = usual[bool(kinds)] if self.style.width == usual[bool(self.panels)] else self.style.width
        return replace(self, panels=kinds, style=replace(self.style, width=width))

    def with_figure(self, kind: str) -> "ReportSettings":
        """Another figure has other axes, so it does not keep their titles."""
        if kind == self.figure:
            return self
        return replace(self, figure=kind, style=replace(self.style, x_label="", y_label=""))


@dataclass(frozen=True)
class Project:
    source: Source
    columns: Roles
    names: tuple[ColumnName, ...] = ()
    rows: RowChoices = field(default_factory=RowChoices)
    per_group: PerGroup | None = None  # merge each group into one row
    combined: tuple[Combination, ...] = ()
    calibrated: tuple[tuple[str, MappingMethod], ...] = ()  # scores that are also offered as risks
    times_amount: tuple[str, ...] = ()  # probabilities that are also offered times the amount
    second_file: SecondFile | None = None
    new_groups_only: bool = False  # a test leaves out the groups that also have rows among those chosen on
    held_out: tuple[HeldOutScore, ...] = ()
    decision: Decision = field(default_factory=Decision)
    checks: Checks = field(default_factory=Checks)
    comparison: ComparisonSettings | None = None  # None until the user asks for one
    judge: Judge = field(default_factory=Judge)
    search: SearchSettings = field(default_factory=SearchSettings)
    rate_study: RateStudySettings = field(default_factory=RateStudySettings)
    report: ReportSettings = field(default_factory=ReportSettings)
    as_is: tuple[str, ...] = ()  # the doubts where the data mean what they say: "CODE=COLUMN", "CODE" or "all"
    frozen: tuple[DecisionRule, ...] = ()  # on other data than its own: the rules as they were chosen there
    chooses_again: bool = False  # and then they do not act
    screen: ScreenSettings = field(default_factory=ScreenSettings)
    equations: tuple[Equation, ...] = ()  # published models, whose risks are offered as scores

    @property
    def frozen_now(self) -> tuple[DecisionRule, ...]:
        """The frozen rules that act."""
        return () if self.chooses_again else self.frozen

    @property
    def sources(self) -> dict[str, Source]:
        """Every file, by the folder that holds it in a saved project."""
        sources = {"data": self.source}
        if self.second_file:
            sources["second"] = self.second_file.source
        if join := self.source.join:
            sources["joined"] = Source(join.name, join.digest)
        return sources

    @property
    def subject(self) -> tuple[object, ...]:
        """The table and the class that is looked for in it. Thresholds and comparisons do not carry over to another."""
        source = self.source
        label = None if self.columns.label_scores else self.columns.label  # many labels stay one study as they change
        return (source.name, source.digest, source.reading.sheet, label, self.columns.positive)
