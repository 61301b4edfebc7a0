// Two figures at every threshold, what new cases are expected to give, and where resamples put the threshold.
import { beside, plot } from "../frame/plot.js";
import { linearScale, scoreScale } from "../frame/scales.js";
import { metricBounds } from "../panel/intervals.js";
import { assumedText } from "../panel/metrics.js";
import { figureCell, figureTable } from "../parts/figures.js";
import { chartLine, chartText } from "../shared/chart.js";
import { html, svg } from "../shared/dom.js";
import { decoded } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";

const COLOURS = { sensitivity: "#1b7fc4", specificity: "#8b9bab", ppv: "#e6a100" }; // as in live/charts/curves.py
const CHOICES_HEIGHT = 0.2; // as a share of the chart's
const CHOICES_NAME = "Thresholds in resamples";

const metricsOf = (store) => store.data.chart.keys.map((key) => store.metric(key));

/** The box of the bars' name: above the tallest bar, inside the frame, and clear of the threshold's line at `cut`. */
function choicesLabel(frame, heights, cut) {
  const half = frame.measure(CHOICES_NAME, 0.88) / 2;
  const peak = frame.left + ((heights.indexOf(Math.max(...heights)) + 0.5) / heights.length) * frame.width;
  const inside = (x) => Math.min(Math.max(x, frame.left + half), frame.right - half);
  const places = [peak, cut + half + 8, cut - half - 8].map(inside);
  const x = places.find((place) => Math.abs(place - cut) > half + 2) ?? places[0];
  const bottom = frame.bottom - CHOICES_HEIGHT * frame.height - 2;
  return { left: x - half, right: x + half, top: bottom - 1.3 * frame.em, bottom };
}

function choiceBars(frame, heights) {
  const [step, unit] = [frame.width / heights.length, (CHOICES_HEIGHT * frame.height) / Math.max(...heights)];
  const bar = (count, place) =>
    count ? `M${frame.left + place * step},${frame.bottom}v${-Math.max(count * unit, 1)}h${step}V${frame.bottom}Z` : "";
  return svg("path", { class: "choices", d: heights.map(bar).join("") });
}

function lines(store) {
  return plot(store, () => {
    const { score } = store;
    const { choices } = store.data.chart;
    const metrics = metricsOf(store);
    const valueAt = (metric, index) => metricValue(metric, score.counts(index), store.view.assumptions);
    return {
      label: `${metrics.map((metric) => metric.name).join(" and ")} at each threshold`,
      x: scoreScale(score),
      y: linearScale(""),
      isAcross: true,
      lines: metrics.map((metric) => ({
        points: score.at.map((at, index) => [at, valueAt(metric, index)]),
        name: metric.name,
        colour: COLOURS[metric.key],
        kind: "active",
      })),
      rowAt: (x, _, frame) => score.indexNear((x - frame.left) / frame.width),
      marks: (frame) => (choices ? [choiceBars(frame, choices)] : []),
      reserved(frame) {
        const [x] = frame.pixels([score.at[store.index], 0]);
        const cut = { left: x - 8, right: x + 8, top: frame.top, bottom: frame.bottom };
        return choices ? [cut, choicesLabel(frame, choices, x)] : [cut];
      },
      moving(frame) {
        const at = score.at[store.index];
        const [x] = frame.pixels([at, 0]);
        const dots = metrics.map((metric) => {
          const [, cy] = frame.pixels([at, valueAt(metric, store.index)]);
          return Number.isFinite(cy)
            ? svg("circle", { cx: x, cy, r: 7, class: "part-dot", fill: COLOURS[metric.key] })
            : "";
        });
        const box = choices && choicesLabel(frame, choices, x);
        const name = box ? chartText((box.left + box.right) / 2, box.bottom - 4, CHOICES_NAME, { class: "inset" }) : "";
        return [chartLine(x, frame.top, x, frame.bottom, "cut"), ...dots, name];
      },
    };
  });
}

function figures(store) {
  const element = html("div", { class: "part-table large" });
  let rows = [];
  return {
    element,
    draw() {
      const headings = ["", "In these cases", ...(store.data.chart.expected ? ["In new cases"] : [])];
      rows = metricsOf(store).map((metric) => ({
        metric,
        name: metric.name,
        remark: assumedText(store, metric),
        colour: COLOURS[metric.key],
        cells: headings.slice(1).map(() => figureCell(metric)),
      }));
      element.replaceChildren(figureTable(store, headings, rows));
    },
    update() {
      const { chart, point, recipe } = store.data;
      const { counts, isAtPoint, view } = store;
      for (const { metric, cells } of rows) {
        const value = metricValue(metric, counts, view.assumptions);
        const sent = isAtPoint ? point.bounds[metric.key].map(decoded) : null;
        cells[0].show(value, sent ?? metricBounds(metric, value, counts, view.assumptions, recipe));
        cells[1]?.show(isAtPoint ? (chart.expected[metric.key] ?? NaN) : null, chart.bounds[metric.key].map(decoded));
      }
    },
  };
}

export const chart = (store) => beside(lines(store), figures(store));
