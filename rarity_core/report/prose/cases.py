"""Which cases were analysed, and how their columns were read."""

from rarity_core.data.conditions import Condition
from rarity_core.data.design.audit import review_of
from rarity_core.data.table import Table
from rarity_core.inference.shared_rows import have_same_rows
from rarity_core.messages import counted, joined, quoted
from rarity_core.project.other_data.overlap import NOT_ALL_NEW
from rarity_core.project.other_data.second_doubts import NOT_FILTERED
from rarity_core.project.other_data.seen import seen_text
from rarity_core.report.prose.citations import cite
from rarity_core.report.prose.follow_up import outcome_text
from rarity_core.report.prose.readers import design_sentences
from rarity_core.results.evaluation import Evaluation

_MOST_CLASSES = 12


def _conditions(table: Table, step: str) -> str:
    return " and ".join(Condition.parse(typed).text(table) for typed in table.made_by(step))


def _words(words: tuple[str, ...]) -> str:
    return joined([quoted(word) for word in words], 99)


def _label_text(result: Evaluation) -> str:
    data = result.analysis.data
    names = [score.name for score in result.scores]
    evaluated = f"{joined(names, 99)} {'were' if len(names) > 1 else 'was'} evaluated"
    if data.follow_up:
        return f"{evaluated} at a horizon. {outcome_text(result)}"
    if cases := data.table.made_by("cases"):
        what = "numbers" if data.roles.count else "values"
        return (
            f"The column {cases[0]} held the {what} of the positive cases, and {data.table.made_by('controls')[0]} "
            f"those of the negative cases. {evaluated} against these two classes."
        )
    others = [name for name in data.labels.classes.names if name not in data.labels.positives]
    negative = "any other value"
    if len(others) <= _MOST_CLASSES:
        negative = " or ".join(filter(None, (", ".join(others[:-1]), others[-1])))
    label = data.table.title(data.roles.label)
    return (
        f"{evaluated} against {label}. A case was positive if {label} was {result.positive}, "
        f"and negative if it was {negative}."
    )


def _scale_sentences(result: Evaluation) -> list[str]:
    table = result.analysis.data.table
    sentences = []
    for score in result.scores:
        words = score.scale.words
        if score.scale.is_ordinal:
            order = ", ".join(words[rank] for rank in sorted(words))
            sentences.append(f"The ratings of {score.name} were ranked from low to high as {order}.")
    if lower := [score.name for score in result.scores if score.direction == "lower"]:
        meaning = "a later stage" if result.classes else "a positive case"
        sentences.append(f"For {joined(lower, 99)}, lower values were taken to indicate {meaning}.")
    options = table.options
    for ends, side in ((options.lowest, "below"), (options.highest, "above")):
        if ends:
            sentences.append(f"Results given as {_words(ends)} were ranked {side} every number.")
    if options.zero:
        sentences.append(f"Results given as {_words(options.zero)} were counted as zero.")
    if options.rank_limits or any(note.code == "limits_ranked" for note in result.notes):
        sentences.append('Results given as "<x" were ranked lowest, and those given as ">x" highest.')
    for column in table.made_by("times-amount"):
        assert result.analysis.roles.amount
        amount = table.title(result.analysis.roles.amount)
        sentences.append(f"As a further score, {table.title(column)} was multiplied by each row's {amount}.")
    sentences += [note.text.partition(" So their")[0] for note in result.notes if note.code == "pooled_folds"]
    return sentences + [note.text for note in result.notes if note.code == "picked_by_search"]


def _row_sentences(result: Evaluation) -> list[str]:
    table = result.analysis.data.table
    sentences = []
    if table.made_by("join"):
        lone = joined(table.made_by("unmatched"), 99) if table.made_by("unmatched") else "missing values in them"
        sentences.append(
            f"The columns of a second table were joined to the rows by {table.made_by('on')[0]}; "
            f"a row without a match had {lone}."
        )
    if kept := _conditions(table, "where"):
        sentences.append(f"Only rows with {kept} were included.")
    if held_out := _conditions(table, "test-where"):
        sentences.append(f"The rows with {held_out} were held out as a test.")
    if summary := table.made_by("per-group"):
        group = table.title(table.made_by("group")[0])
        value = "mean" if summary[0] == "mean" else "most suspect value"
        sentence = f"The rows of each {group} were merged into one case, which had the {value} of each score"
        if result.request.models:
            sentence += (
                " and of each numeric term of a model"
                if summary[0] == "mean"
                else " and the highest of each other numeric term of a model"
            )
        sentences.append(f"{sentence}, and was positive if any of its rows was.")
        if result.analysis.roles.amount:
            sentences.append("Its amounts were added up.")
    return sentences


