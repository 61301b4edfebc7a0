"""The rows of the table for `apply` and `check`. Most edit no project, since a frozen rule takes no new choices."""

from dataclasses import replace

from rarity_core.inference.tests.head_to_head import MATCHES
from rarity_core.options.kinds import Choice, Switch, Text, Texts
from rarity_core.options.option import Option, Step, panel
from rarity_core.options.pair_kinds import Limits, Numbers, Pairs

DEPLOYING = ("apply", "check")
# These mean in a check what they mean in an evaluation.
_OF_EVALUATE = (
    *("label", "positive", "where", "count", "group", "run", "weight", "audit", "amount", "empty_amount"),
    *("time", "time_start", "horizon", "censored", "time_unit"),
    *("prevalence", "cost_fp", "cost_fn", "f_lambda", "interval", "auc_interval", "level", "seed"),
)

# fmt: off
_OWN = (
    *panel(
        "Limits", ("check",), Step.OPEN,
        Option("at_least", Limits("METRIC=V", at_least=True), "",
               "A floor on a metric, `auc`, `average_precision`, or a count: `tp`, `fp`, `fn`, `tn`, `positives` or "
               "`negatives`. Also on a total such as `macro_f1` or `coverage`, and as `recall:NAME` on one class, "
               "label or segment, or with `recall:*` on each.", {"sensitivity": 0.6}),
        Option("at_most", Limits("METRIC=V", at_least=False), "",
               "A ceiling on one of those, on a gap between segments such as `recall_gap`, or on `undecided`, the "
               "share of rows without a score.", {"fpr": 0.6}),
        Option("judge_by", Choice(("estimate", "bound")), "",
               "What must meet a limit: the `estimate`, which is the default, or its whole interval.", "bound"),
        Option("against", Text("COL|RULE"), "", "Another score, or another rule file, to be no worse than.", "wbc"),
        Option("margins", Numbers("METRIC=V"), "",
               "By how much it may be worse: in `auc`, `sensitivity`, `specificity`, `fnr`, `fpr`, `net_saving` or "
               "`cost`.", {"auc": 0.02}, flag="--margin"),
        Option("match", Choice(MATCHES), "",
               "The other's threshold. The default is a rule's `own`, and equal `alerts` for a column.", "alerts"),
        Option("lower", Texts("COL"), "", "That other score, if its low values mean positive.", "wbc"),
    ),
    *panel(
        "The rule", DEPLOYING, Step.OPEN,
        Option("score", Text("COL"), "", "Whose rule to use, if a project has several scores.", "crp"),
        Option("renamed", Pairs("COL=NAME"), "", "What the file calls a column of the rule.",
               {"crp": "CRP_mg_l"}),
        Option("renamed_classes", Pairs("OLD=NEW"), "", "What the file calls a class, stage or segment of it.",
               {"yes": "ill"}, flag="--renamed-class"),
        Option("all_rows", Switch(), "", "Use the rule on every row, without the filter that it was made with.", True),
    ),
)
# fmt: on


def with_rule_options(options: tuple[Option, ...]) -> tuple[Option, ...]:
    """They come first, so that a name alone still stands for the option of an evaluation."""

    def shared(option: Option) -> Option:
        is_shared = option.name in _OF_EVALUATE and "evaluate" in option.commands
        return replace(option, commands=(*option.commands, "check")) if is_shared else option

    return (*_OWN, *map(shared, options))
