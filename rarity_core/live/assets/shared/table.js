// The contingency table: actual classes in columns, decisions in rows.
import { horizonText } from "../follow_up/horizon.js";
import { html, setText } from "./dom.js";
import { casesText, fixedText, moneyText } from "./format.js";
import { classLead, jobWords } from "./job.js";

const CELL_NAMES = { tp: "True positive", fp: "False positive", fn: "False negative", tn: "True negative" };

export function contingencyTable(store) {
  const sums = [];
  const lists = store.send && store.data.lists_rows !== false;
  const sum = (tag, attributes, ...cells) => {
    const node = html(tag, attributes);
    sums.push([node, cells]);
    return node;
  };
  const { amount } = store.data;
  const money = new Map(Object.keys(CELL_NAMES).map((key) => [key, html("span", { "data-amount": key })]));
  const worth = (key) => html("span", { class: "worth", title: `The sum of ${amount.name}` }, "worth ", money.get(key));
  const cell = (key) =>
    html(
      "td",
      { class: key },
      html(
        lists ? "button" : "div",
        lists ? { type: "button", title: "List these rows", onclick: () => store.commit(key) } : {},
        sum("b", { "data-cell": key }, key),
        html("small", {}, CELL_NAMES[key]),
        amount && worth(key),
      ),
    );
  const margin = (...cells) => sum("td", { class: "margin" }, ...cells);
  const lead = classLead(store.data) || "Actually";
  const byWhen = []; // with follow-up time, a class holds by the horizon
  function actual(name) {
    const heading = html("th", { scope: "col", title: `${lead} ${name}` }, html("small", {}, lead), name);
    if (store.data.follow_up) byWhen.push(heading.appendChild(html("small")));
    return heading;
  }
  const [flagged, unflagged] = jobWords(store).decisions;
  const weighting = store.data.follow_up ? "estimated counts" : store.data.is_weighted && "weighted counts";
  const hints = [store.data.has_readers ? "mean reader" : weighting, lists && "choose a cell to list its rows"].filter(
    Boolean,
  );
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
      row(flagged, cell("tp"), cell("fp"), margin("tp", "fp")),
      row(unflagged, cell("fn"), cell("tn"), margin("fn", "tn")),
      row("Total", margin("tp", "fn"), margin("fp", "tn"), margin("tp", "fp", "fn", "tn")),
    ),
  );
  return {
    element: html(
      "section",
      { class: "contingency" },
      html("div", { class: "heading" }, "Outcomes", html("small", {}, hints.join("; "))),
      table,
    ),
    draw() {
      const { score } = store;
      table.parentElement.style.setProperty("--digits", casesText(score, score.positives + score.negatives).length);
    },
    update() {
      const { score, counts } = store;
      for (const [node, cells] of sums)
        setText(
          node,
          casesText(
            score,
            cells.reduce((total, key) => total + counts[key], 0),
          ),
        );
      for (const node of byWhen) setText(node, `by ${horizonText(store.data.follow_up, store.view.horizon)}`);
      if (!amount) return;
      const amounts = store.amounts ?? score.amounts(store.index);
      for (const [key, node] of money) setText(node, moneyText(fixedText(amounts[key], score.amount_decimals), amount));
    },
  };
}
