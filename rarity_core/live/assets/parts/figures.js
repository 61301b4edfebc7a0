// A table of a few figures, with an interval under each. Its cells are kept, so that a drag only changes their texts.
import { boundsText } from "../panel/intervals.js";
import { html, setText } from "../shared/dom.js";
import { fixedText, metricDecimals } from "../shared/format.js";

export const WAITING = "…";

/** `show(value, bounds)` takes null for what is not known yet, and no bounds where there is no interval. */
export function figureCell(metric) {
  const [number, interval] = [html("b", { "data-metric": metric.key }), html("small")];
  return {
    element: html("td", {}, number, interval),
    show(value, bounds) {
      const decimals = metricDecimals(metric, value);
      number.dataset.value = value ?? "";
      setText(number, value === null ? WAITING : fixedText(value, decimals));
      if (value === null || Number.isNaN(value) || bounds?.length === 0) setText(interval, "\u00a0");
      else setText(interval, bounds ? boundsText(bounds, value, decimals) : WAITING);
    },
  };
}

/** Each row has a `name` and `cells`, and perhaps a `colour` and a `remark`. */
export function figureTable(store, headings, rows) {
  const level = Number((100 * store.view.intervals.level).toFixed(1));
  const row = ({ name, colour, remark, cells }) =>
    html(
      "tr",
      { "data-part": name, style: colour && `--series: ${colour}` },
      html("th", { scope: "row" }, html("span", { dir: "auto" }, name), remark && html("small", {}, remark)),
      cells.map((cell) => cell.element),
    );
  return html(
    "table",
    {},
    html("caption", {}, html("small", {}, `With ${level}% intervals`)),
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        headings.map((heading) => html("th", { scope: "col" }, heading)),
      ),
    ),
    html("tbody", {}, rows.map(row)),
  );
}
