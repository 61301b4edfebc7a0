// What goes with a live chart: its answer in words above it, and a small table of figures beside it.
import { html, setText } from "../shared/dom.js";

/**
 * `headline()` follows every move. Python's `detail` is of one threshold, so it shows only while `isCurrent()`.
 * It keeps its room, so that the chart below it stays still.
 */
export function liveAnswer(store, headline, isCurrent = () => store.isAtPoint && store.isAsSent) {
  const [lead, detail] = [html("b"), html("span", { class: "detail" })];
  return {
    element: html("p", { class: "live-answer" }, html("span", {}, lead, " ", detail)),
    update() {
      setText(lead, headline());
      setText(detail, store.data.chart.detail ?? "");
      detail.style.visibility = isCurrent() && !store.waiting ? "" : "hidden";
    },
  };
}

/** `describe()` gives the `head`, the `rows` as `{ key, name, colour, cells }`, and perhaps a `caption`. */
export function liveTable(describe) {
  const element = html("div", { class: "live-table" });
  const row = ({ key, name, colour, cells }) =>
    html(
      "tr",
      { "data-row": key },
      html("th", { scope: "row", class: colour && "coloured", style: colour && `--series: ${colour}` }, name),
      cells.map((cell) => html("td", {}, cell)),
    );
  return {
    element,
    update() {
      const { head, rows, caption } = describe();
      const headings = head.map((text) => html("th", { scope: "col" }, text));
      const table = html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows.map(row)));
      element.replaceChildren(table, caption ? html("p", { class: "quiet" }, caption) : "");
    },
  };
}
