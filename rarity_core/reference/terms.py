"""Terms on the pages that are neither a metric at a threshold nor a method."""

from typing import NamedTuple


class GlossaryTerm(NamedTuple):
    name: str
    meaning: str
    synonyms: str
    misleads: str


TERMS = (
    GlossaryTerm(
        "Partial AUC",
        "The area under the ROC curve up to a chosen false-positive rate. Standardised, chance gives 0.5 and a "
        "perfect score 1.",
        "pAUC; McClish's correction",
        "When the limit was chosen after seeing the curves.",
    ),
    GlossaryTerm(
        "Convex hull",
        "The outer edge of a set of ROC points. Whatever the costs and the prevalence, a best classifier lies on it.",
        "ROCCH",
        "In a small sample, its corners are partly luck.",
    ),
    GlossaryTerm(
        "Cost curve",
        "The lowest expected cost, scaled to run from 0 to 1, for every mix of prevalence and costs.",
        "normalised expected cost",
        "Each of its points has a threshold of its own, chosen on these data.",
    ),
    GlossaryTerm(
        "Gain and lift",
        "Gain is the share of the positives found by reviewing a given share of the rows, best scores first. Lift is "
        "how many times more that is than chance would find.",
        "cumulative gains",
        "Lift is large wherever positives are rare, even if most flags are wrong.",
    ),
    GlossaryTerm(
        "Calibration",
        "Whether predicted risks come true: of the rows given 20%, one in five should be positive. An intercept under "
        "0 means risks too high; a slope under 1, risks too extreme.",
        "reliability diagram; calibration intercept and slope",
        "It says nothing of ranking: giving every row the prevalence is well calibrated.",
    ),
    GlossaryTerm(
        "Platt scaling",
        "It turns a score into a risk with an S-shaped curve that is fitted to the outcomes. The ranking stays.",
        "Platt's method; sigmoid calibration; logistic calibration",
        "The true risks may not follow an S. Judge it on rows that it was not fitted on.",
    ),
    GlossaryTerm(
        "Isotonic regression",
        "It turns a score into a risk with the best-fitting curve that never falls.",
        "isotonic calibration; pool adjacent violators; PAVA",
        "With few positives it follows their luck, and it ties scores that were different.",
    ),
    GlossaryTerm(
        "Log loss",
        "The mean of −log of the probability that was given to what happened. Lower is better.",
        "cross-entropy; logarithmic score",
        "One confident mistake can outweigh all other rows.",
    ),
    GlossaryTerm(
        "Brier score",
        "The mean squared gap between the predicted risk and what happened, 0 or 1. Lower is better.",
        "quadratic score",
        "It is small for any rare outcome. Compare it with prevalence × (1 − prevalence).",
    ),
    GlossaryTerm(
        "Probabilistic information score",
        "The bits a row by which the predicted risks, rather than the decisions, improve on knowing the prevalence.",
        "Kononenko and Bratko's information score",
        "It is negative for risks that are too high, even if they rank well.",
    ),
    GlossaryTerm(
        "Decision curve",
        "The net benefit of acting from each risk t on: (TP − FP × t / (1 − t)) / n, beside treating all and none.",
        "decision curve analysis; net benefit",
        "It needs real probabilities, and the prevalence of the people to be treated.",
    ),
    GlossaryTerm(
        "Wilson and exact intervals",
        "The range of true proportions that fit the counts. The exact kind is a little wider.",
        "confidence interval; score interval; Clopper–Pearson",
        "They take the threshold as fixed beforehand, and the rows as independent.",
    ),
    GlossaryTerm(
        "DeLong's test",
        "A test of whether two scores on the same rows differ in AUC. Its variance also underlies an AUC's interval.",
        "paired comparison of ROC curves",
        "Two curves can cross and still have the same AUC. It does not hold for nested models.",
    ),
    GlossaryTerm(
        "Holm's adjustment",
        "It raises each p-value so that the chance of any false finding among several tests stays at the level.",
        "Holm–Bonferroni; multiple comparisons",
        "Intervals are not adjusted, so one can exclude 0 while its p is above 0.05.",
    ),
    GlossaryTerm(
        "Bootstrap",
        "Drawing rows again, with replacement, to see how much a result owes to chance. The rows that a draw leaves "
        "out stand in for new data.",
        "resample; out of bag",
        "It cannot show how patients elsewhere differ from these.",
    ),
    GlossaryTerm(
        "McNemar's test",
        "A test of whether two tests on the same cases differ in sensitivity, or in specificity. It counts only the "
        "cases on which they disagree.",
        "head to head; paired proportions; champion and challenger",
        "One test can win on sensitivity only because its threshold is lower. Compare them at equal alerts.",
    ),
    GlossaryTerm(
        "Likelihood ratio test",
        "A test of whether the further terms of a logistic model add anything to a smaller model on the same rows.",
        "nested models; added value; LRT",
        "A small p does not mean that decisions improve. Look at the net benefit too.",
    ),
    GlossaryTerm(
        "AUC corrected for optimism",
        "A model looks better on the rows that it was fitted on. The correction fits it again in each resample, "
        "measures by how much it is flattered there, and takes that off.",
        "apparent AUC; internal validation; Harrell's bootstrap",
        "It does not allow for columns that you tried and then left out.",
    ),
    GlossaryTerm(
        "Interval likelihood ratio",
        "How much more often exactly this rating occurs among the positives than among the negatives.",
        "stratum-specific likelihood ratio; multilevel likelihood ratio",
        "A level with few cases has a very wide interval.",
    ),
    GlossaryTerm(
        "Groups of rows",
        "Rows that belong together, such as the two eyes of one patient. They tell less than as many independent "
        "rows, so intervals and tests treat each group as one unit.",
        "clustered data; Obuchowski's variance; repeated measures",
        "More rows of the same few groups add little: it is the number of groups that narrows an interval.",
    ),
    GlossaryTerm(
        "Sampling weight",
        "The number of cases that a row stands for. If you kept one negative in 20, each has a weight of 20.",
        "inverse probability weight; thinned negatives",
        "It is not a count. Given as a count, it makes the intervals far too narrow.",
    ),
    GlossaryTerm(
        "Drift",
        "A change over time in what a fixed threshold does. It is tested as a straight trend over the periods.",
        "Cochran–Armitage test; trend; model decay",
        "Recent cases may not have their final labels yet. A rise and a fall can cancel out.",
    ),
    GlossaryTerm(
        "Time-dependent AUC",
        "The AUC for an event by a horizon. Patients who were followed long enough are weighted up to stand for "
        "those who left earlier.",
        "survival ROC; cumulative/dynamic AUC; IPCW",
        "When those who left differ in risk from those who stayed.",
    ),
    GlossaryTerm(
        "Kaplan–Meier curve",
        "The share of patients who are still free of the event at each time, allowing for those who left.",
        "survival curve; product-limit estimate",
        "With competing events, one minus this curve overstates the risk. Use the cumulative incidence.",
    ),
    GlossaryTerm(
        "Reader study",
        "Several readers score the same cases. Intervals and tests allow for the luck in both readers and cases.",
        "MRMC; multi-reader multi-case; Obuchowski–Rockette",
        "With few readers the interval stays wide, however many cases they read.",
    ),
    GlossaryTerm(
        "Non-inferiority",
        "One score is shown to be no worse than another by more than a margin.",
        "non-inferiority margin",
        "When the margin was chosen after seeing the results.",
    ),
    GlossaryTerm(
        "Gaps between subgroups",
        "How much the share flagged, the sensitivity, the false-positive rate or the PPV differs between subgroups.",
        "fairness; demographic parity; equal opportunity; equalised odds; predictive parity",
        "Where the prevalence differs, an imperfect score cannot close all the gaps at once.",
    ),
    GlossaryTerm(
        "Macro and micro averages",
        "A macro average is the mean of each class's or label's own figure. A micro average adds up their counts "
        "first.",
        "macro-F1; micro-F1; multiclass; multilabel",
        "A micro average hides a rare class that is always missed.",
    ),
    GlossaryTerm(
        "Jackknife test",
        "The test of two methods' difference over the same folds. It leaves out one block of held-out rows at a time, "
        "and doubles the variance because the same rows also train the models.",
        "cross-validation; paired test",
        '"No clear difference" is not "the same": look at the ends of the interval.',
    ),
    GlossaryTerm(
        "Corrected resampled t",
        "An interval for a mean over folds, widened because the folds share training rows. It also stands in for the "
        "jackknife test where a fold has only one rare case.",
        "Nadeau and Bengio's test; cross-validation",
        "With five folds it finds only large differences.",
    ),
)
