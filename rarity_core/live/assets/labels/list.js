// The sortable table of labels, each with its small ROC curve and its point.
import { html, setAttributes, setText, svg } from "../shared/dom.js";
import { decoded, numberText, totalText } from "../shared/format.js";
import { RATIOS } from "./figures.js";

const SIDE = 26; // of a small curve, in pixels
const MARKS = { direct: " (set)", prespecified: " (fixed)", guarantee: " (guaranteed)", unmet: " (rule not met)" };
const ratio = (name, key) => ({ name, value: (label) => RATIOS[key](label.counts), text: numberText });
const COLUMNS = [
  { name: "Label", value: (label) => label.name },
  { name: "Flagged when", value: (label) => decoded(label.threshold) ?? NaN },
  { name: "Positives", value: ({ counts }) => counts.tp + counts.fn, text: totalText },
  { name: "Flagged", value: ({ counts }) => counts.tp + counts.fp, text: totalText },
  ratio("Precision", "precision"),
  ratio("Recall", "recall"),
  ratio("F1", "f1"),
  { name: "Expected F1", title: "In new cases", value: (label) => label.expected ?? NaN, text: numberText },
  { name: "AUC", value: (label) => label.auc, text: numberText },
];

function labelRow(first, choose) {
  const line = svg("polyline", { points: first.curve.map(([x, y]) => `${x * SIDE},${(1 - y) * SIDE}`).join(" ") });
  const point = svg("circle", { r: 2.8 });
  const box = svg("rect", { width: SIDE, height: SIDE });
  const curve = svg("svg", { width: SIDE, height: SIDE, "aria-hidden": "true" }, box, line, point);
  const button = html("button", { type: "button", title: first.name }, first.name);
  const cells = COLUMNS.slice(1).map(() => html("td"));
  const element = html(
    "tr",
    { "data-label": first.name, onclick: () => choose(first.column) },
    html("th", { scope: "row" }, html("span", {}, curve, button)),
    cells,
  );
  function update(label, isChosen) {
    const { tp, fp, fn, tn } = label.counts;
    setAttributes(point, { cx: (SIDE * fp) / (fp + tn), cy: (SIDE * fn) / (tp + fn) });
    button.setAttribute("aria-pressed", String(isChosen));
    element.classList.toggle("is-chosen", isChosen);
    cells[0].title = label.rule + (MARKS[label.origin] ?? "");
    setText(cells[0], cells[0].title);
    COLUMNS.slice(2).forEach((column, place) => setText(cells[place + 1], column.text(column.value(label))));
  }
  return { element, update, auc: first.auc };
}

const unjudgedRow = ({ name, reason }) =>
  html(
    "tr",
    { class: "unjudged", "data-label": name },
    html("th", { scope: "row" }, name),
    html("td", { colspan: COLUMNS.length - 1 }, `Not judged: it ${reason}.`),
  );

/** A figure that is undefined comes last, whichever way the table is sorted. */
function compared(a, b, sign) {
  if (typeof a === "string") return sign * a.localeCompare(b, undefined, { numeric: true });
  return Number.isNaN(a) - Number.isNaN(b) || sign * (a - b) || 0;
}

export function labelList(choose) {
  const rows = new Map();
  const body = html("tbody");
  let state = { labels: [], unjudged: [] };
  let order = null; // the column, and 1 or -1

  function sortBy(column) {
    order = { column, sign: order?.column === column ? -order.sign : 1 };
    headings.forEach((heading, place) =>
      setAttributes(heading, {
        "aria-sort": COLUMNS[place] === column && (order.sign > 0 ? "ascending" : "descending"),
      }),
    );
    arrange();
    element.scrollTop = 0;
  }
  const headings = COLUMNS.map((column) =>
    html(
      "th",
      { scope: "col" },
      html("button", { type: "button", title: column.title, onclick: () => sortBy(column) }, column.name),
    ),
  );
  const table = html("table", {}, html("thead", {}, html("tr", {}, headings)), body);
  const element = html("div", { class: "label-list" }, table);

  function arrange() {
    const labels = [...state.labels];
    if (order) labels.sort((a, b) => compared(order.column.value(a), order.column.value(b), order.sign));
    body.replaceChildren(...labels.map((label) => rows.get(label.column).element), ...state.unjudged.map(unjudgedRow));
  }

  /** The rows keep their places while thresholds move, so that none slips from under the pointer. */
  function draw(labels, unjudged, chosen) {
    state = { labels, unjudged };
    const fresh = labels.filter((label) => rows.get(label.column)?.auc !== label.auc);
    for (const label of fresh) rows.set(label.column, labelRow(label, choose));
    if (fresh.length || body.children.length !== labels.length + unjudged.length) arrange();
    for (const label of labels) update(label, label.column === chosen);
  }
  const update = (label, isChosen) => rows.get(label.column).update(label, isChosen);
  function reveal(column) {
    const row = rows.get(column).element;
    if (row.offsetTop + row.offsetHeight > element.clientHeight)
      element.scrollTop = row.offsetTop - element.clientHeight / 2;
  }
  return { element, draw, update, reveal };
}
