"""The rows of the table for comparing methods."""

from rarity_core.comparison.judge import JUDGES
from rarity_core.options import kinds, writers
from rarity_core.options.kinds import Number, Switch, Text, Texts, Whole
from rarity_core.options.option import Option, Step, panel
from rarity_core.options.pair_kinds import Settings
from rarity_core.options.rows.shared import COMPARING, EVALUATING, SEED_HELP, TRAINING

# fmt: off
FEATURES = panel(
    "Features", TRAINING, Step.CHOOSE,
    Option("drop", Texts("COL"), "comparison.features.drop", "A column that is not a feature.", "age"),
    Option("numeric", Texts("COL"), "comparison.features.numeric",
           "Use this column as numbers, even if it looks like an ID or a date.", "age"),
    Option("categorical", Texts("COL"), "comparison.features.categorical",
           "Use this column as categories, even if it looks like an ID or a date.", "n"),
    Option("derive", Texts("NAME=FORMULA"), "comparison.derive",
           'A feature made from others, as in `"bmi = weight / height^2"`.', "product = crp * wbc",
           see="comparison.md#your-knowledge", commands=COMPARING),
    Option("rises", Texts("COL"), "comparison.rises", "Risk can only rise with this feature.", "crp",
           commands=COMPARING),
    Option("falls", Texts("COL"), "comparison.falls", "Risk can only fall with this feature.", "wbc",
           commands=COMPARING),
)

METHODS = panel(
    "Methods", COMPARING, Step.CHOOSE,
    Option("methods", kinds.NamesOrObjects("KEY"), "comparison.methods",
           "A key from `rarity methods`. Without any, about six that suit the columns. "
           "`select_chi2+smote+adaboost` combines up to one selector, one sampler, one other and `recalibrate`.",
           "class_weight", flag="--method"),
    Option("settings", Settings("NAME=VALUE"), "comparison.settings",
           "`ratio` or `neighbours` for all methods, or one method's parameter, as in `smote_enn.vote=all`.",
           {"ratio": 0.8}, flag="--set", adds=True, commands=TRAINING),
    Option("learner", kinds.NameOrObject("KEY"), "comparison.learner",
           "`logistic` (the default), `tree`, `plain_tree`, `forest`, `boosted_trees`, `lightgbm`, `svm`, `knn`, "
           "`naive_bayes` or `mlp`.", "naive_bayes", commands=TRAINING),
    Option("tune", Switch(), "comparison.tune", "Tune the learner on inner folds.", True,
           see="comparison.md#learners"),
    Option("all_classes", Switch(), "comparison.features.all_classes",
           "Train on every class. The positive class is then the rarest, unless one is named.", True,
           see="comparison.md#every-class"),
    Option("budget", Number("SECONDS"), "search.budget",
           "About how long a search of every method may take. The default is 60.", 10,
           see="comparison.md#what-works-on-my-data", commands=("search",)),
)

FOLDS = panel(
    "Folds", TRAINING, Step.CHOOSE,
    Option("folds", Whole("N"), "comparison.folds", "Stratified folds. The default is 5.", 3,
           see="comparison.md#protocol", commands=COMPARING),
    Option("repeats", Whole("N"), "comparison.repeats",
           "Times to repeat the folds. The default is 5 on small data, and otherwise 1.", 1, commands=COMPARING),
    Option("group", kinds.NameOrValues("COL"), "comparison.features.group",
           "Keep the rows of a group, such as a patient, in one fold.", "patient"),
    Option("date", kinds.NameOrValues("COL"), "comparison.features.date",
           "Train on the past, and test on what follows.", "day", see="comparison.md#training-on-the-past"),
    Option("gap", Number("DAYS"), "comparison.features.gap", "The time between training and test.", 2),
    Option("seed", Whole("N"), "comparison.seed", SEED_HELP, 1),
)

VERDICT = panel(
    "The verdict", COMPARING, Step.CHOOSE,
    Option("judge", Text("METRIC"), "judge.metric",
           f"What decides the verdict: {', '.join(f'`{key}`' for key in JUDGES)}.", "average_precision",
           write=writers.judge, see="comparison.md#the-verdict"),
    Option("max_fpr", Number("F"), "judge.max_fpr",
           "For `partial_auc`: the highest false-positive rate. The default is 0.1.", 0.2),
    Option("cost_fp", Number("C"), "judge.cost_fp", "For `cost`: that of a false alarm.", 2),
    Option("cost_fn", Number("C"), "judge.cost_fn", "For `cost`: that of a miss.", 10),
    Option("capacity", Whole("N"), "judge.capacity", "For `recall_at_capacity`: the alerts among the tested rows.",
           20),
)

WORKERS = panel(
    "Workers", (*TRAINING, *EVALUATING, "check"), Step.OPEN,
    Option("jobs", Whole("N"), "",
           "Worker processes, or -1 for all cores. The default is one for each core, up to 8. No result depends "
           "on it. A file past the row limit is read in one process, unless this is given.", 1),
    Option("scheduler", Text("ADDRESS"), "",
           "Run the folds, or count a file past the row limit, on this Dask cluster.", "tcp://127.0.0.1:8786",
           see="serving.md#comparing-methods-on-a-cluster"),
)
# fmt: on
