"""Will it hold? Test rows, the bootstrap, a guarantee, zones, subgroups and the next study."""

import math
from dataclasses import replace

import pandas as pd

from rarity_core.evaluation.metric import p_text, total_text
from rarity_core.inference.sample_size import SampleSize, size_for_auc, size_for_margin, size_for_two_aucs
from rarity_core.inference.shared_rows import has_both_classes, on_shared_rows
from rarity_core.inference.tests.fold_means import holm
from rarity_core.inference.tests.subgroups import Subgroups
from rarity_core.inference.thresholds.guarantee import Guarantee, guarantee_answer
from rarity_core.inference.thresholds.zones import zones_of
from rarity_core.inference.two_aucs_size import correlation_within_classes
from rarity_core.messages import Conclusion, InputError, counted, joined
from rarity_core.project.description import NextStudy
from rarity_core.project.other_data.overlap import NOT_ALL_NEW
from rarity_core.project.other_data.seen import TEST_SEEN, seen_text
from rarity_core.report import tables
from rarity_core.report.sections.section import Section, Wording
from rarity_core.report.sizes import set_names, sizes_text, with_sizes
from rarity_core.results.evaluation import Evaluation
from rarity_core.results.score_result import ScoreResult

OF_SMALL_SUBGROUPS = "Small subgroups can hide a real difference."
_DIFFERENCES = ("auc", "sensitivity", "specificity")


def _main_keys(result: Evaluation) -> tuple[str, str]:
    return ("sensitivity", "ppv") if result.request.job == "queue" else ("sensitivity", "specificity")


def test_place(result: Evaluation) -> str:
    """Such as "the 160 test rows (centre = south)"."""
    assert result.test
    table = result.test.analysis.data.table
    score = result.test.scores[0]
    cases = score.positives + score.negatives
    if table.part:
        return f"the {counted(cases, 'test case')} ({table.part})"
    sheet = f", sheet {table.reading.sheet}" if table.reading.sheet else ""
    return f"the {counted(cases, 'case')} of {table.name}{sheet}"


def _finding(result: Evaluation, place: str) -> str:
    assert result.test
    score = result.test.scores[0]
    figures = [
        f"{tables.phrase_of(key, result)} {tables.estimate_text(key, score.metrics[key], result)}"
        for key in _main_keys(result)
    ]
    rule = "flagging nothing" if score.point.cut is None else score.rule
    return f"In {place}, {rule} has {joined(figures)}."


def test_finding(result: Evaluation) -> str:
    """For a manuscript, which says so if the test is not independent."""
    assert result.test
    size = sizes_text(result.test, result.test.analysis.rankings[:1])
    sentences = [_finding(result, f"the {set_names(result)[0]} ({size})"), seen_text(result)]
    if any(note.code == NOT_ALL_NEW for note in result.test.notes):
        sentences.append("Some of its cases or patients are in the development set too.")
    return " ".join(filter(None, sentences))


def test_answer(result: Evaluation) -> Conclusion:
    assert result.test
    detail = "This is the result to trust: these cases took no part in choosing a threshold or fitting a model."
    if kept := [note.text for note in result.test.notes if note.code == NOT_ALL_NEW]:
        detail = " ".join(kept)
    if result.seen_by:
        advice = "go back to the frozen threshold, or use another file"
        if result.test.analysis.data.table.part:
            advice = "let a rule choose on the other rows, or use a second file"
        detail = f"{seen_text(result)} For a clean test, {advice}."
    return Conclusion(_finding(result, test_place(result)), detail)


def test_section(result: Evaluation) -> Section:
    test = result.test
    assert test
    first = test.scores[0]
    beside = with_sizes(tables.second_file_table(result), (first, result.scores[result.tested[0]]))
    parts = [beside, tables.contingency_table(test, first)]
    tested, developed = set_names(result)
    titles = [
        f"The accuracy of {first.name} in the {tested} and the {developed}",
        f"The contingency table of {first.name} in the {tested}",
    ]
    if len(test.scores) > 1:
        every = tables.estimate_table(test, (*tables.main_metrics(test), "auc"))
        parts += [with_sizes(every, test.scores), tables.pair_table(test)]
        titles += [f"The accuracy of each score in the {tested}", f"The differences in AUC in the {tested}"]
    title = "On the test rows" if test.analysis.data.table.part else "On a second file"
    caption = "Each threshold was applied to these rows as it stood, and was not chosen again."
    if result.seen_by:
        caption = "These rows may have had a part in the choice, so their figures can be too good."
    notes = tuple(note for note in test.notes if note.code != TEST_SEEN)  # the answer says it
    text = f"{test_finding(result)} The AUC of {first.name} is {first.auc_text()}."
    return Section(
        "test",
        title,
        test_answer(result),
        tuple(parts),
        ("test",),
        caption,
        notes,
        tuple(titles),
        covers=("accuracy", "test"),
        paper=Wording(f"Accuracy in the {tested}", text),
    )


# All that can be said of that section before its resamples are drawn.
STABILITY_OUTLINE = Section("stability", "Will the cut-off hold?", figures=("stability",))


