// The totals and each class's figures. The values follow a drag, and Python's intervals arrive after it.
import { html, setText } from "../shared/dom.js";
import { numberText } from "../shared/format.js";
import { ROOMY_UP_TO, className } from "./words.js";

const TOTALS = {
  accuracy: ["Accuracy", "decisions that are right"],
  balanced_accuracy: ["Balanced accuracy", "the mean of the recalls"],
  macro_f1: ["Macro F1", "the mean of the F1 scores"],
  coverage: ["Coverage", "cases that get a decision"],
  cost: ["Mean cost", "by your table of costs"],
};
const OF_CLASSES = { recall: "Recall", precision: "Precision", specificity: "Specificity", f1: "F1" };
const AVERAGES = {
  "Macro average": { recall: "balanced_accuracy", precision: "macro_precision", f1: "macro_f1" },
  "Micro average": { recall: "accuracy", precision: "accuracy", f1: "micro_f1" },
};

/** What only Python knows goes from the screen while the table moves. */
function atRest(store, text) {
  if (store.isAtAnswer) return text ?? "";
  return store.isOffline ? "" : "…";
}

function card(name, meaning, key) {
  const value = html("b", { "data-metric": key });
  const interval = html("span", { class: "interval", "data-interval": key });
  const expected = html("span", { class: "expected", "data-expected": key });
  const label = html("span", { class: "card-name" }, name);
  const element = html("div", { class: "card" }, label, value, html("small", {}, meaning, " ", interval), expected);
  return { element, value, interval, expected };
}

export function headline(store) {
  const { area, stages } = store.data;
  const keys = Object.keys(TOTALS).filter((key) => !(stages && key === "coverage"));
  const cards = keys.map((key) => ({ key, ...card(...TOTALS[key], key) }));
  const fixed = card(area.name, area.meaning, area.key);
  return {
    element: html(
      "div",
      { class: "cards" },
      cards.map((each) => each.element),
      fixed.element,
    ),
    draw() {
      setText(fixed.value, store.data.area.value);
      setText(fixed.interval, store.data.area.interval);
      cards.at(-1).element.hidden = !store.data.totals.cost;
    },
    update() {
      const { totals, expected, awaits_expected: isAwaited } = store.data;
      for (const each of cards) {
        const isCertain = each.key === "coverage" && store.view.abstain_below === null;
        const inNewCases = isCertain ? "" : atRest(store, isAwaited ? "…" : expected[each.key]);
        setText(each.value, numberText(store.figures.totals[each.key]));
        setText(each.interval, isCertain ? "" : atRest(store, totals[each.key]?.interval));
        setText(each.expected, inNewCases && `In new cases ${inNewCases}`);
      }
    },
  };
}

export function classFigures(store) {
  const { names, stages } = store.data;
  const keys = Object.keys(OF_CLASSES);
  const updates = [];
  const live = (text) => {
    const element = html("span");
    updates.push(() => setText(element, text()));
    return element;
  };
  const figure = (value, fromPython) =>
    html(
      "td",
      {},
      live(() => numberText(value())),
      " ",
      html(
        "small",
        {},
        live(() => atRest(store, fromPython()?.interval)),
      ),
    );
  const whole = (code) => store.figures.classes[code].actual + store.figures.classes[code].abstained;
  const area = (code) => `${store.data.of_classes[code].auc.value} ${store.data.of_classes[code].auc.interval}`;
  const plain = (text) => html("td", {}, live(text));

  const rows = names.map((name, code) =>
    html(
      "tr",
      {},
      html("th", { scope: "row", title: name }, className(store, code, 40)),
      plain(() => store.cases(whole(code))),
      !stages && plain(() => String(store.view.weights[code])),
      keys.map((key) =>
        figure(
          () => store.figures.classes[code][key],
          () => store.data.of_classes[code][key],
        ),
      ),
      !stages && plain(() => area(code)),
    ),
  );
  const averages = Object.entries(AVERAGES).map(([name, totals]) =>
    html(
      "tr",
      { class: "average" },
      html("th", { scope: "row", colspan: stages ? 2 : 3 }, name),
      keys.map((key) => {
        if (!totals[key]) return html("td");
        return figure(
          () => store.figures.totals[totals[key]],
          () => store.data.totals[totals[key]],
        );
      }),
      !stages && html("td"),
    ),
  );
  const titles = stages ? ["Stage", "Cases"] : ["Class", "Cases", "Weight"];
  titles.push(...Object.values(OF_CLASSES), ...(stages ? [] : ["AUC"]));
  const head = html(
    "tr",
    {},
    titles.map((title) => html("th", { scope: "col", class: title.toLowerCase() }, title)),
  );
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, rows, averages));
  const basis = html("p", { class: "quiet" });
  const heading = html("div", { class: "heading" }, `Each ${stages ? "stage" : "class"} against the rest`);
  const element = html("section", { class: "class-figures" }, heading, html("div", { class: "scrolls" }, table), basis);

  // A long table waits while it is off the screen, so that it does not slow a drag.
  let isSeen = false;
  function update() {
    if (isSeen || store.isAtAnswer || store.size <= ROOMY_UP_TO) updates.forEach((each) => each());
  }
  new IntersectionObserver((entries) => {
    isSeen = entries.at(-1).isIntersecting;
    update();
  }).observe(table);
  return { element, draw: () => setText(basis, store.data.basis), update };
}

export function notes(store) {
  const element = html("div", { class: "notes" });
  return {
    element,
    draw: () => element.replaceChildren(...store.data.notes.map((text) => html("p", { class: "note" }, text))),
  };
}
