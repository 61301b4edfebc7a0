"""The rows of the table for a decision among many classes, or among ordered stages."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from rarity_core.data.classes.matching import MAX_CLASSES, plain_class_scores
from rarity_core.data.classes.rows import ClassRows
from rarity_core.data.rows import split
from rarity_core.data.table import Table, folded
from rarity_core.evaluation.classes.choice import ANY, OBJECTIVES
from rarity_core.evaluation.classes.picking import check_cutoffs
from rarity_core.messages import InputError, listed, quoted
from rarity_core.options import kinds
from rarity_core.options.kinds import Choice, Number, Switch, WrongValueError
from rarity_core.options.option import Given, Need, Option, Step
from rarity_core.options.pair_kinds import Numbers, Pair, Pairs
from rarity_core.project.classes import proposed_class_scores, with_class_scores, with_stages
from rarity_core.project.open_project import OpenProject

_SEE = "thresholds.md#many-classes"
_SEE_STAGES = "thresholds.md#ordered-stages"
_SCORES = Need("columns.class_scores", "Weights for the classes, and abstaining, need a score for each class.")
_STAGES = Need("columns.stages", "Several cut-offs on one score need the label's stages, in their order.")
# They are about one threshold, or about several scores, and would do nothing here.
FOR_ONE_THRESHOLD = (
    *("at_least", "at_most", "within_capacity", "capacity", "capacity_period", "period", "prevalence", "cost_fp"),
    *("cost_fn", "f_lambda", "stability", "max_fpr", "margins", "guarantee", "confidence", "zones", "subgroup"),
    *("cutoffs", "rival", "match", "risk", "risk_in_percent", "calibrate", "combine", "prespecified", "sample_size"),
)
_MAKE_SCORES = {"scores", "cases", "combine", "equation", "calibrate", "screen", "pick", "readings", "label_scores"}
_OTHER_NAMES = {
    "f1": "macro_f1",
    "youden": "balanced_accuracy",
    "macro_recall": "balanced_accuracy",
    "micro_f1": "accuracy",
}


class _ClassColumns(Pairs):
    def checked(self, value: Any) -> tuple[Pair, ...]:
        pairs = super().checked(value)
        if isinstance(value, list) and len(pairs) < len(value):
            raise WrongValueError("given once for each class", [name for name, _ in value])
        return pairs


class _Stages(kinds.Texts):
    """One text holds them all. Names that hold a comma are set apart by | instead."""

    annotation = "str | Iterable[object]"

    def checked(self, value: Any) -> tuple[str, ...]:
        texts = super().checked(value)
        if len(texts) == 1:
            texts = texts[0].split("|" if "|" in texts[0] else ",")
        return tuple(text.strip() for text in texts)

    def words(self, value: Any) -> list[str]:
        return [("|" if "," in "".join(value) else ",").join(value)]


class _Costs(Numbers):
    annotation = "Mapping[str, float] | Mapping[tuple[object, object], float]"

    def checked(self, value: Any) -> tuple[Pair, ...]:
        if isinstance(value, dict):
            value = {">".join(map(str, key)) if isinstance(key, tuple) else key: cost for key, cost in value.items()}
        return super().checked(value)


def _rows_in_use(opened: OpenProject) -> Table:
    if not opened.project.columns.label:
        raise InputError("Say which column holds the true classes.", "label")
    return split(opened.all_rows(), opened.project.rows)[0]


def _class_scores(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    if "stages" in given:
        raise InputError("Give a score for each class, or stages on one score, not both.")
    if given.get("lower"):
        raise InputError("The highest of the classes' scores decides, so none can be lower-is-positive.")
    opened.project = with_class_scores(opened.project, _rows_in_use(opened), pairs)


def _all_classes(opened: OpenProject, is_on: bool, given: Given) -> None:
    if not is_on or "class_scores" in given:
        return
    matched = proposed_class_scores(opened.project, _rows_in_use(opened))
    if len(matched) > MAX_CLASSES:
        raise InputError(f"At most {MAX_CLASSES} classes can be decided at once, and there are {len(matched):,}.")
    if lacking := [name for name, column in matched.items() if column is None]:
        text = f"The headings do not say which one column is for {listed(lacking)}. Name each class's column."
        raise InputError(text, {"class_scores": {lacking[0]: "COL"}})
    _class_scores(opened, tuple(matched.items()), given)


def _stages(opened: OpenProject, stages: tuple[str, ...], given: Given) -> None:
    opened.project = with_stages(opened.project, _rows_in_use(opened), stages)


def _rows(opened: OpenProject) -> ClassRows:
    if not opened.project.columns.decides_classes:
        raise InputError(
            "A rule or costs for the classes need a score for each class, or stages.", "class_scores", "stages"
        )
    return opened.class_rows()


def _rule(opened: OpenProject, objective: str, given: Given) -> None:
    _rows(opened)
    if "class_weights" in given or "stage_cutoffs" in given:
        raise InputError("Give the weights or cut-offs, or a rule to find them, not both.")
    opened.set("decision.classes", opened.project.decision.classes.with_objective(objective))


def _weights(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    rows = opened.class_rows()
    named = tuple((rows.names[rows.code_of(name)], weight) for name, weight in pairs)
    opened.set(
        "decision.classes", replace(opened.project.decision.classes, objective=None, weights=named, chosen_here=False)
    )


def _abstain_below(opened: OpenProject, level: float, given: Given) -> None:
    choice = replace(opened.project.decision.classes, abstain_below=level)
    if "min_coverage" not in given:  # a project's limit gives way
        choice = replace(choice, min_coverage=None)
    if choice.picks_abstention:
        raise InputError("Give the score below which to abstain, or a cost or a limit to find it by, not both.")
    opened.set("decision.classes", choice)


def _cell(rows: ClassRows, text: str) -> tuple[str, str]:
    """A class's own name may hold a ">"."""
    known = {folded(name): name for name in (*rows.names, ANY)}
    for place in (place for place, letter in enumerate(text) if letter == ">"):
        true, decided = folded(text[:place].strip()), folded(text[place + 1 :].strip())
        if true in known and decided in known:
            return known[true], known[decided]
    raise InputError(
        f'{quoted(text)} is not a true class, then ">", then a decided class. They are {listed(rows.names, 30)}.',
        {"class_costs": {f"{rows.names[-1]}>{rows.names[0]}": 5}},
    )


