"""The patients' characteristics: by their outcome, and in the development set beside the test."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import quoted
from rarity_core.report.characteristics.columns import analysed_columns, usual_columns, why_not_listed
from rarity_core.report.characteristics.summary import FEWEST_FOR_QUARTILES, NOTHING, Cases, share_text, summary_rows
from rarity_core.report.sections.section import Section
from rarity_core.report.sizes import analysed_rows, group_noun, outcomes_of, set_names
from rarity_core.results.evaluation import Evaluation

Split = Callable[[list[Cases]], list[Cases]]  # from the data sets to the table's columns


def refusals(result: Evaluation, chosen: Sequence[str] | None) -> dict[str, str]:
    """A sentence for each chosen column that cannot be listed."""
    data = result.analysis.data
    analysed = analysed_columns(result)
    reasons = {
        name: why_not_listed(data, name, data.table.has(name) and data.table.real_name(name) in analysed)
        for name in chosen or ()
    }
    return {
        name: f"{quoted(name)} cannot be among the patients' characteristics, because {reason}."
        for name, reason in reasons.items()
        if reason
    }


def listed_columns(result: Evaluation, chosen: Sequence[str] | None) -> list[str]:
    if result.analysis.data.table.pools:
        return []
    if chosen is None:
        return usual_columns(result)
    refused = refusals(result, chosen)
    return list(result.analysis.data.table.real_names(name for name in chosen if name not in refused))


def _cases(result: Evaluation, heading: Callable[[str], str] = str) -> Cases:
    """Those in the analysis of any score."""
    data = result.analysis.data
    is_analysed = np.zeros(len(data.table.frame), dtype=bool)
    for scores in data.scores:
        is_analysed[analysed_rows(scores)] = True
    rows = np.flatnonzero(is_analysed)
    outcomes = np.argmax([has_it[rows] for has_it in outcomes_of(result).values()], axis=0)
    return Cases(data, rows, outcomes, heading)


def _rows(result: Evaluation, sets: list[Cases], split: Split, columns: list[str]) -> list[list[str]]:
    """With groups, what is the same in all of a patient's rows is counted once, and comes first."""

    def sizes(noun: str, parts: list[Cases]) -> list[list[str]]:
        rows = [[f"{noun}, n", *(f"{part.size:,}" for part in parts)]]
        if len(sets) > 1:
            shares = (share_text(part.with_outcome(0).size, part.size) for part in parts)
            rows.append([f"{next(iter(outcomes_of(result)))}, n (%)", *shares])
        return rows

    rows = []
    if noun := group_noun(result):
        of_groups = [name for name in columns if not any(each.varies_in_groups(name) for each in sets)]
        columns = [name for name in columns if name not in of_groups]
        rows += sizes(f"{noun.capitalize()}s", split([each.one_for_each_group() for each in sets]))
        for name in of_groups:
            rows += summary_rows(split([each.one_for_each_group(name) for each in sets]), name)
    if columns or not result.analysis.data.has_repeats:
        repeats = "Readings" if result.analysis.roles.reader else "Records"
        rows += sizes(repeats if result.analysis.data.has_repeats else "Cases", split(sets))
    return rows + [row for name in columns for row in summary_rows(split(sets), name)]


def _note(result: Evaluation, tables: list[pd.DataFrame]) -> str:
    sentences = ["Percentages are of those with a value."]
    if not all(have_same_rows(each.analysis.rankings) for each in (result, result.test) if each):
        sentences.insert(0, "These are the cases that are in the analysis of at least one score.")
    if (noun := group_noun(result)) and not result.analysis.roles.reader:
        sentences.append(
            f"What is listed under {noun}s is counted once for each {noun}, with the outcome if any of its cases has "
            "it. The rest is counted by case."
        )
    if result.analysis.is_weighted:
        sentences.append("These figures describe the sample, and are not weighted.")
    if any((table == NOTHING).any(axis=None) for table in tables):
        sentences.append(f"A dash stands for no data, or for fewer than {FEWEST_FOR_QUARTILES} values.")
    return " ".join(sentences)


def characteristics_section(result: Evaluation, columns: list[str], heading: Callable[[str], str]) -> Section:
    """`heading` gives a column's name in a second file."""
    own = _cases(result)
    outcomes = outcomes_of(result)

    def by_outcome(sets: list[Cases]) -> list[Cases]:
        return [sets[0], *map(sets[0].with_outcome, range(len(outcomes)))]

    headings = ["Characteristic", "All", *outcomes]
    tables = [pd.DataFrame(_rows(result, [own], by_outcome, columns), columns=headings)]
    titles = ["The characteristics of the participants, by outcome"]
    if test := result.test:
        tested, first = set_names(result)
        is_own_file = bool(test.analysis.data.table.part)

        def heading_in_test(name: str) -> str:
            found = name if is_own_file else heading(name)
            return "" if why_not_listed(test.analysis.data, found, is_analysed=True) and not is_own_file else found

        sets = [own, replace(_cases(test), heading=heading_in_test)]
        headings = ["Characteristic", first.capitalize(), tested.capitalize()]
        tables.append(pd.DataFrame(_rows(result, sets, list, columns), columns=headings))
        titles = [f"The characteristics of the {first}, by outcome", f"The {first} beside the {tested}"]
    return Section(
        "characteristics",
        "Characteristics of the participants",
        tables=tuple(tables),
        caption=_note(result, tables),
        table_titles=tuple(titles),
        covers=("characteristics",),
    )
