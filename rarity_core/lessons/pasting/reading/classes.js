// The classes in a column, as in data/labels.py. This page takes exactly two.
import { counted, headingAdvice, placesBy, quoted, Refusal } from "./known.js";

const MOST_LISTED = 5;

/** What the spellings of one class share. Case, width, spaces, a full stop and a number's form do not count. */
function identity(cell) {
  const text = cell.replace(/[！-～]/g, (wide) => wide.normalize("NFKC")).replace(/\s+/g, " ");
  if (/^[+-]?\d{1,9}(\.0*|,00?)?$/.test(text)) return String(parseInt(text, 10));
  const folded = text.toLowerCase().replaceAll("ß", "ss").replaceAll("ı", "i").replaceAll("\u0307", "");
  return folded.replace(/(\p{L})\.$/u, "$1");
}

/** Beside other letters or grades, "Y" and "1" are two more of those. */
function isYesOrNo(keys, { yes, no }) {
  const others = keys.filter((key) => !yes.has(key) && !no.has(key));
  const hasBoth = keys.some((key) => yes.has(key)) && keys.some((key) => no.has(key));
  return hasBoth && !others.some((key) => /^[a-z2-7]$/.test(key));
}

/** The commonest first. Each has a `key`, the `places` of its rows, its `spellings`, and the commonest as its `name`. */
export function classesOf({ known }, column) {
  if (column.classes) return column.classes;
  const { yes, no } = known.lists;
  const keys = column.cells.map((cell) => (known.isGap(cell) ? null : identity(cell)));
  const merges = isYesOrNo([...new Set(keys)].filter(Boolean), known.lists);
  const meaningOf = (key) => (merges && yes.has(key) ? "yes" : merges && no.has(key) ? "no" : key);
  const places = placesBy(keys.map(meaningOf));
  places.delete(null);
  const classes = [...places].map(([key, rows]) => {
    const uses = [...placesBy(rows.map((row) => column.cells[row]))];
    const spellings = uses.sort((a, b) => b[1].length - a[1].length || (a[0] < b[0] ? -1 : 1)).map(([text]) => text);
    return { key, name: spellings[0], spellings, places: rows };
  });
  column.classes = classes.sort((a, b) => b.places.length - a.places.length || (a.key < b.key ? -1 : 1));
  return column.classes;
}

/** The positive class of a pair that needs no choice, such as yes and no. */
export function knownPositive(classes) {
  const pair = classes.map(({ key }) => key).sort();
  const positive = { "no,yes": "yes", "-1,1": "1", "+,-": "+" }[pair.join()];
  return classes.find(({ key }) => key === positive);
}

/** The rarer class, unless the words say otherwise. */
export function proposedPositive({ known }, classes) {
  const [common, rare] = classes;
  return knownPositive(classes) ?? (known.lists.well.has(rare.key) ? common : rare);
}

export function twoClasses(table, column) {
  const classes = classesOf(table, column);
  const name = quoted(column.name);
  const found = classes.map((each) => `${quoted(each.name)} in ${counted(each.places.length, "row")}`);
  if (classes.length < 2) {
    const what = classes.length ? `only one class, ${found[0]}` : "no values";
    throw new Refusal(`${name} holds ${what}. Both positive and negative rows are needed, each with its class.`, false);
  }
  const strays = classes.filter(({ places }) => places.length === 1);
  if (classes.length > MOST_LISTED || (column.isNumeric && strays.length > 2)) {
    throw new Refusal(
      `${name} holds ${classes.length.toLocaleString("en-US")} different values, and the label needs two, such as ` +
        "yes and no. Give each case one row: a table of counts, or a column for each class, cannot be read here.",
    );
  }
  const inFirstRow = strays.find(({ places }) => places[0] === 0);
  if (classes.length > 2 && inFirstRow) {
    const first = `Only row ${table.rowNumbers[0]} has ${quoted(inFirstRow.name)}.`;
    throw new Refusal(`${name} holds more than two classes: ${found.join(", ")}. ${first} ${headingAdvice(table)}`);
  }
  if (classes.length > 2) {
    throw new Refusal(
      `${name} holds more than two classes: ${found.join(", ")}. ` +
        "Give each row one of two classes, or empty its cell if the class is not known.",
    );
  }
  const gap = classes.find((each) => table.known.isGapAmongNumbers(each.name));
  if (gap && classes.some((each) => table.known.isNumber(each.name))) {
    throw new Refusal(`${name} holds ${quoted(gap.name)} among numbers, which may be a class or a missing value.`);
  }
  return classes;
}

export function spellingNotes(column, classes) {
  const merged = classes.flatMap(({ name, spellings }) =>
    spellings
      .filter((text) => identity(text) !== identity(name))
      .map((text) => `${quoted(text)} counts as ${quoted(name)}`),
  );
  return merged.length ? [{ code: "merged_spellings", text: `In ${quoted(column.name)}, ${merged.join(", ")}.` }] : [];
}
