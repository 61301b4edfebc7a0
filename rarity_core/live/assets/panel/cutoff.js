// The box in which a threshold is typed: a number, with or without its unit, or one of the score's words.
import { field, html, setText } from "../shared/dom.js";
import { decoded, hundredths, shortText, typedNumber, wordOf } from "../shared/format.js";

const foldedText = (text) => text.toLowerCase().replace(/\s+/g, " ").replaceAll("ı", "i").replaceAll("\u0307", "");

/** "60%" is 0.6 where the scores are fractions, and 60 where they are themselves percentages. */
function typedScore(score, text) {
  const bare =
    score.unit && foldedText(text).endsWith(foldedText(score.unit)) ? text.slice(0, -score.unit.length) : text;
  if (!/^%|%$/.test(bare)) return typedNumber(bare);
  const number = typedNumber(bare.replace("%", ""));
  const wasPercent = score.notes.some((note) => note.code === "percent");
  const isFraction = score.threshold.every((value) => !Number.isFinite(value) || Math.abs(value) <= 1);
  return wasPercent || isFraction ? hundredths(number) : number;
}

/** As `Table.number_for` reads it. NaN if it is no value of this score. */
export function typedThreshold(score, text) {
  const number = typedScore(score, text);
  if (!score.is_ordinal && !Number.isNaN(number)) return number;
  const found = score.words.find(([, word]) => foldedText(word) === foldedText(text) || typedNumber(word) === number);
  return found ? decoded(found[0]) : NaN;
}

export function cutoffRefusal(score, text) {
  if (!score.is_ordinal) return `"${text}" is not a clear number. Type one such as 0.5 or 1234.`;
  const words = score.words.map(([, word]) => word).join(", ");
  return `"${text}" is not a value of ${score.name}. From low to high they are ${words}.`;
}

export function cutoffBox(store) {
  const { input, show } = field({ class: "value", "aria-label": "Cut-off value", placeholder: "never" }, (text) => {
    const threshold = text === "" ? null : typedThreshold(store.score, text);
    if (Number.isNaN(threshold)) store.say(cutoffRefusal(store.score, text));
    else store.typeThreshold(threshold);
  });
  const unit = html("span", { class: "unit" });
  const shown = (threshold) => wordOf(store.score, threshold) ?? shortText(store.score, threshold);
  return {
    element: html("span", { class: "group" }, input, unit),
    draw() {
      const { score } = store;
      input.inputMode = score.words.length ? "text" : "decimal";
      unit.hidden = !score.unit || score.is_ordinal;
      setText(unit, score.unit);
      // A fixed width keeps the slider still during a drag.
      const longest = Math.max(4, ...score.threshold.map((threshold) => shown(threshold).length));
      input.style.width = `${longest + 3}ch`;
    },
    update() {
      show(shown(store.threshold));
      const isNumber = store.threshold !== null && wordOf(store.score, store.threshold) === undefined;
      unit.style.visibility = isNumber ? "" : "hidden";
    },
  };
}
