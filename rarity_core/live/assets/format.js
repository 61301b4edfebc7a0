// Numbers to text and back. `numberText` and `totalText` agree with evaluation/metric.py.

const formats = new Map();

function fixed(value, digits) {
  if (!formats.has(digits)) {
    formats.set(
      digits,
      new Intl.NumberFormat("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
    );
  }
  return formats.get(digits).format(value + 0);
}

export const countText = (count) => fixed(count, 0);

export function numberText(value) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "-∞";
  const size = Math.abs(value);
  if (size >= 10) return fixed(value, size < 1000 ? 1 : 0);
  const gap = size < 1 ? Math.min(size, 1 - size) : 1;
  if (gap < 1e-12) return fixed(Math.round(value), 3);
  return fixed(value, Math.max(3, 1 - Math.floor(Math.log10(gap))));
}

export function totalText(value) {
  if (!Number.isFinite(value) || (Math.abs(value) < 1 && value !== 0)) return numberText(value);
  return fixed(value, Math.abs(value) >= 1000 || Math.abs(value - Math.round(value)) < 0.05 ? 0 : 1);
}

export const metricText = (metric, value) => (metric.is_total ? totalText(value) : numberText(value));

// JSON has no infinities, so they travel as text.
export const decoded = (value) => (value === "inf" ? Infinity : value === "-inf" ? -Infinity : value);
export const encoded = (value) => (value === Infinity ? "inf" : value === -Infinity ? "-inf" : value);

/** Every digit, so that a copied threshold selects exactly the same rows. */
export const thresholdText = (threshold) => (threshold === null ? "" : String(encoded(threshold)));

export function ruleText(score, threshold) {
  return threshold === null ? "flag nothing" : `${score.name} ${score.lower ? "≤" : "≥"} ${thresholdText(threshold)}`;
}

/** A typed number, with a decimal point or comma. NaN if it is none, or if it reads both ways, as 1,234 does. */
export function typedNumber(text) {
  const plain = text.replace("−", "-").replace(/\s/g, "").toLowerCase();
  if (/^[+-]?(inf|infinity|∞)$/.test(plain)) return plain.startsWith("-") ? -Infinity : Infinity;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(plain)) return NaN;
  const dotted = plain.replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(dotted) ? Number(dotted) : NaN;
}

/** A typed whole number, with or without marks between the thousands. */
export function typedCount(text) {
  return /^(\d+|[1-9]\d{0,2}([,. ']\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
}
