// Every metric's live value. Each opens to show its meaning, synonyms and formula with the counts filled in.
import { html, math, setText } from "../shared/dom.js";
import {
  casesText,
  decimalsOf,
  fixedText,
  metricDecimals,
  moneyText,
  numberText,
  totalText,
} from "../shared/format.js";
import { compute, metricValue, typeset, variables } from "../shared/formula.js";
import { boundsText, metricInterval } from "./intervals.js";
import { caseNoun, inJobWords } from "../shared/job.js";

const SYMBOLS = { lam: "λ", cost_fp: "cost of FP", cost_fn: "cost of FN" };
const AMOUNT_SYMBOLS = { caught: "amount of TP", missed: "amount of FN" };
const SIZE_NAMES = ["P", "N", "n"];
const CORRECTED_AUC = {
  name: "AUC, corrected for optimism",
  meaning:
    "The model was fitted on these same rows. This is the AUC to expect in new cases, " +
    "found by fitting the model again in resamples. The AUC below is that of these rows.",
  synonyms: ["bootstrap-corrected AUC", "internally validated c-statistic"],
};
const LARGE_RATIO = 100;

function explained(item, figures, ...formula) {
  return html(
    "details",
    {
      class: "metric",
      name: "metric",
      ontoggle: ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }),
    },
    html("summary", {}, html("span", { class: "label" }, item.name), figures),
    html(
      "div",
      { class: "about" },
      html("p", {}, item.meaning),
      html("p", { class: "quiet" }, `Also called: ${item.synonyms.join("; ")}.`),
      formula,
    ),
  );
}

export function assumedText(store, metric) {
  const { prevalence } = store.view.assumptions;
  const isAssumed = metric.uses_prevalence && prevalence !== null;
  return isAssumed ? `at ${Number((100 * prevalence).toPrecision(3))}% prevalence` : "";
}

/** One number of decimals for the totals of a column, and one for its other figures. Large ratios keep their own. */
export function metricColumn(store, metrics) {
  const common = { totals: 0, others: 0 };
  const kindOf = (metric, value) => {
    if (metric.is_total) return "totals";
    return Math.abs(value) >= LARGE_RATIO ? null : "others";
  };
  return {
    decimalsFor: (metric, value) => common[kindOf(metric, value)] ?? metricDecimals(metric, value),
    update() {
      Object.assign(common, { totals: 0, others: 0 });
      for (const metric of metrics) {
        const value = metricValue(metric, store.counts, store.view.assumptions);
        const kind = kindOf(metric, value);
        if (kind) common[kind] = Math.max(common[kind], metricDecimals(metric, value));
      }
    },
  };
}

/** A line in a column has `decimalsFor`. A headline figure has `describe`, which puts its value into words. */
export function metricLine(store, metric, { decimalsFor = metricDecimals, describe }) {
  const value = html("b", { "data-metric": metric.key });
  const aside = html("small");
  const interval = html("span", { class: "interval", "data-interval": metric.key });
  const filled = [];
  const result = math("mn");
  const symbols = typeset(metric.tree, (name) =>
    math("mi", { mathvariant: "normal" }, SYMBOLS[name] ?? AMOUNT_SYMBOLS[name] ?? name),
  );
  const numbers = typeset(metric.tree, (name) => filled[filled.push([name, math("mn")]) - 1][1]);
  const usesSizes = filled.some(([name]) => SIZE_NAMES.includes(name));
  const sizes = `P is the number of positives, N the negatives, n all ${caseNoun(store.data)}.`;
  const element = explained(
    { ...metric, meaning: inJobWords(store, metric.meaning) },
    [value, aside, interval],
    math("math", { displaystyle: "true" }, symbols),
    math("math", { displaystyle: "true" }, math("mo", {}, "="), numbers, math("mo", {}, "="), result),
    usesSizes && html("p", { class: "quiet" }, sizes),
  );
  element.addEventListener("toggle", update);

  function update() {
    const values = variables(metric, store.counts, store.view.assumptions);
    const number = compute(metric.tree, values);
    const decimals = decimalsFor(metric, number);
    value.dataset.value = number;
    setText(value, fixedText(number, decimals));
    if (Number.isNaN(number)) {
      setText(interval, "");
      setText(aside, `undefined: ${metric.undefined}`);
    } else {
      setText(interval, metricInterval(store, metric, number, decimals, Boolean(describe)));
      if (describe) setText(aside, describe(number, values));
      else setText(aside, metric.is_total ? assumedText(store, metric) : "");
    }
    if (!element.open) return;
    for (const [name, node] of filled) setText(node, name in SYMBOLS ? String(values[name]) : totalText(values[name]));
    setText(result, value.textContent);
  }
  return { element, update };
}

