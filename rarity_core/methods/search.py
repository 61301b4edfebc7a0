"""Methods that search widely for rules, by evolution or by trying them all."""

from rarity_core.estimators.rules.fuzzy_rules import MOST_RULES, FuzzyRules
from rarity_core.estimators.sampling.egis_chc import EgisCHC
from rarity_core.estimators.search.brute import FULL_ROWS, Brute
from rarity_core.estimators.search.evolved_rules import MOST_LEAVES, GeneticRules, TreeGenetic
from rarity_core.estimators.shared.exemplars import MOST_ROWS
from rarity_core.methods.method import NEIGHBOURS, Context, Method, Parameter, Settings

FAMILY = "Search"


def _population(default: int) -> Parameter:
    return Parameter("population", "Population", default, (4, 1000))


def _evaluations(default: int) -> Parameter:
    return Parameter("evaluations", "Most candidates to try", default, (100, 100 * default))


def _fuzzy_rules(context: Context, settings: Settings) -> FuzzyRules:
    neighbours = context.neighbours(settings["neighbours"])
    return FuzzyRules(settings["labels"], neighbours, settings["population"], settings["evaluations"], context.seed)


METHODS: tuple[Method, ...] = (
    Method(
        "genetic_rules",
        "Genetic rules",
        FAMILY,
        "Weiss (1999)",
        "Breeds rules for the rare class, favouring those that are both precise and broad. "
        "Rules that find the same rare rows must share the credit, so that each kind of rare case gets its own.",
        "described",
        choices="Timeweaver's search, on rows instead of event sequences. "
        "The list of rules with the best F1 flags a row; weaker rules only rank the rest. It stops when that "
        "list no longer improves.",
        own_learner="rules",
        model=lambda context, settings: GeneticRules(**settings, random_state=context.seed),
        parameters=(
            _population(100),
            Parameter("steps", "Most steps", 2000, (10, 100_000)),
            Parameter("max_conditions", "Most conditions in a rule", 4, (1, 10)),
        ),
        fits=0,
        effort=lambda rows, columns: 0.4 + rows * (columns + 100) * 2e-7,
    ),
    Method(
        "tree_genetic",
        "Tree with genetic rules",
        FAMILY,
        "Carvalho and Freitas (2002)",
        "A decision tree answers wherever its leaves hold many rows. "
        "In the small leaves, where trees make most errors, rules bred on the features it did not use there answer.",
        "described",
        choices="The tree is kept small by five rows to a leaf, not by pruning. "
        "Rules start with about two conditions, are pruned more gently than in KEEL's version, and stop evolving after "
        "ten generations without gain. The score is the Laplace rate of the leaf or rule that decides.",
        own_learner="a tree and rules",
        model=lambda context, settings: TreeGenetic(**settings, random_state=context.seed),
        parameters=(
            Parameter("small", "Most rows in a small leaf", 10, (5, 100)),
            _population(200),
            Parameter("generations", "Most generations", 50, (1, 1000)),
        ),
        fits=0,
        effort=lambda rows, columns: rows * columns * 3e-6 + min(rows / 70, MOST_LEAVES) * (columns + 10) * 6e-4,
    ),
    Method(
        "brute",
        "Brute",
        FAMILY,
        "Riddle, Segal and Etzioni (1994)",
        "Tries every rule of up to three conditions, and keeps those that pick out the rare class most precisely. "
        "It finds features that matter only together, which a tree passes over.",
        "described",
        choices="Rules are ranked by Laplace accuracy on ten bins of each feature, and must cover 5% of the rare rows. "
        "A search too large for the budget uses fewer bins, and then fewer features.",
        own_learner="rules",
        model=lambda _, settings: Brute(**settings),
        parameters=(
            Parameter("depth", "Most conditions in a rule", 3, (1, 3)),
            Parameter("bins", "Bins for each feature", 10, (2, 50)),
            Parameter("min_recall", "Least share of rare rows covered", 0.05, (0, 1)),
            Parameter("max_rules", "Rules to keep", 50, (1, 1000)),
            Parameter("max_candidates", "Most rules to try", 30_000_000, (100, 3_000_000_000)),
        ),
        fits=0,
        effort=lambda rows, columns: (
            0.05 + rows * columns * 5e-7 + min(columns**3 * 2e-5 * max(1, rows / FULL_ROWS), 1)
        ),
    ),
    Method(
        "egis_chc",
        "EGIS-CHC",
        "Sampling",
        "García, Derrac, Triguero, Carmona and Herrera (2012)",
        "Draws a box around each row and its neighbours of the same class, and lets evolution keep a few good boxes. "
        "A new row takes the class of the nearest box.",
        "described",
        choices=f"The search starts from few boxes, keeps both classes, and uses at most {MOST_ROWS:,} rows. "
        "It is plain CHC, with no bias towards dropping boxes and no reward for coverage, and stops after 30 "
        "generations without gain. The score is how much nearer the nearest rare box is than the nearest common one.",
        own_learner="boxes",
        model=lambda context, settings: EgisCHC(**settings, random_state=context.seed),
        parameters=(
            _population(50),
            _evaluations(10_000),
            Parameter("accuracy_weight", "Weight of accuracy against having few boxes", 0.5, (0, 1)),
        ),
        fits=0,
        effort=lambda rows, columns: 0.2 + min(rows, MOST_ROWS) ** 2 * (columns + 100) * 3e-9,
    ),
    Method(
        "fuzzy_rules",
        "Fuzzy rules",
        "Rules",
        "Fernández, del Jesus and Herrera (2009)",
        "Evens the classes with SMOTE, then learns rules in terms such as low, medium and high, which a row can fit "
        "in part. Evolution tunes how strictly each rule combines its conditions.",
        "described",
        choices=f"Up to {MOST_RULES} rules a class from at most {MOST_ROWS:,} rows, tuned in steps of 0.1 for balanced "
        "accuracy on the real rows, until 30 generations bring no gain. "
        "A rule is listed by its crisp core, where each of its labels is the best-fitting one. A row that fires no "
        "rule is not flagged, and is ranked by the rules that it fits best on average.",
        own_learner="fuzzy rules",
        model=_fuzzy_rules,
        parameters=(
            Parameter("labels", "Labels for each feature", 3, (2, 9)),
            NEIGHBOURS,
            _population(50),
            _evaluations(5000),
        ),
        fits=0,
        effort=lambda rows, columns: 0.2 + min(rows, MOST_ROWS) * min(rows, columns**2, 2 * MOST_RULES) * 2e-6,
    ),
)
