// The numbers of the exercises. Each draw gives the `values` for its text and its `answer`, which is a "share",
// a "count" or another "number". A teacher may hold a printed answer key, so add draws, but never change one.
import { randomFrom, sum } from "./random.js";

const share = (answer, values) => ({ kind: "share", answer, values });
const count = (answer, values) => ({ kind: "count", answer: Math.round(answer), values });
const listed = (numbers) => numbers.join(", ").replace(/, (\d+)$/, " and $1");
const rising = (numbers) => [...numbers].sort((a, b) => a - b);

/** A confusion matrix whose rates have two decimals at most, so that a worked solution needs no rounding. */
function matrix(random) {
  const positives = random.oneOf(20, 25, 50, 100);
  const negatives = random.oneOf(200, 300, 400, 500, 800, 900);
  const tp = random.whole(Math.ceil(0.55 * positives), Math.floor(0.92 * positives));
  const fp = (negatives * random.whole(4, 28)) / 100;
  const [fn, tn] = [positives - tp, negatives - fp];
  const rates = { sensitivity: tp / positives, specificity: tn / negatives };
  return { tp, fp, fn, tn, positives, negatives, flagged: tp + fp, all: positives + negatives, ...rates };
}

const ofMatrix = (answerOf) => (random) => {
  const values = matrix(random);
  return share(answerOf(values), values);
};

/** The threshold equals one of the scores, which shows whether "at or above" was understood. */
function scoresAndThreshold(random, size) {
  const scores = random.different(size, 11, 95);
  const threshold = rising(scores)[random.whole(1, size - 2)];
  const flagged = scores.filter((score) => score >= threshold);
  return { scores: listed(scores), threshold, flagged: listed(flagged), above: flagged.length };
}

function population(random) {
  const all = random.oneOf(10000, 20000, 50000);
  const prevalence = random.oneOf(0.01, 0.02, 0.04, 0.05);
  const sensitivity = random.whole(80, 98) / 100;
  const specificity = random.whole(85, 98) / 100;
  const positives = Math.round(all * prevalence);
  const negatives = all - positives;
  const tp = Math.round(positives * sensitivity);
  const fp = Math.round(negatives * (1 - specificity));
  return { all, prevalence, sensitivity, specificity, positives, negatives, tp, fp };
}

const classSizes = (random) => ({ rare: 5 * random.whole(6, 24), common: 100 * random.whole(6, 20) });

