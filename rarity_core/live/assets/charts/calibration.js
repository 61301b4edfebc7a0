// Predicted against observed risk, and the two on each side of the threshold. See live/charts/calibration.py.
import { beside, handleAt, plot } from "../frame/plot.js";
import { liveAnswer, liveTable } from "../frame/reading.js";
import { riskOf, riskText, roundStops, stopOf, thresholdLine } from "../frame/risk_axis.js";
import { linearScale, percentText } from "../frame/scales.js";
import { svg } from "../shared/dom.js";
import { decimalsOf, fixedText } from "../shared/format.js";

const TALLEST_BAR = 0.1; // of the chart's height
const shareText = (share) => (Number.isFinite(share) ? `${fixedText(100 * share, decimalsOf(share) - 2)}%` : "–");

/** The mean predicted risk and the observed risk of the flagged, of the others and of all. NaN where there is nobody. */
export function sidesAt(store) {
  const { counts, predicted } = store.data.chart;
  const { tp, fp, positives, negatives } = counts;
  const stop = stopOf(store);
  const means = (flagged, all) => {
    const [cases, sum] = store.threshold === null ? [0, 0] : flagged;
    return [sum / cases, all[0] === cases ? NaN : (all[1] - sum) / (all[0] - cases), all[1] / all[0]];
  };
  const ofRisks = means([predicted.cases[stop], predicted.sums[stop]], predicted.all);
  const observed = means([tp[stop] + fp[stop], tp[stop]], [positives + negatives, positives]);
  const [flagged, others, all] = ofRisks.map((risk, side) => [risk, observed[side]]);
  return { flagged, others, all };
}

function sideTable(store) {
  const sides = sidesAt(store);
  const risk = riskOf(store);
  const names = Number.isFinite(risk)
    ? { flagged: `${riskText(risk)} or more`, others: `Under ${riskText(risk)}`, all: "All cases" }
    : { all: "All cases" };
  return {
    head: ["Risk", "Predicted", "Observed"],
    rows: Object.entries(names).map(([key, name]) => ({ key, name, cells: sides[key].map(shareText) })),
    caption: store.data.chart.caption,
  };
}

function spreadBars(spread, { left, bottom, width, height }) {
  const [step, most] = [width / spread.length, Math.max(...spread)];
  return spread.map((cases, place) => {
    const tall = (TALLEST_BAR * height * cases) / (most || 1);
    return svg("rect", {
      x: left + (place + 0.1) * step,
      y: bottom - tall,
      width: 0.8 * step,
      height: tall,
      class: "spread",
    });
  });
}

function scene(store) {
  const { top, curve, groups, spread, counts, by } = store.data.chart;
  const { name, colour } = counts;
  const along = (key) => curve.risks.map((risk, place) => [risk, curve[key][place]]);
  const ideal = { name: "Ideal", points: [0, top].map((risk) => [risk, risk]) };
  const smooth = curve && [
    { name, colour, kind: "active", points: along("observed") },
    ...(curve.low ? [{ colour, kind: "band", points: [...along("low"), ...along("high").reverse()] }] : []),
  ];
  const dot = ([cx, cy]) => svg("circle", { cx, cy, r: 4.5, class: "mark", style: `--series: ${colour}` });
  return {
    label: `The calibration of ${name}: observed against predicted risk`,
    x: linearScale("Predicted risk", 0, top, percentText),
    y: linearScale(`Observed risk${by}`, 0, top, percentText),
    isSquare: true,
    ...roundStops(store, top),
    lines: [...(smooth ?? []), ideal],
    marks: (frame) => [...spreadBars(spread, frame), ...groups.map(frame.pixels).map(dot)],
    moving(frame) {
      const risk = riskOf(store);
      if (!(risk >= 0 && risk <= top)) return [];
      return [...thresholdLine(frame, risk), handleAt(frame, frame.pixels([risk, 0]), "var(--text)")];
    },
  };
}

export const chart = (store) =>
  beside(
    plot(store, () => scene(store)),
    liveTable(() => sideTable(store)),
  );
chart.answer = (store) =>
  liveAnswer(
    store,
    () => store.data.chart.headline,
    () => true,
  );
