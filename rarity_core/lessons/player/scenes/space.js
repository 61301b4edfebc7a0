// Lesson 4: classifiers as points of ROC space. A point is its false-positive rate and its sensitivity.
import { areaUnder } from "../sweeps.js";
import { DIAGONAL, label, mark, rocPlane, shadedCurve } from "./marks.js";

// Placed as in Figure 1 of the survey, which gives no coordinates.
const FIVE = { A: [0, 1], B: [0.45, 0.85], C: [0.1, 0.5], D: [0.65, 0.65], E: [0.7, 0.25] };
const FOUR = { 1: [0.1, 0.4], 2: [0.25, 0.65], 3: [0.5, 0.75], 4: [0.75, 0.95] };

const placed = (state, places, names = Object.keys(places)) =>
  Object.fromEntries(names.map((name) => [name, state.place(name, places[name])]));

function characterOf([fpr, tpr]) {
  if (tpr === fpr) return "random";
  if (tpr < fpr) return "worse";
  if (fpr === 0 && tpr === 1) return "perfect";
  if (Math.abs(fpr + tpr - 1) < 1e-9) return "even";
  return fpr + tpr > 1 ? "liberal" : "conservative";
}

function five({ labels, state }) {
  const handles = placed(state, FIVE);
  const name = Object.keys(handles).find((each) => each === state.held) ?? "B";
  const words = Object.values(handles).map((at) => label(at, labels[characterOf(at)]));
  const marks = [mark("area", [...DIAGONAL, [1, 0]], "guide"), mark("crosshair", [handles[name]], "violet")];
  return {
    pictures: [rocPlane(labels, labels.space, marks, { handles, labels: words })],
    values: { name, fpr: handles[name][0], sensitivity: handles[name][1] },
  };
}

const dominates = (a, b) => a[0] <= b[0] && a[1] >= b[1] && (a[0] < b[0] || a[1] > b[1]);

function dominance({ labels, state, revealed }) {
  const handles = placed(state, FIVE, ["C", state.rival]);
  const [c, rival] = Object.values(handles);
  const regions = [
    mark("box", [[0, c[1], c[0], 1]], "tp", { name: labels.better_than }),
    mark("box", [[c[0], 0, 1, c[1]]], "fp", { name: labels.worse_than }),
  ];
  return {
    pictures: [rocPlane(labels, labels.space, revealed ? regions : [], { handles })],
    values: { rival: state.rival },
    answer: [dominates(c, rival), dominates(rival, c), true].indexOf(true),
  };
}

function inversion({ labels, state, revealed }) {
  const handles = placed(state, FIVE, ["E"]);
  const [fpr, sensitivity] = handles.E;
  const mirror = [1 - fpr, 1 - sensitivity];
  const marks = [
    mark("dashed", [handles.E, mirror], "green"),
    mark("circle", [[0.5, 0.5]], "green"),
    mark("point", [mirror], "green"),
  ];
  const words = revealed ? [label(mirror, labels.inverted)] : [];
  return {
    pictures: [rocPlane(labels, labels.space, revealed ? marks : [], { handles, labels: words })],
    values: { fpr, sensitivity, inverted_fpr: mirror[0], inverted_sensitivity: mirror[1] },
    answer: 1 + Math.sign(sensitivity - fpr),
  };
}

/** The upper edge of points that are sorted from left to right. */
function hullOf(points) {
  const bendsDown = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]);
  const hull = [];
  for (const point of points) {
    while (hull.length > 1 && !bendsDown(hull.at(-2), hull.at(-1), point)) hull.pop();
    hull.push(point);
  }
  return hull;
}

function area({ labels, state }) {
  const handles = placed(state, FOUR);
  const points = [...DIAGONAL, ...Object.values(handles)].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const hull = hullOf(points);
  const marks = [...shadedCurve(points, "violet", labels.joined), mark("dashed", hull, "green", { name: labels.hull })];
  return {
    pictures: [rocPlane(labels, labels.space, marks, { handles })],
    values: { area: areaUnder(points), hull_area: areaUnder(hull) },
  };
}

export const SPACE_SCENES = { five, dominance, inversion, area };
