// Every cut-off: the figures as a chart and as a table, in which choosing a row sets the threshold.
import { beside, plot } from "../frame/plot.js";
import { metricTitle } from "../frame/strip.js";
import { html, setAttributes, setText } from "../shared/dom.js";
import { countText, fixedText, metricDecimals, shortText, wordOf } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { byThresholdScene } from "./curves/by_threshold.js";

const ROW_HEIGHT = 30; // pixels, as in curves.css

function cutoffText(score, index) {
  if (!index) return "never";
  const threshold = score.threshold[index];
  return `${score.lower ? "≤" : "≥"} ${wordOf(score, threshold) ?? shortText(score, threshold)}`;
}

/** It holds only the rows in view, since there can be thousands. */
function cutoffTable(store) {
  const [head, body] = [html("thead"), html("tbody")];
  const table = html("table", {}, head, body);
  const extent = html("div", {}, table);
  const surface = html(
    "div",
    {
      class: "scroller",
      tabindex: 0,
      role: "group",
      "aria-label": "Every cut-off. The arrow keys choose one",
      onscroll: fill,
      onkeydown(event) {
        // Down the table is towards more rows flagged, which on the slider depends on the score's direction.
        const opposite = { ArrowUp: "ArrowDown", ArrowDown: "ArrowUp", PageUp: "PageDown", PageDown: "PageUp" };
        const key = store.score.lower ? opposite[event.key] : event.key;
        if (event.key in opposite && store.press(key, event.shiftKey)) event.preventDefault();
      },
    },
    extent,
  );
  const remark = html("small");
  const metrics = () => store.data.chart.columns.map((key) => store.metric(key));
  const rowsInView = () => Math.max(1, Math.floor((surface.clientHeight - head.offsetHeight) / ROW_HEIGHT));
  const firstInView = () => Math.round(surface.scrollTop / ROW_HEIGHT);
  let followed = null;

  function row(index) {
    const cells = metrics().map((metric) => {
      const value = metricValue(metric, store.score.counts(index), store.view.assumptions);
      const hook = { "data-metric": index === store.index && metric.key, "data-value": value };
      const title = Number.isNaN(value) && `undefined: ${metric.undefined}`;
      return html("td", { ...hook, title }, fixedText(value, metricDecimals(metric, value)));
    });
    const cutoff = cutoffText(store.score, index);
    const attributes = { "data-index": index, "aria-current": index === store.index && "true" };
    return html("tr", attributes, html("th", { scope: "row", title: cutoff }, cutoff), cells);
  }

  function fill() {
    const first = firstInView();
    const count = Math.min(rowsInView(), store.score.length - first);
    body.replaceChildren(...Array.from({ length: Math.max(count, 0) }, (_, step) => row(first + step)));
  }

  // Python's answer may replace the rows between the press and the release, so the row is noted at the press.
  let pressed;
  setAttributes(table, {
    onpointerdown: ({ target }) => (pressed = store.score.threshold[target.closest("[data-index]")?.dataset.index]),
    onpointerup() {
      if (pressed !== undefined) store.typeThreshold(pressed);
      pressed = undefined;
    },
  });

  return {
    surface,
    element: html("section", { class: "cutoff-table" }, surface, remark),
    draw() {
      const { score } = store;
      const headings = ["Cut-off", ...metrics().map((metric) => metricTitle(store, metric))];
      const cells = headings.map((name) => html("th", { scope: "col" }, name));
      head.replaceChildren(html("tr", {}, cells));
      const [listed, all] = [score.length - 1, score.row.at(-1)].map(countText);
      setText(remark, listed === all ? "" : `${listed} of ${all} cut-offs. The arrow keys reach the others.`);
      const hidden = Math.max(0, score.length - rowsInView());
      extent.style.height = `${surface.clientHeight + hidden * ROW_HEIGHT}px`;
    },
    update() {
      const place = store.index - firstInView();
      const now = [store.view.score, store.index, store.score.length, surface.clientHeight].join();
      if (now !== followed && (place < 1 || place >= rowsInView() - 1))
        surface.scrollTop = (store.index - Math.floor(rowsInView() / 2)) * ROW_HEIGHT;
      followed = now;
      fill();
    },
  };
}

export function chart(store) {
  const lines = plot(store, () => byThresholdScene(store, store.data.chart));
  return beside(lines, cutoffTable(store));
}
