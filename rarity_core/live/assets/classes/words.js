// Names and shares as they are written in this view.
import { fixedText } from "../shared/format.js";

export const ROOMY_UP_TO = 8; // classes; beyond, the table has small type
const SHORT_UP_TO = 14; // letters, which no view abridges

/** Long names often differ only at their ends, so the middle gives way. */
export function abridged(name, most) {
  const letters = [...name];
  if (letters.length <= most) return name;
  const tail = Math.floor((most - 1) / 2);
  return `${letters.slice(0, most - 1 - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
}

/** Among many long names, a number tells apart those that are abridged alike. */
export function className({ size, data }, code, most) {
  const isNumbered = size > ROOMY_UP_TO && data.names.some((name) => name.length > SHORT_UP_TO);
  return `${isNumbered ? `#${code + 1} ` : ""}${abridged(data.names[code], most)}`;
}

/** Only all is 100%, and only none is 0%. */
export function percentText(share) {
  if (Number.isNaN(share)) return "–";
  if (share > 0 && share < 0.005) return "<1%";
  return share >= 0.995 && share < 1 - 1e-12 ? ">99%" : `${fixedText(100 * share, 0)}%`;
}

export const changeText = (store, change) =>
  Math.abs(change) < 1e-9 ? "" : `${change > 0 ? "+" : "−"}${store.cases(Math.abs(change))}`;

export const caseText = (store, count) => `${store.cases(count)} ${count === 1 ? "case" : "cases"}`;
