// One score at another horizon than the one that Python counted at.
import { nearest } from "../shared/dom.js";
import { Series } from "../shared/series.js";
import { classesAt } from "./weights.js";

/** As in evaluation/areas.py. */
function summariesOf(tp, fp, prevalence) {
  const [positives, negatives] = [tp.at(-1), fp.at(-1)];
  const weight = prevalence === null ? 1 : (((1 - prevalence) / prevalence) * positives) / negatives;
  const sums = { auc: 0, average_precision: 0, break_even: 0 };
  for (let row = 1; row < tp.length; row++) {
    const found = (tp[row] - tp[row - 1]) / positives;
    const [before, flagged] = [row - 1, row].map((each) => tp[each] + weight * fp[each]);
    sums.auc += ((fp[row] - fp[row - 1]) * (tp[row] + tp[row - 1])) / (2 * positives * negatives);
    sums.average_precision += (found * tp[row]) / flagged;
    sums.break_even += found * Math.min(Math.max((positives - before) / (flagged - before), 0), 1);
  }
  return sums;
}

/** `sent` is the score as live/payload.py gives it. What only Python can work out is left empty. */
export function seriesAt(sent, horizon, prevalence) {
  const { patients, levels } = sent.follow_up;
  const { cases, controls, sizes } = classesAt(patients, levels.at.length, horizon);
  const bars = sent.bars.map(([left, right]) => [left, right, 0, 0]);
  levels.bar ??= levels.at.map((at) => nearest(bars.length, (bar) => Math.abs(bars[bar][0] + bars[bar][1] - 2 * at)));
  const [threshold, at, tp, fp] = [[null], [sent.at[0]], [0], [0]];
  levels.bar.forEach((bar, level) => {
    if (!cases[level] && !controls[level]) return;
    threshold.push(levels.threshold[level]);
    at.push(levels.at[level]);
    tp.push(tp.at(-1) + cases[level]);
    fp.push(fp.at(-1) + controls[level]);
    bars[bar][2] += cases[level];
    bars[bar][3] += controls[level];
  });
  return new Series({
    ...sent,
    ...{ row: tp.map((_, row) => row), threshold, at, tp, fp, bars },
    decimals: sizes.censored ? sent.decimals || 1 : sent.decimals,
    summaries: summariesOf(tp, fp, prevalence),
    corrected_auc: sent.corrected_auc === null ? null : NaN,
    bounds: {},
    follow_up: { ...sent.follow_up, sizes },
  });
}
