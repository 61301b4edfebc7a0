// Lesson 6: the point of one ROC curve that each metric likes best.
import { randomFrom, times } from "../random.js";
import { bestRow, figuresOf, measure, rocPoints, sweepOf } from "../sweeps.js";
import { label, mark, rocPlane } from "./marks.js";

const RIVALS = { accuracy: "tp", f1: "green", mcc: "pink", youden: "fp" };
const EDGE = 1e-7; // some metrics have no value at the very corners

function sweepIn({ state, own }) {
  if (own) return own;
  const random = randomFrom("metrics");
  return sweepOf(
    times(2000, (place) => {
      const isIll = place < state.ill;
      return { isIll, score: Math.round(100 * (random.normal() + (isIll ? 1.6 : 0))) / 100 };
    }),
  );
}

/** The point of a path, which runs from 0 to 1, at which a rising `height` reaches `level`. */
function crossing(path, height, level) {
  let [low, high] = [0, 1];
  for (let halvings = 0; halvings < 16; halvings++) {
    const middle = (low + high) / 2;
    if (height(path(middle)) < level) low = middle;
    else high = middle;
  }
  return path(low);
}

/** Every metric rises towards the top left. So its line of one value crosses each path in that direction once. */
function lineAt(height, level) {
  const first = crossing((way) => [Math.max(0, 1 - 2 * way), Math.max(0, 2 * way - 1)], height, level);
  const last = crossing((way) => [Math.min(1, 2 - 2 * way), Math.min(1, 2 * way)], height, level);
  const [from, to] = [first[0] + first[1], last[0] + last[1]];
  const between = times(29, (step) => {
    const total = from + ((step + 1) / 30) * (to - from);
    const [bottom, top] = [Math.max(0, total - 1), Math.min(1, total)];
    const path = (way) => [total - bottom - way * (top - bottom), bottom + way * (top - bottom)];
    return crossing(path, height, level);
  });
  return [first, ...between, last];
}

function landscapeOf(setting, key, assumptions) {
  const { course, labels } = setting;
  const sweep = sweepIn(setting);
  const sign = course.metrics[key].better === "higher" ? 1 : -1;
  function height(point) {
    const [fpr, tpr] = point.map((rate) => Math.min(Math.max(rate, EDGE), 1 - EDGE));
    const [tp, fp] = [tpr * sweep.positives, fpr * sweep.negatives];
    return sign * measure(course, key, { tp, fp, fn: sweep.positives - tp, tn: sweep.negatives - fp }, assumptions);
  }
  const row = bestRow(course, sweep, key, assumptions);
  const points = rocPoints(sweep);
  const levels = times(11, (step) => height([(step + 0.5) / 11, 1 - (step + 0.5) / 11]));
  const marks = [
    ...levels.map((level) => mark("thin", lineAt(height, level), "guide", { name: labels.equal })),
    mark("line", points, "violet", { name: labels.roc_curve }),
    mark("dashed", lineAt(height, height(points[row])), "green", { name: labels.best_line, size: 1 }),
    mark("point", [points[row]], "green"),
  ];
  const counts = sweep.counts(row);
  const more = { diagonal: "", grid: 1, labels: [label(points[row], labels.best)] };
  return {
    pictures: [rocPlane(labels, labels.lines, marks, more)],
    values: { ...figuresOf(course, counts), value: measure(course, key, counts, assumptions) },
  };
}

function landscape(setting) {
  const key = setting.state.metric;
  const { pictures, values } = landscapeOf(setting, key);
  return {
    pictures,
    values: { ...values, name: setting.nameOf("metric"), meaning: setting.course.metrics[key].meaning },
  };
}

function several(setting) {
  const { course, labels, revealed } = setting;
  const sweep = sweepIn(setting);
  const points = rocPoints(sweep);
  const values = { positives: sweep.positives, all: sweep.positives + sweep.negatives };
  const marks = [mark("line", points, "violet")];
  const namesAt = new Map();
  for (const [key, colour] of Object.entries(RIVALS)) {
    const row = bestRow(course, sweep, key);
    values[key] = sweep.tp[row] + sweep.fp[row];
    if (!revealed) continue;
    marks.push(mark("point", [points[row]], colour));
    namesAt.set(row, [...(namesAt.get(row) ?? []), setting.nameOf("metric", key)]);
  }
  const words = [...namesAt].map(([row, names]) => label(points[row], names.join(", ")));
  return {
    pictures: [rocPlane(labels, labels.points, marks, { labels: words })],
    values,
    answer: [values.accuracy > values.youden, values.youden > values.accuracy, true].indexOf(true),
  };
}

const fMeasure = (setting) => landscapeOf(setting, "f_measure", { f_lambda: setting.state.lambda });

function costs(setting) {
  const { miss } = setting.state;
  const { pictures, values } = landscapeOf(setting, "cost", { cost_fn: miss });
  return { pictures, values: { ...values, miss } };
}

export const METRIC_SCENES = { landscape, several, fMeasure, costs };
