// The four figures that the job leads with, each put into words.
import { html, setText } from "../shared/dom.js";
import { countText, decimalsOf, fixedText, moneyText, totalText } from "../shared/format.js";
import { caseNoun, jobWords } from "../shared/job.js";
import { assumedText, metricLine } from "./metrics.js";
import { remadeWithCosts } from "./remade.js";

const shareText = (share) => `${fixedText(100 * share, Math.max(0, decimalsOf(share) - 2))}%`;

/** How many periods have more alerts than the capacity, in words. Nothing while that is not known. */
function periodsOver({ isAtPoint, knowsCapacity, view, data }) {
  if (view.capacity === null || !isAtPoint || view.capacity_period !== data.view.capacity_period) return undefined;
  if (data.is_weighted) return knowsCapacity ? data.point.periods_over : undefined;
  if (!data.point.alerts_by_period) return undefined;
  return countText(data.point.alerts_by_period.filter((alerts) => alerts > view.capacity).length);
}

function workloadText(store, alerts, { n }) {
  const { worked, view } = store;
  if (!worked || view.assumptions.prevalence !== null) return `${shareText(alerts / n)} of all ${caseNoun(store.data)}`;
  const mean = `${totalText(alerts / worked.length)} a ${view.capacity_period}`;
  const over = periodsOver(store);
  if (!over) return `${mean} on average`;
  const periods = `${countText(worked.count)} ${view.capacity_period}${worked.count === 1 ? "" : "s"}`;
  return `${mean}; over capacity in ${over} of ${periods}`;
}

function savingText(store, _, { cost_fp, cost_fn, caught, TP, FP }) {
  const { amount } = store.data;
  const saved = moneyText(totalText(cost_fn * (amount ? caught : TP)), amount);
  return `${saved} saved, less ${totalText(cost_fp * FP)} for false alarms`;
}

const TOTALS_IN_WORDS = {
  flagged: workloadText,
  net_saving: savingText,
  f1: () => "Precision and recall in one figure",
};

/** Only the server can correct a figure for optimism, so this waits until the threshold has come to rest. */
function expectedText({ data, isAtPoint, send }, metric) {
  if (isAtPoint && !data.awaits_expected) return data.expected ? `In new cases ${data.expected[metric.key].text}` : "";
  return send ? "In new cases …" : "";
}

function headlineFigure(store, metric) {
  const share = jobWords(store).shares[metric.key];
  function describe(value, values) {
    const words = share ? `${shareText(value)} ${share}` : TOTALS_IN_WORDS[metric.key](store, value, values);
    return `${words} ${assumedText(store, metric)}`.trim();
  }
  const hasWords = share || metric.key in TOTALS_IN_WORDS;
  const line = metricLine(store, metric, hasWords ? { describe } : {});
  const expected = html("span", { class: "expected", "data-expected": metric.key });
  line.element.firstChild.append(expected);
  return {
    element: line.element,
    update() {
      line.update();
      setText(expected, expectedText(store, metric));
    },
  };
}

export function headline(store) {
  return remadeWithCosts(store, html("div", { class: "headline" }), () => {
    const children = store.figures.headline.map((key) => headlineFigure(store, store.metric(key)));
    return { children, nodes: children.map((child) => child.element) };
  });
}
