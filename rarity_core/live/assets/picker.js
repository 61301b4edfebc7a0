// "Pick for me": the server finds the best threshold on all rows.
import { html } from "./dom.js";

const COMMON_RULES = { youden: "Youden's J", corner_distance: "Closest to the corner", break_even: "Break-even" };
// Each optimises one metric under a limit on another.
const LIMITED_RULES = {
  "Sensitivity at least…": ["specificity", "sensitivity"],
  "Specificity at least…": ["sensitivity", "specificity"],
  "PPV at least…": ["sensitivity", "ppv"],
  "Alerts at most…": ["sensitivity", "flagged"],
};

export const limitOf = (key, value) => ({ key, at_least: key !== "flagged", value });

/** The rule for a first limit that is typed while the threshold is where a hand put it. */
export const objectiveFor = (key) => Object.values(LIMITED_RULES).find(([, limited]) => limited === key)[0];

export function picker(store) {
  const option = (value, text) => html("option", { value }, text);
  const others = store.data.metrics.filter(({ key }) => !(key in COMMON_RULES) && key !== "cost");
  const limitedName = (rule) =>
    Object.entries(LIMITED_RULES).find(
      ([, [objective, key]]) =>
        rule.objective === objective && rule.constraints.map((limit) => limit.key).join() === key,
    )?.[0];

  function pick() {
    const { positives } = store.score;
    const [objective, key] = LIMITED_RULES[select.value] ?? [select.value];
    const earlier = store.view.rule.constraints;
    const first = limitOf(key, { flagged: positives, ppv: 0.5 }[key] ?? 0.9);
    const kept = objective in COMMON_RULES ? [] : earlier;
    store.applyRule({ objective, constraints: key ? [earlier.find((limit) => limit.key === key) ?? first] : kept });
  }

  const select = html(
    "select",
    { onchange: pick },
    html("option", { value: "", hidden: true }, "Choose a rule"),
    Object.entries(COMMON_RULES).map(([key, text]) => option(key, text)),
    html(
      "optgroup",
      { label: "With limits or costs" },
      Object.keys(LIMITED_RULES).map((text) => option(text, text)),
      option("cost", "Lowest cost…"),
    ),
    html(
      "optgroup",
      { label: "Best of a metric" },
      others.map((metric) =>
        option(metric.key, `${metric.better === "higher" ? "Highest" : "Lowest"} ${metric.phrase}`),
      ),
    ),
  );
  return {
    element: html("label", { class: "group" }, "Pick for me", select),
    update() {
      const { rule } = store.view;
      if (!store.waiting) select.value = store.followsRule ? (limitedName(rule) ?? rule.objective) : "";
    },
  };
}
