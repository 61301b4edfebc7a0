// Puts ROC space together. A part has an `element`, and may have `load` (for new data), `draw` (for a new size or
// zoom), `update` (for every move of the rate), `settle` (when a move ends) and `highlight` (for another method
// chosen or pointed at).
import { html, setText } from "../shared/dom.js";
import { spaceChart } from "./plot.js";
import { chosenMethod } from "./chosen.js";
import { methodRanking } from "./ranking.js";
import { rateControl } from "./slider.js";
import { SpaceStore } from "./store.js";

function spaceCaption(store) {
  const element = html("p", { class: "quiet" });
  return {
    element,
    load() {
      const sentences = ["Sensitivities are means over the folds, and counts are totals."];
      if (store.hasGaps) sentences.push("The intervals do not allow for many comparisons.");
      if (!store.data.paired) sentences.push("The methods were not all tried on the same folds.");
      sentences.push("Dragging does not change the verdict.");
      setText(element, sentences.join(" "));
    },
  };
}

/** `onOpen(key)` serves "Open in Threshold", and may be null. The browser's tab keeps the view under `memoryKey`. */
export function mountSpace(parent, data, onOpen, memoryKey = null) {
  const store = new SpaceStore(memoryKey);
  const plot = spaceChart(store);
  const beside = [rateControl(store), methodRanking(store), chosenMethod(store), spaceCaption(store)];
  store.parts = [plot, ...beside];
  const side = html(
    "div",
    { class: "side" },
    beside.map((part) => part.element),
  );
  const root = html("div", { class: "rl space" }, html("div", { class: "halves" }, plot.element, side));
  parent.append(root);
  store.receive(data, onOpen);
  const sizes = new ResizeObserver(() => store.draw());
  sizes.observe(plot.surface);
  document.fonts.ready.then(() => store.draw()); // labels are placed by their measured widths
  return {
    receive: (next, nextOnOpen) => store.receive(next, nextOnOpen),
    remove() {
      sizes.disconnect();
      root.remove();
    },
  };
}
