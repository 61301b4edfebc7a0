// The numbers that the exercises give. Each draw names the kind of its answer: a "share", a "count" or another "number".
// The students' copy holds this file, so whatever is worked out belongs in solutions.js.
// A teacher may hold a printed answer key, so add draws, but never change one.
import { randomFrom } from "./random.js";

const share = (draw) => ({ kind: "share", draw });
const count = (draw) => ({ kind: "count", draw });
const number = (draw) => ({ kind: "number", draw });
const rising = (numbers) => [...numbers].sort((a, b) => a - b);

/** A test whose rates have two decimals at most, so that a worked solution needs no rounding. */
function flags(random) {
  const positives = random.oneOf(20, 25, 50, 100);
  const negatives = random.oneOf(200, 300, 400, 500, 800, 900);
  const tp = random.whole(Math.ceil(0.55 * positives), Math.floor(0.92 * positives));
  return { tp, positives, fp: (negatives * random.whole(4, 28)) / 100, negatives };
}

function matrix(random) {
  const { tp, positives, fp, negatives } = flags(random);
  return { tp, fp, fn: positives - tp, tn: negatives - fp };
}

/** The threshold equals one of the scores, which shows whether "at or above" was understood. */
function scoresAndThreshold(random, name, size) {
  const scores = random.different(size, 11, 95);
  return { [name]: scores, threshold: rising(scores)[random.whole(1, size - 2)] };
}

/** Different scores, of which the lowest is a healthy person's. */
function twoGroups(random, illCount, size) {
  const scores = rising(random.different(size, 11, 95));
  const ill = rising(random.different(illCount, 1, size - 1)).map((rank) => scores[rank]);
  return { ill, healthy: scores.filter((score) => !ill.includes(score)) };
}

const population = (random) => ({
  all: random.oneOf(10000, 20000, 50000),
  prevalence: random.oneOf(0.01, 0.02, 0.04, 0.05),
  sensitivity: random.whole(80, 98) / 100,
  specificity: random.whole(85, 98) / 100,
});

const classSizes = (random) => ({ rare: 5 * random.whole(6, 24), common: 100 * random.whole(6, 20) });

const DRAWS = {
  lazyAccuracy: share((random) => {
    const all = random.oneOf(200, 250, 500, 1000);
    return { all, positives: random.whole(0.02 * all, 0.08 * all) };
  }),
  accuracy: share(flags),
  balancedAccuracy: share((random) => {
    const { fp, ...values } = flags(random);
    return { ...values, tn: values.negatives - fp };
  }),
  sensitivityFromScores: share((random) => scoresAndThreshold(random, "ill", 5)),
  specificity: share(matrix),
  precision: share(matrix),
  fprFromScores: share((random) => scoresAndThreshold(random, "healthy", 8)),
  aucFromScores: share((random) => twoGroups(random, 3, 7)),
  invertedFpr: share((random) => {
    // The classifier before inverting is the inverse of a good one.
    const { tp, positives, fp, negatives } = flags(random);
    return { tp: positives - tp, positives, fp: negatives - fp, negatives };
  }),
  areaOfPoint: share((random) => ({ fpr: random.whole(1, 4) / 10, sensitivity: random.whole(11, 19) / 20 })),
  falseAlarms: count((random) => {
    const { all, prevalence, specificity } = population(random);
    return { all, prevalence, specificity };
  }),
  precisionAtPrevalence: share(population),
  f1: share(matrix),
  youden: share(flags),
  lowerCost: count((random) => ({
    miss: random.oneOf(4, 5, 8, 10, 20),
    fn_a: random.whole(12, 25),
    fp_a: random.whole(5, 30),
    fn_b: random.whole(2, 9),
    fp_b: random.whole(60, 180),
  })),
  rowsNeeded: count((random) => ({
    share: random.oneOf(0.01, 0.02, 0.04, 0.05),
    part: random.oneOf(0.05, 0.1, 0.2, 0.25),
    wanted: 5 * random.whole(2, 10),
  })),
  errorsOfSmall: share((random) => ({
    large: 100 * random.whole(3, 9),
    large_rate: random.whole(2, 8) / 100,
    small: 20 * random.whole(2, 6),
    small_rate: random.whole(8, 15) / 20,
  })),
  newRow: number((random) => {
    const row = random.whole(35, 65);
    const other = row + random.oneOf(-1, 1) * random.whole(4, 15);
    return { row, other, way: random.oneOf(0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9) };
  }),
  rowsToAdd: count((random) => ({ ...classSizes(random), ratio: random.oneOf(2, 4) })),
  realGain: share((random) => {
    const positives = random.oneOf(50, 100, 200);
    const usual = random.whole(0.1 * positives, 0.3 * positives);
    const moved = random.whole(0.6 * positives, 0.8 * positives);
    const treated = moved + (positives / 50) * random.whole(1, 4);
    return { positives, usual, moved, treated, alarms: 10 * random.whole(20, 60) };
  }),
  shareAfterUndersampling: share((random) => ({ ...classSizes(random), kept: random.oneOf(0.1, 0.2, 0.25) })),
  artificialInTest: share(classSizes),
  addedToTraining: count(classSizes),
  casesByHorizon: count((random) => {
    const months = random.different(6, 3, 60);
    return { months, horizon: rising(months)[random.whole(1, 4)] };
  }),
  weightedCases: count((random) => {
    const [stay, weight, events] = [20 * random.whole(4, 12), random.oneOf(1.25, 1.5, 2), 4 * random.whole(3, 12)];
    return { all: stay * weight, left: stay * weight - stay, events };
  }),
  positiveRatio: number((random) => {
    // With these rates, the ratio has two decimals at most.
    const { tp, positives, negatives } = flags(random);
    return { tp, positives, fp: (negatives * random.oneOf(2, 4, 5, 10, 20, 25)) / 100, negatives };
  }),
  negativeRatio: share((random) => ({
    sensitivity: random.whole(60, 95) / 100,
    specificity: random.whole(55, 90) / 100,
  })),
  chanceAfter: share((random) => ({ before: random.whole(2, 30) / 100, ratio: random.whole(3, 15) })),
  bestYouden: share((random) => twoGroups(random, 4, 9)),
  flattery: share((random) => {
    const size = random.oneOf(20, 25);
    const [tp, fp] = [size - random.whole(1, 4), random.whole(1, 4)];
    return { size, tp, fp, others: 200, new_tp: 2 * random.whole(66, 78), new_fp: 2 * random.whole(21, 32) };
  }),
};

export const LAST_SHEET = 9999;

/** A lesson's exercises on the sheet with this number, which is their seed. */
export function problemsOf(lesson, sheet) {
  return lesson.exercises.map((exercise) => {
    const { kind, draw } = DRAWS[exercise.draw];
    const values = draw(randomFrom(exercise.draw, sheet));
    return { ...exercise, id: `${lesson.key} ${sheet} ${exercise.draw}`, kind, values };
  });
}