def _costs(opened: OpenProject, pairs: tuple[Pair, ...], given: Given) -> None:
    rows = _rows(opened)
    opened.set("decision.classes.costs", tuple((*_cell(rows, text), cost) for text, cost in pairs))


def _costs_as_given(costs: Iterable[tuple[str, str, float]]) -> object:
    return tuple((f"{true}>{decided}", cost) for true, decided, cost in costs)


def _min_coverage(opened: OpenProject, coverage: float, given: Given) -> None:
    if opened.project.decision.classes.objective is None:
        raise InputError("A limit on the coverage is for a rule to keep.", {"class_rule": "accuracy"})
    opened.set("decision.classes.min_coverage", coverage)


def _cutoffs(opened: OpenProject, typed: tuple[float | str | None, ...], given: Given) -> None:
    rows = opened.class_rows()
    if len(typed) != len(rows.names) - 1:
        text = f"{len(rows.names)} stages need {len(rows.names) - 1} cut-offs, not {len(typed)}"
        raise InputError(f"{text}: one for each of {listed(rows.names[1:], 10)}.")
    is_number = not rows.design.scale.is_ordinal
    cutoffs = tuple(
        each
        if each is None or (is_number and not isinstance(each, str))
        else opened.table().number_for(rows.columns[0], str(each))
        for each in typed
    )
    check_cutoffs(cutoffs, rows.design.lower)
    opened.set("decision.classes", opened.project.decision.classes.with_cutoffs(rows, cutoffs, chosen_here=False))


def refuse_idle(given: Given) -> None:
    for name in FOR_ONE_THRESHOLD:
        if given.get(name):
            text = f"{quoted(name)} is for one threshold, and does not act on a decision among several classes."
            raise InputError(f"{text} Leave it out, or set one class against the rest.")


