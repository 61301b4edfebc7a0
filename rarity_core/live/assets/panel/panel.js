// Puts the panel together. A part has an `element`, and may have `draw` (for new data or a new size),
// `update` (for every move of the threshold) and `children`.
import { controls } from "./controls.js";
import { curveChart } from "./curve.js";
import { distributionChart } from "./distribution.js";
import { html } from "../shared/dom.js";
import { headline } from "./headline.js";
import { horizonControls } from "../follow_up/horizon.js";
import { jobSwitch } from "../shared/job.js";
import { furtherFigures, otherMetrics } from "./further.js";
import { pinTable } from "./pins.js";
import { settings } from "./settings.js";
import { Store } from "./store.js";
import { survivalBeside } from "../follow_up/survival.js";
import { contingencyTable } from "../shared/table.js";
import { notes, remark, sentence } from "./words.js";

export function sentenceAndJob(store) {
  const children = [sentence(store), jobSwitch(store)];
  const element = html(
    "div",
    { class: "summing-up" },
    children.map((child) => child.element),
  );
  return { element, children };
}

function middleChart(store) {
  const scores = distributionChart(store);
  return store.data.follow_up?.can_move ? survivalBeside(store, scores) : scores;
}

export function mountPanel(parent, data, send) {
  const store = new Store(data, send);
  return mountParts(parent, store, {
    above: [controls, ...(data.follow_up ? [horizonControls] : []), settings, remark],
    views: [curveChart, middleChart, contingencyTable],
    below: [headline, sentenceAndJob, notes, furtherFigures, pinTable, otherMetrics],
    builtFrom: () => store.job,
  });
}

/** The parts are made again whenever `builtFrom()` changes, and `kind()` is then a further class for the whole. */
export function mountParts(parent, store, layout) {
  const root = html("div", { class: "rl" });
  const sizes = new ResizeObserver(() => store.draw());
  const add = (part) => {
    store.parts.push(part);
    part.children?.forEach(add);
    if (part.surface) sizes.observe(part.surface);
    return part.element;
  };

  // A part takes its words from the job when it is made, so another job gets new parts.
  let builtFor = null;
  store.beforeDraw = () => {
    const wanted = JSON.stringify(layout.builtFrom());
    if (builtFor === wanted) return;
    builtFor = wanted;
    if (layout.kind) root.className = `rl ${layout.kind()}`;
    const hadFocus = root.querySelector(".job :focus");
    sizes.disconnect();
    store.parts = [{ update: () => root.setAttribute("aria-busy", String(store.waiting || store.awaitsHorizon)) }];
    const [above, views, below] = [layout.above, layout.views, layout.below].map((parts) =>
      parts.map((part) => add(part(store))),
    );
    root.replaceChildren(...above, html("div", { class: "views" }, views), ...below);
    if (hadFocus) root.querySelector('.job [aria-pressed="true"]').focus({ preventScroll: true });
  };
  // A key press is reported after a short wait. Leaving the panel, as for another page, must not lose it.
  root.addEventListener("focusout", () => store.unreported && !store.dragging && store.commit());
  parent.append(root);
  store.draw();
  return {
    store,
    remove() {
      if (store.unreported) store.commit();
      sizes.disconnect();
      root.remove();
    },
  };
}
