// Lesson 3: building a ROC curve from Fawcett's 20 examples.
import { areaUnder, cutOf, figuresOf, rocPoints, sweepOf } from "../sweeps.js";
import { fill } from "../wording.js";
import { closest, label, mark, rocPlane, shadedCurve } from "./marks.js";

const FIRST_TIED = 3;

const examples = (course) => course.fawcett.map(([score, isIll]) => ({ score, isIll }));

function listAndCurve({ course, labels }, people, threshold, canMove) {
  const sweep = sweepOf(people);
  const cut = cutOf(sweep, threshold, labels);
  const values = figuresOf(course, cut.counts);
  const points = rocPoints(sweep);
  const sofar = points.slice(0, cut.row + 1);
  const list = {
    kind: "ranked",
    width: 0.27,
    description: fill(labels.list, values),
    people,
    flagged: values.flagged,
    pick: canMove && ((place) => ({ threshold: people[place].score })),
  };
  const marks = [
    ...shadedCurve(sofar),
    mark("circle", sofar, "violet", { size: 1.1 }),
    mark("point", [sofar.at(-1)], "violet"),
  ];
  const pick = canMove && ((place) => cut.at(closest(points, place)));
  const plane = rocPlane(labels, fill(labels.growing, values), marks, { pick, grid: 10 });
  return { sweep, cut, scene: { pictures: [list, plane], slider: cut.slider, values } };
}

function growing(setting) {
  const people = examples(setting.course);
  const { cut, scene } = listAndCurve(setting, people, setting.state.threshold, true);
  if (cut.row === 0) return { ...scene, says: "none" };
  if (cut.row === people.length) return { ...scene, says: "all" };
  return { ...scene, says: people[cut.row - 1].isIll ? "up" : "right" };
}

function tie(setting) {
  const { state, revealed } = setting;
  const people = examples(setting.course);
  const tied = people.slice(FIRST_TIED, FIRST_TIED + state.tied);
  for (const person of tied) Object.assign(person, { score: tied[0].score, isTied: true });
  const threshold = revealed ? state.threshold : people[FIRST_TIED - 1].score;
  const { scene } = listAndCurve(setting, people, threshold, revealed);
  const up = tied.filter((person) => person.isIll).length;
  const right = tied.length - up;
  if (!revealed) scene.pictures[1].labels = [label([scene.values.fpr, scene.values.sensitivity], "?")];
  return { ...scene, values: { ...scene.values, tied: tied.length, up, right }, answer: right ? 2 : 0 };
}

function pairs({ course, labels, state }) {
  const people = examples(course);
  const ill = people.filter((person) => person.isIll);
  const healthy = people.filter((person) => !person.isIll);
  for (let moved = 1; moved <= state.swaps; moved++) ill.at(-moved).score = 0.9 + moved / 100;
  ill.sort((a, b) => b.score - a.score);
  const ordered = [];
  const others = [];
  ill.forEach((one, y) =>
    healthy.forEach((other, x) => {
      const square = [x + 0.07, y + 0.07, x + 0.93, y + 0.93].map((edge) => edge / 10);
      (one.score > other.score ? ordered : others).push(square);
    }),
  );
  const points = rocPoints(sweepOf(people));
  const values = { ordered: ordered.length, auc: areaUnder(points) };
  const marks = [
    mark("tile", ordered, "tp", { name: labels.ordered }),
    mark("box", others, "fp", { name: labels.not_ordered }),
    mark("line", points, "violet", { name: labels.roc_curve, size: 1.6 }),
  ];
  return { pictures: [rocPlane(labels, fill(labels.pairs, values), marks, { diagonal: "", grid: 1 })], values };
}

export const CURVE_SCENES = { growing, tie, pairs };