def _offer_classes(opened: OpenProject, given: Given) -> None:
    """In place of the bare request for a score, if the file plainly has one for each class."""
    project = opened.project
    has_scores = project.columns.scores or project.screen.is_on or given.keys() & _MAKE_SCORES
    if has_scores or not project.columns.label:
        return
    if pairs := plain_class_scores(opened.file_table(), project.columns.label):
        raise InputError(
            f"The file has a probability for each of its {len(pairs)} classes: {listed(dict(pairs).values())}. "
            "Decide among all of them, or choose one score and its positive class.",
            "all_classes",
            {"scores": [pairs[-1][1]], "positive": pairs[-1][0]},
        )


def for_classes(opened: OpenProject, given: Given) -> Given:
    """Among several classes, `optimize`, `threshold` and `chosen_here` are about that decision."""
    roles = opened.project.columns
    if not (roles.decides_classes or given.keys() & {"class_scores", "stages"} or given.get("all_classes")):
        _offer_classes(opened, given)
        return given
    if given.get("scores") and not (given.get("stages") or (roles.stages and not given.get("class_scores"))):
        raise InputError("With a score for each class there is no other score. Leave it out.")
    changed = dict(given)
    refuse_idle(given)
    if objective := changed.pop("optimize", None):
        key = objective.casefold().replace("-", "_").replace(" ", "_")
        changed["class_rule"] = _OTHER_NAMES.get(key, key)
    if "threshold" in given:
        if not (roles.stages or "stages" in given):
            raise InputError("Among many classes the highest score decides.", "class_weights", "abstain_below")
        changed["stage_cutoffs"] = changed.pop("threshold")
    return changed


def settle_classes(opened: OpenProject, given: Given) -> None:
    """After all the options of the decision, so that any refusal comes before the results."""
    if not opened.project.columns.decides_classes:
        return
    if "chosen_here" in given:
        opened.set("decision.classes.chosen_here", given["chosen_here"])
    opened.class_decider()


# fmt: off
CLASS_OPTIONS = (
    Option("class_scores", _ClassColumns("CLASS=COL"), "columns.class_scores",
           "A class and its column of scores, once for each class. The highest score decides.",
           {"no": "wbc", "yes": "crp"}, flag="--class-score", write=_class_scores, see=_SEE),
    Option("all_classes", Switch(), "", "The same, with each class's column found by its heading, such as `p_cat`.",
           True, write=_all_classes),
    Option("stages", _Stages("A,B,C"), "columns.stages",
           "The label's classes in their order, to be told apart by cut-offs on one score. `F0+F1` joins two.",
           "none,mild,severe", write=_stages, see=_SEE_STAGES),
    Option("class_costs", _Costs("TRUE>DECIDED=C"), "decision.classes.costs",
           "The cost of one kind of error. `*` stands for every class. Any other error costs 1.", {"yes>no": 5},
           flag="--class-cost", write=_costs, read=_costs_as_given, step=Step.CUT),
    Option("class_rule", Choice(OBJECTIVES), "decision.classes.objective",
           "Pick the classes' weights, or the stages' cut-offs, for this. For stages the default is "
           "`balanced_accuracy`.", "macro_f1", write=_rule, step=Step.CUT),
    Option("class_weights", Numbers("CLASS=W"), "decision.classes.weights",
           "Multiply this class's score by W before the highest decides.", {"yes": 2}, flag="--class-weight",
           write=_weights, needs=_SCORES, step=Step.CUT),
    Option("abstain_cost", Number("C"), "decision.classes.abstain_cost",
           "The cost of making no decision. The rule `cost` then picks where to abstain.", 0.3, needs=_SCORES,
           step=Step.CUT),
    Option("min_coverage", Number("SHARE"), "decision.classes.min_coverage",
           "Let the rule abstain, so long as it decides this share of the cases.", 0.8, write=_min_coverage,
           needs=_SCORES, step=Step.CUT),
    Option("abstain_below", Number("P"), "decision.classes.abstain_below",
           "Make no decision if the highest score, before any weights, is under this.", 0.6, write=_abstain_below,
           needs=_SCORES, step=Step.CUT),
    Option("stage_cutoffs", kinds.Thresholds("T"), "decision.classes.cutoffs",
           "Where a stage begins, once for each stage after the first.", ["8", "12"], flag="--stage-cutoff",
           write=_cutoffs, needs=_STAGES, step=Step.CUT),
)
# fmt: on
