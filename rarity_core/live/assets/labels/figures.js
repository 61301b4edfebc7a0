// A label's figures and the totals, from counts. inference/label_totals.py has the same definitions.

export const RATIOS = {
  f1: ({ tp, fp, fn }) => (2 * tp) / (2 * tp + fp + fn),
  precision: ({ tp, fp }) => tp / (tp + fp),
  recall: ({ tp, fn }) => tp / (tp + fn),
};

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A macro total is the mean over the labels for which the figure is defined. */
export function totalOf(average, key, tables) {
  if (average === "micro")
    return RATIOS[key](Object.fromEntries(["tp", "fp", "fn"].map((cell) => [cell, sum(tables.map((t) => t[cell]))])));
  const values = tables.map(RATIOS[key]).filter((value) => !Number.isNaN(value));
  return sum(values) / values.length;
}

/** Weighted counts come back from the panel with rounding errors. */
export const areSame = (a, b) => ["tp", "fp"].every((cell) => Math.abs(a[cell] - b[cell]) <= 1e-6 * (1 + a[cell]));
