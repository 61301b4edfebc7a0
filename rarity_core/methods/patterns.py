"""The methods that mine itemsets: emerging patterns and rare association rules."""

from dataclasses import replace

from rarity_core.estimators.rules.emerging_patterns import DEPClassifier, EPDTClassifier, EPRCClassifier
from rarity_core.estimators.shared.transactions import BUDGET
from rarity_core.estimators.variations.association_rules import RareRuleClassifier
from rarity_core.methods.method import Builder, Method, Parameter

_SEARCH = (
    Parameter("bins", "Bins for each number", 5, (2, 20)),
    Parameter("max_length", "Most conditions in a rule", 3, (1, 6)),
    Parameter("evaluations", "Most itemsets tried of each length", BUDGET, (100, 5_000_000)),
)
_EMERGING = (
    Parameter("min_support", "Least support", 0.05, (0.001, 1), help="The share of its class that a pattern must fit."),
    Parameter("min_growth", "Least growth rate", 2.0, (1, 100), help="How many times as frequent it is in its class."),
    *_SEARCH,
)
_WEIGHT = Parameter("rare_weight", "Weight of the rare class's votes", 2.0, (1, 100))
_ASSOCIATION = (Parameter("min_count", "Fewest rare rows behind a rule", 3, (1, 1000)), *_SEARCH)
_BETA = Parameter("beta", "Least support, as a share of an item's own", 0.1, (0, 1))
_CEILING = Parameter("max_support", "Rare means a support below", 0.1, (0.001, 1))
_SCORE = "A row scores the mean smoothed confidence of its ten best rules, cut at the best Youden's J in training."
_EXEMPT = "Only the conditions must be rare, and not the label, so a nearly balanced sample still gets rules. "


def _effort(rows: float, columns: float, per_row: float = 3e-11) -> float:
    return min((5 * columns) ** 3 / 6, 2 * BUDGET) * (2e-7 + rows * per_row)


def _effort_of_many_rules(rows: float, columns: float) -> float:
    """Where a few rows suffice for a rule, most candidates become one, and must be matched against every row."""
    return _effort(rows, columns, 7e-10 if columns > 30 else 1e-10)


def _classifier(miner: str) -> Builder:
    return lambda _, settings: RareRuleClassifier(miner, **settings)


METHODS = (
    Method(
        "eprc",
        "EPRC",
        "Rules",
        "Alhammady and Ramamohanarao (2004)",
        "Combinations of findings that are far more frequent in one class vote on each row that shows them. "
        "The rare class gets extra combinations and heavier votes, and those seen in few rows are dropped.",
        "described",
        choices="A created pattern inherits its parent's strength, and patterns of below-median support are pruned. "
        "The score is the rare class's share of the votes.",
        own_learner="emerging patterns",
        model=lambda _, settings: EPRCClassifier(**settings),
        parameters=(_WEIGHT, *_EMERGING),
        fits=0,
        effort=_effort,
    ),
    Method(
        "epdt",
        "EPDT",
        "Rules",
        "Alhammady and Ramamohanarao (2004)",
        "New rare rows are pieced together from combinations of findings typical of the rare class, and its most "
        "typical real rows are repeated. A decision tree then learns from the enlarged data.",
        "described",
        choices="Up to one new row for each rare row, built column by column, so it can hold two categories of one "
        "feature. The top half of the rare rows, by pattern strength, are copied twice. "
        "Leaves score their Laplace rate.",
        own_learner="a decision tree",
        model=lambda context, settings: EPDTClassifier(**settings, random_state=context.seed),
        parameters=_EMERGING,
        fits=0,
        effort=lambda rows, columns: _effort(rows, columns) + rows * columns * 3e-6,
    ),
    Method(
        "dep",
        "DEP",
        "Rules",
        "Alhammady (2007)",
        "Combinations of findings typical of the rare class are tested against several parts of the common class. "
        "Those that stand out against every part get the heaviest votes.",
        "in the style of",
        choices="Up to ten random parts, each about as large as the rare class; a pattern votes with its mean "
        "strength over them. The score is the rare class's share of the votes.",
        own_learner="emerging patterns",
        model=lambda context, settings: DEPClassifier(**settings, random_state=context.seed),
        parameters=_EMERGING,
        fits=0,
        effort=_effort,
    ),
    Method(
        "ms_apriori",
        "MSApriori",
        "Variations",
        "Liu, Hsu and Ma (1999)",
        "It looks for combinations of findings that go with the rare class. The rarer a finding or the class, the "
        "fewer rows a rule needs, so rare ones are not lost to a single cut-off.",
        "described",
        choices="The label is an item, and a rule needs a tenth of the rows of its rarest item by default. " + _SCORE,
        own_learner="association rules",
        model=_classifier("ms_apriori"),
        parameters=(_BETA, *_ASSOCIATION),
        fits=0,
        effort=_effort,
    ),
    Method(
        "apriori_inverse",
        "Apriori-Inverse",
        "Variations",
        "Koh and Rountree (2005)",
        "It sets aside every common finding and builds rules for the rare class from the uncommon ones alone. "
        "It misses whatever depends on a common finding.",
        "described",
        choices="A finding is rare below 25% of rows, which admits each fifth of a number; the label need not be rare. "
        + _SCORE,
        own_learner="association rules",
        model=_classifier("apriori_inverse"),
        parameters=(
            replace(_CEILING, default=0.25, help="At a bin's share or less, no number is used."),
            *_ASSOCIATION,
        ),
        fits=0,
        effort=_effort_of_many_rules,
    ),
    Method(
        "apriori_rare",
        "Apriori-Rare",
        "Variations",
        "Szathmary, Napoli and Valtchev (2007)",
        "It finds the shortest combinations of findings that are uncommon, even where each finding alone is common. "
        "Those that go with the rare class become its rules.",
        "described",
        choices=_EXEMPT + _SCORE,
        own_learner="association rules",
        model=_classifier("apriori_rare"),
        parameters=(_CEILING, *_ASSOCIATION),
        fits=0,
        effort=_effort,
    ),
    Method(
        "apriori_infrequent",
        "AprioriInfrequent",
        "Variations",
        "Konur (2020), section 4.12",
        "It collects every uncommon combination of findings, however common its parts. "
        "Those that go with the rare class become its rules.",
        "in the style of",
        choices=_EXEMPT + _SCORE,
        own_learner="association rules",
        model=_classifier("apriori_infrequent"),
        parameters=(_CEILING, *_ASSOCIATION),
        fits=0,
        effort=_effort_of_many_rules,
    ),
)
