"""A few runs that between them hold every pair of options that can go together."""

import random
from itertools import combinations, product

from rarity_core.options.table import options_of
from tests.laws.study import with_needs

NOT_TRIED = (
    "label_scores",  # it takes the place of the label and the scores; tests/labels has its laws
    *("screen", "skip", "pick"),  # they change what every other column means; tests/markers has their laws
    *("jobs", "scheduler"),  # they choose the processes, and tests/parallel shows that no result depends on that
    *("choose_again", "renamed", "renamed_classes"),  # they need a project from another file, as in tests/frozen
    *("reader", "modality", "rating", "readings"),  # they need a table of readings, as in tests/readers
    # A decision among several classes goes with few other options. tests/classes has its laws.
    *("class_scores", "stages", "class_costs", "class_rule", "class_weights", "stage_cutoffs"),
    *("abstain_cost", "abstain_below", "min_coverage"),
    *("segment", "bands", "min_segment", "parity"),  # they replace the one threshold; tests/segments has their laws
    "export",  # it only writes files, which tests/frozen runs
)
_RULES = ("optimize", "at_least", "at_most", "within_capacity")
# The pairs that the product must refuse, with some words of the refusal.
REFUSED = {
    "report": {
        **dict.fromkeys(product(["threshold"], _RULES), "a threshold or a rule"),
        ("threshold", "stability"): "not a fixed threshold",
        **dict.fromkeys(product(["count", "cases"], ["weight", "amount", "audit", "per_group"]), "count"),
        **dict.fromkeys(product(["time"], ["count", "audit", "date", "run", "per_group"]), "Follow-up time cannot"),
        ("per_group", "run"): "would merge the runs",
        ("risk_in_percent", "times_amount"): "An expected loss needs a risk from 0 to 1",
        ("weight", "audit"): "An audit gives the rows their weights",
        **dict.fromkeys(product(["label", "positive", "count"], ["cases"]), "Leave out the"),
        ("all_columns", "without_data"): "not both",
    },
    "compare": {
        **dict.fromkeys(
            product(["all_classes"], ["judge", "max_fpr", "cost_fp", "cost_fn", "capacity"]), "every class"
        ),
        **dict.fromkeys(combinations(["judge", "max_fpr", "cost_fp", "capacity"], 2), "acts only when"),
        **dict.fromkeys(product(["cost_fn"], ["judge", "max_fpr", "capacity"]), "acts only when"),
        ("date", "repeats"): "cannot be repeated",
        ("all_columns", "without_data"): "not both",
    },
}
# The pairs that no run can hold, although the product has no refusal for them.
APART = {
    "report": [
        ("cases", "time"),  # a column for each class leaves no column of times
        ("figure", "plot_metrics"),  # their examples need two kinds of figure
        ("characteristics", "per_group"),  # the example differs among the rows of a patient, and is then refused
        *product(["cases"], ["new_rows_only", "second"]),  # a second file needs a label, and its test says so
    ],
    "compare": [*product(["all_classes"], ["rises", "falls"])],  # the method is skipped, with its reason
}


def tried(command):
    return [
        name for name in options_of(command) if name not in NOT_TRIED and (command, name) != ("report", "all_classes")
    ]


def can_go_together(command, names):
    names = set(with_needs(command, names))
    return not any(names.issuperset(pair) for pair in (*REFUSED[command], *APART[command]))


def covering_runs(command, most, seed=0):
    """Each run starts with a pair that none has yet, and takes the options that add most such pairs, up to `most`."""
    draw = random.Random(seed)
    names = tried(command)
    lacking = {
        name: {other for other in names if other != name and can_go_together(command, (name, other))} for name in names
    }
    allowed = {name: {name, *others} for name, others in lacking.items()}
    runs = []
    while any(lacking.values()):
        draw.shuffle(names)
        first = max(names, key=lambda name: len(lacking[name]))
        run = set(with_needs(command, (first, next(name for name in names if name in lacking[first]))))
        while len(run) < most:
            others = [name for name in names if name not in run and run <= allowed[name]]
            best = max(others, key=lambda name: len(lacking[name] & run), default=None)
            if best is None or not lacking[best] & run:
                break
            run.update(with_needs(command, [best]))
        for name in run:
            lacking[name] -= run
        runs.append(with_needs(command, run))
    return runs


RUNS = [
    (command, names) for command, most in (("report", 50), ("compare", 40)) for names in covering_runs(command, most)
]
