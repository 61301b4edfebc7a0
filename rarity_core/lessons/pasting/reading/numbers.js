// A column of scores as numbers. It takes the part of data/reading/numerals.py that needs no question.
import { counted, headingAdvice, least, most, quoted, Refusal } from "./known.js";

const OTHER_MARK = { ".": ",", ",": "." };
const LARGEST = 1e290; // differences of larger scores overflow

function refusal(table, column, place, what) {
  const where = `${quoted(column.cells[place])} in row ${table.rowNumbers[place]}`;
  return new Refusal(`${quoted(column.name)} holds ${where}${what}`);
}

function checkWords(table, column) {
  const { known } = table;
  const mayBeResult = column.cells.findIndex((cell) => known.lists.may_be_a_result.has(cell.toLowerCase()));
  if (mayBeResult >= 0) {
    const advice = "Write a number there, or empty the cell.";
    throw refusal(table, column, mayBeResult, `, which may be the lowest value or a missing one. ${advice}`);
  }
  const word = column.cells.findIndex((cell) => !known.isGapAmongNumbers(cell) && !known.isNumber(cell));
  if (word < 0) return;
  let advice = "Write a number alone in each cell. Empty a cell only if it has no result.";
  if (!column.isNumeric) advice = "Choose a score that is written in plain numbers.";
  else if (word === 0) advice += ` ${headingAdvice(table)}`;
  throw refusal(table, column, word, `, which is not a number. ${advice}`);
}

/** The mark that the cells prove. 1,234 proves none, and beside 0.5 it may still be a slip. */
function decimalMark(table, column) {
  const { point_number, comma_number } = table.known.whole;
  const { cells } = column;
  const point = cells.findIndex((cell) => point_number.test(cell) && !comma_number.test(cell));
  const comma = cells.findIndex((cell) => comma_number.test(cell) && !point_number.test(cell));
  if (point >= 0 && comma >= 0) {
    const what = ` and ${quoted(cells[point])}, so it mixes decimal commas and points. Write all numbers in one way.`;
    throw refusal(table, column, comma, what);
  }
  const mark = comma >= 0 ? "," : ".";
  const readsBothWays = (cell) => /[.,]/.test(cell) && point_number.test(cell) && comma_number.test(cell);
  // Between commas a point marks decimals, unless numbers such as 310 stand beside 2.450.
  const isPlainCsv = table.separator === "," && !cells.some((cell) => /,|^[^\d.]*\d{2,3}[^\d.]*$/.test(cell));
  const isProven = point >= 0 || comma >= 0 || isPlainCsv;
  const hasThousands = cells.some((cell) => cell.includes(OTHER_MARK[mark]) && /\d[.,]\d+[.,]/.test(cell));
  const unclear = cells.findIndex(
    (cell) => readsBothWays(cell) && (!isProven || (cell.includes(OTHER_MARK[mark]) && !hasThousands)),
  );
  if (unclear < 0) return mark;
  const advice = "Format the column without marks between thousands, or with four decimals, and copy it again.";
  throw refusal(table, column, unclear, `, whose mark may set off decimals or thousands. ${advice}`);
}

function valueOf(cell, mark) {
  const digits = cell.replaceAll(OTHER_MARK[mark], "").replace(",", ".").replaceAll("−", "-");
  const bare = digits.replace(/[^-+.\de]/gi, "");
  return Number(cell.includes("%") ? `${bare}e-2` : bare); // dividing by 100 would round a second time
}

function percentNotes(table, column, values) {
  if (!column.cells.some((cell) => cell.includes("%"))) return [];
  const bare = column.cells.findIndex((cell, place) => values[place] && !cell.includes("%"));
  if (bare >= 0) throw refusal(table, column, bare, ", beside numbers with a percent sign. Write them all in one way.");
  return [{ code: "percent", text: "Percentages are read as fractions: 50% is 0.5." }];
}

/** Gives cells such as "<0.01" a value beyond all measurements, if none can lie further out. */
function rankLimits(table, column, values) {
  const { cells } = column;
  const measured = values.filter((value, place) => !Number.isNaN(value) && !/^[<>≤≥]/.test(cells[place]));
  const ends = [least(measured), most(measured)];
  const overlap = cells.findIndex((cell, place) => {
    if (/^([≤≥]|[<>]=)/.test(cell) && ends.includes(values[place])) return true;
    if (/^[<≤]/.test(cell)) return values[place] > ends[0] || !measured.length;
    return /^[>≥]/.test(cell) && (values[place] < ends[1] || !measured.length);
  });
  if (overlap >= 0) throw refusal(table, column, overlap, ", a limit whose place among the other values is not clear.");
  const all = values.filter((value) => !Number.isNaN(value));
  const [low, high] = [least(all), most(all)];
  const sides = [
    [/^[<≤]/, "below", low > 0 ? low / 2 : 2 * low || -1],
    [/^[>≥]/, "above", high < 0 ? high / 2 : 2 * high || 1],
  ];
  return sides.flatMap(([sign, side, standIn]) => {
    const places = [...cells.keys()].filter((place) => sign.test(cells[place]));
    if (!places.length) return [];
    for (const place of places) values[place] = standIn;
    const such = `Values such as ${quoted(cells[places[0]])} (${counted(places.length, "row")})`;
    return [{ code: "limits_ranked", text: `${such} rank ${side} all measurements, as ${standIn}.` }];
  });
}

/** The `values`, with NaN for a gap, and `notes` on how they were read. */
export function readScores(table, column) {
  const { known } = table;
  checkWords(table, column);
  const mark = decimalMark(table, column);
  const values = column.cells.map((cell) => (known.isGapAmongNumbers(cell) ? NaN : valueOf(cell, mark) + 0));
  const endless = column.cells.findIndex((cell, place) => /inf|∞/i.test(cell) || Math.abs(values[place]) > LARGEST);
  if (endless >= 0) throw refusal(table, column, endless, ", which is too large for this page.");
  return { values, notes: [...percentNotes(table, column, values), ...rankLimits(table, column, values)] };
}

/** Good enough to tell what a column is for, and never used in a figure. NaN where a cell is no number. */
export function roughNumbers(table, column) {
  const { point_number, comma_number } = table.known.whole;
  return column.cells.map((cell) => {
    if (point_number.test(cell)) return valueOf(cell, ".");
    return comma_number.test(cell) ? valueOf(cell, ",") : NaN;
  });
}
