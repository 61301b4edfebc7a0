"""Methods that cover the rare class one rule at a time."""

from rarity_core.estimators.one_class.ripper import Ripper
from rarity_core.estimators.rules.pnrule import PNrule
from rarity_core.estimators.shared.rule_growing import BINS
from rarity_core.methods.method import Method, Parameter

_MAX_RULES = Parameter("max_rules", "Most rules", 50, (1, 500))

METHODS = (
    Method(
        "pnrule",
        "PNrule",
        "Rules",
        "Joshi, Agarwal and Kumar (2001)",
        "A first set of rules catches nearly all the rare rows, false alarms and all. "
        "A second set then learns the exceptions that remove those false alarms.",
        "described",
        choices="Rules of up to three conditions cover 95% of the rare rows, each adding at least 5%, and exceptions "
        "stop at a recall of 80%. A rule and an exception that share fewer than five rows score as the rule alone.",
        own_learner="rules and their exceptions",
        model=lambda context, settings: PNrule(**settings),
        parameters=(
            Parameter("coverage", "Share of rare rows to cover", 0.95, (0.1, 1)),
            Parameter("min_recall", "Lowest recall", 0.8, (0, 1), help="No exception may take recall below this."),
            Parameter("min_support", "Share of rare rows in a rule", 0.05, (0, 1), help="At least."),
            Parameter("max_conditions", "Most conditions in a rule", 3, (1, 50), help="Exceptions may have more."),
            _MAX_RULES,
        ),
        fits=0,
        effort=lambda rows, columns: 0.01 + rows * columns * 1e-6,
    ),
    Method(
        "ripper",
        "RIPPER",
        "One-class",
        "Cohen (1995)",
        "It learns rules for the rare class alone, and trims each on rows that it was not grown on. "
        "Only rules that explain enough to be worth their length are kept.",
        "described",
        choices=f"Numbers are cut at up to {BINS - 1} quantiles. Unlike Weka's JRip, it keeps a rule that is wrong "
        "half of the time. A row scores the Laplace rate of its first rule, so such a rule raises its risk without "
        "flagging it.",
        own_learner="a list of rules",
        model=lambda context, settings: Ripper(**settings, random_state=context.seed),
        parameters=(Parameter("passes", "Optimisation passes", 2, (0, 10)), _MAX_RULES),
        fits=0,
        effort=lambda rows, columns: 0.01 + rows * columns * 2e-6,
    ),
)
