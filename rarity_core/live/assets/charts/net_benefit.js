// Net benefit beside treating all and none. See live/charts/net_benefit.py.
//
// If the score is a risk, its threshold also says what a false alarm weighs, and the chart is the decision curve.
// Any other score's threshold says nothing of that. The user names that risk, and the chart runs along the score.
import { beside, handleAt, plot } from "../frame/plot.js";
import { liveAnswer, liveTable } from "../frame/reading.js";
import { riskOf, riskText, roundStops, stopOf, thresholdLine } from "../frame/risk_axis.js";
import { linearScale, percentText, scoreScale } from "../frame/scales.js";
import { chartLine } from "../shared/chart.js";
import { countText, fixedText } from "../shared/format.js";

const BELOW_ZERO = 0.15; // how much of the losses shows, as a share of the greatest possible benefit
const isRisk = (store) => Boolean(store.data.chart.stops);
const benefitText = (value) => fixedText(value, 1);

/** The positives found, the false alarms and the net benefit in the chart's crowd, when these shares are flagged. */
function outcome({ crowd, prevalence }, sensitivity, falseRate, risk) {
  const [found, alarms] = [crowd * prevalence * sensitivity, crowd * (1 - prevalence) * falseRate];
  return { found, alarms, benefit: found - (alarms * risk) / (1 - risk) };
}

const outcomeAt = (chart, { tp, fp, positives, negatives }, place, risk) =>
  outcome(chart, tp[place] / positives, fp[place] / negatives, risk);

/** Each score, then treating all and none, at the threshold on the screen. Net benefit needs a risk under 1. */
export function strategiesAt(store) {
  const { chart } = store.data;
  let risk = isRisk(store) ? riskOf(store) : chart.risk;
  if (!(risk >= 0 && risk < 1)) risk = NaN;
  const place = isRisk(store) ? stopOf(store) : store.index;
  const scores = (chart.curves ?? [store.score]).map((curve, order) => ({
    key: `score-${order}`,
    name: curve.name,
    colour: curve.colour,
    ...outcomeAt(chart, curve, place, risk),
  }));
  const all = { key: "all", name: `${chart.verb} all`, ...outcome(chart, 1, 1, risk) };
  const none = { key: "none", name: `${chart.verb} none`, found: 0, alarms: 0, benefit: 0 };
  return { risk, strategies: [...scores, all, none] };
}

function headline(store) {
  const { chart } = store.data;
  const { risk, strategies } = strategiesAt(store);
  if (Number.isNaN(risk)) return "Net benefit needs a threshold that is a risk under 100%. Drag in the chart.";
  if (store.threshold === null) return `${store.score.name} flags nothing, which has no net benefit.`;
  const { benefit } = strategies[0];
  if (Number.isNaN(benefit)) return "Counting…"; // at a threshold that has just been typed
  const lead = `The net benefit${chart.by} is ${benefitText(benefit)} in ${countText(chart.crowd)} cases`;
  if (benefit < 0) return `${lead}: the false alarms outweigh the positives found.`;
  return `${lead}: like finding that many positives with no false alarm.`;
}

function exchangeText(risk) {
  if (!(risk > 0)) return "";
  const alarms = Number(((1 - risk) / risk).toPrecision(3)).toLocaleString("en-US", { maximumSignificantDigits: 3 });
  return `At ${riskText(risk)}, one positive found is worth ${alarms} false alarm${alarms === "1" ? "" : "s"}.`;
}

function strategyTable(store) {
  const { chart } = store.data;
  const { risk, strategies } = strategiesAt(store);
  return {
    head: [`In ${countText(chart.crowd)} cases`, "Found", "False alarms", "Net benefit"],
    rows: strategies.map((each) => ({ ...each, cells: [each.found, each.alarms, each.benefit].map(benefitText) })),
    caption: `${exchangeText(risk)} ${chart.caption}`.trim(),
  };
}

/** It reaches down to `lowest`, unless that would squeeze the gains. */
function benefitScale({ crowd, prevalence }, lowest = 0) {
  const most = crowd * prevalence;
  const low = (lowest > -most ? Math.min(lowest, 0) : 0) - BELOW_ZERO * most;
  return linearScale(`Net benefit in ${countText(crowd)} cases`, low, 1.05 * most);
}

const guides = ({ verb }, all, [left, right]) => [
  { name: `${verb} all`, points: all, kind: "dashed" },
  { name: `${verb} none`, points: [left, right].map((place) => [place, 0]) },
];

function decisionCurve(store) {
  const { chart } = store.data;
  const { thresholds, rounded, out_of } = chart.stops;
  const risks = thresholds.map((threshold) => threshold / out_of);
  const top = rounded.at(-1) / out_of;
  const along = (benefitAt) =>
    risks.flatMap((risk, stop) => (risk >= 0 && risk <= top ? [[risk, benefitAt(stop)]] : []));
  const lines = chart.curves.map((curve, order) => ({
    name: curve.name,
    colour: curve.colour,
    kind: order ? "" : "active",
    points: along((stop) => outcomeAt(chart, curve, stop, risks[stop]).benefit),
  }));
  const all = along((stop) => outcome(chart, 1, 1, risks[stop]).benefit);
  return {
    label: "The decision curve: net benefit at each risk threshold",
    x: linearScale("Risk threshold", 0, top, percentText),
    y: benefitScale(chart),
    lines: [...lines, ...guides(chart, all, [0, top])],
    ...roundStops(store, top),
    moving(frame) {
      const { risk, strategies } = strategiesAt(store);
      if (!(risk <= top)) return [];
      return [
        ...thresholdLine(frame, risk),
        handleAt(frame, frame.pixels([risk, strategies[0].benefit]), lines[0].colour),
      ];
    },
  };
}

function benefitByThreshold(store) {
  const { score, data } = store;
  const { chart } = data;
  const points = score.at.map((at, index) => [at, outcomeAt(chart, score, index, chart.risk).benefit]);
  const all = [0, 1].map((at) => [at, outcome(chart, 1, 1, chart.risk).benefit]);
  return {
    label: `Net benefit at each threshold of ${score.name}`,
    x: scoreScale(score),
    y: benefitScale(chart, all[0][1]),
    lines: [{ name: score.name, colour: score.colour, kind: "active", points }, ...guides(chart, all, [0, 1])],
    track: points,
    isAcross: true,
    reserved(frame) {
      const [x] = frame.pixels(points[store.index]);
      return [{ left: x - 7, right: x + 7, top: frame.top, bottom: frame.bottom }];
    },
    moving(frame) {
      const [x] = frame.pixels(points[store.index]);
      return [chartLine(x, frame.top, x, frame.bottom, "upright")];
    },
  };
}

export const chart = (store) =>
  beside(
    plot(store, () => (isRisk(store) ? decisionCurve(store) : benefitByThreshold(store))),
    liveTable(() => strategyTable(store)),
  );
chart.answer = (store) => {
  return liveAnswer(store, () => headline(store));
};
