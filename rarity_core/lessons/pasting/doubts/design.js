// Rows that may not count as one case each, as in weights.py and follow_up.py of data/doubts/.
import { isIdentifier } from "../reading/guesses.js";
import { counted, least, most, placesBy, quoted, total, words } from "../reading/known.js";
import { roughNumbers } from "../reading/numbers.js";

const LEAST_UNLABELLED = 0.2; // of the rows
const CLEAR_FIT = 8; // a log-likelihood ratio that labels missing at random reach in one table of a hundred
const FEW_VALUES = 10;
const FEWEST_TIMES = 6;

const given = (values) => values.filter((value) => !Number.isNaN(value));

/** How many of all the combinations of the columns' values the rows list. It is null if they list one twice. */
function shareOfCombinations(columns) {
  const rows = columns[0].cells.map((_, place) => columns.map(({ cells }) => cells[place]).join("\t"));
  if (new Set(rows).size < rows.length) return null;
  const distinct = columns.map(({ cells }) => new Set(cells).size);
  return distinct.includes(rows.length) ? 0 : rows.length / distinct.reduce((a, b) => a * b);
}

/** A table of counts names no case, and lists each combination once. */
export function counts({ table, label, score, others }) {
  const { whole, part } = table.known;
  const isBeside = (column) =>
    others.includes(column) &&
    column.cells.length <= 200 &&
    (part.share.test(column.written) || column.cells.every((cell, place) => cell === String(place + 1)));
  const columns = table.columns.filter((column) => column.cells.some(Boolean) && !isBeside(column));
  if (columns.length < 3 || columns.length > 8) return null;
  if (columns.some((column) => column.written && isIdentifier(table, column))) return null;
  const found = columns.find((column) => {
    const values = given(roughNumbers(table, column));
    const mayCount = column.isNumeric && values.every(Number.isInteger) && least(values) >= 0 && most(values) > 1;
    if (column === label || !mayCount) return false;
    const isNamed = whole.count.test(column.heading) && !(column.heading === "n" && most(values) <= 3);
    const share = shareOfCombinations(columns.filter((other) => other !== column));
    if (share === null) return false;
    if (column === score) return isNamed && share >= 0.75;
    return isNamed ? columns.length <= 4 || share >= 0.5 : share >= 0.75;
  });
  return (
    found && `This looks like a table of counts, with the counts in ${quoted(found.name)}. Give each case one row.`
  );
}

/** A plain "weight" is a patient's or a parcel's, unless it follows the class. */
export function weights({ table, others, labels }) {
  const { whole } = table.known;
  const found = others.find((column) => {
    const isNamed = whole.weight.test(column.heading);
    if (!column.isNumeric || !(isNamed || whole.plain_weight.test(column.heading))) return false;
    const values = roughNumbers(table, column);
    if (values.every((value) => value === 1)) return false;
    const [positives, negatives] = [true, false].map((side) => new Set(values.filter((_, at) => labels[at] === side)));
    return isNamed || (positives.size === 1 && negatives.size === 1 && [...negatives][0] > [...positives][0]);
  });
  return found && `${quoted(found.name)} looks like sampling weights, and this page counts each row once.`;
}

function logLikelihood({ labelled, rows }) {
  const term = (count) => (count ? count * Math.log(count / rows) : 0);
  return term(labelled) + term(rows - labelled);
}

/** How much better a column's values explain which rows have a label than chance does. */
function fitOfLabelling(table, column, labels) {
  const keys = column.isNumeric ? roughNumbers(table, column) : column.cells;
  const size = (places) => ({ rows: places.length, labelled: places.filter((at) => labels[at] !== null).length });
  const places = placesBy(keys);
  const all = size([...labels.keys()]);
  if (places.size <= FEW_VALUES + 1)
    return total([...places.values()].map(size).map(logLikelihood)) - logLikelihood(all);
  if (!column.isNumeric) return 0;
  const unscored = size(places.get(NaN) ?? []);
  const below = { rows: 0, labelled: 0 };
  let best = -Infinity;
  for (const value of given([...places.keys()]).sort((a, b) => a - b)) {
    const here = size(places.get(value));
    below.rows += here.rows;
    below.labelled += here.labelled;
    const above = {
      rows: all.rows - unscored.rows - below.rows,
      labelled: all.labelled - unscored.labelled - below.labelled,
    };
    best = Math.max(best, logLikelihood(below) + logLikelihood(above));
  }
  return best + logLikelihood(unscored) - logLikelihood(all);
}

/** Only the rows that a score flagged were reviewed, and perhaps a random few of the others. */
export function partlyLabelled({ table, label, score, others, labels }) {
  const unlabelled = labels.filter((each) => each === null).length;
  if (unlabelled < LEAST_UNLABELLED * labels.length - 1e-9) return null;
  const mayFlag = [score, ...others.filter(({ heading }) => table.known.part.may_flag.test(heading))];
  const found = mayFlag.find((column) => fitOfLabelling(table, column, labels) >= CLEAR_FIT);
  return (
    found &&
    `${quoted(label.name)} is empty in ${counted(unlabelled, "row")}, and which rows those are depends on ` +
      `${quoted(found.name)}. Leaving them out would bias every figure.`
  );
}

function isNamedAsTime({ table, label, classes }, { heading }) {
  const { whole, part } = table.known;
  const rest = words(heading.replace(new RegExp(part.time_filler, "g"), " "));
  const isEvent = [label.heading, ...classes.map(({ name }) => words(name))].some((text) => part.event.test(text));
  const mayBeEvent = whole.may_be_event.test(label.heading) && !heading.includes("duration");
  if (!rest) return Boolean(heading) && (isEvent || mayBeEvent);
  if (rest === heading && whole.ending.test(rest)) return false;
  return whole.follow_up.test(rest) || (isEvent && [label.heading, `to ${label.heading}`].includes(rest));
}

export function followUp(used) {
  const { table, label, others, labels } = used;
  const { whole, part } = table.known;
  const dates = others.filter(({ cells }) => 2 * cells.filter((cell) => whole.date.test(cell)).length > cells.length);
  const hasStart = (end) => dates.some((column) => column !== end && part.start_date.test(column.heading));
  const leavesEarly = (column) => {
    const times = roughNumbers(table, column).map(Math.abs);
    const [ofEvents, ofOthers] = [true, false].map((side) => given(times.filter((_, at) => labels[at] === side)));
    return new Set([...ofEvents, ...ofOthers]).size >= FEWEST_TIMES && least(ofOthers) < most(ofEvents);
  };
  const found =
    others.find((column) => column.isNumeric && isNamedAsTime(used, column) && leavesEarly(column)) ??
    dates.find((column) => part.end_date.test(column.heading) && hasStart(column));
  return (
    found &&
    `${quoted(found.name)} looks like follow-up time for ${quoted(label.name)}. ` +
      "Here a row that was followed only briefly would count as free of the event."
  );
}
