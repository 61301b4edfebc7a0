// The few figures that follow the headline, and every other one, folded away.
import { html, setText } from "../shared/dom.js";
import { inJobWords } from "../shared/job.js";
import { intervalChoice } from "./intervals.js";
import { correctedAucLine, costReminder, lambdaInput, metricColumn, metricLine, summaryLine } from "./metrics.js";
import { remadeWithCosts } from "./remade.js";
import { COST_KEYS } from "./store.js";

const INPUTS = { f_measure: lambdaInput, cost: costReminder };
const elementsOf = (parts) => parts.map((part) => part.element);

/** A model's corrected AUC comes before its apparent one. */
function summaryLines(store, summary) {
  return [...(summary.key === "auc" ? [correctedAucLine(store)] : []), summaryLine(store, summary)];
}

export function furtherFigures(store) {
  return remadeWithCosts(store, html("div", { class: "groups further" }), () => {
    const children = store.figures.further.flatMap((key) => {
      const summary = store.data.summaries.find((each) => each.key === key);
      return summary ? summaryLines(store, summary) : [metricLine(store, store.metric(key), {})];
    });
    return { children, nodes: elementsOf(children) };
  });
}

function groupsOfOthers(store) {
  const { headline, further } = store.figures;
  const leftOut = [...headline, ...further, ...(store.hasCosts || store.data.amount ? [] : COST_KEYS)];
  const isLeft = ({ key }) => !leftOut.includes(key);
  const others = store.metrics.filter(isLeft);
  // What leads for another job, such as specificity, joins the errors.
  const groupOf = (metric) => (metric.group === "Headline" ? store.metric("fpr").group : metric.group);
  const groups = new Map();
  const columns = [];
  for (const name of new Set(others.map(groupOf))) {
    const metrics = others.filter((metric) => groupOf(metric) === name);
    const column = metricColumn(store, metrics);
    const inputs = ({ key }) => (key in INPUTS ? [INPUTS[key](store)] : []);
    columns.push(column);
    groups.set(
      inJobWords(store, name),
      metrics.flatMap((metric) => [metricLine(store, metric, column), ...inputs(metric)]),
    );
  }
  groups.set(
    "The whole curve",
    store.data.summaries.filter(isLeft).flatMap((summary) => summaryLines(store, summary)),
  );
  const group = ([name, lines]) => html("div", {}, html("div", { class: "subheading" }, name), elementsOf(lines));
  return { children: [...columns, ...[...groups.values()].flat()], nodes: [...groups].map(group) };
}

export function otherMetrics(store) {
  const kind = intervalChoice(store);
  const groups = remadeWithCosts(store, html("div", { class: "groups" }), () => groupsOfOthers(store));
  const advice = html("small");
  const element = html(
    "details",
    { class: "fold all-metrics", ontoggle: () => (store.showsAllMetrics = element.open) },
    html("summary", {}, "Every other metric"),
    html("div", { class: "heading" }, advice, kind.element),
    groups.element,
  );
  element.open = Boolean(store.showsAllMetrics);
  return {
    element,
    children: [kind, groups],
    update() {
      const assumed = store.view.assumptions.prevalence === null ? "" : " They use the assumed prevalence.";
      setText(advice, `Open one for its meaning and formula.${assumed}`);
    },
  };
}
