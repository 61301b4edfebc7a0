// Pasted cases as the panel takes them (live/payload.py), and as the lessons do (lessons/own.py).
import { metricValue } from "../../../live/assets/shared/formula.js";
import { sweepFrom, sweepOf } from "../../player/sweeps.js";
import { quoted, words } from "../reading/known.js";
import { cornersOf, curveEstimates } from "./areas.js";
import { distributionOf } from "./distribution.js";

const ROUNDING = 1e-14; // equal fractions can differ in their last bits when they come from different counts
const EVEN_STEPS = 400; // rows of a long sweep that a lesson gets beside its corners

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, each]) => [key, change(each)]));

export function sweepOfStudy({ cases, lower }) {
  if (!lower) return sweepOf(cases);
  const { threshold, tp, fp } = sweepOf(cases.map(({ score, isIll }) => ({ score: -score, isIll })));
  return sweepFrom({ threshold: threshold.map((each) => (each === null ? null : 0 - each)), tp, fp, lower });
}

/** As `proposed_job` in evaluation/job.py. */
function jobOf(study, sweep, known, haystack) {
  const isNamed = known.part.queue_label.test(words(`${study.label} ${study.positive}`));
  const rows = study.cases.length;
  return isNamed || (rows >= haystack.rows && sweep.positives / rows < haystack.prevalence) ? "queue" : "diagnostic";
}

/** The rows at which a metric is highest, from the one that flags fewest. */
function bestRows(sweep, key, { metrics, view }) {
  const metric = metrics.find((each) => each.key === key);
  const values = sweep.row.map((row) => metricValue(metric, sweep.counts(row), view.assumptions));
  const best = values.reduce((most, value) => (value > most ? value : most), -Infinity);
  return sweep.row.filter((row) => values[row] >= best - ROUNDING);
}

function scoreNotes(study, sweep) {
  const text = `${quoted(study.score)} has the same value in every row, so it ranks nothing.`;
  return sweep.length === 2 ? [{ code: "few_distinct_scores", text }] : [];
}

export function panelOf(study, sweep, known, { panel, haystack }) {
  const job = jobOf(study, sweep, known, haystack);
  const { objective } = panel.jobs[job];
  const [row] = bestRows(sweep, objective, panel);
  const estimates = curveEstimates(sweep, panel.recipe.z);
  const score = {
    ...panel.scores[0],
    ...distributionOf(sweep),
    name: study.score,
    lower: study.lower,
    row: sweep.row,
    threshold: sweep.threshold,
    tp: sweep.tp,
    fp: sweep.fp,
    summaries: mapValues(estimates, ({ value }) => value),
    bounds: mapValues(estimates, ({ bounds }) => bounds),
    notes: [...scoreNotes(study, sweep), ...study.notes],
  };
  const rule = { ...panel.view.rule, objective };
  return {
    ...panel,
    label: study.label,
    positive: study.positive,
    negative: study.negative,
    scores: [score],
    view: { ...panel.view, job, rule, thresholds: [sweep.threshold[row]], follows: [false] },
    point: { row, bounds: {}, notes: [], problem: "" }, // the panel works out the bounds of plain rows by itself
  };
}

/** Every metric is best at a corner, so a long sweep can do without most other rows. */
export function lessonScoreOf(study, sweep, { panel }) {
  const corners = new Set([1, ...cornersOf(sweep)]);
  const step = Math.ceil(sweep.length / EVEN_STEPS);
  const kept = (values) => values.filter((_, row) => corners.has(row) || row % step === 0);
  const threshold = kept(sweep.threshold);
  return {
    name: study.score,
    lower: study.lower,
    threshold,
    texts: threshold.map(String),
    tp: kept(sweep.tp),
    fp: kept(sweep.fp),
    usual: sweep.threshold[Math.max(1, bestRows(sweep, "youden", panel)[0])],
  };
}
