// The contingency table: actual classes in columns, decisions in rows.
import { html, setText } from "./dom.js";
import { countText } from "./format.js";

const CELL_NAMES = { tp: "True positive", fp: "False positive", fn: "False negative", tn: "True negative" };

export function contingencyTable(store) {
  const sums = [];
  const lists = store.send && !store.data.layout && store.data.lists_rows !== false;
  const sum = (tag, attributes, ...cells) => {
    const node = html(tag, attributes);
    sums.push([node, cells]);
    return node;
  };
  const cell = (key) =>
    html(
      "td",
      { class: key },
      html(
        lists ? "button" : "div",
        lists ? { type: "button", title: "List these rows", onclick: () => store.commit(key) } : {},
        sum("b", { "data-cell": key }, key),
        html("small", {}, CELL_NAMES[key]),
      ),
    );
  const margin = (...cells) => sum("td", { class: "margin" }, ...cells);
  const actual = (name) => html("th", { scope: "col", title: name }, html("small", {}, "Actually"), name);
  const row = (name, ...cells) => html("tr", {}, html("th", { scope: "row" }, name), cells);
  const table = html(
    "table",
    { "aria-label": "Contingency table" },
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        html("td"),
        actual(store.data.positive),
        actual(store.data.negative),
        html("th", { scope: "col", class: "total" }, "Total"),
      ),
    ),
    html(
      "tbody",
      {},
      row("Flagged", cell("tp"), cell("fp"), margin("tp", "fp")),
      row("Not flagged", cell("fn"), cell("tn"), margin("fn", "tn")),
      row("Total", margin("tp", "fn"), margin("fp", "tn"), margin("tp", "fp", "fn", "tn")),
    ),
  );
  return {
    element: html(
      "section",
      { class: "contingency" },
      html("div", { class: "heading" }, "Outcomes", lists && html("small", {}, "choose a cell to list its rows")),
      table,
    ),
    draw: () => table.style.setProperty("--digits", countText(store.score.positives + store.score.negatives).length),
    update() {
      for (const [node, cells] of sums)
        setText(node, countText(cells.reduce((total, key) => total + store.counts[key], 0)));
    },
  };
}
