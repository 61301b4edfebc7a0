// Puts the view together. A part has an `element`, and may have `draw` (for new data or a new size) and `update`.
import { html } from "../shared/dom.js";
import { curveChart } from "./curves.js";
import { classFigures, headline, notes } from "./figures.js";
import { PAINTED_FROM, matrix } from "./matrix.js";
import { ruleControl } from "./rule.js";
import { abstentionControl, remark, weightControl } from "./sliders.js";
import { cutoffControls, stageChart } from "./stages.js";
import { Store } from "./store.js";

export function mount(parent, data, send) {
  const store = new Store(data, send);
  const sliders = data.stages ? cutoffControls(store) : [abstentionControl(store), weightControl(store)];
  const settings = [...(send ? [ruleControl(store)] : []), remark(store)];
  const chart = data.stages ? stageChart(store) : curveChart(store);
  const views = data.stages ? [chart, matrix(store)] : [matrix(store), chart];
  const below = [headline(store), notes(store), classFigures(store)];
  const elements = (parts) => parts.map((part) => part.element);
  const layout = data.stages ? "of-stages" : store.size >= PAINTED_FROM ? "of-many" : "of-few";
  const root = html(
    "div",
    { class: "rl classes" },
    html("div", { class: "sliders" }, elements(sliders)),
    elements(settings),
    html("div", { class: `views ${layout}` }, elements(views)),
    elements(below),
  );
  const busy = { update: () => root.setAttribute("aria-busy", String(store.isWaiting)) };
  store.parts = [busy, ...sliders, ...settings, ...views, ...below];
  const sizes = new ResizeObserver(() => store.draw());
  sizes.observe(chart.surface);
  sizes.observe(root.querySelector(".matrix"));
  // A key press is reported after a short wait. Leaving the view, as for another page, must not lose it.
  root.addEventListener("focusout", () => store.exchange.flush());
  parent.append(root);
  store.draw();
  return {
    receive: (answer) => store.receive(answer),
    remove() {
      store.exchange.flush();
      sizes.disconnect();
      root.remove();
    },
  };
}
