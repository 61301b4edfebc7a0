// Reads an answer as a student types it: 0.75, 0,75, 75%, %75, 75 or 3/4.
import { typedCount, typedNumber } from "../../live/assets/shared/format.js";

const SLACK = 1e-9;

/** What the text can mean. There may be two readings, as for 1.200, or none. */
function readings(text, kind) {
  const plain = text.trim().replace(/^=\s*/, "");
  if (kind === "count") return [typedCount(plain), typedNumber(plain)];
  const parts = plain.split("/");
  if (parts.length === 2) return [typedNumber(parts[0]) / typedNumber(parts[1])];
  if (kind !== "share") return [typedNumber(plain)];
  const number = typedNumber(plain.replace("%", "").replace(",", "."));
  return [plain.includes("%") || number > 1 ? number / 100 : number];
}

/**
 * "correct", "wrong", "unclear" if it is no number, or "rough" if it is near, but rounded too much or the wrong way.
 * A problem that comes without its answer gives "unmarked".
 */
export function verdictOf(text, { kind, answer }) {
  const numbers = readings(text, kind).filter(Number.isFinite);
  if (!numbers.length) return "unclear";
  if (answer === undefined) return "unmarked";
  const gap = Math.min(...numbers.map((number) => Math.abs(number - answer)));
  if (kind !== "share") return gap < SLACK ? "correct" : "wrong";
  if (gap <= Math.min(0.005, 0.05 * answer) + SLACK) return "correct";
  return gap < 0.01 - SLACK ? "rough" : "wrong";
}