const DRAWS = {
  lazyAccuracy(random) {
    const all = random.oneOf(200, 250, 500, 1000);
    const positives = random.whole(0.02 * all, 0.08 * all);
    return share(1 - positives / all, { all, positives, negatives: all - positives });
  },
  accuracy: ofMatrix(({ tp, tn, all }) => (tp + tn) / all),
  balancedAccuracy: ofMatrix(({ sensitivity, specificity }) => (sensitivity + specificity) / 2),
  sensitivityFromScores(random) {
    const { scores, above, ...values } = scoresAndThreshold(random, 5);
    return share(above / 5, { ...values, ill: scores, tp: above, fn: 5 - above });
  },
  specificity: ofMatrix(({ specificity }) => specificity),
  precision: ofMatrix(({ tp, flagged }) => tp / flagged),
  fprFromScores(random) {
    const { scores, above, ...values } = scoresAndThreshold(random, 8);
    return share(above / 8, { ...values, healthy: scores, fp: above, tn: 8 - above });
  },
  aucFromScores(random) {
    const scores = rising(random.different(7, 11, 95));
    const ranks = rising(random.different(3, 1, 6));
    const ill = ranks.map((rank) => scores[rank]);
    const healthy = scores.filter((score) => !ill.includes(score));
    const wins = ill.map((score) => healthy.filter((other) => other < score).length);
    const ordered = sum(wins);
    return share(ordered / 12, {
      ill: listed(ill),
      healthy: listed(healthy),
      wins: `${wins.join(" + ")} = ${ordered}`,
      ordered,
    });
  },
  invertedFpr(random) {
    // The classifier before inverting is the inverse of a good one.
    const { tp, fp, fn, tn, positives, negatives } = matrix(random);
    return share(fp / negatives, { tp: fn, fn: tp, fp: tn, tn: fp, positives, negatives });
  },
  areaOfPoint(random) {
    const fpr = random.whole(1, 4) / 10;
    const sensitivity = random.whole(11, 19) / 20;
    const triangle = (fpr * sensitivity) / 2;
    const trapezoid = ((1 - fpr) * (sensitivity + 1)) / 2;
    return share(triangle + trapezoid, { fpr, sensitivity, specificity: 1 - fpr, triangle, trapezoid });
  },
  falseAlarms(random) {
    const values = population(random);
    return count(values.fp, values);
  },
  precisionAtPrevalence(random) {
    const values = population(random);
    return share(values.tp / (values.tp + values.fp), values);
  },
  f1: ofMatrix(({ tp, fp, fn }) => (2 * tp) / (2 * tp + fp + fn)),
  youden: ofMatrix(({ sensitivity, specificity }) => sensitivity + specificity - 1),
  lowerCost(random) {
    const miss = random.oneOf(4, 5, 8, 10, 20);
    const [fn_a, fp_a] = [random.whole(12, 25), random.whole(5, 30)];
    const [fn_b, fp_b] = [random.whole(2, 9), random.whole(60, 180)];
    const cost_a = miss * fn_a + fp_a;
    const cost_b = miss * fn_b + fp_b;
    return count(Math.min(cost_a, cost_b), { miss, fn_a, fp_a, fn_b, fp_b, cost_a, cost_b });
  },
  rowsNeeded(random) {
    const values = { share: random.oneOf(0.01, 0.02, 0.04, 0.05), part: random.oneOf(0.05, 0.1, 0.2, 0.25) };
    const wanted = 5 * random.whole(2, 10);
    const both = values.share * values.part;
    return count(wanted / both, { ...values, wanted, both });
  },
  errorsOfSmall(random) {
    const [large, large_rate] = [100 * random.whole(3, 9), random.whole(2, 8) / 100];
    const [small, small_rate] = [20 * random.whole(2, 6), random.whole(8, 15) / 20];
    const large_wrong = Math.round(large * large_rate);
    const small_wrong = Math.round(small * small_rate);
    const values = { large, large_rate, large_wrong, small, small_rate, small_wrong };
    return share(small_wrong / (large_wrong + small_wrong), values);
  },
  newRow(random) {
    const row = random.whole(35, 65);
    const other = row + random.oneOf(-1, 1) * random.whole(4, 15);
    const way = random.oneOf(0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9);
    return { kind: "number", answer: row + way * (other - row), values: { row, other, way } };
  },
  rowsToAdd(random) {
    const { rare, common } = classSizes(random);
    const ratio = random.oneOf(2, 4);
    return count(common / ratio - rare, { rare, common, ratio, wanted: common / ratio });
  },
  realGain(random) {
    const positives = random.oneOf(50, 100, 200);
    const usual = random.whole(0.1 * positives, 0.3 * positives);
    const moved = random.whole(0.6 * positives, 0.8 * positives);
    const treated = moved + (positives / 50) * random.whole(1, 4);
    const alarms = 10 * random.whole(20, 60);
    return share((treated - moved) / positives, { positives, usual, moved, treated, alarms });
  },
  shareAfterUndersampling(random) {
    const { rare, common } = classSizes(random);
    const kept = random.oneOf(0.1, 0.2, 0.25);
    const left = Math.round(common * kept);
    return share(rare / (rare + left), { rare, common, kept, left, before: rare / (rare + common) });
  },
  artificialInTest(random) {
    const { rare, common } = classSizes(random);
    return share(1 - rare / common, { rare, common, added: common - rare });
  },
  addedToTraining(random) {
    const { rare, common } = classSizes(random);
    const [training_rare, training_common] = [(4 * rare) / 5, (4 * common) / 5];
    return count(training_common - training_rare, { rare, common, training_rare, training_common });
  },
  casesByHorizon(random) {
    const months = random.different(6, 3, 60);
    const horizon = rising(months)[random.whole(1, 4)];
    const early = months.filter((month) => month <= horizon);
    return count(early.length, { months: listed(months), horizon, early: listed(early) });
  },
  weightedCases(random) {
    const [stay, weight, events] = [20 * random.whole(4, 12), random.oneOf(1.25, 1.5, 2), 4 * random.whole(3, 12)];
    const all = stay * weight;
    return count(events * weight, { all, left: all - stay, stay, weight, events });
  },
};

export const LAST_SHEET = 999;

/** A lesson's exercises on the sheet with this number, which is their seed. */
export function problemsOf(lesson, sheet) {
  return lesson.exercises.map((exercise) => {
    const { kind, answer, values } = DRAWS[exercise.draw](randomFrom(exercise.draw, sheet));
    return { ...exercise, id: `${lesson.key} ${sheet} ${exercise.draw}`, kind, answer, values: { ...values, answer } };
  });
}
