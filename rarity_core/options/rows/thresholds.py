"""The rows of the table for the scores, their thresholds and their results."""

from rarity_core.evaluation.job import JOBS
from rarity_core.inference.tests.head_to_head import MATCHES
from rarity_core.options import kinds, writers
from rarity_core.options.kinds import Choice, Number, Switch, Text, Texts, Whole
from rarity_core.options.option import Need, Option, Step, panel
from rarity_core.options.pair_kinds import Captions, Limits, Pairs
from rarity_core.options.rows.shared import EVALUATING, READING, REPORTING, SEED_HELP

# fmt: off
COLUMNS = panel(
    "Columns", EVALUATING, Step.CHOOSE,
    Option("label", Text("COL"), "columns.label", "The column of true classes.", "outcome",
           write=writers.label, commands=READING, step=Step.OPEN),
    Option("positive", kinds.OneOrSeveral("VALUE"), "columns.positive",
           "The positive class, unless it is 1, true, yes or positive. There may be several.", "yes",
           commands=READING, step=Step.OPEN),
    Option("cases", Text("COL"), "source.classes.cases",
           "In place of a label: the positives' measurements or, beside a score, their counts.", "crp",
           write=writers.class_columns),
    Option("controls", Text("COL"), "source.classes.controls", "The same for the negatives.", "wbc",
           write=writers.class_columns),
    Option("scores", Texts("COL"), "columns.scores", "A column of scores. There may be several.", ["crp", "wbc"],
           flag="--score", write=writers.scores),
    Option("lower", kinds.NamesOrAll("COL"), "columns.lower", "A score whose low values mean positive.", "wbc"),
    Option("count", kinds.NameOrValues("COL"), "columns.count", "How often each row occurs.", "n"),
    Option("confidence_in", Pairs("SCORE=COL"), "columns.confidence_in",
           "This score is the confidence in the class that this column predicts.", {"risk": "predicted"},
           adds=True),
)

THRESHOLD = panel(
    "The threshold", EVALUATING, Step.CHOOSE,
    Option("threshold", kinds.Thresholds("T"), "",
           "Flag from this value on: one for all the scores, or one for each. `none` flags nothing, and `rule` "
           "lets the rule pick that score's. With segments, `US=0.5` sets one, and `others=0.4` the rest.", 10,
           write=writers.thresholds, step=Step.CUT),
    Option("chosen_here", Switch(), "",
           "State that a given threshold was chosen by looking at these data, so that it is corrected for "
           "optimism.", True, write=writers.chosen_here, step=Step.CUT),
    Option("optimize", Text("METRIC"), "decision.rule.objective",
           "Pick the best threshold for this metric, or for `break_even`. The default is `youden`; in a queue or "
           "with many labels it is `f1`, `cost` if costs are given, or the best that a limit allows.", "mcc",
           write=writers.objective),
    Option("at_least", Limits("METRIC=V", at_least=True), "decision.rule.constraints",
           "A floor on that choice, such as `sensitivity=0.9`.", {"sensitivity": 0.6},
           write=writers.limits(at_least=True), read=writers.limits_on(at_least=True)),
    Option("at_most", Limits("METRIC=V", at_least=False), "decision.rule.constraints",
           "A ceiling, such as `flagged=500`.", {"fpr": 0.6},
           write=writers.limits(at_least=False), read=writers.limits_on(at_least=False)),
    Option("prevalence", Number("P"), "decision.assumptions.prevalence", "Assume this share of positives.", 0.1),
    Option("cost_fp", Number("C"), "decision.assumptions.cost_fp",
           "The cost of a false alarm. The default is 1.", 2),
    Option("cost_fn", Number("C"), "decision.assumptions.cost_fn", "The cost of a miss. The default is 1.", 10),
    Option("f_lambda", Number("L"), "decision.assumptions.f_lambda",
           "The F-measure's weight on recall. The default is 0.5.", 0.8),
    Option("stability", Switch(), "report.with_stability",
           "Bootstrap the rule's choice, and score it out of bag.", True),
    Option("test_seen", Switch(), "decision.test_seen",
           "State that the threshold was set after the test rows had been seen.", True),
    Option("prespecified", Switch(), "",
           "State that the first score's threshold was fixed before these data were seen.", True,
           write=writers.prespecified, commands=REPORTING, step=Step.CUT),
)

MORE_RESULTS = panel(
    "More results", EVALUATING, Step.CHOOSE,
    Option("max_fpr", Number("F"), "decision.max_fpr", "Add the partial AUC up to this false-positive rate.", 0.2),
    Option("cutoffs", Switch(), "report.with_cutoffs", "List every cut-off, with its intervals.", True),
    Option("subgroup", kinds.NameOrValues("COL"), "checks.subgroup",
           "Give the results in each subgroup, the gaps between them, and tests of the differences.", "sex",
           write=writers.subgroup, turns_on="report.with_subgroups"),
    Option("crossed_with", kinds.NameOrValues("COL"), "checks.crossed_with",
           "Make a subgroup of each pair of values of the subgroup column and this one.", "site",
           write=writers.crossed_with, needs=Need("checks.subgroup", "Crossing needs a first subgroup column.")),
    Option("match", Choice(MATCHES), "checks.match",
           "Set the first two scores head to head: at their own thresholds, or matched.", "own",
           turns_on="report.with_head_to_head"),
    Option("rival", Text("COL"), "checks.rival", "Set this score head to head with the first.", "wbc",
           write=writers.rival, turns_on="report.with_head_to_head", commands=(*EVALUATING, "html_report"),
           step=Step.REPORT),
)

INTERVALS_AND_WORDING = panel(
    "Intervals and wording", EVALUATING, Step.CHOOSE,
    Option("interval", Choice(("wilson", "exact")), "decision.intervals.method",
           "The interval of a proportion. The default is `wilson`.", "exact", see="statistics.md#intervals"),
    Option("auc_interval", Choice(("newcombe", "delong")), "decision.intervals.auc",
           "The interval of an AUC, and of a difference of two. The default is `newcombe`; `delong` is pROC's.",
           "delong", see="statistics.md#intervals"),
    Option("level", Number("L"), "decision.intervals.level",
           "The level of every interval. The default is 0.95.", 0.9),
    Option("seed", Whole("N"), "decision.intervals.seed", SEED_HELP, 1),
    Option("names", Captions("COL=NAME"), "names", "What to call a column in the output.",
           {"crp": "C-reactive protein"}, flag="--name", write=writers.column_texts("name"),
           read=lambda names: tuple((each.column, each.name) for each in names if each.name)),
    Option("units", Captions("COL=UNIT"), "names", "A column's unit, such as ng/mL.", {"crp": "mg/L"},
           flag="--unit", write=writers.column_texts("unit"),
           read=lambda names: tuple((each.column, each.unit) for each in names if each.unit)),
    Option("view", Choice(JOBS), "decision.job",
           "The job, which sets the words, the first figures and the default rule.", "queue"),
    Option("all_metrics", Switch(), "report.all_metrics",
           "Print every metric with its key, and every score's table. JSON always has them.", True,
           commands=("evaluate",)),
    Option("percent", Switch(), "report.as_percent", "Print proportions as percentages.", True),
)
# fmt: on
