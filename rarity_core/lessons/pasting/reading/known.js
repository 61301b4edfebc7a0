// The spellings and headings that Python's reader knows, as pasting/settings.py sends them. And how to say no.

/** Pasted cells that cannot be read for certain. `isForFullProduct` is false where only a choice here can help. */
export class Refusal extends Error {
  constructor(message, isForFullProduct = true) {
    super(message);
    this.isForFullProduct = isForFullProduct;
  }
}

export class Known {
  constructor({ patterns, lists, most_rows, most_characters }) {
    const compiled = (wrap) => Object.entries(patterns).map(([name, each]) => [name, new RegExp(wrap(each), "i")]);
    this.whole = Object.fromEntries(compiled((pattern) => `^(?:${pattern})$`));
    this.part = Object.fromEntries(compiled((pattern) => pattern));
    this.lists = Object.fromEntries(Object.entries(lists).map(([name, items]) => [name, new Set(items)]));
    this.mostRows = most_rows;
    this.mostCharacters = most_characters;
  }

  isNumber(cell) {
    return this.whole.point_number.test(cell) || this.whole.comma_number.test(cell);
  }

  isGap(cell) {
    return this.lists.missing_text.has(cell.toLowerCase());
  }

  isGapAmongNumbers(cell) {
    return this.lists.missing_number.has(cell.toLowerCase());
  }

  /** Whether most of the first cells that hold anything are numbers. */
  areNumbers(cells) {
    const filled = cells.slice(0, 1000).filter((cell) => !this.isGapAmongNumbers(cell));
    return 2 * filled.filter((cell) => this.isNumber(cell)).length > filled.length;
  }
}

/** A heading such as "patientID" or "y_true" as lower-case words. */
export const words = (name) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .toLowerCase()
    .trim();

export const clipped = (text, most = 40) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
export const quoted = (text) => `“${clipped(text)}”`;
export const counted = (count, noun) => `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;

/** For something odd in the first row of data. */
export const headingAdvice = ({ hasHeadings }) =>
  hasHeadings
    ? "If that row holds headings, copy the table without the rows above it."
    : "If that row holds headings, tick “The first row holds headings”.";

/** The places of the items, by their keys. */
export function placesBy(keys) {
  const places = new Map();
  keys.forEach((key, place) => {
    if (!places.has(key)) places.set(key, []);
    places.get(key).push(place);
  });
  return places;
}

// Spreading a long list into Math.min overflows the stack.
export const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
export const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);
export const total = (values) => values.reduce((a, b) => a + b, 0);

/** Of sorted values, as NumPy gives it. */
export function quantile(sorted, share) {
  const place = share * (sorted.length - 1);
  const below = Math.floor(place);
  return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
}
