// Lesson 5: one test at several prevalences.
import { times } from "../random.js";
import { cutOf, figuresOf, measure, rocPoints, sweepFrom } from "../sweeps.js";
import { fill } from "../wording.js";
import { closest, mark, rocPlane, shadedCurve } from "./marks.js";

// Table 2 of the survey.
const PROBLEMS = {
  skulls: { prevalence: 29 / 358, colour: "violet", shape: "line" },
  pubchem: { prevalence: 62 / 59788, colour: "green", shape: "dashed" },
  medicare: { prevalence: 1409 / 3692555, colour: "pink", shape: "dotted" },
};

function tested({ course, labels, state, own }) {
  const sweep = own ?? sweepFrom(course.screening);
  const cut = cutOf(sweep, state.threshold, labels);
  const precision = (prevalence, row = cut.row) => measure(course, "ppv", sweep.counts(row), { prevalence });
  // Precision has no value in the first row, so the curve starts level with its second.
  const curve = (prevalence) => sweep.tp.map((tp, row) => [tp / sweep.positives, precision(prevalence, row || 1)]);
  return { sweep, cut, precision, curve, values: figuresOf(course, cut.counts) };
}

function flaggedCrowd(labels, title, precision, isKnown) {
  const right = Math.round(100 * precision);
  const outcomeAt = (place) => (place < right ? "tp" : "fp");
  return {
    kind: "crowd",
    title,
    description: `${title}. ${isKnown ? fill(labels.flagged_people, { right }) : labels.unknown_people}`,
    people: times(100, (place) => ({ outcome: isKnown ? outcomeAt(place) : "unknown" })),
    isPlain: true,
    names: { tp: labels.true_flags, fp: labels.false_flags },
  };
}

function twoPlaces(setting) {
  const { labels, revealed } = setting;
  const { cut, precision, values } = tested(setting);
  const even = precision(0.5);
  const rare = precision(0.001);
  const found = Math.round(100 * values.sensitivity);
  const alarms = Math.round(99900 * values.fpr);
  return {
    pictures: [
      flaggedCrowd(labels, labels.common_place, even, true),
      flaggedCrowd(labels, labels.rare_place, rare, revealed),
    ],
    values: { ...values, even, rare, found, alarms, rule: cut.slider.text },
    answer: Number(rare <= 0.75) + Number(rare < 0.25),
  };
}

const precisionPlane = (labels, marks, more) => ({
  kind: "plane",
  description: labels.pr_curve,
  axes: [labels.recall, labels.precision],
  marks,
  ...more,
});

function twoCurves(setting) {
  const { labels, state } = setting;
  const { sweep, cut, precision, curve, values } = tested(setting);
  const roc = rocPoints(sweep);
  const falling = curve(state.prevalence);
  const rocMarks = [...shadedCurve(roc), mark("point", [roc[cut.row]], "violet")];
  const marks = [
    mark("dashed", curve(0.5), "guide", { name: labels.at_half }),
    ...shadedCurve(falling, "green", labels.at_prevalence),
    mark("point", cut.row ? [falling[cut.row]] : [], "green"),
  ];
  return {
    pictures: [
      rocPlane(labels, labels.roc_curve, rocMarks, { title: labels.roc_curve, pick: (at) => cut.at(closest(roc, at)) }),
      precisionPlane(labels, marks, { title: labels.pr_curve, pick: (at) => cut.at(closest(falling, at)) }),
    ],
    slider: cut.slider,
    values: { ...values, precision: precision(state.prevalence) },
    says: !cut.row && "none",
  };
}

function realProblems(setting) {
  const { sweep, cut, precision, curve, values } = tested(setting);
  const marks = [];
  for (const [key, { prevalence, colour, shape }] of Object.entries(PROBLEMS)) {
    const points = curve(prevalence);
    marks.push(mark(shape, points, colour, { name: setting.labels[key], size: 1 }));
    marks.push(mark("point", cut.row ? [points[cut.row]] : [], colour));
    values[key] = precision(prevalence);
  }
  const recalls = sweep.tp.map((tp) => [tp / sweep.positives, 0]);
  return {
    pictures: [precisionPlane(setting.labels, marks, { pick: ([recall]) => cut.at(closest(recalls, [recall, 0])) })],
    slider: cut.slider,
    values,
    says: !cut.row && "none",
  };
}

export const PREVALENCE_SCENES = { twoPlaces, twoCurves, realProblems };
