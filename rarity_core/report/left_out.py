"""What a user has chosen or looked at, and a report of the scores does not hold."""

from rarity_core.messages import joined, listed, quoted
from rarity_core.project.description import Checks, Project
from rarity_core.report.characteristics.section import refusals
from rarity_core.report.figure_kinds import KINDS, available_kinds
from rarity_core.results.evaluation import Evaluation


def _tests(result: Evaluation, project: Project) -> list[str]:
    sentences = []
    is_wanted = project.report.with_second_file
    if project.rows.test_where and not is_wanted:
        sentences.append("The result on the test rows was left out by choice.")
    if project.second_file:
        test = f"The test on {quoted(project.second_file.source.name)}"
        if project.rows.test_where:
            sentences.append(f"{test} is left out, as there are test rows.")
        elif not is_wanted:
            sentences.append(f"{test} was left out by choice.")
        elif not (result.test or any(note.code == "test_left_out" for note in result.notes)):
            sentences.append(f"{test} is left out, because that file has no labels, or has them under another name.")
        elif result.test and result.request.fits:
            sentences.append(f"{test} has no command, since it needs the fitted model. The saved project repeats it.")
    first = result.scores[0]
    parts = {
        "the subgroups": first.subgroups,
        "the results over time": first.periods,
        "the comparison head to head": result.head_to_head,
        "the table of cut-offs": first.cutoffs,
    }
    if result.test and (names := [name for name, part in parts.items() if part]):
        sentences.append(f"The cases of the test are not in {joined(names)}.")
    return sentences


def _not_possible(result: Evaluation, project: Project) -> list[str]:
    settings = project.report
    first = result.scores[0]
    sentences = []
    if settings.with_stability and not first.stability:
        cause = "a class has a single row or group" if first.point.origin == "rule" else "no rule chose its threshold"
        if first.segment_choice:
            cause = "its segments' thresholds are cross-validated instead"
        if first.readers:
            cause = "it would draw no new readers"
        sentences.append(f"The bootstrap of the choice is left out for {first.name}, because {cause}.")
    if settings.with_subgroups and not first.subgroups:
        sentences.append("The subgroups are left out, because the table does not have their column.")
    if settings.with_head_to_head and not result.head_to_head:
        sentences.append("The comparison head to head is left out, because there is only one score.")
    if settings.figure in KINDS and settings.figure not in available_kinds(result):
        name = quoted(KINDS[settings.figure].name)
        sentences.append(f"The figure {name} cannot be drawn for this report, so the ROC curve takes its place.")
    if lacking := [kind for kind in settings.panels if kind in KINDS and kind not in available_kinds(result)]:
        sentences.append(f"This report cannot draw the panel {listed(KINDS[kind].name for kind in lacking)}.")
    if settings.with_characteristics:
        sentences += refusals(result, project.checks.characteristics).values()
    return sentences


def _not_chosen(result: Evaluation, project: Project) -> list[str]:
    """A check counts as looked at once one of its choices has been changed."""
    settings = project.report
    checks = project.checks
    usual = Checks()

    def is_changed(*names: str) -> bool:
        return any(getattr(checks, name) != getattr(usual, name) for name in names)

    parts = {
        f"the subgroups of {quoted(checks.subgroup)}": is_changed("subgroup") and not settings.with_subgroups,
        "a guaranteed sensitivity": is_changed("guarantee")
        and not (settings.with_guarantee or result.scores[0].point.guarantee),
        "ruling out and in": is_changed("rule_out_sensitivity", "rule_in_specificity") and not settings.with_zones,
        "the comparison head to head": is_changed("rival", "match") and not settings.with_head_to_head,
        "the size of the next study": is_changed("next_study") and not settings.with_sample_size,
    }
    sentences = []
    if names := [name for name, is_left_out in parts.items() if is_left_out]:
        sentences.append(f"Looked at, but left out by choice: {joined(names, 99)}.")
    views = {
        "the pinned thresholds": project.decision.shown_pins(result.analysis),
        "the published results": checks.published,
    }
    if names := [name for name, given in views.items() if given]:
        sentences.append(f"Only the dashboard shows {joined(names)}.")
    return sentences


def _other_scores(result: Evaluation, project: Project) -> list[str]:
    first, *others = result.scores
    settings = project.report
    parts = {
        "the bootstrap of the choice": first.stability,
        "the results over time": first.periods,
        "the guarantee": settings.with_guarantee and not first.point.is_by_segment,
        "ruling out and in": settings.with_zones and not first.point.is_by_segment,
        "the table of cut-offs": first.cutoffs,
        "the size of the next study": settings.with_sample_size,
    }
    names = [name for name, part in parts.items() if part]
    return [f"Of the scores, only {first.name} has {joined(names, 99)}."] if others and names else []


def _of_one_threshold(result: Evaluation, project: Project) -> list[str]:
    """In a decision among several classes."""
    settings = project.report
    parts = {
        "the results over time": result.analysis.roles.date,
        "the results of each run": result.analysis.roles.run,
        "the subgroups": settings.with_subgroups,
        "the bootstrap of the choice": settings.with_stability,
        "the guarantee": settings.with_guarantee,
        "ruling out and in": settings.with_zones,
        "the table of cut-offs": settings.with_cutoffs,
        "the size of the next study": settings.with_sample_size,
        "the assumed prevalence": project.decision.assumptions.prevalence,
        "the patients' characteristics": project.checks.characteristics,
    }
    names = [name for name, is_asked_for in parts.items() if is_asked_for]
    return [f"Only a report on one threshold has {joined(names, 99)}."] if names else []


def left_out_of(result: Evaluation, project: Project) -> tuple[str, ...]:
    if result.classes:
        return (*_tests(result, project), *_of_one_threshold(result, project))
    if result.labels:
        return (*_tests(result, project), "The dashboard's further checks of a single label are not in this report.")
    parts = (_tests, _not_possible, _not_chosen, _other_scores)
    return tuple(sentence for part in parts for sentence in part(result, project))
