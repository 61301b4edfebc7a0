// Which columns the page proposes as the label and the score. The user sees both, and can change them.
import { classesOf, knownPositive } from "./classes.js";

const NAMES_A_LABEL =
  /\b(label|class|outcome|truth|true|actual|target|y|status|disease\w*|diagnos\w*|event|reference|gold|fraud)\b/;
const NAMES_A_SCORE = /\b(score|prob\w*|risk|pred\w*|marker|result|level|value|test)\b/;
const DESCRIBES_A_PERSON = /\b(sex|gender|male|female|smok\w*|age|height|weight|bmi|year)\b/;
const MANY_VALUES = 20;

/** Whether a column only names or numbers its rows. */
export function isIdentifier({ known }, { heading, cells, isNumeric }) {
  const distinct = new Set(cells).size;
  const isWhole = cells.every((cell) => /^\d*$/.test(cell));
  const isNamed = known.part.id.test(heading) || known.whole.person_alone.test(heading);
  if (isNamed && (isWhole || !isNumeric)) return distinct >= MANY_VALUES || 2 * distinct > cells.length;
  const steps = cells.filter((cell, place) => place && cell - cells[place - 1] === 1).length;
  return isWhole && distinct >= MANY_VALUES && steps > 0.75 * (cells.length - 1);
}

/** The place of the column with the highest merit. Of equal ones it is the first. */
function best(table, merit) {
  const merits = table.columns.map(merit);
  return merits.indexOf(Math.max(...merits));
}

export function proposedLabel(table) {
  return best(table, (column) => {
    const distinct = new Set(column.cells).size;
    if (distinct > MANY_VALUES || distinct === column.cells.length) return -distinct;
    const classes = classesOf(table, column);
    let merit = classes.length === 2 ? 3 : 1 / (1 + Math.abs(classes.length - 2));
    if (NAMES_A_LABEL.test(column.heading)) merit += 4;
    if (knownPositive(classes.slice(0, 2))) merit += 1;
    if (DESCRIBES_A_PERSON.test(column.heading) || /pred/.test(column.heading)) merit -= 4;
    return merit;
  });
}

export function proposedScore(table, label) {
  return best(table, (column, place) => {
    if (place === label) return -Infinity;
    let merit = column.isNumeric ? 8 : 0;
    if (isIdentifier(table, column) || column.cells.every((cell, row) => cell === String(row + 1))) merit -= 9;
    if (new Set(column.cells).size > 2) merit += 3;
    if (NAMES_A_SCORE.test(column.heading)) merit += 2;
    if (column.cells.some((cell) => /\d[.,]\d/.test(cell))) merit += 1;
    if (DESCRIBES_A_PERSON.test(column.heading)) merit -= 2;
    return merit;
  });
}
