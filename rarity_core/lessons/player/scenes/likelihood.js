// Lesson 12: likelihood ratios, of a test with six scores in 100 ill and 100 healthy people.
import { sum, times } from "../random.js";
import { figuresOf, measure } from "../sweeps.js";
import { fill } from "../wording.js";
import { closest, label, mark } from "./marks.js";

const LEVELS = [
  { score: 1, ill: 4, healthy: 50 },
  { score: 2, ill: 6, healthy: 25 },
  { score: 3, ill: 10, healthy: 15 },
  { score: 4, ill: 15, healthy: 5 },
  { score: 5, ill: 25, healthy: 3 },
  { score: 6, ill: 40, healthy: 2 },
];
const STRONG = 10; // a ratio above this, or below its inverse, is usually called strong evidence
const WEAK = 2;

function tested({ course, state }) {
  const flagged = LEVELS.filter((level) => level.score >= state.threshold);
  const [tp, fp] = ["ill", "healthy"].map((name) => sum(flagged.map((level) => level[name])));
  const counts = { tp, fp, fn: 100 - tp, tn: 100 - fp };
  const [plus, minus] = ["lr_positive", "lr_negative"].map((key) => measure(course, key, counts));
  return { ...figuresOf(course, counts), threshold: state.threshold, plus, minus };
}

function columns({ labels, state }, values, isChosen, more) {
  const levels = LEVELS.map((level) => {
    const [illOutcome, healthyOutcome] = level.score >= state.threshold ? ["tp", "fp"] : ["fn", "tn"];
    return { ...level, illOutcome, healthyOutcome, isChosen: isChosen(level.score) };
  });
  return { kind: "levels", description: fill(labels.levels, values), levels, threshold: state.threshold, ...more };
}

function strengthOf(ratio) {
  if (ratio > STRONG) return "strong";
  return ratio < WEAK ? "weak" : "some";
}

function ofResult(setting, isPositive) {
  const values = tested(setting);
  const pick = (place) => ({ threshold: Math.min(Math.max(Math.round(place) + 1, 2), LEVELS.length) });
  const isChosen = (score) => score >= values.threshold === isPositive;
  return {
    pictures: [columns(setting, values, isChosen, { pick, hasGrip: true })],
    values,
    says: strengthOf(isPositive ? values.plus : 1 / values.minus),
  };
}

const positiveResult = (setting) => ofResult(setting, true);

function negativeResult(setting) {
  const scene = ofResult(setting, false);
  return { ...scene, says: setting.revealed && scene.says, answer: 0 };
}

const chanceAfter = (before, ratio) => (before * ratio) / (before * ratio + 1 - before);

function beforeAndAfter(setting) {
  const { labels, lesson, state, revealed } = setting;
  const { plus, minus, ...counts } = tested(setting);
  const { before } = state;
  const ill = Math.round(100 * before);
  const grown = ill * plus;
  const [positive, negative] = [chanceAfter(before, plus), chanceAfter(before, minus)];
  const values = { ...counts, plus, minus, before, ill, healthy: 100 - ill, grown, positive, negative };
  const curve = (ratio) => times(101, (step) => [step / 100, chanceAfter(step / 100, ratio)]);
  const marks = [
    mark("line", curve(plus), "violet", { name: labels.after_positive }),
    mark("dashed", curve(minus), "green", { name: labels.after_negative, size: 1 }),
    mark("crosshair", [[before, positive]], "violet"),
    mark("point", [[before, positive]], "violet"),
    mark("point", [[before, negative]], "green"),
  ];
  const stops = lesson.controls.before.values;
  const plane = { kind: "plane", description: labels.chances, axes: [labels.before, labels.after] };
  const answered = {
    marks,
    labels: [label([before, positive], fill("{positive:%}", values))],
    pick: ([x]) => ({
      before:
        stops[
          closest(
            stops.map((stop) => [stop, 0]),
            [x, 0],
          )
        ],
    }),
  };
  const waiting = { marks: [mark("point", [[before, before]], "violet")], labels: [label([before, 0.5], "?")] };
  return {
    pictures: [{ ...plane, diagonal: labels.no_change, diagonalEnd: 0.62, ...(revealed ? answered : waiting) }],
    values,
    answer: Number(positive >= 0.4) + Number(positive > 0.7),
  };
}

function oneScore(setting) {
  const { ill, healthy, score } = LEVELS[setting.state.result - 1];
  const values = { ...tested(setting), ill, healthy, score, ratio: ill / healthy };
  const pick = (place) => ({ result: Math.floor(place) + 1 });
  const gap = values.ratio - values.plus;
  return {
    pictures: [columns(setting, values, (each) => each === score, { pick })],
    values,
    answer: 1 + Math.sign(gap),
  };
}

export const LIKELIHOOD_SCENES = { positiveResult, negativeResult, beforeAndAfter, oneScore };