/** A false alarm's cost and a miss's, in a sentence. */
function costsText(store) {
  const { cost_fp, cost_fn } = store.view.assumptions;
  const { amount } = store.data;
  const miss = amount ? `${cost_fn === 1 ? "" : `${cost_fn} × `}its ${amount.name}` : cost_fn;
  return `a false alarm costs ${moneyText(cost_fp, amount)}, and a miss ${miss}`;
}

const summaryDecimals = (score) => Math.max(...Object.values(score.summaries).map(decimalsOf));

/** Only for the risks of a model that was fitted on these rows. */
export function correctedAucLine(store) {
  const value = html("b", { "data-corrected": "auc" });
  const interval = html("span", { class: "interval" });
  const element = explained(CORRECTED_AUC, [value, interval]);
  return {
    element,
    draw() {
      const { score } = store;
      element.hidden = score.corrected_auc === null;
      setText(value, element.hidden ? "" : fixedText(score.corrected_auc, summaryDecimals(score)));
      const isAsSent = store.isAtHorizon && store.view.score === store.data.view.score;
      const bounds = isAsSent && store.data.expected?.auc?.bounds;
      setText(interval, bounds ? boundsText(bounds, score.corrected_auc, summaryDecimals(score)) : "");
    },
  };
}

function aucIntervalChoice(store) {
  const methods = html(
    "select",
    {
      "aria-label": "Interval for the AUC",
      onchange: () => store.request({ intervals: { ...store.view.intervals, auc: methods.value } }),
    },
    html("option", { value: "newcombe" }, "Newcombe (recommended)"),
    html("option", { value: "delong" }, "DeLong (as in pROC)"),
  );
  return {
    element: html("p", {}, html("label", {}, "Interval: ", methods)),
    draw() {
      methods.value = store.view.intervals.auc;
    },
  };
}

export function summaryLine(store, summary) {
  const value = html("b", { "data-metric": summary.key });
  const filled = html("p");
  const interval = html("span", { class: "interval", "data-interval": summary.key });
  const choice = summary.key === "auc" && store.send ? aucIntervalChoice(store) : null;
  return {
    element: explained(summary, [value, interval], html("p", {}, summary.formula), filled, choice?.element),
    draw() {
      const { score } = store;
      const bounds = score.bounds[summary.key];
      const number = score.summaries[summary.key];
      const decimals = summaryDecimals(score);
      choice?.draw();
      setText(interval, bounds ? boundsText(bounds, number, decimals) : "");
      const sizes = summary.key === "auc" ? [score.positives, score.negatives] : [score.positives];
      const factors = sizes.map((size) => casesText(score, size)).join(" × ");
      const divisor = sizes.length > 1 ? `(${factors})` : factors;
      value.dataset.value = number;
      setText(value, fixedText(number, decimals));
      if (summary.key !== "auc" && !store.isUnchanged("prevalence")) {
        [value, filled].forEach((node) => setText(node, "…"));
        return setText(interval, store.send ? "" : "at the reported prevalence only");
      }
      setText(
        filled,
        `= ${Number(sizes.reduce((a, b) => a * b, number).toFixed(1)).toLocaleString("en-US")} / ${divisor} = ${numberText(number)}`,
      );
    },
  };
}

export function lambdaInput(store) {
  const output = html("output");
  const input = html("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.01,
    oninput() {
      store.view.assumptions.f_lambda = input.valueAsNumber;
      store.unreported = true;
      store.update();
    },
    onchange: () => store.commit(),
  });
  return {
    element: html("label", { class: "setting" }, inJobWords(store, "λ, weight on recall"), input, output),
    update() {
      input.value = store.view.assumptions.f_lambda;
      setText(output, store.view.assumptions.f_lambda.toFixed(2));
    },
  };
}

export function costReminder(store) {
  const element = html("button", {
    type: "button",
    class: "link setting",
    onclick() {
      store.openSettings();
      element.closest(".rl").querySelector(".settings").scrollIntoView({ block: "center" });
    },
  });
  return {
    element,
    update() {
      setText(element, costsText(store));
    },
  };
}
