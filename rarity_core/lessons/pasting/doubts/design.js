// Rows that may not count as one case each, as in weights.py and follow_up.py of data/doubts/.
import { isIdentifier } from "../reading/guesses.js";
import { least, most, quoted, words } from "../reading/known.js";
import { roughNumbers } from "../reading/numbers.js";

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
