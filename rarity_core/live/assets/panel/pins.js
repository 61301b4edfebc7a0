// Pinned points, side by side with the current one.
import { html, setText } from "../shared/dom.js";
import { casesText, decoded, fixedText, metricDecimals, ruleText } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { remadeWithCosts } from "./remade.js";

export const pinName = (number) => String.fromCharCode(65 + number);

export function pinTable(store) {
  const element = html("section", { class: "pins" });
  return remadeWithCosts(store, element, () => {
    const table = pinnedPoints(store, element);
    return { children: [table], nodes: [table.element] };
  });
}

function pinnedPoints(store, section) {
  const { headline, further } = store.figures;
  const metrics = [...headline, ...further].map((key) => store.metric(key)).filter(Boolean);
  const cells = ["tp", "fp", "fn", "tn"];

  /** The table's texts, column by column. A column has one number of decimals. */
  function columns() {
    const points = [[store.view.score, store.threshold], ...store.view.pins].map(([place, threshold]) => {
      const score = store.scores[place];
      return { score, threshold: decoded(threshold), counts: score.counts(score.indexAt(decoded(threshold))) };
    });
    const figures = (metric) => {
      const values = points.map(({ counts }) => metricValue(metric, counts, store.view.assumptions));
      const decimals = Math.max(...values.map((value) => metricDecimals(metric, value)));
      return values.map((value) => fixedText(value, decimals));
    };
    return [
      points.map(({ score, threshold }) => ruleText(score, threshold)),
      ...cells.map((cell) => points.map(({ score, counts }) => casesText(score, counts[cell]))),
      ...metrics.map(figures),
    ];
  }
  const body = html("tbody");
  const headings = [
    "Point",
    "Rule",
    ...cells.map((cell) => cell.toUpperCase()),
    ...metrics.map((metric) => metric.name),
  ];
  const element = html(
    "table",
    { "aria-label": "Pinned points" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        headings.map((text) => html("th", { scope: "col" }, text)),
        html("td"),
      ),
    ),
    body,
  );
  const line = (name, ...buttons) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      headings.slice(1).map(() => html("td")),
      html("td", {}, buttons),
    );
  const button = (text, name, onclick) =>
    html("button", { type: "button", "aria-label": `${text} ${name}`, onclick }, text);
  let drawn = -1;
  return {
    element,
    draw() {
      const count = store.view.pins.length;
      section.hidden = !count;
      if (count === drawn) return; // rebuilding would take the keyboard focus
      drawn = count;
      const goTo = (number) => {
        const [score, threshold] = store.view.pins[number];
        store.goTo(score, decoded(threshold));
      };
      const remove = (number) => store.change({ pins: store.view.pins.filter((_, n) => n !== number) });
      body.replaceChildren(
        line("Now"),
        ...store.view.pins.map((_, n) =>
          line(
            pinName(n),
            button("Go to", pinName(n), () => goTo(n)),
            button("Remove", pinName(n), () => remove(n)),
          ),
        ),
      );
    },
    update() {
      if (section.hidden) return;
      columns().forEach((texts, column) =>
        texts.forEach((text, number) => setText(body.rows[number].cells[column + 1], text)),
      );
    },
  };
}
