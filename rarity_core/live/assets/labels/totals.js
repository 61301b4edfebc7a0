// The macro and micro totals. Their values follow a drag; their intervals come from Python once it has ended.
import { html, setText } from "../shared/dom.js";
import { numberText } from "../shared/format.js";
import { totalOf } from "./figures.js";

const NAMES = { f1: "F1", precision: "Precision", recall: "Recall" };
const AVERAGES = {
  macro: ["Macro", "The mean over the labels: a rare label counts as much as a common one."],
  micro: ["Micro", "From the labels' counts added up: a common label counts for more."],
};

export function totalsTable() {
  const cells = [];
  const row = (key, isExpected) =>
    html(
      "tr",
      { class: isExpected && "expected-total" },
      html("th", { scope: "row" }, isExpected ? "F1 in new cases" : NAMES[key]),
      Object.keys(AVERAGES).map((average) => {
        const value = html("b", { "data-metric": `${isExpected ? "expected_" : ""}${average}_${key}` });
        const bounds = html("small");
        cells.push({ average, key, isExpected, value, bounds });
        return html("td", {}, value, bounds);
      }),
    );
  const count = html("th", { scope: "col" });
  const expectedRow = row("f1", true);
  const headings = Object.values(AVERAGES).map(([name, title]) => html("th", { scope: "col", title }, name));
  const element = html(
    "table",
    { class: "label-totals" },
    html("thead", {}, html("tr", {}, count, headings)),
    html("tbody", {}, row("f1", false), expectedRow, row("precision", false), row("recall", false)),
  );

  function update(data, tables, isAsSent) {
    setText(count, `Over ${tables.length} label${tables.length === 1 ? "" : "s"}`);
    expectedRow.hidden = !data.expected;
    for (const { average, key, isExpected, value, bounds } of cells) {
      const sent = isAsSent && (isExpected ? data.expected : data.totals)?.[`${average}_${key}`];
      const [shown, interval] = sent
        ? sent.split(" (")
        : [isExpected ? "–" : numberText(totalOf(average, key, tables))];
      setText(value, shown);
      setText(bounds, interval ? interval.slice(0, -1) : "\u00a0");
    }
  }
  return { element, update };
}