def stability_section(result: Evaluation) -> Section:
    stability = result.scores[0].stability
    assert stability
    caption = (
        "Expected: this threshold, corrected for optimism. Out of bag: whichever threshold a resample chose, in the "
        "rows that it left out. That range is wide also because those rows are few."
    )
    if stability.refits:
        caption += " The model was fitted again in each resample."
    if result.analysis.roles.group:
        caption += " Whole groups were drawn."
    score = result.scores[0]
    detail = (tables.shortfall_text(result, score), tables.stability_answer(stability, result).text)
    answer = Conclusion(tables.expected_text(result, score), " ".join(filter(None, detail)))
    return replace(
        STABILITY_OUTLINE,
        answer=answer,
        tables=(tables.stability_table(score, result),),
        caption=caption,
        table_titles=(f"The choice of the threshold of {result.scores[0].name}, repeated in resamples",),
        paper=Wording("Stability of the cut-off", " ".join(filter(None, detail[::-1]))),
    )


def guarantee_section(result: Evaluation, guarantee: Guarantee) -> Section:
    answer, threshold = guarantee_answer(result.analysis.rankings[0], guarantee, result.request.as_percent)
    paper = Wording(text=answer.headline, for_authors=answer.detail) if threshold is None else Wording()
    return Section("guarantee", "A guaranteed sensitivity", answer, paper=paper)


def zones_section(result: Evaluation, sensitivity: float, specificity: float) -> Section:
    zones = zones_of(result.analysis.rankings[0], sensitivity, specificity)
    cases = zones.positives + zones.negatives
    table = {
        "Zone": ("Ruled in", "Between", "Ruled out"),
        "Cases": [f"{count:,.0f}" for count in cases],
        "Positives": [f"{count:,.0f}" for count in zones.positives],
        "Negatives": [f"{count:,.0f}" for count in zones.negatives],
        "Share of cases": [f"{share:.1%}" for share in cases / cases.sum()],
    }
    caption = (
        f"In these data, ruling out keeps a sensitivity of at least {100 * sensitivity:g}%, "
        f"and ruling in a specificity of at least {100 * specificity:g}%."
    )
    return Section(
        "zones",
        "Rule out and rule in",
        zones.answer,
        (pd.DataFrame(table),),
        caption=caption,
        table_titles=(f"The cases that {result.scores[0].name} rules in and rules out",),
        paper=Wording("Cut-offs to rule out and rule in"),
    )


def _subgroup_answer(result: Evaluation, found: list[Subgroups]) -> Conclusion:
    tests = [(each.score, key, each.p[key]) for each in found for key in _DIFFERENCES if not math.isnan(each.p[key])]
    column = found[0].column
    if not tests:
        return Conclusion(f"The subgroups of {column} cannot be compared.", "Too few of them hold both classes.")
    adjusted = holm([p for _, _, p in tests])
    clear = [
        f"the {tables.phrase_of(key, result)} of {score} (p {p_text(p, sign=True)})"
        for (score, key, _), p in zip(tests, adjusted, strict=True)
        if p < 1 - result.request.intervals.level
    ]
    allowance = f"Holm's adjustment for {counted(len(tests), 'test')}"
    if clear:
        return Conclusion(f"The subgroups of {column} differ in {joined(clear)}.", f"Those p-values have {allowance}.")
    return Conclusion(
        f"No clear difference between the subgroups of {column}.",
        f"The lowest p-value is {p_text(min(p for _, _, p in tests))}, or {p_text(min(adjusted))} with {allowance}. "
        f"{OF_SMALL_SUBGROUPS}",
    )


def subgroup_table(result: Evaluation, score: ScoreResult) -> pd.DataFrame:
    found = score.subgroups
    assert found
    keys = ("auc", "sensitivity", "specificity", "ppv")
    rows = []
    figures = [tables.estimate_column(key, [group.estimates[key] for group in found.groups], result) for key in keys]
    for group, *estimates in zip(found.groups, *figures, strict=True):
        counts = " / ".join(total_text(float(count)) for count in group.counts)
        rows.append((f"{found.column}: {group.name}", counts, *estimates))
    rows.append(("p for a difference", "", *(p_text(found.p[key]) if key in found.p else "" for key in keys)))
    heading = score.name if score.cut is None else score.rule
    return pd.DataFrame(rows, columns=[heading, "TP / FP / FN / TN", *(tables.title_of(key, result) for key in keys)])


def subgroup_section(result: Evaluation) -> Section:
    found = [score.subgroups for score in result.scores if score.subgroups]
    cut = "its segments' thresholds" if result.scores[0].point.is_by_segment else "the score's one threshold"
    caption = (
        f"Every subgroup is at {cut} and at its own prevalence, with "
        f"{result.request.intervals.percent} intervals. The p-values in the tables are not adjusted."
    )
    if result.models:
        caption += " A combined score was fitted on these rows, so its AUCs here are not corrected for optimism."
    parts = tuple(subgroup_table(result, score) for score in result.scores)
    answer = _subgroup_answer(result, found)
    return Section(
        "subgroups",
        f"By {found[0].column}",
        answer,
        parts,
        ("subgroups",),
        caption,
        table_titles=tuple(f"{score.name} in each subgroup of {found[0].column}" for score in result.scores),
        covers=("variability",),
        paper=Wording(f"Accuracy by {found[0].column}", answer.text.removesuffix(OF_SMALL_SUBGROUPS).strip()),
    )


