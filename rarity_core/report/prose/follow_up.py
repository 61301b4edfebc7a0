"""How follow-up time and censoring were handled."""

from rarity_core.data.labels import positive_text
from rarity_core.report.prose.citations import cite
from rarity_core.results.evaluation import Evaluation


def has_censoring(result: Evaluation) -> bool:
    """Before the horizon, so that counts are weighted."""
    return any(score.follow_up and score.follow_up.censored for score in result.scores)


def curve_method(result: Evaluation) -> str:
    study = result.analysis.data.follow_up
    return "Aalen–Johansen" if study and study.competing else "Kaplan–Meier"


def outcome_text(result: Evaluation) -> str:
    """What makes a case positive."""
    data = result.analysis.data
    study, roles, title = data.follow_up, data.roles, data.table.title
    assert study and roles.time
    label = title(roles.label)
    time = f"was taken from {title(roles.time)}"
    if roles.time_start:
        time = f"ran from {title(roles.time_start)} to {title(roles.time)}"
    text = (
        f"Follow-up time {time}. A case was positive if the event ({label} = {study.event}) occurred {study.by}, and "
        "negative if it was still event-free then"
    )
    if study.competing:
        text += f" or had had a competing event ({positive_text(study.competing)})"
    if not study.censored:
        return f"{text}."
    return f"{text}. Follow-up that ended with {label} = {positive_text(study.censored)} was censored."


def _weighting_sentences(result: Evaluation) -> list[str]:
    if not has_censoring(result):
        return ["Nobody was censored before the horizon, so no censoring weights were needed."]
    where = "the cases with each score"
    if result.scores[0].subgroups:
        where += ", in each subgroup"
    if result.test:
        where += ", and in the test"
    return [
        "Cases that were censored before the horizon have no known outcome. Each other case was weighted by the "
        "inverse of the Kaplan–Meier probability of staying uncensored until its event or the horizon"
        f"{cite('Uno et al. 2007')}, with events taken to come first at a tied time. Counts in a contingency table are "
        "therefore weighted estimates.",
        f"The weights were estimated separately in {where}. They assume that censoring is independent of the outcome "
        "and of the score.",
        "Variances come from influence functions that include the estimation of the weights"
        f"{cite('Blanche et al. 2013')}. Bootstrap resamples, and tests at a threshold or between subgroups, took the "
        "weights as fixed.",
    ]


def follow_up_methods(result: Evaluation) -> str:
    study = result.analysis.data.follow_up
    assert study
    curves = f"Event-free survival was estimated by the Kaplan–Meier method{cite('Kaplan and Meier 1958')}"
    concordance = f"Uno's concordance{cite('Uno et al. 2011')} was truncated at the horizon"
    if study.competing:
        curves = f"Cumulative incidence was estimated by the Aalen–Johansen method{cite('Aalen and Johansen 1978')}"
        concordance += f", and a case with a competing event was paired with every event{cite('Wolbers et al. 2014')}"
    compared = ", and differences were tested," if any(pair.concordance for pair in result.comparisons) else ""
    sentences = [
        "Sensitivity is cumulative and specificity dynamic: they refer to the cases with and without the event "
        f"{study.by}{cite('Heagerty et al. 2000')}.",
        *_weighting_sentences(result),
        f"{curves}, separately on each side of the threshold, with score intervals at the effective sample size.",
        f"{concordance}. Its intervals were found{compared} as for the AUC, from its own influence function.",
    ]
    return " ".join(sentences)
