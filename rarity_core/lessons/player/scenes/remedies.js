// Lessons 9 and 10: judging a remedy against a moved threshold, and without a leak. The fits come from fitted.py.
import { closest, label, mark, pairsOf, rocPlane, shadedCurve } from "./marks.js";

/** A saved curve is a list of false and true positives, which ends in the sizes of the classes. */
const ratesOf = (counts, curve = counts) => pairsOf(counts, ...curve.slice(-2));

function models({ course, state }) {
  const fits = course.fitted[`remedies ${state.learner} ${state.seed}`];
  return { plain: fits.untreated, treated: fits[state.method] };
}

function moving(setting) {
  const { labels, lesson, state, revealed } = setting;
  const { plain, treated } = models(setting);
  const name = setting.nameOf("method");
  const thresholds = lesson.controls.threshold.values;
  const place = revealed ? thresholds.indexOf(state.threshold) : thresholds.length - 1;
  const [fp, tp] = plain.at_thresholds.slice(2 * place);
  const stops = ratesOf(plain.at_thresholds, plain.curve);
  const [treatedAt] = ratesOf(treated.point, plain.curve);
  const marks = [
    mark("crosshair", [treatedAt], "green"),
    ...(revealed ? shadedCurve(ratesOf(plain.curve), "violet", `${labels.plain}: ${labels.roc_curve}`) : []),
    mark("diamond", [treatedAt], "green", { size: 3.2 }),
    mark("point", [stops[place]], "violet"),
  ];
  const more = {
    labels: [label(treatedAt, name), label(stops[place], labels.plain)],
    pick: revealed && ((at) => ({ threshold: thresholds[closest(stops, at)] })),
  };
  // The slider's stop that comes closest to the resampled model's false alarms.
  const matched = closest(
    stops.map(([fpr]) => [fpr, 0]),
    [treatedAt[0], 0],
  );
  const [moved_fp, moved_tp] = plain.at_thresholds.slice(2 * matched);
  const gap = (moved_tp - treated.point[1]) / plain.curve.at(-1);
  return {
    pictures: [rocPlane(labels, labels.points, marks, more)],
    values: {
      name,
      tp,
      fp,
      usual_tp: plain.point[1],
      treated_fp: treated.point[0],
      treated_tp: treated.point[1],
      moved_threshold: thresholds[matched],
      moved_fp,
      moved_tp,
    },
    answer: Number(gap > -0.1) + Number(gap >= 0.1),
  };
}

function ranking(setting) {
  const { labels } = setting;
  const { plain, treated } = models(setting);
  const name = setting.nameOf("method");
  const [, low, high] = treated.auc_change;
  // From the figures as they are shown, so that a student who subtracts them gets the same.
  const [before, after] = [plain.auc, treated.auc].map((auc) => Math.round(1000 * auc) / 1000);
  const marks = [
    ...shadedCurve(ratesOf(plain.curve), "violet", labels.plain),
    mark("dashed", ratesOf(treated.curve), "green", { name, size: 1 }),
  ];
  let says = "unclear";
  if (low > 0) says = "higher";
  if (high < 0) says = "lower";
  return {
    pictures: [rocPlane(labels, labels.curves, marks)],
    values: { name, plain_auc: before, treated_auc: after, change: after - before, low, high },
    says,
  };
}

function risks(setting) {
  const { labels } = setting;
  const { plain, treated } = models(setting);
  const [negatives, positives] = plain.curve.slice(-2);
  const marks = [
    mark("line", pairsOf(plain.calibration), "violet", { name: labels.plain }),
    mark("circle", pairsOf(plain.calibration), "violet", { size: 1.3 }),
    mark("dashed", pairsOf(treated.calibration), "green", { name: setting.nameOf("method"), size: 1 }),
    mark("diamond", pairsOf(treated.calibration), "green", { size: 1.8 }),
  ];
  const axes = [labels.predicted, labels.observed];
  return {
    pictures: [{ kind: "plane", description: labels.risks, axes, diagonal: labels.right, marks }],
    values: { prevalence: positives / (positives + negatives), plain_risk: plain.risk, treated_risk: treated.risk },
  };
}

/** Four rows, A to D, on their way into the training set and the test set. */
function flow(labels, isRight) {
  const sets = (training, test) => [
    { name: labels.training, rows: training },
    { name: labels.test, rows: test },
  ];
  const wrongStages = [
    { action: labels.oversample, groups: [{ rows: "A B C D A′ B′ C′ D′" }] },
    { action: labels.split, groups: sets("A B C A′ B′ D′", "C′ D"), leaked: "C C′ D D′" },
  ];
  const rightStages = [
    { action: labels.split, groups: sets("A B C", "D") },
    { action: labels.oversample, groups: sets("A B C A′ B′ C′", "D") },
  ];
  return {
    kind: "flow",
    width: 0.42,
    title: isRight ? labels.right : labels.wrong,
    description: isRight ? labels.right_flow : labels.wrong_flow,
    stages: [{ groups: [{ name: labels.real, rows: "A B C D" }] }, ...(isRight ? rightStages : wrongStages)],
    note: labels.copy,
  };
}

const onNoise = ({ course, state }) => course.fitted[`leak ${state.sampler} ${state.model} ${state.seed}`];

function wrongWay(setting) {
  const { labels, revealed } = setting;
  const { wrong } = onNoise(setting);
  const [auc] = wrong.auc;
  const marks = revealed ? shadedCurve(ratesOf(wrong.curve), "fn", labels.wrong) : [];
  const more = { labels: revealed ? [] : [label([0.2, 0.72], "AUC = ?")] };
  return {
    pictures: [flow(labels, false), rocPlane(labels, labels.curves, marks, more)],
    values: { wrong: auc },
    answer: Number(auc >= 0.6) + Number(auc > 0.85),
  };
}

function rightWay(setting) {
  const { labels } = setting;
  const { wrong, right } = onNoise(setting);
  const [auc, low, high] = right.auc;
  const marks = [
    mark("dashed", ratesOf(wrong.curve), "fn", { name: labels.wrong, size: 1 }),
    ...shadedCurve(ratesOf(right.curve), "tp", labels.right),
  ];
  return {
    pictures: [flow(labels, true), rocPlane(labels, labels.curves, marks)],
    values: { wrong: wrong.auc[0], right: auc, low, high },
    says: low <= 0.5 && high >= 0.5 ? "covers" : "misses",
  };
}

export const REMEDY_SCENES = { moving, ranking, risks, wrongWay, rightWay };
