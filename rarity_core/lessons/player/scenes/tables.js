// Lessons 1 and 2: accuracy, and the confusion matrix.
import { randomFrom, times } from "../random.js";
import { cutOf, figuresOf, sweepOf } from "../sweeps.js";
import { fill } from "../wording.js";

const ILL_SCORE = 93;
const HUNDRED = times(100, (place) => ({ score: place + 1, isIll: place + 1 === ILL_SCORE }));

export function outcomeOf({ score, isIll }, threshold) {
  const isFlagged = threshold !== null && score >= threshold;
  if (isIll) return isFlagged ? "tp" : "fn";
  return isFlagged ? "fp" : "tn";
}

function hundred({ course, labels, state, own, step }) {
  const sweep = own ?? sweepOf(HUNDRED);
  const cut = cutOf(sweep, state.threshold, labels);
  const values = figuresOf(course, cut.counts);
  values.lazy = values.negatives / values.all;
  const hasScores = Boolean(step.controls);
  const crowd = {
    kind: "crowd",
    description: fill(labels.crowd, values),
    people: HUNDRED.map((person) => ({ outcome: outcomeOf(person, cut.threshold), score: hasScores && person.score })),
    pick: hasScores && ((place) => ({ threshold: place + 1 })),
    names: hasScores
      ? { fn: labels.missed, tp: labels.found, fp: labels.alarm, tn: labels.left }
      : { fn: labels.ill, tn: labels.healthy },
  };
  const table = {
    kind: "matrix",
    description: fill(labels.matrix, values),
    counts: cut.counts,
    classes: [labels.positive, labels.negative],
  };
  let says = values.tp ? "found" : "missed";
  if (values.tp && values.fpr > 0.5) says = "too_many";
  return {
    pictures: [own ? table : crowd],
    slider: cut.slider,
    values,
    says: !own && says,
    answer: Number(values.accuracy >= 0.5) + Number(values.accuracy > 0.9),
  };
}

export const toTenth = (score) => Math.round(10 * score) / 10;

const NORMAL = times(20000, randomFrom("people").normal).sort((a, b) => a - b);

/** Evenly spaced quantiles of the normal distribution. They make a smoother pile than a random sample does. */
export const onBell = (place, count) => NORMAL[Math.floor(((place + 0.5) / count) * NORMAL.length)];

/** 200 people. The healthy are normal around 0 with a spread of 1, and the ill lie `gap` further on. */
function twoGroups({ course, labels, state }) {
  const people = times(200, (place) => {
    const isIll = place < state.ill;
    const score = isIll
      ? state.gap + state.spread * onBell(place, state.ill)
      : onBell(place - state.ill, 200 - state.ill);
    return { isIll, score: toTenth(score) };
  });
  const scores = people.map((person) => person.score);
  const range = [Math.min(-3, Math.floor(Math.min(...scores))), Math.max(6, Math.floor(Math.max(...scores)) + 1)];
  const thresholds = times(10 * (range[1] - range[0]), (step) => toTenth(range[0] + step / 10));
  const cut = cutOf(sweepOf(people, thresholds), state.threshold === undefined ? 1 : state.threshold, labels);
  const values = figuresOf(course, cut.counts);
  const picture = {
    people: people.map((person) => ({ ...person, outcome: outcomeOf(person, cut.threshold) })),
    counts: cut.counts,
    classes: [labels.ill, labels.healthy],
  };
  return { people, range, cut, values, picture };
}

function piles(setting) {
  const { people, range, cut, values, picture } = twoGroups(setting);
  const lowest = Math.min(...people.filter((person) => person.isIll).map((person) => person.score));
  const alarms = people.filter((person) => !person.isIll && person.score >= lowest).length;
  return {
    pictures: [
      {
        ...picture,
        kind: "piles",
        description: fill(setting.labels.piles, values),
        range,
        threshold: cut.threshold,
        pick: (score) => ({ threshold: toTenth(score) }),
      },
    ],
    slider: cut.slider,
    values: { ...values, lowest_ill: lowest, alarms },
    answer: alarms ? 1 : 0,
  };
}

function matrix(setting, only) {
  const { cut, values, picture } = twoGroups(setting);
  const description = fill(setting.labels.matrix, values);
  return { pictures: [{ ...picture, kind: "matrix", description, only }], slider: cut.slider, values };
}

const CELLS_OF = { sensitivity: ["tp", "fn"], specificity: ["tn", "fp"], precision: ["tp", "fp"] };

function yourTurn(setting) {
  const { measure } = setting.state;
  return { ...matrix(setting, CELLS_OF[measure]), task: measure };
}

export const TABLE_SCENES = { hundred, piles, matrix, yourTurn };
