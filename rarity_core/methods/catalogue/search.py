"""Methods that search widely for rules, by evolution or by trying them all."""

from rarity_core.estimators.search.brute import FULL_ROWS, Brute
from rarity_core.estimators.search.evolved_rules import MOST_LEAVES, GeneticRules, TreeGenetic
from rarity_core.methods.catalogue.shared import population_parameter
from rarity_core.methods.method import Method, Parameter

FAMILY = "Search"


METHODS = (
    Method(
        key="genetic_rules",
        name="Genetic rules",
        family=FAMILY,
        citation="Weiss (1999)",
        explanation="Breeds rules for the rare class, favouring those that are both precise and broad. "
        "Rules that find the same rare rows must share the credit, so that each kind of rare case gets its own.",
        fidelity="described",
        choices="Timeweaver's search, on rows instead of event sequences. "
        "The list of rules with the best F1 flags a row; weaker rules only rank the rest. It stops when that "
        "list no longer improves.",
        own_learner="rules",
        model=lambda context, settings: GeneticRules(**settings, random_state=context.seed),
        parameters=(
            population_parameter(default=100),
            Parameter("steps", "Most steps", default=2000, limits=(10, 100_000)),
            Parameter("max_conditions", "Most conditions in a rule", default=4, limits=(1, 10)),
        ),
        fits=0,
        effort=lambda rows, columns: 0.4 + rows * (columns + 100) * 2e-7,
    ),
    Method(
        key="tree_genetic",
        name="Tree with genetic rules",
        family=FAMILY,
        citation="Carvalho and Freitas (2002)",
        explanation="A decision tree answers wherever its leaves hold many rows. "
        "In the small leaves, where trees make most errors, rules bred on the features it did not use there answer.",
        fidelity="described",
        choices="The tree is kept small by five rows to a leaf, not by pruning. "
        "Rules start with about two conditions, are pruned more gently than in KEEL's version, and stop evolving after "
        "ten generations without gain. The score is the Laplace rate of the leaf or rule that decides.",
        own_learner="a tree and rules",
        model=lambda context, settings: TreeGenetic(**settings, random_state=context.seed),
        parameters=(
            Parameter("small", "Most rows in a small leaf", default=10, limits=(5, 100)),
            population_parameter(default=200),
            Parameter("generations", "Most generations", default=50, limits=(1, 1000)),
        ),
        fits=0,
        effort=lambda rows, columns: rows * columns * 3e-6 + min(rows / 70, MOST_LEAVES) * (columns + 10) * 6e-4,
    ),
    Method(
        key="brute",
        name="Brute",
        family=FAMILY,
        citation="Riddle, Segal and Etzioni (1994)",
        explanation="Tries every rule of up to three conditions, and keeps those that pick out the rare class most "
        "precisely. It finds features that matter only together, which a tree passes over.",
        fidelity="described",
        choices="Rules are ranked by Laplace accuracy on ten bins of each feature, and must cover 5% of the rare rows. "
        "A search too large for the budget uses fewer bins, and then fewer features.",
        own_learner="rules",
        model=lambda _, settings: Brute(**settings),
        parameters=(
            Parameter("depth", "Most conditions in a rule", default=3, limits=(1, 3)),
            Parameter("bins", "Bins for each feature", default=10, limits=(2, 50)),
            Parameter("min_recall", "Least share of rare rows covered", default=0.05, limits=(0, 1)),
            Parameter("max_rules", "Rules to keep", default=50, limits=(1, 1000)),
            Parameter("max_candidates", "Most rules to try", default=30_000_000, limits=(100, 3_000_000_000)),
        ),
        fits=0,
        effort=lambda rows, columns: (
            0.05 + rows * columns * 5e-7 + min(columns**3 * 2e-5 * max(1, rows / FULL_ROWS), 1)
        ),
    ),
)
