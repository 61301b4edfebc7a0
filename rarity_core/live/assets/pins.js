// Pinned points, side by side with the current one.
import { html, setText } from "./dom.js";
import { countText, decoded, metricText, ruleText } from "./format.js";
import { metricValue } from "./formula.js";

const PINNED_METRICS = ["sensitivity", "specificity", "ppv", "npv", "youden", "f_measure", "mcc", "cost"];
export const pinName = (number) => String.fromCharCode(65 + number);

export function pinTable(store) {
  const metrics = PINNED_METRICS.map((key) => store.data.metrics.find((metric) => metric.key === key));
  const cells = Object.keys(store.counts);
  const texts = (score, threshold) => {
    const counts = score.counts(score.indexAt(threshold));
    return [
      ruleText(score, threshold),
      ...cells.map((cell) => countText(counts[cell])),
      ...metrics.map((metric) => metricText(metric, metricValue(metric, counts, store.view.assumptions))),
    ];
  };
  const body = html("tbody");
  const headings = [
    "Point",
    "Rule",
    ...cells.map((cell) => cell.toUpperCase()),
    ...metrics.map((metric) => metric.name),
  ];
  const element = html(
    "section",
    { class: "pins" },
    html(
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
    ),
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
      element.hidden = !count;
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
      if (element.hidden) return;
      [[store.view.score, store.threshold], ...store.view.pins].forEach(([place, threshold], number) =>
        texts(store.scores[place], decoded(threshold)).forEach((text, column) =>
          setText(body.rows[number].cells[column + 1], text),
        ),
      );
    },
  };
}
