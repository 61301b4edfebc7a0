// The answer keys. Each function takes the numbers of its draw in problems.js, and gives the `answer` and the
// figures of the worked solution. Only a host may import this file, because the students' copy must not hold it.
import { sum } from "./random.js";

function table({ tp, fp, fn, tn, positives = tp + fn, negatives = fp + tn }) {
  const cells = { tp, fn: positives - tp, fp: fp ?? negatives - tn, tn: tn ?? negatives - fp };
  const rates = { sensitivity: tp / positives, specificity: cells.tn / negatives, fpr: cells.fp / negatives };
  return { ...cells, ...rates, positives, negatives, flagged: tp + cells.fp, all: positives + negatives };
}

const ofTable = (answerOf) => (given) => ({ ...table(given), answer: answerOf(table(given)) });
const reaching = (scores, threshold) => scores.filter((score) => score >= threshold);

function population({ all, prevalence, specificity }) {
  const positives = Math.round(all * prevalence);
  return { positives, negatives: all - positives, fp: Math.round((all - positives) * (1 - specificity)) };
}

const SOLUTIONS = {
  lazyAccuracy: ({ all, positives }) => ({ negatives: all - positives, answer: 1 - positives / all }),
  accuracy: ofTable(({ tp, tn, all }) => (tp + tn) / all),
  balancedAccuracy: ofTable(({ sensitivity, specificity }) => (sensitivity + specificity) / 2),
  sensitivityFromScores({ ill, threshold }) {
    const flagged = reaching(ill, threshold);
    return { flagged, tp: flagged.length, fn: 5 - flagged.length, answer: flagged.length / 5 };
  },
  specificity: ofTable(({ specificity }) => specificity),
  precision: ofTable(({ tp, flagged }) => tp / flagged),
  fprFromScores({ healthy, threshold }) {
    const flagged = reaching(healthy, threshold);
    return { flagged, fp: flagged.length, tn: 8 - flagged.length, answer: flagged.length / 8 };
  },
  aucFromScores({ ill, healthy }) {
    const wins = ill.map((score) => healthy.filter((other) => other < score).length);
    return { wins: `${wins.join(" + ")} = ${sum(wins)}`, ordered: sum(wins), answer: sum(wins) / 12 };
  },
  invertedFpr: ofTable(({ specificity }) => specificity),
  areaOfPoint({ fpr, sensitivity }) {
    const triangle = (fpr * sensitivity) / 2;
    const trapezoid = ((1 - fpr) * (sensitivity + 1)) / 2;
    return { specificity: 1 - fpr, triangle, trapezoid, answer: triangle + trapezoid };
  },
  falseAlarms: (given) => ({ ...population(given), answer: population(given).fp }),
  precisionAtPrevalence(given) {
    const people = population(given);
    const tp = Math.round(people.positives * given.sensitivity);
    return { ...people, tp, answer: tp / (tp + people.fp) };
  },
  f1: ofTable(({ tp, fp, fn }) => (2 * tp) / (2 * tp + fp + fn)),
  youden: ofTable(({ sensitivity, specificity }) => sensitivity + specificity - 1),
  lowerCost({ miss, fn_a, fp_a, fn_b, fp_b }) {
    const [cost_a, cost_b] = [miss * fn_a + fp_a, miss * fn_b + fp_b];
    return { cost_a, cost_b, answer: Math.min(cost_a, cost_b) };
  },
  rowsNeeded: ({ share, part, wanted }) => ({ both: share * part, answer: Math.round(wanted / (share * part)) }),
  errorsOfSmall({ large, large_rate, small, small_rate }) {
    const [large_wrong, small_wrong] = [Math.round(large * large_rate), Math.round(small * small_rate)];
    return { large_wrong, small_wrong, answer: small_wrong / (large_wrong + small_wrong) };
  },
  newRow: ({ row, other, way }) => ({ answer: row + way * (other - row) }),
  rowsToAdd: ({ rare, common, ratio }) => ({ wanted: common / ratio, answer: common / ratio - rare }),
  realGain: ({ treated, moved, positives }) => ({ answer: (treated - moved) / positives }),
  shareAfterUndersampling({ rare, common, kept }) {
    const left = Math.round(common * kept);
    return { left, before: rare / (rare + common), answer: rare / (rare + left) };
  },
  artificialInTest: ({ rare, common }) => ({ added: common - rare, answer: 1 - rare / common }),
  addedToTraining({ rare, common }) {
    const [training_rare, training_common] = [(4 * rare) / 5, (4 * common) / 5];
    return { training_rare, training_common, answer: training_common - training_rare };
  },
  casesByHorizon({ months, horizon }) {
    const early = months.filter((month) => month <= horizon);
    return { early, answer: early.length };
  },
  weightedCases({ all, left, events }) {
    const stay = all - left;
    return { stay, weight: all / stay, answer: Math.round((events * all) / stay) };
  },
  positiveRatio: ofTable(({ sensitivity, fpr }) => sensitivity / fpr),
  negativeRatio: ({ sensitivity, specificity }) => ({
    missed: 1 - sensitivity,
    answer: (1 - sensitivity) / specificity,
  }),
  chanceAfter({ before, ratio }) {
    const ill = Math.round(100 * before);
    const [healthy, after] = [100 - ill, ill * ratio];
    return { ill, healthy, after, answer: after / (after + healthy) };
  },
  bestYouden({ ill, healthy }) {
    const tries = ill.map((threshold) => {
      const [tp, fp] = [reaching(ill, threshold).length, reaching(healthy, threshold).length];
      return { threshold, tp, fp, answer: tp / ill.length - fp / healthy.length };
    });
    const best = tries.reduce((so, each) => (each.answer > so.answer ? each : so));
    return { ...best, tries: tries.map((each) => each.answer) };
  },
  flattery({ size, tp, fp, others, new_tp, new_fp }) {
    const [claimed, real] = [(tp - fp) / size, (new_tp - new_fp) / others];
    return { claimed, real, answer: claimed - real };
  },
};

/** `words` has each draw's worked solution. The result gives a problem with its `answer` and its `solution`. */
export function solverOf(words) {
  return (problem) => {
    const values = { ...problem.values, ...SOLUTIONS[problem.draw](problem.values) };
    return { ...problem, values, answer: values.answer, solution: words[problem.draw] };
  };
}
