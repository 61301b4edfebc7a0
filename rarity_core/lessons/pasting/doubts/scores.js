// Scores that may not mean what they say, as in missing_codes.py and confidence.py of data/doubts/.
import { classesOf, knownPositive } from "../reading/classes.js";
import { counted, least, most, placesBy, quantile, quoted } from "../reading/known.js";

const FEWEST_BESIDE_A_DIGIT = 10; // other rows; among fewer, a 9 or a -1 easily stands apart
const NEIGHBOURS = 10;
const TIMES_AS_OFTEN = 5;

const spread = (sorted) => quantile(sorted, 0.75) - quantile(sorted, 0.25);

function farCodes(sorted, rowsOf, codes) {
  if (!codes.has(sorted[0]) && !codes.has(sorted.at(-1))) return [];
  const others = sorted.filter((value) => !codes.has(value));
  const distinct = new Set(others).size;
  if (distinct < 2) return [];
  const [low, high] = [others[0], others.at(-1)];
  const step = others.every(Number.isInteger) ? 1 : 0;
  return [...codes].filter((code) => {
    const rows = rowsOf(code);
    if (!rows || (Math.abs(code) < 10 && others.length < FEWEST_BESIDE_A_DIGIT)) return false;
    let far = high - low;
    if (rows > 1 && code !== 9 && spread(others) > 0) far = Math.min(far, 3 * spread(others));
    const gap = Math.max(code - high, low - code);
    const isOnlyNegative = code < 0 && low >= 0 && distinct >= 10 && (code < -9 || low > 0 || rows >= 5);
    return (gap >= far && gap > step) || isOnlyNegative;
  });
}

/** Zero, where the measurements lie far above it, as those of sodium do. */
function hasFarZero(sorted) {
  const others = sorted.filter((value) => value > 0);
  if (sorted[0] !== 0 || new Set(others).size < FEWEST_BESIDE_A_DIGIT || 2 * others.length < sorted.length)
    return false;
  return others[0] > 1 && spread(others) > 0 && others[0] >= 3 * spread(others);
}

/** A code among the measurements that is far commoner than its neighbours. */
function isSpike(distinct, rowsOf, code) {
  const place = distinct.indexOf(code);
  if (place < 1 || place === distinct.length - 1) return false;
  const around = distinct.slice(Math.max(0, place - NEIGHBOURS), place + 1 + NEIGHBOURS);
  return rowsOf(code) >= TIMES_AS_OFTEN * most(around.filter((value) => value !== code).map(rowsOf));
}

export function missingCode({ table, score, values }) {
  const { codes, plainest_codes } = table.known.lists;
  const sorted = values.filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  const places = placesBy(sorted);
  const rowsOf = (value) => places.get(value)?.length ?? 0;
  const found = [
    ...farCodes(sorted, rowsOf, codes),
    ...[...plainest_codes].filter((code) => isSpike([...places.keys()], rowsOf, code)),
    ...(hasFarZero(sorted) ? [0] : []),
  ];
  if (!found.length) return null;
  const others = sorted.filter((value) => !found.includes(value));
  return (
    `${quoted(score.name)} holds ${found[0]} in ${counted(rowsOf(found[0]), "row")}, and its other values run from ` +
    `${others[0]} to ${others.at(-1)}. If ${found[0]} stands for a missing value, empty those cells.`
  );
}

/** The confidence in whichever class was predicted is never under a half, and is high for sure negatives too. */
export function confidence({ table, label, score, values, others, classes, labels }) {
  const { part } = table.known;
  const given = values.filter((value) => !Number.isNaN(value));
  const whole = most(given) <= 1 ? 1 : 100;
  if (!part.confidence.test(score.heading) || most(given) > whole || least(given) < 0.495 * whole) return null;
  const positive = classesOf(table, label).find(({ places }) => labels[places[0]]);
  const predicted = others.find((column) => {
    const sides = classesOf(table, column);
    const areClasses = sides.every(({ key }) => classes.some((each) => each.key === key || each.name === key));
    if (!sides.length || !(areClasses || knownPositive(sides))) return false;
    const yes = (areClasses ? sides.find(({ key }) => key === positive.key) : knownPositive(sides))?.places ?? [];
    const no = sides.filter(({ places }) => places !== yes).flatMap(({ places }) => places);
    const scoresAt = (places) => places.map((place) => values[place]).filter((value) => !Number.isNaN(value));
    if (!no.length || (yes.length && most(scoresAt(no)) < least(scoresAt(yes)))) return false;
    const share = (places, side) =>
      places.filter((place) => labels[place] === side).length / labels.filter((each) => each === side).length;
    return part.predicted.test(column.heading) || share(yes, true) + share(no, false) >= 1.5;
  });
  return (
    predicted &&
    `${quoted(score.name)} looks like the confidence in the predicted class, ${quoted(predicted.name)}. ` +
      "Paste the probability of the positive class instead."
  );
}
