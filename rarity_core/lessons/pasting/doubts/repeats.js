// Rows that may not be independent cases, as in repeats.py, runs.py and readers.py of data/doubts/.
import { classesOf } from "../reading/classes.js";
import { counted, least, most, quoted, words } from "../reading/known.js";

const MANY = 20; // different values
const FEWEST_PEOPLE = 5;
const SHARE_OF_REPEATS = 0.05; // fewer repeated rows than this are slips, which hardly change a figure
const MOST_PARTS = 50;

function hasRepeats(ids) {
  return ids.length - new Set(ids).size >= Math.max(2, SHARE_OF_REPEATS * ids.length);
}

function hasValuesOfAnId({ known }, { heading, cells, isNumeric }) {
  const filled = cells.slice(0, 1000).filter((cell) => !known.isGap(cell));
  const mayBeNamed = known.whole.may_name_a_case.test(heading);
  if (isNumeric) return mayBeNamed && filled.every((cell) => Number.isInteger(Number(cell)) && cell >= 1000);
  const prefixes = new Set(filled.map((cell) => cell.match(known.whole.code)?.[1]));
  return mayBeNamed || (prefixes.size === 1 && !prefixes.has(undefined));
}

export function repeatedIds({ table, others, labels }) {
  const { known } = table;
  const { whole, part } = known;
  const hasRuns = others.some(({ heading }) => whole.repeat.test(heading));
  for (const column of others) {
    const { heading } = column;
    const isClear = whole.names_a_person.test(heading) || (hasRuns && whole.row_of_a_repeat.test(heading));
    const isPerson = whole.person_alone.test(heading);
    const mayBeId = !part.not_a_case.test(heading) && (part.id.test(heading) || hasValuesOfAnId(table, column));
    if (!(isClear || isPerson || mayBeId || whole.unit_alone.test(heading))) continue;
    const idsWhere = (isWanted) =>
      column.cells.filter((cell, place) => isWanted(labels[place]) && !known.isGap(cell)).map((id) => id.toLowerCase());
    const ids = idsWhere((label) => label !== null);
    const distinct = new Set(ids).size;
    if (distinct < 2 || !(hasRepeats(ids) || hasRepeats(idsWhere((label) => label)))) continue;
    const isMany = distinct >= MANY || (distinct >= FEWEST_PEOPLE && (isPerson || distinct ** 2 >= ids.length));
    if (!(isClear || isMany)) continue;
    return (
      `${quoted(column.name)} repeats: ${counted(ids.length, "row")} have only ${counted(distinct, "different value")}. ` +
      "Rows of one person are not independent cases, so the intervals here would be too narrow."
    );
  }
  return null;
}

export function readers({ table, others }) {
  const { whole, part } = table.known;
  const reader = others.find((column) => whole.reader.test(column.heading) && classesOf(table, column).length > 1);
  const isReadBySeveral = (column) => {
    const cases = classesOf(table, column);
    const shared = cases.filter(({ places }) =>
      places.some((place) => reader.cells[place] !== reader.cells[places[0]]),
    );
    return 2 * shared.length > cases.length;
  };
  const cases =
    reader && others.find((each) => each !== reader && part.case.test(each.heading) && isReadBySeveral(each));
  return cases && `The cases of ${quoted(cases.name)} were rated by several readers, named in ${quoted(reader.name)}.`;
}

function haveEqualClasses(parts, labels) {
  return [true, false].every((side) => {
    const sizes = parts.map(({ places }) => places.filter((place) => labels[place] === side).length);
    return least(sizes) > 0 && least(sizes) >= 0.95 * most(sizes);
  });
}

/** Whether each part has the same labels in the same order, and that order has no pattern. */
function repeatTheLabels(parts, labels) {
  const [first, ...rest] = parts.map(({ places }) => [...places.keys()].filter((at) => labels[places[at]]));
  const steps = new Set(first.slice(1).map((at, before) => at - first[before]));
  return steps.size > 3 && rest.every((other) => other.join() === first.join());
}

/** Several models, seeds or repeats, one under the other. */
export function stacked({ table, others, labels }) {
  const { whole } = table.known;
  const column = others.find((each) => {
    if (new Set(each.cells).size > MOST_PARTS) return false;
    const parts = classesOf(table, each);
    if (parts.length < 2) return false;
    const isRepeat = whole.repeat.test(each.heading);
    if (isRepeat && each.heading.includes("seed")) return true;
    const mayRepeat = isRepeat || whole.model.test(each.heading) || repeatTheLabels(parts, labels);
    return mayRepeat && haveEqualClasses(parts, labels);
  });
  return (
    column && `The same cases seem to be listed once for each value of ${quoted(column.name)}. Paste only one of them.`
  );
}

export function trainingRows({ table, others }) {
  const { whole, part } = table.known;
  const column = others.find((each) => {
    if (new Set(each.cells).size > MOST_PARTS) return false;
    const names = classesOf(table, each).map(({ name }) => words(name));
    if (names.length < 2 || names.length > 4) return false;
    if (whole.split_flag.test(each.heading)) return true;
    const rest = names.filter((name) => !part.training.test(name));
    return (
      rest.length < names.length && (part.split.test(each.heading) || rest.some((name) => part.testing.test(name)))
    );
  });
  return (
    column &&
    `${quoted(column.name)} marks training rows, on which a model looks better than it is. Paste only the test rows.`
  );
}
