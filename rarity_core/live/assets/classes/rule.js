// The rule that picks the weights or the cut-offs, and its table of costs. Only Python can follow a rule.
import { field, html, setText } from "../shared/dom.js";
import { hundredths, typedNumber } from "../shared/format.js";
import { className } from "./words.js";

const [BY_HAND, EQUAL] = ["hand", "equal"];

function costBox(store, label, take, placeholder) {
  return field({ "aria-label": label, placeholder }, (text) => {
    const cost = placeholder && !text ? null : typedNumber(text);
    if (cost === null || (cost >= 0 && Number.isFinite(cost))) take(cost);
    else store.say(`"${text}" is not a cost. Type a number from 0 up.`);
  });
}

function costTable(store) {
  const { names } = store.data;
  const boxes = names.map((actual, row) =>
    names.map((decided, column) =>
      costBox(store, `Cost of ${actual} decided as ${decided}`, (cost) => {
        const costs = structuredClone(store.view.costs);
        costs[row][column] = cost;
        store.change({ costs });
      }),
    ),
  );
  const heading = (code, scope) => html("th", { scope, title: names[code] }, className(store, code, 20));
  const line = (first, cells) => html("tr", {}, first, cells);
  const head = line(
    html("td", { class: "quiet" }, "True ↓  Decided →"),
    names.map((_, code) => heading(code, "col")),
  );
  const rows = boxes.map((own, row) =>
    line(
      heading(row, "row"),
      own.map((box) => html("td", {}, box.input)),
    ),
  );
  return {
    element: html("table", {}, html("thead", {}, head), html("tbody", {}, rows)),
    show: () => boxes.forEach((own, row) => own.forEach((box, at) => box.show(String(store.view.costs[row][at])))),
  };
}

function costEditor(store) {
  const abstaining = costBox(store, "Cost of abstaining", (cost) => store.change({ abstain_cost: cost }), "none");
  const frame = html("div", { class: "scrolls" });
  const note = html("small", {}, "With a cost here, the rule of the lowest cost also picks where to abstain.");
  const element = html(
    "div",
    { class: "cost-editor", hidden: true },
    frame,
    !store.data.stages && html("div", { class: "controls" }, "Abstaining costs", abstaining.input, note),
  );
  let table = null; // made when it is first opened
  function show() {
    if (element.hidden) return;
    if (!table) frame.append((table = costTable(store)).element);
    table.show();
    abstaining.show(String(store.view.abstain_cost ?? ""));
  }
  return { element, show };
}

function coverageLimit(store) {
  const box = field({ "aria-label": "Least coverage, in percent", placeholder: "100" }, (text) => {
    const percent = text ? typedNumber(text.replace("%", "")) : null;
    if (percent === null) store.change({ min_coverage: null, abstain_below: null });
    else if (percent > 0 && percent <= 100) store.change({ min_coverage: hundredths(percent) });
    else store.say(`"${text}" is not a percentage above 0, up to 100.`);
  });
  const element = html("label", { class: "group" }, "and abstain, but decide at least", box.input, "%");
  function update() {
    const { objective, min_coverage } = store.view;
    element.hidden = Boolean(store.data.stages) || !objective;
    box.show(min_coverage === null ? "" : String(Number((100 * min_coverage).toPrecision(12))));
  }
  return { element, update };
}

export function ruleControl(store) {
  const { stages, objectives } = store.data;
  const editor = costEditor(store);
  const limit = coverageLimit(store);
  const option = (value, words) => html("option", { value }, words);
  const byHand = option(BY_HAND, "set by hand");
  const rules = html(
    "select",
    { "aria-label": "Rule", onchange: choose },
    !stages && option(EQUAL, "all equal"),
    byHand,
    Object.entries(objectives).map(([key, words]) => option(key, `picked for ${words}`)),
  );
  const toggle = html("button", { type: "button", class: "link", onclick: () => open(editor.element.hidden) });

  function open(isOpen) {
    editor.element.hidden = !isOpen;
    toggle.setAttribute("aria-expanded", String(isOpen));
    setText(toggle, isOpen ? "Hide the costs" : "Costs of errors");
    editor.show();
  }

  function choose() {
    if (rules.value === "cost") open(true);
    if (rules.value === EQUAL) store.change({ objective: null, weights: store.view.weights.map(() => 1) });
    else store.change({ objective: rules.value === BY_HAND ? null : rules.value });
  }

  open(false);
  const lead = html("label", { class: "group" }, stages ? "The cut-offs are" : "The weights are", rules);
  const bar = html("div", { class: "settings" }, lead, limit.element, html("div", { class: "group actions" }, toggle));
  return {
    element: html("div", { class: "class-rule" }, bar, editor.element),
    draw: editor.show,
    update() {
      const areEqual = !stages && store.view.weights.every((weight) => weight === 1);
      const chosen = store.view.objective ?? (areEqual ? EQUAL : BY_HAND);
      if (rules.value !== chosen) rules.value = chosen;
      byHand.disabled = areEqual;
      limit.update();
    },
  };
}
