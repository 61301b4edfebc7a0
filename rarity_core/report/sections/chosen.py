"""The sections that an evaluation has, in the order in which a report gives them."""

from rarity_core.project.description import Checks, ReportSettings
from rarity_core.report.sections import follow_up, markers, queue, runs, validation
from rarity_core.report.sections.calibrated import calibrated_section
from rarity_core.report.sections.gaps import gap_section
from rarity_core.report.sections.margins import margin_section
from rarity_core.report.sections.readers import reader_section
from rarity_core.report.sections.risks import risk_sections
from rarity_core.report.sections.screen import ranked_section, screen_section
from rarity_core.report.sections.section import Section
from rarity_core.report.sections.segments import segment_section
from rarity_core.results.evaluation import Evaluation


def sections_of(
    result: Evaluation, checks: Checks, settings: ReportSettings, is_outline: bool = False
) -> list[Section]:
    first = result.scores[0]
    sections = []
    if first.segments:
        sections.append(segment_section(result, settings))
    if result.margins:
        sections.append(margin_section(result))
    if any(score.readers for score in result.scores):
        sections.append(reader_section(result))
    if result.request.screen:
        sections.append(screen_section(result, result.request.screen))
    if result.ranking:
        sections.append(ranked_section(result))
    if result.test:
        sections.append(validation.test_section(result))
    if first.follow_up:
        sections += [follow_up.incidence_section(result), follow_up.over_time_section(result)]
    if first.runs:
        sections.append(runs.runs_section(result))
    if first.stability:
        sections.append(validation.STABILITY_OUTLINE if is_outline else validation.stability_section(result))
    sections += [markers.model_section(result, model) for model in result.models]
    sections += [markers.nested_section(result, pair) for pair in result.comparisons if pair.likelihood_ratio]
    sections += [calibrated_section(result, mapping) for mapping in result.mappings]
    sections += risk_sections(result)
    if result.head_to_head:
        sections.append(markers.head_to_head_section(result))
    if result.analysis.roles.amount or (result.request.job == "queue" and result.request.has_costs):
        sections.append(queue.money_section(result))
    if first.capacity:
        sections.append(queue.capacity_section(result))
    if first.periods:
        sections.append(queue.period_section(result))
    if first.subgroups:
        sections += [validation.subgroup_section(result), gap_section(result)]
    if settings.with_guarantee and not first.point.is_by_segment:
        sections.append(validation.guarantee_section(result, checks.guarantee))
    if settings.with_zones and not first.point.is_by_segment:
        sections.append(validation.zones_section(result, checks.rule_out_sensitivity, checks.rule_in_specificity))
    if any(score.levels for score in result.scores):
        sections.append(markers.level_section(result))
    if first.cutoffs:
        sections.append(markers.cutoff_section(result))
    if settings.with_sample_size:
        sections.append(validation.sample_size_section(result, checks.next_study))
    return sections
