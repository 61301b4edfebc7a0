// Rows that are not cases: totals, and headings that come again. Python leaves them out, in data/reading/extra_rows.py.
import { quoted, Refusal } from "../reading/known.js";

const ROWS_AT_THE_BOTTOM = 30;

export function checkExtraRows(table) {
  const { known, columns, rowNumbers } = table;
  rowNumbers.forEach((number, place) => {
    if (table.hasHeadings && columns.every(({ cells, written }) => cells[place] === written)) {
      throw new Refusal(`Row ${number} repeats the headings. Remove that row, or paste the table only once.`);
    }
    if (place < rowNumbers.length - ROWS_AT_THE_BOTTOM || place === 0) return;
    const column = columns.find(({ cells }) => cells[place]);
    const title = column.cells[place];
    if (column.cells.indexOf(title) < place) return;
    const isSetOff = number > rowNumbers[place - 1] + 1;
    const isStatistic = known.whole.statistic.test(title) && (isSetOff || column.isNumeric);
    const hasSummary = column.isNumeric && title.split(" ").some((word) => known.whole.summary.test(word));
    if (known.whole.summary.test(title) || isStatistic || hasSummary) {
      throw new Refusal(`Row ${number} starts with ${quoted(title)}, so it is a summary and not a case. Leave it out.`);
    }
  });
}
