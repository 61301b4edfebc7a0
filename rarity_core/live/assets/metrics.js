// Every metric's live value. Each opens to show its meaning, synonyms and formula with the counts filled in.
import { html, math, setText } from "./dom.js";
import { countText, metricText, numberText, totalText } from "./format.js";
import { compute, typeset, variables } from "./formula.js";
import { boundsText, intervalChoice, metricInterval } from "./intervals.js";

const SYMBOLS = { lam: "λ", cost_fp: "cost of FP", cost_fn: "cost of FN" };
const SIZE_NAMES = { P: "P is the number of positives", N: "N the negatives", n: "n all rows" };
const HEADLINE_WORDS = {
  sensitivity: "of positives are found",
  specificity: "of negatives are cleared",
  ppv: "of flags are right",
  npv: "of all-clears are right",
};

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

function metricLine(store, metric) {
  const value = html("b", { "data-metric": metric.key });
  const aside = html("small");
  const interval = html("span", { class: "interval", "data-interval": metric.key });
  const filled = [];
  const result = math("mn");
  const symbols = typeset(metric.tree, (name) => math("mi", { mathvariant: "normal" }, SYMBOLS[name] ?? name));
  const numbers = typeset(metric.tree, (name) => filled[filled.push([name, math("mn")]) - 1][1]);
  const usesSizes = filled.some(([name]) => name in SIZE_NAMES);
  const element = explained(
    metric,
    [value, aside, interval],
    math("math", { displaystyle: "true" }, symbols),
    math("math", { displaystyle: "true" }, math("mo", {}, "="), numbers, math("mo", {}, "="), result),
    usesSizes && html("p", { class: "quiet" }, `${Object.values(SIZE_NAMES).join(", ")}.`),
  );
  element.addEventListener("toggle", update);

  function update() {
    const values = variables(metric, store.counts, store.view.assumptions);
    const number = compute(metric.tree, values);
    value.dataset.value = number;
    setText(value, metricText(metric, number));
    setText(
      interval,
      Number.isNaN(number) ? "" : metricInterval(store, metric.key, number, metric.key in HEADLINE_WORDS),
    );
    const words = HEADLINE_WORDS[metric.key];
    const share = () => (value.textContent * 100).toFixed(Math.max(0, value.textContent.length - 4));
    const { prevalence } = store.view.assumptions;
    const isAssumed = metric.uses_prevalence && prevalence !== null;
    const assumed = isAssumed ? `at ${Number((100 * prevalence).toPrecision(3))}% prevalence` : "";
    const plain = words ? `${share()}% ${words} ${assumed}`.trim() : metric.is_total ? assumed : "";
    setText(aside, Number.isNaN(number) ? `undefined: ${metric.undefined}` : plain);
    if (!element.open) return;
    for (const [name, node] of filled) setText(node, name in SYMBOLS ? String(values[name]) : totalText(values[name]));
    setText(result, value.textContent);
  }
  return { element, update };
}

function summaryLine(store, summary) {
  const value = html("b", { "data-metric": summary.key });
  const filled = html("p");
  const interval = html("span", { class: "interval", "data-interval": summary.key });
  const ask = html(
    "button",
    { type: "button", class: "link interval", onclick: () => store.request({ bootstrap: true }) },
    "bootstrap its interval",
  );
  return {
    element: explained(summary, [value, interval, ask], html("p", {}, summary.formula), filled),
    draw() {
      const bounds = store.score.bounds[summary.key];
      ask.hidden = Boolean(bounds) || !store.send;
      setText(interval, bounds ? boundsText(bounds, numberText) : "");
      const { positives, negatives, summaries } = store.score;
      const number = summaries[summary.key];
      const sizes = summary.key === "auc" ? [positives, negatives] : [positives];
      const divisor = sizes.length > 1 ? `(${sizes.map(countText).join(" × ")})` : countText(positives);
      value.dataset.value = number;
      setText(value, numberText(number));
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

function lambdaInput(store) {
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
    element: html("label", { class: "setting" }, "λ, weight on recall", input, output),
    update() {
      input.value = store.view.assumptions.f_lambda;
      setText(output, store.view.assumptions.f_lambda.toFixed(2));
    },
  };
}

function costReminder(store) {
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
      const { cost_fp, cost_fn } = store.view.assumptions;
      setText(element, `a false alarm costs ${cost_fp}, and a miss ${cost_fn}`);
    },
  };
}

export function headline(store) {
  const keys = store.data.layout?.metrics ?? Object.keys(HEADLINE_WORDS);
  const children = keys.map((key) =>
    metricLine(
      store,
      store.data.metrics.find((metric) => metric.key === key),
    ),
  );
  return {
    children,
    element: html(
      "div",
      { class: "headline" },
      children.map((child) => child.element),
    ),
  };
}

export function otherMetrics(store) {
  const inputs = { f_measure: [lambdaInput(store)], cost: [costReminder(store)] };
  const kind = intervalChoice(store);
  const groups = new Map();
  const advice = html("small");
  const assumption = {
    update() {
      const { prevalence } = store.view.assumptions;
      const assumed = prevalence === null ? "" : "; those that depend on prevalence use the assumed one";
      setText(advice, `open one for its meaning and formula${assumed}`);
    },
  };
  for (const metric of store.data.metrics.filter(({ key }) => !(key in HEADLINE_WORDS))) {
    groups.set(metric.group, [
      ...(groups.get(metric.group) ?? []),
      metricLine(store, metric),
      ...(inputs[metric.key] ?? []),
    ]);
  }
  groups.set(
    "The whole curve",
    store.data.summaries.map((summary) => summaryLine(store, summary)),
  );
  return {
    children: [kind, assumption, ...[...groups.values()].flat()],
    element: html(
      "section",
      {},
      html("div", { class: "heading" }, "Every other metric", advice, kind.element),
      html(
        "div",
        { class: "groups" },
        [...groups].map(([name, lines]) =>
          html(
            "div",
            {},
            html("div", { class: "subheading" }, name),
            lines.map((line) => line.element),
          ),
        ),
      ),
    ),
  };
}