def expected_figures(result: Evaluation) -> dict[str, float]:
    """What this study suggests for the next: from its test if it has one, and never a perfect figure."""
    score = result.scores[0]
    if result.test and result.tested[0] == score.column:
        score = result.test.scores[0]
    figures = {key: score.metrics[key].value for key in ("sensitivity", "specificity")}
    figures = {key: min(max(round(value, 2), 0.01), 0.99) for key, value in figures.items()}
    auc = score.auc.value if score.auc_corrected is None else score.auc_corrected
    prevalence = result.request.assumptions.prevalence or result.analysis.rankings[0].sweep.prevalence
    return figures | {"auc": min(max(round(auc, 2), 0.51), 0.99), "prevalence": min(float(f"{prevalence:.2g}"), 0.99)}


def rival_figures(result: Evaluation) -> dict[str, float]:
    """The second score's AUC, and its correlation with the first. With one score there is only a usual guess."""
    figures = {"against": max(round(expected_figures(result)["auc"] - 0.05, 2), 0.5), "correlation": 0.5}
    if len(result.scores) > 1:
        rival = result.scores[1]
        figures["against"] = min(max(round(rival.auc_corrected or rival.auc.value, 2), 0.5), 0.99)
        first, second = (each.scores for each in on_shared_rows(result.analysis.rankings[:2]))
        if has_both_classes(first):
            figures["correlation"] = min(max(round(correlation_within_classes(first, second), 2), 0.01), 0.99)
    return figures


def _planned_figures(result: Evaluation, study: NextStudy) -> dict[str, float]:
    return {key: getattr(study, key) or value for key, value in expected_figures(result).items()}


def _margin_in_percentages(result: Evaluation, study: NextStudy) -> str:
    shares = {key: f"{100 * value:.3g}%" for key, value in _planned_figures(result, study).items()}
    return (
        f"That is for a {result.request.intervals.percent} interval of ± {100 * study.margin:g} points around a "
        f"sensitivity of {shares['sensitivity']} and a specificity of {shares['specificity']}, with a prevalence of "
        f"{shares['prevalence']}."
    )


def next_study_size(result: Evaluation, study: NextStudy) -> SampleSize:
    figures = _planned_figures(result, study)
    level = result.request.intervals.level
    if any(score.readers for score in result.scores):
        raise InputError("These formulas are for one fixed test. A reader study also needs a number of readers.")
    if study.goal in ("paired", "unpaired"):
        rival = {key: getattr(study, key) or value for key, value in rival_figures(result).items()}
        design = (rival["correlation"] if study.goal == "paired" else None, figures["prevalence"])
        return size_for_two_aucs(figures["auc"], rival["against"], *design, study.auc_margin or 0, study.power, level)
    if study.goal == "auc":
        return size_for_auc(figures["auc"], figures["prevalence"], study.power, level)
    return size_for_margin(figures["sensitivity"], figures["specificity"], study.margin, figures["prevalence"], level)


def sample_size_section(result: Evaluation, study: NextStudy) -> Section:
    title = "The next study"
    try:
        size = next_study_size(result, study)
    except InputError as error:
        paper = Wording(text="No sample size could be found.", for_authors=str(error))
        return Section("sample_size", title, Conclusion("There is no sample size.", str(error)), paper=paper)
    method = "Buderer (1996)" if size.method == "Buderer" else "Obuchowski, Lieber and Wians (2004)"
    advice = "Add to it for cases that will be lost."
    if result.analysis.roles.group:
        advice += " With several rows for each patient, that many rows are too few, and that many patients enough."
    answer = size.answer
    if result.request.as_percent and study.goal == "margin":
        answer = Conclusion(answer.headline, _margin_in_percentages(result, study))
    paper = Wording(
        "The size of a further study",
        caption="It assumes independent cases, and no losses.",
        for_authors=f"On the size of a further study: {advice}",
    )
    basis = "From the variance for normal scores with equal spreads" if size.method == "Binormal" else f"After {method}"
    caption = f"{basis}, for independent cases. {advice}"
    return Section("sample_size", title, answer, caption=caption, paper=paper)


def tested_line(result: Evaluation) -> str:
    """That the first score's threshold is tested, if it is. It has no figures, or a drag beside it would see them."""
    score = result.scores[0]
    if not (result.test and result.tested[0] == score.column):
        return ""
    headline = f"The Validate page tests this threshold on {test_place(result)}."
    if score.column in result.seen_by:
        return f"{headline} {seen_text(result)}"
    return " ".join((headline, *(note.text for note in result.test.notes if note.code == NOT_ALL_NEW)))
