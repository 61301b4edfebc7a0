// Pasted text as a table. Spreadsheets put tabs between cells, and quotes around a cell that holds a line break.
import { counted, quoted, Refusal, words } from "./known.js";

const MOST_COLUMNS = 200;

function separatorOf(text) {
  const start = text.slice(0, 20000).replace(/"[^"\t]*"/g, "");
  if (start.includes("\t")) return "\t";
  return start.trimStart().split("\n")[0].includes(";") ? ";" : ",";
}

/** The place of the quote that closes a cell, or -1 if the opening one is just a character of that cell. */
function closingQuote(text, opening, separator) {
  let at = text.indexOf('"', opening + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at >= 0 && [separator, "\n"].includes(text[at + 1]) ? at : -1;
}

/** Each row that holds anything, with its `number` among all that were pasted. `text` ends with a line break. */
function rowsIn(text, separator) {
  const rows = [];
  let cells = [];
  let number = 1;
  for (let at = 0; at < text.length; at++) {
    const closing = text[at] === '"' ? closingQuote(text, at, separator) : -1;
    if (closing >= 0) {
      cells.push(text.slice(at + 1, closing).replaceAll('""', '"'));
      at = closing + 1;
    } else {
      const start = at;
      while (text[at] !== separator && text[at] !== "\n") at++;
      cells.push(text.slice(start, at));
    }
    if (text[at] !== "\n") continue;
    if (cells.some((cell) => cell.trim())) rows.push({ number, cells });
    cells = [];
    number++;
  }
  return rows;
}

/** A stray quote, such as a ditto mark, runs on to the next one and hides the rows between them. */
function checkQuotes(rows, separator) {
  const width = rows[0].cells.length;
  const hidesRows = (cell) => cell.includes("\n") && cell.split(separator).length >= Math.max(width, 2);
  const row = rows.find(({ cells }) => cells.some(hidesRows));
  if (row) throw new Refusal(`A quotation mark in row ${row.number} seems to run on over other rows. Remove it.`);
}

/** Only with tabs is a short row certain: its last cells are empty. */
function checkWidths(rows, separator) {
  const width = rows[0].cells.length;
  const isUneven = ({ cells }) =>
    separator === "\t" ? cells.slice(width).some((cell) => cell.trim()) : cells.length !== width;
  const row = rows.find(isUneven);
  if (row) {
    const sizes = `Row ${row.number} has ${counted(row.cells.length, "cell")}, and the first row has ${width}.`;
    throw new Refusal(`${sizes} Copy one block of cells from a spreadsheet, without a title above it.`);
  }
  if (width < 2) {
    throw new Refusal("This is one column. Copy at least two together: the true class, and the score.", false);
  }
  if (width > MOST_COLUMNS) throw new Refusal(`This page takes ${MOST_COLUMNS} columns, and here are ${width}.`);
}

/** Headings are words above numbers. A row that shares a value with the rows under it is more likely one of them. */
function startsWithHeadings([first, ...others], known) {
  const below = others.slice(0, 1000).filter((row) => row.cells.join() !== first.cells.join());
  let evidence = 0;
  first.cells.forEach((cell, place) => {
    const column = below.map((row) => row.cells[place]);
    if (known.isGapAmongNumbers(cell)) return;
    if (column.some((other) => other.toLowerCase() === cell.toLowerCase())) evidence -= 1;
    else if (known.areNumbers(column) && !known.isNumber(cell)) evidence += 1;
  });
  const isAllNewWords = first.cells.every(
    (cell, place) => !known.isNumber(cell) && below.every((row) => row.cells[place] !== cell),
  );
  return evidence > 0 || (isAllNewWords && !first.cells.some((cell) => known.isGapAmongNumbers(cell)));
}

/** Without headings, nothing says whether 1,25 is two cells or one. */
function checkCommas(rows) {
  const mayBeOne = (place) => rows.every(({ cells }) => /^-?\d+,\d+$/.test(`${cells[place]},${cells[place + 1]}`));
  const place = rows[0].cells.findIndex((_, each) => mayBeOne(each));
  if (place < 0) return;
  const example = quoted(rows[0].cells.slice(place, place + 2).join());
  throw new Refusal(`${example} may be two cells, or one number with a decimal comma. Add a row of headings.`);
}

function namesOf(headings) {
  const names = headings.map((heading, place) => heading.replace(/\s*\n\s*/g, " ") || `Column ${place + 1}`);
  const isRepeated = (name) => names.indexOf(name) !== names.lastIndexOf(name);
  return names.map((name, place) => (isRepeated(name) ? `${name} (column ${place + 1})` : name));
}

export function checkLength(text, known) {
  const lines = text.length > known.mostCharacters ? 0 : text.trimEnd().split("\n").length;
  if (lines && lines <= 2 * known.mostRows) return;
  const limits = `${counted(known.mostRows, "row")} and ${counted(known.mostCharacters, "character")}`;
  throw new Refusal(`These are too many rows or columns for this page, which takes ${limits}.`);
}

/** `hasHeadings` is guessed unless it is given. `text` holds something. */
export function readTable(text, hasHeadings, known) {
  checkLength(text, known);
  const plain = `${text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n")}\n`;
  const separator = separatorOf(plain);
  const found = rowsIn(plain, separator);
  if (found.length < 2) throw new Refusal("Paste several rows: one for each case.", false);
  checkQuotes(found, separator);
  checkWidths(found, separator);
  const all = found.map(({ number, cells }) => ({
    number,
    cells: found[0].cells.map((_, place) => (cells[place] ?? "").trim()),
  }));
  hasHeadings ??= startsWithHeadings(all, known);
  const rows = hasHeadings ? all.slice(1) : all;
  if (rows.length > known.mostRows) {
    throw new Refusal(
      `${counted(rows.length, "row")} are too many: this page takes ${counted(known.mostRows, "row")}.`,
    );
  }
  if (!hasHeadings && separator === ",") checkCommas(rows);
  const headings = all[0].cells.map((cell) => (hasHeadings ? cell : ""));
  const columns = namesOf(headings).map((name, place) => {
    const cells = rows.map((row) => row.cells[place]);
    return {
      name,
      written: headings[place],
      heading: words(headings[place]),
      cells,
      isNumeric: known.areNumbers(cells),
    };
  });
  return { known, separator, hasHeadings, columns, rowNumbers: rows.map((row) => row.number) };
}
