"""The methods, and the captions of the figures, of a decision among several classes."""

from rarity_core.evaluation.classes.cases import MOST_SCORES, cases_of
from rarity_core.evaluation.classes.choice import OBJECTIVES
from rarity_core.figures.most_drawn import drawn_classes
from rarity_core.inference.classes.expected import FOLDS, repeats_for, stand_in
from rarity_core.messages import counted, joined
from rarity_core.report.prose import cases
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.statistics import design_of
from rarity_core.report.sizes import set_names
from rarity_core.results.classes import ClassResult
from rarity_core.results.evaluation import Evaluation
from rarity_core.version import VERSION


def class_title(result: Evaluation) -> str:
    assert result.classes
    rows = result.classes.rows_used
    label = result.analysis.data.table.title(result.analysis.roles.label)
    if rows.are_stages:
        return f"{rows.design.name} against the {len(rows.names)} stages of {label}"
    return f"A decision among the {len(rows.names)} classes of {label}"


def _cases_text(result: Evaluation, found: ClassResult) -> str:
    rows = found.rows_used
    table = result.analysis.data.table
    label = table.title(result.analysis.roles.label)
    if rows.are_stages:
        order = ", ".join(rows.names)
        opening = f"{rows.design.name} was evaluated against {label}, with its stages in the order {order}."
    else:
        pairs = [f"{table.title(column)} for {name}" for name, column in zip(rows.names, rows.columns, strict=True)]
        opening = f"A score for each class was evaluated against {label}: {joined(pairs, 99)}."
    missing = "No row had to be excluded for a missing label or score."
    if rows.rows_dropped:
        missing = "Rows with a missing label or any missing score were excluded, and nothing was imputed."
    return " ".join((opening, *cases.reading_sentences(result), missing))


def _rule_sentences(found: ClassResult) -> list[str]:
    rows, choice = found.rows_used, found.choice
    sentences = [found.rule_text]
    if not rows.are_stages:
        sentences.append("A tie went to the class that is named first above.")
    if choice.objective is None:
        what = "cut-offs" if rows.are_stages else "settings"
        has_settings = rows.are_stages or choice.weights or found.can_abstain
        how = "set by looking at these cases" if choice.chosen_here else "given, and not picked by a rule"
        return [*sentences, f"These {what} were {how}."] if has_settings else sentences
    goal = OBJECTIVES[choice.objective]
    if rows.are_stages:
        sentences.append(
            f"The cut-offs were those with {goal} among all ordered sets of observed values, found by dynamic "
            "programming. Of equally good ones, those that gave the last stages to the fewest cases were taken."
        )
        return sentences
    sentences.append(
        f"The weights were chosen for {goal} by coordinate ascent: one weight at a time was moved to its best value, "
        "starting from equal weights and from weights that follow the classes' sizes or costs. This search is local, "
        "so better weights may exist."
    )
    if cases_of(rows).values.size > MOST_SCORES:
        sentences.append(f"It used a sample of at most {MOST_SCORES // len(rows.names):,} cases, stratified by class.")
    if choice.picks_abstention:
        limit = f" that left at least {100 * choice.min_coverage:g}% of cases decided" if choice.min_coverage else ""
        sentences.append(f"At those weights, the score below which to abstain was the best of all{limit}.")
    return sentences


def _optimism_text(result: Evaluation, found: ClassResult) -> str:
    if not found.expected:
        return ""
    repeats = repeats_for(found.rows_used)
    folds = f"{FOLDS}-fold cross-validation{f', repeated {repeats} times' if repeats > 1 else ''}"
    folds += ", with each group in one fold" if result.analysis.roles.group else ""
    if found.choice.objective:
        text = (
            f"The figures for new cases came from {folds}: the whole choice was made again without each fold, and the "
            "decisions in the folds were pooled."
        )
    else:
        goal = OBJECTIVES[str(stand_in(found.rows_used, found.choice).objective)]
        text = (
            "A choice by eye cannot be repeated. So for new cases each figure was taken to lose what it loses under "
            f"a rule for {goal}, in {folds}."
        )
    return f"{text} Their intervals have at most the effective sample sizes of the observed figures."


def _statistics_text(result: Evaluation, found: ClassResult) -> str:
    intervals = found.intervals
    design = design_of(result)
    if found.rows_used.are_stages:
        area = (
            "The volume under the ROC surface is the chance that one case from each stage is put in the right order, "
            f"with ties broken at random{cite('Nakas and Yiannoutsos 2004')}."
        )
    else:
        area = f"The overall AUC is the mean over all ordered pairs of classes{cite('Hand and Till 2001')}."
    shares = f"Wilson's intervals{cite('Wilson 1927')}" if intervals.method == "wilson" else "Clopper–Pearson intervals"
    single = f"the style of Newcombe's method{cite('Newcombe 2006')}"
    if intervals.auc == "delong":
        single = f"DeLong's method{cite('DeLong et al. 1988')}"
    sentences = [
        "A macro figure is the mean over the classes for which it is defined. Micro precision, recall and F1 all "
        "equal the accuracy.",
        area,
        f"Confidence intervals are two-sided, at {intervals.percent}{f', allow for {design},' if design else ','} "
        "and take the decision as fixed.",
        f"Proportions have {shares}, a class's F1 has limits carried over from those of its sensitivity and "
        f"specificity, and the interval of a single AUC follows {single}.",
        "Figures over all the classes have intervals in the style of Wilson's, at the effective sample size that "
        f"follows from their linearised variance{cite('Korn and Graubard 1998')}, with half a unit added to each "
        "class. That adjustment is Rarity Lab's own.",
    ]
    if "cost" in found.totals and not found.choice.costs:
        sentences.append("Every error cost 1.")
    return " ".join(sentences)


def class_methods(result: Evaluation) -> list[str]:
    found = result.classes
    assert found
    last = f"The analysis was made with Rarity Lab {VERSION}."
    if result.test:
        last = f"The decision was then applied, unchanged, to the {set_names(result)[0]}. {last}"
    paragraphs = (
        _cases_text(result, found),
        " ".join(_rule_sentences(found)),
        _statistics_text(result, found),
        _optimism_text(result, found),
        last,
    )
    return list(filter(None, paragraphs))


def class_caption(result: Evaluation, kind: str, has_point: bool) -> str:
    found = result.classes
    assert found
    rows = found.rows_used
    size = counted(rows.design.cases(), "case") + (f" of the {set_names(result)[1]}" if result.test else "")
    if kind == "coverage":
        point = " The symbol marks the reported decision." if has_point else ""
        return f"The accuracy among the decided cases, as the least sure ones are left undecided ({size}).{point}"
    if kind == "stages":
        return f"The values of {rows.design.name} in each stage ({size}). The vertical lines are the cut-offs."
    subject = "each class's score, for that class against the rest"
    if rows.are_stages:
        subject = f"{rows.design.name}, for each stage against the one before it"
    drawn = len(drawn_classes(found))
    is_cut = drawn < sum(each["auc"].is_defined for each in found.of_classes)
    some = f" Only the {drawn} classes with the lowest AUCs are drawn." if is_cut else ""
    return f"The ROC curves of {subject} ({size}).{some} The dotted grey line is chance."
