// Intervals, as in inference/intervals/table.py. For plain rows they follow the drag. Exact ones, and those that need
// the rows' groups, weights or amounts, come from the server when the threshold comes to rest.
import { html } from "../shared/dom.js";
import { decimalsOf, decoded, fixedText } from "../shared/format.js";
import { compute, computeEach, variables } from "../shared/formula.js";

const LEVELS = [0.9, 0.95, 0.99];
const levelText = (level) => `${Number((100 * level).toFixed(1))}%`;

/** With the decimals of the value beside them, unless that does not show how fine they are. */
export function boundsText(bounds, value, decimals, isTotal = false) {
  if (!bounds.length) return "no interval";
  const needsMore =
    !isTotal && (value === 0 || value === 1 || !Number.isFinite(value) || (value >= 10 && bounds[0] < 10));
  const common = needsMore ? Math.max(decimals, ...bounds.map(decimalsOf)) : decimals;
  return bounds.map((bound) => fixedText(bound, common)).join(" to ");
}

/** The tables on the edge of what these counts allow. */
function edgeTables({ tp, fp, fn, tn }, { z, wilson, continuity, directions }) {
  const angles = Array.from({ length: directions }, (_, place) => (2 * Math.PI * place) / directions);
  const moved = (cases, size, stepAt) => {
    const steps = angles.map(stepAt);
    const share = steps.map((step) => Math.min(Math.max((cases + continuity * step) / size, 0), 1));
    return computeEach(wilson, { share, size, z: steps.map((step) => z * step) }).map((limit) => size * limit);
  };
  const found = moved(tp, tp + fn, Math.cos);
  const missed = moved(fn, tp + fn, (angle) => -Math.cos(angle));
  const alarms = moved(fp, fp + tn, Math.sin);
  const cleared = moved(tn, fp + tn, (angle) => -Math.sin(angle));
  return angles.map((_, at) => ({ tp: found[at], fp: alarms[at], fn: missed[at], tn: cleared[at] }));
}

let edge = {}; // all metrics share it, until the threshold or an assumption changes

function edgeVariables(metric, counts, assumptions, recipe) {
  const key = [counts.tp, counts.fp, counts.fn, counts.tn, recipe.z, ...Object.values(assumptions)].join();
  if (edge.key !== key) edge = { key, tables: edgeTables(counts, recipe) };
  const kind = metric.uses_prevalence && assumptions.prevalence !== null ? "assumed" : "observed";
  if (!edge[kind]) {
    const rows = edge.tables.map((table) => variables(metric, table, assumptions));
    edge[kind] = Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])]));
  }
  return edge[kind];
}

/** The two bounds of a metric of plain rows, or null if only the server can give them. */
export function metricBounds(metric, value, counts, assumptions, recipe) {
  if (!recipe || metric.needs_amounts) return null;
  if (metric.size && (assumptions.prevalence === null || !metric.uses_prevalence)) {
    if (recipe.method !== "wilson") return null;
    const size = compute(metric.size, variables(metric, counts, assumptions));
    return [-recipe.z, recipe.z].map((z) => compute(recipe.wilson, { share: value, size, z }));
  }
  let [low, high] = [value, value];
  for (const reached of computeEach(metric.tree, edgeVariables(metric, counts, assumptions, recipe))) {
    if (reached < low) low = reached;
    if (reached > high) high = reached;
  }
  return [low, high];
}

/** None where there is no interval, and null while it is not known. */
function boundsOnScreen(store, metric, value) {
  const { point } = store.data;
  const recipe = store.isAtHorizon ? store.data.recipe : null; // another horizon can bring censoring weights
  const bounds = metricBounds(metric, value, store.counts, store.view.assumptions, recipe);
  return bounds ?? (store.isAtPoint ? point.bounds[metric.key].map(decoded) : null);
}

export function metricInterval(store, metric, value, decimals, withLevel) {
  const bounds = boundsOnScreen(store, metric, value);
  const level = `${levelText(store.data.view.intervals.level)} interval`;
  if (!withLevel && !bounds) return store.send ? "…" : "";
  if (!bounds) return store.send ? `${level} …` : "no interval here without the dashboard";
  const text = boundsText(bounds, value, decimals, metric.is_total);
  if (!withLevel) return text;
  return bounds.length ? `${level} ${text}` : text;
}

export function intervalChoice(store) {
  const { level } = store.view.intervals;
  const design = store.data.design && ` that allow for ${store.data.design}`;
  if (!store.send) return { element: html("small", { class: "kinds" }, `with ${levelText(level)} intervals${design}`) };
  const select = (label, options) =>
    html(
      "select",
      {
        "aria-label": label,
        onchange: () =>
          store.request({ intervals: { ...store.view.intervals, level: Number(levels.value), method: methods.value } }),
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
    element: html("span", { class: "group kinds" }, `Intervals${design}`, levels, methods),
    draw() {
      levels.value = store.view.intervals.level;
      methods.value = store.view.intervals.method;
    },
  };
}
