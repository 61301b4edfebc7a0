// The planes in which a score's curve is drawn. Each maps the score's rows to the unit square.
import { jobWords } from "../shared/job.js";

const EVEN_TICKS = [0, 0.2, 0.4, 0.6, 0.8, 1].map((at) => [at, String(at)]);
export const ZERO_GAP = 0.08; // a logarithmic axis has no zero, so "none" stands apart at its left

/** A plane in which a point follows from the two rates. `place(tpr, fpr, prevalence)` finds it. */
function ratePlane(store, place, others) {
  const atRates = (score, tpr, fpr) =>
    place(tpr, fpr, store.view.assumptions.prevalence ?? score.positives / (score.positives + score.negatives));
  return {
    ticks: EVEN_TICKS,
    yTicks: EVEN_TICKS,
    atRates,
    trace: (score) =>
      score.tp.map((tp, index) => atRates(score, tp / score.positives, score.fp[index] / score.negatives)),
    ...others,
  };
}

export function rocPlane(store) {
  const { rocAxis, sensitivity } = jobWords(store);
  return ratePlane(store, (tpr, fpr) => [fpr, tpr], { axes: [rocAxis, sensitivity] });
}

export function logRocPlane(store) {
  // With weights, one row can be a smaller share of the negatives than one case is.
  const smallest = (score) => Math.min(1, score.fp.find(Boolean)) / score.negatives;
  const decades = Math.max(1, Math.ceil(-Math.log10(Math.min(...store.scores.map(smallest))) - 1e-9));
  const across = (rate) => (rate > 0 ? Math.max(0, 1 + ((1 - ZERO_GAP) * Math.log10(rate)) / decades) : 0);
  const ticks = Array.from({ length: decades + 1 }, (_, power) => [
    across(10 ** -power),
    power < 4 ? (10 ** -power).toFixed(power) : `10⁻${[...String(power)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("")}`,
  ]);
  return ratePlane(store, (tpr, fpr) => [across(fpr), tpr], {
    axes: ["False-positive rate (log scale)", jobWords(store).sensitivity],
    ticks: [
      [0, "0"],
      ...ticks.filter((_, power) => decades < 4 || (power < decades && (decades < 7 || power % 2 === 0))),
    ],
  });
}

export function precisionRecallPlane(store) {
  const { sensitivity, ppv } = jobWords(store);
  const place = (tpr, fpr, prevalence) => [tpr, (tpr * prevalence) / (tpr * prevalence + fpr * (1 - prevalence))];
  return ratePlane(store, place, { axes: [sensitivity, ppv], stepped: true });
}

/** The points of ROC space that cost as much as the current one, as pairs of a true- and a false-positive rate. */
export function equalCostRates({ counts, score, prevalence, view }) {
  const [perFpr, perMiss] = [view.assumptions.cost_fp * (1 - prevalence), view.assumptions.cost_fn * prevalence];
  const cost = (perFpr * counts.fp) / score.negatives + (perMiss * counts.fn) / score.positives;
  const within = (rate) => (Number.isNaN(rate) ? 1 : Math.min(Math.max(rate, 0), 1));
  const from = [cost === perMiss ? 0 : within((cost - perMiss) / perFpr), 1 - within(cost / perMiss)];
  const to = [within(cost / perFpr), cost === perFpr ? 1 : 1 - within((cost - perFpr) / perMiss)];
  const shares = Array.from({ length: 50 }, (_, step) => 0.78 ** step);
  return shares.map((share) => [1, 0].map((axis) => from[axis] + share * (to[axis] - from[axis])));
}
