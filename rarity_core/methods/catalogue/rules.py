"""Methods whose model is made of rules or of emerging patterns."""

from rarity_core.estimators.rules.emerging_patterns import DEPClassifier, EPDTClassifier, EPRCClassifier
from rarity_core.estimators.rules.fuzzy_rules import MOST_RULES, FuzzyRules
from rarity_core.estimators.rules.pnrule import PNrule
from rarity_core.estimators.shared.exemplars import MOST_ROWS
from rarity_core.methods.catalogue.shared import (
    ITEMSET_SEARCH,
    MAX_RULES,
    evaluations_parameter,
    itemset_effort,
    population_parameter,
)
from rarity_core.methods.method import NEIGHBOURS, Context, Method, Parameter, Settings

FAMILY = "Rules"
_EMERGING = (
    Parameter(
        "min_support",
        "Least support",
        default=0.05,
        limits=(0.001, 1),
        help="The share of its class that a pattern must fit.",
    ),
    Parameter(
        "min_growth",
        "Least growth rate",
        default=2.0,
        limits=(1, 100),
        help="How many times as frequent it is in its class.",
    ),
    *ITEMSET_SEARCH,
)
_WEIGHT = Parameter("rare_weight", "Weight of the rare class's votes", default=2.0, limits=(1, 100))


def _fuzzy_rules(context: Context, settings: Settings) -> FuzzyRules:
    neighbours = context.neighbours(settings["neighbours"])
    return FuzzyRules(
        labels=settings["labels"],
        k_neighbors=neighbours,
        population=settings["population"],
        evaluations=settings["evaluations"],
        random_state=context.seed,
    )


METHODS = (
    Method(
        key="fuzzy_rules",
        name="Fuzzy rules",
        family=FAMILY,
        citation="Fernández, del Jesus and Herrera (2009)",
        explanation="Evens the classes with SMOTE, then learns rules in terms such as low, medium and high, which a "
        "row can fit in part. Evolution tunes how strictly each rule combines its conditions.",
        fidelity="described",
        choices=f"Up to {MOST_RULES} rules a class from at most {MOST_ROWS:,} rows, tuned in steps of 0.1 for balanced "
        "accuracy on the real rows, until 30 generations bring no gain. "
        "A rule is listed by its crisp core, where each of its labels is the best-fitting one. A row that fires no "
        "rule is not flagged, and is ranked by the rules that it fits best on average.",
        own_learner="fuzzy rules",
        model=_fuzzy_rules,
        parameters=(
            Parameter("labels", "Labels for each feature", default=3, limits=(2, 9)),
            NEIGHBOURS,
            population_parameter(default=50),
            evaluations_parameter(default=5000),
        ),
        fits=0,
        effort=lambda rows, columns: 0.2 + min(rows, MOST_ROWS) * min(rows, columns**2, 2 * MOST_RULES) * 2e-6,
    ),
    Method(
        key="pnrule",
        name="PNrule",
        family=FAMILY,
        citation="Joshi, Agarwal and Kumar (2001)",
        explanation="A first set of rules catches nearly all the rare rows, false alarms and all. "
        "A second set then learns the exceptions that remove those false alarms.",
        fidelity="described",
        choices="Rules of up to three conditions cover 95% of the rare rows, each adding at least 5%, and exceptions "
        "stop at a recall of 80%. A rule and an exception that share fewer than five rows score as the rule alone.",
        own_learner="rules and their exceptions",
        model=lambda context, settings: PNrule(**settings),
        parameters=(
            Parameter("coverage", "Share of rare rows to cover", default=0.95, limits=(0.1, 1)),
            Parameter(
                "min_recall",
                "Lowest recall",
                default=0.8,
                limits=(0, 1),
                help="No exception may take recall below this.",
            ),
            Parameter("min_support", "Share of rare rows in a rule", default=0.05, limits=(0, 1), help="At least."),
            Parameter(
                "max_conditions",
                "Most conditions in a rule",
                default=3,
                limits=(1, 50),
                help="Exceptions may have more.",
            ),
            MAX_RULES,
        ),
        fits=0,
        effort=lambda rows, columns: 0.01 + rows * columns * 1e-6,
    ),
    Method(
        key="eprc",
        name="EPRC",
        family=FAMILY,
        citation="Alhammady and Ramamohanarao (2004)",
        explanation="Combinations of findings that are far more frequent in one class vote on each row that shows "
        "them. The rare class gets extra combinations and heavier votes, and those seen in few rows are dropped.",
        fidelity="described",
        choices="A created pattern inherits its parent's strength, and patterns of below-median support are pruned. "
        "The score is the rare class's share of the votes.",
        own_learner="emerging patterns",
        model=lambda _, settings: EPRCClassifier(**settings),
        parameters=(_WEIGHT, *_EMERGING),
        fits=0,
        effort=itemset_effort,
    ),
    Method(
        key="epdt",
        name="EPDT",
        family=FAMILY,
        citation="Alhammady and Ramamohanarao (2004)",
        explanation="New rare rows are pieced together from combinations of findings typical of the rare class, and "
        "its most typical real rows are repeated. A decision tree then learns from the enlarged data.",
        fidelity="described",
        choices="Up to one new row for each rare row, built column by column, so it can hold two categories of one "
        "feature. The top half of the rare rows, by pattern strength, are copied twice. "
        "Leaves score their Laplace rate.",
        own_learner="a decision tree",
        model=lambda context, settings: EPDTClassifier(**settings, random_state=context.seed),
        parameters=_EMERGING,
        fits=0,
        effort=lambda rows, columns: itemset_effort(rows, columns) + rows * columns * 3e-6,
    ),
    Method(
        key="dep",
        name="DEP",
        family=FAMILY,
        citation="Alhammady (2007)",
        explanation="Combinations of findings typical of the rare class are tested against several parts of the "
        "common class. Those that stand out against every part get the heaviest votes.",
        fidelity="in the style of",
        choices="Up to ten random parts, each about as large as the rare class; a pattern votes with its mean "
        "strength over them. The score is the rare class's share of the votes.",
        own_learner="emerging patterns",
        model=lambda context, settings: DEPClassifier(**settings, random_state=context.seed),
        parameters=_EMERGING,
        fits=0,
        effort=itemset_effort,
    ),
)
