// The line of limits and assumptions, folded away until it is wanted.
import { field, html } from "../shared/dom.js";
import { typedCount, typedNumber } from "../shared/format.js";
import { limitName, limitOf, objectiveFor } from "./picker.js";

const LIMIT_KEYS = {
  diagnostic: ["sensitivity", "specificity", "ppv", "flagged"],
  queue: ["flagged", "ppv", "sensitivity", "specificity"],
};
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
    if (["youden", store.data.jobs[store.job].objective].includes(objective) && !store.hasLimits)
      objective = store.hasCosts ? store.costObjective : objectiveFor(key);
    store.applyRule({ ...rule, objective, constraints });
  });
  const name = `${limitName(store, key)} ${limitOf(key).at_least ? "≥" : "≤"}`;
  const inAll = key === "flagged" && store.hasDates && "in all";
  input.setAttribute("aria-label", name);
  const element = html(
    "label",
    { class: key === "flagged" ? "group limit wide-box" : "group limit" },
    name,
    input,
    inAll,
  );
  return {
    element,
    update() {
      const limit = store.view.rule.constraints.find((each) => each.key === key);
      element.hidden = !limit && key === "specificity" && store.job === "queue";
      show(String(limit?.value ?? ""));
    },
  };
}

function capacityInput(store) {
  const { input, show } = field({ "aria-label": "Capacity", inputmode: "numeric", placeholder: "any" }, (text) => {
    const capacity = text ? typedCount(text) : null;
    if (text && !(capacity >= 1 && capacity <= 1e15))
      store.say(`"${text}" is not a whole number of reviews, from 1 up.`);
    else if (capacity) store.change({ capacity });
    else liftLimit({ capacity });
  });
  function liftLimit(changes) {
    store.question = {};
    store.change({ ...changes, rule: { ...store.view.rule, within_capacity: null } });
  }
  const periods = html(
    "select",
    { "aria-label": "Period of the capacity", onchange: () => store.change({ capacity_period: periods.value }) },
    store.data.periods.map((period) => html("option", {}, period)),
  );
  const always = html("option", { value: "always" });
  const within = html(
    "select",
    {
      class: "limit",
      "aria-label": "Keep within the capacity",
      onchange: () => (within.value ? store.keepWithinCapacity(within.value) : liftLimit()),
    },
    html("option", { value: "" }, "not a limit"),
    always,
    html("option", { value: "average" }, "a limit on average"),
  );
  const element = html("span", { class: "group" }, "Capacity", input, "reviews a", periods, within);
  return {
    element,
    draw() {
      periods.value = store.view.capacity_period;
      within.value = store.view.rule.within_capacity ?? "";
      within.hidden = !store.send || store.view.capacity === null;
      always.textContent = `a limit every ${store.view.capacity_period}`;
    },
    update() {
      element.hidden = !store.showsCapacity;
      show(String(store.view.capacity ?? ""));
    },
  };
}

/** A box to type in and, with `span`, a slider over that range of powers of ten, which acts while it is held. */
function assumption(store, key, label, { read, write, refusal, span, unit, placeholder, words = label }) {
  const set = (value) => store.assume(key, value);
  const { input, show } = field({ "aria-label": label, placeholder }, (text) => {
    if (!text && !write(store.view.assumptions[key])) return;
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
    element: html("span", { class: "group" }, words, input, unit, slider),
    update() {
      show(write(store.view.assumptions[key]));
      if (slider) slider.value = Math.log10(key === "prevalence" ? store.prevalence : store.view.assumptions[key]);
    },
  };
}

function costInputs(store) {
  const cost = {
    read: (text) => (typedNumber(text) >= 0 && typedNumber(text) <= 1e15 ? typedNumber(text) : NaN),
    write: (value) => (store.hasCosts ? String(value) : ""),
    placeholder: "?",
    refusal: "is not a cost. Type a number from 0 up, such as 50.",
  };
  const { amount } = store.data;
  const alarm = amount ? { words: "A false alarm costs", unit: amount.unit } : {};
  const miss = amount
    ? { words: "A miss costs", unit: `× its ${amount.name}`, span: [-2, 1] }
    : { words: "of a miss", span: [-1, 3] };
  const ofMiss = assumption(store, "cost_fn", "Cost of a miss", { ...cost, ...miss });
  function update() {
    ofMiss.update();
    // An amount already says what a miss costs, so at first only a false alarm's cost is asked for.
    ofMiss.element.hidden = Boolean(amount) && !store.hasCosts && !store.showsSettings;
  }
  return [assumption(store, "cost_fp", "Cost of a false alarm", { ...cost, ...alarm }), { ...ofMiss, update }];
}

export function settings(store) {
  const { positives, negatives } = store.score;
  const limits = store.send ? LIMIT_KEYS[store.job].map((key) => limitInput(store, key)) : [];
  const costs = [...costInputs(store), capacityInput(store)];
  const prevalence = assumption(store, "prevalence", "Prevalence", {
    read(text) {
      const percent = typedNumber(text.replace("%", ""));
      return !text ? null : percent > 0 && percent < 100 ? rounded(percent / 100, 12) : NaN;
    },
    write: (prevalence) => (prevalence === null ? "" : String(rounded(100 * prevalence, 12))),
    refusal: "is not a percentage above 0 and below 100.",
    span: [-4, -0.05],
    unit: "%",
    placeholder: rounded((100 * positives) / (positives + negatives), 3),
  });
  function reset() {
    const assumptions = { ...store.view.assumptions, cost_fp: 1, cost_fn: 1, prevalence: null };
    const { objective } = store.data.jobs[store.job];
    store.hasTypedCost = false;
    if (store.send) store.view.follows[store.view.score] = true;
    store.change({ assumptions, rule: { objective, constraints: [] } });
    store.openSettings(false);
  }
  const apply = () => store.applyRule(store.view.rule);
  const again = html("button", { type: "button", class: "link", onclick: apply }, "Apply limits");
  const clear = html("button", { type: "button", class: "link", onclick: reset }, "Reset");
  const open = html(
    "button",
    { type: "button", class: "link", onclick: () => store.openSettings() },
    store.send ? "Limits, or another prevalence?" : "Another prevalence?",
  );
  const run = (...parts) =>
    html(
      "span",
      { class: "run" },
      parts.map((part) => part.element),
    );
  const [ofLimits, ofCosts, ofPrevalence] = [run(...limits), run(...costs), run(prevalence)];
  if (store.leadsWithCosts && store.send) ofLimits.prepend(html("span", { class: "new-line" }));
  const element = html(
    "div",
    { class: "settings", role: "group", "aria-label": "Limits and assumptions" },
    store.job === "queue" || store.leadsWithCosts ? [ofCosts, ofLimits] : [ofLimits, ofCosts],
    ofPrevalence,
    html("span", { class: "group actions" }, open, again, clear),
  );
  return {
    element,
    children: [...limits, ...costs, prevalence],
    update() {
      const isIdle = !store.followsRule && store.hasLimits && Boolean(store.send);
      const isWhole = store.showsSettings;
      element.hidden = !isWhole && !store.leadsWithCosts;
      for (const node of [ofLimits, ofPrevalence, again, clear]) node.hidden = !isWhole;
      open.hidden = isWhole;
      element.classList.toggle("idle", isIdle);
      again.style.visibility = isIdle ? "" : "hidden";
    },
  };
}
