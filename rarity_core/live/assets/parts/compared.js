// Subgroups, or a test beside the cases that chose the threshold: a curve and a point for each, and their figures.
import { beside, handleAt, plot } from "../frame/plot.js";
import { linearScale } from "../frame/scales.js";
import { metricBounds } from "../panel/intervals.js";
import { assumedText } from "../panel/metrics.js";
import { partCounts, tablesNow } from "./counts.js";
import { figureCell, figureTable } from "./figures.js";
import { html, nearest, svg } from "../shared/dom.js";
import { casesText, decoded } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { jobWords } from "../shared/job.js";

const MOST_NAMED = 9;

const assumptionsOf = (store) => ({ ...store.view.assumptions, prevalence: store.data.chart.prevalence });

function curves(store) {
  const isQueue = store.job === "queue";
  const metrics = (isQueue ? ["sensitivity", "ppv"] : ["fpr", "sensitivity"]).map((key) => store.metric(key));

  return plot(store, () => {
    const { parts } = store.data.chart;
    const [counts, assumptions] = [partCounts(store), assumptionsOf(store)];
    const pointOf = (table) => metrics.map((metric) => metricValue(metric, table, assumptions));
    const isCrowded = parts.length > MOST_NAMED;
    const lines = parts.map(({ name, colour, curve }, part) => ({
      points: curve.tp.map((tp, row) => pointOf(counts.table(part, tp, curve.fp[row]))),
      name: isCrowded && part ? "" : name,
      colour,
      kind: part ? (isCrowded ? "thin" : "") : "active",
    }));
    const track = counts.along(0).map(({ tp, fp }) => pointOf(counts.table(0, tp, fp)));
    const dot = (frame, table, part) => {
      const [cx, cy] = frame.pixels(pointOf(table));
      if (!part) return store.data.is_frozen ? dotAt(cx, cy, 7.5, part) : handleAt(frame, [cx, cy], parts[0].colour);
      return dotAt(cx, cy, isCrowded ? 4 : 6, part);
    };
    const dotAt = (cx, cy, r, part) =>
      Number.isFinite(cx + cy) ? svg("circle", { cx, cy, r, class: "part-dot", fill: parts[part].colour }) : "";

    return {
      label: `The curve and the threshold of each of: ${parts.map((part) => part.name).join(", ")}`,
      x: linearScale(isQueue ? metrics[0].name : jobWords(store).rocAxis),
      y: linearScale(metrics[1].name),
      isSquare: true,
      lines,
      rowAt(x, y, frame) {
        return nearest(track.length, (index) => {
          const [across, down] = frame.pixels(track[index]);
          return Math.hypot(across - x, down - y);
        });
      },
      reserved: (frame) =>
        (tablesNow(store) ?? [])
          .map((table) => frame.pixels(pointOf(table)))
          .filter(([x, y]) => Number.isFinite(x + y))
          .map(([x, y]) => ({ left: x - 12, right: x + 12, top: y - 12, bottom: y + 12 })),
      moving: (frame) => (tablesNow(store) ?? []).map((table, part) => dot(frame, table, part)).reverse(),
    };
  });
}

function figures(store) {
  const element = html("div", { class: "part-table", tabindex: 0 });
  let [metrics, cells] = [[], []];

  function boundsOf(part, metric, value, table) {
    const sent = part.bounds[metric.key];
    const isAtPoint = store.data.chart.at_point ? store.isAsSent : store.isAtPoint;
    if (isAtPoint && sent) return sent.map(decoded);
    const found = metricBounds(metric, value, table, assumptionsOf(store), part.is_plain ? store.data.recipe : null);
    return found ?? (sent ? null : []);
  }

  return {
    element,
    draw() {
      const { chart } = store.data;
      const { totals } = partCounts(store);
      metrics = chart.keys.map((key) => store.metric(key));
      cells = chart.parts.map(() => metrics.map(figureCell));
      const rows = chart.parts.map(({ name, colour }, part) => {
        const [positives, cases] = [totals.tp[part], totals.tp[part] + totals.fp[part]];
        const remark = `${casesText(chart, positives)} of ${casesText(chart, cases)} positive`;
        return { name, colour, remark, cells: cells[part] };
      });
      function titleOf(metric) {
        const assumed = assumedText(store, metric);
        return `${metric.name} ${assumed && chart.prevalence === null ? "as observed" : assumed}`;
      }
      element.replaceChildren(figureTable(store, [chart.heading, ...metrics.map(titleOf)], rows));
    },
    update() {
      const tables = tablesNow(store);
      store.data.chart.parts.forEach((part, row) => {
        metrics.forEach((metric, column) => {
          const value = tables && metricValue(metric, tables[row], assumptionsOf(store));
          cells[row][column].show(value, tables && boundsOf(part, metric, value, tables[row]));
        });
      });
    },
  };
}

export const comparedParts = (store) => beside(curves(store), figures(store));
