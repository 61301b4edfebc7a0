// Lesson 13: a threshold that is chosen in a small study, and what it does in new patients.
import { randomFrom, sum, times } from "../random.js";
import { bestRow, cutOf, figuresOf, measure, sweepOf } from "../sweeps.js";
import { fill } from "../wording.js";
import { onBell, outcomeOf, toTenth } from "./tables.js";

const RANGE = [-3, 5];
const THRESHOLDS = times(10 * (RANGE[1] - RANGE[0]), (step) => toTenth(RANGE[0] + step / 10));
const NEW_PATIENTS = 100; // of each class
const STUDIES = 100;

/** `size` ill people and then as many healthy ones. `luck` gives each one's distance from the mean of the class. */
function patients(size, gap, luck) {
  return times(2 * size, (place) => {
    const isIll = place < size;
    const score = toTenth((isIll ? gap : 0) + luck(place % size));
    return { isIll, score: Math.min(Math.max(score, RANGE[0]), THRESHOLDS.at(-1)) };
  });
}

const study = ({ size, gap }, ...seed) => patients(size, gap, randomFrom("study", ...seed).normal);
/** They follow the bell curves evenly, so they stand for all future patients. */
const newPatients = ({ gap }) => patients(NEW_PATIENTS, gap, (place) => onBell(place, NEW_PATIENTS));

const sweepIn = (people) => sweepOf(people, THRESHOLDS);
const youdenAt = (course, sweep, threshold) => measure(course, "youden", sweep.counts(sweep.indexAt(threshold)));
const bestThreshold = (course, sweep) => sweep.threshold[bestRow(course, sweep, "youden")];

function pilesOf({ course, labels }, people, threshold, pick) {
  const cut = cutOf(sweepIn(people), threshold, labels);
  const values = { ...figuresOf(course, cut.counts), youden: measure(course, "youden", cut.counts) };
  const picture = {
    kind: "piles",
    description: fill(labels.piles, values),
    people: people.map((person) => ({ ...person, outcome: outcomeOf(person, threshold) })),
    counts: cut.counts,
    classes: [labels.ill, labels.healthy],
    range: RANGE,
    threshold,
    pick,
  };
  return { pictures: [picture], slider: cut.slider, values };
}

function searching(setting) {
  const { course, state } = setting;
  const people = study(state, state.seed);
  const scene = pilesOf(setting, people, state.threshold, (score) => ({ threshold: toTenth(score) }));
  const sweep = sweepIn(people);
  const best = youdenAt(course, sweep, bestThreshold(course, sweep));
  return { ...scene, says: scene.values.youden > best - 1e-9 ? "best" : "not_yet" };
}

/** To three decimals, in which every J here is exact. So equal values differ by exactly 0. */
const errorOf = (reported, real) => Math.round(1000 * (reported - real)) / 1000 + 0;

function tried(setting) {
  const { course, state, revealed } = setting;
  const people = study(state, state.seed);
  const threshold = bestThreshold(course, sweepIn(people));
  const [first, later] = [people, newPatients(state)].map((each) => pilesOf(setting, each, threshold));
  const values = { ...first.values, rule: first.slider.text };
  for (const key of ["sensitivity", "specificity", "youden"]) values[`new_${key}`] = later.values[key];
  const { pictures } = revealed && state.people === "new" ? later : first;
  return { pictures, values, answer: 1 - Math.sign(errorOf(values.youden, values.new_youden)) };
}

/** How much higher each study's J is than the J of its threshold in new patients. */
function errorsOf({ course, state }) {
  const future = sweepIn(newPatients(state));
  return times(STUDIES, (number) => {
    const first = sweepIn(study(state, number + 1));
    const threshold = state.way === "fixed" ? toTenth(state.gap / 2) : bestThreshold(course, first);
    const measured = state.way === "second" ? sweepIn(study(state, number + 1, "second")) : first;
    return errorOf(youdenAt(course, measured, threshold), youdenAt(course, future, threshold));
  });
}

function repeated(setting) {
  const { labels, state, revealed } = setting;
  const errors = errorsOf(setting);
  const values = {
    size: state.size,
    high: errors.filter((error) => error > 0).length,
    low: errors.filter((error) => error < 0).length,
    mean: sum(errors) / STUDIES,
  };
  const captions = [labels.too_low, labels.too_high, labels.mean].map((each) => fill(each, values));
  const found = { errors, mean: values.mean, captions, description: fill(labels.studies, values) };
  return {
    pictures: [{ kind: "studies", ...(revealed ? found : { description: labels.unknown_studies }) }],
    values,
    says: state.way,
    answer: Number(values.high >= 35) + Number(values.high > 65),
  };
}

export const OPTIMISM_SCENES = { searching, tried, repeated };
