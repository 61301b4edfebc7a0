// The line of limits and assumptions, folded away until it is wanted.
import { field, html } from "./dom.js";
import { typedCount, typedNumber } from "./format.js";
import { limitOf, objectiveFor } from "./picker.js";

const LIMIT_NAMES = { sensitivity: "Sensitivity ≥", specificity: "Specificity ≥", ppv: "PPV ≥", flagged: "Alerts ≤" };
const rounded = (value, digits) => Number(value.toPrecision(digits));

/** 0.9, 90% and 90 are the same floor. */
function typedShare(text) {
  const number = typedNumber(text.replace("%", ""));
  return text.includes("%") || number > 1 ? rounded(number / 100, 12) : number;
}

function limitInput(store, key) {
  const { input, show } = field({ placeholder: "any" }, (text) => {
    const value = key === "flagged" ? typedCount(text) : typedShare(text);
    if (text && !(value >= 0 && (key === "flagged" || value <= 1)))
      return store.say(
        `"${text}" is not ${key === "flagged" ? "a whole number of alerts" : "a share such as 0.9 or 90%"}.`,
      );
    const { rule } = store.view;
    const constraints = rule.constraints.filter((limit) => limit.key !== key);
    if (!text && constraints.length === rule.constraints.length) return;
    if (text) constraints.push(limitOf(key, value));
    let { objective } = rule;
    if (objective === "youden" && !rule.constraints.length) objective = store.hasCosts ? "cost" : objectiveFor(key);
    store.applyRule({ objective, constraints });
  });
  return {
    element: html("label", { class: "group" }, LIMIT_NAMES[key], input),
    update: () => show(String(store.view.rule.constraints.find((limit) => limit.key === key)?.value ?? "")),
  };
}

/** A box to type in and, with `span`, a slider over that range of powers of ten, which acts while it is held. */
function assumption(store, key, label, { read, write, refusal, span, unit, placeholder }) {
  const set = (value) => store.assume(key, value);
  const { input, show } = field({ "aria-label": label, placeholder }, (text) => {
    const value = read(text);
    if (Number.isNaN(value)) return store.say(`"${text}" ${refusal}`);
    set(value);
    store.commit();
  });
  const slider =
    span &&
    html("input", {
      type: "range",
      "aria-label": `${label}, on a logarithmic scale`,
      min: span[0],
      max: span[1],
      step: 0.05,
      oninput: () => set(rounded(10 ** slider.valueAsNumber, 2)),
      onchange: () => store.commit(),
    });
  return {
    element: html("span", { class: "group" }, label, input, unit, slider),
    update() {
      show(write(store.view.assumptions[key]));
      if (slider) slider.value = Math.log10(key === "prevalence" ? store.prevalence : store.view.assumptions[key]);
    },
  };
}

export function settings(store) {
  const cost = {
    read: (text) => (typedNumber(text) >= 0 && typedNumber(text) <= 1e15 ? typedNumber(text) : NaN),
    write: String,
    refusal: "is not a cost. Type a number from 0 up, such as 50.",
  };
  const { positives, negatives } = store.score;
  const children = [
    ...(store.send ? Object.keys(LIMIT_NAMES).map((key) => limitInput(store, key)) : []),
    assumption(store, "cost_fp", "Cost of a false alarm", cost),
    assumption(store, "cost_fn", "of a miss", { ...cost, span: [-1, 3] }),
    assumption(store, "prevalence", "Prevalence", {
      read(text) {
        const percent = typedNumber(text.replace("%", ""));
        return !text ? null : percent > 0 && percent < 100 ? rounded(percent / 100, 12) : NaN;
      },
      write: (prevalence) => (prevalence === null ? "" : String(rounded(100 * prevalence, 12))),
      refusal: "is not a percentage above 0 and below 100.",
      span: [-4, -0.05],
      unit: "%",
      placeholder: rounded((100 * positives) / (positives + negatives), 3),
    }),
  ];
  function reset() {
    const assumptions = { ...store.view.assumptions, cost_fp: 1, cost_fn: 1, prevalence: null };
    if (store.send) store.view.follows[store.view.score] = true;
    store.change({ assumptions, rule: { objective: "youden", constraints: [] } });
    store.openSettings(false);
  }
  const apply = () => store.applyRule(store.view.rule);
  const again = html("button", { type: "button", class: "link", onclick: apply }, "Apply limits");
  const element = html(
    "div",
    { class: "settings", role: "group", "aria-label": "Limits and assumptions" },
    children.map((child) => child.element),
    again,
    html("button", { type: "button", class: "link", onclick: reset }, "Reset"),
  );
  return {
    element,
    children,
    update() {
      const isIdle = !store.followsRule && store.view.rule.constraints.length > 0;
      element.hidden = !store.showsSettings;
      element.classList.toggle("idle", isIdle);
      again.style.visibility = isIdle ? "" : "hidden";
    },
  };
}
