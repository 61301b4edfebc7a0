// The line above a live chart: the rule in words, the slider and a few figures.
import { ruleControls, slider } from "../panel/controls.js";
import { cutoffBox } from "../panel/cutoff.js";
import { html, setAttributes, setText } from "../shared/dom.js";
import { fixedText, metricDecimals, valueText } from "../shared/format.js";
import { metricValue } from "../shared/formula.js";
import { assumedText } from "../panel/metrics.js";

export const metricTitle = (store, metric) => `${metric.name} ${assumedText(store, metric)}`.trim();

function figure(store, metric) {
  const [name, value] = [html("small"), html("b", { "data-metric": metric.key })];
  return {
    element: html("div", { class: "figure" }, name, value),
    update() {
      const number = metricValue(metric, store.counts, store.view.assumptions);
      value.dataset.value = number;
      setText(name, metricTitle(store, metric));
      setText(value, fixedText(number, metricDecimals(metric, number)));
      setAttributes(value, { title: Number.isNaN(number) && `undefined: ${metric.undefined}` });
    },
  };
}

/** In place of the box. Its width is fixed, which keeps the slider still during a drag. */
function cutoffWords(store) {
  const element = html("b");
  const shown = (threshold) => (threshold === null ? "never" : valueText(store.score, threshold));
  return {
    element,
    draw() {
      element.style.minWidth = `${Math.max(...store.score.threshold.map((threshold) => shown(threshold).length))}ch`;
    },
    update: () => setText(element, shown(store.threshold)),
  };
}

export function strip(store) {
  const keys = store.data.figures ?? store.figures.headline;
  const controls = [ruleControls(store, store.data.has_box ? cutoffBox : cutoffWords), slider(store)];
  const figures = keys.map((key) => figure(store, store.metric(key)));
  const elements = (parts) => parts.map((part) => part.element);
  const element = html(
    "div",
    { class: "controls strip" },
    elements(controls),
    figures.length > 0 && html("div", { class: "strip-figures" }, elements(figures)),
  );
  return {
    element,
    children: [...controls, ...figures],
    // While this is set, ui/page.css fades what the page says of the threshold that Python last heard of.
    update: () => setAttributes(element, { "data-moved": !store.isAtPoint || !store.isAsSent || store.waiting }),
  };
}
