// Lesson 11: simulated patients who are followed for up to ten years. The weights are those of the dashboard.
import { CENSORED, EVENT, weightsAt } from "../../../live/assets/follow_up/weights.js";
import { randomFrom, sum, times } from "../random.js";
import { areaUnder } from "../sweeps.js";
import { mark, rocPlane, shadedCurve } from "./marks.js";

const PATIENTS = 2000;
const DRAWN = 25; // of them, as lines
const YEARS = 10;
const SHORTEST_FOLLOW_UP = 2;
const USUAL_HORIZON = 5;

/** From the lowest score to the highest. `yearsOf(score, wait)` gives the time of the event, and of leaving the study. */
function cohortOf(yearsOf) {
  const random = randomFrom("horizon");
  const wait = () => -Math.log(1 - random.share());
  return times(PATIENTS, (place) => {
    const score = (place + 0.5) / PATIENTS;
    const [event, leaves] = yearsOf(score, wait);
    return { score, time: Math.min(event, leaves), status: event <= leaves ? EVENT : CENSORED };
  });
}

/** The score tells of the first two years, and nothing of later ones. */
function fadingCohort(leavingRate) {
  return cohortOf((score, wait) => {
    const [early, late, leaves] = [wait() / (0.9 * score ** 5), 2 + wait() / 0.09, wait() / leavingRate];
    return [early <= 2 ? early : late, Math.min(leaves, YEARS)];
  });
}

const isCaseBy = (horizon) => (patient) => patient.status === EVENT && patient.time <= horizon;

function curveOf(cohort, isCase, weightOf = () => 1) {
  const counts = [[0, 0]];
  for (const patient of [...cohort].reverse()) {
    const [fp, tp] = counts.at(-1);
    counts.push(isCase(patient) ? [fp, tp + weightOf(patient)] : [fp + weightOf(patient), tp]);
  }
  const [controls, cases] = counts.at(-1);
  const points = counts.map(([fp, tp]) => [fp / controls, tp / cases]);
  return { points, auc: areaUnder(points), risk: cases / (cases + controls) };
}

function weightedCurve(cohort, horizon) {
  const byTime = [...cohort].sort((a, b) => a.time - b.time);
  const [time, status] = ["time", "status"].map((key) => byTime.map((patient) => patient[key]));
  const weights = weightsAt({ time, status, size: time.map(() => 1) }, horizon);
  const weightOf = new Map(byTime.map((patient, place) => [patient, weights[place]]));
  return curveOf(cohort, isCaseBy(horizon), (patient) => weightOf.get(patient));
}

function timelines(labels, cohort, horizon, more = {}) {
  const drawn = times(DRAWN, (place) => cohort[((place + 0.5) * PATIENTS) / DRAWN]);
  const endOf = ({ time, score }) => [time / YEARS, score];
  const ends = (passes) => drawn.filter(passes).map(endOf);
  const isLost = ({ status, time }) => status === CENSORED && time < YEARS;
  const isLater = ({ status, time }) => status === EVENT && time > horizon;
  const upright = [0, 1].map((height) => [horizon / YEARS, height]);
  const marks = [
    ...drawn.map((patient) => mark("line", [[0, patient.score], endOf(patient)], "guide", { size: 0.3 })),
    mark("dashed", upright, "violet", { name: labels.horizon }),
    mark("diamond", ends(isCaseBy(horizon)), "tp", { size: 2.2, name: labels.early_event }),
    mark("x", ends(isLater), "fp", { size: 2, name: labels.later_event }),
    mark("ring", ends(isLost), "tn", { size: 1.5, name: cohort.some(isLost) && labels.censored }),
  ];
  const title = labels.timelines;
  return { kind: "plane", title, description: title, axes: [labels.years, labels.score], xMost: YEARS, marks, ...more };
}

function movingHorizon({ lesson, labels, state }) {
  const cohort = fadingCohort(0);
  const { points, auc, risk } = curveOf(cohort, isCaseBy(state.horizon));
  const { values } = lesson.controls.horizon;
  const pick = ([x]) => ({ horizon: Math.min(Math.max(Math.round(x * YEARS), values[0]), values.at(-1)) });
  return {
    pictures: [
      timelines(labels, cohort, state.horizon, { pick }),
      rocPlane(labels, labels.roc_curve, shadedCurve(points), { title: labels.roc_curve }),
    ],
    values: { auc, risk },
  };
}

function uselessScore({ labels, revealed }) {
  const cohort = cohortOf((score, wait) => [wait() / 0.15, SHORTEST_FOLLOW_UP + (YEARS - SHORTEST_FOLLOW_UP) * score]);
  const ignoring = curveOf(cohort, isCaseBy(Infinity));
  const atHorizon = curveOf(cohort, isCaseBy(SHORTEST_FOLLOW_UP));
  const marks = [
    mark("line", atHorizon.points, "violet", { name: labels.at_two_years }),
    ...(revealed ? [mark("dashed", ignoring.points, "pink", { name: labels.ignoring, size: 1 })] : []),
  ];
  return {
    pictures: [
      timelines(labels, cohort, SHORTEST_FOLLOW_UP),
      rocPlane(labels, labels.roc_curve, marks, { title: labels.roc_curve }),
    ],
    values: { ignoring: ignoring.auc, auc: atHorizon.auc },
    answer: Number(ignoring.auc > 0.45) + Number(ignoring.auc > 0.55),
  };
}

function weighting({ labels, state }) {
  const cohort = fadingCohort(Math.log(100 / (100 - state.leaving)));
  const truth = curveOf(fadingCohort(0), isCaseBy(USUAL_HORIZON));
  const plain = curveOf(cohort, isCaseBy(USUAL_HORIZON));
  const weighted = weightedCurve(cohort, USUAL_HORIZON);
  const marks = [
    mark("dotted", truth.points, "green", { name: labels.truth, size: 1 }),
    mark("dashed", plain.points, "pink", { name: labels.as_controls, size: 1 }),
    mark("line", weighted.points, "violet", { name: labels.weighted }),
  ];
  const lost = sum(cohort.map(({ status, time }) => Number(status === CENSORED && time < USUAL_HORIZON)));
  return {
    pictures: [
      timelines(labels, cohort, USUAL_HORIZON),
      rocPlane(labels, labels.roc_curve, marks, { title: labels.roc_curve }),
    ],
    values: { lost, truth: truth.risk, plain: plain.risk, weighted: weighted.risk },
  };
}

export const HORIZON_SCENES = { movingHorizon, uselessScore, weighting };
