// The two classes' scores as bars, on an axis that keeps them readable. It follows evaluation/distribution.py.
import { least, quantile, total } from "../reading/known.js";

const BINS = 36;
const MARGIN = 0.03;
const WORTH_BENDING = 1.6; // a bent axis must put this many times more bins to use than a straight one
const QUANTILES = 300;

const range = (length) => Array.from({ length }, (_, place) => place);
const tidy = (value) => Number(value.toPrecision(12));

function axisOf(scale, bend, low, high) {
  const [start, end] = [bend(low), bend(high)];
  const inside = (score) => (end > start ? (bend(score) - start) / (end - start) : 0.5);
  return { scale, low, high, position: (score) => MARGIN + inside(score) * (1 - 2 * MARGIN) };
}

function binsInUse(axis, typical) {
  const sizes = range(BINS).fill(0);
  for (const score of typical) sizes[Math.floor(axis.position(score) * BINS)] += 1;
  const shares = sizes.filter(Boolean).map((size) => size / typical.length);
  return Math.exp(-total(shares.map((share) => share * Math.log(share))));
}

function bestAxis(sweep) {
  const [lowest, highest] = [sweep.threshold[1], sweep.threshold.at(-1)].sort((a, b) => a - b);
  const areProbabilities = lowest >= 0 && lowest < 0.05 && highest > 0.95 && highest <= 1;
  const [low, high] = areProbabilities ? [0, 1] : [lowest, highest];
  const straight = axisOf("linear", (score) => score, low, high);
  if (sweep.length <= 12) return straight;
  // Each class gives as many quantiles, so that a rare one has an equal say.
  const typical = [sweep.tp, sweep.fp].flatMap((counts) =>
    range(QUANTILES).map((place) => {
      const reached = ((place + 0.5) / QUANTILES) * counts.at(-1);
      return sweep.threshold[sweep.lastWhere((row) => counts[row] < reached) + 1];
    }),
  );
  const sizes = typical.filter(Boolean).map(Math.abs);
  sizes.sort((a, b) => a - b);
  const unit = sizes.length ? quantile(sizes, 0.05) : 1;
  const floor = Math.min(unit, 1e-4);
  const bent = [
    lowest > 0 && axisOf("log", Math.log, lowest, high),
    axisOf("log-like", (score) => Math.asinh(Math.min(Math.max(score / unit, -1e300), 1e300)), low, high),
    low >= 0 && high <= 1 && axisOf("log-odds", (score) => Math.log((score + floor) / (1 - score + floor)), low, high),
  ].filter(Boolean);
  const merits = bent.map((axis) => binsInUse(axis, typical) * (axis.scale === "log" ? 1.3 : 1));
  const best = bent[merits.indexOf(Math.max(...merits))];
  return binsInUse(best, typical) > WORTH_BENDING * binsInUse(straight, typical) ? best : straight;
}

/** Roundest first. */
function roundScores({ scale, low, high }) {
  if (low === high) return [low];
  if (scale === "log-odds") return [0.5, ...range(9).flatMap((place) => [0.1 ** (place + 1), 1 - 0.1 ** (place + 1)])];
  if (scale !== "linear") {
    const top = Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high))));
    return [0, ...[1, -1, 3, -3].flatMap((factor) => range(300).map((place) => factor * 10 ** (top - place)))];
  }
  const unit = Number(`1e${Math.floor(Math.log10((high - low) / 6))}`);
  const step = unit * ([1, 2, 5].find((factor) => (high - low) / (unit * factor) <= 6.5) ?? 10);
  return range(9).map((place) => step * (Math.floor(low / step) + place));
}

/** Powers of ten are written as on the ROC curve's axis: 10⁻⁵, 3×10⁻⁵. */
function tickText(value) {
  const size = Math.abs(value);
  if (!size || (size >= 1e-4 && size < 1e12)) return value.toLocaleString("en-US", { maximumSignificantDigits: 12 });
  const [digits, power] = value.toExponential().replace("+", "").split("e");
  const raised = [...power].map((sign) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(sign)]).join("");
  return ["1", "-1"].includes(digits) ? `${digits}0${raised}` : `${digits}×10${raised}`;
}

function ticksOf(axis) {
  const ticks = [];
  for (const value of roundScores(axis).map(tidy)) {
    if (!(value >= axis.low && value <= axis.high)) continue;
    const [at, label] = [axis.position(value), tickText(value)];
    const hasRoom = ([other, text]) => Math.abs(at - other) > 0.04 + 0.011 * (label.length + text.length);
    if (ticks.every(hasRoom)) ticks.push([at, label]);
  }
  return ticks.sort((a, b) => a[0] - b[0]);
}

/** Each bar is its left, its right, its positives and its negatives. They come in the order in which they get flagged. */
function barsOf({ tp, fp, lower }, at) {
  const added = (place) => [tp[place + 1] - tp[place], fp[place + 1] - fp[place]];
  const gaps = at.slice(1).map((position, before) => Math.abs(position - at[before]));
  const closest = at.length <= 2 * BINS ? least([1, ...gaps]) : 0;
  if (closest >= 0.012) {
    const half = Math.min(closest * 0.45, MARGIN);
    return at.map((position, place) => [position - half, position + half, ...added(place)]);
  }
  const bins = at.length > 150 ? BINS : (BINS * 2) / 3;
  const width = (1 - 2 * MARGIN) / bins;
  const bars = range(bins).map((bin) => [MARGIN + bin * width, MARGIN + (bin + 1) * width, 0, 0]);
  at.forEach((position, place) => {
    const bar = bars[Math.min(Math.floor((position - MARGIN) / width), bins - 1)];
    const [positives, negatives] = added(place);
    bar[2] += positives;
    bar[3] += negatives;
  });
  return lower ? bars : bars.reverse();
}

export function distributionOf(sweep) {
  const axis = bestAxis(sweep);
  const at = sweep.threshold.slice(1).map(axis.position);
  return {
    at: [sweep.lower ? 0 : 1, ...at],
    axis: { scale: axis.scale, ticks: ticksOf(axis) },
    bars: barsOf(sweep, at),
  };
}
