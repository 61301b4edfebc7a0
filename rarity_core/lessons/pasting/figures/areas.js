// The figures of a whole curve with their default intervals, for plain rows.
// They repeat evaluation/areas.py, and score_intervals.py, areas.py and influence.py of inference/intervals/.
import { total } from "../reading/known.js";

const AUC_SCALE = 1.3;
const AUC_EVIDENCE = 3;
const STEPS = 10;
const CONTINUITY = 0.25;

/** The rows where the ROC curve can bend, with both ends. */
export function cornersOf({ tp }) {
  return [...tp.keys()].filter((row) => tp[row] !== tp[row - 1] || tp[row] !== tp[row + 1]);
}

/** What lies between neighbouring corners: its `positives` and `negatives`, and the `tp` and `fp` at its end. */
function stretchesOf(sweep) {
  const corners = cornersOf(sweep);
  return corners.slice(1).map((row, before) => {
    const [tp, fp] = [sweep.tp[row], sweep.fp[row]];
    return { tp, fp, positives: tp - sweep.tp[corners[before]], negatives: fp - sweep.fp[corners[before]] };
  });
}

function wilsonBounds(share, size, z) {
  const centre = size * share + (z * z) / 2;
  const reach = z * Math.sqrt(size * share * (1 - share) + (z * z) / 4);
  return [share > 0 ? (centre - reach) / (size + z * z) : 0, share < 1 ? (centre + reach) / (size + z * z) : 1];
}

/** How many times the variance is that of a proportion of this size. */
function scaleOf(share, variance, size, cases, assumed = 1, worth = 1) {
  const spread = share * (1 - share);
  if (spread < 1e-12) return assumed;
  const observed = (variance * size) / spread;
  const evidence = 4 * spread * cases;
  return Math.max(observed, (worth * assumed + evidence * observed) / (worth + evidence));
}

/** Newcombe's score interval, scaled to DeLong's variance. */
function aucEstimate(stretches, z) {
  const { tp: P, fp: N } = stretches.at(-1);
  const value = total(stretches.map((each) => each.negatives * (2 * each.tp - each.positives))) / (2 * P * N);
  const ofPositives = stretches.map((each) => each.positives * (1 - (each.fp - each.negatives / 2) / N - value) ** 2);
  const ofNegatives = stretches.map((each) => each.negatives * ((each.tp - each.positives / 2) / P - value) ** 2);
  const variance = total(ofPositives) / (P * (P - 1)) + total(ofNegatives) / (N * (N - 1));
  const sizeAt = (auc) => (P * N) / (1 + ((P + N) / 2 - 1) * ((1 - auc) / (2 - auc) + auc / (1 + auc)));
  const scale = scaleOf(value, variance, sizeAt(value), Math.min(P, N), AUC_SCALE, AUC_EVIDENCE);
  let [low, high] = [value, value];
  for (let step = 0; step < STEPS; step++) {
    low = wilsonBounds(value, sizeAt(low) / scale, z)[0];
    high = wilsonBounds(value, sizeAt(high) / scale, z)[1];
  }
  return { value, bounds: [low, Math.max(high, value)] };
}

/** `unseen` negatives come before every row. */
function averagePrecision(stretches, unseen = 0) {
  return total(stretches.map(({ positives, tp, fp }) => (positives * tp) / (tp + fp + unseen))) / stretches.at(-1).tp;
}

/** How much of a stretch lies among the first rows. */
function shareAmong(first, { tp, fp, positives, negatives }) {
  const length = positives + negatives;
  return Math.min(Math.max((first - (tp + fp - length)) / length, 0), 1);
}

const foundAmong = (first, stretches) => total(stretches.map((each) => each.positives * shareAmong(first, each)));

function breakEven(stretches, unseen = 0) {
  const P = stretches.at(-1).tp;
  return foundAmong(P - unseen, stretches) / P;
}

/** For each stretch, how much one more positive and one more negative would move the figure. */
function influencesOnPrecision(stretches, value) {
  const P = stretches.at(-1).tp;
  let [raised, lowered] = [0, 0];
  const backwards = [...stretches].reverse().map(({ tp, fp, positives }) => {
    const precision = tp / (tp + fp);
    raised += ((positives / P) * (1 - precision)) / (tp + fp);
    lowered += ((positives / P) * precision) / (tp + fp);
    return [(precision - value) / P + raised, -lowered];
  });
  return backwards.reverse();
}

function influencesOnBreakEven(stretches, value) {
  const P = stretches.at(-1).tp;
  const window = Math.min(1, 2 / Math.sqrt(P));
  const marginal =
    (foundAmong(P * (1 + window), stretches) - foundAmong(P * (1 - window), stretches)) / (2 * window * P);
  return stretches.map((each) => {
    const inside = shareAmong(P, each);
    return [(inside * (1 - marginal) + marginal - value) / P, (-inside * marginal) / P];
  });
}

/** Wilson's interval at the size that gives the figure's own variance, allowing for `unseen` negatives at the top. */
function estimate(stretches, z, figure, influencesOf, unseen, continuity = 0) {
  const { tp: P, fp: N } = stretches.at(-1);
  const value = Math.min(figure(stretches), 1);
  const squares = influencesOf(stretches, value).map(
    ([positive, negative], at) => stretches[at].positives * positive ** 2 + stretches[at].negatives * negative ** 2,
  );
  const variance = (total(squares) * (P + N)) / (P + N - 1);
  const size = P / scaleOf(value, variance, P, Math.min(P, N));
  const low = wilsonBounds(Math.max(value - continuity / size, 0), size, z)[0];
  const fall = value - figure(stretches, unseen);
  return { value, bounds: [Math.max(value - Math.hypot(value - low, fall), 0), wilsonBounds(value, size, z)[1]] };
}

/** Each class has at least two rows. */
export function curveEstimates(sweep, z) {
  const stretches = stretchesOf(sweep);
  const unseen = (z * z) / 2;
  return {
    auc: aucEstimate(stretches, z),
    average_precision: estimate(stretches, z, averagePrecision, influencesOnPrecision, (unseen * 2) / 3),
    break_even: estimate(stretches, z, breakEven, influencesOnBreakEven, unseen, CONTINUITY),
  };
}
