"""A decision among several classes: its answer, its table, each class's figures, and what to expect."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import ROUND_FLOOR, Context

import numpy as np
import pandas as pd

from rarity_core.data.scale import plain_number
from rarity_core.evaluation.classes.coverage import coverage_curve
from rarity_core.evaluation.classes.deciders import HighestScore
from rarity_core.inference.intervals.estimate import Estimate
from rarity_core.messages import Conclusion, counted, joined
from rarity_core.report.numbers import fixed_estimate, total_column
from rarity_core.report.sections.flow import flow_of
from rarity_core.report.sections.section import Section, Wording
from rarity_core.report.sizes import in_groups, set_names
from rarity_core.results.classes import NAMES, NO_DECISION, ClassResult
from rarity_core.results.evaluation import Evaluation

_SHARES = ("accuracy", "balanced_accuracy", "macro_precision", "coverage", "recall", "precision", "specificity")
_OF_A_CLASS = {"recall": "Recall", "precision": "Precision", "specificity": "Specificity", "f1": "F1", "auc": "AUC"}
_IN_A_SENTENCE = {"balanced_accuracy": "balanced accuracy", "macro_f1": "macro F1", "cost": "cost per case"}
_COVERAGES = (1, 0.95, 0.9, 0.8, 0.7, 0.5)


def classes_of(result: Evaluation) -> ClassResult:
    assert result.classes
    return result.classes


def noun_of(found: ClassResult) -> str:
    return "stage" if found.rows_used.are_stages else "class"


def _text(result: Evaluation, key: str, estimate: Estimate) -> str:
    if key == "cost":
        return estimate.text()
    decimals = 4 if key == "vus" and estimate.value < 0.01 else 3
    return fixed_estimate(estimate, decimals, result.request.as_percent and key in _SHARES)


def _main_figures(result: Evaluation, found: ClassResult, estimates: dict[str, Estimate]) -> str:
    """The accuracy, and the figures that matter most beside it."""
    usual = "balanced_accuracy" if found.rows_used.are_stages else "macro_f1"
    keys = dict.fromkeys(("accuracy", found.choice.objective or usual, *(["cost"] if "cost" in estimates else [])))
    return joined([f"{_IN_A_SENTENCE.get(key, key)} {_text(result, key, estimates[key])}" for key in keys])


def _finding(result: Evaluation, found: ClassResult) -> str:
    """To follow "On these cases,"."""
    totals = found.totals
    if not totals["accuracy"].is_defined:
        return "no case was decided"
    if not found.can_abstain:
        return f"the decision had {_main_figures(result, found, totals)}"
    share = 100 * totals["coverage"].value
    percent = f"{share:.1f}" if 0.05 <= share < 99.95 or share == 100 else f"{share:.6g}"
    return f"{percent}% were decided, with {_main_figures(result, found, totals)}"


def _area_sentence(result: Evaluation, found: ClassResult) -> str:
    if not found.rows_used.are_stages:
        return f"Hand and Till's AUC was {_text(result, 'auc', found.totals['auc'])}."
    if not found.totals["vus"].is_defined:
        return "The volume under the surface needs cases of every stage."
    chance = f"1/{int(np.prod(np.arange(1, len(found.names) + 1))):,}"
    return f"The volume under the surface was {_text(result, 'vus', found.totals['vus'])}, where chance gives {chance}."


def _expected_sentence(result: Evaluation, found: ClassResult) -> str:
    if not (found.expected and found.expected["accuracy"].is_defined):
        return ""
    text = f"In new cases, expect {_main_figures(result, found, found.expected)}"
    if found.can_abstain:
        text += f", with {100 * found.expected['coverage'].value:.1f}% of them decided"
    return f"{text}."


def _cases(result: Evaluation, found: ClassResult) -> str:
    design = found.rows_used.design
    return counted(design.cases(), "case") + in_groups(result, design)


def _own_sentence(result: Evaluation, where: str = "") -> str:
    found = classes_of(result)
    nouns = "stages" if found.rows_used.are_stages else "classes"
    return f"In {where}{_cases(result, found)} of {len(found.names)} {nouns}, {_finding(result, found)}."


def _test_sentence(result: Evaluation) -> str:
    assert result.test
    sentence = _own_sentence(result.test, f"the {set_names(result)[0]} of ")
    if classes_of(result).is_set_by_eye and result.test.analysis.data.table.part:
        sentence += " The decision was set by eye, so this is an independent test only if those cases were not in view."
    return sentence


def class_answer(result: Evaluation) -> Conclusion:
    """What a reader should go by comes first: the test, or else what to expect, or else the figures as they are."""
    found = classes_of(result)
    own = _own_sentence(result, f"the {set_names(result)[1]} of " if result.test else "")
    first = _test_sentence(result) if result.test else _expected_sentence(result, found)
    origin = (found.origin_text, "" if result.test else found.level_text)
    headline, *others = filter(None, (first, own, _area_sentence(result, found), found.rule_text, *origin))
    return Conclusion(headline, " ".join(others))


def _square(found: ClassResult, cells: Sequence[Sequence[str]], further: Sequence[str] = ()) -> pd.DataFrame:
    lines = [[name, *line] for name, line in zip(found.names, cells, strict=True)]
    return pd.DataFrame(lines, columns=[f"True {noun_of(found)} ↓, decided →", *found.names, *further])


def confusion_table(found: ClassResult) -> pd.DataFrame:
    counts = found.counts if found.can_abstain else found.counts[:, :-1]
    counts = np.column_stack((counts, counts.sum(axis=1)))
    cells = np.reshape(total_column(counts.ravel().tolist()), counts.shape).tolist()
    return _square(found, cells, [*[NO_DECISION] * found.can_abstain, "Total"])


def _cost_table(found: ClassResult) -> pd.DataFrame:
    return _square(found, [list(map(plain_number, line)) for line in found.choice.cost_table(found.rows_used).tolist()])


def totals_table(result: Evaluation) -> pd.DataFrame:
    found = classes_of(result)
    keys = [key for key in found.totals if key != "coverage" or found.can_abstain]
    columns = {"Figure": [NAMES[key] for key in keys]}
    heading = "In these cases" if found.expected else f"Estimate ({result.request.intervals.percent} CI)"
    for title, estimates in ((heading, found.totals), ("Expected in new cases", found.expected)):
        if estimates:  # the areas depend on no choice
            columns[title] = [_text(result, key, estimates.get(key, found.totals[key])) for key in keys]
    return pd.DataFrame(columns)


def class_table(result: Evaluation, estimates: Sequence[dict[str, Estimate]]) -> pd.DataFrame:
    found = classes_of(result)
    columns = {noun_of(found).capitalize(): list(found.names)}
    for key in estimates[0]:
        title = "AUC against the stage before" if key == "auc" and found.rows_used.are_stages else _OF_A_CLASS[key]
        columns[title] = [_text(result, key, each[key]) for each in estimates]
    return pd.DataFrame(columns)


def _basis(found: ClassResult) -> str:
    sentences = [f"Intervals are at {found.intervals.percent}."]
    if found.can_abstain:
        sentences.append("The AUCs use every case, and the other figures those that were decided.")
    if "cost" in found.totals and found.choice.abstain_cost is not None:
        sentences.append(f"The cost counts every case, at {plain_number(found.choice.abstain_cost)} for no decision.")
    if found.rows_used.units.weights is not None:
        sentences.append("The counts are weighted.")
    return " ".join(sentences)


def _in_first_set(result: Evaluation) -> str:
    return f" in the {set_names(result)[1]}" if result.test else ""


def _accuracy_section(result: Evaluation, figure: str) -> Section:
    found = classes_of(result)
    noun = noun_of(found)
    tables = {f"True against decided {noun}": confusion_table(found), "The decision as a whole": totals_table(result)}
    if found.choice.costs:
        tables["The cost of each outcome"] = _cost_table(found)
    own = _own_sentence(result, f"the {set_names(result)[1]} of " if result.test else "")
    expected = _expected_sentence(result, found).replace("In new cases, expect", "New cases are expected to give")
    sentences = (found.rule_text, own, expected, _area_sentence(result, found))
    return Section(
        "accuracy",
        f"The decision{_in_first_set(result)}",
        Conclusion(" ".join(filter(None, sentences))),
        tuple(tables.values()),
        (figure,),
        _basis(found),
        table_titles=tuple(tables),
        covers=("accuracy", "cross_table"),
    )


def _commonest_error(found: ClassResult) -> str:
    errors = found.counts[:, :-1] * (1 - np.eye(len(found.names)))
    true, decided = divmod(int(errors.argmax()), len(errors))
    if not errors.any() or np.count_nonzero(np.isclose(errors, errors.max())) > 1:
        return ""
    return f"The commonest error was to take {found.names[true]} for {found.names[decided]}."


def _per_class_section(result: Evaluation) -> Section:
    found = classes_of(result)
    noun = noun_of(found)
    recalls = [each["recall"].value for each in found.of_classes if each["recall"].is_defined]
    answer = None
    if recalls:
        low, high = (_text(result, "recall", Estimate(each)) for each in (min(recalls), max(recalls)))
        spread = f"was {low} throughout" if low == high else f"ran from {low} to {high}"
        answer = Conclusion(f"In these cases the recall {spread}.", _commonest_error(found))
    tables = {f"Each {noun} against the rest": class_table(result, found.of_classes)}
    if found.expected_of_classes:
        tables[f"Each {noun}, as expected in new cases"] = class_table(result, found.expected_of_classes)
    return Section(
        "per_class",
        f"Each {noun}{_in_first_set(result)}",
        answer,
        tuple(tables.values()),
        ("roc",),
        "Recall is the sensitivity, and precision the PPV. A dash stands for a figure that has no cases to rest on.",
        table_titles=tuple(tables),
        covers=("accuracy",),
    )


def _short_level(level: float, next_lower: float) -> str:
    """With few digits, and so that it leaves the very same cases undecided."""
    shortened = (float(Context(digits, ROUND_FLOOR).create_decimal(repr(level))) for digits in range(3, 16))
    return plain_number(next((each for each in shortened if each > next_lower), level))


def _coverage_section(result: Evaluation) -> Section:
    found = classes_of(result)
    assert isinstance(found.decider, HighestScore)
    curve = coverage_curve(found.rows_used, found.decider.weights)
    places = dict.fromkeys(np.searchsorted(curve.coverage, np.array(_COVERAGES) - 1e-12).tolist())
    lines = [
        (
            _short_level(*curve.abstain_below[at : at + 2].tolist()) if at < len(curve.coverage) - 1 else "Never",
            *(_text(result, "coverage", Estimate(float(each[at]))) for each in curve[1:]),
        )
        for at in places
    ]
    table = pd.DataFrame(lines, columns=["Abstain below", "Coverage", "Accuracy"])
    caption = "The accuracy is among those of these cases that would be decided."
    return Section(
        "coverage", f"Accuracy against coverage{_in_first_set(result)}", None, (table,), ("coverage",), caption
    )


def test_section(result: Evaluation) -> Section:
    test = result.test
    assert test
    found = classes_of(test)
    where = set_names(result)[0]
    tables = {
        f"True against decided {noun_of(found)} in the {where}": confusion_table(found),
        f"The decision as a whole in the {where}": totals_table(test),
        f"Each {noun_of(found)} in the {where}": class_table(test, found.of_classes),
    }
    return Section(
        "test",
        f"The same decision in the {where}",
        Conclusion(_test_sentence(result), _area_sentence(test, found)),
        tuple(tables.values()),
        caption=_basis(found),
        notes=test.notes,
        table_titles=tuple(tables),
        covers=("test",),
    )


def _flow_section(result: Evaluation) -> Section:
    """The flow of the class in view, less the rows with a gap in another class's score."""
    rows = classes_of(result).rows_used
    flow = flow_of(result)
    in_view = result.analysis.rankings[0].scores
    unscored = in_view.cases() - rows.design.cases() if flow.noun == "case" else len(in_view.rows) - len(rows.places)
    exclusions = [(reason, size) for reason, size in flow.exclusions if not reason.startswith("with no value for")]
    unscored += sum(size for _, size in flow.exclusions) - sum(size for _, size in exclusions)
    if unscored:
        exclusions.append(("with a missing value", unscored))
    sizes = [(name, rows.design.cases(rows.truth == code)) for code, name in enumerate(rows.names)]
    label = result.analysis.data.table.title(result.analysis.roles.label)
    steps = [
        (f"{flow.noun.capitalize()}s at the start", flow.start),
        *((f"Less: those {reason}", size) for reason, size in exclusions),
        ("Cases analysed", rows.design.cases()),
        *((f"{label} = {name}", size) for name, size in sizes),
    ]
    parts = "; ".join(f"{size:,} {reason}" for reason, size in exclusions)
    return Section(
        "flow",
        "Included and excluded rows",
        Conclusion(
            f"The analysis had {_cases(result, classes_of(result))}.",
            f"Of the {counted(flow.start, flow.noun)} at the start, it left out {parts}." if parts else "",
        ),
        (pd.DataFrame([(words, f"{size:,}") for words, size in steps], columns=["Step", "Number"]),),
        covers=("flow",),
        paper=Wording("Included cases"),
    )


def class_sections(result: Evaluation, figure: str = "roc") -> list[Section]:
    """The flow of rows comes first, and then the decision with the main `figure`, as in any report."""
    found = classes_of(result)
    sections = [_flow_section(result), _accuracy_section(result, figure), _per_class_section(result)]
    if found.rows_used.are_stages:
        sections[-1] = replace(sections[-1], figures=("stages", "roc"))
    else:
        sections.append(_coverage_section(result))
    return [*sections, test_section(result)] if result.test else sections
