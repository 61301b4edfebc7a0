"""The items of STARD 2015 and TRIPOD+AI under their own numbers. The words are ours, and shorter than theirs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    """`places` may cover it: topics of sections, or parts of the Methods as `checklist.py` finds them.

    `rest` is what the authors must add even then. If no place is there, they must add the whole topic.
    """

    number: str
    topic: str
    places: tuple[str, ...] = ()
    rest: str = ""
    only_with: str = ""  # without this place, the item does not apply
    with_horizon: str = ""  # what the authors must also add in a study with follow-up time


_HORIZON = "how the horizon was chosen, and whether that was before any results were seen"


@dataclass(frozen=True)
class Guideline:
    name: str
    source: str
    items: tuple[Item, ...]


STARD = Guideline(
    "STARD 2015",
    "Bossuyt PM, Reitsma JB, Bruns DE, et al. BMJ. 2015;351:h5527.",
    (
        Item("1", "A title or abstract that names a measure of accuracy"),
        Item("2", "A structured abstract"),
        Item("3", "Background, and the test's intended place in care"),
        Item("4", "Aims and hypotheses"),
        Item("5", "Prospective or retrospective design"),
        Item("6", "Who was eligible", ("filters",), "The clinical criteria"),
        Item("7", "How candidates were found"),
        Item("8", "Setting, place and dates"),
        Item("9", "Consecutive, random or convenience sampling"),
        Item("10a", "How the index test was done"),
        Item("10b", "How the reference standard was done"),
        Item("11", "Why that reference standard"),
        Item("12a", "The index test's cut-offs, and whether they were set beforehand", ("methods",), "The reasons"),
        Item(
            "12b",
            "What counted as a positive reference standard",
            ("methods",),
            "The reasons, and when it was set",
            with_horizon=_HORIZON,
        ),
        Item("13a", "What readers of the index test knew"),
        Item("13b", "What assessors of the reference standard knew"),
        Item("14", "How accuracy was estimated and compared", ("methods",)),
        Item("15", "Handling of inconclusive results"),
        Item("16", "Handling of missing results", ("methods",)),
        Item("17", "Analyses of variation in accuracy", ("variability",), "Which were planned"),
        Item("18", "The planned sample size and its basis"),
        Item("19", "Flow diagram", ("flow",), "Those who never entered the data"),
        Item("20", "Participants' characteristics", ("characteristics",), "Any that are not listed"),
        Item("21a", "Severity among those with the condition"),
        Item("21b", "Other diagnoses among those without it"),
        Item("22", "Time and treatment between the two tests"),
        Item("23", "Index test against reference standard", ("cross_table",)),
        Item("24", "Accuracy with confidence intervals", ("accuracy",)),
        Item("25", "Harms of either test"),
        Item("26", "Limitations"),
        Item("27", "What it means for practice"),
        Item("28", "Registration"),
        Item("29", "Where to find the protocol"),
        Item("30", "Funding, and the funders' part"),
    ),
)

TRIPOD = Guideline(
    "TRIPOD+AI",
    "Collins GS, Moons KGM, Dhiman P, et al. BMJ. 2024;385:e078378.",
    (
        Item("1", "A title with the kind of study, population and outcome"),
        Item("2", "An abstract"),
        Item("3a", "Clinical context, and existing models"),
        Item("3b", "For whom the model is meant, and who will use it"),
        Item("3c", "Known inequalities in health"),
        Item("4", "Aims"),
        Item("5a", "Where the data came from"),
        Item("5b", "Dates of recruitment and follow-up"),
        Item("6a", "Setting and centres"),
        Item("6b", "Who was eligible", ("filters",), "The clinical criteria"),
        Item("6c", "Treatments given"),
        Item("7", "Cleaning and checking of the data", ("methods",), "What was done before this analysis"),
        Item(
            "8a",
            "The outcome and its horizon",
            ("methods", "follow_up"),
            "How and when it was assessed",
            with_horizon=_HORIZON,
        ),
        Item("8b", "Who judged the outcome"),
        Item("8c", "Blinding of that judgement"),
        Item("9a", "How candidate predictors were chosen", ("predictor_selection",), "The reasons", "developed"),
        Item("9b", "The predictors", ("fitted",), "How and when each was measured"),
        Item("9c", "Who judged the predictors"),
        Item("10", "The sample size and its basis"),
        Item("11", "Handling of missing data", ("methods",), "Why values were missing"),
        Item("12a", "Which data served for what", ("methods",), "", "developed"),
        Item("12b", "Coding and transformation of predictors", ("fitted",), "", "developed"),
        Item("12c", "Kind of model, its building and internal validation", ("fitted",), "The reasons", "developed"),
        Item("12d", "Methods for differences between centres or other clusters"),
        Item("12e", "Measures and plots of performance", ("methods",)),
        Item("12f", "Methods of updating", ("updated",), "", "updating"),
        Item("12g", "How predictions were computed for the evaluation", ("applied",)),
        Item("13", "Any remedy for class imbalance, and why", ("imbalance",), "The reasons"),
        Item("14", "Any steps towards fairness"),
        Item("15", "The model's output and thresholds", ("methods",), "The reasons for the threshold", "developed"),
        Item("16", "How the settings of development and evaluation differ"),
        Item("17", "Ethics approval and consent"),
        Item("18a", "Funding"),
        Item("18b", "Competing interests"),
        Item("18c", "Where to find the protocol"),
        Item("18d", "Registration"),
        Item("18e", "Access to the data"),
        Item("18f", "Access to the code", ("commands",), "Where readers can get it"),
        Item("19", "Involvement of patients and the public"),
        Item("20a", "Flow of participants, and their outcomes", ("flow",), "Those who never entered the data"),
        Item("20b", "Participants' characteristics", ("characteristics",), "Dates, treatments and any not listed"),
        Item("20c", "The evaluation data beside the development data", ("compared_sets",)),
        Item("21", "Participants and events in each analysis", ("flow", "cross_table")),
        Item("22", "The full model", ("model",), "", "developed"),
        Item("23a", "Performance with confidence intervals", ("accuracy", "calibration", "net_benefit", "variability")),
        Item("23b", "Differences in performance between clusters"),
        Item("24", "Results of updating", ("updating",), "", "updating"),
        Item("25", "Interpretation"),
        Item("26", "Limitations"),
        Item("27a", "What to do with poor or missing inputs in use", only_with="developed"),
        Item("27b", "What users must do and know", only_with="developed"),
        Item("27c", "Further research"),
    ),
)
