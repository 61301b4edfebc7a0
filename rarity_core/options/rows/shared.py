"""What the rows of several topics share: the sets of commands that take them, a need and a help text."""

from rarity_core.options.option import Need

# A name stands for the command and for the function that have it. "search" is `rarity compare --all` too, and
# "html_report" is every function that takes a finished result.
EVALUATING = ("evaluate", "report", "serve")
REPORTING = ("report", "html_report")
TRAINING = ("compare", "search")
COMPARING = ("compare",)
READING = (*EVALUATING, *TRAINING)

NEEDS_TIME = Need("columns.time", "A horizon, and what else describes follow-up, need the column of follow-up time.")
SEED_HELP = "The same seed gives the same result. The default is 0."
