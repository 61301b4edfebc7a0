// Puts the panel together. A part has an `element`, and may have `draw` (for new data or a new size),
// `update` (for every move of the threshold) and `children`.
import { bareSlider, controls } from "./controls.js";
import { curveChart } from "./curve.js";
import { distributionChart } from "./distribution.js";
import { html } from "./dom.js";
import { headline, otherMetrics } from "./metrics.js";
import { pinTable } from "./pins.js";
import { settings } from "./settings.js";
import { Store } from "./store.js";
import { contingencyTable } from "./table.js";
import { iconArray, prevalenceChoice, rankedRows } from "./teaching.js";
import { notes, remark, sentence } from "./words.js";

const PARTS = {
  ...{ controls, settings, headline, sentence, remark, notes, pins: pinTable, metrics: otherMetrics },
  ...{ curve: curveChart, distribution: distributionChart, table: contingencyTable },
  ...{ slider: bareSlider, prevalence: prevalenceChoice, icons: iconArray, rows: rankedRows },
  ...Object.fromEntries(
    ["roc", "log_roc", "precision_recall"].map((kind) => [kind, (store) => curveChart(store, kind)]),
  ),
  growing: (store) => curveChart(store, "roc", true),
};
const WHOLE_PANEL = {
  top: ["controls", "settings", "remark"],
  views: ["curve", "distribution", "table"],
  below: ["headline", "sentence", "notes", "pins", "metrics"],
};

export function mountPanel(parent, data, send) {
  const store = new Store(data, send);
  const add = (part) => {
    store.parts.push(part);
    part.children?.forEach(add);
    return part.element;
  };
  const layout = data.layout ?? WHOLE_PANEL;
  const [above, views, below] = [layout.top, layout.views, layout.below].map((names) =>
    names.map((name) => add(PARTS[name](store))),
  );
  const root = html(
    "div",
    { class: data.layout ? "rl lesson" : "rl" },
    above,
    html("div", { class: "views" }, views),
    below,
  );
  add({ update: () => root.setAttribute("aria-busy", store.waiting) });
  // A key press is reported after a short wait. Leaving the panel, as for another page, must not lose it.
  root.addEventListener("focusout", () => store.unreported && !store.dragging && store.commit());
  parent.append(root);
  store.draw();
  const sizes = new ResizeObserver(() => store.draw());
  for (const { surface } of store.parts) if (surface) sizes.observe(surface);
  return {
    store,
    remove() {
      if (store.unreported) store.commit();
      sizes.disconnect();
      root.remove();
    },
  };
}
