"""The rows of the table for how a study was made: its rows, groups, models, follow-up, amounts and dates."""

from typing import get_args

from rarity_core.data.follow_up.clock import TIME_UNITS
from rarity_core.data.rows import PerGroup
from rarity_core.data.time.calendars import PERIODS
from rarity_core.evaluation.capacity import WITHIN
from rarity_core.options import kinds, risk_models, second_file, writers
from rarity_core.options.kinds import Choice, Number, Switch, Text, Texts, Whole
from rarity_core.options.option import Given, Need, Option, Step, panel
from rarity_core.options.pair_kinds import (
    MappingMethods,
    OptionValues,
    Pair,
)
from rarity_core.options.rows.shared import EVALUATING, NEEDS_TIME, READING
from rarity_core.project.open_project import OpenProject

_DATES = Need(
    "columns.date",
    "A period, and a capacity for each, need a column of dates. A capacity in all is a limit on the rows flagged.",
)


def _second(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    from rarity_core.options.table import options_of  # the table imports this file

    second_file.write(opened, pairs, options_of("evaluate"))


# fmt: off
ROWS = panel(
    "Rows", READING, Step.CHOOSE,
    Option("where", kinds.Conditions("CONDITION"), "rows.where", 'Keep only these rows, as in `"age>=60"`.',
           "age>=30", write=writers.conditions("rows.where")),
    Option("test_where", kinds.Conditions("CONDITION"), "rows.test_where",
           "Hold these rows out of every choice and fit. An evaluation tests on them.", "site=south",
           write=writers.conditions("rows.test_where")),
    Option("new_rows_only", Switch(), "second_file.new_rows_only",
           "Of a project's second file, test only the rows that the first file does not have.", True,
           needs=Need("second_file", "Only a project with a second file has new rows to test on."),
           commands=EVALUATING),
    Option("second", OptionValues("OPTION=VALUE"), "",
           "For a project's second file alone: `label`, `positive`, `count`, `group`, `audit`, "
           "`censored`, `cases`, `controls`, or an "
           "option of reading, as in `date_order=mdy`.", {"missing_in": "crp=-1"},
           write=_second,
           needs=Need("second_file", "The project has no second file."), commands=EVALUATING),
    Option("new_groups_only", Switch(), "new_groups_only",
           "Leave out of a test the groups, such as patients, that also have rows among those chosen on.", True,
           commands=EVALUATING),
)

GROUPS_AND_MODELS = panel(
    "Groups, weights and models", EVALUATING, Step.CHOOSE,
    Option("group", kinds.NameOrValues("COL"), "columns.group",
           "The rows of a group, such as a patient, are not independent.", "patient"),
    Option("per_group", Choice(get_args(PerGroup)), "per_group", "Merge each group into one row.", "highest",
           needs=Need("columns.group", "One result for each group needs the column that names the groups.")),
    Option("run", Texts("COL"), "columns.run",
           "The fold or seed of each row. With its ID as the group, a repeated case counts once.", "fold"),
    Option("weight", kinds.NameOrValues("COL"), "columns.weight",
           "Sampling weights: the cases that each row stands for.", "weight"),
    Option("audit", Text("COL"), "columns.audit",
           "This score or column says which rows were flagged for review. Other labels are a random audit.",
           "crp"),
    Option("combine", Texts("FORMULA"), "combined",
           'A logistic model, as in `"NAME = a + log(b) + sex"`. Its risk is the score NAME.', "model = crp + age",
           write=writers.combine, read=lambda combined: tuple(each.typed for each in combined)),
    Option("equation", Texts("FORMULA"), "equations",
           'A published model\'s log-odds, as in `"NAME = -6.1 + 0.05*age + 0.7*log(crp)"`. Its risk is the score '
           "NAME, and is validated.", "published = -3 + 0.2*crp + 0.01*age",
           see="risk-models.md#typing-an-equation",
           write=risk_models.equation, read=lambda equations: tuple(each.typed for each in equations)),
    Option("risk", kinds.NamesOrAll("COL"), "columns.risks",
           "This score is a predicted risk, from 0 to 1 or in per cent. Validate it.", "risk",
           write=risk_models.risk, see="risk-models.md"),
    Option("risk_in_percent", Texts("COL"), "columns.risks_in_percent",
           "The same, for a risk that is in per cent although no value is above 1.", "risk",
           write=risk_models.risk_in_percent),
    Option("calibrate", MappingMethods("SCORE=METHOD"), "calibrated",
           'Turn a score into a risk, by `platt` or `isotonic`. The risk is the score "SCORE calibrated".',
           {"wbc": "platt"}, write=writers.calibrate),
)

FOLLOW_UP = panel(
    "Follow-up time", EVALUATING, Step.CHOOSE,
    Option("time", kinds.NameOrValues("COL"), "columns.time",
           "How long each row was followed, until its event or censoring. The label says which it was.", "months",
           see="follow-up.md"),
    Option("horizon", Number("T"), "columns.horizon", "A positive has its event by this time.", 24, needs=NEEDS_TIME),
    Option("censored", kinds.OneOrSeveral("VALUE"), "columns.censored",
           "The label's value for censoring, if it has three or more. Any other is a competing event.", "no",
           needs=NEEDS_TIME),
    Option("time_start", kinds.NameOrValues("COL"), "columns.time_start",
           "The date on which follow-up started. The time is then the date on which it ended.", "entered",
           needs=NEEDS_TIME),
    Option("time_unit", Choice(TIME_UNITS), "columns.time_unit",
           "The unit of the time and the horizon. Between two dates, the default is `days`.", "months",
           needs=NEEDS_TIME),
)

MONEY_AND_TIME = panel(
    "Money and time", EVALUATING, Step.CHOOSE,
    Option("amount", kinds.NameOrValues("COL"), "columns.amount",
           "A miss costs this, times the cost of a miss.", "amount"),
    Option("empty_amount", Number("V"), "columns.empty_amount",
           "What a positive row without an amount is worth.", 100,
           needs=Need("columns.amount", "A value for empty amounts needs the column of amounts.")),
    Option("times_amount", Texts("COL"), "times_amount",
           "Add this probability times the amount, as another score.", "risk", write=writers.times_amount),
    Option("date", kinds.NameOrValues("COL"), "columns.date", "Give the results for each period too.", "day"),
    Option("period", Choice(PERIODS), "decision.period",
           "The length of a period. The default suits the span of the dates.", "week", needs=_DATES),
    Option("capacity", Whole("N"), "decision.capacity",
           "The reviews in each period. Alone, it marks the periods over it, and does not move the threshold.", 5,
           needs=_DATES, write=writers.capacity),
    Option("capacity_period", Choice(PERIODS), "decision.capacity_period",
           "The period that the capacity is for, if the results are shown by another.", "day", needs=_DATES),
    Option("within_capacity", Choice(WITHIN), "decision.rule.within_capacity",
           "Keep the alerts within the capacity: in every period, or on average.", "always",
           needs=Need("decision.capacity", "Keeping within a capacity needs the capacity.")),
)
# fmt: on