def _unit_sentences(result: Evaluation) -> list[str]:
    table = result.analysis.data.table
    roles = result.analysis.roles
    if roles.reader:
        return design_sentences(result)
    sentences = []
    if roles.count and not table.made_by("cases"):
        sentences.append(f"Each row counted as often as the column {table.title(roles.count)} says.")
    if roles.group:
        ranking = result.analysis.rankings[0]
        whose = "" if have_same_rows(result.analysis.rankings) else f" with {ranking.name}"
        sentences.append(
            f"Rows with the same {table.title(roles.group)} were not taken as independent; "
            f"there were {counted(ranking.scores.units.number(), 'such group')}{whose}."
        )
    if result.analysis.data.has_repeats:
        sentences.append(
            f"The cases were listed in several runs, by {joined(list(roles.run))}. Each row was weighted by the "
            "inverse of the times that its case was listed, so that every case counted once, and no scores were "
            "averaged. Variances of areas and proportions were those of a single repeat, averaged over the repeats."
        )
    if roles.audit:
        review = review_of(table, roles.audit, result.analysis.data.labels.known)
        sentences.append(
            f"Whether a row was verified depended on {table.title(roles.audit)}. "
            f"{review.text.replace('There is', 'There was', 1)} The verified rows were taken to be a random sample of "
            f"each such set, and were weighted by the inverse of its verified share{cite('Begg and Greenes 1983')}. "
            "The weights did not add to the sample size, and the intervals allow for positives that the audit missed."
        )
    elif roles.weight:
        sentences.append(
            f"Every estimate was weighted by the sampling weights in {table.title(roles.weight)}, "
            "which did not add to the sample size."
        )
    return sentences


def _code_sentences(result: Evaluation) -> list[str]:
    options = result.analysis.data.table.options
    codes = [*map(quoted, options.missing), *(f"{quoted(value)} in {column}" for column, value in options.missing_in)]
    return [f"{joined(codes, 99)} counted as missing."] if codes else []


def _missing_sentences(result: Evaluation) -> list[str]:
    sentences = []
    if not any(score.rows_dropped for score in result.scores):
        sentences.append("No row had to be excluded for a missing label or score.")
    elif result.analysis.roles.audit:
        sentences.append("Rows without a label entered only through those weights, and nothing was imputed.")
    elif have_same_rows(result.analysis.rankings):
        sentences.append("Rows with a missing value were excluded, and nothing was imputed.")
    else:
        sentences.append("Each score was analysed on the rows that have it, and nothing was imputed.")
    if any(note.code == "amounts_missing" for note in result.notes):
        sentences.append("A missing amount counted as 0.")
    return sentences


def reading_sentences(result: Evaluation) -> list[str]:
    """What holds for any kind of study: how the values were read, which rows were used, and what is a unit."""
    return [*_scale_sentences(result), *_row_sentences(result), *_unit_sentences(result), *_code_sentences(result)]


def cases_text(result: Evaluation) -> str:
    return " ".join([_label_text(result), *reading_sentences(result), *_missing_sentences(result)])


def test_text(result: Evaluation) -> str:
    test = result.test
    assert test
    table = test.analysis.data.table
    where = f"the test set ({table.part})"
    if not table.part:
        label = table.title(test.analysis.roles.label)
        where = f"an external set of cases, in which a case was positive if {label} was {test.positive}{test.by}"
    what = "threshold" if len(test.scores) == 1 else "thresholds"
    if result.models:
        what += " and the fitted coefficients"
    elif result.request.mappings:
        what += " and the mapping to a risk"
    verb = "was" if what == "threshold" else "were"
    sentences = [f"The {what} {verb} then applied, unchanged, to {where}."]
    if table.part:
        sentences.append(seen_text(result) or "Those rows took no part in choosing a threshold or fitting a model.")
    elif result.seen_by:
        sentences.append(seen_text(result))
    if untested := [score.name for score in result.scores if score.column not in result.tested]:
        lacks = "The test set has no value in" if table.part else "The external set has no values of"
        sentences.append(f"{lacks} {joined(untested, 99)}.")
    if any(pair.likelihood_ratio for pair in result.comparisons) and test.comparisons:
        sentences.append("In these cases no model was fitted, so DeLong's test was used for every pair.")
    sentences += [note.text for note in test.notes if note.code in (NOT_ALL_NEW, NOT_FILTERED)]
    roles = result.analysis.roles
    if lacking := [
        role for role in ("group", "weight") if getattr(roles, role) and not getattr(test.analysis.roles, role)
    ]:
        sentences.append(f"The external set was analysed without {' or '.join(f'{role}s' for role in lacking)}.")
    return " ".join(sentences)
