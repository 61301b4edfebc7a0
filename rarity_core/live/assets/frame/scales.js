// A scale has a `title`, `at(value)` as a share of its axis, and `ticks` as pairs of a share and a text.

const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
export const compactText = (value) => COMPACT.format(value + 0);
export const percentText = (share) => `${Number((100 * share).toPrecision(6))}%`;

export function roundValues(low, high) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = unit * [1, 2, 5, 10].find((factor) => (high - low) / (unit * factor) <= 6.5);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, place) => (first + place) * step);
}

export function linearScale(title, low = 0, high = 1, text = compactText) {
  const top = high > low ? high : low + 1;
  const at = (value) => (value - low) / (top - low);
  return { title, at, ticks: roundValues(low, top).map((value) => [at(value), text(value)]) };
}

export function logScale(title, low, high, text = compactText) {
  const first = Math.floor(Math.log10(low) + 1e-9);
  const last = Math.max(Math.log10(high), first + 1);
  const at = (value) => (Math.log10(value) - first) / (last - first);
  const powers = Array.from({ length: Math.floor(last - first + 1e-9) + 1 }, (_, step) => 10 ** (first + step));
  return { title, at, ticks: powers.map((value) => [at(value), text(value)]) };
}

/** A scale whose values are shares already: a score's `at`, or the places of periods or subgroups. */
export const shareScale = (title, ticks) => ({ title, at: (share) => share, ticks });

/** The slider's own axis. Its values are `score.at[index]`. */
export const scoreScale = (score) =>
  shareScale(score.unit && !score.is_ordinal ? `${score.name} (${score.unit})` : score.name, score.axis.ticks);
