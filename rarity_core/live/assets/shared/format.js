// Numbers to text and back. The decimals agree with evaluation/metric.py and with `Estimate.text`.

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

export function fixedText(value, decimals) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "–" : value > 0 ? "∞" : "-∞";
  return fixed(value, decimals).replace(/^-(?=[0.]+$)/, "");
}

/** Three, and more where three would pass a rare event off as 0 or 1. */
export function decimalsOf(value) {
  if (!Number.isFinite(value)) return 0;
  const size = Math.abs(value);
  if (size >= 10) return size < 1000 ? 1 : 0;
  const gap = size < 1 ? Math.min(size, 1 - size) : 1;
  return gap < 1e-12 ? 3 : Math.max(3, 1 - Math.floor(Math.log10(gap)));
}

function totalDecimalsOf(value) {
  if (!Number.isFinite(value) || (Math.abs(value) < 1 && value !== 0)) return decimalsOf(value);
  return Math.abs(value) >= 1000 || Math.abs(value - Math.round(value)) < 0.05 ? 0 : 1;
}

export const metricDecimals = (metric, value) => (metric.is_total ? totalDecimalsOf(value) : decimalsOf(value));
export const numberText = (value) => fixedText(value, decimalsOf(value));
export const totalText = (value) => fixedText(value, totalDecimalsOf(value));

/** Cases, which are fractions if the rows have such weights. A light row never passes for none. */
export function casesText(score, cases) {
  const decimals = score.decimals ?? 0;
  return cases > 1e-9 && cases < 0.5 * 10 ** -decimals ? numberText(cases) : fixedText(cases, decimals);
}

export const moneyText = (text, amount) => `${text} ${amount?.unit ?? ""}`.trim();

// JSON has no infinities, so they travel as text.
export const decoded = (value) => (value === "inf" ? Infinity : value === "-inf" ? -Infinity : value);
export const encoded = (value) => (value === Infinity ? "inf" : value === -Infinity ? "-inf" : value);

/** Every digit, so that a copied threshold selects exactly the same rows. */
const thresholdText = (threshold) => (threshold === null ? "" : String(encoded(threshold)));

/** A computed score's threshold has only the digits that it needs to select them. */
export const shortText = (score, threshold) => thresholdText(score.shortened?.get(threshold) ?? threshold);

/** A threshold as its word, if it has one. */
export const wordOf = (score, threshold) => score.words?.find(([value]) => decoded(value) === threshold)?.[1];

export const valueText = (score, threshold) =>
  wordOf(score, threshold) ?? `${shortText(score, threshold)} ${score.unit ?? ""}`.trim();

export function ruleText(score, threshold) {
  if (threshold === null) return "flag nothing";
  return `${score.name} ${score.lower ? "≤" : "≥"} ${valueText(score, threshold)}`;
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

/** 60 as 0.6, without the rounding error of a division. */
export const hundredths = (number) => Number((number / 100).toPrecision(15));
