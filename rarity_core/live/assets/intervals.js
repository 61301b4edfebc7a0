// Intervals. Those in closed form follow the drag; the others come from the server when the threshold comes to rest.
import { html } from "./dom.js";
import { metricText } from "./format.js";
import { compute, variables } from "./formula.js";

const LEVELS = [0.9, 0.95, 0.99];
const levelText = (level) => `${Number((100 * level).toFixed(1))}%`;

export const boundsText = (bounds, text) => (bounds.length ? bounds.map(text).join(" to ") : "no interval");

export function metricInterval(store, key, value, withLevel) {
  const metric = store.data.metrics.find((each) => each.key === key);
  let bounds = store.isAtPoint ? store.data.point.bounds[key] : null;
  const { prevalence } = store.view.assumptions;
  const trees = metric.bounds[prevalence === null ? 0 : 1];
  if (trees.length) {
    const observed = variables(metric, store.counts, { ...store.view.assumptions, prevalence: null });
    const [low, high] = trees.map((tree) => compute(tree, { ...observed, odds: prevalence / (1 - prevalence) }));
    bounds = low < high && Number.isFinite(value) ? [Math.max(low, 0), high] : [];
  }
  if (!bounds) return store.send ? "…" : "";
  const text = boundsText(bounds, (bound) => metricText(metric, bound));
  if (!withLevel) return text;
  return bounds.length ? `${levelText(store.data.view.intervals.level)} interval ${text}` : `${text}: a cell is empty`;
}

export function intervalChoice(store) {
  const { level } = store.view.intervals;
  if (!store.send) return { element: html("small", { class: "kinds" }, `with ${levelText(level)} intervals`) };
  const select = (label, options) =>
    html(
      "select",
      {
        "aria-label": label,
        onchange: () => store.request({ intervals: { level: Number(levels.value), method: methods.value } }),
      },
      options.map(([value, text]) => html("option", { value }, text)),
    );
  const levels = select(
    "Level of the intervals",
    [...new Set([...LEVELS, level])].map((each) => [each, levelText(each)]),
  );
  const methods = select("Interval for proportions", [
    ["wilson", "Wilson"],
    ["exact", "Exact"],
  ]);
  return {
    element: html("span", { class: "group kinds" }, "Intervals", levels, methods),
    draw() {
      levels.value = store.view.intervals.level;
      methods.value = store.view.intervals.method;
    },
  };
}
